"""Funnels: groups of PLOPs parted by a step clearly larger than any within them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from plopnet.arrays import Array, Floats, Ids
from plopnet.arrow import to_arrow
from plopnet.landscapes.landscape import Landscape

GAP = 2.0  # how many times larger a parting step is than the steps within
MAX_FUNNELS = 32
LEAST_SHARE = 0.01  # of the walks; a smaller group is an outlier, and joins the funnel that it drains into
ORDINARY = 0.99  # the quantile of all points' steps that counts as a step within, even with no PLOP above it
CORE_SHARE, CORE_POINTS = 0.01, 64  # a funnel's core is its best points: this share, but at most so many
TIED_OPTIMA = 256  # with more global optima than this, there is no telling which belong together


class _Drainage(NamedTuple):
    """Per PLOP, the row of the next one down its walk (its own at the end), and the step to leave it."""

    next: Array
    step: Floats


def find_funnels(landscape: Landscape, plops: Ids, entry: Ids) -> tuple[Ids, pa.Table]:
    """Each PLOP's funnel, and a table of the funnels, which are numbered from 1 by their best points.

    `plops` are ascending ids, and `entry[i]` is the first PLOP on point i's walk.
    """
    rows = np.zeros(len(landscape), np.int32)
    rows[plops] = np.arange(len(plops))
    entry_rows = rows[entry]
    inflow = np.bincount(entry_rows, minlength=len(plops))
    inflow = inflow / inflow.sum()
    drainage = _drainage(landscape, plops, entry_rows)
    heads = _heads(landscape, drainage, inflow, entry_rows)
    funnel = _groups(drainage, heads)
    best = plops[heads]
    table = {
        "funnel": to_arrow(np.arange(1, len(heads) + 1, dtype=np.int32)),
        "best_id": to_arrow(best),
        "best_point": landscape.space.format(landscape.points[best]),
        "best_fitness": to_arrow(landscape.fitness[best]),
        "plops": to_arrow(np.bincount(funnel)),
        "share": to_arrow(np.bincount(funnel, inflow) / inflow.sum() if len(heads) > 1 else np.ones(1)),
        "step": to_arrow(drainage.step[heads], missing=heads == 0),
    }
    return (funnel + 1).astype(np.int32), pa.table(table)


def funnel_advice(funnels: pa.Table) -> str | None:
    """What to expect of optimisers when the best funnel is not the largest; otherwise None."""
    shares, fitness = funnels["share"].to_pylist(), funnels["best_fitness"].to_pylist()
    optimal = sum(share for share, best in zip(shares, fitness, strict=True) if best == fitness[0])
    if max(shares) < optimal + 0.04:  # any closer is within the error of a share
        return None
    return (
        f"The best funnel is {'the smaller one' if len(shares) == 2 else 'not the largest'}: it draws "
        f"{optimal:.0%} of the walks, against {max(shares):.0%}. Large populations tend to miss it; "
        "D-CSA-ES with restarts helps."
    )


def _drainage(landscape: Landscape, plops: Ids, entry_rows: Array) -> _Drainage:
    links = landscape.links
    optima = int(np.count_nonzero(landscape.fitter[plops] == 0))
    starts, stops = links.targets.offsets[plops[optima:]], links.targets.offsets[plops[optima:] + 1]
    # Always taking the first link would favour the fitter of two equally near funnels.
    chosen = starts + np.random.default_rng(0).integers(0, stops - starts)
    among_optima = _join_optima(landscape, plops[:optima])
    return _Drainage(
        np.append(among_optima.next, entry_rows[links.targets.values[chosen]]),
        np.append(among_optima.step, links.out_step[plops[optima:]]),
    )


def _join_optima(landscape: Landscape, optima: Ids) -> _Drainage:
    """No walk leaves a global optimum, so a minimum spanning tree stands in for the steps between them."""
    joined = _Drainage(np.zeros(len(optima), np.int64), np.zeros(len(optima)))
    if not 1 < len(optima) <= TIED_OPTIMA:
        return joined
    distances = _distances(landscape, optima)
    reach, outside = distances[0].copy(), np.arange(len(optima)) > 0
    while outside.any():
        nearest = np.flatnonzero(outside)[reach[outside].argmin()]
        outside[nearest], joined.step[nearest] = False, reach[nearest]
        closer = outside & (distances[nearest] < reach)
        reach[closer], joined.next[closer] = distances[nearest, closer], nearest
    return joined


def _heads(landscape: Landscape, drainage: _Drainage, inflow: Floats, entry_rows: Array) -> Array:
    """The rows of the PLOPs at the bottom of each funnel: those above the widest gap that holds up."""
    largest = np.argsort(-drainage.step, kind="stable")[: MAX_FUNNELS + 1]
    steps = np.append(drainage.step[largest], 0.0)
    within = np.maximum(steps[1:], _ordinary_step(landscape))
    for cut in np.argsort(within - steps[:-1], kind="stable"):
        if cut < MAX_FUNNELS and steps[cut] >= GAP * within[cut] > 0:
            heads = _holding(
                landscape, drainage, np.sort(np.append(0, largest[: cut + 1])), inflow, entry_rows
            )
            if len(heads) > 1:
                return heads
    return np.zeros(1, np.int64)


def _ordinary_step(landscape: Landscape) -> float:
    steps = landscape.links.out_step
    return float(np.quantile(steps[:: 1 + len(steps) // 20_011], ORDINARY, method="lower"))


def _holding(
    landscape: Landscape, drainage: _Drainage, heads: Array, inflow: Floats, entry_rows: Array
) -> Array:
    """Drop, least fit first, the heads whose groups are outliers or lie close to a fitter group."""
    while len(heads) > 1:
        funnel = _groups(drainage, heads)
        gaps = _gaps_between_cores(landscape, funnel[entry_rows], len(heads))
        failing = (np.bincount(funnel, inflow) < LEAST_SHARE) | (GAP * gaps < drainage.step[heads])
        failing[0] = False
        if not failing.any():
            break
        heads = heads[~failing]
    return heads


def _groups(drainage: _Drainage, heads: Array) -> Array:
    """For each PLOP, the place in `heads` of the first head that it drains through."""
    ends = drainage.next.copy()
    ends[heads] = heads
    while not np.array_equal(further := ends[ends], ends):
        ends = further
    return np.searchsorted(heads, ends)


def _gaps_between_cores(landscape: Landscape, funnel_of_point: Array, count: int) -> Floats:
    """Per funnel, how near its core comes to a fitter funnel's.

    The few best peaks of any rugged landscape lie far apart by chance, but then their slopes mingle.
    """
    members = [np.flatnonzero(funnel_of_point == funnel) for funnel in range(count)]
    cores = [ids[: min(1 + int(CORE_SHARE * len(ids)), CORE_POINTS)] for ids in members]
    owners = np.repeat(np.arange(count), [len(core) for core in cores])
    distances = _distances(landscape, np.concatenate(cores))
    return np.array([distances[owners == own][:, owners < own].min(initial=np.inf) for own in range(count)])


def _distances(landscape: Landscape, ids: Array) -> Floats:
    index = landscape.space.index(landscape.points[ids])
    return np.array([index.distances(row) for row in range(len(ids))])
