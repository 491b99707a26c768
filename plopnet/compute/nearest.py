"""Exact k-nearest search in a k-d tree, with all ties, among a range of ids.

The queries that live in one leaf go down the tree together, one to a lane, so that a box is tested
against all of them at once and a block of points is fetched once for them all.

With `costs` None, "distance" is the squared Euclidean distance. Otherwise it is the sum of the gaps in
the columns, where a gap of WIDE or more counts as that column's cost.
"""

from typing import NamedTuple

import numpy as np

from plopnet.arrays import Floats, Ids, Offsets
from plopnet.compute.buffers import with_room
from plopnet.compute.intrinsics import lowest_bit
from plopnet.compute.jit import helper, kernel
from plopnet.compute.kdtree import BY_ID, WIDTH, Tree
from plopnet.compute.pairs import ID_BITS
from plopnet.compute.simd import Lanes, at_most, fma, if_less, magnitude, of_width, store

WIDE = 2.0**100
TIE = 1 + 2.0**-30  # 0.3 - 0.2 is not 0.2 - 0.1, yet a point of a grid is as near to either neighbour
TINY = 2.0**-1000  # distinct points are never nearer than this, even if the square of their gap underflows
MAX_DEPTH = 64

load, spread = of_width(WIDTH)


class Queries(NamedTuple):
    """Each asks for the nearest other points within `radius` whose ids lie in [first, last]."""

    places: Ids  # in the tree, ascending
    rows: Ids  # where the answers go
    first: Ids
    last: Ids
    radius: Floats


class Packet(NamedTuple):
    """The state of the queries of one leaf, by lane."""

    rows: Offsets
    first: Floats
    last: Floats
    bounds: Floats  # points farther than this are of no interest
    counts: Offsets
    heaps: Floats  # the k least distances so far; once there are k, the greatest comes first


@kernel
def search(
    tree: Tree, costs: Floats | None, queries: Queries, k: int, keep: bool, kth: Floats, start: int, stop: int
) -> Offsets:
    """Set `kth` for each query that finds k points. If `keep`, return them as row × 2³² + id."""
    packet = Packet(
        np.empty(WIDTH, np.int64),
        np.empty(WIDTH, np.float64),
        np.empty(WIDTH, np.float64),
        np.empty(WIDTH, np.float64),
        np.empty(WIDTH, np.int64),
        np.empty((WIDTH, k), np.float64),
    )
    stack, scratch = np.empty(MAX_DEPTH, np.int64), np.empty(WIDTH, np.float64)
    pairs, distances = np.empty(4 * WIDTH**2, np.int64), np.empty(4 * WIDTH**2, np.float64)
    done = 0
    while start < stop:
        home = queries.places[start] // WIDTH
        start = _board(packet, queries, start, stop)
        stack[0], waiting, used = 1, 1, done
        while waiting:
            pairs, distances = with_room(pairs, used, WIDTH**2), with_room(distances, used, WIDTH**2)
            waiting, used = _descend(
                tree, costs, home, packet, stack, waiting, scratch, pairs, distances, used
            )
            used = used if keep else done
        done = _settle(packet, kth, pairs, distances, done, used)
    return pairs[:done]


@helper
def _board(packet: Packet, queries: Queries, query: int, stop: int) -> int:
    """Fill the packet with the next queries that share a leaf. Returns the first query that is left."""
    home = queries.places[query] // WIDTH
    for lane in range(WIDTH):
        packet.bounds[lane], packet.counts[lane] = -1.0, 0
        if query < stop and queries.places[query] == home * WIDTH + lane:
            packet.rows[lane], packet.bounds[lane] = queries.rows[query], queries.radius[query]
            packet.first[lane], packet.last[lane] = queries.first[query], queries.last[query]
            query += 1
    return query


@helper
def _descend(
    tree: Tree,
    costs: Floats | None,
    home: int,
    packet: Packet,
    stack: Offsets,
    waiting: int,
    scratch: Floats,
    pairs: Offsets,
    distances: Floats,
    used: int,
) -> tuple[int, int]:
    """Visit the waiting nodes, nearer children first, until none is left or `pairs` may overflow."""
    while waiting and used + WIDTH**2 <= len(pairs):
        waiting -= 1
        node = stack[waiting]
        lanes = _interested(tree, costs, home, packet, node)
        leaf, end = tree.leaves[node, 0], tree.leaves[node, 1]
        if lanes and end - leaf > 1:
            near = 2 * node + _leans_right(tree, home, node)
            stack[waiting], stack[waiting + 1] = near ^ 1, near
            waiting += 2
            continue
        while lanes:
            lane = lowest_bit(np.uint64(lanes))
            lanes &= lanes - 1
            measured = _to_point(tree.blocks, costs, leaf, home, lane)
            hits = at_most(measured, packet.bounds[lane]) & ~(np.int64(leaf == home) << lane)
            if hits:
                store(scratch, 0, measured)
                used = _offer(tree.ids, leaf, hits, scratch, packet, lane, pairs, distances, used)
    return waiting, used


