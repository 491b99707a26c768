"""Which peaks of an incomplete table are real: each one's chance of being a local optimum of the space."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from plopnet.analysis.confidence.chances import estimate_chances, grid_levels
from plopnet.analysis.confidence.pairs import count_moves, decided_pairs, open_pairs
from plopnet.analysis.confidence.suggestions import SUGGESTIONS, suggest
from plopnet.analysis.numbers import spread_ids
from plopnet.arrays import Floats, Ids
from plopnet.landscapes.landscape import Landscape

LEAST_COVERAGE = 0.05
LEAST_COVERAGE_OFF_GRID = 0.25  # means of few neighbours let too many false peaks stand
LEAST_PAIRS = 10
# The measured neighbours of a missing point, against those of a hidden one. At random, they are as many.
LEAST_SUPPORT, EVEN_SUPPORT = 0.25, 0.9
SURVEYED_PEAKS = 64


@dataclass(frozen=True)
class Confidence:
    values: Floats | None  # per PLOP; None where the data cannot support an estimate
    method: str  # how the values came about, or why there are none
    to_measure: pa.Table = field(default_factory=lambda: pa.Table.from_batches([], SUGGESTIONS))


def estimate_confidence(landscape: Landscape, plops: Ids, seed: int = 0) -> Confidence:
    """Estimate from a discrete sample alone. The seed sets which rows are hidden together."""
    unbeaten = np.isin(plops, landscape.local_optima, kind="table")
    exact = Confidence(unbeaten.astype(np.float64), "certain: every neighbour of every peak is measured")
    if landscape.complete or not unbeaten.any():
        return exact
    peaks = np.unique(plops[unbeaten]).astype(np.int32)
    coverage = _coverage(landscape, peaks)
    too_thin = _no_estimate(f"only {coverage:.2%} of the peaks' neighbours are measured")
    if coverage < LEAST_COVERAGE:
        return too_thin
    pairs = open_pairs(landscape, peaks)
    if not len(pairs.peaks):
        return exact
    if not landscape.fitter[-1]:
        return _no_estimate("no point is fitter than another")
    decided = decided_pairs(landscape, seed)
    if len(decided.peaks) < LEAST_PAIRS:
        return _no_estimate("the table has too few pairs of neighbours to test one on")
    if pairs.support < LEAST_SUPPORT * decided.support:
        return _no_estimate("the missing neighbours lie beyond the edge of what was measured")
    levels = grid_levels(landscape, pairs.points)
    if levels is None and coverage < LEAST_COVERAGE_OFF_GRID:
        return too_thin
    chances = estimate_chances(landscape, pairs, decided, levels)
    by_id = np.exp(np.bincount(pairs.peaks, chances.log_chance, len(landscape)))
    method = _method(levels is not None, pairs.support >= EVEN_SUPPORT * decided.support)
    return Confidence(by_id[plops] * unbeaten, method, suggest(landscape, pairs, chances, by_id[pairs.peaks]))


def _method(on_grid: bool, even: bool) -> str:
    if not on_grid:
        return "rough: missing rows are predicted from their neighbours alone"
    if not even:
        return "rough: missing rows are predicted by regression, but they lie in clusters"
    return "estimated: missing rows are predicted by regression, calibrated on hidden ones"


def _no_estimate(reason: str) -> Confidence:
    return Confidence(None, f"none: {reason}")


def _coverage(landscape: Landscape, peaks: Ids) -> float:
    """The measured share of the neighbours of some peaks of every height."""
    ids = peaks[spread_ids(len(peaks), SURVEYED_PEAKS)]
    moves = sum(count_moves(landscape.space, landscape.points[peak]) for peak in ids)
    return len(landscape.index.neighbours(ids).values) / moves
