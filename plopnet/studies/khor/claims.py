"""What the paper says in words, each statement tested on our instances.

"A is above B" holds when the 95% interval of A - B, paired by instance, lies above 0. "A is like B" holds
when their own intervals overlap, which is how the paper's figures show it.
"""

import itertools
from collections.abc import Iterator

from plopnet.arrays import Floats
from plopnet.studies.khor.outcomes import HIFFS, SAMPLES, Outcomes, Row
from plopnet.studies.means import estimate
from plopnet.studies.results import Titled

CLAIMS = {
    "i": "AWL samples hold more true optima than RAND samples",
    "ii": "AWL samples give fewer false PLOPs",
    "iii": "AWL's correlation of fitness with basin size is nearer to ENUM's",
    "iv": "AWL's temperature networks are more like ENUM's",
}
SIGNIFICANCE = 0.05

Test = tuple[str, str, str, Row]  # section or claim, statement, case, and what came of it


def above(first: Floats, second: Floats | float) -> Row:
    gap = estimate(first - second)
    if gap["low"] is None:
        return {}
    verdict = "holds" if gap["low"] > 0 else "reversed" if gap["high"] < 0 else "not significant"
    return _row(gap, verdict)


def alike(first: Floats, second: Floats) -> Row:
    one, other = estimate(first), estimate(second)
    if None in (one["low"], other["low"]):
        return {}
    overlapping = one["low"] <= other["high"] and other["low"] <= one["high"]
    return _row(estimate(first - second), "holds" if overlapping else "does not hold")


def always_at_least(values: Floats, bound: float) -> Row:
    gap = estimate(values - bound)
    return _row(gap, "does not hold" if (values < bound).any() else "holds") if gap["n"] else {}


def _row(gap: Row, verdict: str) -> Row:
    return {
        "n": gap["n"],
        "difference": gap["mean"],
        "low": gap["low"],
        "high": gap["high"],
        "verdict": verdict,
    }


def conclusions(outcomes: Outcomes) -> list[Titled]:
    """The four claims of section 6. One holds when it holds for every K, and in part when for some."""
    evidence = [
        {"claim": claim, "measure": measure, "problem": problem, **result}
        for claim, measure, problem, result in sorted(_evidence(outcomes), key=lambda test: test[:2])
        if result
    ]
    verdicts = []
    for claim, statement in CLAIMS.items():
        held = [row["verdict"] == "holds" for row in evidence if row["claim"] == claim]
        verdict = "holds" if all(held) else "holds in part" if any(held) else "does not hold"
        verdicts.append(
            {"claim": claim, "statement": statement, "tests": len(held), "held": sum(held)}
            | {"verdict": verdict if held else "cannot be tested without ENUM"}
        )
    return [
        Titled.of_rows("claims", "The four claims of the conclusion", verdicts),
        Titled.of_rows("evidence", "The tests of those claims, as differences with 95% intervals", evidence),
    ]


def _evidence(at: Outcomes) -> Iterator[Test]:
    for nk in at.nks:
        yield "i", "true optima: AWL - RAND", nk, _over(at, nk, "AWL", "RAND", "true_optima")
        yield "ii", "false PLOPs: RAND - AWL", nk, _over(at, nk, "RAND", "AWL", "false_plops")
        for claim, table, metric in (
            ("iii", 3, "spearman"),
            ("iv", 4, "mean_mode_barrier"),
            ("iv", 5, "fittest_mode_barrier"),
        ):
            gain = above(at.error(nk, "RAND", metric), at.error(nk, "AWL", metric))
            yield claim, f"error of Table {table}: RAND - AWL", nk, gain


def statements(outcomes: Outcomes) -> Titled:
    parts = (_sampling, _detection, _networks, _trends, _slowness, _hiff)
    tests = [test for part in parts for test in part(outcomes) if test[3]]
    order = list(dict.fromkeys(test[:2] for test in tests))
    rows = [
        {"section": section, "statement": statement, "case": case, **result}
        for section, statement, case, result in sorted(
            tests, key=lambda test: (test[0], order.index(test[:2]))
        )
    ]
    return Titled.of_rows("statements", "Statements of the text, as differences with 95% intervals", rows)


def _over(at: Outcomes, problem: str, first: str, second: str, metric: str) -> Row:
    return above(at(problem, first, metric), at(problem, second, metric))


def _sampling(at: Outcomes) -> Iterator[Test]:
    for nk in at.nks:
        for end in ("least", "best"):
            same = alike(at(nk, "AWL", f"{end}_fitness"), at(nk, "ENUM", f"{end}_fitness"))
            yield "2.3", f"AWL's {end} fitness is like ENUM's", nk, same
        walked, uniform = (
            at(nk, name, "best_fitness") - at(nk, name, "least_fitness") for name in SAMPLES[1:]
        )
        yield "2.3", "AWL spans more fitness than RAND", nk, above(walked, uniform)
        yield "2.3", "RAND covers over half the space", nk, above(at(nk, "RAND", "coverage"), 0.5)


