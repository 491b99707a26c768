"""Regression on the mean of a point's measured neighbours, which any discrete space allows."""

import numpy as np

from plopnet.analysis.numbers import ratio, spread_ids
from plopnet.arrays import Array, Floats, Ids, Ragged
from plopnet.landscapes.landscape import Landscape

FITTED_POINTS = 5_000


def neighbour_sums(neighbours: Ragged, scores: Floats) -> tuple[Floats, Floats]:
    """The sum and the number of each row's scores. Ids beyond the scores are unmeasured, and left out."""
    measured = neighbours.values < len(scores)
    rows = neighbours.rows[measured]
    sums = np.bincount(rows, scores[neighbours.values[measured]], len(neighbours))
    return sums.astype(np.float64), np.bincount(rows, minlength=len(neighbours)).astype(np.float64)


class Averages:
    description = "a regression on the mean of measured neighbours"

    def __init__(self, landscape: Landscape, scores: Floats) -> None:
        self.landscape, self.scores = landscape, scores
        ids = spread_ids(len(landscape), FITTED_POINTS)
        means = self._means(landscape.index.neighbours(ids))
        self.slope = ratio((means * scores[ids]).sum(), (means * means).sum()) or 0.0

    def hidden(self, ids: Ids) -> Floats:
        """Predict some measured points from all the others."""
        return self.slope * self._means(self.landscape.index.neighbours(ids))

    def unmeasured(self, points: Array) -> Floats:
        index = self.landscape.space.index(np.concatenate([self.landscape.points, points]))
        ids = len(self.landscape) + np.arange(len(points), dtype=np.int32)
        return self.slope * self._means(index.neighbours(ids))

    def _means(self, neighbours: Ragged) -> Floats:
        sums, counts = neighbour_sums(neighbours, self.scores)
        return sums / (counts + 1)  # a mean of few leans towards the table's, which is 0
