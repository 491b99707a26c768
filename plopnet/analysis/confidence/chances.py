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
from plopnet.arrays import Array, Floats, Ids
from plopnet.compute.parallel import map_spans, spans, thread_count, threads
from plopnet.landscapes.landscape import Landscape

MAX_CELLS = 2**24
CELLS_PER_ROW = 64
MAX_LEVELS = 64  # of one site, whose contrasts take time in the cube of that
THREADED_CELLS = 2**21  # a larger fit would keep a thread from stopping at Ctrl-C
# Until the table says otherwise, both regressions count alike, and their errors are about normal.
PRIOR_WEIGHTS = np.array([1.0, 0.25, 1.0, 0.25, 0.0, 0.0, 0.0, 0.0, 0.0])


@dataclass(frozen=True)
class Chances:
    log_chance: Floats  # per open pair, that the rival is no fitter
    fitness: Floats  # predicted, per unmeasured point
    source: str


@dataclass(frozen=True)
class Forecast:
    """What one regression says of each distinct rival."""

    scale: Scale
    hidden: Floats
    unmeasured: Floats
    error: float  # of the hidden ones


def estimate_chances(landscape: Landscape, pairs: OpenPairs, decided: DecidedPairs) -> Chances:
    forecasts, source = _forecasts(landscape, pairs, decided)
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
        source,
    )


def _forecasts(landscape: Landscape, pairs: OpenPairs, decided: DecidedPairs) -> tuple[list[Forecast], str]:
    levels = _grid(landscape, pairs.points)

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
    with threads(thread_count() if levels is not None and landscape.space.size <= THREADED_CELLS else 1):
        found = map_spans("Predicting missing rows", lambda n, _: forecast(scales[n]), spans(len(scales), 1))
    return found, (Averages if levels is None else Interactions).description


def _grid(landscape: Landscape, unmeasured: Array) -> Ids | None:
    """Each column's number of levels, if the space is their product and is worth holding in memory."""
    size = landscape.space.size
    if size is None or size > min(MAX_CELLS, CELLS_PER_ROW * len(landscape)):
        return None
    levels = np.maximum(_highest(landscape.points), _highest(unmeasured)).astype(np.int32) + 1
    return levels if math.prod(levels.tolist()) == size and levels.max() <= MAX_LEVELS else None


def _highest(points: Array) -> Array:
    return np.ascontiguousarray(points.T).max(axis=1)


def _features(landscape: Landscape, pairs: Pairs, forecasts: list[Forecast]) -> Floats:
    """A peak's lead over each prediction (also damped, for heavy tails), its height and its surroundings."""
    fitter, rows = landscape.fitter[pairs.peaks], []
    for forecast in forecasts:
        predicted = forecast.hidden if isinstance(pairs, DecidedPairs) else forecast.unmeasured
        lead = (forecast.scale.bar(fitter) - predicted[pairs.rivals]) / forecast.error
        rows += [np.arcsinh(lead), lead]
    bell = forecasts[0].scale
    bar, around = bell.bar(fitter), _around_peaks(landscape, pairs, bell.scores)
    return np.array([*rows, bar, bar * bar / 4, around, np.log1p(_allies(pairs, fitter)), np.ones(len(bar))])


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
