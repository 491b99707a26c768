"""The weight of the clauses that fail. Literal 2v holds where bit v is 1, and 2v + 1 where it is 0."""

import numpy as np

from plopnet.arrays import Array
from plopnet.compute.jit import helper, kernel
from plopnet.compute.movesets import Moves
from plopnet.compute.objectives import try_each
from plopnet.compute.wang_landau import Walker, wander

# The clauses' weights, then two sets of lists, each as starts and members: clauses' literals, and
# literals' clauses.
Formula = tuple[Array, Array, Array, Array, Array]

TILE = 256  # points that are scored side by side
ONE = np.uint64(1)


@helper
def _resting_on(formula: Formula, point: Array, literal: np.uint64) -> int:
    """The weight of a literal's clauses in which no other variable holds."""
    weights, starts, literals, occurrences, clauses = formula
    total = 0
    for entry in range(occurrences[literal], occurrences[literal + ONE]):
        clause, held = clauses[np.uint64(entry)], False
        for place in range(starts[clause], starts[clause + ONE]):
            other = literals[np.uint64(place)]
            held |= (point[other >> ONE] != other & ONE) & (other >> ONE != literal >> ONE)
        total += 0 if held else weights[clause]
    return total


@helper
def _change(formula: Formula, point: Array, bit: int, _amount: int) -> int:
    failing = np.uint64(2 * bit) + point[np.uint64(bit)]
    return _resting_on(formula, point, failing ^ ONE) - _resting_on(formula, point, failing)


@kernel
def scores(formula: Formula, points: Array) -> Array:
    weights, starts, literals, _, _ = formula
    totals, failed = np.zeros(len(points), np.int64), np.empty(TILE, np.uint8)
    columns = np.empty((points.shape[1], min(len(points), TILE)), np.uint8)
    for start in range(0, len(points), TILE):
        tile, sums = points[start : start + TILE], totals[start : start + TILE]
        for row in range(len(tile)):
            for bit in range(points.shape[1]):
                columns[bit, row] = tile[row, bit]
        for clause in range(len(weights)):
            _find_failures(columns, literals, starts[clause], starts[clause + 1], failed)
            weight = weights[clause]
            for row in range(len(tile)):
                sums[row] += weight if failed[row] else 0
    return totals


@helper
def _find_failures(columns: Array, literals: Array, start: int, stop: int, failed: Array) -> None:
    for row in range(columns.shape[1]):
        failed[row] = 1
    for place in range(start, stop):
        bit, negated = literals[place] >> ONE, np.uint8(literals[place] & ONE)
        for row in range(columns.shape[1]):
            failed[row] &= columns[bit, row] == negated


@kernel
def changes(formula: Formula, points: Array, moves: Moves) -> Array:
    return try_each(_change, formula, points, moves)


@kernel
def walk(formula: Formula, walker: Walker, steps: int) -> None:
    wander(_change, formula, walker, steps)
