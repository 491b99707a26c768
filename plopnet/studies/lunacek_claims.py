"""What Lunacek, Whitley and Sutton state, each beside our measurement of it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from plopnet.search.success import wilson
from plopnet.studies.lunacek_rates import PAPER_TRIALS, Grid, Rates, Setting, Shares, variant


def _sphere(optimizer: str, population: int | None = None, d: float = 1.0, s: float = 0.7) -> Setting:
    return Setting("double-sphere", optimizer, population, d, s)


PRINTED = {  # every rate that the paper gives for one setting
    _sphere("local", s=1.0): 0.5,
    _sphere("local"): 0.3,
    Setting("rastrigin", "cma-es", 14): 0.0,
    Setting("rastrigin", "cma-es", 100): 0.01,
    Setting("double-rastrigin", "csa-es", 400, restarts=True): 0.11,
    Setting("double-rastrigin", "cma-es", 300, restarts=True): 0.05,
}
CROSSINGS = {"cma-es": 0.33, "chc": 0.35}  # the funnel's share at which they succeed once in ten
PEAK_WITH_RESTARTS = 0.6  # of D-CSA-ES


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float
    trials: int


class Stated(NamedTuple):
    """The range that the paper's words allow."""

    text: str
    low: float
    high: float
    is_figure: bool = False

    def verdict(self, ours: Estimate) -> str:
        """A figure can at best be within error of ours. A bound holds if our whole interval keeps it."""
        if ours.high < self.low or ours.low > self.high:
            return "differs"
        if self.is_figure:
            return "consistent"
        return "holds" if self.low <= ours.low <= ours.high <= self.high else "undecided"


Claim = tuple[str, str, Stated, Estimate]  # the paper's section, and what is measured

ABOVE_ZERO, BELOW_ZERO = Stated("> 0", 0, 1), Stated("< 0", -1, 0)
SMALL, CLOSE = Stated("small (±0.1)", -0.1, 0.1), Stated("close (±0.05)", -0.05, 0.05)


def _about(rate: float) -> Stated:
    return Stated(f"{rate:g}", *wilson(round(rate * PAPER_TRIALS), PAPER_TRIALS), is_figure=True)


def _combined(value: float, terms: Sequence[tuple[float, Estimate]]) -> Estimate:
    """A value from independent estimates, each with its slope. Their errors add in squares (Newcombe)."""
    errors = [
        sorted((slope * (part.low - part.value), slope * (part.high - part.value))) for slope, part in terms
    ]
    below, above = (math.hypot(*side) for side in zip(*errors, strict=True))
    return Estimate(value, value - below, value + above, sum(part.trials for _, part in terms))


def _mean(parts: Sequence[Estimate]) -> Estimate:
    return _combined(
        sum(part.value for part in parts) / len(parts), [(1 / len(parts), part) for part in parts]
    )


def _minus(first: Estimate, second: Estimate) -> Estimate:
    return _combined(first.value - second.value, [(1, first), (-1, second)])


def _over(first: Estimate, second: Estimate) -> Estimate:
    ends = zip(first[:3], (second.value, second.high, second.low), strict=True)
    value, low, high = (top / bottom if bottom else math.inf for top, bottom in ends)
    return Estimate(value, low, high, first.trials + second.trials)


@dataclass(frozen=True)
class Evidence:
    grid: Grid
    rates: Rates
    shares: Shares

    def rate(self, *settings: Setting) -> Estimate:
        """The rate of one setting, or that of all the trials of several."""
        hits, trials = map(sum, zip(*(self.rates[setting] for setting in settings), strict=True))
        return Estimate(hits / trials, *wilson(hits, trials), trials)

    def gap(self, first: Sequence[Setting], second: Sequence[Setting]) -> Estimate:
        return _minus(self.rate(*first), self.rate(*second))

    def best(self, *optimizers: str, restarts: bool = False) -> Estimate:
        """On double-Rastrigin, over all populations."""
        return max(
            map(self.rate, self.grid.by_population("double-rastrigin", *optimizers, restarts=restarts))
        )

    def predicted(self, setting: Setting) -> Estimate:
        """The rate on double-Rastrigin, if its ripples and its funnels are independent hurdles."""
        ripples, funnels = (
            self.rate(setting._replace(function=name)) for name in ("rastrigin", "double-sphere")
        )
        return _combined(ripples.value * funnels.value, [(funnels.value, ripples), (ripples.value, funnels)])

    def share_where(self, level: float, optimizer: str, population: int) -> Estimate:
        """The funnel's share at which a curve of Fig. 3, at d = 1, first reaches a level."""
        curve = [self.rate(_sphere(optimizer, population, s=s)) for s in self.grid.scales]
        shares = [self.shares[1.0, s] for s in self.grid.scales]
        value, high, low = (
            float(np.interp(level, np.maximum.accumulate(rates), shares)) for rates in np.array(curve).T[:3]
        )
        return Estimate(value, low, high, sum(point.trials for point in curve))

    def excess_over_share(self, settings: Sequence[Setting]) -> Estimate:
        share = float(np.mean([self.shares[setting.d, setting.s] for setting in settings]))
        return _minus(self.rate(*settings), Estimate(share, share, share, 0))


