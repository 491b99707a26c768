"""The two scales on which fitness is regressed. Neither changes when fitness is shifted or stretched."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from plopnet.analysis.numbers import centred, pearson
from plopnet.arrays import Floats, Ids
from plopnet.landscapes.landscape import Landscape

BELL_SHAPED = 0.98  # the correlation of fitness with normal quantiles


@dataclass(frozen=True)
class Scale:
    """Scores that rise with fitness, and have mean 0 and variance 1 in the table."""

    ladder: Floats  # the score of each rank, from the top
    scores: Floats  # per point: as the ladder, except that tied points share one
    half_step: float  # where fitness comes in steps, a point must gain so much to be fitter

    @classmethod
    def both(cls, landscape: Landscape) -> tuple[Self, Self]:
        """One that is bell-shaped, which suits a sum of many effects, and one that stretches the top.

        The second suits a few live variants on a floor of dead ones, whose order is noise.
        """
        count, fitter = len(landscape), landscape.fitter
        above = np.arange(1, count + 1) / (count + 1)
        middle = (fitter + np.cumsum(np.bincount(fitter, minlength=count)) - 1) // 2  # of each tie
        bell, tail = (1 - above) ** 0.14, -np.log(above)
        bell = bell - bell[::-1]  # Tukey's lambda distribution, which is close to the normal
        tail *= np.sqrt(tail)
        own = centred(landscape.height)
        if (pearson(own, bell) or 0) < BELL_SHAPED:
            return cls._of(bell, bell[middle]), cls._of(tail, tail[middle])
        steps = -np.diff(own)
        return cls._of(own, own, np.median(steps[steps > 0]) / 2), cls._of(tail, tail[middle])

    @classmethod
    def _of(cls, ladder: Floats, scores: Floats, half_step: float = 0.0) -> Self:
        mean, spread = scores.mean(), scores.std()
        return cls((ladder - mean) / spread, (scores - mean) / spread, half_step / spread)

    def bar(self, fitter: Ids) -> Floats:
        """The score that it takes to beat points that have so many fitter ones."""
        return self.ladder[fitter] + self.half_step

    def fitness(self, scores: Floats, landscape: Landscape) -> Floats:
        """Interpolate between the table's own values, and go on past the best with the mean slope."""
        halves = landscape.fitness / 2  # so that no difference overflows
        beyond = np.maximum(scores - self.ladder[0], 0) / (self.ladder[0] - self.ladder[-1])
        return 2 * (np.interp(scores, self.ladder[::-1], halves[::-1]) + beyond * (halves[0] - halves[-1]))
