"""An optimiser fitted to a problem: every default filled in, and what cannot work refused."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from plopnet.arrays import Array, Floats
from plopnet.errors import PlopnetError
from plopnet.landscapes.problems import IntegerProblem, Problem, as_problem
from plopnet.landscapes.spaces.sequences import Sequences
from plopnet.landscapes.spaces.vectors import Vectors
from plopnet.search.options import SearchOptions

PRECISION = 1e-8  # how near the optimum counts as there
LEAST_BUDGET = 100_000
GENERATIONS = 2_000  # the default budget allows at least so many
MAX_NUMBERS = 2**24  # in one population
MAX_CMA_DIMENSION = 2_000
MAX_ENUMERATED = 2**20
MAX_RANGE = 1e300

_UNUSED = {"local": ("population", "bits"), "chc": ("start", "step")}


@dataclass(frozen=True)
class Plan:
    problem: Problem
    options: SearchOptions
    optimizer: str
    box: Floats  # the lower bounds, then the upper
    population: int
    budget: int
    target: float | None  # None where the optimum is unknown
    start: Floats | None

    @classmethod
    def of(cls, source: Any, space: Any = None, minimize: bool | None = None, **settings: Any) -> Self:
        options, problem = SearchOptions.of(settings), _problem(source, space, minimize)
        optimizer = options.optimizer or ("chc" if problem.space.discrete else "cma-es")
        box = _box(problem)
        defaults = {"local": 1, "chc": 50, "d-csa-es": 500}
        population = options.population or defaults.get(optimizer, usual_population(box.shape[1]))
        _check(problem, options, optimizer, box.shape[1], population)
        budget = options.budget or max(LEAST_BUDGET, GENERATIONS * population)
        return cls(
            problem,
            options,
            optimizer,
            box,
            population,
            budget,
            _target(problem, options),
            _start(options, box),
        )

    @property
    def dimension(self) -> int:
        return self.box.shape[1]

    @property
    def sign(self) -> float:
        """What turns the problem's values into costs, and back."""
        return 1.0 if self.problem.minimize else -1.0

    def as_points(self, rows: Floats) -> Array:
        """The optimisers' floats as points of the problem's space."""
        return np.array(rows, np.uint8 if self.problem.space.discrete else np.float64, order="C")


def usual_population(dimension: int) -> int:
    return 4 + int(3 * math.log(dimension))


def _problem(source: Any, space: Any, minimize: bool | None) -> Problem:
    problem = as_problem(source, space, None if space is None else True)
    if problem is None:
        named = repr(source) if isinstance(source, str) else f"A {type(source).__name__}"
        raise PlopnetError(
            f"{named} cannot be evaluated at new points. Give a function, or a problem like sphere:dim=10."
        )
    if minimize is None or minimize == problem.minimize:
        return problem
    reversed_problem: Any = as_problem(problem, minimize=minimize)
    reversed_problem.optimum = None  # that is now the worst value
    return reversed_problem


def _box(problem: Problem) -> Floats:
    space = problem.space
    if isinstance(space, Sequences) and (space.levels == 2).all():
        return np.repeat([[0.0], [1.0]], len(space.levels), axis=1)
    if not isinstance(space, Vectors):
        raise PlopnetError(f"No optimiser here works on {space}. Give a problem on real vectors or on bits.")
    box = np.array([space.lower, space.upper])
    if np.abs(box).max() > MAX_RANGE:
        raise PlopnetError(f"Steps across these bounds would overflow. Keep them within ±{MAX_RANGE:g}.")
    return box


def _check(problem: Problem, options: SearchOptions, optimizer: str, dimension: int, population: int) -> None:
    if problem.space.discrete and optimizer != "chc":
        raise PlopnetError(f"{optimizer} needs real vectors, not {problem.space}. Use --optimizer chc.")
    if problem.space.discrete and options.bits is not None:
        raise PlopnetError("Only real variables are coded in several bits. Leave --bits out.")
    for name in _UNUSED.get(optimizer, ("bits",)):
        if getattr(options, name) is not None:
            raise PlopnetError(f"{optimizer} has no use for --{name}. Leave it out.")
    if optimizer == "cma-es" and dimension > MAX_CMA_DIMENSION:
        raise PlopnetError(f"cma-es takes up to {MAX_CMA_DIMENSION:,} coordinates. Use --optimizer csa-es.")
    if population * dimension > MAX_NUMBERS:
        raise PlopnetError(
            f"A population of {population:,} is too large in {dimension:,} dimensions. "
            f"Use a --population of up to {MAX_NUMBERS // dimension:,}."
        )


def _target(problem: Problem, options: SearchOptions) -> float | None:
    if options.target is not None:
        return float(options.target)
    if (optimum := getattr(problem, "optimum", None)) is not None:
        return (
            optimum if problem.space.discrete else optimum + (PRECISION if problem.minimize else -PRECISION)
        )
    if isinstance(problem, IntegerProblem) and (size := problem.space.size) and size <= MAX_ENUMERATED:
        values = problem.evaluate_all(problem.space.enumerate(0, size))
        return float(values.min() if problem.minimize else values.max())
    return None


def _start(options: SearchOptions, box: Floats) -> Floats | None:
    if options.start is None:
        return None
    refusal = PlopnetError(
        f"The start is not a point within the bounds. Give {box.shape[1]} numbers in range."
    )
    try:
        start = np.array(options.start, np.float64)
    except (TypeError, ValueError) as error:
        raise refusal from error
    if start.shape != box[0].shape or not ((box[0] <= start) & (start <= box[1])).all():
        raise refusal
    return start
