"""Regression on the mean of a point's measured neighbours, which any discrete space allows."""

import numpy as np

from plopnet.analysis.confidence.pairs import OpenPairs
from plopnet.analysis.numbers import ratio, spread_ids
from plopnet.arrays import Array, Floats, Ids, Ragged
from plopnet.landscapes.landscape import Landscape

FITTED_POINTS = 5_000


def neighbour_sums(neighbours: Ragged, scores: Floats) -> Array:
    return np.bincount(neighbours.rows, scores[neighbours.values], len(neighbours))


class Averages:
    def __init__(self, landscape: Landscape, scores: Floats) -> None:
        self._index, self._scores = landscape.index, scores
        ids = spread_ids(len(landscape), FITTED_POINTS)
        means = self._means(self._index.neighbours(ids))
        self._slope = ratio((means * scores[ids]).sum(), (means * means).sum()) or 0.0

    def hidden(self, ids: Ids) -> Floats:
        """Predict each of some measured points from all the others."""
        return self._slope * self._means(self._index.neighbours(ids))

    def unmeasured(self, pairs: OpenPairs) -> Floats:
        return self._slope * self._means(pairs.near)

    def _means(self, neighbours: Ragged) -> Floats:
        # A mean of few leans towards the table's, which is 0.
        return neighbour_sums(neighbours, self._scores) / (neighbours.lengths + 1)
