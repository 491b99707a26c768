"""A space's moves as plain arrays. Importing this does not import numba."""

from typing import NamedTuple

from plopnet.arrays import Ids

SHIFT = 0  # (site, amount): add to the site's symbol, wrapping round at its number of levels
SWAP = 1  # (place, place): exchange two items
REVERSE = 2  # (first place, last place): turn a stretch of a tour round


class Moves(NamedTuple):
    kind: int
    pairs: Ids  # one row per move; every move is open to every point, and has its inverse in the set
    levels: Ids  # per site, how many values it can take

    def only(self, start: int, stop: int) -> "Moves":
        return Moves(self.kind, self.pairs[start:stop], self.levels)
