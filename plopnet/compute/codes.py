"""Sequences as mixed-radix numbers, the first site being the most significant."""

import numpy as np

from plopnet.arrays import Array, Ids, Offsets
from plopnet.compute.jit import kernel


@kernel
def encode(points: Array, levels: Ids) -> Offsets:
    codes = np.empty(len(points), np.int64)
    for row in range(len(points)):
        code = 0
        for site in range(len(levels)):
            code = code * levels[site] + points[row, site]
        codes[row] = code
    return codes


@kernel
def decode(codes: Offsets, levels: Ids) -> Array:
    points = np.empty((len(codes), len(levels)), np.uint8)
    for row in range(len(codes)):
        code = np.uint64(codes[row])
        for site in range(len(levels) - 1, -1, -1):
            level = np.uint64(levels[site])
            rest = code >> np.uint64(1) if level == 2 else code // level  # division is slow
            points[row, site] = code - rest * level
            code = rest
    return points
