"""The searches for mixed variables and for mutant libraries, against a comparison of every pair."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plopnet.landscapes.spaces import mixed_index
from plopnet.landscapes.spaces.mixed import CATEGORY, ORDERED, Mixed, Variable
from plopnet.landscapes.spaces.sparse_index import SparseIndex, sequence_index
from tests.tables.support import hyperparameters, read

SEEDS = st.integers(0, 2**32 - 1)
VARIABLES = st.tuples(st.sampled_from([CATEGORY, ORDERED]), st.integers(1, 6), st.booleans())


def check_links(index, distances, generator):
    heights = np.sort(generator.integers(0, len(distances), len(distances)))
    fitter = np.searchsorted(heights, heights).astype(np.int32)
    links = index.links(fitter)
    for point, row in enumerate(distances):
        step = row[: fitter[point]].min() if fitter[point] else 0
        assert links.out_step[point] == pytest.approx(step, rel=1e-12)
        assert links.targets[point].tolist() == np.flatnonzero(row[: fitter[point]] <= step + 1e-11).tolist()
    assert index.distances(len(distances) - 1) == pytest.approx(distances[-1], rel=1e-12)


def check_neighbours(index, distances, generator):
    ids = generator.permutation(len(distances)).astype(np.int32)
    neighbours = index.neighbours(ids)
    for row, point in enumerate(ids):
        assert neighbours[row].tolist() == np.flatnonzero(distances[point] == 1).tolist()


def steps_between(space, one, other):
    total = 0
    for variable, a, b in zip(space.variables, one, other, strict=True):
        blank = variable.blank and len(variable.labels) - 1 in (a, b)
        total += int(a != b) if variable.kind == CATEGORY or blank else abs(a - b)
    return total


@settings(max_examples=150)
@given(st.lists(VARIABLES, min_size=1, max_size=4), st.integers(1, 60), SEEDS, st.sampled_from([0, 32]))
def test_levels(shapes, count, seed, cells_per_point):
    space = Mixed(
        tuple(Variable("v", kind, tuple("abcdefg"[: size + blank]), blank) for kind, size, blank in shapes)
    )
    grid = list(itertools.product(*map(range, space.levels.tolist())))
    generator = np.random.default_rng(seed)
    rows = [grid[cell] for cell in generator.permutation(len(grid))[:count]]
    distances = np.array([[steps_between(space, one, other) for other in rows] for one in rows])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mixed_index, "CELLS_PER_POINT", cells_per_point)
        index = space.index(np.array(rows, np.uint8))
    check_links(index, distances, generator)
    check_neighbours(index, distances, generator)
    moves = sorted(map(tuple, space.moves(np.array(rows[0], np.uint8)).tolist()))
    assert moves == [cell for cell in grid if steps_between(space, rows[0], cell) == 1]


@settings(max_examples=10)
@given(SEEDS)
def test_real_columns(seed):
    table = hyperparameters(60, seed)
    table["dropout"][::7] = np.nan
    sample = read(table)
    distances = 1.0 * (table["optimizer"][:, None] != table["optimizer"])
    levels = {name: np.unique(table[name][~np.isnan(table[name])]) for name in list(table)[1:5]}
    span = (1 + len(levels["layers"]) - 1 + len(levels["momentum"]) - 1) / 3
    for name, values in levels.items():
        ranks = np.searchsorted(values, table[name]) * (span / (len(values) - 1) if len(values) > 9 else 1)
        blank = np.isnan(table[name])
        distances += np.where(blank[:, None] | blank, blank[:, None] != blank, abs(ranks[:, None] - ranks))
    check_links(sample.space.index(sample.points), distances, np.random.default_rng(seed))


@settings(max_examples=150)
@given(st.integers(1, 12), st.integers(2, 4), st.floats(0, 0.6), st.integers(1, 80), SEEDS)
def test_mutants(sites, symbols, rate, count, seed):
    generator = np.random.default_rng(seed)
    reference = generator.integers(0, symbols, sites, np.uint8)
    changes = generator.integers(0, symbols, (count, sites), np.uint8)
    points = np.unique(np.where(generator.random((count, sites)) < rate, changes, reference), axis=0)
    points = generator.permutation(points)
    distances = (points[:, None] != points).sum(axis=2)
    index = SparseIndex(points, np.full(sites, symbols, np.int32), reference, words=1 + seed % 2 * 50)
    check_links(index, distances, generator)
    check_neighbours(index, distances, generator)


def test_only_a_library_gets_the_sparse_index():
    generator = np.random.default_rng(0)
    unrelated, levels = generator.integers(0, 20, (500, 300), np.uint8), np.full(300, 20, np.int32)
    library = np.where(generator.random((500, 300)) < 0.01, unrelated, unrelated[0])
    assert isinstance(sequence_index(library, levels), SparseIndex)
    assert not isinstance(sequence_index(unrelated, levels), SparseIndex)
