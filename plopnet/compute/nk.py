"""NK landscapes. A contribution is a hash of its site's bits, so no table of 2ᴷ⁺¹ numbers is needed."""

from typing import NamedTuple

import numpy as np

from plopnet.arrays import Array, Ids, Offsets
from plopnet.compute.draws import random_word
from plopnet.compute.jit import helper, kernel
from plopnet.compute.movesets import Moves
from plopnet.compute.objectives import try_each
from plopnet.compute.wang_landau import Walker, wander

BITS = 40  # of a contribution, so that 4,096 of them still add up exactly in a float64
TILE = 128  # points that are scored together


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
def _change(nk: Instance, point: Array, bit: int, _amount: int) -> np.int64:
    total = np.int64(0)
    for entry in range(nk.starts[bit], nk.starts[bit + 1]):
        site = nk.readers[entry]
        pattern = _pattern(nk.inputs, nk.weights, point, site)
        total += _contribution(nk.keys[site], pattern ^ nk.flips[entry])
        total -= _contribution(nk.keys[site], pattern)
    return total


@kernel
def scores(nk: Instance, points: Array) -> Array:
    """Each tile of points is turned on its side, so that one instruction serves many points."""
    keys, inputs, weights = nk.keys, nk.inputs, nk.weights
    totals = np.zeros(len(points), np.int64)
    bits, patterns = np.empty((len(keys), TILE), np.uint8), np.empty(TILE, np.uint64)
    for start in range(0, len(points), TILE):
        tile, sums = points[start : start + TILE], totals[start : start + TILE]
        for site in range(len(keys)):
            for row in range(len(tile)):
                bits[site, row] = tile[row, site]
        for site in range(len(keys)):
            patterns[: len(tile)] = 0
            for place in range(inputs.shape[1]):
                bit, weight = inputs[site, place], weights[site, place]
                for row in range(len(tile)):
                    patterns[row] |= weight if bits[bit, row] else np.uint64(0)
            key = keys[site]
            for row in range(len(tile)):
                sums[row] += _contribution(key, patterns[row])
    return totals


@kernel
def block_scores(keys: Array, masks: Array, first: int, size: int) -> Array:
    """The scores of points number first … first + size - 1, where `size` is a power of two dividing `first`.

    The block is built by doubling, and a site is added as soon as the last bit that it reads is there.
    """
    totals = np.zeros(size, np.int64)
    filled = 1
    while filled <= size:
        lower, upper = totals[: filled // 2], totals[filled // 2 : filled]
        for row in range(len(lower)):
            upper[row] = lower[row]
        for site in range(len(keys)):
            key, mask = keys[site], masks[site]
            if filled // 2 <= np.int64(mask) & (size - 1) < filled:
                for row in range(filled):
                    totals[row] += _contribution(key, np.uint64(first + row) & mask)
        filled *= 2
    return totals


@kernel
def changes(nk: Instance, points: Array, moves: Moves) -> Array:
    return try_each(_change, nk, points, moves)


@kernel
def walk(nk: Instance, walker: Walker, steps: int) -> None:
    wander(_change, nk, walker, steps)
