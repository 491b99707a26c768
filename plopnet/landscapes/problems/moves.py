"""The moves of each kind of space, in the form that kernels take."""

import numpy as np

from plopnet.arrays import Array
from plopnet.compute.movesets import REVERSE, SHIFT, SWAP, Moves
from plopnet.errors import PlopnetError
from plopnet.landscapes.spaces import Space
from plopnet.landscapes.spaces.permutations import Assignments, Tours
from plopnet.landscapes.spaces.sequences import Sequences
from plopnet.landscapes.spaces.vectors import Vectors

__all__ = ["GRID", "Moves", "moves_of"]

GRID = 2**30  # a walker in a box moves on a grid with this many positions along each coordinate
STRIDES = np.geomspace(GRID / 3, GRID / 1000, 64).astype(np.int32)


def moves_of(space: Space) -> Moves:
    match space:
        case Sequences():
            sites, shifts = np.nonzero(np.arange(1, space.levels.max()) < space.levels[:, None])
            return _moves(SHIFT, sites, shifts + 1, space.levels)
        case Vectors():
            free = np.flatnonzero(np.less(space.lower, space.upper))
            sites, shifts = np.meshgrid(free, np.append(STRIDES, GRID - STRIDES))
            return _moves(SHIFT, sites.ravel(), shifts.ravel(), np.full(space.dimension, GRID))
        case Assignments():
            first, second = np.triu_indices(space.length, 1)
            return _moves(SWAP, first, second, np.full(space.length, space.length))
        case Tours():
            first, last = np.triu_indices(space.length - 1, 1)
            useful = last - first < space.length - 2  # turning all but one city round changes nothing
            return _moves(REVERSE, first[useful] + 1, last[useful] + 1, np.full(space.length, space.length))
    raise PlopnetError(f"A function cannot be sampled on {space}. Use sequences, a box or permutations.")


def _moves(kind: int, first: Array, second: Array, levels: Array) -> Moves:
    return Moves(kind, np.stack([first, second], axis=1, dtype=np.int32), levels.astype(np.int32))
