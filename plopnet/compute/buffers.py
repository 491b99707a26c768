"""Scratch structures that kernels share: a growing list, and a set of ids that comes out in order."""

import numpy as np

from plopnet.arrays import Array, Ids
from plopnet.compute.intrinsics import lowest_bit
from plopnet.compute.jit import helper

ONE = np.uint64(1)
BLOCK = 4096  # ids per flag; a sparse set is emptied without reading all of its words

IdSet = tuple[Array, Array]


@helper
def with_room(values: Array, used: int, more: int) -> Array:
    """`values`, or a longer copy of its used part, with room for `more` after that part."""
    if used + more <= len(values):
        return values
    longer = np.empty(2 * (used + more), values.dtype)
    for place in range(used):
        longer[place] = values[place]
    return longer


@helper
def id_set(limit: int) -> IdSet:
    blocks = limit // BLOCK + 1
    return np.zeros(blocks * (BLOCK // 64), np.uint64), np.zeros(blocks, np.uint8)


@helper
def add(words: Array, flags: Array, member: int) -> None:
    place = np.uint64(member)
    words[place // np.uint64(64)] |= ONE << (place % np.uint64(64))
    flags[place // np.uint64(BLOCK)] = 1


@helper
def drain(words: Array, flags: Array, out: Ids, used: int) -> int:
    """Empty the set into `out` from `used` on, in ascending order. Returns the new end."""
    for block in range(len(flags)):
        if flags[block]:
            flags[block] = 0
            for place in range(block * (BLOCK // 64), (block + 1) * (BLOCK // 64)):
                word = words[np.uint64(place)]
                words[np.uint64(place)] = 0
                while word:
                    out[np.uint64(used)] = 64 * place + lowest_bit(word)
                    used += 1
                    word &= word - ONE
    return used
