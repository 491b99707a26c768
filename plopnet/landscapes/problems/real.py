"""Sphere and Rastrigin, and the double-funnel forms that Lunacek, Whitley and Sutton made of them."""

import math

import numpy as np

from plopnet.arrays import Array, Floats
from plopnet.compute.formulas import Formula, evaluate_rows
from plopnet.compute.simd import LANES, padded
from plopnet.landscapes.problems.arguments import Arguments
from plopnet.landscapes.problems.base import Problem
from plopnet.landscapes.spaces.vectors import MAX_DIMENSION, Vectors

EDGE = 5.0
CENTRE = 2.5  # of the optimal funnel, where there are two
AMPLITUDE = 10.0
SCALES = (1e-6, 1e6)


class RealProblem(Problem):
    """One funnel centred on the origin, smooth or rippled. The minimum is 0."""

    optimum = 0.0

    def __init__(self, dimension: int, spec: str, rippled: bool) -> None:
        super().__init__(Vectors.cube(dimension, -EDGE, EDGE), spec, minimize=True)
        self.rippled = rippled
        self.formula: Formula = (0.0, 0.0, 0.0, math.inf, AMPLITUDE * rippled, EDGE)

    def evaluate(self, points: Array) -> Floats:
        return _evaluate(self.formula, points)

    def in_optimal_funnel(self, points: Array) -> Array:
        return np.ones(len(points), bool)


class DoubleFunnel(RealProblem):
    """The lower of two spheres that meet at the origin. The second is raised by d·N and scaled by s."""

    def __init__(self, dimension: int, spec: str, rippled: bool, d: float, s: float) -> None:
        super().__init__(dimension, spec, rippled)
        self.formula = (CENTRE, -math.sqrt((CENTRE**2 - d) / s), s, d * dimension, AMPLITUDE * rippled, EDGE)

    def in_optimal_funnel(self, points: Array) -> Array:
        """Whether the optimal sphere is the lower one at each point."""
        centre, other_centre, scale, floor, _, _ = self.formula
        both = _evaluate((centre, other_centre, scale, floor, 0.0, math.inf), points)
        return both == _evaluate((centre, other_centre, scale, math.inf, 0.0, math.inf), points)


def build(arguments: Arguments) -> RealProblem:
    dimension = arguments.integer("dim", 1, MAX_DIMENSION)
    rippled = arguments.name.endswith("rastrigin")
    if not arguments.name.startswith("double"):
        return RealProblem(dimension, arguments.spec, rippled)
    d, s = arguments.number("d", 1.0), arguments.number("s", 0.7)
    if not 0 <= d < CENTRE**2:
        raise arguments.invalid(
            "d", f"Use at least 0, and less than {CENTRE**2}, where the second funnel vanishes."
        )
    if not SCALES[0] <= s <= SCALES[1]:
        raise arguments.invalid("s", f"Use {SCALES[0]:f} to {SCALES[1]:.0f}; 1 gives funnels of one size.")
    return DoubleFunnel(dimension, arguments.spec, rippled, d, s)


def _evaluate(formula: Formula, points: Array) -> Floats:
    values = padded(len(points))
    evaluate_rows(formula, np.ascontiguousarray(points, np.float64), padded(points.shape[1], LANES), values)
    return values[: len(points)]
