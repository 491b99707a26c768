"""The scales on which fitness is regressed. Neither changes when fitness is shifted or stretched."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from plopnet.arrays import Floats, Ids
from plopnet.landscapes.landscape import Landscape


@dataclass(frozen=True)
class Scale:
    """A rising map from height to a score that has mean 0 and variance 1 in the table."""

    name: str
    heights: Floats  # the distinct heights, ascending
    knots: Floats  # their scores
    scores: Floats  # per point

    @classmethod
    def both(cls, landscape: Landscape) -> tuple[Self, Self]:
        """Fitness as it is, which keeps sums of effects exact; and its rank, stretched towards the top.

        The second is proof against outliers, and spends little on the noise among dead variants.
        """
        rising = landscape.height[::-1] / 2  # halves, so that no difference overflows
        firsts = np.flatnonzero(np.diff(rising, prepend=-np.inf))
        heights, counts = rising[firsts], np.diff(firsts, append=len(rising))
        above = 1 - (firsts + counts / 2) / len(rising)
        share = (heights - heights[0]) / (heights[-1] - heights[0])
        return cls._of("fitness", heights, share, counts), cls._of("ranks", heights, -np.log(above), counts)

    @classmethod
    def _of(cls, name: str, heights: Floats, knots: Floats, counts: Ids) -> Self:
        scores = np.repeat(knots, counts)[::-1]
        mean, spread = scores.mean(), scores.std()
        return cls(name, heights, (knots - mean) / spread, (scores - mean) / spread)

    def bar(self, heights: Floats, tolerance: float) -> Floats:
        """The score above which a point is fitter. Where fitness comes in steps, half a step more."""
        step = np.median(np.diff(self.heights))
        return _extended(heights / 2 + tolerance / 2 + step / 2, self.heights, self.knots)

    def height(self, scores: Floats) -> Floats:
        return 2 * _extended(scores, self.knots, self.heights)


def _extended(at: Floats, known: Floats, values: Floats) -> Floats:
    """Interpolate, and go on past the top with the mean slope."""
    beyond = np.maximum(at - known[-1], 0) / (known[-1] - known[0])
    return np.interp(at, known, values) + beyond * (values[-1] - values[0])
