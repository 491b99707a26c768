"""Descents on a discrete space: hill climbs from uniform starts, each leaving a trail to a local optimum.

A team of climbers goes round the moves in blocks of about one site's worth, in a shuffled order. Each takes
its best gain in a block, and stops once a whole round has brought it none.
"""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from plopnet import progress
from plopnet.arrays import Array, Floats, Ids
from plopnet.compute.moving import follow, move_each
from plopnet.compute.parallel import Span, spans
from plopnet.landscapes.problems import Problem
from plopnet.landscapes.samplers.uniform import distinct, random_points

CLIMBS = 20  # long trails are thinned, so that a sample has room for about this many
SHORTEST_TAIL = 25
GROWTH = 8  # a team is at most this many times the climbers so far, whose yield and cost it is sized by
BLOCKS_OF_BITS = 256  # at most, as a block of one bit costs mostly overhead
NEIGHBOURS_PER_BLOCK = 2**16  # of a whole team


class Climbs:
    def __init__(self, problem: Problem, size: int, budget: float, generator: np.random.Generator) -> None:
        self._problem, self._size, self._budget, self._generator = problem, size, budget, generator
        sites = len(problem.moves.levels)
        self._block = math.ceil(max(problem.move_count / sites, sites / BLOCKS_OF_BITS))
        self._owed = 0  # evaluations set aside for the points on the trails
        self.evaluations = 0

    def points(self) -> Array:
        """`size` distinct points, or fewer if the budget ends first. It still covers evaluating them."""
        space = self._problem.space
        starts = random_points(space, self._size, self._generator)  # distinct, so there are enough
        points, used, team = starts[:0], 0, 1
        with progress.task("Descending", self._size) as advance:
            while len(points) < self._size and self._affordable(2 * team):
                before, rounds = len(points), []
                for chosen in self._climb(starts[used : used + team].copy()):
                    rounds.append(chosen)
                    advance(0)
                trails = self._trails(starts[used : used + team], rounds)
                points = distinct(space, np.concatenate([points, trails]))[: self._size]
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

    def _climb(self, points: Array) -> Iterator[Ids]:
        """Per block, the move that each climber made, or -1."""
        blocks = spans(self._problem.move_count, self._block)
        self._generator.shuffle(blocks)
        fitness, idle = self._problem.evaluate(points), np.zeros(len(points), np.int64)
        self.evaluations, self._owed = self.evaluations + len(points), self._owed + len(points)
        for block in itertools.cycle(blocks):
            active = np.flatnonzero(idle < len(blocks))
            if not len(active) or not self._affordable(len(active) * (self._block + 1)):
                return
            chosen = np.full(len(points), -1, np.int32)
            chosen[active], fitness[active] = self._best_moves(points[active], fitness[active], block)
            move_each(points, self._problem.moves, chosen)
            idle = np.where(chosen < 0, idle + 1, 0)
            yield chosen

    def _best_moves(self, points: Array, fitness: Floats, block: Span) -> tuple[Array, Floats]:
        """Each point's best move in a block, or -1 if none gains, and its fitness afterwards."""
        reached = self._problem.neighbour_fitness(points, fitness, self._problem.moves.only(*block))
        choices = np.column_stack([fitness, reached])  # staying comes first, and so wins a tie
        best = choices.argmin(axis=1) if self._problem.minimize else choices.argmax(axis=1)
        self.evaluations += reached.size
        self._owed += int(np.count_nonzero(best))
        return np.where(best > 0, block[0] + best - 1, -1), choices[np.arange(len(best)), best]

    def _trails(self, starts: Array, rounds: list[Ids]) -> Array:
        """Each trail runs from its end to its start, so that one that is cut short keeps its optimum."""
        trails, tail = [], max(self._size // CLIMBS, SHORTEST_TAIL)
        for start, choices in zip(starts, np.array(rounds, np.int32).reshape(-1, len(starts)).T, strict=True):
            taken = choices[choices >= 0]
            trails.append(follow(start.copy(), self._problem.moves, taken, _stops(len(taken), tail))[::-1])
        return self._problem.space.canonical(np.concatenate(trails))


def _stops(steps: int, tail: int) -> Array:
    """After how many of its steps a trail keeps a point: all of its `tail`, and ever fewer before that.

    The gaps double towards the start. Even ones would vary by chance, and a wider one looks like a peak.
    """
    if steps <= tail:
        return np.arange(steps + 1)
    thinned = steps - tail
    head = thinned + 1 - 2 ** np.arange(thinned.bit_length() - 1, 0, -1)
    return np.concatenate([[0], head[1:], np.arange(thinned, steps + 1)])
