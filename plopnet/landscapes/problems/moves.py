"""The moves of each kind of space, in the form that kernels take."""

import numpy as np

from plopnet.arrays import Array
from plopnet.compute.movesets import REVERSE, SHIFT, SWAP, Moves
from plopnet.errors import PlopnetError
from plopnet.landscapes.spaces import Space
from plopnet.landscapes.spaces.permutations import Permutations, Tours
from plopnet.landscapes.spaces.sequences import Sequences
from plopnet.landscapes.spaces.vectors import Vectors

__all__ = ["GRID", "Moves", "moves_of"]

GRID = 2**30  # a walker in a box moves on a grid with this many positions along each coordinate
STRIDES = np.geomspace(GRID / 3, GRID / 1000, 64).astype(np.int32)


def moves_of(space: Space) -> Moves:
    match space:
        case Sequences():
            sites, shifts = np.nonzero(np.arange(1, space.levels.max()) < space.levels[:, None])
            return _shifts(sites, shifts + 1, space.levels)
        case Vectors():
            free = np.flatnonzero(np.less(space.lower, space.upper))
            amounts = np.append(STRIDES, GRID - STRIDES)
            return _shifts(
                np.tile(free, len(amounts)), amounts.repeat(len(free)), np.full(space.dimension, GRID)
            )
        case Permutations():
            kind = REVERSE if isinstance(space, Tours) else SWAP
            return Moves(kind, space.move_pairs, np.full(space.length, space.length, np.int32))
    raise PlopnetError(f"A function cannot be sampled on {space}. Use sequences, a box or permutations.")


def _shifts(sites: Array, amounts: Array, levels: Array) -> Moves:
    return Moves(SHIFT, np.stack([sites, amounts], axis=1, dtype=np.int32), levels.astype(np.int32))
