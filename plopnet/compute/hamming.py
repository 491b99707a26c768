"""Hamming distances by popcount. Bit b of every site's symbol lies in plane b, 64 sites to a word."""

import numpy as np

from plopnet.arrays import Array, Ids
from plopnet.compute.intrinsics import popcount
from plopnet.compute.jit import helper, kernel
from plopnet.compute.scan import TILE, Found, scan


def pack(points: Array, levels: Ids) -> Array:
    """The points as uint64 [word, plane, point], so that one word of many points is one vector."""
    planes = max(1, (int(levels.max()) - 1).bit_length())
    packed = np.empty((-(-len(levels) // 64), planes, len(points)), np.uint64)
    _pack(points, packed)
    return packed


@kernel
def _pack(points: Array, packed: Array) -> None:
    for row in range(len(points)):
        for word in range(packed.shape[0]):
            first = 64 * word
            for plane in range(packed.shape[1]):
                bits = np.uint64(0)
                for site in range(min(64, points.shape[1] - first)):
                    bits |= np.uint64((points[row, np.uint64(first + site)] >> plane) & 1) << np.uint64(site)
                packed[word, plane, row] = bits


@helper
def _fill_bits(packed: Array, query: int, start: int, count: int, out: Ids) -> None:
    for place in range(count):
        out[np.uint64(place)] = 0
    last = packed.shape[0] - 1
    for word in range(0, last, 2):  # two words a pass halve the traffic to `out`
        low, high = packed[word, 0, query], packed[word + 1, 0, query]
        for place in range(count):
            other = np.uint64(start + place)
            out[np.uint64(place)] += popcount(packed[word, 0, other] ^ low) + popcount(
                packed[word + 1, 0, other] ^ high
            )
    if last % 2 == 0:
        own = packed[last, 0, query]
        for place in range(count):
            out[np.uint64(place)] += popcount(packed[last, 0, np.uint64(start + place)] ^ own)


@helper
def _fill_symbols(data: tuple[Array, Array], query: int, start: int, count: int, out: Ids) -> None:
    packed, differing = data
    for place in range(count):
        out[np.uint64(place)] = 0
    for word in range(packed.shape[0]):
        own = packed[word, 0, query]
        for place in range(count):
            differing[np.uint64(place)] = packed[word, 0, np.uint64(start + place)] ^ own
        for plane in range(1, packed.shape[1]):
            own = packed[word, plane, query]
            for place in range(count):
                differing[np.uint64(place)] |= packed[word, plane, np.uint64(start + place)] ^ own
        for place in range(count):
            out[np.uint64(place)] += popcount(differing[np.uint64(place)])


@kernel
def scan_bits(packed: Array, queries: Ids, limits: Ids, radius: int) -> Found:
    return scan(_fill_bits, packed, queries, limits, radius)


@kernel
def scan_symbols(packed: Array, queries: Ids, limits: Ids, radius: int) -> Found:
    return scan(_fill_symbols, (packed, np.empty(TILE, np.uint64)), queries, limits, radius)
