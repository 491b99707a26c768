"""Exact searches among permutations. `cyclic` says that they are tours rather than assignments."""

from typing import NamedTuple

import numpy as np

from plopnet.arrays import Array, Floats, Ids, Offsets
from plopnet.compute.buffers import with_room
from plopnet.compute.features import Features, count_shared, feature
from plopnet.compute.jit import helper, kernel

BLOCK = 512  # candidates that are ruled out, or compared, together


class Queries(NamedTuple):
    """Query i asks about point `ids[i]` among the others below `limits[i]`, and sets `nearest[i]`."""

    ids: Ids
    limits: Ids
    nearest: Floats


class HashTable(NamedTuple):
    """A point's hash is the sum of its features' keys, so a move changes it in constant time."""

    keys: Array  # [place, item], or [city, city] and symmetric
    hashes: Array  # ascending
    ids: Ids  # in the same order
    starts: Ids  # of each bucket of hashes
    shift: int  # from a hash to its bucket


@helper
def invert(points: Array, point: int, places: Ids) -> None:
    for place in range(points.shape[1]):
        places[points[point, place]] = place


@helper
def distance(points: Array, cyclic: bool, places: Ids, other: int, scratch: Ids) -> int:
    """From the point that has each item at `places`, to another."""
    length, differences = len(places), 0
    for place in range(length):
        scratch[place] = places[points[other, place]]
    if cyclic:
        for place in range(length):
            gap = abs(scratch[place] - scratch[place - 1])
            differences += (gap != 1) & (gap != length - 1)
        return differences
    for place in range(length):
        differences += scratch[place] != place
    return 1 if differences == 2 else _swaps(scratch)


@helper
def _swaps(permutation: Ids) -> int:
    """Sort by swaps that each put an item in its place, which takes the fewest."""
    swaps = 0
    for place in range(len(permutation)):
        item = permutation[place]
        while item != place:
            permutation[np.uint32(item)], item = item, permutation[np.uint32(item)]
            swaps += 1
    return swaps


@kernel
def distances(points: Array, cyclic: bool, origin: int, start: int, stop: int) -> Floats:
    places, scratch = np.empty(points.shape[1], np.int32), np.empty(points.shape[1], np.int32)
    invert(points, origin, places)
    result = np.empty(stop - start, np.float64)
    for other in range(start, stop):
        result[other - start] = distance(points, cyclic, places, other, scratch)
    return result


@helper
def _hash(points: Array, cyclic: bool, keys: Array, point: int) -> np.uint64:
    total = np.uint64(0)
    for place in range(points.shape[1]):
        total += keys.flat[feature(points, cyclic, point, place)]
    return total


@kernel
def hashes(points: Array, cyclic: bool, keys: Array) -> Array:
    result = np.empty(len(points), np.uint64)
    for point in range(len(points)):
        result[point] = _hash(points, cyclic, keys, point)
    return result


@helper
def _hash_change(points: Array, cyclic: bool, keys: Array, point: int, first: int, second: int) -> np.uint64:
    one, other = points[point, first], points[point, second]
    if not cyclic:
        return keys[first, other] + keys[second, one] - keys[first, one] - keys[second, other]
    before, after = points[point, first - 1], points[point, second + 1 - points.shape[1]]
    return keys[before, other] + keys[one, after] - keys[before, one] - keys[other, after]


@kernel
def probe(
    points: Array, cyclic: bool, table: HashTable, moves: Ids, queries: Queries, rows: Offsets
) -> Offsets:
    """Find one-move neighbours by looking each move up. Returns row × 2³² + id."""
    places, scratch = np.empty(points.shape[1], np.int32), np.empty(points.shape[1], np.int32)
    pairs, used, move_size = np.empty(0, np.int64), 0, 1 + cyclic
    for row in rows:
        query, pairs = queries.ids[row], with_room(pairs, used, len(moves))
        invert(points, query, places)
        own = _hash(points, cyclic, table.keys, query)
        for move in range(len(moves)):
            wanted = own + _hash_change(points, cyclic, table.keys, query, moves[move, 0], moves[move, 1])
            bucket = wanted >> np.uint64(table.shift)
            for entry in range(table.starts[bucket], table.starts[bucket + np.uint64(1)]):
                other = table.ids[entry]
                likely = (table.hashes[entry] == wanted) & (other < queries.limits[row])
                if likely and distance(points, cyclic, places, other, scratch) == move_size:
                    pairs[used], queries.nearest[row] = row << 32 | other, move_size
                    used += 1
                    break
    return pairs[:used]


