"""Kauffman's NK landscapes."""

from types import ModuleType

import numpy as np

from plopnet.arrays import Array, Floats, offsets_of
from plopnet.compute import nk
from plopnet.landscapes.problems.arguments import Arguments
from plopnet.landscapes.problems.base import IntegerProblem
from plopnet.landscapes.spaces.sequences import Sequences

MAX_BITS = 4096
WORD = 64
BLOCK_BITS = 14


class NK(IntegerProblem):
    """The mean of N contributions, each uniform on [0, 1) and set by its own bit and K others."""

    sampler = "wang-landau"  # as in Khor (2012)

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

    def evaluate_range(self, start: int, stop: int) -> Floats:
        keys, masks = self.data.keys, self.data.weights.sum(axis=1)
        size = 1 << min((stop - start).bit_length(), len(keys), BLOCK_BITS)
        fitness = np.empty(stop - start)
        for first in range(start - start % size, stop, size):
            scores = nk.block_scores(keys, masks, first, size)[max(start - first, 0) : stop - first]
            np.divide(scores, self.divisor, out=fitness[max(first - start, 0) :][: len(scores)])
        return fitness


def _instance(keys: Array, inputs: Array) -> nk.Instance:
    n, width = inputs.shape
    # Where a point fits in a word, a site's pattern is the point's number under a mask.
    shifts = n - 1 - inputs if n <= WORD else np.tile(np.arange(width), (n, 1))
    weights = np.uint64(1) << shifts.astype(np.uint64)
    by_bit = np.argsort(inputs.ravel(), kind="stable")
    starts = offsets_of(np.bincount(inputs.ravel()))
    readers = (by_bit // width).astype(np.uint32)
    return nk.Instance(keys, inputs.astype(np.uint32), weights, starts, readers, weights.ravel()[by_bit])
