"""Sphere, Rastrigin and their double-funnel forms (Lunacek, Whitley and Sutton, section 2) at once."""

import math

import numpy as np

from plopnet.arrays import Floats
from plopnet.compute.jit import helper, kernel
from plopnet.compute.simd import LANES, Lanes, fma, if_less, load, nearest_whole, spread, store

PENALTY = 1e4
_SINE = np.array([(-1) ** n * math.pi ** (2 * n + 1) / math.factorial(2 * n + 1) for n in range(9, -1, -1)])

# The optimal sphere's centre; the other's centre, scale and floor; the ripples' amplitude; the box's edge.
Formula = tuple[float, float, float, float, float, float]


@helper
def sin_pi(x: Lanes) -> Lanes:
    """sin(πx) for |x| ≤ ½, within 10⁻¹⁵. A call to the C library would not vectorise."""
    square = x * x
    series = fma(square, _SINE[0], _SINE[1])
    for term in range(2, len(_SINE)):
        series = fma(series, square, _SINE[term])
    return series * x


@helper
def clip(x: Lanes, lower: float, upper: float) -> Lanes:
    x = if_less(x, lower, lower, x)
    return if_less(upper, x, upper, x)


@helper
def evaluate_columns(formula: Formula, points: Floats, count: int, values: Floats) -> None:
    """The values of the first `count` points. A point is a column, and both arrays are padded."""
    centre, other_centre, scale, floor, amplitude, edge = formula
    for start in range(0, count, LANES):
        optimal = other = ripples = outside = spread(0.0)
        for axis in range(len(points)):
            x = load(points, (axis, start))
            offset, other_offset, excess = x - centre, x - other_centre, x - clip(x, -edge, edge)
            optimal = fma(offset, offset, optimal)
            other = fma(other_offset, other_offset, other)
            outside = fma(excess, excess, outside)
            if amplitude:
                sine = sin_pi(offset - nearest_whole(offset))  # 1 - cos 2πx = 2 sin² πx
                ripples = fma(sine, sine, ripples)
        other = fma(other, scale, floor)
        spheres = if_less(other, optimal, other, optimal)
        store(values, start, spheres + ripples * (2 * amplitude) + outside * PENALTY)


@kernel
def evaluate_rows(formula: Formula, points: Floats, columns: Floats, values: Floats) -> None:
    """The same for points in rows. `columns` is room for one vector of points, and `values` is padded."""
    for start in range(0, len(points), LANES):
        for lane in range(min(LANES, len(points) - start)):
            for axis in range(points.shape[1]):
                columns[axis, lane] = points[start + lane, axis]
        evaluate_columns(formula, columns, LANES, values[start:])
