"""Small statistics that give None, never NaN, where they are not defined."""

import math

import numpy as np

from plopnet.arrays import Array, Floats, Ids


def ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def scaled(values: Array) -> Floats:
    """The values times a power of two that brings them within ±1, so that squares cannot overflow."""
    return np.ldexp(values, -math.frexp(np.abs(values).max())[1], dtype=np.float64)


def centred(values: Array) -> Floats:
    """Scaled values less their mean. Equal values become exactly 0."""
    small = scaled(values)
    small -= small[0]
    return small - small.mean()


def pearson(first: Array, second: Array) -> float | None:
    if len(first) < 2:
        return None
    x, y = centred(first), centred(second)
    correlation = ratio((x * y).sum(), math.sqrt((x * x).sum() * (y * y).sum()))
    return correlation and min(max(correlation, -1.0), 1.0)


def spearman(first: Array, second: Array) -> float | None:
    return pearson(_ranks(first), _ranks(second))


def _ranks(values: Array) -> Floats:
    """Tied values share their mean rank."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - sizes / 2)[group]


def spread_ids(total: int, count: int) -> Ids:
    """All of range(total), or one id from each of `count` equal parts of it. The same on every call."""
    bounds = np.arange(min(count, total) + 1) * total // min(count, total)
    return np.random.default_rng(0).integers(bounds[:-1], bounds[1:]).astype(np.int32)
