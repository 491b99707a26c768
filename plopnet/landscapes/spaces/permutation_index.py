"""Exact searches among permutations.

In a dense sample, a point's one-move neighbours are looked up. Other near points are found by their
sketches. A point that has none is compared with all others, through the features that they share.
"""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property, partial
from typing import ClassVar

import numpy as np

from plopnet.arrays import Array, Floats, Ids, Links, Offsets, Ragged, offsets_of
from plopnet.compute import permutations, sketches
from plopnet.compute.features import TILE, Features, index_features
from plopnet.compute.pairs import by_row
from plopnet.compute.parallel import Span, map_spans, spans, spans_by_cost
from plopnet.compute.permutations import BLOCK, HashTable, Queries
from plopnet.landscapes.spaces.base import Index
from plopnet.landscapes.spaces.permutations import Permutations

SCANNED_PER_PROBE = 100  # points that a scan covers in the time of one lookup
ITEMS_WORTH_INDEXING = 2**28  # less work is done before the scan's index is built and its kernel compiled
READS_PER_CHUNK = 2**22
ITEMS_PER_CHUNK = 2**29


class PermutationIndex(Index):
    cyclic: ClassVar[bool]

    def __init__(self, space: Permutations, points: Array) -> None:
        self._space, self._points = space, points
        self._padded_count = len(points) + -len(points) % TILE

    @cached_property
    @abstractmethod
    def _scanner(self) -> Callable[[Queries, Offsets], Offsets]:
        """The kernel that finds the nearest points for some rows of the queries."""

    def links(self, fitter: Ids) -> Links:
        queries = Queries(np.arange(len(fitter), dtype=np.int32), fitter, np.zeros(len(fitter)))
        has_candidates = fitter > (queries.ids == 0)  # no point links to itself

        def unanswered() -> Offsets:
            return np.flatnonzero((queries.nearest == 0) & has_candidates)

        parts = self._probe(queries, np.flatnonzero(fitter > self._probe_cost))
        parts += self._sift(queries, unanswered(), sketches.telling_reach(self._space.length, self.cyclic))
        rows = unanswered()
        if fitter[rows].sum(dtype=float) * self._space.length < ITEMS_WORTH_INDEXING:
            parts += self._sift(queries, rows, self._space.length)
        else:
            parts += self._in_chunks(partial(self._scanner, queries), rows, fitter[rows] + float(TILE))
        return Links(by_row(parts, len(fitter)), queries.nearest)

    def neighbours(self, ids: Ids) -> Ragged:
        count, rows = len(self._points), np.arange(len(ids))
        queries = Queries(ids.astype(np.int32), np.full(len(ids), count, np.int32), np.zeros(len(ids)))
        if count > self._probe_cost:
            return by_row(self._probe(queries, rows), len(ids))
        return by_row(self._sift(queries, rows, int(self.move)), len(ids))

    def distances(self, origin: int) -> Floats:
        work = partial(permutations.distances, self._points, self.cyclic, int(origin))
        return np.concatenate(map_spans("Measuring distances", work, self._point_spans))

    @property
    def _probe_cost(self) -> int:
        return SCANNED_PER_PROBE * self._space.length**2 // 2

    def _probe(self, queries: Queries, rows: Offsets) -> list[Offsets]:
        if not len(rows):
            return []
        moves = self._space.move_pairs
        work = partial(permutations.probe, self._points, self.cyclic, self._table, moves, queries)
        return self._in_chunks(work, rows, np.full(len(rows), self._probe_cost))

    def _sift(self, queries: Queries, rows: Offsets, reach: int) -> list[Offsets]:
        if not len(rows):
            return []
        work = partial(sketches.sift, self._points, self.cyclic, self._sketches, queries, reach)
        return self._in_chunks(work, rows, queries.limits[rows] + float(TILE))

    def _in_chunks(self, work: Callable[[Offsets], Offsets], rows: Offsets, costs: Array) -> list[Offsets]:
        """`costs` are in points compared."""
        chunks = spans_by_cost(costs, ITEMS_PER_CHUNK / self._space.length)
        return map_spans("Comparing points", lambda start, stop: work(rows[start:stop]).copy(), chunks)

    @property
    def _point_spans(self) -> list[Span]:
        return spans(len(self._points), READS_PER_CHUNK // self._space.length)

    @cached_property
    def _sketches(self) -> Array:
        words = np.empty((2, len(self._points)), np.uint64)
        fill = partial(sketches.fill_sketches, self._points, self.cyclic, words)
        map_spans("Indexing points", fill, self._point_spans)
        return words

    @cached_property
    def _features(self) -> Features:
        return index_features(self._points, self.cyclic)

    @cached_property
    def _table(self) -> HashTable:
        keys = np.random.default_rng(0).integers(0, 2**64, (self._space.length,) * 2, np.uint64)
        if self.cyclic:
            keys += keys.T
        hashes = permutations.hashes(self._points, self.cyclic, keys)
        ids = np.argsort(hashes).astype(np.int32)
        bits = len(ids).bit_length() + 1
        starts = offsets_of(np.bincount((hashes >> 64 - bits).astype(np.int64), minlength=2**bits))
        return HashTable(keys, hashes[ids], ids, starts.astype(np.int32), 64 - bits)


class SwapIndex(PermutationIndex):
    cyclic = False

    @cached_property
    def _scanner(self) -> Callable[[Queries, Offsets], Offsets]:
        padded = np.pad(self._points, ((0, -len(self._points) % BLOCK), (0, 0)))
        blocks = padded.reshape(-1, BLOCK, self._space.length).transpose(0, 2, 1).copy()
        return partial(
            permutations.scan_assignments, self._points, blocks, self._features, self._padded_count
        )


class EdgeIndex(PermutationIndex):
    cyclic = True
    move = 2.0

    @cached_property
    def _scanner(self) -> Callable[[Queries, Offsets], Offsets]:
        return partial(permutations.scan_tours, self._points, self._features, self._padded_count)
