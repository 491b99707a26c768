"""The BBOB and PBO suites of IOHexperimenter (de Nobel and others), which the `ioh` extra installs."""

import importlib
import math
from functools import cached_property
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
MISSTATED_OPTIMA = {"NQueens", "ConcatenatedTrap"}  # in some dimensions, as enumeration shows


class Ioh(Problem):
    threadsafe = False

    def __init__(self, arguments: Arguments) -> None:
        self._suite = suite = arguments.choice("suite", list(MAX_DIMENSIONS))
        self._number, name = _choose_problem(arguments, suite)
        self._dimension = dimension = arguments.integer("dim", 2, MAX_DIMENSIONS[suite])
        if name in ON_A_SQUARE and math.isqrt(dimension) ** 2 != dimension:
            raise arguments.invalid("dim", f"{name} lies on a square, so use a number such as 16 or 25.")
        self._instance = arguments.integer("instance", 1, 10**5, default=1)
        bounds, best = self._function.bounds, self._function.optimum.y
        space = Vectors(tuple(bounds.lb), tuple(bounds.ub)) if suite == "bbob" else Sequences.bits(dimension)
        super().__init__(space, arguments.spec, minimize=suite == "bbob")
        self.optimum = best if math.isfinite(best) and name not in MISSTATED_OPTIMA else None

    def __getstate__(self) -> dict[str, Any]:
        """ioh's objects cannot be pickled, so a copy makes its own."""
        return {name: value for name, value in vars(self).items() if name != "_function"}

    @cached_property
    def _function(self) -> Any:
        kind = _ioh().ProblemClass[self._suite.upper()]
        return _ioh().get_problem(self._number, self._instance, self._dimension, kind)

    def evaluate(self, points: Array) -> Floats:
        return np.array(self._function(points.tolist()) if len(points) else [], np.float64)


def _ioh() -> Any:
    try:
        return importlib.import_module("ioh")
    except ImportError:
        raise PlopnetError("ioh problems need the ioh package. Install plopnet with its ioh extra.") from None


def _choose_problem(arguments: Arguments, suite: str) -> tuple[int, str]:
    wanted, names = arguments.text("problem").lower(), _ioh().ProblemClass[suite.upper()].problems
    for number, name in names.items():
        if wanted in (str(number), name.lower()):
            return number, name
    raise arguments.invalid("problem", f"Use 1 to {len(names)}, or a name such as {names[2]}.")
