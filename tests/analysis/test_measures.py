import itertools
import json
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from scipy import stats
from scipy.spatial.distance import pdist, squareform

from plopnet.analysis import distances, epistasis
from plopnet.analysis import neighbours as chunks
from plopnet.analysis.ascent import Ascent
from plopnet.analysis.measures import measures
from plopnet.compute.parallel import threads
from tests.analysis.landscapes import hamming, is_fitter, landscapes, neighbours, strings, vectors

KINDS = ["no_epistasis", "magnitude_epistasis", "sign_epistasis", "reciprocal_sign_epistasis"]


def close(value):
    return None if value is None else pytest.approx(value, abs=1e-7)


def correlation(first, second, method=stats.pearsonr):
    return method(first, second)[0] if len(set(first)) > 1 and len(set(second)) > 1 else None


def slow_climb(landscape, near, point):
    best = min(near[point], default=point)
    return slow_climb(landscape, near, best) if is_fitter(landscape, best, point) else point


def slow_squares(landscape):
    """Classify each square by what its two changes do in both backgrounds."""
    ids = {tuple(point): id for id, point in enumerate(landscape.points.tolist())}
    height, kinds = landscape.height, Counter()
    for first, last in itertools.combinations(ids, 2):
        sites = [site for site in range(len(first)) if first[site] != last[site]]
        singles = [ids.get((*first[:site], last[site], *first[site + 1 :])) for site in sites]
        if len(sites) == 2 and None not in singles:
            ab, (Ab, aB), AB = height[ids[first]], height[singles], height[ids[last]]
            effects = np.array([[Ab - ab, AB - aB], [aB - ab, AB - Ab]])
            if (abs(effects) > landscape.tolerance).all():
                reversed_signs = (effects.prod(axis=1) < 0).sum()
                additive = not reversed_signs and abs(AB - Ab - aB + ab) <= landscape.tolerance
                kinds[KINDS[0 if additive else 1 + reversed_signs]] += 0.5  # met by both diagonals
    return kinds


def slow_dispersion(landscape, distance, percent):
    best = np.flatnonzero(landscape.height >= np.quantile(landscape.height, 1 - percent / 100))
    if len(best) < 2:
        return None, None
    among, overall = squareform(distance[np.ix_(best, best)]).mean(), squareform(distance).mean()
    return among / overall, among - overall


@settings(max_examples=60)
@given(landscapes())
def test_measures_equal_their_slow_twins(landscape):
    found, near, distance, height = (
        measures(landscape),
        neighbours(landscape),
        hamming(landscape),
        landscape.height,
    )
    json.dumps(found, allow_nan=False)
    points = range(len(landscape))
    best = [point for point in points if not is_fitter(landscape, 0, point)]
    assert found["fdc"] == close(correlation(height, distance[best].min(axis=0)))
    assert found["fdc_spearman"] == close(correlation(height, distance[best].min(axis=0), stats.spearmanr))

    here, there = np.nonzero(distance == 1)
    assert found["autocorrelation"] == close(correlation(height[here], height[there]))
    level = abs(height[here] - height[there]) <= landscape.tolerance
    assert found["neutrality"] == close(level.mean() if len(here) else None)
    joined = sorted(set(here))
    around = [height[near[point]].mean() for point in joined]
    assert found["neighbour_fitness_correlation"] == close(correlation(height[joined], around))

    downhill = nx.DiGraph({a: [b for b in near[a] if is_fitter(landscape, a, b)] for a in points})
    hops = nx.multi_source_dijkstra_path_length(downhill, best)
    assert found["accessibility"] == len(hops) / len(landscape)
    assert found["accessible_path_length"] == close(np.mean(list(hops.values())))

    sizes = Counter(slow_climb(landscape, near, point) for point in points)
    assert found["local_optima"] == len(sizes)
    assert found["global_basin_share"] == sum(sizes[point] for point in best) / len(landscape)
    expected = correlation(height[list(sizes)], list(sizes.values()), stats.spearmanr)
    assert found["basin_fitness_correlation"] == close(expected)

    among = slow_dispersion(landscape, distance, 25)
    assert (found["dispersion_ratio_25"], found["dispersion_difference_25"]) == tuple(map(close, among))


