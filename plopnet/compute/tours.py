"""The length of a round trip, given a symmetric matrix of whole distances."""

import numpy as np

from plopnet.arrays import Array
from plopnet.compute.jit import helper, kernel
from plopnet.compute.movesets import Moves
from plopnet.compute.objectives import score_each, try_each
from plopnet.compute.wang_landau import Walker, wander


@helper
def _score(distances: Array, tour: Array) -> int:
    total, before = 0, tour[-1]
    for city in tour:
        total += distances[before, city]
        before = city
    return total


@helper
def _change(distances: Array, tour: Array, first: int, last: int) -> int:
    before, one, other = tour[np.uint32(first - 1)], tour[np.uint32(first)], tour[np.uint32(last)]
    after = tour[np.uint32(last + 1 if last + 1 < len(tour) else 0)]
    return (
        np.int64(distances[before, other])
        + distances[one, after]
        - distances[before, one]
        - distances[other, after]
    )


@kernel
def scores(distances: Array, points: Array) -> Array:
    return score_each(_score, distances, points)


@kernel
def changes(distances: Array, points: Array, moves: Moves) -> Array:
    return try_each(_change, distances, points, moves)


@kernel
def walk(distances: Array, walker: Walker, steps: int) -> None:
    wander(_change, distances, walker, steps)
