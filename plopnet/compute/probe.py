"""Finding a sequence's near points by looking up each possible change, which beats a scan in dense samples.

A point's key is the sum of one weight per site, so a change of symbol is one addition. In a small space
the key is the point's number and indexes the table directly. In a large one it is a hash.
"""

from typing import NamedTuple

import numpy as np

from plopnet.arrays import Array, Ids
from plopnet.compute.buffers import with_room
from plopnet.compute.intrinsics import prefetch
from plopnet.compute.jit import helper, kernel

EMPTY = 2**31 - 1  # above every id, so an empty slot is never fitter
CACHED_SLOTS = 2**18  # a larger table is worth fetching ahead from
MAX_PROBES = 50_000  # per query


class Lookup(NamedTuple):
    points: Array
    keys: Array
    slots: Ids
    shift: int  # from a hash to its slot; 0 where keys are slots
    seen: Array  # a bit for each 8th of a slot, so that most probes end without a cache miss or a branch
    sites: Ids  # per move, in ascending order
    changes: Array  # per move and present symbol, what the move adds to the key
    later: Ids  # per move, the first move at a later site


def build_lookup(points: Array, levels: Ids, size: int) -> Lookup:
    symbols = np.arange(levels.max())
    if size <= max(2**20, 16 * len(points)):
        strides = size // np.cumprod(levels, dtype=np.int64)
        weights, slot_count, shift = np.outer(strides, symbols).astype(np.uint64), size, 0
    else:
        bits = (3 * len(points)).bit_length()
        weights = np.random.default_rng(0).integers(2**64, size=(len(levels), len(symbols)), dtype=np.uint64)
        slot_count, shift = 2**bits + len(points), 64 - bits  # the tail spares probes from wrapping round
    sites, turns = np.nonzero(symbols[1:] < levels[:, None])
    turned = (symbols + turns[:, None] + 1) % levels[sites, None]
    changes = weights[sites[:, None], turned] - weights[sites]
    later = np.searchsorted(sites, sites, side="right")
    keys, slots = np.empty(len(points), np.uint64), np.full(slot_count, EMPTY, np.int32)
    seen = np.zeros(slot_count if shift else 0, np.uint8)
    _fill(points, weights, shift, keys, slots, seen)
    return Lookup(points, keys, slots, shift, seen, sites.astype(np.int32), changes, later.astype(np.int32))


@helper
def _bit(key: np.uint64) -> np.uint8:
    return np.uint8(1 << np.int64(key & np.uint64(7)))


@kernel
def _fill(points: Array, weights: Array, shift: int, keys: Array, slots: Ids, seen: Array) -> None:
    for row in range(len(points)):
        key = np.uint64(0)
        for site in range(points.shape[1]):
            key += weights[site, points[row, site]]
        keys[row] = key
    for row in range(len(points)):
        slot = keys[row] >> np.uint64(shift)
        if shift:
            seen[slot] |= _bit(keys[row])
            while slots[slot] != EMPTY:
                slot += np.uint64(1)
        slots[slot] = row


@kernel
def probe(lookup: Lookup, queries: Ids, limits: Ids, worthwhile: Array) -> tuple[Ids, Ids, Ids]:
    """Per query, the count and distance of the nearest points below its limit; then their ids, ascending.

    Distance r is tried only for limits of at least worthwhile[r - 1]. A count of 0 leaves a query to a scan.
    """
    points, keys, slots, shift, _, sites, changes, _ = lookup
    counts, distances = np.zeros(len(queries), np.int32), np.zeros(len(queries), np.int32)
    ids, used = np.empty(16 * len(queries), np.int32), 0
    moves, chosen = np.empty(len(sites), np.uint64), np.empty(len(worthwhile), np.int64)
    found = np.empty(MAX_PROBES + 1, np.int32)
    far = not shift and len(slots) > CACHED_SLOTS
    for row in range(len(queries)):
        query, limit = np.uint64(queries[row]), limits[row]
        for move in range(len(moves) if limit else 0):
            moves[move] = changes[move, points[query, np.uint64(sites[move])]]
        coming = np.uint64(queries[min(row + 2, len(queries) - 1)])
        for move in range(len(moves) if limit and far else 0):
            prefetch(slots, np.int64(keys[coming] + changes[move, points[coming, np.uint64(sites[move])]]))
        radius = count = 0
        while count == 0 and radius < len(worthwhile) and limit >= worthwhile[radius]:
            radius += 1
            count = _ring(lookup, query, limit, radius, moves, chosen, found)
        if used + count > len(ids):
            ids = with_room(ids, used, count)
        _put_in_order(found, count, ids, used)
        counts[row], distances[row] = count, radius if count else 0
        used += count
    return counts, distances, ids[:used]


@helper
def _ring(
    lookup: Lookup, query: np.uint64, limit: int, radius: int, moves: Array, chosen: Array, found: Ids
) -> int:
    """Depth first over all of a point's changes but the last, which runs as one tight loop."""
    points, keys, slots, shift, seen, _, _, later = lookup
    count, depth, first, key = 0, 0, 0, keys[query]
    while True:
        if first < len(moves) and depth < radius - 1:
            chosen[depth] = first
            depth, first, key = depth + 1, later[first], key + moves[first]
            continue
        for move in range(first, 0 if shift else len(moves)):
            other = slots[key + moves[np.uint64(move)]]
            found[np.uint64(count)] = other
            count += other < limit
        for move in range(first, len(moves) if shift else 0):
            wanted = key + moves[np.uint64(move)]
            slot = wanted >> np.uint64(shift)
            # Ids went in from the lowest, so none lower lies behind a higher one.
            while seen[wanted >> np.uint64(shift)] & _bit(wanted) and slots[slot] < limit:
                other = slots[slot]
                if keys[other] == wanted and _distance(points, query, other) == radius:
                    found[count] = other
                    count += 1
                    break
                slot += np.uint64(1)
        if depth == 0:
            return count
        depth -= 1
        first, key = chosen[depth] + 1, key - moves[chosen[depth]]


@helper
def _distance(points: Array, one: np.uint64, other: int) -> int:
    total = 0
    for site in range(points.shape[1]):
        total += points[one, site] != points[other, site]
    return total


@helper
def _put_in_order(found: Ids, count: int, out: Ids, start: int) -> None:
    """Place each id by counting the smaller ones. For short lists this has no branches to mispredict."""
    for item in range(count):
        value, smaller = found[np.uint64(item)], np.int32(0)
        for other in range(count):
            smaller += np.int32(found[np.uint64(other)] < value)
        out[np.uint64(start + smaller)] = value
