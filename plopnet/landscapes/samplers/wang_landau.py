"""Adjusted Wang-Landau sampling (Khor 2012, section 2.3): its bins, its schedule and when it stops."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

from plopnet import progress
from plopnet.arrow import table_of
from plopnet.compute.wang_landau import BINS
from plopnet.errors import PlopnetError
from plopnet.landscapes.problems import Problem
from plopnet.landscapes.sample import MAX_POINTS, Sample
from plopnet.landscapes.samplers.density import Offers
from plopnet.landscapes.samplers.options import SamplingOptions
from plopnet.landscapes.samplers.uniform import first_occurrences
from plopnet.landscapes.samplers.walkers import Walk

PAPER_MAX_SIZE = 2**16
PILOT_STEPS = 100
STEPS_PER_CHECK = 1000
STEPS_PER_POINT = 1000  # the default budget, which only a walk that cannot find new points ever reaches
TRACE_GROWTH = 1.02


@dataclass(frozen=True)
class Rules:
    """When to stop. With no `min_size` the size is exact, and flat histograms only lower the factor."""

    max_size: int
    min_size: int | None
    budget: int
    flatness: float
    flats: int
    epsilon: float

    @classmethod
    def of(cls, options: SamplingOptions, size: int, available: int) -> Self:
        least, greatest = None, size
        if options.min_size or options.max_size or options.flats or options.epsilon:
            greatest = options.max_size or max(PAPER_MAX_SIZE, 2 * (options.min_size or 0))
            least = options.min_size or min(greatest, available) // 2
        greatest = min(greatest, available)
        budget = options.budget or STEPS_PER_POINT * max(greatest, 100)
        return cls(
            greatest, least, budget, options.flatness or 0.85, options.flats or 5, options.epsilon or 1e-8
        )


def wang_landau(
    problem: Problem, options: SamplingOptions, size: int, generator: np.random.Generator
) -> Sample:
    rules = Rules.of(options, size, min(problem.space.size or MAX_POINTS, MAX_POINTS))
    spent = _cost_of_known_bins(problem, options)
    budget = rules.budget - spent if options.budget else rules.budget
    walk = Walk(problem, rules.max_size, generator)
    walk.set_bins(options.bin_width or _pilot_width(walk, rules.max_size, budget))
    if spent:
        walk.walker.visits[walk.bins_of(problem.evaluate_space())] = 0
    schedule = _Schedule(walk, rules)
    stopped = schedule.run(budget)
    if options.bin_width and max(walk.walker.visits[[0, -1]]) >= 0:
        raise PlopnetError(f"The fitness spans more than {BINS // 2:,} bins. Raise --bin-width.")
    points, fitness = walk.points, walk.fitness
    if not problem.space.discrete:  # a very narrow box has fewer floats than the walker has positions
        kept = first_occurrences(problem.space, points)
        points, fitness = points[kept], fitness[kept]
    facts = {
        "sample": "wang-landau",
        "evaluations": spent + walk.evaluations,
        "stopped": stopped,
        "flat_histograms": schedule.flats,
    }
    tables = {"trace": schedule.trace, "density": _density(walk, schedule.offers)}
    return Sample(problem.space, points, fitness, problem.minimize, problem, facts, tables)


def _cost_of_known_bins(problem: Problem, options: SamplingOptions) -> int:
    if not options.known_bins:
        return 0
    size = problem.space.size
    if size is None or size > MAX_POINTS or size >= (options.budget or math.inf):
        raise PlopnetError("--known-bins evaluates the whole space, which is too large here. Leave it out.")
    return size


def _pilot_width(walk: Walk, max_size: int, budget: int) -> float:
    """Half of what a move typically changes: the walker cannot be drawn across a bin much wider."""
    walk.advance(min(PILOT_STEPS, budget - 1), max_size)
    changes = np.abs(np.diff(walk.fitness / 2))
    if not changes.any():
        return 1.0
    typical = float(np.median(changes[changes > 0]))
    return float(f"{typical:.0e}")


class _Schedule:
    """Drives a walk, and lowers its modification factor f whenever the histogram is flat."""

    def __init__(self, walk: Walk, rules: Rules) -> None:
        self._walk, self._rules = walk, rules
        self._rows: list[tuple[int, int, int, float]] = []
        self._open = np.flatnonzero(walk.walker.visits >= 0)
        walk.state["open_bins"] = len(self._open)
        walk.state["log_factor"] = 1.0
        self.flats, self.offers = 0, Offers()

    @property
    def trace(self) -> pa.Table:
        evaluations, size, flats, log_factor = map(np.array, zip(*self._rows, strict=True))
        return table_of(evaluations=evaluations, size=size, flats=flats, log_factor=log_factor)

    def run(self, budget: int) -> str:
        """Walk until a rule says stop, and name that rule."""
        walk, rules = self._walk, self._rules
        with progress.task("Sampling", rules.max_size) as advance:
            while not (stopped := self._reason_to_stop(budget)):
                self._record(always=False)
                before = walk.size
                self.offers.add(walk.advance(min(STEPS_PER_CHECK, budget - walk.evaluations), rules.max_size))
                self._update_factor()
                advance(walk.size - before)
        self._record(always=True)
        return stopped

    def _reason_to_stop(self, budget: int) -> str | None:
        walk, rules = self._walk, self._rules
        if walk.size >= rules.max_size or not len(walk.walker.moves.pairs):
            return "size"
        if rules.min_size is not None:
            if self.flats >= rules.flats and walk.size > rules.min_size:
                return "flat histogram"
            if walk.state["log_factor"] < rules.epsilon and walk.size > rules.min_size:
                return "epsilon"
        return "budget" if walk.evaluations >= budget else None

    def _update_factor(self) -> None:
        state, visits, log_density = self._walk.state, self._walk.walker.visits, self._walk.walker.log_density
        if state["open_bins"] > len(self._open):  # a new bin is learnt from the start
            self._open, self.flats = np.flatnonzero(visits >= 0), 0
        counts = visits[self._open]
        if counts.min() >= self._rules.flatness * counts.mean():
            visits[self._open] = 0
            self.flats += 1
        log_density[self._open] -= log_density[self._open].min()  # so a new bin starts level with the rarest
        # Halving alone freezes errors in. The 1/t floor of Belardinelli and Pereyra lets them die out.
        floor = len(self._open) / self._walk.evaluations if self._rules.min_size is None else 0.0
        state["log_factor"] = min(max(0.5**self.flats, floor), 1.0)

    def _record(self, always: bool) -> None:
        """Keep the trace short: a row when the factor drops, or the walk has grown by a share."""
        walk = self._walk
        if not always and self._rows:
            evaluations, _, flats, _ = self._rows[-1]
            if min(flats, 30) == min(self.flats, 30) and walk.evaluations < TRACE_GROWTH * evaluations:
                return
        self._rows.append((walk.evaluations, walk.size, self.flats, float(walk.state["log_factor"])))


def _density(walk: Walk, offers: Offers) -> pa.Table:
    """Per bin, the estimated share of the space (also as a natural log), and the sample's points in it."""
    bins, log_share = offers.log_shares(walk.state["bin"])
    numbers = bins + walk.state["offset"]
    return table_of(
        low=np.where(bins == 0, -np.inf, numbers * walk.state["width"]),
        high=np.where(bins == BINS - 1, np.inf, (numbers + 1) * walk.state["width"]),
        share=np.exp(log_share),
        log_share=log_share,
        points=np.bincount(walk.bins_of(walk.fitness), minlength=BINS)[bins],
    )
