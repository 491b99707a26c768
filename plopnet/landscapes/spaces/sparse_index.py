"""Exact searches among long sequences that lie near one reference, as in a mutagenesis library."""

import math

import numpy as np

from plopnet.arrays import Array, Ids, Links, Ragged
from plopnet.compute.scan import NEAREST, run_scan
from plopnet.compute.sparse import list_mutants, scan_mutants
from plopnet.landscapes.spaces.hamming import HammingIndex

VISIT_COST = 40  # visiting a point that shares a site costs about as much as scanning this many words
SURVEYED_POINTS = 256


def sequence_index(points: Array, levels: Ids) -> HammingIndex:
    """Whichever index should be quicker. Both are exact, so the choice changes no result."""
    plain = HammingIndex(points, levels)
    some = np.sort(points[:: len(points) // SURVEYED_POINTS + 1], axis=0)
    reference = some[len(some) // 2]  # a symbol that most points have is also the median
    visits = np.square((some != reference).mean(axis=0)).sum()  # per pair of points
    words = math.ceil(visits * VISIT_COST + 0.1)
    return SparseIndex(points, levels, reference, words) if words < plain.words else plain


class SparseIndex(HammingIndex):
    def __init__(self, points: Array, levels: Ids, reference: Array, words: int) -> None:
        super().__init__(points, levels)
        self.words, self._mutants = words, list_mutants(self.points, reference)

    def links(self, fitter: Ids) -> Links:
        if len(self._worthwhile) and len(fitter) >= self._worthwhile[0]:
            return super().links(fitter)
        found, steps = self._scan(np.arange(len(fitter), dtype=np.int32), fitter, NEAREST)
        return Links(found, steps.astype(np.float64))

    def _scan(self, queries: Ids, limits: Ids, radius: int) -> tuple[Ragged, Array]:
        return run_scan(scan_mutants, self._mutants, queries, limits, radius, self.words)
