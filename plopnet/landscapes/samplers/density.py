"""The density of states, from the moves that a Wang-Landau walker was offered.

Every move has an inverse that is as likely, so share(i) P(i to j) = share(j) P(j to i) for any two bins.
Unlike the walker's own weights, this holds from the first step, whether or not the histogram is ever flat.
"""

from typing import NamedTuple

import numpy as np

from plopnet.arrays import Array, Floats
from plopnet.compute.wang_landau import BINS

WAITING = 500  # batches of offers that are tallied together
DOUBT = 0.02  # offers imagined each way, so that a pair of bins seen one way only has finite odds
NEWTON_STEPS = 40


class Offers:
    """A tally of the moves offered, accepted or not, each as origin * BINS + target."""

    def __init__(self) -> None:
        self._waiting: list[Array] = []
        self._pairs: Array = np.empty(0, np.int32)
        self._counts: Array = np.empty(0)

    def add(self, offers: Array) -> None:
        self._waiting.append(offers)
        if len(self._waiting) >= WAITING:
            self._tally()

    def _tally(self) -> None:
        pairs, counts = np.unique(np.concatenate([self._pairs[:0], *self._waiting]), return_counts=True)
        self._pairs, places = np.unique(np.append(self._pairs, pairs), return_inverse=True)
        self._counts, self._waiting = np.bincount(places, np.append(self._counts, counts)), []

    def log_shares(self, last: int) -> tuple[Array, Floats]:
        """The bins met by a walk that ended in `last`, and the log of the share of the space in each."""
        self._tally()
        ends = np.divmod(self._pairs, BINS)
        bins = np.unique(np.append(ends, last))
        origin, target = np.searchsorted(bins, ends)
        keys = np.minimum(origin, target) * BINS + np.maximum(origin, target)
        pairs, places = np.unique(keys, return_inverse=True)
        up, down = (np.bincount(places, self._counts * way) for way in (origin < target, origin > target))
        stays = np.bincount(origin, self._counts, len(bins)).clip(min=1)
        levels = _Graph(*np.divmod(pairs, BINS), len(bins)).fit(up + DOUBT, down + DOUBT) + np.log(stays)
        return bins, levels - np.logaddexp.reduce(levels)


class _Graph(NamedTuple):
    """Bins, and the pairs of them between which a move was offered."""

    low: Array
    high: Array
    bins: int

    def fit(self, up: Array, down: Array) -> Floats:
        """The likeliest levels, if a pair's log odds of up against down are its rise (Bradley and Terry)."""
        levels = np.zeros(self.bins)
        for _ in range(NEWTON_STEPS):
            lean = np.tanh(self._rises(levels) / 2)
            excess, variance = (up - down - (up + down) * lean) / 2, (up + down) * (1 - lean**2) / 4
            step = self._solve(variance + 1e-9, self._net(excess))
            largest = np.abs(self._rises(step)).max(initial=0)
            levels += step / max(largest / 3, 1)  # a full step can overshoot
            if largest < 1e-3:
                break
        return levels

    def _rises(self, levels: Floats) -> Floats:
        return levels[self.high] - levels[self.low]

    def _net(self, flows: Floats) -> Array:
        return np.bincount(self.high, flows, self.bins) - np.bincount(self.low, flows, self.bins)

    def _solve(self, weights: Floats, net: Floats) -> Floats:
        """The levels whose weighted rises have this net flow. Importing a solver would take longer."""
        scale = np.bincount(np.append(self.low, self.high), np.tile(weights, 2), self.bins).clip(min=1e-9)
        levels, direction, norm = np.zeros(self.bins), net / scale, np.sum(net**2 / scale)
        enough = 1e-6 * norm + 1e-12
        for _ in range(self.bins):  # conjugate gradients
            if norm <= enough:
                break
            pushed = self._net(weights * self._rises(direction))
            length = norm / np.sum(direction * pushed)
            levels, net, last = levels + length * direction, net - length * pushed, norm
            norm = np.sum(net**2 / scale)
            direction = net / scale + norm / last * direction
        return levels
