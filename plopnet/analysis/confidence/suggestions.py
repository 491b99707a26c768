"""The unmeasured points whose measurement would settle the most."""

import numpy as np
import pyarrow as pa

from plopnet.analysis.confidence.chances import Chances
from plopnet.analysis.confidence.pairs import OpenPairs
from plopnet.arrays import Floats
from plopnet.arrow import to_arrow
from plopnet.landscapes.landscape import Landscape

DOUBTFUL = (0.01, 0.99)
MAX_SUGGESTIONS = 1_000

SUGGESTIONS = pa.schema(
    {
        "point": pa.large_string(),
        "predicted_fitness": pa.float64(),
        "value": pa.float64(),
        "doubtful_peaks": pa.int64(),
        "best_peak": pa.large_string(),
    }
)


def suggest(landscape: Landscape, pairs: OpenPairs, chances: Chances, confidence: Floats) -> pa.Table:
    """A point's value is the variance that measuring it would remove from its peaks' being real."""
    # With chance q the peak stands and its confidence becomes c / q; otherwise it becomes 0.
    chance = np.exp(chances.log_chance)
    settled = confidence * (1 - chance) * np.divide(confidence, chance, out=chance * 0, where=chance > 0)
    value = np.bincount(pairs.rivals, settled)
    doubtful = (DOUBTFUL[0] < confidence) & (confidence < DOUBTFUL[1])
    borders = np.bincount(pairs.rivals[doubtful], minlength=len(value))
    fittest = np.full(len(value), len(landscape), np.int32)
    np.minimum.at(fittest, pairs.rivals[doubtful], pairs.peaks[doubtful])
    useful = np.flatnonzero(borders)
    rows = useful[np.argsort(-value[useful], kind="stable")[:MAX_SUGGESTIONS]]
    points, peaks = map(landscape.space.format, (pairs.points[rows], landscape.points[fittest[rows]]))
    numbers = (to_arrow(column[rows]) for column in (chances.fitness, value, borders))
    return pa.Table.from_arrays([points, *numbers, peaks], schema=SUGGESTIONS)
