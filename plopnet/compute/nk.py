"""NK landscapes. A contribution is a hash of its site's bits, so no table of 2ᴷ⁺¹ numbers is needed."""

from typing import NamedTuple

import numpy as np

from plopnet.arrays import Array, Ids, Offsets
from plopnet.compute.draws import random_word
from plopnet.compute.jit import helper, kernel
from plopnet.compute.movesets import Moves
from plopnet.compute.objectives import score_each, try_each
from plopnet.compute.wang_landau import Walker, wander

BITS = 40  # of a contribution, so that 4,096 of them still add up exactly in a float64
TILE = 1024


class Instance(NamedTuple):
    keys: Array  # per site, the key of its stream of contributions
    inputs: Array  # per site, the K + 1 bits that set its contribution
    weights: Array  # what each of those bits, when set, adds to the site's pattern
    starts: Offsets  # per bit, where its entries in the next two arrays start
    readers: Ids  # the sites that read the bit
    flips: Array  # and the bit's weight there


@helper
def _contribution(key: np.uint64, pattern: np.uint64) -> np.int64:
    return np.int64(random_word(key, pattern) >> np.uint64(64 - BITS))


@helper
def _pattern(inputs: Array, weights: Array, point: Array, site: int) -> np.uint64:
    pattern = np.uint64(0)
    for place in range(inputs.shape[1]):
        pattern += weights[site, place] * np.uint64(point[inputs[site, place]])
    return pattern


@helper
def _score(nk: Instance, point: Array) -> int:
    total = 0
    for site in range(len(point)):
        total += _contribution(nk.keys[site], _pattern(nk.inputs, nk.weights, point, site))
    return total


@helper
def _change(nk: Instance, point: Array, bit: int, _amount: int) -> int:
    total = 0
    for entry in range(nk.starts[bit], nk.starts[bit + 1]):
        site = nk.readers[entry]
        pattern = _pattern(nk.inputs, nk.weights, point, site)
        total += _contribution(nk.keys[site], pattern ^ nk.flips[entry])
        total -= _contribution(nk.keys[site], pattern)
    return total


@kernel
def scores(nk: Instance, points: Array) -> Array:
    return score_each(_score, nk, points)


@kernel
def changes(nk: Instance, points: Array, moves: Moves) -> Array:
    return try_each(_change, nk, points, moves)


@kernel
def walk(nk: Instance, walker: Walker, steps: int) -> None:
    wander(_change, nk, walker, steps)


@kernel
def word_scores(keys: Array, masks: Array, points: Array) -> Array:
    """`scores` for points that fit in a word, where bit i weighs 2ⁱ and one mask gives a site's pattern."""
    totals = np.zeros(len(points), np.int64)
    words = np.empty(TILE, np.uint64)
    for start in range(0, len(points), TILE):
        tile, sums = points[start : start + TILE], totals[start : start + TILE]
        for row in range(len(tile)):
            word = np.uint64(0)
            for bit in range(len(keys)):
                word |= np.uint64(tile[row, bit]) << np.uint64(bit)
            words[row] = word
        for site in range(len(keys)):
            key, mask = keys[site], masks[site]
            for row in range(len(tile)):
                sums[row] += _contribution(key, words[row] & mask)
    return totals