def claim_rows(evidence: Evidence) -> list[dict[str, Any]]:
    parts = (_local_search, _large_populations, _rippled, _dynamic_populations)
    return [
        {"section": section, "quantity": quantity, "paper": stated.text, "ours": ours.value}
        | {"low": ours.low, "high": ours.high, "trials": ours.trials, "verdict": stated.verdict(ours)}
        for part in parts
        for section, quantity, stated, ours in part(evidence)
    ]


def _printed(found: Evidence, section: str, quantity: str, setting: Setting) -> Claim:
    return section, quantity, _about(PRINTED[setting]), found.rate(setting)


def _local_search(found: Evidence) -> Iterator[Claim]:
    yield _printed(found, "3.1", "Double-sphere, s=1: local search", _sphere("local", s=1.0))
    yield _printed(found, "3.3", "Double-sphere, s=0.7: local search", _sphere("local"))
    deeper = found.gap([_sphere("local", d=3.0)], [_sphere("local")])
    yield "3.1", "Double-sphere, s=0.7: local search, d=3 minus d=1", SMALL, deeper
    lead = found.gap(found.grid.by_size("cma-es", 14), found.grid.by_size("local"))
    yield "3.1", "Double-sphere: CMA-ES 14 minus local search", ABOVE_ZERO, lead


def _large_populations(found: Evidence) -> Iterator[Claim]:
    for name, optimizer, size in ("CMA-ES 500", "cma-es", 500), ("CHC", "chc", 50):
        large, small = ([_sphere(optimizer, size, d, s) for d in found.grid.depths] for s in (1.3, 0.4))
        yield "3.2", f"Double-sphere, s=1.3: {name}", Stated("near 1 (> 0.95)", 0.95, 1), found.rate(*large)
        yield "3.2", f"Double-sphere, s=0.4: {name}", Stated("near 0 (< 0.05)", 0, 0.05), found.rate(*small)
        share, crossing = CROSSINGS[optimizer], found.share_where(0.1, optimizer, size)
        yield "3.2", f"Double-sphere: funnel share where {name} reaches 0.1", _about(share), crossing
        deeper = found.gap([_sphere(optimizer, size, d=3.0)], [_sphere(optimizer, size)])
        yield "3.2", f"Double-sphere, s=0.7: {name}, d=3 minus d=1", ABOVE_ZERO, deeper
    for change, changed, usual in (
        ("CMA-ES, 1000 minus 500", variant("cma-es", 1000), variant("cma-es", 500)),
        ("CHC, 100 minus 50", variant("chc", 100), variant("chc", 50)),
        ("CHC, 20 bits minus 10", variant("chc", 50, bits=20), variant("chc", 50)),
    ):
        yield "3.2", f"Double-sphere: {change}", SMALL, found.gap(changed, usual)


def _rippled(found: Evidence) -> Iterator[Claim]:
    for size in 14, 100:
        yield _printed(found, "3.3", f"Rastrigin: CMA-ES {size}", Setting("rastrigin", "cma-es", size))
    for optimizer, size in ("csa-es", 400), ("cma-es", 300):
        name, restarted = optimizer.upper(), Setting("double-rastrigin", optimizer, size, restarts=True)
        for function, trend in ("rastrigin", ABOVE_ZERO), ("double-sphere", BELOW_ZERO):
            gain = found.gap([Setting(function, optimizer, 1000)], [Setting(function, optimizer, 14)])
            yield "3.3", f"{function.capitalize()}: {name}, 1000 minus 14", trend, gain
        yield "3.3", f"Double-Rastrigin: {name} at best", Stated("< 0.03", 0, 0.03), found.best(optimizer)
        yield "3.3", f"Double-Rastrigin: {name} minus prediction", CLOSE, _surprise(found, optimizer)
        yield _printed(found, "3.3", f"Double-Rastrigin, restarts: {name} {size}", restarted)


def _dynamic_populations(found: Evidence) -> Iterator[Claim]:
    grid = found.grid
    loss = found.gap(grid.by_population("rastrigin", "d-csa-es"), grid.by_population("rastrigin", "csa-es"))
    yield "4", "Rastrigin: D-CSA-ES minus CSA-ES", BELOW_ZERO, loss
    for which, settings in (
        ("s=0.7: D-CSA-ES, any λmax,", grid.by_population("double-sphere", "d-csa-es")),
        ("s<1: D-CSA-ES 500", [row for row in grid.by_size("d-csa-es", 500) if row.s < 1]),
        ("s>1: D-CSA-ES 500", [row for row in grid.by_size("d-csa-es", 500) if row.s > 1]),
    ):
        yield "4", f"Double-sphere, {which} minus funnel share", SMALL, found.excess_over_share(settings)
    ratio = _over(found.best("d-csa-es"), found.best("csa-es", "cma-es"))
    yield "4", "Double-Rastrigin: best D-CSA-ES over best other", Stated("10", 10, 10, is_figure=True), ratio
    yield "4", "Double-Rastrigin: D-CSA-ES minus prediction", CLOSE, _surprise(found, "d-csa-es")
    peak = found.best("d-csa-es", restarts=True)
    yield "4", "Double-Rastrigin, restarts: D-CSA-ES at best", _about(PEAK_WITH_RESTARTS), peak


def _surprise(found: Evidence, optimizer: str) -> Estimate:
    settings = found.grid.by_population("double-rastrigin", optimizer)
    return _minus(found.rate(*settings), _mean([found.predicted(setting) for setting in settings]))
