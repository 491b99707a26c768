"""Exact searches among settings of mixed variables."""

from functools import cached_property

import numpy as np

from plopnet.arrays import Array, Floats, Ids, Links, Ragged
from plopnet.compute.grids import Grid, step_away
from plopnet.compute.parallel import spans, stream_spans
from plopnet.compute.scan import FAR, NEAREST, fill_rows
from plopnet.landscapes.spaces.base import Index
from plopnet.landscapes.spaces.hamming import HammingIndex
from plopnet.landscapes.spaces.mixed import CATEGORY, REAL, Mixed
from plopnet.landscapes.spaces.real_index import ColumnIndex

CELLS_PER_POINT = 32  # in an emptier grid, few points have a neighbour to look up
TREE_COLUMNS = 5  # beyond this a k-d tree rules out little
QUICK_SCAN = 5e10  # bits compared


def mixed_index(space: Mixed, points: Array) -> Index:
    if not space.discrete:
        return ColumnIndex(*_as_columns(space, points))
    if space.dtype == np.uint8 and all(variable.steps == 1 for variable in space.variables):
        return HammingIndex(points, space.levels)
    return LevelIndex(space, points)


def _as_columns(space: Mixed, points: Array) -> tuple[Floats, Floats, Array]:
    variables = space.variables
    values = points[:, : len(variables)].astype(np.float64)
    blanks = [len(each.labels) - 1 if each.blank and each.kind != REAL else -1 for each in variables]
    values[values == blanks] = np.nan
    return values, np.ones(len(variables)), np.array([each.kind == CATEGORY for each in variables])


class LevelIndex(Index):
    """Looks one step away where the grid is well filled, and searches further only for the points left."""

    def __init__(self, space: Mixed, points: Array) -> None:
        self._space, self._points = space, np.ascontiguousarray(points)
        self._ordered = np.array([variable.ordered for variable in space.variables], np.int32)
        self._filled = (space.size or 0) <= CELLS_PER_POINT * len(points)

    def links(self, fitter: Ids) -> Links:
        everyone = np.arange(len(fitter), dtype=np.int32)
        if not self._filled:
            found, steps = self._search(everyone, fitter, NEAREST)
            return Links(found, steps.astype(np.float64))
        found = self._step(everyone, fitter)
        steps = (found.lengths > 0).astype(np.float64)
        left = everyone[(steps == 0) & (fitter > 0)]
        if len(left):
            further, steps[left] = self._search(left, fitter[left], NEAREST)
            found = fill_rows(found, left, further)
        return Links(found, steps)

    def neighbours(self, ids: Ids) -> Ragged:
        ids, limits = np.ascontiguousarray(ids, np.int32), np.full(len(ids), len(self._points), np.int32)
        return self._step(ids, limits) if self._filled else self._search(ids, limits, 1)[0]

    def distances(self, origin: int) -> Floats:
        own = self._points[origin].astype(np.int32)
        gaps = np.abs(self._points - own)
        in_line = (self._points < self._ordered) & (own < self._ordered)
        return np.where(in_line, gaps, gaps > 0).sum(axis=1, dtype=np.float64)

    def _step(self, queries: Ids, limits: Ids) -> Ragged:
        grid = self._grid
        moves = int((grid.levels - grid.ordered + 2).sum())
        parts = stream_spans(
            "Probing near points",
            lambda start, stop: step_away(grid, queries[start:stop], limits[start:stop]),
            spans(len(queries), 500_000 // moves),
        )
        return Ragged.collect(parts, len(queries) * min(moves, 40))

    def _search(self, queries: Ids, limits: Ids, radius: int) -> tuple[Ragged, Array]:
        variables = self._space.variables
        sites = sum(variable.steps for variable in variables)
        fits = self._space.dtype == np.uint8 and not any(each.blank and each.steps > 1 for each in variables)
        if fits and (len(variables) > TREE_COLUMNS or sites * limits.sum(dtype=np.float64) < QUICK_SCAN):
            return self._unary._scan(queries, limits, radius)
        rows = np.argsort(self._tree._places[queries])
        return self._tree._search(
            queries[rows], k=1, rows=rows, last=limits[rows] - 1, radius=radius or np.inf
        )

    @cached_property
    def _grid(self) -> Grid:
        levels, cells = self._space.levels, self._space.keys(self._points)
        sizes = np.cumprod(levels, dtype=np.int64)
        owners = np.full(sizes[-1], FAR, np.int32)
        owners[cells] = np.arange(len(cells), dtype=np.int32)
        return Grid(self._points, cells, owners, sizes[-1] // sizes, levels, self._ordered)

    @cached_property
    def _unary(self) -> HammingIndex:
        """Level k written as k ones, so that the steps between two levels are their Hamming distance."""
        sites, levels = [], []
        for variable, column in zip(self._space.variables, self._points.T[:, :, None], strict=True):
            in_line = variable.steps > 1
            sites.append((column > np.arange(variable.steps)).view(np.uint8) if in_line else column)
            levels += [2] * variable.steps if in_line else [len(variable.labels)]
        return HammingIndex(np.hstack(sites), np.array(levels, np.int32))

    @cached_property
    def _tree(self) -> ColumnIndex:
        return ColumnIndex(*_as_columns(self._space, self._points))
