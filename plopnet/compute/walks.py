"""Slow adaptive walks (Khor, section 2.1). Walk number i starts at point i."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from plopnet.arrays import Array, Floats, Ids, Links, Offsets, Ragged
from plopnet.compute.buffers import with_room
from plopnet.compute.draws import below, random_word
from plopnet.compute.intrinsics import prefetch
from plopnet.compute.jit import helper, kernel
from plopnet.compute.parallel import spans, stream_spans

LANES = 128  # walks that advance together, so that their cache misses overlap
STEPS_PER_CHUNK = 250_000
PILOT_WALKS = 512

Result = TypeVar("Result")


def take_walks(links: Links, seed: int, starts: Ids) -> tuple[Ids, Ids]:
    """The walks from some points: their lengths, and their points one walk after another."""
    return _walk(links.targets.offsets, links.targets.values, seed, starts)


def pilot_walks(links: Links, seed: int) -> tuple[Ids, Ids]:
    """A few evenly spread walks, from which the size of the whole job is estimated."""
    count = len(links.out_step)
    return take_walks(links, seed, np.linspace(0, count - 1, min(count, PILOT_WALKS)).astype(np.int32))


def stream_walks(links: Links, seed: int, use: Callable[[int, Ids, Ids], Result]) -> Iterator[Result]:
    """Take every walk, a chunk at a time, and yield `use(first walk, lengths, points)` for each chunk."""
    chunks = spans(len(links.out_step), int(STEPS_PER_CHUNK / pilot_walks(links, seed)[0].mean()))

    def work(start: int, stop: int) -> Result:
        return use(start, *take_walks(links, seed, np.arange(start, stop, dtype=np.int32)))

    return stream_spans("Walking", work, chunks)


@helper
def _choice(stream: np.uint64, position: int, count: int) -> np.int64:
    return below(random_word(stream, position), count)


@kernel
def choice(seed: int, walk: int, position: int, count: int) -> np.int64:
    """Which of its `count` links a walk takes from the point at some position."""
    return _choice(random_word(seed, walk), position, count)


@kernel
def _walk(offsets: Offsets, targets: Ids, seed: int, starts: Ids) -> tuple[Ids, Ids]:
    lengths = np.empty(len(starts), np.int32)
    points, used = np.empty(24 * len(starts), np.int32), 0
    trail = np.empty(64 * LANES, np.int32)  # [position, lane]
    streams, active, link = np.empty(LANES, np.uint64), np.empty(LANES, np.uint64), np.empty(LANES, np.uint64)
    for first in range(0, len(starts), LANES):
        lanes = walking = min(LANES, len(starts) - first)
        for lane in range(lanes):
            trail[lane], active[lane] = starts[first + lane], lane
            streams[lane] = random_word(seed, starts[first + lane])
        position = 0
        while walking:
            row, going = np.uint64(position * LANES), np.uint64(0)
            for slot in range(walking):
                walker = active[slot]
                point = np.uint64(trail[row + walker])
                count = offsets[point + np.uint64(1)] - offsets[point]
                chosen = offsets[point] + _choice(streams[walker], position, count)
                prefetch(targets, chosen)
                lengths[np.uint64(first) + walker] = position + 1
                active[going], link[going] = walker, chosen
                going += np.uint64(count > 0)
            position, walking = position + 1, int(np.int64(going))
            if (position + 1) * LANES > len(trail):
                trail = with_room(trail, position * LANES, LANES)
            for slot in range(walking):
                target = targets[link[slot]]
                prefetch(offsets, target)
                trail[row + np.uint64(LANES) + active[slot]] = target
        if used + lanes * position > len(points):
            points = with_room(points, used, lanes * position)
        for lane in range(lanes):
            for step in range(position):  # copying a fixed length spares a mispredicted branch per walk
                points[np.uint64(used + step)] = trail[np.uint64(step * LANES + lane)]
            used += lengths[first + lane]
    return lengths, points[:used]


def with_shortcuts(links: Links, plop_number: Ids) -> Links:
    """Links whose walks give the same basins and barriers in fewer steps.

    From a point with no choice anywhere ahead, a walk may go straight to the next PLOP: the points that it
    skips reach the same PLOPs on their own walks. With real-valued distances that is nearly every point.
    """
    settled = _settled(links.targets.offsets, links.targets.values)
    if 4 * np.count_nonzero(settled) < len(settled):
        return links
    targets, steps = links.targets.values.copy(), links.out_step.copy()
    _skip_ahead(links.targets.offsets, settled, plop_number, targets, steps)
    return Links(Ragged(links.targets.offsets, targets), steps)


@kernel
def _settled(offsets: Offsets, targets: Ids) -> Array:
    settled = np.zeros(len(offsets) - 1, np.bool_)
    for point in range(len(settled)):
        count = offsets[point + 1] - offsets[point]
        settled[point] = count == 0 or (count == 1 and settled[targets[offsets[point]]])
    return settled


@kernel
def _skip_ahead(offsets: Offsets, settled: Array, plop_number: Ids, targets: Ids, steps: Floats) -> None:
    for point in range(len(settled)):
        if settled[point] and offsets[point] < offsets[point + 1]:
            target = targets[offsets[point]]
            if plop_number[target] < 0:
                targets[offsets[point]] = targets[offsets[target]]
                steps[point] = max(steps[point], steps[target])
