"""Strings of equal length under Hamming distance: bits, DNA, proteins."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from plopnet.arrays import Array, Ids
from plopnet.errors import PlopnetError
from plopnet.landscapes.spaces.base import Index, Space


@dataclass(frozen=True)
class Sequences(Space):
    """A point holds, as uint8, each site's position in that site's alphabet."""

    kind = "sequences"
    alphabets: tuple[str, ...]  # per site, the symbols that occur there

    @classmethod
    def bits(cls, length: int) -> Self:
        return cls(("01",) * length)

    @cached_property
    def levels(self) -> Ids:
        """How many symbols each site has."""
        return np.array([len(alphabet) for alphabet in self.alphabets], np.int32)

    @property
    def size(self) -> int:
        return math.prod(self.levels.tolist())

    def __str__(self) -> str:
        symbols = set().union(*self.alphabets)
        if symbols <= {"0", "1"}:
            return f"{len(self.alphabets)} bits"
        return f"sequences of {len(self.alphabets)} sites over {len(symbols)} symbols"

    def format(self, points: Array) -> pa.Array:
        count, length = points.shape
        symbols = np.array([list(map(ord, site.ljust(self.levels.max()))) for site in self.alphabets])
        if symbols.max() > 127:
            wide = symbols.astype(np.uint32)[np.arange(length), points]
            return pa.array(np.ascontiguousarray(wide).view(f"U{length}").ravel(), pa.large_string())
        letters: bytes | Array
        if len(set(self.alphabets)) == 1:
            letters = points.tobytes().translate(self.alphabets[0].encode().ljust(256))
        else:
            letters = np.ascontiguousarray(symbols.astype(np.uint8)[np.arange(length), points])
        offsets = np.arange(count + 1, dtype=np.int64) * length
        return pa.LargeStringArray.from_buffers(count, pa.py_buffer(offsets), pa.py_buffer(letters))

    def parse(self, text: str) -> Array:
        symbols = text.strip()
        if len(symbols) != len(self.alphabets):
            raise PlopnetError(
                f"{text!r} has {len(symbols)} symbols. Give a point with {len(self.alphabets)}."
            )
        codes = []
        for site, (symbol, alphabet) in enumerate(zip(symbols, self.alphabets, strict=True), 1):
            code = alphabet.find(symbol if symbol in alphabet else symbol.swapcase())
            if code < 0:
                raise PlopnetError(f"{text!r} has {symbol!r} at site {site}. Use one of {alphabet!r} there.")
            codes.append(code)
        return np.array(codes, np.uint8)

    def index(self, points: Array) -> Index:
        from plopnet.landscapes.spaces.sparse_index import sequence_index

        return sequence_index(points, self.levels)

    def keys(self, points: Array) -> Array:
        if self.size >= 2**63:
            return super().keys(points)
        from plopnet.compute.codes import encode

        return encode(points, self.levels)

    def moves(self, point: Array) -> Array:
        sites, symbols = np.nonzero(np.arange(self.levels.max()) < self.levels[:, None])
        changed = symbols != point[sites]
        neighbours = np.tile(point, (changed.sum(), 1))
        neighbours[np.arange(len(neighbours)), sites[changed]] = symbols[changed]
        return neighbours

    def enumerate(self, start: int, stop: int) -> Array:
        from plopnet.compute.codes import decode

        return decode(np.arange(start, stop), self.levels)

    def random(self, generator: np.random.Generator, count: int) -> Array:
        bounds = np.unique(self.levels)  # one bound for all sites is many times quicker
        highest = (bounds[0] if len(bounds) == 1 else self.levels) - 1
        return generator.integers(0, highest, (count, len(self.levels)), np.uint8, endpoint=True)
