"""The chance that a peak stands against each missing neighbour, calibrated on rows hidden in turn."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from plopnet.analysis.confidence.averages import Averages, neighbour_sums
from plopnet.analysis.confidence.interactions import Interactions
from plopnet.analysis.confidence.odds import fit_weights, log_chances
from plopnet.analysis.confidence.pairs import DecidedPairs, OpenPairs
from plopnet.analysis.confidence.scales import Scale
from plopnet.analysis.numbers import spearman
from plopnet.arrays import Array, Floats, Ids
from plopnet.compute.codes import encode
from plopnet.compute.parallel import map_spans, spans, thread_count, threads
from plopnet.landscapes.landscape import Landscape

Item = TypeVar("Item")
Result = TypeVar("Result")
Regression = Interactions | Averages

MAX_CELLS = 2**24
CELLS_PER_ROW = 64
THREADED_CELLS = 2**21  # a larger solve would keep a thread from stopping at Ctrl-C
LOTS = 16  # rows are hidden a lot at a time
ENOUGH_UPSETS = 500
MAX_TRIAL_ROWS = 4_000
PRIOR_WEIGHTS = np.array([2.0, 0.5, 0.0, 0.0, 0.0])  # about a normal error, with heavier tails


@dataclass(frozen=True)
class Chances:
    log_chance: Floats  # per open pair, that the unmeasured point is no fitter
    height: Floats  # predicted, per unmeasured point
    source: str


def estimate_chances(landscape: Landscape, pairs: OpenPairs, decided: DecidedPairs, seed: int) -> Chances:
    lots = np.random.default_rng(seed).permutation(len(landscape))
    levels = _grid(landscape, pairs.points)
    large = levels is not None and math.prod(levels.tolist()) > THREADED_CELLS
    with threads(1 if large else thread_count()):
        scale, regression = _best_regression(landscape, levels, lots)
        decided, predicted = _predict_hidden(regression, decided, lots % LOTS)
    guessed = regression.unmeasured(pairs.points)
    error = math.sqrt((np.square(predicted - scale.scores[decided.rivals]).sum() + 1e-4) / len(predicted))
    describe = functools.partial(_features, landscape, scale, error)
    weights = fit_weights(describe(decided.peaks, predicted, decided.rivals), decided.stands, PRIOR_WEIGHTS)
    return Chances(
        log_chances(describe(pairs.peaks, guessed[pairs.rivals], None), weights),
        scale.height(guessed),
        f"{regression.description}, fitted to {scale.name}",
    )


def _grid(landscape: Landscape, unmeasured: Array) -> Ids | None:
    """Each column's number of levels, if the space is their product and is worth holding in memory."""
    size = landscape.space.size
    if size is None or size > min(MAX_CELLS, CELLS_PER_ROW * len(landscape)) or unmeasured.dtype.kind == "f":
        return None
    levels = np.maximum(_highest(landscape.points), _highest(unmeasured)).astype(np.int32) + 1
    return levels if math.prod(levels.tolist()) == size else None


def _highest(points: Array) -> Array:
    return np.ascontiguousarray(points.T).max(axis=1)


def _best_regression(landscape: Landscape, levels: Ids | None, lots: Array) -> tuple[Scale, Regression]:
    """Regress on both scales, and keep the one that puts hidden rows in better order."""
    trial = np.flatnonzero(lots <= min(len(lots) // LOTS, MAX_TRIAL_ROWS)).astype(np.int32)

    def attempt(scale: Scale) -> tuple[float, Scale, Regression]:
        regression: Regression
        if levels is None:
            regression = Averages(landscape, scale.scores)
        else:
            regression = Interactions(levels, encode(landscape.points, levels), scale.scores)
        return spearman(regression.hidden(trial), scale.scores[trial]) or 0.0, scale, regression

    return max(_each("Fitting the table", attempt, Scale.both(landscape)), key=lambda tried: tried[0])[1:]


def _predict_hidden(
    regression: Regression, decided: DecidedPairs, lots: Array
) -> tuple[DecidedPairs, Floats]:
    """Hide as many lots of rivals as calibration needs. Returns their pairs, and the rivals' predictions."""
    needed = math.ceil(LOTS * ENOUGH_UPSETS / max(np.count_nonzero(~decided.stands), ENOUGH_UPSETS))
    lot = lots[decided.rivals]
    decided = decided.where((lot < needed) & (lot != lots[decided.peaks]))  # a real peak is never hidden
    rivals = np.unique(decided.rivals)
    groups = [rivals[lots[rivals] == number] for number in np.unique(lots[rivals])]
    predicted = np.zeros(len(lots))
    for ids, values in zip(groups, _each("Predicting hidden rows", regression.hidden, groups), strict=True):
        predicted[ids] = values
    return decided, predicted[decided.rivals]


def _features(
    landscape: Landscape, scale: Scale, error: float, peaks: Ids, predicted: Floats, hidden: Ids | None
) -> Floats:
    """A peak's lead over the prediction (also damped, for heavy tails), its score and its surroundings."""
    ids, rows = np.unique(peaks, return_inverse=True)
    lead = (scale.bar(landscape.height[ids], landscape.tolerance)[rows] - predicted) / error
    sums, counts = (each[rows] for each in neighbour_sums(landscape.index.neighbours(ids), scale.scores))
    if hidden is not None:
        sums, counts = sums - scale.scores[hidden], counts - 1
    return np.array([np.arcsinh(lead), lead, scale.scores[peaks], sums / (counts + 1), np.ones(len(peaks))])


def _each(label: str, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return map_spans(label, lambda start, _stop: work(items[start]), spans(len(items), 1))
