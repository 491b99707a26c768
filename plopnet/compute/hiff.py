"""HIFF-C and HIFF-M: sums over all aligned blocks of 2, 4, …, N bits. `continuous` chooses between them."""

import numpy as np

from plopnet.arrays import Array
from plopnet.compute.jit import helper, kernel
from plopnet.compute.movesets import Moves
from plopnet.compute.objectives import score_each, try_each
from plopnet.compute.wang_landau import Walker, wander


@helper
def _block(continuous: bool, point: Array, start: int, half: int, flipped: int) -> int:
    """One block's score in units of 1 / (N/2)², with bit `flipped` turned over if it lies inside."""
    width = half if continuous else 1  # HIFF-M looks at the first bit of each half alone
    left = right = np.int64(0)
    for place in range(start, start + width):
        left += np.int64(point[np.uint64(place)]) ^ (place == flipped)
        right += np.int64(point[np.uint64(place + half)]) ^ (place + half == flipped)
    return int(left * right + (width - left) * (width - right)) * (len(point) // (2 * width)) ** 2


@helper
def _score(continuous: bool, point: Array) -> int:
    total, half = 0, 1
    while half < len(point):
        for start in range(0, len(point), 2 * half):
            total += _block(continuous, point, start, half, -1)
        half *= 2
    return total


@helper
def _change(continuous: bool, point: Array, bit: int, _amount: int) -> int:
    total, half = 0, 1
    while half < len(point):
        start = bit & -(2 * half)
        total += _block(continuous, point, start, half, bit) - _block(continuous, point, start, half, -1)
        half *= 2
    return total


@kernel
def scores(continuous: bool, points: Array) -> Array:
    return score_each(_score, continuous, points)


@kernel
def changes(continuous: bool, points: Array, moves: Moves) -> Array:
    return try_each(_change, continuous, points, moves)


@kernel
def walk(continuous: bool, walker: Walker, steps: int) -> None:
    wander(_change, continuous, walker, steps)
