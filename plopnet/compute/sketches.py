"""Finding near permutations by sketches of 128 bits, in which each feature turns one bit over.

Two sketches differ in no more bits than their points do in features.
"""

import math

import numpy as np

from plopnet.arrays import Array, Offsets
from plopnet.compute.buffers import with_room
from plopnet.compute.draws import random_word
from plopnet.compute.features import feature
from plopnet.compute.intrinsics import popcount
from plopnet.compute.jit import helper, kernel
from plopnet.compute.permutations import Queries, distance, invert

RUN = 256  # candidates that are ruled out together


def telling_reach(length: int, cyclic: bool) -> int:
    """The distance up to which sketches rule out nearly all unrelated points."""
    unrelated = 64 * (1 - math.exp(-length / 32))  # bits, as some features turn the same one
    return int(0.6 * unrelated / (2 if cyclic else 4))


@kernel
def fill_sketches(points: Array, cyclic: bool, sketches: Array, start: int, stop: int) -> None:
    """`sketches` is [word, point]."""
    for point in range(start, stop):
        low = high = np.uint64(0)
        for place in range(points.shape[1]):
            bit = random_word(0, feature(points, cyclic, point, place)) >> np.uint64(57)
            low ^= np.uint64(bit < 64) << (bit & np.uint64(63))
            high ^= np.uint64(bit >= 64) << (bit & np.uint64(63))
        sketches[0, point], sketches[1, point] = low, high


@helper
def _gap(sketches: Array, one: int, other: int) -> int:
    a, b = np.uint64(one), np.uint64(other)
    return popcount(sketches[0, a] ^ sketches[0, b]) + popcount(sketches[1, a] ^ sketches[1, b])


@helper
def _least_gaps(sketches: Array, query: int, limit: int, gaps: Array) -> int:
    """Fill in the least gap of each run of candidates, and return the least of all."""
    overall = 128
    for start in range(0, limit, RUN):
        least = 128
        for other in range(start, min(start + RUN, limit)):
            least = min(least, _gap(sketches, query, other) + 128 * (other == query))
        gaps[start // RUN], overall = least, min(overall, least)
    return overall


@kernel
def sift(
    points: Array, cyclic: bool, sketches: Array, queries: Queries, reach: int, rows: Offsets
) -> Offsets:
    """The nearest points of each query that has any within `reach`, as row × 2³² + id."""
    places, scratch = np.empty(points.shape[1], np.int32), np.empty(points.shape[1], np.int32)
    gaps = np.empty(len(points) // RUN + 1, np.int64)
    pairs, used, bits = np.empty(0, np.int64), 0, 2 if cyclic else 4  # the most that a unit of distance turns
    for row in rows:
        query, limit = queries.ids[row], queries.limits[row]
        least, bound, first = _least_gaps(sketches, query, limit, gaps), reach, used
        invert(points, query, places)
        for trial in (True, False):  # the likeliest candidates go first, to tighten the bound
            for start in range(0, limit, RUN):
                if gaps[start // RUN] > (least if trial else bits * bound):
                    continue
                pairs = with_room(pairs, used, RUN)
                for other in range(start, min(start + RUN, limit)):
                    gap = _gap(sketches, query, other)
                    if gap <= bits * bound and (gap == least) == trial and other != query:
                        apart = distance(points, cyclic, places, other, scratch)
                        if apart <= bound:
                            used, bound = first if apart < bound else used, apart
                            pairs[used], queries.nearest[row] = row << 32 | other, apart
                            used += 1
    return pairs[:used]
