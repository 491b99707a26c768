"""Real vectors under Euclidean distance."""

import math
import re
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plopnet.arrays import Array
from plopnet.arrow import text_array, to_arrow
from plopnet.errors import PlopnetError
from plopnet.landscapes.spaces.base import Index, Space

MAX_DIMENSION = 10_000


@dataclass(frozen=True)
class Vectors(Space):
    """A point is a row of finite float64. The bounds say where samplers draw; points may lie outside."""

    kind = "vectors"
    lower: tuple[float, ...]
    upper: tuple[float, ...]

    def __post_init__(self) -> None:
        if len(self.lower) != len(self.upper):
            raise PlopnetError(
                "The lower and upper bounds differ in number. Give one of each per coordinate."
            )
        _check_dimension(len(self.lower))
        for name in ("lower", "upper"):  # plain floats, so that a manifest can hold them
            object.__setattr__(self, name, tuple(map(float, getattr(self, name))))
        for lower, upper in zip(self.lower, self.upper, strict=True):
            if not -math.inf < lower <= upper < math.inf:
                raise PlopnetError(f"{lower} to {upper} is no range. Give finite bounds, the lower first.")

    @classmethod
    def cube(cls, dimension: int, lower: float, upper: float) -> Self:
        """The same bounds on every coordinate."""
        _check_dimension(dimension)
        return cls((lower,) * dimension, (upper,) * dimension)

    @property
    def dimension(self) -> int:
        return len(self.lower)

    @property
    def discrete(self) -> bool:
        return False

    @property
    def size(self) -> None:
        return None

    def __str__(self) -> str:
        return f"real vectors in {self.dimension}-D"

    def format(self, points: Array) -> pa.Array:
        # Arrow writes the shortest text that reads back exactly.
        numbers = to_arrow(points.ravel()).cast(pa.large_string())
        rows = pa.LargeListArray.from_arrays(to_arrow(np.arange(len(points) + 1) * self.dimension), numbers)
        comma, left, right, nothing = text_array([", ", "(", ")", ""])
        return pc.binary_join_element_wise(left, pc.binary_join(rows, comma), right, nothing)

    def parse(self, text: str) -> Array:
        try:
            point = np.array([float(word) for word in re.findall(r"[^\s,;()\[\]]+", text.replace("−", "-"))])
        except ValueError:
            point = np.empty(0)
        if len(point) != self.dimension or not np.isfinite(point).all():
            raise PlopnetError(
                f"{text!r} is not a point in {self.dimension}-D. "
                f"Give {self.dimension} finite numbers with commas between them."
            )
        return self.canonical(point)

    def index(self, points: Array) -> Index:
        from plopnet.landscapes.spaces.real_index import EuclideanIndex

        return EuclideanIndex(points)

    def canonical(self, points: Array) -> Array:
        return np.add(points, 0.0, dtype=np.float64, order="C")  # turns -0.0 into 0.0

    def random(self, generator: np.random.Generator, count: int) -> Array:
        share = generator.random((count, self.dimension))
        points = (1 - share) * self.lower + share * self.upper  # upper - lower may overflow
        return self.canonical(np.clip(points, self.lower, self.upper, out=points))


def _check_dimension(dimension: int) -> None:
    if not 1 <= dimension <= MAX_DIMENSION:
        raise PlopnetError(f"A vector cannot have {dimension:,} coordinates. Use 1 to {MAX_DIMENSION:,}.")
