"""Funnels: groups of PLOPs parted by a step clearly larger than any within them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from plopnet.arrays import Array, Floats, Ids, offsets_of
from plopnet.arrow import table_of, to_arrow
from plopnet.landscapes.landscape import Landscape

GAP = 2.0  # how many times larger a parting step is than the steps within
MAX_FUNNELS = 32
BARE_FUNNELS = 8  # more groups than this, with about one PLOP each, are the peaks of one rugged funnel
LEAST_SHARE = 0.01  # of the walks; a smaller group is an outlier, and joins the funnel that it drains into
LEAST_SOURCES = 3  # points that nothing links to; with fewer, a group is just the trail of a descent
ORDINARY = 0.99  # the quantile of all points' steps that counts as a step within, even with no PLOP above it
CORE_POINTS = 64  # a funnel's core is its best points: the square root of their number, but at most so many
SHARE_ERROR = 0.04  # shares any closer than this may be in either order
WANDERING_ERROR = 0.25  # the same for Wang-Landau, whose one walker seldom changes funnel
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
    # The heads are the rows of the funnels' best PLOPs.
    held = (_holding(landscape, drainage, cut, inflow, entry_rows) for cut in _cuts(landscape, drainage))
    heads = next((rows for rows in held if len(rows) > 1), np.zeros(1, np.int64))
    funnel = _groups(drainage, heads)
    best = plops[heads]
    shares = _shares(landscape, plops, heads, drainage, inflow, entry_rows)
    return (funnel + 1).astype(np.int32), table_of(
        funnel=np.arange(1, len(heads) + 1, dtype=np.int32),
        best_id=best,
        best_point=landscape.space.format(landscape.points[best]),
        best_fitness=landscape.fitness[best],
        plops=np.bincount(funnel),
        share=shares,
        step=to_arrow(drainage.step[heads], missing=heads == 0),
    )


def funnel_advice(funnels: pa.Table, sampler: str | None = None) -> str | None:
    """What to expect of optimisers when the best funnel is not the largest; otherwise None."""
    shares, fitness = funnels["share"].to_pylist(), funnels["best_fitness"].to_pylist()
    optimal = sum(share for share, best in zip(shares, fitness, strict=True) if best == fitness[0])
    if max(shares) < optimal + (WANDERING_ERROR if sampler == "wang-landau" else SHARE_ERROR):
        return None
    return (
        f"The best funnel is {'the smaller one' if len(shares) == 2 else 'not the largest'}: it draws "
        f"{f'{optimal:.0%}' if optimal >= 0.01 else 'under 1%'} of the walks, against {max(shares):.0%}. "
        "Large populations tend to miss it. Restart small ones or, on vectors, use D-CSA-ES with restarts."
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


def _cuts(landscape: Landscape, drainage: _Drainage) -> Iterator[Array]:
    """For each clear gap in the PLOPs' steps, the widest first: the rows above it, and that of the best."""
    largest = np.argsort(-drainage.step, kind="stable")[:MAX_FUNNELS]
    steps = np.append(drainage.step[largest], 0.0)
    within = np.maximum(steps[1:], _ordinary_step(landscape))
    for cut in np.argsort(within - steps[:-1], kind="stable"):
        funnels = cut + 2
        bare = funnels > max(BARE_FUNNELS, len(drainage.step) / 2)
        if funnels <= MAX_FUNNELS and not bare and steps[cut] >= GAP * within[cut] > 0:
            yield np.sort(np.append(0, largest[: cut + 1]))


def _ordinary_step(landscape: Landscape) -> float:
    """A step that is no sign of a gap. In a discrete space, leaving any peak at all takes two moves."""
    steps = landscape.links.out_step[:: 1 + len(landscape) // 20_011]
    least = 2 * landscape.index.move if landscape.space.discrete else 0.0
    return max(float(np.sort(steps)[int(ORDINARY * (len(steps) - 1))]), least)


def _holding(
    landscape: Landscape, drainage: _Drainage, heads: Array, inflow: Floats, entry_rows: Array
) -> Array:
    """The heads that are no outliers, or the first alone if some group lies close to a fitter one."""
    sources = np.ones(len(landscape), bool)
    sources[landscape.links.targets.values] = False
    funnel = _groups(drainage, heads)
    kept = np.bincount(funnel, inflow) >= LEAST_SHARE
    kept &= np.bincount(funnel[entry_rows[sources]], minlength=len(heads)) >= LEAST_SOURCES
    heads = heads[kept | (heads == 0)]
    gaps = _gaps_between_cores(landscape, _groups(drainage, heads)[entry_rows], len(heads))
    return heads if (GAP * gaps >= drainage.step[heads]).all() else heads[:1]


def _groups(drainage: _Drainage, heads: Array) -> Array:
    """For each PLOP, the place in `heads` of the first head that it drains through."""
    ends = drainage.next.copy()
    ends[heads] = heads
    while not np.array_equal(further := ends[ends], ends):
        ends = further
    return np.searchsorted(heads, ends)


def _shares(
    landscape: Landscape, plops: Ids, heads: Array, drainage: _Drainage, inflow: Floats, entry_rows: Array
) -> Array:
    """The share of the walks that each head takes. Those at a PLOP divide evenly among its links."""
    if len(heads) == 1:
        return np.ones(1)
    targets, flow = landscape.links.targets, inflow.copy()
    lengths = targets.offsets[plops + 1] - targets.offsets[plops]
    passes = lengths > 0
    passes[heads] = False
    while len(rows := np.flatnonzero(passes & (flow > 0))):
        counts = lengths[rows]
        places = np.repeat(targets.offsets[plops[rows]] - offsets_of(counts)[:-1], counts) + np.arange(
            counts.sum()
        )
        onward = np.repeat(flow[rows] / counts, counts)
        flow[rows] = 0
        flow += np.bincount(entry_rows[targets.values[places]], onward, len(plops))
    return np.bincount(_groups(drainage, heads), flow)


def _gaps_between_cores(landscape: Landscape, funnel_of_point: Array, count: int) -> Floats:
    """Per funnel, how near its core comes to a fitter funnel's.

    The few best peaks of any rugged landscape lie far apart by chance, but then their slopes mingle.
    """
    members = [np.flatnonzero(funnel_of_point == funnel) for funnel in range(count)]
    cores = [ids[: min(math.isqrt(len(ids)), CORE_POINTS)] for ids in members]
    owners = np.repeat(np.arange(count), [len(core) for core in cores])
    distances = _distances(landscape, np.concatenate(cores))
    return np.array([distances[owners == own][:, owners < own].min(initial=np.inf) for own in range(count)])


def _distances(landscape: Landscape, ids: Array) -> Floats:
    index = landscape.space.index(landscape.points[ids])
    return np.array([index.distances(row) for row in range(len(ids))])
