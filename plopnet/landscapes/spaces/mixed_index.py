"""Exact searches among settings of mixed variables."""

import numpy as np

from plopnet.arrays import Array, Floats, Ids, Links, Ragged
from plopnet.landscapes.spaces.base import Index
from plopnet.landscapes.spaces.hamming import HammingIndex
from plopnet.landscapes.spaces.mixed import CATEGORY, REAL, Mixed
from plopnet.landscapes.spaces.real_index import ColumnIndex


def mixed_index(space: Mixed, points: Array) -> Index:
    variables = space.variables
    if space.dtype == np.uint8 and all(variable.steps == 1 for variable in variables):
        return HammingIndex(points, np.array([len(variable.labels) for variable in variables], np.int32))
    values = points[:, : len(variables)].astype(np.float64)
    blanks = [len(each.labels) - 1 if each.blank and each.kind != REAL else -1 for each in variables]
    values[values == blanks] = np.nan
    categorical = np.array([variable.kind == CATEGORY for variable in variables])
    return (LevelIndex if space.discrete else ColumnIndex)(values, np.ones(len(variables)), categorical)


class LevelIndex(ColumnIndex):
    """Distances are whole numbers of steps, and a point's neighbours lie one step away."""

    def neighbours(self, ids: Ids) -> Ragged:
        rows = np.argsort(self._places[ids])
        return self._search(ids[rows], k=1, rows=rows, radius=1.0)[0]

    def isolation(self, links: Links) -> Floats:
        return Index.isolation(self, links)
