"""The additive model, in which a point's value is the sum of one effect for each site's symbol."""

import numpy as np

from plopnet.arrays import Array, Floats
from plopnet.compute.jit import kernel


@kernel
def predict(codes: Array, effects: Floats) -> Floats:
    values = np.empty(len(codes))
    for row in range(len(codes)):
        total = 0.0
        for site in range(codes.shape[1]):
            total += effects[site, codes[row, site]]
        values[row] = total
    return values


@kernel
def sum_by_symbol(codes: Array, values: Floats, symbols: int) -> Floats:
    """The transpose of `predict`: for each site and symbol, the sum over the points that have it."""
    sums = np.zeros((codes.shape[1], symbols))
    for row in range(len(codes)):
        value = values[row]
        for site in range(codes.shape[1]):
            sums[site, codes[row, site]] += value
    return sums
