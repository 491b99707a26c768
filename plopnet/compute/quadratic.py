"""A quadratic function of bits, which is what QUBO and Max-Cut both are."""

import numpy as np

from plopnet.arrays import Array
from plopnet.compute.jit import helper, kernel
from plopnet.compute.movesets import Moves
from plopnet.compute.objectives import score_each, try_each
from plopnet.compute.wang_landau import Walker, wander

# Per bit its own weight, and where its list starts. The lists: its partners, and each product's weight.
Terms = tuple[Array, Array, Array, Array]


@helper
def _field(terms: Terms, point: Array, bit: np.uint64) -> int:
    """What the products gain when a bit is set."""
    _, starts, partners, weights = terms
    total = 0
    for entry in range(starts[bit], starts[bit + np.uint64(1)]):
        total += weights[np.uint64(entry)] * np.int64(point[partners[np.uint64(entry)]])
    return total


@helper
def _score(terms: Terms, point: Array) -> int:
    twice = 0
    for bit in range(len(point)):
        if point[bit]:
            twice += 2 * terms[0][bit] + _field(terms, point, np.uint64(bit))
    return twice // 2


@helper
def _change(terms: Terms, point: Array, bit: int, _amount: int) -> int:
    place = np.uint64(bit)
    return (1 - 2 * np.int64(point[place])) * (terms[0][place] + _field(terms, point, place))


@kernel
def scores(terms: Terms, points: Array) -> Array:
    return score_each(_score, terms, points)


@kernel
def changes(terms: Terms, points: Array, moves: Moves) -> Array:
    return try_each(_change, terms, points, moves)


@kernel
def walk(terms: Terms, walker: Walker, steps: int) -> None:
    wander(_change, terms, walker, steps)
