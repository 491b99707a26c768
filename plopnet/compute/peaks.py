"""What a point's neighbours say of it: plef, strictness and plateaus."""

import numpy as np

from plopnet.arrays import Array, Ids, Offsets
from plopnet.compute.jit import helper, kernel


@kernel
def compare_neighbours(ids: Ids, offsets: Offsets, neighbours: Ids, fitter: Ids) -> tuple[Ids, Ids]:
    """For each given point, how many of its neighbours are fitter, and how many are level with it."""
    above, level = np.zeros(len(ids), np.int32), np.zeros(len(ids), np.int32)
    for row in range(len(ids)):
        point = ids[row]
        for other in neighbours[offsets[row] : offsets[row + 1]]:
            above[row] += other < fitter[point]
            level[row] += other >= fitter[point] and point >= fitter[other]
    return above, level


@kernel
def join_optima(
    ids: Ids, offsets: Offsets, neighbours: Ids, is_optimum: Array, fitter: Ids, parent: Ids
) -> None:
    """Unite neighbouring optima of equal fitness in a forest whose roots are the lowest ids."""
    for row in range(len(ids)):
        point = ids[row]
        for other in neighbours[offsets[row] : offsets[row + 1]]:
            if is_optimum[point] and is_optimum[other] and point >= fitter[other]:
                one, two = _root(parent, point), _root(parent, other)
                parent[max(one, two)] = min(one, two)


@kernel
def roots(parent: Ids, ids: Ids) -> Ids:
    found = np.empty(len(ids), np.int32)
    for row in range(len(ids)):
        found[row] = _root(parent, ids[row])
    return found


@helper
def _root(parent: Ids, point: int) -> int:
    while parent[point] != point:
        parent[point] = parent[parent[point]]
        point = parent[point]
    return point
