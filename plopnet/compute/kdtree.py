"""A k-d tree whose leaves are blocks of WIDTH points, stored column by column for vector instructions."""

from functools import partial
from typing import NamedTuple

import numpy as np

from plopnet.arrays import Array, Floats, Ids, Offsets
from plopnet.compute.draws import below, random_word
from plopnet.compute.jit import helper, kernel
from plopnet.compute.parallel import map_spans, spans

WIDTH = 32
BY_ID = -1  # in place of a column to split
PAIRS = 32  # sampled to find a node's widest column
POINTS_PER_CHUNK = 2**17


class Tree(NamedTuple):
    """The root is node 1, and node i has children 2i and 2i + 1 unless it holds a single leaf."""

    blocks: Floats  # [leaf, column, lane]
    ids: Ids  # [leaf × WIDTH + lane]; spare lanes of the last leaf hold the number of points
    boxes: Floats  # [node, column]: least and greatest value
    id_ranges: Ids  # [node]: least and greatest id
    leaves: Offsets  # [node]: first leaf, and the one after the last
    columns: Ids  # [node]: the column that divides its children


def build_tree(points: Floats, caps: Floats) -> Tree:
    """`caps` holds the most that a gap in each column can add to a distance."""
    count, dimension = points.shape
    leaf_count = -(-count // WIDTH)
    depth = (leaf_count - 1).bit_length()
    cuts = [np.arange(2**level + 1) * leaf_count >> level for level in range(depth + 1)]
    leaves = np.vstack([[0, 0], *(np.column_stack([cut[:-1], cut[1:]]) for cut in cuts)])
    ids, columns = _arrange(points, caps, leaves, depth)
    blocks = _aligned((leaf_count, dimension, WIDTH))
    rows = np.take(points, np.pad(ids, (0, -count % WIDTH), "edge"), axis=0)
    blocks[:] = rows.reshape(leaf_count, WIDTH, dimension).transpose(0, 2, 1)
    ids = np.pad(ids, (0, -count % WIDTH), constant_values=count)
    return Tree(blocks, ids, _ranges(blocks, cuts), _ranges(ids.reshape(-1, WIDTH), cuts), leaves, columns)


def _arrange(points: Floats, caps: Floats, leaves: Offsets, depth: int) -> tuple[Ids, Ids]:
    """Put the ids in the order of the leaves, a level at a time."""
    ids = np.arange(len(points), dtype=np.int32)
    columns = np.zeros(len(leaves), np.int32)
    # Small boxes rule out little in many dimensions, while a range of ids rules out half of all searches.
    levels_by_id = min(points.shape[1] // 12, 3)
    for level in range(depth):
        columns[2**level : 2 ** (level + 1)] = BY_ID if level >= depth - levels_by_id else 0
        chunks = spans(2**level, max((POINTS_PER_CHUNK << level) // len(points), 1))
        map_spans(
            "Indexing points", partial(_split_nodes, points, caps, leaves, ids, columns, 2**level), chunks
        )
    return ids, columns


def _aligned(shape: tuple[int, int, int]) -> Floats:
    """An array that starts on a cache line, so that no vector load touches two."""
    size = shape[0] * shape[1] * shape[2]
    memory = np.empty(size + 8)
    return memory[-memory.ctypes.data // 8 % 8 :][:size].reshape(shape)


def _ranges(values: Array, cuts: list[Offsets]) -> Array:
    """For each node, the least and greatest of values[leaf, …, lane]."""
    lows, highs = values.min(axis=-1), values.max(axis=-1)
    levels = [
        np.stack([np.minimum.reduceat(lows, cut[:-1]), np.maximum.reduceat(highs, cut[:-1])], axis=-1)
        for cut in cuts
    ]
    return np.concatenate([levels[0], *levels])


@kernel
def _split_nodes(
    points: Floats, caps: Floats, leaves: Offsets, ids: Ids, columns: Ids, first: int, start: int, stop: int
) -> None:
    for node in range(first + start, first + stop):
        if leaves[node, 1] - leaves[node, 0] < 2:
            continue
        members = ids[leaves[node, 0] * WIDTH : leaves[node, 1] * WIDTH]
        if columns[node] != BY_ID:
            columns[node] = _widest(points, caps, members)
        keys = np.empty(len(members), np.float64)
        for place in range(len(members)):
            keys[place] = members[place] if columns[node] == BY_ID else points[members[place], columns[node]]
        _select(keys, members, (leaves[2 * node, 1] - leaves[node, 0]) * WIDTH)


@helper
def _widest(points: Floats, caps: Floats, members: Ids) -> int:
    widest, widest_spread = 0, 0.0
    for column in range(points.shape[1]):
        spread = 0.0
        for pair in range(PAIRS):
            one = pair * len(members) // (2 * PAIRS)
            gap = abs(points[members[one], column] - points[members[one + len(members) // 2], column])
            spread += gap if gap < caps[column] else caps[column]
        if spread > widest_spread:
            widest, widest_spread = column, spread
    return widest


@helper
def _select(keys: Floats, members: Ids, rank: int) -> None:
    """Quickselect: move the members with the `rank` least keys to the front."""
    start, stop = 0, len(keys)
    while start < rank < stop:
        pivot = keys[start + below(random_word(start, stop), stop - start)]
        cut = _partition(keys, members, start, stop, pivot)
        if cut == start:  # the pivot is the least key: set all its copies aside
            cut = _partition(keys, members, start, stop, np.nextafter(pivot, np.inf))
            start = min(cut, rank)
        elif cut < rank:
            start = cut
        else:
            stop = cut


@helper
def _partition(keys: Floats, members: Ids, start: int, stop: int, pivot: float) -> int:
    """Move the keys below the pivot to the front, with no branch to mispredict."""
    cut = np.uint64(start)
    for place in range(np.uint64(start), np.uint64(stop)):
        key, member = keys[place], members[place]
        keys[place], members[place] = keys[cut], members[cut]
        keys[cut], members[cut] = key, member
        cut += np.uint64(key < pivot)
    return int(np.int64(cut))
