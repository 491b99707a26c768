"""Which peaks of an incomplete table are real: each one's chance of being a local optimum of the space."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from plopnet.analysis.confidence.chances import Chances, estimate_chances
from plopnet.analysis.confidence.pairs import OpenPairs, count_moves, decided_pairs, open_pairs
from plopnet.analysis.numbers import spread_ids
from plopnet.arrays import Floats, Ids
from plopnet.arrow import to_arrow
from plopnet.landscapes.landscape import Landscape

LEAST_COVERAGE = 0.05
LEAST_PAIRS = 10
SURVEYED_PEAKS = 64
DOUBTFUL = (0.01, 0.99)
MAX_SUGGESTIONS = 1_000

SUGGESTIONS = pa.schema(
    {
        "point": pa.large_string(),
        "predicted_fitness": pa.float64(),
        "doubtful_peaks": pa.int64(),
        "value": pa.float64(),
    }
)


@dataclass(frozen=True)
class Confidence:
    values: Floats | None  # per PLOP; None where the data cannot support an estimate
    method: str  # one sentence: how the values came about, or why there are none
    to_measure: pa.Table = field(default_factory=lambda: pa.Table.from_batches([], SUGGESTIONS))


def estimate_confidence(landscape: Landscape, plops: Ids, seed: int = 0) -> Confidence:
    """Estimate from a discrete sample alone. The seed sets the order in which rows are hidden."""
    unbeaten = np.isin(plops, landscape.local_optima, kind="table")
    exact = Confidence(unbeaten.astype(np.float64), "Exact: every neighbour of every peak is measured.")
    if landscape.complete or not unbeaten.any():
        return exact
    peaks = np.unique(plops[unbeaten]).astype(np.int32)
    coverage = _coverage(landscape, peaks)
    if coverage < LEAST_COVERAGE:
        return _no_estimate(f"only {coverage:.2%} of the peaks' neighbours are measured")
    pairs = open_pairs(landscape, peaks)
    if not len(pairs.peaks):
        return exact
    if not landscape.fitter[-1]:
        return _no_estimate("no point is fitter than another")
    decided = decided_pairs(landscape, seed)
    if len(decided.peaks) < LEAST_PAIRS:
        return _no_estimate("the table has too few pairs of neighbours to test one on")
    chances = estimate_chances(landscape, pairs, decided)
    by_id = np.exp(np.bincount(pairs.peaks, chances.log_chance, len(landscape)))
    return Confidence(
        by_id[plops] * unbeaten,
        f"Estimated by {chances.source} and calibrated on hidden rows.",
        _suggest(landscape, pairs, chances, by_id[pairs.peaks]),
    )


def _no_estimate(reason: str) -> Confidence:
    return Confidence(None, f"No estimate: {reason}.")


def _coverage(landscape: Landscape, peaks: Ids) -> float:
    """The measured share of the neighbours of some peaks of every height."""
    ids = peaks[spread_ids(len(peaks), SURVEYED_PEAKS)]
    moves = sum(count_moves(landscape.space, landscape.points[peak]) for peak in ids)
    return len(landscape.index.neighbours(ids).values) / moves


def _suggest(landscape: Landscape, pairs: OpenPairs, chances: Chances, confidence: Floats) -> pa.Table:
    """A point's value is the variance in the number of real peaks that measuring it would remove."""
    # With chance q the peak stands and its confidence becomes c / q; otherwise it becomes 0.
    chance = np.exp(chances.log_chance)
    settled = confidence * (1 - chance) * np.divide(confidence, chance, out=chance * 0, where=chance > 0)
    value = np.bincount(pairs.rivals, settled)
    doubtful = (DOUBTFUL[0] < confidence) & (confidence < DOUBTFUL[1])
    borders = np.bincount(pairs.rivals[doubtful], minlength=len(value))
    useful = np.flatnonzero(borders)
    best = useful[np.argsort(-value[useful], kind="stable")[:MAX_SUGGESTIONS]]
    numbers = (to_arrow(column) for column in (chances.fitness[best], borders[best], value[best]))
    return pa.Table.from_arrays([landscape.space.format(pairs.points[best]), *numbers], schema=SUGGESTIONS)
