"""Finding a point's neighbours in a well-filled grid of levels, by looking up each one-step change."""

from typing import NamedTuple

import numpy as np

from plopnet.arrays import Array, Ids, Offsets
from plopnet.compute.buffers import add, drain, id_set, with_room
from plopnet.compute.jit import kernel


class Grid(NamedTuple):
    points: Array
    cells: Offsets  # each point's place in the grid
    owners: Ids  # each cell's point, or a number above every id
    strides: Offsets
    levels: Ids
    ordered: Ids  # how many of a column's levels lie in a line; any others are one step from all


@kernel
def step_away(grid: Grid, queries: Ids, limits: Ids) -> tuple[Ids, Ids]:
    """Per query, how many points below its limit lie one step away; then their ids, ascending."""
    points, cells, owners, strides, levels, ordered = grid
    words, flags = id_set(len(points))
    counts, ids, used = np.empty(len(queries), np.int32), np.empty(4 * len(queries), np.int32), 0
    for row in range(len(queries)):
        query, count = queries[row], 0
        for column in range(len(levels)):
            own, line = np.int64(points[query, column]), ordered[column]
            level = own - 1 if 0 < own < line else 0
            while level < levels[column]:
                other = owners[cells[query] + (level - own) * strides[column]]
                if other < limits[row] and level != own:
                    add(words, flags, other)
                    count += 1
                level = line if own < level < line else level + 1
        ids = with_room(ids, used, count)
        counts[row], used = count, drain(words, flags, ids, used)
    return counts, ids[:used].copy()