@helper
def _count_others(
    points: Array, cyclic: bool, features: Features, query: int, limit: int, shared: Array, tops: Array
) -> int:
    """Count shared features, with 0 for the query and past the limit. Returns the block with the most."""
    count_shared(points, cyclic, features, query, limit, shared)
    shared[query], best = 0, 0
    for other in range(limit, -(-limit // BLOCK) * BLOCK):
        shared[other] = 0
    for block in range(-(-limit // BLOCK)):
        part, top = shared[block * BLOCK :], np.uint16(0)
        for lane in range(BLOCK):
            top = part[lane] if part[lane] > top else top
        tops[block] = top
        best = block if top > tops[best] else best
    return best


@kernel
def scan_tours(points: Array, features: Features, size: int, queries: Queries, rows: Offsets) -> Offsets:
    """The tours that share the most edges with each query. `size` is that of whole tiles of points."""
    shared, tops = np.empty(size, np.uint16), np.empty(size // BLOCK, np.uint16)
    pairs, used = np.empty(0, np.int64), 0
    for row in rows:
        query, limit = queries.ids[row], queries.limits[row]
        most = tops[_count_others(points, True, features, query, limit, shared, tops)]
        queries.nearest[row] = points.shape[1] - most
        for start in range(0, limit, BLOCK):
            if tops[start // BLOCK] == most:
                pairs = with_room(pairs, used, BLOCK)
                for other in range(start, start + BLOCK):
                    if shared[other] == most and other < limit and other != query:
                        pairs[used] = row << 32 | other
                        used += 1
    return pairs[:used]


@kernel
def scan_assignments(
    points: Array, blocks: Array, features: Features, size: int, queries: Queries, rows: Offsets
) -> Offsets:
    """The nearest assignments. A swap mends two places at most, which rules out most others unseen."""
    length = points.shape[1]
    shared, tops = np.empty(size, np.uint16), np.empty(size // BLOCK, np.uint16)
    places, scratch = np.empty(length, np.int32), np.empty(length, np.int32)
    swaps, work = np.empty(BLOCK, np.uint16), np.empty((length, BLOCK), points.dtype)
    pairs, used = np.empty(0, np.int64), 0
    for row in rows:
        query, limit = queries.ids[row], queries.limits[row]
        most = np.int64(tops[_count_others(points, False, features, query, limit, shared, tops)])
        invert(points, query, places)
        bound, first = length - most - 1, used
        for start in range(0, limit, BLOCK):
            needed = length - 2 * bound
            if tops[start // BLOCK] < needed:
                continue
            if _crowded(shared[start:], np.uint16(max(needed, 0)), length):
                _swaps_of_block(blocks[start // BLOCK], places, work, swaps)
            else:
                for other in range(start, min(start + BLOCK, limit)):
                    near = shared[other] >= needed
                    swaps[other - start] = distance(points, False, places, other, scratch) if near else length
            least = _least_other(swaps, query - start, limit - start, length)
            if least <= bound:
                used, bound = (first if least < bound else used), least
                pairs = with_room(pairs, used, BLOCK + 1)
                for lane in range(BLOCK):
                    pairs[used] = row << 32 | start + lane
                    used += swaps[lane] == least
        queries.nearest[row] = bound
    return pairs[:used]


@helper
def _crowded(shared: Array, needed: np.uint16, length: int) -> bool:
    """Whether comparing a whole block at once is quicker than comparing its candidates one by one."""
    candidates = np.uint16(0)
    for lane in range(BLOCK):
        candidates = np.uint16(candidates + (shared[lane] >= needed))
    return bool(candidates > length)


@helper
def _least_other(swaps: Array, query: int, limit: int, length: int) -> int:
    if 0 <= query < BLOCK:
        swaps[query] = length
    for lane in range(limit, BLOCK):
        swaps[lane] = length
    least = np.uint16(length)
    for lane in range(BLOCK):
        least = swaps[lane] if swaps[lane] < least else least
    return int(np.int64(least))


@helper
def _swaps_of_block(block: Array, places: Ids, work: Array, swaps: Array) -> None:
    """Swap distances to a block stored as [place, candidate], with no branch or lookup that varies by lane.

    Follow each item's cycle past all lower items. Only the highest item of a cycle comes back to itself.
    """
    length, label = len(places), work.dtype.type
    ends = np.empty(BLOCK, work.dtype)
    for lane in range(BLOCK):
        swaps[lane] = 0
    for item in range(length):
        for lane in range(BLOCK):
            ends[lane] = block[np.uint32(places[item]), lane]
        for a in range(0, item, 4):
            b, c, d = _under(a + 1, item), _under(a + 2, item), _under(a + 3, item)  # a repeat does no harm
            for lane in range(BLOCK):
                end = _past(ends[lane], label(a), work[np.uint64(a), lane])
                end = _past(_past(end, label(b), work[b, lane]), label(c), work[c, lane])
                ends[lane] = _past(end, label(d), work[d, lane])
        for lane in range(BLOCK):
            work[np.uint64(item), lane] = ends[lane]
            swaps[lane] += ends[lane] != label(item)


@helper
def _under(lower: int, item: int) -> np.uint64:
    return np.uint64(lower if lower < item else item - 1)


@helper
def _past(end: int, item: int, beyond: int) -> int:
    return beyond if end == item else end
