"""Who is fitter than whom, among points in descending order of height."""

from typing import Any

import numpy as np

from plopnet.arrays import Floats, Ids
from plopnet.compute.jit import helper, kernel

ROUNDING = 4 * np.finfo(np.float64).eps


def margin(height: Any, tolerance: float) -> Any:
    """By how much a point must be exceeded. 0.8 is not more than 0.1 above 0.7, though its binary form is."""
    return (tolerance + ROUNDING * (np.abs(height) + tolerance)) * (tolerance > 0)


_margin = helper(margin)


@kernel
def count_fitter(height: Floats, tolerance: float) -> Ids:
    """For each point, how many are higher by more than the tolerance."""
    counts = np.empty(len(height), np.int32)
    fitter = 0
    for point in range(len(height)):
        while height[fitter] - height[point] > _margin(height[point], tolerance):
            fitter += 1
        counts[point] = fitter
    return counts
