"""Short runs of a small evolution strategy from uniform starts, each leaving a trail of its means.

In many dimensions uniform points lie about as far from each other as two funnels do, and so hide them.
A trail ties its start to the funnel that it lay in by short steps. The mutation size follows a fixed
schedule: it begins too wide to feel ripples, yet too narrow to be drawn towards the larger funnel.
"""

import math

import numpy as np

from plopnet.arrays import Array, Floats
from plopnet.compute.parallel import spans
from plopnet.landscapes.problems import Problem
from plopnet.landscapes.spaces.vectors import Vectors

TRAIL = 25  # points kept per descent
POPULATION = 16
WEIGHTS = np.log((POPULATION + 1) / 2 / np.arange(1, POPULATION // 2 + 1))  # of the better half
WEIGHTS /= WEIGHTS.sum()
WIDEST, NARROWEST = 0.08, 0.001  # mutation sizes, as shares of the box
NUMBERS_PER_CHUNK = 500  # coordinates of all the means that move together


def evaluations_per_descent(space: Vectors) -> int:
    return TRAIL + (TRAIL - 1) * _stride(space) * POPULATION


def _stride(space: Vectors) -> int:
    """Generations between two kept points."""
    return min(1 + math.ceil(space.dimension / 8), 10)


def descend(problem: Problem, space: Vectors, count: int, generator: np.random.Generator) -> Array:
    """The trails of `count` descents, one after another. A Latin hypercube spreads their starts evenly."""
    strata = generator.permuted(np.tile(np.arange(count)[:, None], space.dimension), axis=0)
    starts = (strata + generator.random(strata.shape)) / count
    key = int(generator.integers(2**63))

    def trails(first: int, stop: int) -> Array:
        return _trails(problem, space, starts[first:stop], np.random.default_rng([key, first]))

    chunks = spans(count, max(NUMBERS_PER_CHUNK // space.dimension, 1))
    return problem.in_chunks("Descending", trails, chunks)


def _trails(problem: Problem, space: Vectors, means: Floats, generator: np.random.Generator) -> Array:
    trails = np.empty((len(means), TRAIL, space.dimension))
    trails[:, 0] = means
    progress = np.linspace(0, 1, (TRAIL - 1) * _stride(space)).reshape(TRAIL - 1, -1)
    for kept, sizes in enumerate(WIDEST * (NARROWEST / WIDEST) ** progress**4, 1):
        for size in sizes:
            means = _generation(problem, space, means, size, generator)
        trails[:, kept] = means
    return in_box(space, trails.reshape(-1, space.dimension))


def _generation(
    problem: Problem, space: Vectors, means: Floats, size: float, generator: np.random.Generator
) -> Floats:
    """Move each mean, a point of the unit cube, to the weighted mean of its better offspring."""
    steps = size * generator.standard_normal((len(means), POPULATION // 2, space.dimension))
    offspring = means[:, None] + np.concatenate([steps, -steps], axis=1)
    offspring = 1 - np.abs(1 - np.abs(offspring))  # reflected, as a function may be undefined outside
    fitness = problem.evaluate(in_box(space, offspring.reshape(-1, space.dimension))).reshape(len(means), -1)
    order = np.argsort(fitness if problem.minimize else -fitness, axis=1, kind="stable")
    parents = offspring[np.arange(len(means))[:, None], order[:, : len(WEIGHTS)]]
    return np.einsum("p,mpd->md", WEIGHTS, parents)


def in_box(space: Vectors, shares: Floats) -> Floats:
    """Points of the unit cube as points of the box."""
    lower, upper = np.array(space.lower), np.array(space.upper)
    return space.canonical(np.clip((1 - shares) * lower + shares * upper, lower, upper))
