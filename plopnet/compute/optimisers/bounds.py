"""Keeping a strategy's points inside the box, as a caller's function may not exist outside it.

Space is mirrored at the walls, and bent near them so that an optimum on a wall lies in a smooth valley. A
penalty would have to be weighed against the function's values, whose scale is unknown.
"""

import math

from plopnet.compute.formulas import clip
from plopnet.compute.jit import helper
from plopnet.compute.simd import Lanes, if_less, magnitude, nearest_whole, spread

BEND = 0.05  # the share of the range beside each wall where space is bent


@helper
def fold(x: Lanes, lower: float, upper: float) -> Lanes:
    """The place in the box for each x. Away from the walls it is x itself."""
    if lower == upper:
        return spread(lower)
    margin = BEND * (upper - lower)
    period = 2 * (upper - lower + 2 * margin)
    offset = x - (lower - margin)
    left = magnitude(offset - nearest_whole(offset * (1 / period)) * period)
    right = period / 2 - left
    middle = if_less(magnitude(left - offset), margin, x, left + (lower - margin))
    middle = if_less(left, 2 * margin, left * (0.25 / margin) * left + lower, middle)
    return clip(if_less(right, 2 * margin, upper - right * (0.25 / margin) * right, middle), lower, upper)


@helper
def unfold(x: float, lower: float, upper: float) -> float:
    """What `fold` takes to x."""
    margin = BEND * (upper - lower)
    if x < lower + margin:
        return lower - margin + 2 * math.sqrt(margin) * math.sqrt(x - lower)
    if x > upper - margin:
        return upper + margin - 2 * math.sqrt(margin) * math.sqrt(upper - x)
    return x
