import itertools
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plopnet import PlopnetError
from plopnet.compute import sketches
from plopnet.landscapes.spaces import permutation_index, restore_space
from plopnet.landscapes.spaces.permutations import Assignments, Tours
from tests.spaces.twins import check_links, limit_kinds, limits, seeds

kinds = st.sampled_from([Assignments, Tours])


def swaps_from(points, origin):
    """Sort all points into the origin's order, one place at a time."""
    points, rows, swaps = points.copy(), np.arange(len(points)), np.zeros(len(points))
    for place, item in enumerate(points[origin].copy()):
        where = (points == item).argmax(axis=1)
        swaps += where != place
        points[rows, where], points[:, place] = points[:, place].copy(), item
    return swaps


def edges_from(points, origin):
    edges = np.zeros((points.shape[1],) * 2, bool)
    edges[points[origin], np.roll(points[origin], 1)] = True
    return (~(edges | edges.T)[points, np.roll(points, 1, axis=1)]).sum(axis=1).astype(float)


def twin(space, points):
    return lambda origin: (edges_from if isinstance(space, Tours) else swaps_from)(points, origin)


def sample(space, generator, count, walked):
    """Uniform points, of which a share is replaced by moves from others, as in a sampler's trails."""
    points = space.random(generator, count)
    for row in np.flatnonzero(generator.random(count) < walked):
        first, last = np.sort(generator.integers(0, space.length, 2))
        points[row] = points[row - 1]
        places = np.arange(first, last + 1) if isinstance(space, Tours) else np.array([first, last])
        points[row, places] = points[row, places[::-1]]
    return generator.permutation(np.unique(space.canonical(points), axis=0))


def check_index(space, points, generator, kind, checks):
    index, distances_from = space.index(points), twin(space, points)
    fitter = limits(generator, len(points), kind)
    asked = np.append(generator.integers(0, len(points), checks), [0, fitter.argmax()]).astype(np.int32)
    check_links(index.links(fitter), distances_from, fitter, asked)
    found = index.neighbours(asked)
    for row, point in enumerate(asked):
        distances = distances_from(point)
        assert np.array_equal(index.distances(point), distances)
        assert found[row].tolist() == np.flatnonzero(distances == index.move).tolist()


@settings(max_examples=80)
@given(
    kinds,
    seeds,
    st.sampled_from([3, 4, 5, 7, 12, 30]),
    st.sampled_from([1, 2, 40, 513, 1100]),
    st.sampled_from([0, 0.9]),
    limit_kinds,
)
def test_searches_equal_their_twin(kind, seed, length, count, walked, limit_kind):
    space, generator = kind(length), np.random.default_rng(seed)
    check_index(space, sample(space, generator, count, walked), generator, limit_kind, 10)


@pytest.mark.parametrize("kind", [Assignments, Tours])
@settings(max_examples=25)
@given(seeds, st.sampled_from([4, 9, 30, 70]), st.sampled_from([2, 513, 1100]), limit_kinds)
def test_the_scan_for_far_points_equals_the_twin(kind, seed, length, count, limit_kind):
    space, generator = kind(length), np.random.default_rng(seed)
    scanning = mock.patch.multiple(permutation_index, ITEMS_WORTH_INDEXING=0, SCANNED_PER_PROBE=10**6)
    with scanning, mock.patch.object(sketches, "telling_reach", return_value=0):
        check_index(space, sample(space, generator, count, 0.5), generator, limit_kind, 10)


@pytest.mark.parametrize("kind", [Assignments, Tours])
@pytest.mark.parametrize(("length", "count", "walked"), [(9, 12_000, 0), (20, 9000, 0), (260, 600, 0.98)])
def test_large_samples_equal_the_twin(kind, length, count, walked):
    space, generator = kind(length), np.random.default_rng(length)
    check_index(space, sample(space, generator, count, walked), generator, "ranks", 15)


@pytest.mark.parametrize("space", [Assignments(2), Assignments(5), Tours(3), Tours(4), Tours(7)], ids=str)
def test_a_space_lists_each_point_once_and_moves_to_its_neighbours(space):
    points = space.enumerate(0, space.size)
    every_order = np.array(list(itertools.permutations(range(space.length))))
    assert sorted(points.tolist()) == np.unique(space.canonical(every_order), axis=0).tolist()
    assert np.array_equal(space.enumerate(space.size // 2, space.size), points[space.size // 2 :])
    near = points[twin(space, points)(space.size // 2) == space.index(points).move]
    assert sorted(space.moves(points[space.size // 2]).tolist()) == sorted(near.tolist())
    assert restore_space(space.describe()) == space


@given(st.permutations(range(9)), st.integers(0, 8), st.booleans())
def test_rotations_and_reversals_of_a_tour_are_one_point(tour, shift, backwards):
    both = Tours(9).canonical(np.array([tour, np.roll(tour, shift)[:: -1 if backwards else 1]]))
    assert np.array_equal(both[0], both[1])
    assert edges_from(np.array([tour, both[0]]), 0)[1] == 0


@given(kinds, seeds, st.sampled_from([3, 12, 300]))
def test_text_reads_back(kind, seed, length):
    space = kind(length)
    points = space.random(np.random.default_rng(seed), 3)
    assert np.array_equal([space.parse(text) for text in space.format(points).to_pylist()], points)


@pytest.mark.parametrize(
    "text", ["1 3 2 4", "[0, 2, 1, 3]", "2-3-1-4", " 3,2,4,1\n", "1 3 2 4 1", "1324", "1->3->2->4"]
)
def test_tours_as_people_type_them(text):
    assert Tours(4).parse(text).tolist() == [0, 2, 1, 3]


@pytest.mark.parametrize("text", ["", "1 2 3", "1 2 2 4", "1 2 3 5", "a b c d", "1 2 3 4 1"])
def test_what_is_no_permutation_is_refused(text):
    with pytest.raises(PlopnetError, match="each of 1 to 4 once"):
        Assignments(4).parse(text)


@pytest.mark.parametrize(("kind", "length"), [(Tours, 2), (Assignments, 1), (Tours, 5001)])
def test_lengths_past_the_limits_are_refused(kind, length):
    with pytest.raises(PlopnetError, match="and 5,000"):
        kind(length)
