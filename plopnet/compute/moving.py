"""Making moves."""

import numpy as np

from plopnet.arrays import Array, Ids
from plopnet.compute.jit import helper, kernel
from plopnet.compute.movesets import SHIFT, SWAP, Moves


@helper
def make_move(moves: Moves, move: int | np.integer, point: Array) -> None:
    first, second = moves.pairs[move, 0], moves.pairs[move, 1]
    if moves.kind == SHIFT:
        point[first] = (np.int64(point[first]) + second) % moves.levels[first]
    elif moves.kind == SWAP:
        point[first], point[second] = point[second], point[first]
    else:
        for inset in range((second - first + 1) // 2):
            point[first + inset], point[second - inset] = point[second - inset], point[first + inset]


@kernel
def move_each(points: Array, moves: Moves, chosen: Ids) -> None:
    """Make one move on each point, in place. A point whose choice is -1 stays."""
    for row in range(len(points)):
        if chosen[row] >= 0:
            make_move(moves, chosen[row], points[row])


@kernel
def follow(point: Array, moves: Moves, taken: Ids, stops: Array) -> Array:
    """Make the moves `taken` in place, and return the point as it was after each count of them in `stops`."""
    trail = np.empty((len(stops), len(point)), point.dtype)
    done = 0
    for row in range(len(stops)):
        while done < stops[row]:
            make_move(moves, taken[done], point)
            done += 1
        for site in range(len(point)):
            trail[row, site] = point[site]
    return trail
