"""Slow walks that seek each step among a few random fitter points only (Khor 2012, section 4).

dyna draws a point's candidates once, rand at every visit, and combi at every visit while remembering
the nearest so far. What one walk has learnt passes to the next, so the walks take turns on one thread.
"""

from typing import NamedTuple

import numpy as np

from plopnet import progress
from plopnet.arrays import Array, Floats, Ids, Offsets
from plopnet.compute.buffers import with_room
from plopnet.compute.draws import below, random_word
from plopnet.compute.intrinsics import popcount
from plopnet.compute.jit import helper, kernel
from plopnet.compute.los import FITTEST_LOS, Steps, score
from plopnet.compute.parallel import spans
from plopnet.compute.scan import FAR

DYNA, RAND, COMBI = range(3)
WORDS_PER_CHUNK = 2_000_000  # for each step of a walk


class Memory(NamedTuple):
    """Per point, the nearest fitter points known. They lie in a pool, in a slot that moves when full."""

    step: Ids
    first: Offsets
    held: Ids
    room: Ids
    met_at: Offsets  # the last merge that met the point, so that none is held twice
    totals: Offsets  # merges made, and places of the pool given out


def approximate_steps(packed: Array, fitter: Ids, method: int, candidates: int, seed: int) -> Ids:
    """One walk from every point, in random order. Each row is a step's source, target and size.

    `packed` comes from `hamming.pack`. Candidates are drawn with replacement, unless there are so few
    fitter points that all can be tried.
    """
    size, generator = len(fitter), np.random.default_rng([seed, method])
    starts, key = generator.permutation(size), generator.integers(2**64, dtype=np.uint64)
    candidates, rows = min(candidates, size), np.ascontiguousarray(packed.transpose(2, 1, 0))
    columns = [np.zeros(size, kind) for kind in (np.int32, np.int64, np.int32, np.int32, np.int64)]
    memory = Memory._make([*columns, np.zeros(2, np.int64)])
    pool, parts = np.empty(0, np.int32), []
    with progress.task("Walking approximately", size) as advance:
        for start, stop in spans(size, max(1, WORDS_PER_CHUNK // (candidates * rows[0].size))):
            chunk = starts[start:stop]
            steps, pool = _walk(rows, fitter, chunk, method, candidates, key, memory, pool)
            parts.append(steps)
            advance(stop - start)
    return np.concatenate(parts).reshape(-1, 3)


def los_of_steps(steps: Ids, fitter: Ids) -> Floats:
    """Fig. 1 in full, as a point's outgoing steps may now differ in size."""
    los = np.where(fitter == 0, FITTEST_LOS, 0.0)
    sources, targets, sizes = steps.T
    reached = np.zeros(len(fitter), bool)
    reached[targets] = fitter[targets] > 0
    if reached.any():
        scored, incoming = Steps.of(targets[reached[targets]], sizes[reached[targets]])
        los[scored] = score(incoming, Steps.of(sources[reached[sources]], sizes[reached[sources]])[1])
    return los


@kernel
def _walk(
    rows: Array,
    fitter: Ids,
    starts: Offsets,
    method: int,
    candidates: int,
    key: np.uint64,
    memory: Memory,
    pool: Ids,
) -> tuple[Ids, Ids]:
    steps, used = np.empty(64, np.int32), 0
    found = np.empty(candidates, np.int32)
    for start in starts:
        point, stream, position = start, random_word(key, start), 0
        while fitter[point]:
            # With no more fitter points than candidates, the first search is exact.
            if memory.held[point] == 0 or (method != DYNA and fitter[point] > candidates):
                step, count = _search(
                    rows, np.uint64(point), fitter[point], random_word(stream, position), found
                )
                if method != COMBI or memory.held[point] == 0 or step < memory.step[point]:
                    memory.step[point], memory.held[point] = step, 0
                if step == memory.step[point]:
                    pool = _remember(point, found, count, memory, pool)
            target = pool[memory.first[point] + below(random_word(stream, position + 1), memory.held[point])]
            steps = with_room(steps, used, 3)
            steps[used], steps[used + 1], steps[used + 2] = point, target, memory.step[point]
            point, position, used = np.int64(target), position + 2, used + 3
    return steps[:used].copy(), pool


@helper
def _search(rows: Array, point: np.uint64, limit: int, stream: np.uint64, found: Ids) -> tuple[int, int]:
    """Fill `found` with the nearest of as many random ids below `limit`. Returns their distance and count."""
    least, kept, word = FAR, 0, np.uint64(0)
    single, own, exact = rows[point].size == 1, rows[point, 0, 0], limit <= len(found)
    for place in range(min(limit, len(found))):
        word = word << np.uint64(32) if place & 1 else random_word(stream, place)  # each half is a draw
        other = np.uint64(place if exact else below(word, limit))
        distance = popcount(rows[other, 0, 0] ^ own) if single else _distance(rows, point, other)
        if distance <= least:
            kept = kept + 1 if distance == least else 1
            least, found[kept - 1] = distance, other
    return least, kept


@helper
def _distance(rows: Array, point: np.uint64, other: np.uint64) -> int:
    distance = 0
    if rows.shape[1] == 1:  # bits, in a loop that is simple enough to vectorise
        for word in range(np.uint64(rows.shape[2])):
            distance += popcount(rows[point, 0, word] ^ rows[other, 0, word])
        return distance
    for word in range(rows.shape[2]):
        differing = np.uint64(0)
        for plane in range(rows.shape[1]):
            differing |= rows[point, plane, word] ^ rows[other, plane, word]
        distance += popcount(differing)
    return distance


@helper
def _remember(point: int, found: Ids, count: int, memory: Memory, pool: Ids) -> Ids:
    """Join what the latest search found to what is known, which lies at the same distance."""
    first, known = memory.first[point], memory.held[point]
    if known + count > memory.room[point]:
        memory.first[point], memory.room[point] = memory.totals[1], 2 * known + count
        pool = with_room(pool, memory.totals[1], memory.room[point])
        memory.totals[1] += memory.room[point]
    memory.totals[0] += 1
    slot, held = memory.first[point], 0
    for place in range(known + count):
        other = pool[first + place] if place < known else found[place - known]
        if memory.met_at[other] != memory.totals[0]:
            memory.met_at[other], pool[slot + held] = memory.totals[0], other
            held += 1
    memory.held[point] = held
    return pool