@helper
def _leans_right(tree: Tree, home: int, node: int) -> bool:
    column = tree.columns[node]
    if column == BY_ID or tree.leaves[node, 0] <= home < tree.leaves[node, 1]:
        return home >= tree.leaves[2 * node, 1]
    return tree.blocks[home, column, WIDTH // 2] >= tree.boxes[2 * node + 1, column, 0]


@helper
def _interested(tree: Tree, costs: Floats | None, home: int, packet: Packet, node: int) -> int:
    """The lanes for which a node may hold something."""
    lanes = at_most(load(packet.first, 0), tree.id_ranges[node, 1])
    lanes &= at_most(tree.id_ranges[node, 0], load(packet.last, 0))
    if not lanes:
        return 0
    dimension, total = tree.blocks.shape[1], spread(0.0)
    for column in range(dimension):
        values = load(tree.blocks, (home * dimension + column) * WIDTH)
        low, high = tree.boxes[np.uint64(node), column, 0], tree.boxes[np.uint64(node), column, 1]
        nearest = if_less(values, low, low, values)
        gaps = values - if_less(high, nearest, high, nearest)
        if costs is None:
            total = fma(gaps, gaps, total)
        else:  # the box may hold a blank, which is never farther than the cost
            gaps, cost = magnitude(gaps), costs[column]
            total = total + if_less(gaps, cost, gaps, cost)
    return lanes & at_most(total, load(packet.bounds, 0))


@helper
def _to_point(blocks: Floats, costs: Floats | None, leaf: int, home: int, lane: int) -> Lanes:
    """The distances from the points of a leaf to one point, as lanes."""
    dimension, total = blocks.shape[1], spread(0.0)
    for column in range(dimension):
        value = blocks[np.uint64(home), column, np.uint64(lane)]
        gaps = load(blocks, (leaf * dimension + column) * WIDTH) - value
        if costs is None:
            total = fma(gaps, gaps, total)
        else:
            gaps = magnitude(gaps)
            total = total + if_less(gaps, WIDE, gaps, costs[column])
    return total


@helper
def _offer(
    ids: Ids,
    leaf: int,
    hits: int,
    measured: Floats,
    packet: Packet,
    lane: int,
    pairs: Offsets,
    distances: Floats,
    used: int,
) -> int:
    while hits:
        other = lowest_bit(np.uint64(hits))
        hits &= hits - 1
        point, distance = ids[leaf * WIDTH + other], measured[other] if measured[other] > TINY else TINY
        if packet.first[lane] <= point <= packet.last[lane] and distance <= packet.bounds[lane]:
            pairs[used], distances[used] = lane << 32 | point, distance
            used += 1
            _remember(packet, lane, distance)
    return used


@helper
def _remember(packet: Packet, lane: int, distance: float) -> None:
    count, k = packet.counts[lane], packet.heaps.shape[1]
    packet.counts[lane] += 1
    if count < k:
        packet.heaps[lane, count] = distance
        if count < k - 1:
            return
        for place in range(k // 2 - 1, -1, -1):
            _sink(packet.heaps, lane, place, packet.heaps[lane, place])
    elif distance < packet.heaps[lane, 0]:
        _sink(packet.heaps, lane, 0, distance)
    if packet.heaps[lane, 0] * TIE < packet.bounds[lane]:
        packet.bounds[lane] = packet.heaps[lane, 0] * TIE


@helper
def _sink(heaps: Floats, lane: int, place: int, distance: float) -> None:
    while 2 * place + 1 < heaps.shape[1]:
        child = 2 * place + 1
        if child + 1 < heaps.shape[1]:
            child += heaps[lane, child + 1] > heaps[lane, child]
        if heaps[lane, child] <= distance:
            break
        heaps[lane, place], place = heaps[lane, child], child
    heaps[lane, place] = distance


@helper
def _settle(packet: Packet, kth: Floats, pairs: Offsets, distances: Floats, done: int, used: int) -> int:
    """Report a finished packet, and drop the points that nearer ones overtook."""
    for lane in range(WIDTH):
        if packet.counts[lane] >= packet.heaps.shape[1]:
            kth[packet.rows[lane]] = packet.heaps[lane, 0]
    for hit in range(done, used):
        lane = pairs[hit] >> 32
        pairs[done] = packet.rows[lane] << 32 | pairs[hit] & ID_BITS
        done += distances[hit] <= packet.bounds[lane]
    return done
