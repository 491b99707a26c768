"""A quadratic function of bits, which is what QUBO and Max-Cut both are."""

import numpy as np

from plopnet.arrays import Array
from plopnet.compute.jit import helper, kernel
from plopnet.compute.movesets import Moves
from plopnet.compute.objectives import try_each
from plopnet.compute.tiles import score_tiles
from plopnet.compute.wang_landau import Walker, wander

# Per bit its own weight, and where its list starts. The lists: its partners, and each product's weight.
Terms = tuple[Array, Array, Array, Array]


@helper
def _add_terms(terms: Terms, columns: Array, sums: Array) -> None:
    linear, starts, partners, weights = terms
    for bit in range(len(linear)):
        _add_product(columns, bit, bit, linear[bit], sums)
        for entry in range(starts[bit], starts[bit + 1]):
            if partners[entry] < bit:
                _add_product(columns, bit, int(partners[entry]), weights[entry], sums)


@helper
def _add_product(columns: Array, one: int, other: int, weight: int, sums: Array) -> None:
    for row in range(len(sums)):
        sums[row] += weight if columns[np.uint64(one), row] & columns[np.uint64(other), row] else 0


@helper
def _change(terms: Terms, point: Array, bit: int, _amount: int) -> int:
    linear, starts, partners, weights = terms
    gain = linear[bit]
    for entry in range(starts[bit], starts[bit + 1]):
        gain += weights[np.uint64(entry)] * np.int64(point[partners[np.uint64(entry)]])
    return -gain if point[bit] else gain


@kernel
def scores(terms: Terms, points: Array) -> Array:
    return score_tiles(_add_terms, terms, points)


@kernel
def changes(terms: Terms, points: Array, moves: Moves) -> Array:
    return try_each(_change, terms, points, moves)


@kernel
def walk(terms: Terms, walker: Walker, steps: int) -> None:
    wander(_change, terms, walker, steps)
