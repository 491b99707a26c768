"""Descents on a discrete space: hill climbs from uniform starts, each leaving a trail to a local optimum.

Climbers advance together through the moves, shuffled and cut into blocks. Each takes its best gain in a
block, and stops once a whole round of blocks has brought it none.
"""

import itertools
import math

import numpy as np

from plopnet import progress
from plopnet.arrays import Array, Ids
from plopnet.compute.moving import follow, move_each
from plopnet.landscapes.problems import Problem
from plopnet.landscapes.samplers.uniform import distinct, random_points

LEAST_CLIMBS = 20  # longer trails are thinned, so that a sample has room for this many
SHORTEST_THINNED = 25
GROWTH = 8  # a team is at most this many times the climbers so far, whose yield and cost it is sized by
NEIGHBOURS_PER_BLOCK = 2**16  # of a whole team


class Climbs:
    def __init__(self, problem: Problem, size: int, budget: float, generator: np.random.Generator) -> None:
        self._problem, self._size, self._generator = problem, size, generator
        self._block = max(math.ceil(problem.move_count / len(problem.moves.levels)), 1)
        self._budget = budget
        self._owed = 0  # evaluations set aside for the points on the trails
        self.evaluations = 0

    def points(self) -> Array:
        """`size` distinct points, or fewer if the budget ends first. It still covers evaluating them."""
        space = self._problem.space
        starts = random_points(space, self._size, self._generator)  # distinct, so there are enough
        points, used, team = starts[:0], 0, 1
        with progress.task("Descending", self._size) as advance:
            while len(points) < self._size and self._affordable(2 * team):
                before, trails = len(points), self._trails(starts[used : used + team])
                points = distinct(space, np.concatenate([points, space.canonical(trails)]))[: self._size]
                used, self._owed = used + team, len(points)
                team = min(self._next_team(used, len(points)), self._size - used)
                advance(len(points) - before)
        return points if len(points) else starts[:1]

    def _affordable(self, evaluations: int) -> bool:
        return self.evaluations + self._owed + evaluations <= self._budget

    def _next_team(self, used: int, found: int) -> int:
        wanted = math.ceil(1.1 * (self._size - found) * used / found)
        spent = self.evaluations + self._owed
        affordable = (self._budget - spent) * used / spent
        return max(int(min(wanted, affordable, GROWTH * used, NEIGHBOURS_PER_BLOCK / self._block)), 1)

    def _trails(self, starts: Array) -> Array:
        """Each trail runs from its end to its start, so that one that is cut short keeps its optimum."""
        trails = []
        for start, choices in zip(starts, self._climb(starts.copy()).T, strict=True):
            taken = choices[choices >= 0]
            stops = _stops(len(taken), max(self._size // LEAST_CLIMBS, SHORTEST_THINNED))
            trails.append(follow(start.copy(), self._problem.moves, taken, stops)[::-1])
        return np.concatenate(trails)

    def _climb(self, points: Array) -> Ids:
        """A column per climber, with the moves that it made in order, and -1 wherever it stayed."""
        problem, moves = self._problem, self._problem.moves
        shuffled = self._generator.permutation(problem.move_count).astype(np.int32)
        blocks = [shuffled[first : first + self._block] for first in range(0, len(shuffled), self._block)]
        fitness = problem.evaluate(problem.space.canonical(points))
        self.evaluations, self._owed = self.evaluations + len(points), self._owed + len(points)
        history, idle = [np.full(len(points), -1, np.int32)], np.zeros(len(points), np.int64)
        with progress.task("Descending", None) as advance:
            for block in itertools.cycle(blocks):
                active = np.flatnonzero(idle < len(blocks))
                if not len(active) or not self._affordable(len(active) * (len(block) + 1)):
                    break
                reached = problem.neighbour_fitness(points[active], fitness[active], moves.only(block))
                self.evaluations += reached.size
                gains = (reached - fitness[active, None]) * (-1 if problem.minimize else 1)
                rows = np.flatnonzero(gains.max(axis=1) > 0)
                idle += 1
                if len(rows):
                    best, movers, chosen = gains[rows].argmax(axis=1), active[rows], history[0].copy()
                    chosen[movers], fitness[movers], idle[movers] = block[best], reached[rows, best], 0
                    move_each(points, moves, chosen)
                    history.append(chosen)
                    self._owed += len(rows)
                advance(1)
        return np.array(history)


def _stops(steps: int, most: int) -> Array:
    """After how many of its steps a trail keeps a point. Gaps never widen, which would look like a peak."""
    if steps < most:
        return np.arange(steps + 1)
    back = np.arange(most) + (steps + 1 - most) * np.linspace(0, 1, most) ** 2
    return np.append(0, np.cumsum(np.sort(np.diff(back.astype(np.int64)))[::-1]))
