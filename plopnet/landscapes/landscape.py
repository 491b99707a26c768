"""A sample put in order of fitness, which is the form that every analysis works on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from plopnet.arrays import Array, Floats, Ids, Links
from plopnet.compute.parallel import map_spans, spans
from plopnet.landscapes.sample import Sample
from plopnet.landscapes.spaces import Index, Space


@dataclass(frozen=True)
class Landscape:
    """A point's id is its row: the fittest comes first, and ties go by the points themselves."""

    space: Space
    points: Array
    fitness: Floats  # in the user's own sign
    minimize: bool = False
    tolerance: float = 0.0  # a point is fitter than another when it is better by more than this

    @classmethod
    def rank(cls, sample: Sample, tolerance: float = 0.0) -> Self:
        order = np.argsort(sample.fitness)[:: 1 if sample.minimize else -1]
        fitness = _reordered(sample.fitness, order)
        fitness += 0  # -0.0 ties with 0.0, and would show the rows' order
        _break_ties(order, fitness, sample)
        return cls(sample.space, _reordered(sample.points, order), fitness, sample.minimize, tolerance)

    def __len__(self) -> int:
        return len(self.fitness)

    @cached_property
    def height(self) -> Floats:
        """Fitness with its sign set so that higher is better. It never rises with the id."""
        return -self.fitness if self.minimize else self.fitness

    @cached_property
    def fitter(self) -> Ids:
        """Point j is fitter than point i exactly when j < fitter[i]."""
        from plopnet.compute.ranks import count_fitter

        return count_fitter(self.height, float(self.tolerance))

    @cached_property
    def index(self) -> Index:
        return self.space.index(self.points)

    @cached_property
    def links(self) -> Links:
        return self.index.links(self.fitter)

    @cached_property
    def local_optima(self) -> Ids:
        """The points with no fitter neighbour in the sample."""
        return np.flatnonzero((self.isolation > 0) | (self.fitter == 0)).astype(np.int32)

    @cached_property
    def isolation(self) -> Floats:
        return self.index.isolation(self.links)

    @property
    def complete(self) -> bool:
        """Whether the sample holds every point of its space."""
        return len(self) == self.space.size


def _reordered(rows: Array, order: Array) -> Array:
    """On all threads, since it waits on memory."""
    out = np.empty(rows.shape, rows.dtype)
    map_spans(
        "Ranking",
        lambda start, stop: np.take(rows, order[start:stop], 0, out[start:stop], "clip"),  # unbuffered
        spans(len(order), 2**18),
    )
    return out


def _break_ties(order: Array, fitness: Floats, sample: Sample) -> None:
    """Sort each run of equal fitness by its points, so that the order of the input's rows is forgotten."""
    repeats = fitness[1:] == fitness[:-1]
    tied = np.flatnonzero(np.append(repeats, False) | np.append(False, repeats))
    if len(tied):
        by_point = np.argsort(sample.space.keys(np.take(sample.points, order[tied], axis=0)))
        cost = fitness[tied][by_point] * (1 if sample.minimize else -1)
        order[tied] = order[tied][by_point[np.argsort(cost, kind="stable")]]
