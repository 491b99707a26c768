"""Putting the best of a population in order: quicksort without branches, and counting for short stretches."""

from typing import NamedTuple

import numpy as np

from plopnet.arrays import Array, Floats
from plopnet.compute.draws import below, random_word
from plopnet.compute.jit import helper
from plopnet.compute.simd import LANES, if_less, load, padded, spread, store

SHORT = 128  # up to here, comparing all pairs is quicker than splitting
ORDER, SPARE = range(2)


class Ranking(NamedTuple):
    values: Floats  # rows: the values to rank, which get shuffled; spare room
    members: Array  # rows: ORDER, the members from best to worst; spare room
    stops: Array  # at the first place of each unsorted stretch, where it stops


def new_ranking(size: int) -> Ranking:
    return Ranking(padded(2, size + LANES), np.zeros((2, size), np.uint32), np.zeros(size, np.int64))


@helper
def rank(ranking: Ranking, count: int, wanted: int) -> None:
    """Order at least the `wanted` smallest of `count` values. Of equal ones, the earlier comes first."""
    values, members, stops = ranking
    for member in range(count):
        members[ORDER, member] = member
    start, stops[0] = 0, count
    while start < wanted:
        stop = stops[start]
        if stop - start > SHORT:
            pivot = _split(values, members, start, stop)
            stops[start] = pivot
            stops[pivot] = pivot + 1
            if pivot + 1 < stop:
                stops[pivot + 1] = stop
        else:
            _count_smaller(values, members, start, stop)
            start = stop


@helper
def _split(values: Floats, members: Array, start: int, stop: int) -> int:
    """Move what ranks before a random pivot to its left and the rest to its right, and return its place."""
    chosen = start + below(random_word(start, stop), stop - start)
    pivot, pivot_member = values[ORDER, chosen], members[ORDER, chosen]
    left, right = np.uint64(start), np.uint64(0)
    for place in range(np.uint64(start), np.uint64(stop)):
        value, member = values[ORDER, place], members[ORDER, place]
        values[ORDER, left], members[ORDER, left] = value, member
        values[SPARE, right], members[SPARE, right] = value, member
        left += np.uint64((value < pivot) | ((value == pivot) & (member < pivot_member)))
        right += np.uint64((value > pivot) | ((value == pivot) & (member > pivot_member)))
    values[ORDER, left], members[ORDER, left] = pivot, pivot_member
    for place in range(right):
        target = left + place + np.uint64(1)
        values[ORDER, target], members[ORDER, target] = values[SPARE, place], members[SPARE, place]
    return int(np.int64(left))


@helper
def _count_smaller(values: Floats, members: Array, start: int, stop: int) -> None:
    for first in range(start, stop, LANES):
        these, places = load(values, (ORDER, first)), spread(start)
        for other in range(np.uint64(start), np.uint64(stop)):
            places = if_less(values[ORDER, other], these, places + 1, places)
        store(values, (SPARE, first), places)
    empty = np.uint32(0xFFFFFFFF)
    for old in range(np.uint64(start), np.uint64(stop)):
        members[SPARE, old], members[ORDER, old] = members[ORDER, old], empty
    for old in range(np.uint64(start), np.uint64(stop)):
        new = np.uint64(values[SPARE, old])
        while members[ORDER, new] != empty:  # a tie
            new += np.uint64(1)
        members[ORDER, new] = members[SPARE, old]
