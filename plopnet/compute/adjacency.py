"""Triangles and path lengths in a network whose edges run from higher node numbers to lower ones.

A node with many neighbours keeps them as a row of bits, and any other as a list. So one set of kernels
suits both a dense overlap network and a sparse one with hundreds of thousands of nodes.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from plopnet.arrays import Array, Ids, Offsets, offsets_of
from plopnet.compute.intrinsics import lowest_bit, popcount
from plopnet.compute.jit import helper, kernel
from plopnet.compute.parallel import map_spans, spans, spans_by_cost, stream_spans

LISTED = -1  # in place of a row of bits
STEPS_PER_CHUNK = 4e8
ONE = np.uint64(1)


class Adjacency(NamedTuple):
    """Each node's neighbours, whichever way the edges point."""

    degree: Offsets
    row: Ids  # of `bits`, or LISTED
    bits: Array
    offsets: Offsets
    listed: Ids


def build_adjacency(degree: Offsets, edges: Iterable[tuple[Ids, Ids]]) -> Adjacency:
    """From the nodes' degrees and batches of (sources, targets), in any order."""
    words = (len(degree) + 63) // 64
    crowded = 2 * degree >= words  # the bits then take at most four times the list's room
    row = np.where(crowded, np.cumsum(crowded) - 1, LISTED).astype(np.int32)
    offsets = offsets_of(np.where(crowded, 0, degree))
    bits, listed = np.zeros((crowded.sum(), words), np.uint64), np.empty(offsets[-1], np.int32)
    cursors = offsets.copy()
    for sources, targets in edges:
        _insert(row, bits, cursors, listed, sources, targets)
        _insert(row, bits, cursors, listed, targets, sources)
    return Adjacency(degree, row, bits, offsets, listed)


def count_triangles(graph: Adjacency) -> Offsets:
    """For each node, the edges among its neighbours."""
    costs = graph.degree * np.minimum(graph.degree, graph.bits.shape[1])
    chunks = spans_by_cost(costs, STEPS_PER_CHUNK)
    twice = np.zeros(len(graph.degree), np.int64)
    for part in stream_spans("Counting triangles", lambda *span: _common(*graph, *span), chunks):
        twice += part
    return twice // 2


def sum_path_lengths(graph: Adjacency, sources: Ids) -> tuple[int, int]:
    """How many nodes the sources reach along the edges' direction, and the sum of the fewest hops."""
    per_chunk = int(STEPS_PER_CHUNK // (graph.bits.size + len(graph.listed) + 1)) + 1
    parts = map_spans(
        "Measuring paths",
        lambda start, stop: _spread(*graph[1:], sources[start:stop]),
        spans(len(sources), per_chunk),
    )
    return sum(reached for reached, _ in parts), sum(hops for _, hops in parts)


@helper
def _bit(node: int) -> np.uint64:
    return ONE << np.uint64(node & 63)


@helper
def _word(node: int) -> np.uint64:
    return np.uint64(node >> 6)


@kernel
def _insert(row: Ids, bits: Array, cursors: Offsets, listed: Ids, nodes: Ids, others: Ids) -> None:
    for edge in range(len(nodes)):
        node, other = nodes[edge], others[edge]
        if row[node] == LISTED:
            listed[cursors[node]] = other
            cursors[node] += 1
        else:
            bits[row[node], _word(other)] |= _bit(other)


@helper
def _unpack(words: Array, nodes: Ids, count: int) -> int:
    """Append the set bits to `nodes[:count]`, and return the new count."""
    for place in range(len(words)):
        word = words[place]
        while word:
            nodes[count] = 64 * place + lowest_bit(word)
            count += 1
            word &= word - ONE
    return count


@kernel
def _common(
    degree: Offsets, row: Ids, bits: Array, offsets: Offsets, listed: Ids, start: int, stop: int
) -> Offsets:
    """Credit both ends of an edge with their common neighbours. The busier end does the work."""
    totals = np.zeros(len(degree), np.int64)
    marks = np.zeros(bits.shape[1], np.uint64)
    unpacked = np.empty(len(degree), np.int32)
    for node in range(start, stop):
        if row[node] == LISTED:
            mine, others = marks, listed[offsets[node] : offsets[node + 1]]
            _toggle(marks, others)
        else:
            mine = bits[row[node]]
            others = unpacked[: _unpack(mine, unpacked, 0)]
        for other in others:
            if degree[other] < degree[node] or (degree[other] == degree[node] and other < node):
                if row[other] == LISTED:
                    common = _count_marked(mine, listed[offsets[other] : offsets[other + 1]])
                else:
                    common = _count_shared(mine, bits[row[other]])
                totals[node] += common
                totals[other] += common
        if row[node] == LISTED:
            _toggle(marks, others)
    return totals


@helper
def _toggle(words: Array, nodes: Ids) -> None:
    for node in nodes:
        words[_word(node)] ^= _bit(node)


@helper
def _count_marked(words: Array, nodes: Ids) -> int:
    count = 0
    for node in nodes:
        count += words[_word(node)] & _bit(node) != 0
    return count


@helper
def _count_shared(first: Array, second: Array) -> int:
    count = 0
    for place in range(len(first)):
        count += popcount(first[np.uint64(place)] & second[np.uint64(place)])
    return count


@kernel
def _spread(row: Ids, bits: Array, offsets: Offsets, listed: Ids, sources: Ids) -> tuple[int, int]:
    """Breadth-first search from each source, a level at a time."""
    seen = np.zeros(bits.shape[1], np.uint64)
    pending = np.zeros(bits.shape[1], np.uint64)  # what the level's rows of bits reach
    queue = np.empty(len(row), np.int32)
    reached = hops = 0
    for source in sources:
        queue[0] = source
        first, end, level = 0, 1, 0
        while first < end:
            last, used = end, 0
            for node in queue[first:last]:
                if row[node] == LISTED:
                    end = _visit_listed(listed[offsets[node] : offsets[node + 1]], node, seen, queue, end)
                else:
                    _add_lower(pending, bits[row[node]], node)
                    used = max(used, (node >> 6) + 1)
            end = _visit_pending(pending[:used], seen, queue, end)
            first, level = last, level + 1
            hops += level * (end - last)
        reached += end - 1
        _toggle(seen, queue[1:end])
    return reached, hops


@helper
def _visit_listed(others: Ids, node: int, seen: Array, queue: Ids, end: int) -> int:
    for other in others:
        if other < node and not seen[_word(other)] & _bit(other):
            seen[_word(other)] |= _bit(other)
            queue[end] = other
            end += 1
    return end


@helper
def _add_lower(pending: Array, words: Array, node: int) -> None:
    for place in range(node >> 6):
        pending[np.uint64(place)] |= words[np.uint64(place)]
    pending[_word(node)] |= words[_word(node)] & (_bit(node) - ONE)


@helper
def _visit_pending(pending: Array, seen: Array, queue: Ids, end: int) -> int:
    for place in range(len(pending)):
        pending[place] &= ~seen[place]
        seen[place] |= pending[place]
    end = _unpack(pending, queue, end)
    for place in range(len(pending)):
        pending[place] = 0
    return end
