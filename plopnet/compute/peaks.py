"""What a point's neighbours say of it: plef, strictness and plateaus."""

import numpy as np

from plopnet.arrays import Array, Ids, Offsets
from plopnet.compute.jit import helper, kernel


@kernel
def compare_neighbours(
    ids: Ids, offsets: Offsets, neighbours: Ids, fitter: Ids, is_optimum: Array, parent: Ids
) -> tuple[Ids, Ids]:
    """For each given point, how many neighbours are fitter and how many are level with it.

    Level optima are united in the forest `parent`, whose roots are the lowest ids.
    """
    above, level = np.zeros(len(ids), np.int32), np.zeros(len(ids), np.int32)
    for row in range(len(ids)):
        point = ids[row]
        for other in neighbours[offsets[row] : offsets[row + 1]]:
            if other < fitter[point]:
                above[row] += 1
            elif point >= fitter[other]:
                level[row] += 1
                if is_optimum[point] and is_optimum[other]:
                    one, two = root(parent, point), root(parent, other)
                    parent[max(one, two)] = min(one, two)
    return above, level


@kernel
def roots(parent: Ids, ids: Ids) -> Ids:
    found = np.empty(len(ids), np.int32)
    for row in range(len(ids)):
        found[row] = root(parent, ids[row])
    return found


@helper
def root(parent: Ids, point: int) -> int:
    while parent[point] != point:
        parent[point] = parent[parent[point]]
        point = parent[point]
    return point