@pytest.mark.parametrize("cells_per_row", [0, 100])
@settings(max_examples=50)
@given(landscapes())
def test_squares_by_search_and_on_a_grid_equal_a_slow_listing(cells_per_row, landscape):
    kinds = slow_squares(landscape)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(epistasis, "CELLS_PER_ROW", cells_per_row)
        found = epistasis.epistasis(landscape, Ascent(landscape).survey.degree)
    assert found["epistasis_squares"] == kinds.total()
    assert [found[kind] for kind in KINDS] == [
        kinds[kind] / kinds.total() if kinds else None for kind in KINDS
    ]


@given(landscapes())
def test_roughness_to_slope_equals_a_dense_fit(landscape):
    columns = [site[:, None] == np.unique(site) for site in landscape.points.T]
    design, parameters = np.hstack(columns).astype(float), sum(site.shape[1] - 1 for site in columns)
    found = epistasis.roughness_to_slope(landscape)
    if len(landscape) <= parameters + 1:
        assert found is None
    elif np.linalg.matrix_rank(design) == parameters + 1:
        effects = np.linalg.lstsq(design, landscape.height)[0]
        roughness = np.std(landscape.height - design @ effects)
        by_site = np.split(effects, np.cumsum([site.shape[1] for site in columns])[:-1])
        slope = sum(abs(site[:, None] - site).sum() / len(site) for site in by_site) / parameters
        assert found == (pytest.approx(roughness / slope, rel=1e-6, abs=1e-7) if slope > 1e-9 else None)


@given(landscapes())
def test_basins_and_their_network_equal_a_slow_climb(landscape):
    near = neighbours(landscape)
    ends = [slow_climb(landscape, near, point) for point in range(len(landscape))]
    moves, weights = Counter(), Counter()
    for point, others in enumerate(near):
        for other in others:
            moves[ends[point], ends[other]] += 1
            weights[ends[point], ends[other]] += 1 / len(others) / ends.count(ends[point])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "PAIRS_PER_CHUNK", 50)
        ascent = Ascent(landscape)
        assert ascent.basins()["optimum"].to_pylist() == ends
        assert ascent.network().to_pylist() == [
            {"source": pair[0], "target": pair[1], "moves": moves[pair], "weight": close(weights[pair])}
            for pair in sorted(moves)
        ]
    assert {row["id"]: row["basin_size"] for row in ascent.optima().to_pylist()} == Counter(ends)
    assert ascent.ends.tolist() == landscape.local_optima.tolist()


@pytest.mark.parametrize(
    ("values", "kind"),
    [([0.1, 0.3, 0.4, 0.6], 0), ([0, 1, 2, 9], 1), ([1, 0, 2, 9], 2), ([2, 0, 1, 9], 3), ([0, 5, 6, 1], 3)],
)
def test_the_kinds_of_square(values, kind):
    found = measures(strings(dict(zip(["ab", "aB", "Ab", "AB"], values, strict=True))))
    assert [found[name] for name in KINDS] == [float(name == KINDS[kind]) for name in KINDS]


def bits(length, function):
    return strings({"".join(map(str, x)): function(x) for x in itertools.product((0, 1), repeat=length)})


def test_counting_ones_is_as_smooth_as_can_be():
    found = measures(bits(8, sum))
    expected = {"fdc": -1, "autocorrelation": 1 - 2 / 8, "neutrality": 0, "roughness_to_slope": 0}
    expected |= {"no_epistasis": 1, "epistasis_squares": 28 * 2**6, "accessible_path_length": 4}
    assert {name: found[name] for name in expected} == close(expected)


