"""The BBOB and PBO suites of IOHexperimenter (de Nobel and others), which the `ioh` extra installs."""

import math
from typing import Any

import numpy as np

from plopnet.arrays import Array, Floats
from plopnet.errors import PlopnetError
from plopnet.landscapes.problems.arguments import Arguments
from plopnet.landscapes.problems.base import Problem
from plopnet.landscapes.spaces.sequences import Sequences
from plopnet.landscapes.spaces.vectors import Vectors

MAX_DIMENSIONS = {"bbob": 640, "pbo": 4096}
ON_A_SQUARE = {"IsingTorus", "IsingTriangular", "NQueens"}


class Ioh(Problem):
    threadsafe = False

    def __init__(self, arguments: Arguments) -> None:
        suite = arguments.choice("suite", list(MAX_DIMENSIONS))
        self._function = _function(arguments, suite)
        bounds, dimension = self._function.bounds, self._function.meta_data.n_variables
        space = Vectors(tuple(bounds.lb), tuple(bounds.ub)) if suite == "bbob" else Sequences.bits(dimension)
        super().__init__(space, arguments.spec, minimize=suite == "bbob")
        self.optimum = best if math.isfinite(best := self._function.optimum.y) else None

    def evaluate(self, points: Array) -> Floats:
        return np.array(self._function(points.tolist()) if len(points) else [], np.float64)


def _function(arguments: Arguments, suite: str) -> Any:
    try:
        import ioh
    except ImportError:
        raise PlopnetError("ioh problems need the ioh package. Install plopnet with its ioh extra.") from None
    kind = ioh.ProblemClass[suite.upper()]
    wanted = arguments.text("problem").lower()
    number = next((key for key, name in kind.problems.items() if wanted in (str(key), name.lower())), None)
    if number is None:
        remedy = f"Use 1 to {len(kind.problems)}, or a name such as {kind.problems[2]}."
        raise arguments.invalid("problem", remedy)
    dimension = arguments.integer("dim", 2, MAX_DIMENSIONS[suite])
    if kind.problems[number] in ON_A_SQUARE and math.isqrt(dimension) ** 2 != dimension:
        raise arguments.invalid("dim", "This problem lies on a square, so use a number such as 16 or 25.")
    return ioh.get_problem(number, arguments.integer("instance", 1, 10**5, default=1), dimension, kind)
