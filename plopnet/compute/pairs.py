"""Search results as row × 2³² + id, which kernels may list in any order."""

import numpy as np

from plopnet.arrays import Offsets, Ragged, offsets_of

ID_BITS = 0xFFFFFFFF


def by_row(parts: list[Offsets], rows: int) -> Ragged:
    """Each row's ids in ascending order."""
    pairs = np.concatenate([np.empty(0, np.int64), *parts])
    pairs.sort()
    return Ragged(offsets_of(np.bincount(pairs >> 32, minlength=rows)), pairs.astype(np.int32))
