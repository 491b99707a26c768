"""From rows of characters to each symbol's place in its own site's alphabet."""

import numpy as np

from plopnet.arrays import Array
from plopnet.compute.jit import kernel


@kernel
def symbols_seen(letters: Array) -> Array:
    seen = np.zeros((letters.shape[1], 256), np.uint8)
    for row in range(len(letters)):
        for site in range(letters.shape[1]):
            seen[site, letters[row, site]] = 1
    return seen


@kernel
def recode(letters: Array, places: Array) -> Array:
    points = np.empty(letters.shape, np.uint8)
    for row in range(len(letters)):
        for site in range(letters.shape[1]):
            points[row, site] = places[site, letters[row, site]]
    return points