def _detection(at: Outcomes) -> Iterator[Test]:
    for nk in at.nks:
        for first, second in itertools.pairwise(SAMPLES):
            yield (
                "2.4",
                f"{first} detects more of its optima than {second}",
                nk,
                _over(at, nk, first, second, "detection_rate"),
            )
        same = alike(at(nk, "ENUM", "plops"), at(nk, "ENUM", "true_optima"))
        yield "2.4", "ENUM has about as many PLOPs as true optima", nk, same
        yield (
            "2.4",
            "AWL's PLOPs have a higher plef than RAND's",
            nk,
            _over(at, nk, "AWL", "RAND", "plop_plef"),
        )
    for nk, sample in itertools.product(at.nks, SAMPLES):
        case = f"{nk} {sample}"
        yield (
            "2.4",
            "over 94% of a sample's optima are detected",
            case,
            above(at(nk, sample, "detection_rate"), 0.94),
        )
        for metric in ("plef", "fitness"):
            higher = above(at(nk, sample, f"plop_{metric}"), at(nk, sample, f"mean_{metric}"))
            yield "2.4", f"PLOPs have a higher {metric} than their sample", case, higher
        significant = always_at_least(SIGNIFICANCE - at(nk, sample, "spearman_p"), 0)
        yield "3.1", "every correlation of fitness with basin size has p <= 0.05", case, significant


def _networks(at: Outcomes) -> Iterator[Test]:
    for nk in at.nks:
        clustered = above(at(nk, "ENUM", "clustering"), at(nk, "ENUM", "density"))
        yield "3.3", "clustering is above density", f"{nk} ENUM", clustered
    for nk, sample in itertools.product(at.nks, SAMPLES):
        full, on_walk, case = (
            at(nk, sample, "degree_cv"),
            at(nk, sample, "on_walk_degree_cv"),
            f"{nk} {sample}",
        )
        yield "3.3", "the degrees' coefficient of variation is below 1", case, above(1 - full, 0)
        yield "3.3", "keeping only on-walk edges raises it", case, above(on_walk, full)


def _trends(at: Outcomes) -> Iterator[Test]:
    for low, high in itertools.pairwise(at.nks):
        for section, statement, metric, samples, sign in (
            ("2.4", "PLOPs grow in number with K", "plops", SAMPLES, 1),
            ("3.3", "density falls with K", "density", ["ENUM"], -1),
            ("3.3", "clustering falls with K", "clustering", ["ENUM"], -1),
            ("3.3", "paths lengthen with K", "path_length", ["ENUM"], 1),
            ("3.3", "the coefficient of variation rises with K", "degree_cv", SAMPLES, 1),
        ):
            for sample in samples:
                change = above(sign * at(high, sample, metric), sign * at(low, sample, metric))
                yield section, statement, f"{low} to {high} {sample}", change


def _slowness(at: Outcomes) -> Iterator[Test]:
    for nk in at.nks:
        for statement, first, second, metric in (
            ("rand has fewer false negatives than dyna", "dyna", "rand", "false_negatives"),
            ("rand has more false positives than dyna", "rand", "dyna", "false_positives"),
            ("combi has fewer false negatives than dyna", "dyna", "combi", "false_negatives"),
            ("combi has fewer false positives than rand", "rand", "combi", "false_positives"),
            ("combi overlaps the exact PLOPs more than dyna", "combi", "dyna", "plop_overlap"),
            ("combi overlaps the exact PLOPs more than rand", "combi", "rand", "plop_overlap"),
        ):
            yield "4", statement, nk, _over(at, nk, first, second, metric)


def _hiff(at: Outcomes) -> Iterator[Test]:
    for hiff in HIFFS:
        yield "5", "AWL holds more true optima than RAND", hiff, _over(at, hiff, "AWL", "RAND", "true_optima")
        yield (
            "5",
            "AWL detects all of its optima",
            hiff,
            always_at_least(at(hiff, "AWL", "detection_rate"), 1),
        )
        yield "5", "RAND detects fewer of its own", hiff, _over(at, hiff, "AWL", "RAND", "detection_rate")
        yield "5", "AWL has fewer false PLOPs than RAND", hiff, _over(at, hiff, "RAND", "AWL", "false_plops")
    for sample, (more, fewer) in (("AWL", HIFFS), ("RAND", HIFFS[::-1])):
        gap = above(at(more, sample, "plops"), at(fewer, sample, "plops"))
        yield "5", f"{sample} finds more PLOPs in {more} than in {fewer}", "HIFF", gap
