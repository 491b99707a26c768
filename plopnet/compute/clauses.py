"""The weight of the clauses that fail. Literal 2v holds where bit v is 1, and 2v + 1 where it is 0."""

import numpy as np

from plopnet.arrays import Array
from plopnet.compute.jit import helper, kernel
from plopnet.compute.movesets import Moves
from plopnet.compute.objectives import try_each
from plopnet.compute.tiles import score_tiles
from plopnet.compute.wang_landau import Walker, wander

# The clauses' weights, then two sets of lists, each as starts and members: clauses' literals, and
# literals' clauses.
Formula = tuple[Array, Array, Array, Array, Array]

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


@helper
def _add_failures(formula: Formula, columns: Array, sums: Array) -> None:
    weights, starts, literals, _, _ = formula
    failed = np.empty(len(sums), np.uint8)
    for clause in range(len(weights)):
        for row in range(len(sums)):
            failed[row] = 1
        for place in range(starts[clause], starts[clause + 1]):
            bit, negated = literals[place] >> ONE, np.uint8(literals[place] & ONE)
            for row in range(len(sums)):
                failed[row] &= columns[bit, row] == negated
        weight = weights[clause]
        for row in range(len(sums)):
            sums[row] += weight if failed[row] else 0


@kernel
def scores(formula: Formula, points: Array) -> Array:
    return score_tiles(_add_failures, formula, points)


@kernel
def changes(formula: Formula, points: Array, moves: Moves) -> Array:
    return try_each(_change, formula, points, moves)


@kernel
def walk(formula: Formula, walker: Walker, steps: int) -> None:
    wander(_change, formula, walker, steps)
