"""The chance that a peak stands against each missing neighbour, calibrated on rows hidden in turn."""

import math
from dataclasses import dataclass

import numpy as np

from plopnet.analysis.confidence.averages import Averages, neighbour_sums
from plopnet.analysis.confidence.interactions import Interactions
from plopnet.analysis.confidence.odds import fit_weights, log_chances
from plopnet.analysis.confidence.pairs import DecidedPairs, OpenPairs, Pairs
from plopnet.analysis.confidence.scales import Scale
from plopnet.analysis.numbers import scaled
from plopnet.arrays import Array, Floats, Ids, Ragged
from plopnet.compute.parallel import map_spans, spans, thread_count, threads
from plopnet.landscapes.landscape import Landscape

MAX_CELLS = 2**24
CELLS_PER_ROW = 64
MAX_LEVELS = 64  # of one site, whose contrasts take time in the cube of that
THREADED_CELLS = 2**21  # a larger fit would keep a thread from stopping at Ctrl-C
LEANING = 0.5  # a spread leans towards the regression's error as if by so many more neighbours
# Until the table says otherwise, both regressions count alike, and their errors are about normal.
PRIOR_WEIGHTS = np.array([1.0, 0.25, 1.0, 0.25] + [0.0] * 7)


@dataclass(frozen=True)
class Chances:
    log_chance: Floats  # per open pair, that the rival is no fitter
    fitness: Floats  # predicted, per unmeasured point


@dataclass(frozen=True)
class Forecast:
    """What one regression says of each distinct rival."""

    scale: Scale
    hidden: Floats
    unmeasured: Floats
    error: float  # of the hidden ones

    def lead(self, pairs: Pairs, fitter: Ids) -> Floats:
        """By how many errors each peak, which has so many fitter points, tops its rival's prediction."""
        predicted = self.hidden if isinstance(pairs, DecidedPairs) else self.unmeasured
        return (self.scale.bar(fitter) - predicted[pairs.rivals]) / self.error


def estimate_chances(
    landscape: Landscape, pairs: OpenPairs, decided: DecidedPairs, levels: Ids | None
) -> Chances:
    """`levels` are those of the space's grid, if it has one."""
    forecasts = _forecasts(landscape, pairs, decided, levels)
    weights = fit_weights(_features(landscape, decided, forecasts), decided.stands, PRIOR_WEIGHTS)

    def misfit(forecast: Forecast) -> float:
        found, true = scaled(
            np.array([forecast.scale.fitness(forecast.hidden, landscape), landscape.fitness[decided.ids]])
        )
        return np.abs(found - true).sum()

    best = min(forecasts, key=misfit)
    return Chances(
        log_chances(_features(landscape, pairs, forecasts), weights),
        best.scale.fitness(best.unmeasured, landscape),
    )


def _forecasts(
    landscape: Landscape, pairs: OpenPairs, decided: DecidedPairs, levels: Ids | None
) -> list[Forecast]:
    def forecast(scale: Scale) -> Forecast:
        regression: Interactions | Averages
        if levels is None:
            regression = Averages(landscape, scale.scores)
        else:
            regression = Interactions(levels, landscape.points, scale.scores)
        hidden = np.empty(len(decided.ids))
        for lot in np.unique(decided.lots):
            hidden[decided.lots == lot] = regression.hidden(decided.ids[decided.lots == lot])
        squares = np.square(hidden - scale.scores[decided.ids])[decided.rivals]
        return Forecast(scale, hidden, regression.unmeasured(pairs), math.sqrt(squares.mean() + 1e-6))

    scales = Scale.both(landscape)
    with threads(1 if levels is not None and levels.prod() > THREADED_CELLS else thread_count()):
        return map_spans("Predicting missing rows", lambda n, _: forecast(scales[n]), spans(len(scales), 1))


def grid_levels(landscape: Landscape, unmeasured: Array) -> Ids | None:
    """Each column's number of levels, if the space is their product and is worth holding in memory."""
    size = landscape.space.size
    if size is None or size > min(MAX_CELLS, CELLS_PER_ROW * len(landscape)):
        return None
    levels = np.maximum(_highest(landscape.points), _highest(unmeasured)).astype(np.int32) + 1
    return levels if math.prod(levels.tolist()) == size and levels.max() <= MAX_LEVELS else None


def _highest(points: Array) -> Array:
    return np.ascontiguousarray(points.T).max(axis=1)


def _features(landscape: Landscape, pairs: Pairs, forecasts: list[Forecast]) -> Floats:
    """What is known of each pair, a row per weight."""
    bell, top_heavy = forecasts
    fitter = landscape.fitter[pairs.peaks]
    first, second, bar = bell.lead(pairs, fitter), top_heavy.lead(pairs, fitter), bell.scale.bar(fitter)
    spread = _spread(pairs.near, top_heavy)[pairs.rivals]
    leads = np.arcsinh(first), first, np.arcsinh(second), second  # damped too, as errors have heavy tails
    peak = bar, bar * bar / 4, _around_peaks(landscape, pairs, bell.scale.scores)
    rival = np.arcsinh(second / spread), np.log(spread), np.log1p(_allies(pairs, fitter))
    return np.array([*leads, *peak, *rival, np.ones(len(bar))])


def _spread(near: Ragged, forecast: Forecast) -> Floats:
    """The standard deviation of each row's scores, in errors."""
    scores, counts = forecast.scale.scores / forecast.error, near.lengths
    squares = neighbour_sums(near, scores * scores) - neighbour_sums(near, scores) ** 2 / counts
    return np.sqrt((squares + LEANING) / (counts - 1 + LEANING))


def _around_peaks(landscape: Landscape, pairs: Pairs, scores: Floats) -> Floats:
    """The mean score of the peak's measured neighbours, but for the rival."""
    ids, rows = np.unique(pairs.peaks, return_inverse=True)
    near = landscape.index.neighbours(ids)
    sums, counts = neighbour_sums(near, scores)[rows], near.lengths[rows]
    if isinstance(pairs, DecidedPairs):
        sums, counts = sums - scores[pairs.ids[pairs.rivals]], counts - 1
    return sums / (counts + 1)


def _allies(pairs: Pairs, fitter: Ids) -> Array:
    """How many of the rival's measured neighbours are fitter than the peak."""
    keys = np.sort((pairs.near.rows.astype(np.int64) << 32) + pairs.near.values)
    return (
        np.searchsorted(keys, (pairs.rivals.astype(np.int64) << 32) + fitter)
        - pairs.near.offsets[pairs.rivals]
    )
