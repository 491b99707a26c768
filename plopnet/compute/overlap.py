"""The basin overlap network (Khor, section 3.3). PLOPs are numbered from the fittest down."""

from dataclasses import dataclass

import numpy as np

from plopnet.arrays import Array, Ids, Offsets, Ragged, offsets_of
from plopnet.compute.basins import Basins
from plopnet.compute.buffers import add, drain, id_set, with_room
from plopnet.compute.intrinsics import prefetch
from plopnet.compute.jit import helper, kernel
from plopnet.compute.parallel import map_spans, spans, spans_by_cost

AHEAD = 12  # how many points early a list of basins is fetched
PILOT_PLOPS = 256


@dataclass(frozen=True)
class Overlap:
    targets: Ragged
    shared: Ids
    on_walk: Array


class OverlapCounter:
    """Counts shared points by going through a basin's points, and the other basins that hold each."""

    def __init__(self, basins: Basins, fitter: Ids) -> None:
        """`fitter` holds, per PLOP, how many PLOPs are fitter."""
        self.members, self.followers, self.fitter = basins.members, basins.temperature.targets, fitter
        self.holders = _holders(basins.members, len(basins.first_plop))

    def expected_edges(self) -> int:
        """An estimate from a few evenly spread PLOPs."""
        stride = -(-len(self.fitter) // PILOT_PLOPS)
        return stride * len(self._edges(np.arange(stride // 2, len(self.fitter), stride), False)[1])

    def network(self, on_walk_only: bool) -> Overlap:
        costs = self.members.lengths + 50.0
        parts = map_spans(
            "Overlapping basins",
            lambda start, stop: self._edges(np.arange(start, stop), on_walk_only),
            spans_by_cost(costs, min(max(costs.sum() / 64, 2e4), 2e6)),
        )
        degrees, targets, shared, on_walk = map(np.concatenate, zip(*parts, strict=True))
        return Overlap(Ragged(offsets_of(degrees), targets), shared, on_walk)

    def _edges(self, sources: Offsets, on_walk_only: bool) -> tuple[Ids, Ids, Ids, Array]:
        members, holders, followers = (
            (rows.offsets, rows.values) for rows in (self.members, self.holders, self.followers)
        )
        return _edges(members, holders, followers, self.fitter, sources, on_walk_only)


def _holders(members: Ragged, point_count: int) -> Ragged:
    """Per point, the basins that hold it in ascending order. Blocks keep the writes in the cache."""
    blocks = spans(point_count, max(2**14, len(members) // 2))
    counts = np.zeros(point_count, np.int32)
    map_spans(
        "Indexing basins",
        lambda start, stop: _count(members.offsets, members.values, start, stop, counts),
        blocks,
    )
    holders = Ragged(offsets_of(counts), np.empty(len(members.values), np.int32))
    map_spans(
        "Indexing basins",
        lambda start, stop: _spread(
            members.offsets, members.values, start, stop, holders.offsets, holders.values
        ),
        blocks,
    )
    return holders


@helper
def _first_from(values: Ids, low: int, high: int, bound: int) -> int:
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if values[middle] < bound else (low, middle)
    return low


@kernel
def _count(offsets: Offsets, members: Ids, start: int, stop: int, counts: Ids) -> None:
    for basin in range(len(offsets) - 1):
        place = _first_from(members, offsets[basin], offsets[basin + 1], start)
        while place < offsets[basin + 1] and members[np.uint64(place)] < stop:
            counts[np.uint64(members[np.uint64(place)])] += 1
            place += 1


@kernel
def _spread(offsets: Offsets, members: Ids, start: int, stop: int, rows: Offsets, holders: Ids) -> None:
    cursors = rows[start:stop].copy()
    for basin in range(len(offsets) - 1):
        place = _first_from(members, offsets[basin], offsets[basin + 1], start)
        while place < offsets[basin + 1] and members[np.uint64(place)] < stop:
            slot = np.uint64(members[np.uint64(place)] - start)
            holders[np.uint64(cursors[slot])] = basin
            cursors[slot] += 1
            place += 1


Rows = tuple[Offsets, Ids]


@kernel
def _edges(
    members: Rows, holders: Rows, followers: Rows, fitter: Ids, sources: Offsets, on_walk_only: bool
) -> tuple[Ids, Ids, Ids, Array]:
    basin_offsets, points = members
    holder_offsets, basins = holders
    follower_offsets, following = followers
    bound = sources[-1] + 1
    counts, met = np.zeros(bound, np.int32), np.empty(bound, np.int32)
    words, flags = id_set(bound)
    degrees, used = np.zeros(len(sources), np.int32), 0
    targets, shared, on_walk = np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.bool_)
    for row in range(len(sources)):
        source = sources[row]
        limit, size = fitter[source], basin_offsets[source + 1] - basin_offsets[source]
        sparse = size * 100 < limit  # then noting the basins met beats reading every counter
        for member in range(basin_offsets[source], basin_offsets[source + 1] if limit else 0):
            prefetch(holder_offsets, points[np.uint64(min(member + 2 * AHEAD, len(points) - 1))])
            coming = holder_offsets[np.uint64(points[np.uint64(min(member + AHEAD, len(points) - 1))])]
            prefetch(basins, coming)
            prefetch(basins, coming + 16)
            place = np.uint64(holder_offsets[np.uint64(points[np.uint64(member)])])
            while basins[place] < limit:  # the source itself ends the list, if nothing else does
                counts[np.uint64(basins[place])] += 1
                if sparse:
                    add(words, flags, basins[place])
                place += np.uint64(1)
        met_count = drain(words, flags, met, 0) if sparse else _nonzero(counts, limit, met)
        smallest = _smallest_container(basin_offsets, counts, met, met_count, size)
        targets, shared = with_room(targets, used, met_count), with_room(shared, used, met_count)
        on_walk = with_room(on_walk, used, met_count)
        follower, before = follower_offsets[source], used
        for entry in range(met_count):
            target = met[entry]
            # A follower's basin holds the source, so every follower is among those met.
            follows = follower < follower_offsets[source + 1] and following[follower] == target
            follower += follows
            implied = counts[target] == size and basin_offsets[target + 1] - basin_offsets[target] > smallest
            targets[used], shared[used], on_walk[used] = target, counts[target], follows
            used += not implied and (follows or not on_walk_only)
            counts[target] = 0
        degrees[row] = used - before
    return degrees, targets[:used], shared[:used], on_walk[:used]


@helper
def _nonzero(counts: Ids, limit: int, out: Ids) -> int:
    used = 0
    for basin in range(limit):
        out[np.uint64(used)] = basin
        used += counts[np.uint64(basin)] > 0
    return used


@helper
def _smallest_container(offsets: Offsets, counts: Ids, met: Ids, met_count: int, size: int) -> int:
    """The size of the smallest basin that holds all of the source's."""
    smallest = offsets[-1]
    for place in range(met_count):
        if counts[met[place]] == size:
            smallest = min(smallest, offsets[met[place] + 1] - offsets[met[place]])
    return smallest
