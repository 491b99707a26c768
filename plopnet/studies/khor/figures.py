"""The data of Figs. 3 to 13, a table for each."""

from collections.abc import Sequence

from plopnet.studies.approximations import METHODS
from plopnet.studies.khor.outcomes import HIFFS, SAMPLES, Outcomes, Row
from plopnet.studies.means import estimate
from plopnet.studies.results import Titled

TITLES = {
    3: "the growth of a Wang-Landau sample, for the first instance of each K",
    4: "the cost and the size of Wang-Landau samples",
    5: "the true local optima that a sample holds",
    6: "the share of a sample's true optima that are marked as PLOPs",
    7: "PLOPs in each sample of the NK problems",
    8: "each PLOP's basin size against its fitness, for the first instance of K = 8",
    9: "statistics of the basin overlap networks",
    10: "degree distributions of the basin overlap networks, for the first instance of each K",
    11: "the coefficient of variation of the degrees",
    12: "the errors of walks that seek each step among 1,000 random fitter points",
    13: "PLOPs in each sample of the HIFF problems",
}
_SHARES = (
    "coverage",
    "optima_caught",
    "detection_rate",
    "false_positives",
    "false_negatives",
    "plop_overlap",
)


def tables(outcomes: Outcomes) -> list[Titled]:
    nks = outcomes.nks
    rows = {
        3: _examples(outcomes, nks, "trace"),
        4: _means(outcomes, nks, ["AWL"], "evaluations", "coverage", "points"),
        5: _means(outcomes, nks, SAMPLES[1:], "optima_caught", "true_optima"),
        6: _means(outcomes, nks, SAMPLES, "detection_rate"),
        7: _counts(outcomes, nks),
        8: _examples(outcomes, nks[1:2], "scatter"),
        9: _means(outcomes, nks, SAMPLES, "density", "clustering", "path_length", "random_path_length"),
        10: _examples(outcomes, nks, "degrees"),
        11: _means(outcomes, nks, SAMPLES, "degree_cv", "on_walk_degree_cv"),
        12: _means(outcomes, nks, METHODS, "false_positives", "false_negatives", "plop_overlap"),
        13: _counts(outcomes, HIFFS),
    }
    return [Titled.of_rows(f"figure-{number}", title_of(number), rows[number]) for number in TITLES]


def title_of(number: int) -> str:
    return f"Fig. {number}: {TITLES[number]}"


def _means(outcomes: Outcomes, problems: Sequence[str], samples: Sequence[str], *metrics: str) -> list[Row]:
    rows = [
        {"metric": metric, "problem": problem, "sample": sample}
        | estimate(outcomes(problem, sample, metric), share=metric in _SHARES)
        for metric in metrics
        for problem in problems
        for sample in samples
    ]
    return [row for row in rows if row["n"]]


def _counts(outcomes: Outcomes, problems: Sequence[str]) -> list[Row]:
    """PLEF is the paper's name for the true optima of the whole space."""
    true = [
        row | {"metric": "plops", "sample": "PLEF"}
        for row in _means(outcomes, problems, ["ENUM"], "true_optima")
    ]
    return true + _means(outcomes, problems, SAMPLES, "plops")


def _examples(outcomes: Outcomes, problems: Sequence[str], part: str) -> list[Row]:
    return [
        {"problem": problem, "sample": sample, **dict(zip(parts[part], values, strict=True))}
        for (problem, sample), parts in outcomes.examples.items()
        if problem in problems and part in parts
        for values in zip(*parts[part].values(), strict=True)
    ]
