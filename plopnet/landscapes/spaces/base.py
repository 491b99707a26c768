"""What a kind of point must supply. Everything after the nearest-fitter search is shared."""

import dataclasses
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

import numpy as np
import pyarrow as pa

from plopnet.arrays import Array, Floats, Ids, Links, Ragged


class Index(ABC):
    """Exact searches among one sample's points, which are numbered from the fittest down."""

    move = 1.0  # the distance between one-move neighbours of a discrete space

    @abstractmethod
    def links(self, fitter: Ids) -> Links:
        """For each point i, the nearest of points 0 … fitter[i] - 1."""

    @abstractmethod
    def neighbours(self, ids: Ids) -> Ragged:
        """The sample's one-move neighbours of each given point; in a continuous space, its k nearest."""

    @abstractmethod
    def distances(self, origin: int) -> Floats:
        """The distance from one point to every point."""

    def isolation(self, links: Links) -> Floats:
        """How far beyond its neighbours each point's nearest fitter point lies; 0 if among them or absent."""
        return np.maximum(links.out_step - self.move, 0)


@dataclasses.dataclass(frozen=True)
class Space(ABC):
    """A kind of point. Points are the rows of a C-ordered 2-D array; equal points have equal bytes."""

    kind: ClassVar[str]

    @property
    def discrete(self) -> bool:
        """Whether points have one-move neighbours, rather than lying at real-valued distances."""
        return True

    @property
    @abstractmethod
    def size(self) -> int | None:
        """How many points there are, or None for infinitely many."""

    @abstractmethod
    def __str__(self) -> str:
        """A few words for a summary, such as "16 bits"."""

    @abstractmethod
    def format(self, points: Array) -> pa.Array:
        """The points as text. Different points have different text."""

    @abstractmethod
    def parse(self, text: str) -> Array:
        """One point from text, as `format` writes it or a user types it. Raises PlopnetError."""

    @abstractmethod
    def index(self, points: Array) -> Index:
        """A search structure over distinct points."""

    def keys(self, points: Array) -> Array:
        """One sortable value per point, equal only for equal points."""
        return np.ascontiguousarray(points).view(f"S{points.shape[1] * points.itemsize}").ravel()

    def canonical(self, points: Array) -> Array:
        """The one spelling of each point that has several, such as a tour."""
        return points

    def moves(self, point: Array) -> Array:
        """All one-move neighbours of a point of a discrete space, canonical, whether sampled or not."""
        raise NotImplementedError

    def enumerate(self, start: int, stop: int) -> Array:
        """Points number start … stop - 1 of a finite space, canonical."""
        raise NotImplementedError

    def random(self, generator: np.random.Generator, count: int) -> Array:
        """Uniform points, canonical, perhaps with repeats."""
        raise NotImplementedError

    def describe(self) -> dict[str, Any]:
        """The space as JSON values, for a run's manifest."""
        return {"kind": self.kind, **dataclasses.asdict(self)}

    @classmethod
    def restore(cls, fields: dict[str, Any]) -> Self:
        return cls(
            **{name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
        )
