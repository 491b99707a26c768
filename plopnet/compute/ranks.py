"""Who is fitter than whom, among points in descending order of height."""

import numpy as np

from plopnet.arrays import Floats, Ids
from plopnet.compute.jit import kernel

ROUNDING = 4 * np.finfo(np.float64).eps


@kernel
def count_fitter(height: Floats, tolerance: float) -> Ids:
    """For each point, how many are higher by more than the tolerance."""
    counts = np.empty(len(height), np.int32)
    fitter = 0
    for point in range(len(height)):
        # 0.8 is not more than 0.1 above 0.7, although their binary forms are.
        margin = tolerance + ROUNDING * (abs(height[point]) + tolerance) if tolerance else 0.0
        while height[fitter] - height[point] > margin:
            fitter += 1
        counts[point] = fitter
    return counts
