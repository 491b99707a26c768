"""Kauffman's NK landscapes."""

from types import ModuleType

import numpy as np

from plopnet.arrays import Array, offsets_of
from plopnet.compute import nk
from plopnet.landscapes.problems.arguments import Arguments
from plopnet.landscapes.problems.base import IntegerProblem
from plopnet.landscapes.spaces.sequences import Sequences

MAX_BITS = 4096
WORD = 64


class NK(IntegerProblem):
    """The mean of N contributions, each uniform on [0, 1) and set by its own bit and K others."""

    def __init__(self, arguments: Arguments) -> None:
        n = arguments.integer("n", 1, MAX_BITS)
        k = arguments.integer("k", 0, min(n, WORD) - 1)
        generator = np.random.default_rng(arguments.integer("seed", 0, 2**63 - 1, default=0))
        adjacent = arguments.choice("neighbours", ("random", "adjacent"), shown=False) == "adjacent"
        super().__init__(Sequences.bits(n), arguments.spec)
        keys = generator.integers(0, 2**64, n, np.uint64)
        gaps = [np.arange(k) if adjacent else generator.choice(n - 1, k, replace=False) for _ in range(n)]
        inputs = (np.arange(n)[:, None] + np.insert(np.array(gaps) + 1, 0, 0, axis=1)) % n
        self.divisor = n << nk.BITS
        self.data = _instance(keys, inputs)

    @property
    def kernels(self) -> ModuleType:
        return nk

    def scores(self, points: Array) -> Array:
        if points.shape[1] > WORD:
            return super().scores(points)
        return nk.word_scores(self.data.keys, self.data.weights.sum(axis=1), np.ascontiguousarray(points))


def _instance(keys: Array, inputs: Array) -> nk.Instance:
    n, width = inputs.shape
    shifts = inputs if n <= WORD else np.tile(np.arange(width), (n, 1))
    weights = np.uint64(1) << shifts.astype(np.uint64)
    by_bit = np.argsort(inputs.ravel(), kind="stable")
    starts = offsets_of(np.bincount(inputs.ravel()))
    readers = (by_bit // width).astype(np.uint32)
    return nk.Instance(keys, inputs.astype(np.uint32), weights, starts, readers, weights.ravel()[by_bit])
