import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plopnet.compute.parallel import threads
from plopnet.landscapes.spaces.real_index import ColumnIndex, EuclideanIndex
from tests.spaces.twins import TIE, check_links, limit_kinds, limits, others, seeds

counts = st.sampled_from([1, 2, 3, 31, 32, 33, 65, 150, 400])


def cloud(generator, count, dimension, shape):
    if shape == "grid":  # tenths, whose equal gaps differ by rounding
        points = generator.integers(0, 2 + 30 // dimension, (count, dimension)) / 10
    elif shape == "clusters":
        centres = generator.normal(size=(4, dimension))[generator.integers(0, 4, count)]
        points = centres + generator.normal(size=(count, dimension)) * 10.0 ** -generator.integers(
            0, 9, (count, 1)
        )
    else:
        points = generator.random((count, dimension))
    return generator.permutation(np.unique(points, axis=0))


def check_index(index, distances, generator, kind):
    count = len(distances)
    fitter = limits(generator, count, kind)
    check_links(index.links(fitter), distances.__getitem__, fitter, range(count))
    origin = generator.integers(count)
    assert index.distances(origin) == pytest.approx(distances[origin], rel=1e-12)

    kth = [np.sort(others(distances[point], point))[min(index.k, count) - 1] for point in range(count)]
    near = [np.flatnonzero(distances[point] <= kth[point] * TIE) for point in range(count)]
    near = [ids[ids != point] for point, ids in enumerate(near)]
    asked = generator.integers(0, count, 20).astype(np.int32)
    found = index.neighbours(asked)
    assert [found[row].tolist() for row in range(20)] == [near[point].tolist() for point in asked]

    fitter = limits(generator, count, "ranks")
    links = index.links(fitter)
    alone = [fitter[point] > 0 and near[point][0] >= fitter[point] for point in range(count)]
    assert index.isolation(links) == pytest.approx(np.where(alone, links.out_step - kth, 0), rel=1e-6, abs=0)


@settings(max_examples=80)
@given(
    seeds,
    counts,
    st.sampled_from([1, 2, 3, 10, 13, 40]),
    st.sampled_from(["uniform", "grid", "clusters"]),
    limit_kinds,
)
def test_euclidean_searches_equal_their_twin(seed, count, dimension, shape, kind):
    generator = np.random.default_rng(seed)
    points = cloud(generator, count, dimension, shape)
    check_index(EuclideanIndex(points), np.linalg.norm(points[:, None] - points, axis=2), generator, kind)


@settings(max_examples=50)
@given(seeds, counts, st.sampled_from([2, 5, 14]), st.sampled_from(["uniform", "grid"]), limit_kinds)
def test_column_searches_equal_their_twin(seed, count, dimension, shape, kind):
    generator = np.random.default_rng(seed)
    values, costs = cloud(generator, count, dimension, shape), generator.choice([0.5, 1.0], dimension)
    categorical = generator.random(dimension) < 0.4
    values[:, categorical] = generator.integers(0, 3, (len(values), categorical.sum()))
    values[(generator.random(values.shape) < 0.2) & (generator.random(dimension) < 0.5)] = -1
    values = generator.permutation(np.unique(values, axis=0))
    by_cost = categorical | (values[:, None] < 0) | (values < 0)
    gaps = np.where(by_cost, costs * (values[:, None] != values), np.abs(values[:, None] - values))
    index = ColumnIndex(np.where(values < 0, np.nan, values), costs, categorical)
    check_index(index, gaps.sum(axis=2), generator, kind)


@pytest.mark.parametrize("scale", [1e-300, 1e-20, 1e20, 1e300])
def test_links_do_not_depend_on_the_unit(scale):
    points, fitter = cloud(np.random.default_rng(0), 200, 3, "grid"), np.arange(200, dtype=np.int32)
    plain, scaled = (EuclideanIndex(each).links(fitter[: len(points)]) for each in (points, points * scale))
    assert np.array_equal(scaled.targets.values, plain.targets.values)
    assert scaled.out_step / scale == pytest.approx(plain.out_step)


def test_points_that_differ_in_the_last_digit_are_apart():
    points = np.array([[1.0, 0.0], [np.nextafter(1, 2), 0.0], [1.0, 5e-324], [9.0, 9.0]])
    links = EuclideanIndex(points).links(np.arange(4, dtype=np.int32))
    assert (links.out_step[1:] > 0).all()
    assert links.targets[2].tolist() == [0]


@pytest.mark.parametrize("dimension", [2, 10, 30])
@pytest.mark.parametrize("workers", [1, 3])
def test_a_sample_of_many_chunks(dimension, workers):
    generator = np.random.default_rng(dimension)
    points = cloud(generator, 10_000, dimension, "uniform")
    fitter = limits(generator, len(points), "ranks")
    with threads(workers):
        links = EuclideanIndex(points).links(fitter)
    checked = [*range(20), *generator.integers(0, len(points), 40)]
    check_links(links, lambda point: np.linalg.norm(points - points[point], axis=1), fitter, checked)
