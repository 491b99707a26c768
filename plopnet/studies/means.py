"""Means with their 95% intervals."""

import math
import statistics
from collections.abc import Iterable
from typing import Any

CONFIDENCE = 0.95


def interval(values: Iterable[float]) -> tuple[float, float, float]:
    """The mean and the ends of its interval by Student's t. One value alone has NaN for both ends."""
    from scipy.special import stdtrit

    numbers = [float(value) for value in values]
    mean = statistics.mean(numbers)
    if len(numbers) < 2:
        return mean, math.nan, math.nan
    error = statistics.stdev(numbers) / math.sqrt(len(numbers))
    margin = float(stdtrit(len(numbers) - 1, (1 + CONFIDENCE) / 2)) * error
    return mean, mean - margin, mean + margin


def estimate(values: Iterable[float | None], share: bool = False) -> dict[str, Any]:
    """The columns `n`, `mean`, `low` and `high` of a tidy table, from those values that are known.

    The interval of a `share` stays between 0 and 1.
    """
    known = [value for value in values if value is not None and math.isfinite(value)]
    mean, low, high = (
        None if math.isnan(end) else end for end in (interval(known) if known else [math.nan] * 3)
    )
    if share and low is not None and high is not None:
        low, high = max(low, 0.0), min(high, 1.0)
    return {"n": len(known), "mean": mean, "low": low, "high": high}
