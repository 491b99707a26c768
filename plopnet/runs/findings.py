"""What a run shows, in plain words. It takes only the summary, the PLOPs and the funnels."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa

from plopnet.arrays import Floats
from plopnet.arrow import to_numpy
from plopnet.landscapes.spaces import restore_space
from plopnet.runs import wording
from plopnet.runs.wording import counted, number, percent

if TYPE_CHECKING:
    from plopnet.runs.run import Run

LIKELY = 0.5  # the confidence above which a peak is more likely real than not
SURE = 0.9
CONTINUOUS = "A peak here is a PLOP, or potential local optimum: a point fitter than all those around it."
STEPS = {
    "sequences": "the number of sites that change",
    "mutations": "the number of sites that change",
    "vectors": "a straight-line distance",
    "tours": "the number of edges that change",
    "assignments": "a number of swaps",
    "mixed": "a sum over the variables: 1 per change of category or level, and real numbers by rank",
}


class Finding(NamedTuple):
    headline: str
    detail: str


def findings(run: "Run") -> list[Finding]:
    return [_peaks(run), _best(run.summary), _funnels(run), _trap(run), _step_size(run)]


def overview(summary: dict[str, Any]) -> str:
    extent = "the whole" if summary["complete"] else "part of the"
    better = "lower" if summary["direction"] == "minimize" else "higher"
    column = summary.get("fitness_column") or "fitness"
    named = column.casefold() != "fitness"
    fitness = f"Fitness is “{wording.shortened(column, 60)}”, and {better}" if named else better.title()
    return f"{counted(summary['points'], 'point')}, {extent} space ({summary['space']}). {fitness} is better."


def hardest_trap(plops: pa.Table) -> int | None:
    """The row of the PLOP with the largest product of basin size and barrier, as in the query `traps`."""
    hardness = to_numpy(plops["basin_size"]) * to_numpy(plops["barrier"])
    return int(hardness.argmax()) if hardness.any() else None


def trap_barriers(plops: pa.Table) -> Floats:
    """In ascending order, the step size that each PLOP below the optimum needs in order to reach it."""
    return np.sort(to_numpy(plops["barrier"])[~to_numpy(plops["global_optimum"])])


def _peaks(run: "Run") -> Finding:
    summary = run.summary
    count, expected, found = summary["plops"], summary["expected_peaks"], _found(summary)
    peaks, reason = counted(count, "peak"), summary["confidence_method"].rpartition(": ")[2].rstrip(".")
    if not restore_space(run.manifest["space"]).discrete:
        return Finding(f"{peaks} in the sample", f"{CONTINUOUS} A denser sample may show more or fewer.")
    if expected is None:
        return Finding(f"{peaks}, unconfirmed", f"{found} How many are real is not known ({reason}).")
    confidence = to_numpy(run.plops["confidence"])
    if summary["confidence_method"].startswith("certain"):
        real = f", {expected:,.0f} of them real" if expected < count else ", all real" * (count > 1)
        return Finding(peaks + real, f"{found} There is no doubt which are real, as {reason}.")
    return Finding(
        f"{peaks}, about {expected:,.0f} of them real",
        f"{found} An unmeasured neighbour may be fitter: {np.count_nonzero(confidence > SURE):,} of the "
        f"PLOPs have a chance above {SURE:.0%} of being real, and {np.count_nonzero(confidence <= LIKELY):,} "
        f"below {LIKELY:.0%}.",
    )


def _found(summary: dict[str, Any]) -> str:
    count, optima, strict = (summary[key] for key in ("plops", "local_optima", "strict_local_optima"))
    text = (
        "A peak here is a PLOP: a potential local optimum, which takes a longer step to leave than to reach."
    )
    if not count == optima == strict:
        text += (
            f" Points with no fitter neighbour{'' if summary['complete'] else ' in the sample'}: {optima:,}"
        )
        text += (
            "." if strict == optima else f", of which {optima - strict:,} have an equal one, as on a plateau."
        )
    return text


def _best(summary: dict[str, Any]) -> Finding:
    ties = summary["global_optima"] - 1
    return Finding(
        f"The best fitness is {wording.fitness(summary['best_fitness'])}",
        f"It is found at {wording.point(summary['best_point'])}"
        + (f" and at {counted(ties, 'other point')}." if ties else ".")
        + ("" if summary["complete"] else " A better point may lie outside the sample."),
    )


def _funnels(run: "Run") -> Finding:
    shares = run.funnels["share"].to_pylist()
    if len(shares) == 1:
        return Finding(
            "One funnel", "No group of peaks is set apart from the rest by an unusually long step."
        )
    detail = f"The funnel of the best point draws {percent(shares[0])} of the walks"
    if shares[0] == max(shares):
        detail += f", and the next largest {percent(max(shares[1:]))}."
    else:
        detail += f", and the largest {percent(max(shares))}."
    return Finding(f"{len(shares)} funnels", run.summary["advice"] or detail)


def _trap(run: "Run") -> Finding:
    row = hardest_trap(run.plops)
    if row is None:
        return Finding("No trap", "There is no PLOP below the best fitness.")
    trap = run.plops.slice(row, 1).to_pylist()[0]
    detail = (
        f"{wording.point(trap['point'])} has fitness {wording.fitness(trap['fitness'])}. Its basin holds "
        f"{percent(trap['basin_size'] / run.summary['points'])} of the points, and getting from it to the "
        f"best point takes a step of {number(trap['barrier'])}."
    )
    if trap["confidence"] is not None and trap["confidence"] <= LIKELY:
        detail += " A fitter neighbour probably lies outside the sample."
    return Finding(f"The hardest trap is PLOP #{row + 1}", detail)


def _step_size(run: "Run") -> Finding:
    barriers = trap_barriers(run.plops)
    if not len(barriers):
        return Finding("No barrier", "No walk meets a lesser PLOP on its way to a best point.")
    detail = "With steps up to that size, a search that only ever improves can get there from every PLOP."
    if len(shorter := barriers[barriers < barriers[-1]]):
        step = shorter[min(len(barriers) // 2, len(shorter) - 1)]  # the median, unless that is the largest
        detail += f" Steps of {number(step)} will do from {percent(np.mean(barriers <= step))} of the traps."
    detail += f" A step is {STEPS[run.manifest['space']['kind']]}."
    return Finding(f"Steps of {number(barriers[-1])} reach the best point", detail)
