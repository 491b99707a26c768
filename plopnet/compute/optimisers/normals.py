"""Normal deviates by Box and Muller's method, in a loop without calls or branches so that it vectorises."""

import math

import numpy as np

from plopnet.arrays import Floats
from plopnet.compute.draws import random_word
from plopnet.compute.formulas import sin_pi
from plopnet.compute.jit import helper
from plopnet.compute.simd import fma

_ROOT_HALF_BITS = np.float64(math.sqrt(0.5)).view(np.int64)
_ARTANH = np.array([2 / power for power in range(11, 0, -2)])


@helper
def fill_normals(key: np.uint64, out: Floats, count: int) -> None:
    """Write an even number of deviates. Each word gives two, from 32 bits of radius and 32 of angle."""
    half, flat = np.uint64(count // 2), out.flat
    for pair in range(half):  # in three loops, whose short chains of dependence overlap better than one
        word = np.int64(random_word(key, pair))
        flat[pair] = ((word & 0xFFFFFFFF) + 0.5) * 2.0**-32
        flat[half + pair] = ((word >> 32) + 0.5) * 2.0**-31  # in (-1, 1) half-turns
    for pair in range(half):
        flat[pair] = -2 * _log(flat[pair])
    for pair in range(half):
        radius, angle = math.sqrt(flat[pair]), flat[half + pair]
        folded = 0.5 - abs(angle)
        flat[pair] = radius * sin_pi(folded)
        flat[half + pair] = radius * math.copysign(sin_pi(0.5 - abs(folded)), angle)


@helper
def _log(x: float) -> float:
    """The natural logarithm, to 10 digits, from x = 2^exponent · mantissa with the mantissa near 1."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - _ROOT_HALF_BITS) >> 52
    mantissa = np.int64(bits - (exponent << 52)).view(np.float64)
    ratio = (mantissa - 1) / (mantissa + 1)
    series = _ARTANH[0]
    for term in range(1, len(_ARTANH)):
        series = fma(series, ratio * ratio, _ARTANH[term])
    return fma(series, ratio, exponent * math.log(2))
