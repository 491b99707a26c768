"""The PLOPs of a whole space of bit strings, from one number per point and no links between the rest.

With no point missing, only a local optimum can score. Its lesser neighbours all link to it, and any other
link to it comes from another local optimum. A point's code is its bits as a number.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from plopnet.arrays import Array, Floats
from plopnet.compute.los import los_of, tally
from plopnet.compute.parallel import map_spans, spans
from plopnet.compute.ranks import margin
from plopnet.landscapes.problems import Problem

CHUNK = 2**16


@dataclass(frozen=True)
class Cube:
    height: Floats  # by code
    tolerance: float

    @classmethod
    def evaluate(cls, problem: Problem, tolerance: float) -> Self:
        height = np.empty(problem.space.size or 0)

        def fill(start: int, stop: int) -> Floats:
            fitness = problem.evaluate_range(start, stop)
            height[start:stop] = -fitness if problem.minimize else fitness
            return np.empty(0)

        problem.in_chunks("Evaluating", fill, spans(len(height), CHUNK))
        return cls(height, tolerance)

    @property
    def bits(self) -> Array:
        return 1 << np.arange(len(self.height).bit_length() - 1)

    def fitter(self, others: Array, codes: Array) -> Array:
        own = self.height.take(codes)
        return self.height.take(others) - own > (margin(own, self.tolerance) if self.tolerance else 0)

    def local_optima(self) -> Array:
        """Their codes, ascending."""

        def survivors(start: int, stop: int) -> Array:
            codes = np.arange(start, stop)
            for bit in self.bits:
                codes = codes.compress(~self.fitter(codes ^ bit, codes))
            return codes

        return np.concatenate(map_spans("Finding local optima", survivors, spans(len(self.height), CHUNK)))

    def score(self, optima: Array) -> tuple[Floats, Floats]:
        """The los and the out-step of each local optimum."""
        lesser = sum(self.fitter(optima, optima ^ bit).astype(np.int8) for bit in self.bits)
        reached = np.repeat(np.arange(len(optima), dtype=np.int32), lesser)
        arrivals, out_step = [tally(reached, np.ones(1))], np.zeros(len(optima))
        left = np.flatnonzero(self.fitter(self.height.argmax(0), optima))
        ring = self.bits
        for radius in range(2, len(self.bits) + 1):
            if not len(left):
                break
            ring = np.concatenate([ring[: np.searchsorted(ring, bit)] | bit for bit in self.bits])
            rows, targets = self._links(optima[left], ring)
            out_step[left[rows]] = radius
            left = left[out_step[left] == 0]
            higher = np.searchsorted(optima, targets[np.isin(targets, optima)])
            arrivals.append(tally(higher, np.array([radius])))
        return los_of(out_step, arrivals), out_step

    def _links(self, codes: Array, ring: Array) -> tuple[Array, Array]:
        """The fitter points at one distance: the row of the point that each is fitter than, and its code."""

        def search(start: int, stop: int) -> tuple[Array, Array]:
            own = codes[start:stop, None]
            rows, places = np.nonzero(self.fitter(own ^ ring, own))
            return start + rows, own[rows, 0] ^ ring[places]

        chunks = spans(len(codes), 16 * CHUNK // len(ring) + 1)
        rows, targets = zip(*map_spans("Probing near points", search, chunks), strict=True)
        return np.concatenate(rows), np.concatenate(targets)
