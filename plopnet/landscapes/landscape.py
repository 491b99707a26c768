"""A sample put in order of fitness, which is the form that every analysis works on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from plopnet.arrays import Array, Floats, Ids, Links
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
        cost = sample.fitness if sample.minimize else -sample.fitness
        order = np.argsort(cost)
        _break_ties(order, cost[order], sample)
        points = np.take(sample.points, order, axis=0)
        return cls(sample.space, points, sample.fitness[order], sample.minimize, tolerance)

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


def _break_ties(order: Array, cost: Floats, sample: Sample) -> None:
    """Sort each run of equal fitness by its points, so that the order of the input's rows is forgotten."""
    repeats = cost[1:] == cost[:-1]
    tied = np.flatnonzero(np.append(repeats, False) | np.append(False, repeats))
    if len(tied):
        by_point = np.argsort(sample.space.keys(np.take(sample.points, order[tied], axis=0)))
        order[tied] = order[tied][by_point[np.argsort(cost[tied][by_point], kind="stable")]]
