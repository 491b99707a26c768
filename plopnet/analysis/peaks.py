"""Which points are PLOPs, and what their neighbours in the sample say of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from plopnet.arrays import Array, Floats, Ids
from plopnet.compute import los, peaks
from plopnet.compute.parallel import spans
from plopnet.landscapes.landscape import Landscape

PEAKS_PER_CHUNK = 2**17


def score_points(landscape: Landscape, score: str, seed: int) -> Floats:
    """Every point's los. It is above 0 exactly for PLOPs."""
    if not landscape.space.discrete:
        # Fig. 1 would mark about 40% of a smooth bowl, so steps are set against the sample's spacing.
        return np.where(landscape.fitter == 0, los.FITTEST_LOS, landscape.isolation)
    return los.los_by_walks(landscape.links, seed) if score == "walks" else los.los_by_links(landscape.links)


@dataclass(frozen=True)
class Peaks:
    """The arrays have one entry per PLOP; the counts are of all local optima, PLOPs or not."""

    plef: Floats  # NaN where no neighbour is in the sample
    local_optimum: Array
    plateau: Ids  # the first point of the plateau, or -1
    strict_count: int
    plateau_count: int

    @classmethod
    def survey(cls, landscape: Landscape, plops: Ids) -> Self:
        optima, fitter = landscape.local_optima, landscape.fitter
        is_optimum = np.zeros(len(landscape), bool)
        is_optimum[optima] = True
        ids = np.sort(np.concatenate([optima, plops[~is_optimum[plops]]]))
        parent = np.arange(ids[-1] + 1, dtype=np.int32)
        above, level, total = np.empty((3, len(ids)), np.int32)
        for start, stop in spans(len(ids), PEAKS_PER_CHUNK):
            chunk = ids[start:stop]
            around = landscape.index.neighbours(chunk)
            above[start:stop], level[start:stop] = peaks.compare_neighbours(
                chunk, around.offsets, around.values, fitter, is_optimum, parent
            )
            total[start:stop] = around.lengths
        first = peaks.roots(parent, ids)
        sizes = np.bincount(first)
        rows = np.searchsorted(ids, plops)
        with np.errstate(invalid="ignore"):
            plef = (total - above)[rows] / total[rows]
        return cls(
            plef,
            is_optimum[plops],
            np.where(sizes[first] > 1, first, -1)[rows],
            int(np.count_nonzero(is_optimum[ids] & (level == 0))),
            int(np.count_nonzero(sizes > 1)),
        )
