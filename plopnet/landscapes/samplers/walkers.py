"""One Wang-Landau walker on a problem: its arrays, and how it is stepped."""

import math

import numpy as np

from plopnet.arrays import Array, Floats
from plopnet.compute import wang_landau
from plopnet.compute.wang_landau import BINS
from plopnet.landscapes.problems import IntegerProblem, Problem
from plopnet.landscapes.problems.moves import GRID
from plopnet.landscapes.samplers.descents import in_box
from plopnet.landscapes.spaces.vectors import Vectors

MOST_STEPS = 1024  # at a time


class Walk:
    """Until `set_bins` is called, all fitness falls in one bin, so every move is accepted."""

    def __init__(self, problem: Problem, capacity: int, generator: np.random.Generator) -> None:
        self.problem = problem
        moves = problem.moves
        start = (
            problem.space.random(generator, 1)[0]
            if problem.space.discrete
            else generator.integers(0, moves.levels, dtype=np.int32)
        )
        self.walker = wang_landau.Walker(
            state=np.zeros(1, wang_landau.STATE),
            point=start,
            moves=moves,
            log_density=np.zeros(1),
            visits=np.zeros(1, np.int64),
            offers=np.zeros(MOST_STEPS, np.int32),
            marks=np.zeros(2 << capacity.bit_length(), np.uint64),
            points=np.empty((capacity, len(start)), start.dtype),
            scores=np.empty(capacity),
        )
        self.state = self.walker.state[0]
        self.state["key"] = generator.integers(0, 2**64, dtype=np.uint64)
        self.state["divisor"] = problem.divisor if isinstance(problem, IntegerProblem) else 1
        self.state["width"] = math.inf
        self.state["score"] = self._score(start)
        wang_landau.keep(self.walker)

    @property
    def size(self) -> int:
        return int(self.state["size"])

    @property
    def evaluations(self) -> int:
        return int(self.state["steps"]) + 1

    @property
    def points(self) -> Array:
        return self._in_space(self.walker.points[: self.size])

    @property
    def fitness(self) -> Floats:
        return self.walker.scores[: self.size] / self.state["divisor"]

    def set_bins(self, width: float) -> None:
        """Lay bins at the multiples of `width` around the walker. All but its own are still closed."""
        self.state["width"] = width
        self.state["offset"] = np.floor(self.state["score"] / self.state["divisor"] / width) - BINS // 2
        self.state["bin"] = BINS // 2
        self.walker = self.walker._replace(log_density=np.zeros(BINS), visits=np.full(BINS, -1))
        self.walker.visits[BINS // 2] = 0

    def bins_of(self, fitness: Floats) -> Array:
        with np.errstate(over="ignore"):  # the end bins are open-ended
            places = np.floor(fitness / self.state["width"]) - self.state["offset"]
        return np.clip(places, 0, BINS - 1).astype(np.int64)

    def advance(self, steps: int, pause_size: int) -> Array:
        """Take `steps` steps, or fewer if the sample reaches `pause_size` first. Returns their offers."""
        first = int(self.state["steps"])
        if self.size < pause_size:
            self._step(steps, pause_size)
        return self.walker.offers[np.arange(first, self.state["steps"]) % MOST_STEPS]

    def _step(self, steps: int, pause_size: int) -> None:
        if isinstance(self.problem, IntegerProblem):
            self.state["pause_size"] = pause_size
            self.problem.kernels.walk(self.problem.data, self.walker, steps)
            return
        for _ in range(steps):
            wang_landau.settle(self.walker, self._score(wang_landau.propose(self.walker)))
            if self.size >= pause_size:
                break

    def _score(self, point: Array) -> float:
        if isinstance(self.problem, IntegerProblem):
            return float(self.problem.scores(point[None])[0])
        return float(self.problem.evaluate(self._in_space(point[None]))[0])

    def _in_space(self, points: Array) -> Array:
        space = self.problem.space
        return in_box(space, (points + 0.5) / GRID) if isinstance(space, Vectors) else space.canonical(points)
