"""Array types shared by every layer. Importing this does not import numba."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]


def offsets_of(lengths: Array) -> Offsets:
    """Where each of some consecutive rows starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


@dataclass(frozen=True)
class Ragged:
    """Rows of unequal length: row i is `values[offsets[i]:offsets[i + 1]]`."""

    offsets: Offsets
    values: Array

    @classmethod
    def join(cls, parts: Sequence[tuple[Array, Array]]) -> Self:
        """Join consecutive chunks, each given as (row lengths, values)."""
        if not parts:
            return cls(np.zeros(1, np.int64), np.empty(0, np.int32))
        lengths, values = zip(*parts, strict=True)
        return cls(offsets_of(np.concatenate(lengths)), np.concatenate(values))

    @classmethod
    def collect(cls, parts: Iterable[tuple[Array, Array]], expected: int) -> Self:
        """Like `join` for ids, but never holds the chunks as well. Unused room costs no real memory."""
        values, used, lengths = np.empty(expected, np.int32), 0, [np.empty(0, np.int32)]
        for part_lengths, part in parts:
            if used + len(part) > len(values):
                values, full = np.empty(2 * (used + len(part)), np.int32), values
                values[:used] = full[:used]
            values[used : used + len(part)] = part
            used += len(part)
            lengths.append(part_lengths)
        return cls(offsets_of(np.concatenate(lengths)), values[:used])

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> Array:
        return self.values[self.offsets[row] : self.offsets[row + 1]]

    @property
    def lengths(self) -> Offsets:
        return np.diff(self.offsets)

    @property
    def rows(self) -> Ids:
        """The row of each value."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)


@dataclass(frozen=True)
class Links:
    """Each point's nearest fitter points, in ascending order, and their common distance (0 if none)."""

    targets: Ragged
    out_step: Floats
