"""Reading the neighbours of many points without holding them all."""

from collections.abc import Iterator

import numpy as np

from plopnet import progress
from plopnet.arrays import Ids, Ragged
from plopnet.landscapes.landscape import Landscape

PAIRS_PER_CHUNK = 2**21


def neighbour_chunks(
    landscape: Landscape, label: str, ids: Ids | None = None
) -> Iterator[tuple[int, Ragged]]:
    """For consecutive parts of `ids` (by default, of all points): where it starts, and its neighbours."""
    if ids is None:
        ids = np.arange(len(landscape), dtype=np.int32)
    start, size = 0, PAIRS_PER_CHUNK // 2048 + 1
    with progress.task(label, len(ids)) as advance:
        while start < len(ids):
            neighbours = landscape.index.neighbours(ids[start : start + size])
            yield start, neighbours
            advance(len(neighbours))
            start += size
            size = min(4 * size, size * PAIRS_PER_CHUNK // (len(neighbours.values) + size)) + 1
