"""Exact searches among sequences: probe the nearby points where that is cheaper, and scan for the rest."""

import math
from functools import cached_property

import numpy as np

from plopnet.arrays import Array, Floats, Ids, Links, Ragged
from plopnet.compute import hamming
from plopnet.compute.parallel import spans, stream_spans
from plopnet.compute.probe import MAX_PROBES, Lookup, build_lookup, probe
from plopnet.compute.scan import NEAREST, fill_rows, run_scan
from plopnet.landscapes.spaces.base import Index

# A probe costs about as much as scanning this many words.
DIRECT_PROBE_COST = 8
HASHED_PROBE_COST = 80


class HammingIndex(Index):
    def __init__(self, points: Array, levels: Ids) -> None:
        self.points = np.ascontiguousarray(points)
        self.levels = np.asarray(levels, np.int32)
        self.words = -(-len(levels) // 64) * max(1, (int(self.levels.max()) - 1).bit_length())

    def links(self, fitter: Ids) -> Links:
        everyone = np.arange(len(fitter), dtype=np.int32)
        found, steps = self._probe(everyone, fitter, self._worthwhile)
        left = np.flatnonzero((steps == 0) & (fitter > 0)).astype(np.int32)
        if len(left):
            scanned, steps[left] = self._scan(left, fitter[left], NEAREST)
            found = fill_rows(found, left, scanned)
        return Links(found, steps.astype(np.float64))

    def neighbours(self, ids: Ids) -> Ragged:
        ids, limits = np.ascontiguousarray(ids, np.int32), np.full(len(ids), len(self.points), np.int32)
        if len(self._worthwhile) and len(self.points) >= self._worthwhile[0]:
            return self._probe(ids, limits, self._worthwhile[:1])[0]
        return self._scan(ids, limits, 1)[0]

    def distances(self, origin: int) -> Floats:
        return np.count_nonzero(self.points != self.points[origin], axis=1).astype(np.float64)

    def _probe(self, queries: Ids, limits: Ids, worthwhile: Array) -> tuple[Ragged, Ids]:
        lookup, steps = self._lookup, np.empty(len(queries), np.int32)

        def work(start: int, stop: int) -> tuple[Ids, Ids]:
            counts, steps[start:stop], ids = probe(
                lookup, queries[start:stop], limits[start:stop], worthwhile
            )
            return counts, ids

        moves = len(lookup.sites) + 1
        chunks = spans(len(queries), 500_000 // moves if not lookup.shift else 200_000 // moves)
        expected = len(queries) * (min(moves, 80) // 2 + 2)
        return Ragged.collect(stream_spans("Probing near points", work, chunks), expected), steps

    def _scan(self, queries: Ids, limits: Ids, radius: int) -> tuple[Ragged, Array]:
        scan = hamming.scan_bits if self.levels.max() <= 2 else hamming.scan_symbols
        # Only the fittest points are candidates, and in a dense sample only they are left to scan.
        needed = max(int(limits.max(initial=0)), int(queries.max(initial=0)) + 1)
        return run_scan(
            scan, hamming.pack(self.points[:needed], self.levels), queries, limits, radius, self.words
        )

    @cached_property
    def _lookup(self) -> Lookup:
        return build_lookup(self.points, self.levels, math.prod(self.levels.tolist()))

    @cached_property
    def _worthwhile(self) -> Array:
        """Per distance from 1, the least number of candidates for which probing beats scanning."""
        rings = np.zeros(9)
        rings[0] = 1
        for level in self.levels:
            rings[1:] += (level - 1) * rings[:-1]
        probes = np.cumsum(rings[1:][rings[1:] > 0])
        cost = HASHED_PROBE_COST if self._lookup.shift else DIRECT_PROBE_COST
        return np.ceil(probes[probes <= MAX_PROBES] * cost / self.words).astype(np.int64)
