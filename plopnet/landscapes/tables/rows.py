"""Rows that hold the same point, and their mean fitness."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from plopnet.arrays import Array, Floats


@dataclass(frozen=True)
class Replicates:
    order: Array  # the rows, by point and then by fitness
    starts: Array  # where in that order each point's rows begin

    @classmethod
    def find(cls, keys: Array, fitness: Floats) -> Self | None:
        """None if every row has a point of its own."""
        if _all_distinct(keys):
            return None
        by_fitness = np.argsort(fitness)  # so that a sum does not depend on the order of the rows
        order = by_fitness[np.argsort(keys[by_fitness], kind="stable")]
        ranked = keys[order]
        return cls(order, np.flatnonzero(np.append(True, ranked[1:] != ranked[:-1])))

    @property
    def firsts(self) -> Array:
        return self.order[self.starts]

    @property
    def counts(self) -> Array:
        return np.diff(self.starts, append=len(self.order))

    def differ_in(self, codes: Array) -> bool:
        return bool((codes[self.order] != np.repeat(codes[self.firsts], self.counts)).any())

    def means(self, fitness: Floats) -> Floats:
        return means_of(fitness[self.order], self.starts)


def means_of(values: Floats, starts: Array) -> Floats:
    """The mean of each ascending run, rounded so that the mean of 0.1 and 0.2 ties with 0.15."""
    counts = np.diff(starts, append=len(values))
    low, high = values[starts], values[starts + counts - 1]
    with np.errstate(all="ignore"):
        means = np.add.reduceat(values / np.repeat(counts, counts), starts)
        scale = 10 ** np.clip(13 - np.floor(np.log10(np.maximum(-low, high))), -1, 23)
        rounded = np.where((scale >= 1) & (scale <= 1e22), np.round(means * scale) / scale, means)
    return np.clip(rounded, low, high)


def count_distinct(columns: list[Array]) -> int:
    """How many different rows some columns of codes make."""
    keys, size = np.zeros(len(columns[0]), np.int64), 1
    for codes in columns:
        levels = int(codes.max()) + 1
        if size * levels >= 2**63:
            values, keys = np.unique(keys, return_inverse=True)
            size = len(values)
        keys, size = keys * levels + codes, size * levels
    keys.sort()
    return 1 + int(np.count_nonzero(keys[1:] != keys[:-1]))


def _all_distinct(keys: Array) -> bool:
    if keys.dtype.kind == "i" and keys.min() >= 0 and keys.max() < 16 * len(keys):  # quicker than sorting
        seen = np.zeros(keys.max() + 1, bool)
        seen[keys] = True
        return np.count_nonzero(seen) == len(keys)
    ranked = np.sort(keys)
    return not (ranked[1:] == ranked[:-1]).any()
