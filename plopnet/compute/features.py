"""Counting, for one permutation, the features that it shares with each of the others.

A feature is an edge of a tour, or an item at a place of an assignment. A rare one lists the points that
have it. A common one has a bit for every point, and such rows are added up 8 at a time by bitwise adders.
"""

from typing import NamedTuple

import numpy as np

from plopnet import progress
from plopnet.arrays import Array, Ids, Offsets, offsets_of
from plopnet.compute.jit import helper, kernel
from plopnet.compute.parallel import spans

WORDS = 512  # bit b of word w stands for point b × WORDS + w of a tile, so unpacking needs no shuffles
TILE = 16 * WORDS
COMMON = 64  # a feature is common when more than one point in so many has it
PLANES = 16
FEATURES_PER_CHUNK = 2**22


class Features(NamedTuple):
    rows: Ids  # per feature, its row of bits; row 0, which is empty, for a rare one
    bits: Array  # [row, tile, word]
    starts: Offsets  # per feature, where its list starts
    holders: Ids  # the lists, each ascending


def index_features(points: Array, cyclic: bool) -> Features:
    count, length = points.shape
    chunks = spans(count, FEATURES_PER_CHUNK // length)
    tallies = np.zeros(length**2, np.int32)
    with progress.task("Indexing points", 2 * len(chunks)) as advance:
        for chunk in chunks:
            _tally(points, cyclic, tallies, *chunk)
            advance(1)
        common = tallies > max(count, TILE) // COMMON
        starts = offsets_of(tallies * ~common)
        bits = np.zeros((common.sum() + 1, -(-count // TILE), WORDS), np.uint16)
        features = Features(
            common.cumsum(dtype=np.int32) * common, bits, starts, np.empty(starts[-1], np.int32)
        )
        cursors = starts.copy()
        for chunk in chunks:
            _enter(points, cyclic, features, cursors, *chunk)
            advance(1)
    return features


@helper
def feature(points: Array, cyclic: bool, point: int, place: int) -> int:
    length, item = points.shape[1], np.int64(points[point, place])
    if not cyclic:
        return place * length + item
    before = np.int64(points[point, place - 1])
    return item * length + before if item < before else before * length + item


@kernel
def _tally(points: Array, cyclic: bool, tallies: Ids, start: int, stop: int) -> None:
    for point in range(start, stop):
        for place in range(points.shape[1]):
            tallies[feature(points, cyclic, point, place)] += 1


@kernel
def _enter(points: Array, cyclic: bool, features: Features, cursors: Offsets, start: int, stop: int) -> None:
    for point in range(start, stop):
        for place in range(points.shape[1]):
            own = feature(points, cyclic, point, place)
            if features.rows[own]:
                features.bits[features.rows[own], point // TILE, point % WORDS] |= 1 << point % TILE // WORDS
            else:
                features.holders[cursors[own]] = point
                cursors[own] += 1


@helper
def count_shared(
    points: Array, cyclic: bool, features: Features, query: int, limit: int, shared: Array
) -> None:
    """Fill `shared`, which holds whole tiles of uint16, for the points below `limit`."""
    length = points.shape[1]
    rows, used = np.zeros(length + 8, np.int32), 0
    for place in range(length):
        rows[used] = features.rows[feature(points, cyclic, query, place)]
        used += rows[used] > 0
    planes = np.empty((PLANES + 1, WORDS), np.uint16)
    for tile in range(-(-limit // TILE)):
        _unpack(planes, _add_rows(features.bits, tile, rows, used, planes), shared[tile * TILE :])
    for place in range(length):
        own = feature(points, cyclic, query, place)
        for entry in range(np.uint64(features.starts[own]), np.uint64(features.starts[own + 1])):
            holder = features.holders[entry]
            if holder >= limit:
                break
            shared[np.uint32(holder)] += 1


@helper
def _add(a: int, b: int, c: int) -> tuple[int, int]:
    """A full adder for each bit: the carry and the sum."""
    return (a & b) | ((a ^ b) & c), a ^ b ^ c


@helper
def _add_rows(bits: Array, tile: int, rows: Ids, count: int, planes: Array) -> int:
    """Add up rows so that plane p holds bit p of each point's sum. Returns how many planes that takes."""
    depth = 3
    while count >> depth:
        depth += 1
    for plane in range(depth):
        for word in range(WORDS):
            planes[plane, word] = 0
    for at in range(0, count, 8):
        a, b, c, d = (
            bits[rows[at], tile],
            bits[rows[at + 1], tile],
            bits[rows[at + 2], tile],
            bits[rows[at + 3], tile],
        )
        e, f, g, h = (
            bits[rows[at + 4], tile],
            bits[rows[at + 5], tile],
            bits[rows[at + 6], tile],
            bits[rows[at + 7], tile],
        )
        for word in range(WORDS):
            twos_a, ones = _add(planes[0, word], a[word], b[word])
            twos_b, ones = _add(ones, c[word], d[word])
            fours_a, twos = _add(planes[1, word], twos_a, twos_b)
            twos_a, ones = _add(ones, e[word], f[word])
            twos_b, planes[0, word] = _add(ones, g[word], h[word])
            fours_b, planes[1, word] = _add(twos, twos_a, twos_b)
            planes[PLANES, word], planes[2, word] = _add(planes[2, word], fours_a, fours_b)
        _carry(planes, at // 8 + 1, depth)
    return depth


@helper
def _carry(planes: Array, eights: int, depth: int) -> None:
    """Add the spare last plane to the planes of 8 and up, which hold no more than `eights` afterwards."""
    for plane in range(3, depth):
        if eights >> (plane - 3):
            for word in range(WORDS):
                held, carried = planes[plane, word], planes[PLANES, word]
                planes[plane, word], planes[PLANES, word] = held ^ carried, held & carried


@helper
def _unpack(planes: Array, depth: int, sums: Array) -> None:
    for bit in range(16):
        part, mask = sums[bit * WORDS :], np.uint16(1 << bit)
        for word in range(WORDS):
            part[word] = 0
        for plane in range(depth):
            weight = np.uint16(1 << plane)
            for word in range(WORDS):
                part[word] |= weight if planes[plane, word] & mask else np.uint16(0)
