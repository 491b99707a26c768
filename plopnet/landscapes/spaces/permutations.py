"""Permutations: assignments under swap distance, and round trips under edge distance."""

import math
import re
from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plopnet.arrays import Array, Ids
from plopnet.arrow import text_array, to_arrow
from plopnet.errors import PlopnetError
from plopnet.landscapes.spaces.base import Index, Space

MAX_LENGTH = 5_000


@dataclass(frozen=True)
class Permutations(Space):
    """A point holds 0 … length - 1 in some order. Its text counts from 1, as TSPLIB and QAPLIB do."""

    shortest: ClassVar[int]
    length: int

    def __post_init__(self) -> None:
        if not self.shortest <= self.length <= MAX_LENGTH:
            raise PlopnetError(f"Cannot use {self}. Give between {self.shortest} and {MAX_LENGTH:,}.")

    @property
    def dtype(self) -> type:
        return np.uint8 if self.length <= 256 else np.uint16

    @property
    @abstractmethod
    def move_pairs(self) -> Ids:
        """A row per move, with the two places that it concerns."""

    def format(self, points: Array) -> pa.Array:
        names = text_array(map(str, range(1, self.length + 1)))
        offsets = to_arrow(np.arange(len(points) + 1) * self.length)
        rows = pa.LargeListArray.from_arrays(offsets, names.take(to_arrow(points.ravel())))
        return pc.binary_join(rows, text_array(" ")[0])

    def parse(self, text: str) -> Array:
        words = self._words(text)
        for first in (1, 0):
            if sorted(words) == sorted(map(str, range(first, first + self.length))):
                return self.canonical(np.array([[int(word) - first for word in words]]))[0]
        raise PlopnetError(
            f"{text!r} is not a permutation. Give each of 1 to {self.length} once, with spaces between them."
        )

    def _words(self, text: str) -> list[str]:
        words = re.findall(r"[^\s,;()\[\]>→-]+", text)
        return list(words[0]) if len(words) == 1 else words  # single digits need nothing between them

    def canonical(self, points: Array) -> Array:
        return np.ascontiguousarray(points, self.dtype)

    def random(self, generator: np.random.Generator, count: int) -> Array:
        points: Array = np.tile(np.arange(self.length, dtype=self.dtype), (count, 1))
        return self.canonical(generator.permuted(points, axis=1, out=points))


@dataclass(frozen=True)
class Assignments(Permutations):
    """Distance is the least number of swaps that turn one point into another."""

    kind = "assignments"
    shortest = 2

    @property
    def size(self) -> int:
        return math.factorial(self.length)

    def __str__(self) -> str:
        return f"assignments of {self.length} items"

    def index(self, points: Array) -> Index:
        from plopnet.landscapes.spaces.permutation_index import SwapIndex

        return SwapIndex(self, points)

    @property
    def move_pairs(self) -> Ids:
        return np.stack(np.triu_indices(self.length, 1), axis=1, dtype=np.int32)

    def moves(self, point: Array) -> Array:
        first, second = self.move_pairs.T
        neighbours, rows = np.tile(point, (len(first), 1)), np.arange(len(first))
        neighbours[rows, first], neighbours[rows, second] = point[second], point[first]
        return neighbours

    def enumerate(self, start: int, stop: int) -> Array:
        choices, _ = _choices(np.arange(start, stop), self.length)
        return self.canonical(_chosen(choices))


@dataclass(frozen=True)
class Tours(Permutations):
    """Distance is the number of one tour's edges that the other lacks. A move (2-opt) changes two.

    Of a tour's rotations and reversals, the canonical one starts at city 0 towards its lower neighbour.
    """

    kind = "tours"
    shortest = 3

    @property
    def size(self) -> int:
        return math.factorial(self.length - 1) // 2

    def __str__(self) -> str:
        return f"tours of {self.length} cities"

    def index(self, points: Array) -> Index:
        from plopnet.landscapes.spaces.permutation_index import EdgeIndex

        return EdgeIndex(self, points)

    def _words(self, text: str) -> list[str]:
        words = super()._words(text)
        return words[:-1] if words[:1] == words[-1:] else words  # a tour may be written as closed

    def canonical(self, points: Array) -> Array:
        points = super().canonical(points)
        windows = np.lib.stride_tricks.sliding_window_view(np.hstack([points, points]), self.length, axis=1)
        tours = windows[np.arange(len(points)), points.argmin(axis=1)]
        backwards = tours[:, 1] > tours[:, -1]
        tours[backwards, 1:] = tours[backwards, :0:-1]
        return np.ascontiguousarray(tours)

    @property
    def move_pairs(self) -> Ids:
        """The first and last place of each stretch to turn round, bar the one that changes nothing."""
        pairs = np.stack(np.triu_indices(self.length - 1, 1), axis=1, dtype=np.int32) + 1
        return pairs[pairs[:, 1] - pairs[:, 0] < self.length - 2]

    def moves(self, point: Array) -> Array:
        first, last = self.move_pairs.T[:, :, None].astype(np.int16)
        places = np.arange(self.length, dtype=np.int16)
        sources = np.where((first <= places) & (places <= last), first + last - places, places)
        return self.canonical(point[sources])

    def enumerate(self, start: int, stop: int) -> Array:
        middle, pair = _choices(np.arange(start, stop), self.length - 3)
        second, last = (ends[pair] for ends in np.triu_indices(self.length - 1, 1))
        cities = _chosen([np.zeros_like(pair), second, last - 1, *middle])
        return self.canonical(cities[:, [0, 1, *range(3, self.length), 2]])


def _choices(numbers: Array, length: int) -> tuple[list[Array], Array]:
    """The lowest digits of numbers in the factorial system, the highest first, and what is left over."""
    digits: list[Array] = []
    for base in range(1, length + 1):
        numbers, digit = np.divmod(numbers, base)
        digits.insert(0, digit)
    return digits, numbers


def _chosen(choices: list[Array]) -> Array:
    """The permutations in which each place takes the item of the given rank among those still free."""
    items = np.array(choices, np.uint16)
    for place in range(len(items) - 2, -1, -1):
        items[place + 1 :] += items[place + 1 :] >= items[place]
    return items.T
