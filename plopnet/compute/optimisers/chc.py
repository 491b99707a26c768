"""The CHC genetic algorithm (Eshelman 1991) on Gray-coded variables. A bit is a variable with one bit."""

from typing import Any, NamedTuple

import numpy as np

from plopnet.arrays import Array, Floats
from plopnet.compute.draws import below, unit
from plopnet.compute.intrinsics import popcount
from plopnet.compute.jit import helper, kernel
from plopnet.compute.optimisers.ranking import ORDER, Ranking, new_ranking, rank
from plopnet.compute.optimisers.trial import Trial, drive, next_word, record

FLIPPED = 0.35  # the share of bits that a cataclysm changes
ONE = np.uint64(1)

_STATE = np.dtype([(name, "i8") for name in ("size", "parents", "bits", "length", "threshold")])


class Pool(NamedTuple):
    state: Any
    strings: Array  # words; a variable never straddles two. Spare bits are 0
    used: Array  # per word, the bits that variables occupy
    rows: Array  # the parents' rows of `strings`, best first, and then those of the children; spare room
    values: Floats  # by row
    ranking: Ranking
    crossed: Array


def new_pool(dimension: int, bits: int, size: int) -> Pool:
    full, rest = divmod(dimension, 64 // bits)
    variables = [64 // bits] * full + [rest] * (rest > 0)
    used = np.array([2 ** (count * bits) - 1 for count in variables], np.uint64)
    return Pool(
        record(_STATE, size=size, bits=bits, length=dimension * bits),
        np.zeros((2 * size, len(used)), np.uint64),
        used,
        np.tile(np.arange(2 * size, dtype=np.uint32), (2, 1)),
        np.empty(2 * size),
        new_ranking(2 * size),
        np.empty_like(used),
    )


@kernel
def breed(pool: Pool, trial: Trial, evaluations: int) -> None:
    drive(_propose, pool, trial, evaluations)


@helper
def _propose(pool: Pool, trial: Trial) -> int:
    state, tally = pool.state, trial.tally
    if tally.batch == 0:
        state.threshold, children = state.length // 4, _populate(pool, tally)
    else:
        state.threshold -= not _survive(pool, trial.values, tally.batch)
        children = 0
    while children == 0:
        if state.threshold < 0:
            state.threshold, children = int(FLIPPED * (1 - FLIPPED) * state.length), _cataclysm(pool, tally)
        else:
            children = _mate(pool, tally)
            state.threshold -= children == 0
    for child in range(children):
        _decode(pool.strings, pool.rows[0, state.parents + child], state.bits, trial.box, trial.points, child)
    return children


@helper
def _populate(pool: Pool, tally: Any) -> int:
    for row in range(pool.state.size):
        for word in range(len(pool.used)):
            pool.strings[row, word] = next_word(tally) & pool.used[word]
    return int(pool.state.size)


@helper
def _survive(pool: Pool, values: Floats, children: int) -> bool:
    """Keep the best of parents and children, the parents on a tie. Returns whether a child is among them."""
    state, rows, count = pool.state, pool.rows, pool.state.parents + children
    for child in range(children):
        pool.values[rows[0, state.parents + child]] = values[child]
    for place in range(count):
        rows[1, place], pool.ranking.values[ORDER, place] = rows[0, place], pool.values[rows[0, place]]
    rank(pool.ranking, count, state.size)
    survived = False
    for place in range(count):
        rows[0, place] = rows[1, pool.ranking.members[ORDER, place]]
        survived |= place < state.size and pool.ranking.members[ORDER, place] >= state.parents
    state.parents = state.size
    return survived


@helper
def _mate(pool: Pool, tally: Any) -> int:
    """Pair the parents at random. Those that differ enough have two children, whose number is returned."""
    state, strings, rows, children = pool.state, pool.strings, pool.rows, 0
    for place in range(state.size):
        other = below(next_word(tally), place + 1)
        rows[1, place] = rows[1, other]
        rows[1, other] = rows[0, place]
    for pair in range(state.size // 2):
        mother, father, distance = rows[1, 2 * pair], rows[1, 2 * pair + 1], 0
        for word in range(strings.shape[1]):
            distance += popcount(strings[mother, word] ^ strings[father, word])
        if distance > 2 * state.threshold:
            _choose_half(strings, mother, father, distance, pool.crossed, tally)
            daughter, son = rows[0, state.size + children], rows[0, state.size + children + 1]
            for word in range(strings.shape[1]):
                strings[daughter, word] = strings[mother, word] ^ pool.crossed[word]
                strings[son, word] = strings[father, word] ^ pool.crossed[word]
            children += 2
    return children


@helper
def _choose_half(strings: Array, mother: int, father: int, distance: int, crossed: Array, tally: Any) -> None:
    """HUX: mark half of the differing bits. Toss a coin for each, then correct the count at random."""
    count = 0
    for word in range(len(crossed)):
        crossed[word] = (strings[mother, word] ^ strings[father, word]) & next_word(tally)
        count += popcount(crossed[word])
    while count != distance // 2:
        surplus = count > distance // 2
        skip, word = below(next_word(tally), count if surplus else distance - count), -1
        candidates = np.uint64(0)
        while skip >= popcount(candidates):
            skip, word = skip - popcount(candidates), word + 1
            candidates = (
                crossed[word] if surplus else strings[mother, word] ^ strings[father, word] ^ crossed[word]
            )
        for _ in range(skip):
            candidates &= candidates - ONE
        crossed[word] ^= candidates & ~(candidates - ONE)
        count += -1 if surplus else 1


@helper
def _cataclysm(pool: Pool, tally: Any) -> int:
    """Keep only the best string, and refill the pool with mutants of it."""
    state, rows = pool.state, pool.rows
    for place in range(1, state.size):
        for word in range(len(pool.used)):
            flips = np.uint64(0)
            for _ in range(64):
                flips = flips << ONE | np.uint64(unit(next_word(tally)) < FLIPPED)
            pool.strings[rows[0, place], word] = pool.strings[rows[0, 0], word] ^ (flips & pool.used[word])
    state.parents = 1
    return int(state.size - 1)


@helper
def _decode(strings: Array, row: int, bits: int, box: Floats, points: Floats, column: int) -> None:
    highest, word, shift = (1 << bits) - 1, 0, 0
    for axis in range(len(points)):
        if shift + bits > 64:
            word, shift = word + 1, 0
        level = np.int64(strings[row, word] >> np.uint64(shift)) & highest
        for reach in (1, 2, 4, 8, 16):  # from Gray code
            level ^= level >> reach
        points[axis, column] = min(
            box[0, axis] + (box[1, axis] - box[0, axis]) * (level / highest), box[1, axis]
        )
        shift += bits