def test_parity_is_as_rugged_as_can_be():
    found = measures(bits(6, lambda x: sum(x) % 2))
    assert (found["autocorrelation"], found["reciprocal_sign_epistasis"], found["local_optima"]) == (
        -1,
        1,
        32,
    )
    assert found["roughness_to_slope"] is found["correlation_length"] is None


@pytest.fixture(scope="module")
def noisy():
    generator = np.random.default_rng(0)
    return {"".join(x): x.count("1") + generator.normal() for x in itertools.product("01", repeat=11)}


@pytest.mark.parametrize(("factor", "shift"), [(1000, 273), (1e300, 0), (1e-300, 0), (-1, 0)])
def test_units_direction_row_order_and_threads_do_not_matter(noisy, factor, shift):
    few = dict(list(noisy.items())[:300])
    with threads(1):
        expected = measures(strings(few))
    with threads(3):
        found = measures(strings({x: few[x] * factor + shift for x in reversed(few)}, minimize=factor < 0))
    assert found == close(expected)


@pytest.mark.parametrize("limit", ["MAX_HELD", "MAX_VISITS"])
def test_large_samples_get_labelled_estimates(noisy, monkeypatch, limit):
    landscape = strings(noisy)
    exact = measures(landscape)
    monkeypatch.setattr(epistasis, "MAX_SQUARES", 0)
    monkeypatch.setattr(epistasis, limit, 20_000)
    found = measures(landscape)
    assert found == measures(landscape)
    assert (exact["epistasis_sampled"], found["epistasis_sampled"]) == (False, True)
    for name in KINDS:
        assert found[name] == pytest.approx(exact[name], abs=0.03)


def test_the_dispersion_of_many_vectors_is_a_labelled_estimate(monkeypatch):
    points = np.random.default_rng(0).uniform(-5, 5, (1000, 5))
    landscape = vectors(points, (points**2).sum(axis=1), minimize=True)
    exact = distances.dispersion(landscape)
    monkeypatch.setattr(distances, "MAX_COMPARED", 200)
    found = distances.dispersion(landscape)
    assert (exact["dispersion_sampled"], found["dispersion_sampled"]) == (False, True)
    assert found["dispersion_ratio_25"] == pytest.approx(exact["dispersion_ratio_25"], abs=0.03)


def test_real_valued_measures_equal_a_full_distance_matrix():
    points = np.random.default_rng(0).uniform(-5, 5, (300, 3))
    landscape = vectors(points, (points**2 - 10 * np.cos(2 * points)).sum(axis=1), minimize=True)
    found, distance = measures(landscape), squareform(pdist(landscape.points))
    near = np.sort(distance)[:, 1]
    targets = [distance[point, :point].argmin() for point in range(1, 300)]
    better = np.append(near[0], distance[range(1, 300), targets])
    expected = {
        "nbc_sd_ratio": near.std() / better.std(),
        "nbc_mean_ratio": near.mean() / better.mean(),
        "nbc_correlation": correlation(near, better),
        "nbc_ratio_cv": stats.variation(near / better, ddof=1),
        "nbc_fitness_correlation": correlation(np.bincount(targets, minlength=300), landscape.fitness),
        "fdc": correlation(-landscape.fitness, distance[0]),
        "dispersion_ratio_05": slow_dispersion(landscape, distance, 5)[0],
        "local_optima": len(landscape.local_optima),
    }
    assert {name: found[name] for name in expected} == close(expected)
    assert not {"neutrality", "sign_epistasis", "autocorrelation"} & set(found)


@pytest.mark.parametrize("side", [1, 2, 10])
@pytest.mark.parametrize("slope", [0, 1])
def test_grids_and_single_points_give_no_nan_and_no_rounding_noise(side, slope):
    points = np.array(list(itertools.product(np.arange(side) * 0.1, repeat=2)))
    found = measures(vectors(points, slope * points[:, 0]))
    json.dumps(found, allow_nan=False)
    assert found["nbc_correlation"] is None
