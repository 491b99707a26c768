"""Exact search by comparing with every candidate. A space supplies only its distance.

A space writes a `@helper` `fill(data, query, start, count, out)`, which puts the distances from point
`query` to points `start … start + count - 1` in `out` as whole numbers, and one kernel around it:

    @kernel
    def scan_mine(data, queries, limits, radius):
        return scan(fill, data, queries, limits, radius)
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from plopnet.arrays import Array, Ids, Offsets, Ragged
from plopnet.compute.buffers import with_room
from plopnet.compute.jit import helper, kernel, template
from plopnet.compute.parallel import map_spans, spans_by_cost

TILE = 512  # candidates that stay in the cache while every query of a chunk visits them
NEAREST = 0  # in place of a radius: keep only the nearest candidates
FAR = 2**31 - 1
WORDS_PER_CHUNK = 3e8

Found = tuple[Ids, Ids, Ids]  # per query: how many were found and the least distance; then their ids
ScanKernel = Callable[[Any, Ids, Ids, int], Found]


@template
def scan(fill: Any, data: Any, queries: Ids, limits: Ids, radius: int) -> Found:
    """For each query, the other points below its limit that lie within `radius`, or the nearest ones."""
    bounds = np.full(len(queries), radius if radius else FAR, np.int32)
    distances = np.empty(TILE, np.int32)
    hits = np.empty((4 * TILE, 3), np.int32)
    used = 0
    candidates = 0
    for limit in limits:  # `max()` takes long to compile
        candidates = max(candidates, limit)
    for start in range(0, candidates, TILE):
        for row in range(len(queries)):
            count = min(TILE, limits[row] - start)
            if count <= 0:
                continue
            fill(data, np.int64(queries[row]), start, count, distances)
            if 0 <= queries[row] - start < count:
                distances[queries[row] - start] = FAR
            least = _least(distances, count)
            if least <= bounds[row]:
                if radius == NEAREST:
                    bounds[row] = least
                if used + count > len(hits):
                    hits, used = _make_room(hits, used, bounds)
                used = _record(hits, used, row, start, distances, count, bounds[row])
    return _by_query(hits, used, bounds)


@helper
def _least(distances: Ids, count: int) -> np.int32:
    least = np.int32(FAR)
    for place in range(count):
        least = min(least, distances[np.uint64(place)])
    return least


@helper
def _record(hits: Ids, used: int, row: int, start: int, distances: Ids, count: int, bound: int) -> int:
    for place in range(count):
        if distances[place] <= bound:
            hits[used, 0], hits[used, 1], hits[used, 2] = row, start + place, distances[place]
            used += 1
    return used


@helper
def _make_room(hits: Ids, used: int, bounds: Ids) -> tuple[Ids, int]:
    """Drop the hits that a nearer one has overtaken, and leave as much space again as the rest take."""
    roomy = np.empty((2 * used + TILE, 3), np.int32)
    kept = 0
    for hit in range(used):
        if hits[hit, 2] <= bounds[hits[hit, 0]]:
            for field in range(3):
                roomy[kept, field] = hits[hit, field]
            kept += 1
    return roomy[: 2 * kept + TILE], kept


@helper
def _by_query(hits: Ids, used: int, bounds: Ids) -> Found:
    counts = np.zeros(len(bounds), np.int32)
    for hit in range(used):
        counts[hits[hit, 0]] += hits[hit, 2] <= bounds[hits[hit, 0]]
    cursors = np.empty(len(bounds), np.int64)
    total = 0
    for row in range(len(bounds)):
        cursors[row] = total
        total += counts[row]
    ids = np.empty(total, np.int32)
    for hit in range(used):
        row = hits[hit, 0]
        if hits[hit, 2] <= bounds[row]:
            ids[cursors[row]] = hits[hit, 1]
            cursors[row] += 1
    return counts, bounds, ids


def fill_rows(found: Ragged, rows: Ids, scanned: Ragged) -> Ragged:
    """Put what a scan found into the empty rows, given in ascending order, that probing left.

    `found` comes from `Ragged.collect` and is overwritten, as its spare room saves copying gigabytes.
    """
    values = _splice(found.offsets, found.values.base, rows, scanned.offsets, scanned.values)
    return Ragged(found.offsets, values[: found.offsets[-1]])


@kernel
def _splice(offsets: Offsets, room: Any, rows: Ids, added_offsets: Offsets, added: Ids) -> Ids:
    end, last = offsets[-1], len(offsets)
    values = with_room(room, end, len(added))
    for entry in range(len(rows) - 1, -1, -1):
        row, shift = rows[entry], added_offsets[entry + 1]
        for place in range(end - 1, offsets[row] - 1, -1):
            values[np.uint64(place + shift)] = values[np.uint64(place)]
        for place in range(added_offsets[entry], shift):
            values[offsets[row] + place] = added[place]
        for later in range(row + 1, last):
            offsets[later] += shift
        end, last = offsets[row], row + 1
    return values


def run_scan(
    scan_kernel: ScanKernel, data: Any, queries: Ids, limits: Ids, radius: int, words: int
) -> tuple[Ragged, Array]:
    """Scan on all threads. Returns each query's points in ascending order, and its nearest distance or 0.

    `words` is the rough cost of one comparison, in machine words.
    """
    parts = map_spans(
        "Comparing points",
        lambda start, stop: scan_kernel(data, queries[start:stop], limits[start:stop], radius),
        spans_by_cost((limits + float(TILE)) * (words + 1), WORDS_PER_CHUNK),
    )
    found = Ragged.join([(counts, ids) for counts, _, ids in parts])
    distances = np.concatenate([np.empty(0, np.int32), *(part[1] for part in parts)])
    return found, np.where(found.lengths > 0, distances, 0)
