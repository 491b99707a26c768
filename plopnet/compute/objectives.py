"""The loops that compiled problems share. A problem supplies its arithmetic as two helpers:

    score(data, point) -> int                   the whole-number score of a point
    change(data, point, first, second) -> int   what a row of `Moves.pairs` would add to that score

and wraps each loop in a kernel of its own, so that numba can cache it:

    @kernel
    def scores(data, points): return score_each(score, data, points)
    @kernel
    def changes(data, points, moves): return try_each(change, data, points, moves)
    @kernel
    def walk(data, walker, steps): wander(change, data, walker, steps)    # from compute.wang_landau

`change` leaves the point as it is. A tour may reach it in any rotation or direction.
"""

from typing import Any

import numpy as np

from plopnet.arrays import Array
from plopnet.compute.jit import template
from plopnet.compute.movesets import Moves


@template
def score_each(score: Any, data: Any, points: Array) -> Array:
    scores = np.empty(len(points), np.int64)
    for row in range(len(points)):
        scores[row] = score(data, points[row])
    return scores


@template
def try_each(change: Any, data: Any, points: Array, moves: Moves) -> Array:
    """A row per point, with the change of score that each move brings."""
    pairs = moves.pairs
    changes = np.empty((len(points), len(pairs)), np.int64)
    for row in range(len(points)):
        point = points[row]
        for move in range(len(pairs)):
            changes[row, move] = change(data, point, pairs[move, 0], pairs[move, 1])
    return changes
