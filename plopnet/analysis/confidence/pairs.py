"""Pairs of a peak and one neighbour: those that the table leaves open, and those that it has decided."""

from dataclasses import dataclass

import numpy as np

from plopnet import progress
from plopnet.analysis.numbers import spread_ids
from plopnet.arrays import Array, Ids, Ragged, offsets_of
from plopnet.compute.parallel import spans
from plopnet.landscapes.landscape import Landscape
from plopnet.landscapes.spaces import Space
from plopnet.landscapes.spaces.sequences import Sequences

PEAKS_PER_CHUNK = 2048
MAX_DECIDED_PEAKS = 40_000


@dataclass(frozen=True)
class OpenPairs:
    """Peak `peaks[i]` borders the unmeasured point `points[rivals[i]]`."""

    peaks: Ids
    rivals: Array
    points: Array


@dataclass(frozen=True)
class DecidedPairs:
    """Point `peaks[i]` would pass for a peak if its measured neighbour `rivals[i]` were missing."""

    peaks: Ids
    rivals: Ids
    stands: Array  # whether the rival is no fitter

    def where(self, chosen: Array) -> "DecidedPairs":
        return DecidedPairs(self.peaks[chosen], self.rivals[chosen], self.stands[chosen])


def open_pairs(landscape: Landscape, peaks: Ids) -> OpenPairs:
    space = landscape.space
    owners, found = [], []
    with progress.task("Listing missing neighbours", len(peaks)) as advance:
        for start, stop in spans(len(peaks), PEAKS_PER_CHUNK):
            ids = peaks[start:stop]
            moves = all_moves(space, landscape.points[ids])
            near = landscape.points[landscape.index.neighbours(ids).values]
            missing = ~_among(space.keys(moves.values), space.keys(near))
            owners.append(ids[moves.rows[missing]])
            found.append(moves.values[missing])
            advance(len(ids))
    points = np.concatenate(found)
    _, firsts, rivals = np.unique(space.keys(points), return_index=True, return_inverse=True)
    return OpenPairs(np.concatenate(owners), rivals, points[firsts])


def decided_pairs(landscape: Landscape) -> DecidedPairs:
    """Each local optimum with each neighbour, and each point that has one fitter neighbour with that one."""
    near_peak = landscape.links.targets.lengths == 1
    near_peak[landscape.local_optima] = True
    # A floor of dead variants is full of local optima, but nothing climbs to them, so none is a PLOP.
    ids = np.flatnonzero(near_peak[: landscape.fitter[-1]]).astype(np.int32)
    ids = ids[spread_ids(len(ids), MAX_DECIDED_PEAKS)]
    neighbours = landscape.index.neighbours(ids)
    rows = neighbours.rows
    pairs = DecidedPairs(ids[rows], neighbours.values, neighbours.values >= landscape.fitter[ids[rows]])
    beaten = np.bincount(rows[~pairs.stands], minlength=len(ids)) > 0
    return pairs.where(~pairs.stands | ~beaten[rows])


def all_moves(space: Space, points: Array) -> Ragged:
    """Each point's neighbours, measured or not."""
    if not isinstance(space, Sequences):
        moves = [space.moves(point) for point in points]
        return Ragged(offsets_of(np.array([len(each) for each in moves])), np.concatenate(moves))
    # Dense tables of sequences have too many peaks for a call each. The origin's moves serve for all.
    origin = space.moves(np.zeros_like(points[0]))
    rows, sites = np.nonzero(origin)
    moved = np.repeat(points[:, None], len(origin), axis=1)
    moved[:, rows, sites] = (points[:, sites].astype(np.int32) + origin[rows, sites]) % space.levels[sites]
    return Ragged(np.arange(len(points) + 1) * len(origin), moved.reshape(-1, points.shape[1]))


def _among(keys: Array, others: Array) -> Array:
    if not len(others):
        return np.zeros(len(keys), bool)
    others = np.sort(others)
    return others[np.minimum(np.searchsorted(others, keys), len(others) - 1)] == keys
