"""Tables 1 to 5 and the numbers in the text, with the paper's value beside each of ours."""

from collections.abc import Iterator

import numpy as np

from plopnet.arrays import Floats
from plopnet.studies.khor.outcomes import HIFFS, SAMPLES, Outcomes, Row
from plopnet.studies.results import Titled

_TITLES = {
    "table-1": "Table 1: PLOPs per true local optimum",
    "table-2": "Table 2: Spearman's correlation of a PLOP's fitness with the size of its basin",
    "table-3": "Table 3: how far a sample's correlation lies from ENUM's",
    "table-4": "Table 4: how far a sample's commonest barrier, averaged over its PLOPs, lies from ENUM's",
    "table-5": "Table 5: how far the commonest barrier into a sample's fittest point lies from ENUM's",
    "text": "Numbers that the paper gives only in its text",
}
_COMPARED = {"table-3": "spearman", "table-4": "mean_mode_barrier", "table-5": "fittest_mode_barrier"}
_MEAN, _RMS = "mean absolute difference", "root mean squared difference"

# For K = 4, 8 and 12: ENUM, AWL and RAND, or the last two. Table 1's "(16, 2)" is K = 12.
_PRINTED: dict[tuple[str, str], list[tuple[float, ...]]] = {
    ("table-1", "PLOPs per optimum"): [(0.98, 2.25, 5.73), (0.98, 1.30, 2.05), (0.97, 1.01, 1.25)],
    ("table-2", "mean"): [(0.8968, 0.9223, 0.8761), (0.9062, 0.9092, 0.8871), (0.8840, 0.8801, 0.8737)],
    ("table-2", "standard deviation"): [
        (0.04455229, 0.03609376, 0.02046371),
        (0.01046025, 0.009234367, 0.01117023),
        (0.00615435, 0.006299658, 0.007595923),
    ],
    ("table-3", _MEAN): [(0.045440, 0.039609), (0.009811, 0.019670), (0.005533, 0.010901)],
    ("table-3", _RMS): [(0.064070, 0.051528), (0.011655, 0.023165), (0.006850, 0.012996)],
    ("table-4", _MEAN): [(0.102506, 0.134966), (0.049553, 0.082868), (0.011757, 0.019899)],
    ("table-4", _RMS): [(0.149345, 0.176484), (0.054650, 0.091024), (0.014252, 0.023477)],
    ("table-5", _MEAN): [(0.4, 1.2), (0.166667, 1.7), (0.466667, 0.633333)],
    ("table-5", _RMS): [(1.316561, 2.097618), (0.408248, 2.915476), (1.064581, 1.110555)],
}

Entry = tuple[str, str, str, str, float | None, float]  # table, quantity, problem, sample, paper, ours


def tables(outcomes: Outcomes, as_paper: bool) -> list[Titled]:
    """The paper's values are shown only `as_paper`: at its own sizes."""
    rows: list[Row] = [
        {"table": table, "quantity": quantity, "problem": problem, "sample": sample}
        | {"paper": float(paper) if as_paper and paper else None, "ours": float(ours)}
        for table, quantity, problem, sample, paper, ours in [*_tabled(outcomes), *_in_text(outcomes)]
        if np.isfinite(ours)
    ]
    order = list(dict.fromkeys((row["table"], row["quantity"]) for row in rows))
    rows.sort(key=lambda row: (row["table"], order.index((row["table"], row["quantity"]))))
    main = [row for row in rows if row["paper"] or not as_paper]
    return [Titled.of_rows("comparison", "The paper's values beside ours", main)] + [
        Titled.of_rows(name, title, [dict(list(row.items())[1:]) for row in rows if row["table"] == name])
        for name, title in _TITLES.items()
    ]


def _tabled(outcomes: Outcomes) -> Iterator[Entry]:
    for place, problem in enumerate(outcomes.problems):
        for column, sample in enumerate(SAMPLES, -len(SAMPLES)):
            for (table, quantity), ours in _cells(outcomes, problem, sample).items():
                paper = None if problem in HIFFS else _PRINTED[table, quantity][place][column]
                yield table, quantity, problem, sample, paper, ours


def _cells(outcomes: Outcomes, problem: str, sample: str) -> dict[tuple[str, str], float]:
    plops, optima = outcomes(problem, sample, "plops"), outcomes(problem, "ENUM", "true_optima")
    rho = outcomes(problem, sample, "spearman")
    known = rho[np.isfinite(rho)]
    cells = {
        ("table-1", "PLOPs per optimum"): _mean(plops) / _mean(optima),
        ("table-2", "mean"): _mean(rho),
        ("table-2", "standard deviation"): float(known.std(ddof=1)) if len(known) > 1 else np.nan,
    }
    for table, metric in _COMPARED.items() if sample != "ENUM" else ():
        error = outcomes.error(problem, sample, metric)
        cells |= {(table, _MEAN): _mean(error), (table, _RMS): _mean(error**2) ** 0.5}
    return cells


def _in_text(outcomes: Outcomes) -> Iterator[Entry]:
    def entry(quantity: str, problem: str, sample: str, metric: str, paper: float | None) -> Entry:
        return "text", quantity, problem, sample, paper, _mean(outcomes(problem, sample, metric))

    for problem in outcomes.problems:
        yield entry("share of the space sampled", problem, "AWL", "coverage", 0.6)
        for sample in SAMPLES:
            yield entry("PLOPs", problem, sample, "plops", _optima(problem, sample))
            yield entry("true optima", problem, sample, "true_optima", _optima(problem, sample))
    for problem in outcomes.nks:
        for sample in SAMPLES:
            yield entry("optima detected, at least", problem, sample, "detection_rate", 0.94)
        best = 0.15 if problem == outcomes.nks[-1] else None
        yield entry("overlap with the exact PLOPs", problem, "combi", "plop_overlap", best)
    for problem in HIFFS:
        yield entry("optima detected", problem, "AWL", "detection_rate", 1)


def _optima(problem: str, sample: str) -> float | None:
    return {"HIFF-C": 256, "HIFF-M": 122}.get(problem) if sample == "ENUM" else None


def _mean(values: Floats) -> float:
    known = values[np.isfinite(values)]
    return float(known.mean()) if len(known) else np.nan
