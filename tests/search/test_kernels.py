import itertools

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import plopnet
from plopnet.compute.optimisers.normals import fill_normals
from plopnet.compute.optimisers.ranking import ORDER, new_ranking, rank
from plopnet.landscapes.problems import parse_problem
from tests.search import twins

FUNCTIONS = st.sampled_from(["sphere", "rastrigin", "double-sphere", "double-rastrigin"])
SEEDS = st.integers(0, 2**32)


@numba.njit
def fill(key, out):
    fill_normals(np.uint64(key), out, out.size)


@numba.njit
def order(ranking, count, wanted):
    rank(ranking, count, wanted)


def visited(source, **options):
    return plopnet.trials(source, trials=1, keep=10**5, target=-1, **options).visited[0][:, :-1]


@given(FUNCTIONS, st.integers(1, 40), st.floats(0, 6.2), st.floats(0.01, 10), st.integers(0, 40), SEEDS)
def test_the_functions_are_the_papers(name, dimension, d, s, count, seed):
    problem = parse_problem(f"{name}:dim={dimension}" + (f",d={d},s={s}" if "double" in name else ""))
    points = np.random.default_rng(seed).uniform(-5.2, 5.2, (count, dimension))
    expected = list(map(twins.paper_function(name, d, s), points))
    assert problem.evaluate(points) == pytest.approx(expected, rel=1e-12, abs=1e-12)


@pytest.mark.parametrize(("s", "share"), [(0.4, 0.118), (0.7, 0.299), (1.0, 0.5), (1.3, 0.675)])
def test_the_optimal_funnel_has_its_share_of_the_box(s, share):
    points = np.random.default_rng(0).uniform(-5, 5, (50_000, 30))
    inside = parse_problem(f"double-rastrigin:dim=30,s={s}").in_optimal_funnel(points)
    assert inside.mean() == pytest.approx(share, abs=0.01)


@given(SEEDS, st.integers(1, 100))
def test_deviates_follow_box_and_muller(key, pairs):
    fill(key, out := np.empty((2, pairs)))
    assert out.ravel() == pytest.approx(twins.normals(key, 2 * pairs), abs=1e-9)


def test_deviates_are_normal():
    fill(1, out := np.empty((2, 200_000)))
    assert stats.kstest(out.ravel(), "norm").pvalue > 0.001
    assert abs(np.corrcoef(out)[0, 1]) < 0.01


@given(st.integers(1, 1500), st.sampled_from([1, 3, 50, 10**9]), st.floats(0, 1), SEEDS)
def test_ranking_is_a_stable_sort(count, levels, share, seed):
    values, wanted = np.random.default_rng(seed).integers(0, levels, count), max(int(share * count), 1)
    ranking = new_ranking(count)
    ranking.values[ORDER, :count] = values
    order(ranking, count, wanted)
    assert ranking.members[ORDER, :wanted].tolist() == np.argsort(values, kind="stable")[:wanted].tolist()
    assert sorted(ranking.members[ORDER]) == list(range(count))


@pytest.mark.parametrize("optimizer", ["csa-es", "d-csa-es", "cma-es"])
@settings(max_examples=25)
@given(FUNCTIONS, st.integers(3, 35), st.integers(4, 140), SEEDS)
def test_a_strategy_visits_the_points_of_its_twin(optimizer, name, dimension, population, seed):
    options = {"optimizer": optimizer, "population": population, "seed": seed}
    ours = visited(f"{name}:dim={dimension}", budget=12 * population, **options)
    twin = twins.strategy(twins.paper_function(name), optimizer, dimension, population, seed)
    np.testing.assert_allclose(ours, list(itertools.islice(twin, 12 * population)), atol=1e-6)


@settings(max_examples=20)
@given(FUNCTIONS, st.integers(1, 5), SEEDS)
def test_local_search_visits_the_points_of_its_twin(name, dimension, seed):
    twin = list(twins.local_search(twins.paper_function(name), dimension, seed))
    np.testing.assert_allclose(visited(f"{name}:dim={dimension}", optimizer="local", seed=seed), twin)


def are_hux_children(daughter, son, pool, threshold):
    """Whether two members of the pool, far enough apart, swapped half of their differing bits."""
    apart = daughter != son
    for mother in pool[((pool != daughter) <= apart).all(axis=1)]:
        if (mother != daughter).sum() == apart.sum() // 2 and (pool == mother ^ apart).all(axis=1).any():
            return apart.sum() / 2 > threshold
    return False


@settings(max_examples=20)
@given(st.integers(40, 140), st.integers(10, 30), SEEDS)
def test_chc_breeds_from_the_best_and_starts_over_from_the_very_best(length, size, seed):
    size -= size % 2  # then only a cataclysm makes an odd batch
    weights = np.random.default_rng(seed).integers(-3, 4, length)
    function = twins.Recorder(lambda bits: bits @ weights)
    plopnet.minimize(function, f"bits:{length}", population=size, budget=2500, seed=seed)
    pool, flipped, first_mating = np.concatenate(function.batches[:2]), [], True
    for batch in function.batches[2:-1]:
        pool = pool[np.argsort(pool @ weights, kind="stable")[:size]]
        if len(batch) == size - 1:
            pool = pool[:1]
            flipped.append(batch != pool[0])
        else:
            threshold = length // 4 - 3 if first_mating else 0
            assert all(are_hux_children(*pair, pool, threshold) for pair in batch.reshape(-1, 2, length))
        pool, first_mating = np.concatenate([pool, batch]), False
    assert np.mean(flipped) == pytest.approx(0.35, abs=0.06)


@pytest.mark.parametrize("bits", [1, 3, 10, 32])
def test_chc_keeps_to_its_grid_and_finds_the_best_point_on_it(bits):
    function = twins.Recorder(lambda x: np.abs(x - 0.3).sum())
    result = plopnet.minimize(function, [(0, 1)] * 7, optimizer="chc", bits=bits, budget=20_000)
    levels = function.points * (2**bits - 1)
    np.testing.assert_allclose(levels, levels.round(), rtol=1e-14)
    assert result.point == pytest.approx([round(0.3 * (2**bits - 1)) / (2**bits - 1)] * 7, abs=1e-6)
