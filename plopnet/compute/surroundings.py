"""What the standard measures need from each point's neighbours. Points are numbered from the fittest."""

from typing import NamedTuple

import numpy as np

from plopnet.arrays import Array, Floats, Ids, Offsets
from plopnet.compute.intrinsics import prefetch
from plopnet.compute.jit import helper, kernel

NO_WAY = 2**30
ROUNDING = 2.0**-46  # relative error that a fitness summed from many terms may carry
KINDS = ("no", "magnitude", "sign", "reciprocal_sign")  # of epistasis


class Survey(NamedTuple):
    """One value for each point."""

    degree: Ids
    neutral: Ids  # neighbours that are neither fitter nor less fit
    around: Floats  # the sum of a value over the neighbours
    optimum: Ids  # where steepest ascent ends
    hops: Ids  # the fewest moves, each to a fitter point, that reach a global optimum; or NO_WAY


@kernel
def survey(start: int, offsets: Offsets, neighbours: Ids, fitter: Ids, value: Floats, out: Survey) -> None:
    """Fill in points start, start + 1, …, given that all before them are filled in."""
    for row in range(len(offsets) - 1):
        point = best = start + row
        limit = fitter[point]
        neutral, around, hops = 0, 0.0, NO_WAY if limit else 0
        for other in neighbours[offsets[row] : offsets[row + 1]]:
            around += value[other]
            best = min(best, other)
            if other < limit:
                hops = min(hops, out.hops[other] + 1)
            else:
                neutral += point >= fitter[other]
        out.degree[point] = offsets[row + 1] - offsets[row]
        out.neutral[point], out.around[point], out.hops[point] = neutral, around, hops
        out.optimum[point] = out.optimum[best] if best < limit else point


@kernel
def count_transitions(
    ids: Ids, offsets: Offsets, neighbours: Ids, basin: Ids, basins: int
) -> tuple[Offsets, Offsets, Floats]:
    """The moves from `ids`, which are grouped by basin, summed for each pair of basins.

    Returns the pairs as source * basins + target, their moves, and the moves weighted by 1 / degree.
    """
    pairs = np.empty(len(neighbours), np.int64)
    moves, weights = np.zeros(len(neighbours), np.int64), np.zeros(len(neighbours))
    slot = np.full(basins, -1, np.int64)  # of the latest pair with each target
    used = first = 0
    for row in range(len(ids)):
        source = basin[ids[row]]
        if row and source != basin[ids[row - 1]]:
            first = used
        chance = 1 / (offsets[row + 1] - offsets[row])
        for other in neighbours[offsets[row] : offsets[row + 1]]:
            target = basin[other]
            if slot[target] < first:
                slot[target], pairs[used] = used, source * basins + target
                used += 1
            moves[slot[target]] += 1
            weights[slot[target]] += chance
    return pairs[:used].copy(), moves[:used].copy(), weights[:used].copy()


@kernel
def classify_squares(
    tops: Ids, offsets: Offsets, neighbours: Ids, fitter: Ids, height: Floats, tolerance: float
) -> Offsets:
    """Count each kind among the squares whose fittest corner is one of `tops` and that have no level side.

    A square is a point, two of its neighbours at different sites, and the point with both changes.
    """
    counts = np.zeros(len(KINDS), np.int64)
    met = np.full((len(fitter), 2), -1, np.int32)  # from which top a point was last met, and through what
    found = np.empty((len(fitter), 2), np.uint32)
    for top in tops:
        sides = neighbours[offsets[top] : offsets[top + 1]]
        for side in sides:
            prefetch(neighbours, offsets[side])
            met[side, 0], met[side, 1] = top, top  # a neighbour of the top is no opposite corner
        for side in sides:
            if top < fitter[side]:
                for square in range(
                    _close(top, side, neighbours[offsets[side] : offsets[side + 1]], met, found)
                ):
                    _classify(
                        counts, top, side, found[square, 0], found[square, 1], fitter, height, tolerance
                    )
    return counts


@helper
def _close(top: int, side: int, beyond: Ids, met: Ids, found: Array) -> int:
    """List the other side and far corner of each square that `side` completes, without a random branch."""
    lower = used = 0
    for far in beyond:
        found[np.uint64(lower), 1] = far
        lower += far > top
    for place in range(lower):
        corner = found[np.uint64(place), 1]
        last, through = met[corner, 0], met[corner, 1]
        found[np.uint64(used), 0], found[np.uint64(used), 1] = through, corner
        used += (last == top) & (through != top)
        met[corner, 0], met[corner, 1] = top, side + (through - side) * (last == top)
    return used


@helper
def _classify(
    counts: Offsets, top: int, one: int, two: int, far: int, fitter: Ids, height: Floats, tolerance: float
) -> None:
    dips = np.int64(far < fitter[one]) + np.int64(far < fitter[two])
    slopes = np.int64(one < fitter[far]) + np.int64(two < fitter[far])
    interaction = (height[top] - height[one]) - (height[two] - height[far])
    additive = abs(interaction) <= tolerance + ROUNDING * (abs(height[top]) + abs(height[far]))
    counts[1 + dips - (additive & (dips == 0))] += dips + slopes == 2
