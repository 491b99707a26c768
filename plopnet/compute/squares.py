"""Kinds of epistasis on a grid of sequences, where squares lie side by side and need no search."""

from typing import Any

import numpy as np

from plopnet.arrays import Array, Offsets
from plopnet.compute.jit import helper, kernel
from plopnet.compute.surroundings import ROUNDING


@kernel
def classify_grid(ids: Array, fitter: Array, height: Array, tolerance: float) -> Offsets:
    """Count each kind among the squares of axes 0 and 2 that have no level side.

    A missing cell has the largest id and no fitter point, which makes each of its sides level.
    """
    firsts, between, seconds, _ = ids.shape
    squares = additive = one_flip = two_flips = 0
    for a in range(firsts):
        for b in range(a):
            for m in range(between):
                for c in range(seconds):
                    for d in range(c):
                        for i in range(ids.shape[3]):
                            ac, ad, bc, bd = (a, m, c, i), (a, m, d, i), (b, m, c, i), (b, m, d, i)
                            first = _slope(ids, fitter, ac, bc) * _slope(ids, fitter, ad, bd)
                            second = _slope(ids, fitter, ac, ad) * _slope(ids, fitter, bc, bd)
                            interaction = (height[ac] - height[bc]) - (height[ad] - height[bd])
                            size = abs(height[ac]) + abs(height[ad]) + abs(height[bc]) + abs(height[bd])
                            plain = abs(interaction) <= tolerance + ROUNDING / 2 * size
                            squares += first * second != 0
                            additive += (first + second == 2) & plain
                            one_flip += first * second < 0
                            two_flips += first + second == -2
    return np.array([additive, squares - additive - one_flip - two_flips, one_flip, two_flips])


@helper
def _slope(ids: Array, fitter: Array, one: tuple[int, ...], other: tuple[int, ...]) -> Any:
    return np.int32(ids[one] < fitter[other]) - np.int32(ids[other] < fitter[one])
