"""Pairs of a peak and a rival next to it: those that the table leaves open, and those that it has decided."""

from dataclasses import dataclass

import numpy as np

from plopnet import progress
from plopnet.analysis.numbers import spread_ids
from plopnet.arrays import Array, Ids, Ragged, offsets_of
from plopnet.compute.parallel import spans
from plopnet.landscapes.landscape import Landscape
from plopnet.landscapes.spaces import Space
from plopnet.landscapes.spaces.sequences import Sequences

SYMBOLS_PER_CHUNK = 2**22
MAX_DECIDED_PEAKS = 40_000
LOTS = 6  # rivals are hidden a lot at a time
ENOUGH_UPSETS = 2_000


@dataclass(frozen=True)
class Pairs:
    peaks: Ids
    rivals: Array  # per pair, a row of `near`
    near: Ragged  # each distinct rival's measured neighbours

    @property
    def support(self) -> float:
        """How many measured neighbours a rival has on average, besides its peak."""
        return float(self.near.lengths[self.rivals].mean()) - 1


@dataclass(frozen=True)
class OpenPairs(Pairs):
    """The rivals are unmeasured."""

    points: Array  # per distinct rival


@dataclass(frozen=True)
class DecidedPairs(Pairs):
    """The rivals are measured, and each point would pass for a peak if its rival were not."""

    ids: Ids  # per distinct rival
    lots: Array  # per distinct rival
    stands: Array  # per pair, whether the rival is no fitter


def open_pairs(landscape: Landscape, peaks: Ids) -> OpenPairs:
    space, count = landscape.space, len(landscape)
    owners, points = _missing_neighbours(landscape, peaks)
    _, firsts, rivals = np.unique(space.keys(points), return_index=True, return_inverse=True)
    index = space.index(np.concatenate([landscape.points, points[firsts]]))
    near = index.neighbours(count + np.arange(len(firsts), dtype=np.int32))
    measured = near.values < count
    return OpenPairs(
        owners, rivals, Ragged(offsets_of(measured)[near.offsets], near.values[measured]), points[firsts]
    )


def _missing_neighbours(landscape: Landscape, peaks: Ids) -> tuple[Ids, Array]:
    space = landscape.space
    per_peak = (count_moves(space, landscape.points[0]) + 1) * landscape.points.shape[1]
    owners, found = [], []
    with progress.task("Listing missing neighbours", len(peaks)) as advance:
        for start, stop in spans(len(peaks), SYMBOLS_PER_CHUNK // per_peak + 1):
            ids = peaks[start:stop]
            moves = _all_moves(space, landscape.points[ids])
            near = landscape.points[landscape.index.neighbours(ids).values]
            missing = ~_among(space.keys(moves.values), space.keys(near))
            owners.append(ids[moves.rows[missing]])
            found.append(moves.values[missing])
            advance(len(ids))
    return np.concatenate(owners), np.concatenate(found)


def decided_pairs(landscape: Landscape, seed: int) -> DecidedPairs:
    """As many lots of them as it takes to see enough upsets. The seed deals the rows into lots."""
    peaks, rivals = _decided(landscape)
    stands = rivals >= landscape.fitter[peaks]
    lots = np.random.default_rng(seed).integers(LOTS, size=len(landscape))
    needed = LOTS * ENOUGH_UPSETS / max(int((~stands).sum()), 1)
    kept = (lots[rivals] < needed) & (lots[rivals] != lots[peaks])  # a real peak is never hidden
    ids, rows = np.unique(rivals[kept], return_inverse=True)
    return DecidedPairs(peaks[kept], rows, landscape.index.neighbours(ids), ids, lots[ids], stands[kept])


def _decided(landscape: Landscape) -> tuple[Ids, Ids]:
    """Each local optimum with each neighbour, and each point that has one fitter neighbour with that one."""
    near_peak = landscape.links.targets.lengths == 1
    near_peak[landscape.local_optima] = True
    # A floor of dead variants is full of local optima, but nothing climbs to them, so none is a PLOP.
    ids = np.flatnonzero(near_peak[: landscape.fitter[-1]]).astype(np.int32)
    ids = ids[spread_ids(len(ids), MAX_DECIDED_PEAKS)]
    neighbours = landscape.index.neighbours(ids)
    rows = neighbours.rows
    upset = neighbours.values < landscape.fitter[ids[rows]]
    kept = upset | (np.bincount(rows[upset], minlength=len(ids)) == 0)[rows]
    return ids[rows[kept]], neighbours.values[kept]


def count_moves(space: Space, point: Array) -> int:
    """A long sequence or permutation has too many neighbours to list them only for counting."""
    if isinstance(space, Sequences):
        return int((space.levels - 1).sum())
    return len(space.move_pairs if hasattr(space, "move_pairs") else space.moves(point))


def _all_moves(space: Space, points: Array) -> Ragged:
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
