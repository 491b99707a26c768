"""The cost of a quadratic assignment: the sum of A[i, j] × B[p(i), p(j)]."""

import numpy as np

from plopnet.arrays import Array
from plopnet.compute.jit import helper, kernel
from plopnet.compute.movesets import Moves
from plopnet.compute.objectives import score_each, try_each
from plopnet.compute.wang_landau import Walker, wander

Matrices = tuple[Array, Array, Array, Array, bool]  # A, B, their transposes, and whether both are symmetric


@helper
def _score(matrices: Matrices, point: Array) -> int:
    a, b, total = matrices[0], matrices[1], 0
    for row in range(len(point)):
        for column in range(len(point)):
            total += a[row, column] * b[point[row], point[column]]
    return total


@helper
def _rows_change(a: Array, b: Array, point: Array, r: np.uint32, s: np.uint32) -> int:
    """What a swap changes in rows r and s, outside columns r and s."""
    one, other, total = point[r], point[s], 0
    for k in range(len(point)):
        total += (a[r, k] - a[s, k]) * (b[other, point[k]] - b[one, point[k]])
    total -= (a[r, r] - a[s, r]) * (b[other, one] - b[one, one])
    return total - (a[r, s] - a[s, s]) * (b[other, other] - b[one, other])


@helper
def _change(matrices: Matrices, point: Array, first: int, second: int) -> int:
    a, b, a_turned, b_turned, symmetric = matrices
    r, s = np.uint32(first), np.uint32(second)
    one, other = point[r], point[s]
    total = _rows_change(a, b, point, r, s)
    total += total if symmetric else _rows_change(a_turned, b_turned, point, r, s)
    total += (a[r, r] - a[s, s]) * (b[other, other] - b[one, one])
    return total + (a[r, s] - a[s, r]) * (b[other, one] - b[one, other])


@kernel
def scores(matrices: Matrices, points: Array) -> Array:
    return score_each(_score, matrices, points)


@kernel
def changes(matrices: Matrices, points: Array, moves: Moves) -> Array:
    return try_each(_change, matrices, points, moves)


@kernel
def walk(matrices: Matrices, walker: Walker, steps: int) -> None:
    wander(_change, matrices, walker, steps)
