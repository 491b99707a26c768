"""Exact searches among points at real-valued distances, where a point's neighbours are its k nearest."""

import math
from abc import abstractmethod
from functools import partial

import numpy as np

from plopnet.arrays import Array, Floats, Ids, Links, Ragged
from plopnet.compute.kdtree import WIDTH, build_tree
from plopnet.compute.nearest import TIE, TINY, WIDE, Queries, search
from plopnet.compute.pairs import by_row
from plopnet.compute.parallel import map_spans, spans, thread_count
from plopnet.landscapes.spaces.base import Index

GAPS_PER_CHUNK = 4e9  # if the tree were to rule out nothing
LARGEST = float(np.finfo(np.float64).max)


def neighbour_count(points: int, dimension: int) -> int:
    """The k of the PLOP rule: enough that a slope has no peak by chance, yet at most half the sample."""
    return max(1, min(math.ceil(2 * dimension * math.log(points)), points // 2))


class RealIndex(Index):
    """Distances that agree to nine digits are ties. Every point that ties with the k-th is a neighbour."""

    def __init__(self, values: Floats, costs: Floats | None) -> None:
        self.k = neighbour_count(*values.shape)
        self._values, self._costs = values, costs
        self._tree = build_tree(values, np.full(values.shape[1], np.inf) if costs is None else costs)
        self._places = np.empty(len(values), np.int32)
        self._order = self._tree.ids[: len(values)]
        self._places[self._order] = np.arange(len(values), dtype=np.int32)

    @abstractmethod
    def _distance(self, measure: Floats) -> Floats:
        """The distance that the search's own measure stands for."""

    @abstractmethod
    def _measure(self, distance: Floats) -> Floats:
        """The inverse of `_distance`."""

    def links(self, fitter: Ids) -> Links:
        ids = self._order[fitter[self._order] > 0]
        targets, nearest = self._search(ids, None, k=1, last=fitter[ids] - 1)
        return Links(targets, self._distance(nearest))

    def neighbours(self, ids: Ids) -> Ragged:
        rows = np.argsort(self._places[ids])
        return self._search(ids[rows], rows, self.k)[0]

    def isolation(self, links: Links) -> Floats:
        ids = self._order
        # Up to the highest id that this point or a fitter one links to, all are fitter, so none is nearer.
        highest = np.zeros(len(ids), np.int32)
        linked = links.out_step > 0
        highest[linked] = links.targets.values[links.targets.offsets[1:][linked] - 1]
        first = np.maximum.accumulate(highest)[ids]
        radius = np.where(linked, self._measure(links.out_step) / TIE, -1.0)[ids]
        _, kth = self._search(ids, None, self.k, first=first, radius=radius, keep=False)
        return np.where(kth > 0, links.out_step - self._distance(kth), 0.0)

    def _search(
        self,
        ids: Ids,
        rows: Array | None,
        k: int,
        *,
        first: Ids | int = 0,
        last: Ids | None = None,
        radius: Floats | float = np.inf,
        keep: bool = True,
    ) -> tuple[Ragged, Floats]:
        """Search from `ids`, which are in the tree's order, and put each answer in its row, or at its id."""
        count, answers = len(ids), len(self._values if rows is None else rows)
        queries = Queries(
            self._places[ids],
            ids if rows is None else rows.astype(np.int32),
            np.full(count, first, np.int32),
            np.full(count, len(self._values) - 1 if last is None else last, np.int32),
            np.full(count, radius, np.float64),
        )
        kth = np.zeros(answers)
        shared = count / (4 * thread_count())  # so that a few queries with a large k use every thread
        size = WIDTH * math.ceil(min(GAPS_PER_CHUNK / self._values.size, 256 * WIDTH, shared) / WIDTH)
        work = partial(search, self._tree, self._costs, queries, k, keep, kth)
        parts = map_spans("Finding nearest points", lambda *span: work(*span).copy(), spans(count, size))
        return by_row(parts, answers), kth


class EuclideanIndex(RealIndex):
    def __init__(self, points: Floats) -> None:
        # An exact scaling that puts the largest squares just short of overflow, and so the least far from 0.
        self._exponent = 500 - math.frexp(max(points.max(), -points.min()))[1]
        super().__init__(np.ldexp(points, self._exponent, order="C"), None)

    def distances(self, origin: int) -> Floats:
        gaps = self._values - self._values[origin]
        squares = np.maximum(np.einsum("ij,ij->i", gaps, gaps), TINY)
        squares[origin] = 0
        return self._distance(squares)

    def _distance(self, measure: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.minimum(np.ldexp(np.sqrt(measure), -self._exponent), LARGEST)

    def _measure(self, distance: Floats) -> Floats:
        return np.ldexp(distance, self._exponent) ** 2


class ColumnIndex(RealIndex):
    """Distance is a sum over columns: the gap between two numbers, else the column's cost if they differ.

    `values` holds scaled numbers, or whole-number codes in the `categorical` columns, and NaN for a blank.
    """

    def __init__(self, values: Floats, costs: Floats, categorical: Array) -> None:
        blank = np.isnan(values)
        # Categories and blanks are set so far apart that the search charges the cost instead.
        apart = np.where(blank, -2 * WIDE, values * np.where(categorical, 2 * WIDE, 1.0))
        super().__init__(
            np.ascontiguousarray(apart), np.where(categorical | blank.any(axis=0), costs, np.inf)
        )

    def distances(self, origin: int) -> Floats:
        gaps = np.abs(self._values - self._values[origin])
        return np.where(gaps < WIDE, gaps, np.asarray(self._costs)).sum(axis=1)

    def _distance(self, measure: Floats) -> Floats:
        return measure

    def _measure(self, distance: Floats) -> Floats:
        return distance
