"""Every point of a space, or points drawn uniformly without replacement."""

import numpy as np

from plopnet.arrays import Array
from plopnet.compute.parallel import map_spans, spans
from plopnet.landscapes.spaces import Space

ROWS_PER_CHUNK = 2**16
DENSE = 4  # from one point in this many, choosing among all points beats rejecting repeats


def all_points(space: Space, count: int) -> Array:
    first = space.enumerate(0, 1)
    points = np.empty((count, first.shape[1]), first.dtype)

    def fill(start: int, stop: int) -> None:
        points[start:stop] = space.enumerate(start, stop)

    map_spans("Listing points", fill, spans(count, ROWS_PER_CHUNK))
    return points


def random_points(space: Space, count: int, generator: np.random.Generator) -> Array:
    """`count` distinct points, or fewer from a box too narrow to hold so many floats."""
    if space.size is not None and space.size <= DENSE * count:
        return all_points(space, space.size)[generator.choice(space.size, count, replace=False)]
    points = distinct(space, space.random(generator, count))
    while len(points) < count:
        spare = space.random(generator, 2 * (count - len(points)) + 100)
        more = distinct(space, np.concatenate([points, spare]))
        if len(more) == len(points):
            break
        points = more[:count]
    return points


def first_occurrences(space: Space, points: Array) -> Array:
    """The rows that repeat no earlier one, in ascending order."""
    return np.sort(np.unique(space.keys(points), return_index=True)[1])


def distinct(space: Space, points: Array) -> Array:
    return points[first_occurrences(space, points)]
