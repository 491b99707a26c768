"""Scoring strings of bits side by side, so that each term of a formula is read once for many points."""

from typing import Any

import numpy as np

from plopnet.arrays import Array
from plopnet.compute.jit import template

TILE = 256


@template
def score_tiles(add: Any, data: Any, points: Array) -> Array:
    """`add(data, columns, sums)` adds to each point's sum, given the tile as [bit, point]."""
    totals = np.zeros(len(points), np.int64)
    columns = np.empty((points.shape[1], min(len(points), TILE)), np.uint8)
    for start in range(0, len(points), TILE):
        tile = points[start : start + TILE]
        for row in range(len(tile)):
            for bit in range(points.shape[1]):
                columns[bit, row] = tile[row, bit]
        add(data, columns, totals[start : start + TILE])
    return totals
