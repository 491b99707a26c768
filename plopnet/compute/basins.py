"""Basins and step-size barriers (Khor, sections 3.1 and 3.2), both read off the walks through each PLOP.

PLOPs are numbered from the fittest down. `plop_number` holds that number for a PLOP and -1 for other points.
"""

from dataclasses import dataclass

import numpy as np

from plopnet.arrays import Array, Floats, Ids, Links, Offsets, Ragged, offsets_of
from plopnet.compute.buffers import add, drain, id_set, with_room
from plopnet.compute.intrinsics import prefetch
from plopnet.compute.jit import kernel
from plopnet.compute.parallel import spans_by_cost, stream_spans
from plopnet.compute.walks import pilot_walks, stream_walks, with_shortcuts

AHEAD = 8  # how many visits early a walk is fetched


@dataclass(frozen=True)
class Temperature:
    """Per PLOP, the PLOPs that follow it in some walk, with one barrier and one count for each."""

    targets: Ragged
    barrier: Floats
    direct: Ids


@dataclass(frozen=True)
class Basins:
    members: Ragged  # per PLOP, its basin's points in ascending order
    temperature: Temperature
    first_plop: Ids  # per point, the number of the first PLOP on its own walk


class Walker:
    """The walks of one landscape. Making one is cheap, and tells how large the job will be."""

    def __init__(self, links: Links, plops: Ids, seed: int) -> None:
        self.plops, self.seed = plops, seed
        self.plop_number = np.full(len(links.out_step), -1, np.int32)
        self.plop_number[plops] = np.arange(len(plops))
        self.links = with_shortcuts(links, self.plop_number)
        lengths, points = pilot_walks(self.links, seed)
        scale = len(self.plop_number) / len(lengths)
        self.expected_steps = int(scale * len(points))
        self.expected_visits = int(scale * np.count_nonzero(self.plop_number[points] >= 0))

    def basins(self) -> Basins:
        trail, visits, first_plop = self._record()
        edges: list[tuple[Ids, Ids, Floats, Ids]] = [()] * len(self.plops)  # type: ignore[list-item]

        def work(start: int, stop: int) -> tuple[Ids, Ids]:
            sizes, members, edges[start] = _follow(
                trail,
                visits.offsets,
                visits.values,
                self.plops,
                self.plop_number,
                self.links.out_step,
                start,
                stop,
            )
            return sizes, members

        costs = visits.lengths * (len(trail) / len(first_plop)) + 200
        chunks = spans_by_cost(costs, min(max(costs.sum() / 32, 2e5), 3e7))
        members = Ragged.collect(stream_spans("Finding basins", work, chunks), 2 * len(trail))
        counts, targets, barrier, direct = map(np.concatenate, zip(*filter(None, edges), strict=True))
        return Basins(members, Temperature(Ragged(offsets_of(counts), targets), barrier, direct), first_plop)

    def _record(self) -> tuple[Ids, Ragged, Ids]:
        """All walks end to end; per PLOP, where the walks through it begin; and each walk's first PLOP."""
        is_plop = np.packbits(self.plop_number >= 0, bitorder="little")
        stops: dict[int, tuple[Ids, Ids]] = {}

        def note_stops(first: int, lengths: Ids, points: Ids) -> tuple[Ids, Ids]:
            stops[first] = _stops(lengths, points, is_plop, self.plop_number)
            return lengths, points

        walks = Ragged.collect(stream_walks(self.links, self.seed, note_stops), self.expected_steps * 5 // 4)
        passed = Ragged.join([stops.pop(first) for first in sorted(stops)])
        starts = np.empty(len(passed.values), np.uint32)
        offsets = _group_by_plop(passed.offsets, passed.values, walks.offsets, len(self.plops), starts)
        return walks.values, Ragged(offsets, starts), passed.values[passed.offsets[:-1]]


@kernel
def _stops(lengths: Ids, points: Ids, is_plop: Array, plop_number: Ids) -> tuple[Ids, Ids]:
    """Per walk, how many PLOPs it passes; then their numbers."""
    before = np.empty(len(points) + 1, np.int32)
    stops, used = np.empty(len(points) + 1, np.int32), np.uint64(0)
    for place in range(len(points)):
        point = np.uint64(points[place])
        before[place], stops[used] = used, point
        used += np.uint64((is_plop[point >> np.uint64(3)] >> (point & np.uint64(7))) & 1)
    before[len(points)] = used
    counts, start = np.empty(len(lengths), np.int32), 0
    for walk in range(len(lengths)):
        counts[walk] = before[start + lengths[walk]] - before[start]
        start += lengths[walk]
    numbers = np.empty(np.int64(used), np.int32)
    for stop in range(len(numbers)):
        numbers[stop] = plop_number[np.uint64(stops[stop])]
    return counts, numbers


@kernel
def _group_by_plop(
    offsets: Offsets, stops: Ids, walk_offsets: Offsets, plop_count: int, starts: Array
) -> Offsets:
    cursors = np.zeros(plop_count + 2, np.int64)
    for stop in range(len(stops)):
        cursors[np.uint64(stops[stop] + 2)] += 1
    for plop in range(plop_count):
        cursors[plop + 2] += cursors[plop + 1]
    walk = np.uint64(0)
    for stop in range(len(stops)):
        slot = np.uint64(stops[stop] + 1)
        starts[np.uint64(cursors[slot])] = walk_offsets[walk]
        cursors[slot] += 1
        walk += np.uint64(stop + 1 == offsets[walk + np.uint64(1)])  # every walk has a stop
    return cursors[:-1]


@kernel
def _follow(
    trail: Ids,
    offsets: Offsets,
    starts: Array,
    plops: Ids,
    plop_number: Ids,
    steps: Floats,
    first: int,
    stop: int,
) -> tuple[Ids, Ids, tuple[Ids, Ids, Floats, Ids]]:
    """For PLOPs first … stop - 1: what comes before each in a walk is its basin, what follows its edges."""
    one = np.uint64(1)
    member_words, member_flags = id_set(len(plop_number))
    target_words, target_flags = id_set(stop)
    lowest, next_count = np.full(stop, np.inf), np.zeros(stop, np.int32)
    sizes, degrees = np.empty(stop - first, np.int32), np.empty(stop - first, np.int32)
    members, member_count = np.empty(0, np.int32), 0
    targets, barriers, direct, edge_count = np.empty(0, np.int32), np.empty(0), np.empty(0, np.int32), 0
    for plop in range(first, stop):
        own, marked, degree = plops[plop], 1, 0
        add(member_words, member_flags, own)
        for visit in range(offsets[plop], offsets[plop + 1]):
            coming = np.int64(starts[np.uint64(min(visit + AHEAD, len(starts) - 1))])
            prefetch(trail, coming)
            prefetch(trail, coming + 16)
            place = np.uint64(starts[np.uint64(visit)])
            while trail[place] != own:
                add(member_words, member_flags, trail[place])
                place += one
                marked += 1
            step, largest, adjacent = steps[own], 0.0, 1
            while step > 0:
                largest = max(largest, step)
                place += one
                point = np.uint64(trail[place])
                step, later = steps[point], plop_number[point]
                if later >= 0:
                    target = np.uint64(later)
                    if largest < lowest[target]:
                        lowest[target] = largest
                        add(target_words, target_flags, later)
                        degree += 1
                    next_count[target] += adjacent
                    adjacent = 0
        members = with_room(members, member_count, min(marked, len(plop_number)))
        sizes[plop - first] = drain(member_words, member_flags, members, member_count) - member_count
        member_count += sizes[plop - first]
        targets, direct = with_room(targets, edge_count, degree), with_room(direct, edge_count, degree)
        barriers = with_room(barriers, edge_count, degree)
        degrees[plop - first] = drain(target_words, target_flags, targets, edge_count) - edge_count
        for _ in range(degrees[plop - first]):
            target = np.uint64(targets[edge_count])
            barriers[edge_count], direct[edge_count] = lowest[target], next_count[target]
            lowest[target], next_count[target] = np.inf, 0
            edge_count += 1
    return (
        sizes,
        members[:member_count],
        (degrees, targets[:edge_count], barriers[:edge_count], direct[:edge_count]),
    )


def barriers_to_optimum(temperature: Temperature) -> tuple[Floats, Ids]:
    """Per PLOP, the largest step on its easiest route to a global optimum, and the next PLOP (or -1)."""
    return _easiest(
        temperature.targets.offsets, temperature.targets.values, temperature.barrier, temperature.direct
    )


@kernel
def _easiest(offsets: Offsets, targets: Ids, barriers: Floats, direct: Ids) -> tuple[Floats, Ids]:
    to_optimum, following = np.zeros(len(offsets) - 1), np.full(len(offsets) - 1, -1, np.int32)
    for plop in range(len(following)):  # edges lead to lower numbers, which are already settled
        lowest = first_step = np.inf
        for edge in range(offsets[plop], offsets[plop + 1]):
            whole = max(barriers[edge], to_optimum[targets[edge]])
            if direct[edge] and (whole < lowest or (whole == lowest and barriers[edge] < first_step)):
                lowest, first_step = whole, barriers[edge]
                to_optimum[plop], following[plop] = whole, targets[edge]
    return to_optimum, following
