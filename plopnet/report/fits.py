"""An exponential against a power law for the upper half of a degree distribution.

Both are discrete, fitted by maximum likelihood and compared by Vuong's test, as in Clauset, Shalizi and
Newman (2009). The cut is the median, not the one that suits the power law best, so that neither is favoured.
"""

import math
from dataclasses import dataclass

import numpy as np

from plopnet.arrays import Array, Floats

LEAST_NODES, LEAST_DEGREES = 20, 3
SIGNIFICANCE = 0.1
POOR_FIT = 0.15  # the largest gap between a fitted and the observed cumulative distribution
MAX_EXPONENT = 1e6
_TERMS = 64  # of the zeta function that are summed one by one


@dataclass(frozen=True)
class DegreeFits:
    least: int  # the lowest degree fitted
    scale: float  # p(k) ~ exp(-k / scale)
    exponent: float  # p(k) ~ k^-exponent
    ratio: float  # the log-likelihood of the power law less that of the exponential
    p_value: float  # how often so large a ratio would come by chance if both fitted equally well
    gap: float  # of the likelier of the two

    def exponential(self, degrees: Array) -> Floats:
        """The fitted share, among the nodes fitted, that have at least each degree."""
        return _exponential_tail(self.scale, self.least, degrees)

    def power_law(self, degrees: Array) -> Floats:
        return _power_tail(self.exponent, self.least, degrees)


def verdict(fits: DegreeFits | None) -> str:
    if fits is None:
        return "too few to tell"
    if fits.gap > POOR_FIT:
        return "neither fits"
    return "undecided" if fits.p_value > SIGNIFICANCE else "power law" if fits.ratio > 0 else "exponential"


def fit_degrees(degrees: Array, nodes: Array) -> DegreeFits | None:
    """`nodes` counts each of the ascending, positive `degrees`. None where there are too few to tell."""
    upper = 2 * np.cumsum(nodes) >= nodes.sum()
    degrees, nodes = degrees[upper], nodes[upper]
    if nodes.sum() < LEAST_NODES or len(degrees) < LEAST_DEGREES:
        return None
    least, logs = int(degrees[0]), np.log(degrees / degrees[0])
    scale = 1 / math.log1p(1 / np.average(degrees - least, weights=nodes))
    exponent = _likeliest_exponent(least, float(np.average(logs, weights=nodes)))
    by_power = -exponent * logs - np.log(_zeta(exponent, degrees[:1]))
    by_exponential = -(degrees - least) / scale + math.log(-math.expm1(-1 / scale))
    ratio, p_value = _vuong(by_power - by_exponential, nodes)
    fitted = _power_tail(exponent, least, degrees) if ratio > 0 else _exponential_tail(scale, least, degrees)
    observed = np.cumsum(nodes[::-1])[::-1] / nodes.sum()
    return DegreeFits(least, scale, exponent, ratio, p_value, float(np.abs(fitted - observed).max()))


def _vuong(differences: Floats, nodes: Array) -> tuple[float, float]:
    total = float(differences @ nodes)
    spread = float((differences - total / nodes.sum()) ** 2 @ nodes)
    return total, math.erfc(abs(total) / math.sqrt(2 * spread)) if spread else 1.0


def _likeliest_exponent(least: int, mean_log: float) -> float:
    """The likelihood has one peak, so each round narrows a grid to the cells beside its best value."""
    low, high = 1.0001, MAX_EXPONENT
    for _ in range(12):
        grid = np.geomspace(low, high, 17)
        best = int(np.argmin(grid * mean_log + np.log(_zeta(grid, np.array([least])))))
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, 16)]
    return float(grid[best])


def _exponential_tail(scale: float, least: int, degrees: Array) -> Floats:
    return np.exp(-(degrees - least) / scale)


def _power_tail(exponent: float, least: int, degrees: Array) -> Floats:
    return (degrees / least) ** -exponent * _zeta(exponent, degrees) / _zeta(exponent, np.array([least]))


def _zeta(exponent: float | Floats, start: Array) -> Floats:
    """The sum of (k / start)^-exponent from k = start on. Hurwitz's zeta underflows for a steep law."""
    steps = np.arange(_TERMS + 1)[:, None]
    terms, end = (1 + steps / start) ** -exponent, start + _TERMS
    rest = terms[-1] * (end / (exponent - 1) + 1 / 2 + exponent / (12 * end))  # Euler and Maclaurin
    return terms[:-1].sum(axis=0) + rest
