"""What a run shows, in plain words. It takes only the summary, the PLOPs and the funnels."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa

from plopnet.arrays import Floats
from plopnet.arrow import to_numpy
from plopnet.runs import wording
from plopnet.runs.wording import counted, number, percent

if TYPE_CHECKING:
    from plopnet.runs.run import Run

LIKELY = 0.5  # the confidence above which a peak is more likely real than not


class Finding(NamedTuple):
    headline: str
    detail: str


def findings(run: "Run") -> list[Finding]:
    return [_peaks(run), _best(run.summary), _funnels(run), _trap(run), _step_size(run)]


def overview(summary: dict[str, Any]) -> str:
    extent = "the whole space" if summary["complete"] else "part of the space"
    better = "Lower" if summary["direction"] == "minimize" else "Higher"
    return (
        f"{counted(summary['points'], 'point')}, {extent} of {summary['space']}. "
        f"{better} {summary.get('fitness_column') or 'fitness'} is better."
    )


def hardest_trap(plops: pa.Table) -> int | None:
    """The row of the PLOP whose basin size times the step out of it is largest. A global optimum is no trap."""
    hardness = to_numpy(plops["basin_size"]) * to_numpy(plops["out_step"])
    return int(hardness.argmax()) if hardness.any() else None


def trap_barriers(plops: pa.Table) -> Floats:
    """In ascending order, the step size that each PLOP below the optimum needs in order to reach it."""
    return np.sort(to_numpy(plops["barrier"])[~to_numpy(plops["global_optimum"])])


def _peaks(run: "Run") -> Finding:
    summary = run.summary
    found, expected = counted(summary["plops"], "peak"), summary["expected_peaks"]
    strict = summary["strict_local_optima"]
    detail = (
        f"plopnet found {counted(summary['plops'], 'PLOP')}: points at which uphill walks need a longer step."
    )
    if summary["local_optima"] != summary["plops"] or strict != summary["plops"]:
        detail += (
            f" By the usual test, {summary['local_optima']:,} of the points have no fitter neighbour"
            f"{'' if summary['complete'] else ' among those known'}, and {strict:,} no equal one either."
        )
    reason = summary["confidence_method"].rpartition(": ")[2].rstrip(".")
    if expected is None:
        return Finding(
            f"{found}, not confirmed", f"{detail} There is no estimate of how many are real ({reason})."
        )
    confidence = to_numpy(run.plops["confidence"])
    if np.isin(confidence, (0, 1)).all():
        real = "all real" if expected == summary["plops"] > 1 else f"{expected:,.0f} real"
        headline = found if expected == summary["plops"] == 1 else f"{found}, {real}"
        return Finding(headline, f"{detail} The count of real peaks is exact, as {reason}.")
    return Finding(
        f"{found}, about {expected:,.0f} real",
        f"{detail} An unmeasured neighbour may hide a way up; {np.count_nonzero(confidence > LIKELY):,} "
        "of the PLOPs are more likely real than not.",
    )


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
        return Finding("No trap", "Every PLOP is a best point.")
    trap = run.plops.slice(row, 1).to_pylist()[0]
    doubt = trap["confidence"] is not None and trap["confidence"] <= LIKELY
    return Finding(
        f"The hardest trap is PLOP #{row + 1}",
        f"{wording.point(trap['point'])} has fitness {wording.fitness(trap['fitness'])}. Its basin holds "
        f"{percent(trap['basin_size'] / run.summary['points'])} of the points, and the nearest fitter point "
        f"is a step of {number(trap['out_step'])} away."
        + (" It is probably no peak of the whole space." if doubt else ""),
    )


def _step_size(run: "Run") -> Finding:
    barriers = trap_barriers(run.plops)
    if not len(barriers):
        return Finding(
            "No long step is needed", "Every uphill walk reaches a best point without meeting another peak."
        )
    half = barriers[(len(barriers) - 1) // 2]
    detail = "With steps up to that size, a search that only goes uphill can get there from every PLOP."
    if half < barriers[-1]:
        detail += f" Steps of {number(half)} are enough from {percent(np.mean(barriers <= half))} of the lesser ones."
    return Finding(f"Steps of {number(barriers[-1])} reach the best point", detail)
