"""What a problem must supply, and what follows from it."""

import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from types import ModuleType
from typing import Any, ClassVar

import numpy as np

from plopnet.arrays import Array, Floats
from plopnet.compute.parallel import Span, map_spans, spans, thread_count, threads
from plopnet.landscapes.problems.moves import Moves, moves_of
from plopnet.landscapes.spaces import Space

SYMBOLS_PER_CHUNK = 2**21
SYMBOLS_PER_PYTHON_CHUNK = 2**14
SYMBOLS_PER_MOVE = 8


class Problem(ABC):
    """A space with a fitness for each of its points."""

    threadsafe: ClassVar[bool] = True  # whether several threads may call `evaluate` at once
    sampler: ClassVar[str] = "descents"  # the default where a discrete space is too large to enumerate

    def __init__(self, space: Space, spec: str, *, minimize: bool = False, digest: str | None = None) -> None:
        """`digest` is the hash of an instance file. Without one, `spec` alone identifies the problem."""
        self.space = space
        self.spec = spec
        self.minimize = minimize
        self.digest: str | None = digest or hashlib.sha256(spec.encode()).hexdigest()
        self.name = re.sub(r"[^\w.-]+", "-", spec.replace("=", ""), flags=re.ASCII).strip("-.")

    def __repr__(self) -> str:
        return f"<Problem {self.spec}>"

    @abstractmethod
    def evaluate(self, points: Array) -> Floats:
        """The fitness of each row, in the user's own sign. Runs on the calling thread."""

    def evaluate_all(self, points: Array) -> Floats:
        """Like `evaluate`, but on all threads and with a progress bar."""
        chunks = self._spans(*points.shape)
        return self.in_chunks("Evaluating", lambda start, stop: self.evaluate(points[start:stop]), chunks)

    def evaluate_range(self, start: int, stop: int) -> Floats:
        """The fitness of `space.enumerate(start, stop)`. Runs on the calling thread."""
        return self.evaluate(self.space.enumerate(start, stop))

    def evaluate_space(self) -> Floats:
        """The fitness of every point of a finite space, on all threads and with a progress bar."""
        chunks = self._spans(self.space.size or 0, len(self.moves.levels))
        return self.in_chunks("Evaluating", self.evaluate_range, chunks)

    @cached_property
    def moves(self) -> Moves:
        return moves_of(self.space)

    @property
    def move_count(self) -> int:
        """How many one-move neighbours each point of a discrete space has."""
        return len(self.moves.pairs)

    def plef(self, points: Array, fitness: Floats, tolerance: float = 0.0) -> Floats:
        """The share of all of each point's one-move neighbours, sampled or not, that are not fitter."""
        from plopnet.compute.ranks import margin

        if not self.move_count:
            return np.ones(len(points))

        blocks = [self.moves.only(*span) for span in self._spans(self.move_count, SYMBOLS_PER_MOVE)]

        def shares(start: int, stop: int) -> Floats:
            own, fitter = fitness[start:stop], 0
            for block in blocks:
                gains = self.neighbour_fitness(points[start:stop], own, block) - own[:, None]
                fitter += ((-gains if self.minimize else gains) > margin(own, tolerance)[:, None]).sum(axis=1)
            return (self.move_count - np.asarray(fitter)) / self.move_count

        chunks = self._spans(len(points), SYMBOLS_PER_MOVE * self.move_count)
        return self.in_chunks("Checking neighbours", shares, chunks)

    def neighbour_fitness(self, points: Array, fitness: Floats, moves: Moves) -> Floats:
        """A row per point, whose own fitness is given, with the fitness after each of some moves."""
        from plopnet.compute.moving import move_each

        count = len(moves.pairs)

        def moved(start: int, stop: int) -> Floats:
            rows, chosen = np.divmod(np.arange(start, stop, dtype=np.int32), count)
            neighbours = points[rows]
            move_each(neighbours, moves, chosen)
            return self.evaluate(self.space.canonical(neighbours))

        chunks = spans(len(points) * count, max(SYMBOLS_PER_CHUNK // points.shape[1], 1))
        return np.concatenate([moved(*chunk) for chunk in chunks]).reshape(-1, count)

    def in_chunks(self, label: str, work: Callable[[int, int], Floats], chunks: list[Span]) -> Floats:
        """Join the results of work that evaluates points, on as many threads as the problem allows."""
        with threads(thread_count() if self.threadsafe else 1):
            parts = map_spans(label, work, chunks)
        return np.concatenate(parts) if parts else np.empty(0)

    def _spans(self, rows: int, width: int) -> list[Span]:
        """Chunks of rows that each cost about as much as reading `width` symbols."""
        symbols = SYMBOLS_PER_CHUNK if self.threadsafe else SYMBOLS_PER_PYTHON_CHUNK
        return spans(rows, max(symbols // width, 1))


class IntegerProblem(Problem):
    """A compiled problem on a discrete space, whose fitness is a whole number over a fixed divisor.

    Whole numbers keep ties exact and let a move be scored by its change alone. Scores stay below 2⁵².
    """

    divisor: int = 1
    data: Any  # what the kernels get: an array or a tuple of arrays and numbers

    @property
    @abstractmethod
    def kernels(self) -> ModuleType:
        """The module with this problem's `scores`, `changes` and `walk`; see `compute.objectives`."""

    def scores(self, points: Array) -> Array:
        return self.kernels.scores(self.data, np.ascontiguousarray(points))

    def evaluate(self, points: Array) -> Floats:
        return self.scores(points) / self.divisor

    def neighbour_fitness(self, points: Array, fitness: Floats, moves: Moves) -> Floats:
        """Right to rounding, and equal to the point's own exactly where the two tie."""
        changes = self.kernels.changes(self.data, np.ascontiguousarray(points), moves)
        return fitness[:, None] + changes / self.divisor
