import dataclasses
import itertools

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plopnet
from plopnet.compute import walks
from plopnet.compute.codes import decode, encode
from plopnet.compute.parallel import threads
from plopnet.landscapes.landscape import Landscape
from plopnet.landscapes.sample import Sample
from plopnet.landscapes.spaces import hamming
from plopnet.landscapes.spaces.sequences import Sequences
from plopnet.landscapes.spaces.vectors import Vectors
from plopnet.runs import alone
from tests.core import twins
from tests.core.samples import sample_of, samples, tolerances


def rows(table, *names):
    return list(zip(*(table[name].to_pylist() for name in names), strict=True))


def linked(links):
    return [(links.targets[point].tolist(), step) for point, step in enumerate(links.out_step)]


@pytest.mark.parametrize("probe_cost", [1e-3, 0.5, 1e9], ids=["probing", "both", "scanning"])
@given(samples, tolerances)
@settings(max_examples=60)
def test_links_and_neighbours(probe_cost, sample, tolerance):
    landscape = Landscape.rank(sample, tolerance)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hamming, "DIRECT_PROBE_COST", probe_cost)
        patch.setattr(hamming, "HASHED_PROBE_COST", probe_cost)
        links, around = landscape.links, landscape.index.neighbours(np.arange(len(landscape)))
    points = landscape.points.tolist()
    assert linked(links) == twins.links(points, landscape.height, tolerance)
    assert [around[point].tolist() for point in range(len(points))] == twins.neighbours(points)


@pytest.mark.parametrize("levels", [(2,) * 13, (2,) * 40, (4,) * 9])
def test_links_of_a_sample_with_many_tiles(levels):
    landscape = Landscape.rank(sample_of(levels, 4000, 300, 1))
    for point, (targets, step) in enumerate(linked(landscape.links)):
        apart = (landscape.points[landscape.height > landscape.height[point]] != landscape.points[point]).sum(
            1
        )
        assert step == (apart.min() if len(apart) else 0)
        assert targets == np.flatnonzero(apart == step).tolist()


def test_links_of_points_with_more_moves_than_a_chunk_holds():
    space = Sequences(("ACDEFGHIKLMNPQRSTVWY",) * 30_000)
    points = space.random(np.random.default_rng(0), 12)
    landscape = Landscape.rank(Sample(space, points, np.arange(12.0)))
    assert linked(landscape.links) == twins.links(landscape.points.tolist(), landscape.height)


def check_networks(run, links, plops, seed, tolerance):
    paths = twins.walks(links, seed)
    basins, edges = twins.basins(paths, plops), twins.temperature(paths, plops, links)
    assert rows(run.table("walks"), "walk", "position", "id") == [
        (path[0], position, point) for path in paths for position, point in enumerate(path)
    ]
    assert rows(run.table("basins"), "plop", "id") == [(x, p) for x in plops for p in sorted(basins[x])]
    assert rows(run.plops, "id", "basin_size") == [(x, len(basins[x])) for x in plops]
    assert run.points["first_plop"].to_pylist() == [next(p for p in path if p in plops) for path in paths]
    assert rows(run.temperature, "source", "target", "barrier", "direct") == sorted(
        (*edge, *values) for edge, values in edges.items()
    )
    assert rows(run.overlap, "source", "target", "shared", "on_walk") == sorted(
        (*edge, shared, edge in edges)
        for edge, shared in twins.overlap(basins, run.landscape.height, tolerance).items()
    )
    for plop, point, barrier in rows(run.plops, "id", "point", "barrier")[-3:]:
        route = run.path(point)["barrier"].to_pylist()
        assert (max(route), len(route) - 1) == twins.easiest(edges, plop)
        assert barrier == max(route)
    last, point = paths[-1], run.points["point"][-1].as_py()
    own_walk = last[: min(place for place, p in enumerate(last) if p in plops) + 1]
    assert run.path(point)["id"].to_pylist()[: len(own_walk)] == own_walk


@given(samples, tolerances, st.sampled_from(["links", "walks"]), st.integers(0, 2**63 - 1))
@settings(max_examples=150)
def test_whole_analysis(sample, tolerance, score, seed):
    run = plopnet.analyze(sample, tolerance=tolerance, score=score, seed=seed, confidence=False)
    links = twins.links(run.landscape.points.tolist(), run.landscape.height, tolerance)
    if score == "links":
        moves = [(source, target) for source, (targets, _) in enumerate(links) for target in targets]
    else:
        moves = [move for path in twins.walks(links, seed) for move in itertools.pairwise(path)]
    los = twins.los(links, moves)
    assert run.points["los"].to_pylist() == los
    check_networks(run, links, [point for point, value in enumerate(los) if value > 0], seed, tolerance)


@given(st.integers(0, 2**32), st.sampled_from([3, 10**6]))
@settings(max_examples=10)
def test_networks_of_real_vectors_whose_walks_take_shortcuts(seed, values):
    generator = np.random.default_rng(seed)
    points = np.unique(generator.integers(200, size=(500, 2)), axis=0) / 200
    fitness = np.round(np.sin(14 * points).sum(axis=1) * values)
    run = plopnet.analyze(Sample(Vectors.cube(2, 0, 1), points, fitness))
    assert len(run.plops) > 1
    check_networks(run, linked(run.landscape.links), run.plops["id"].to_pylist(), 0, 0)


def test_networks_with_many_plops_and_small_basins():
    run = plopnet.analyze("nk:n=15,k=14", sample="random", size=3000)
    assert sum(100 * size < rank - 1 for size, rank in rows(run.plops, "basin_size", "rank")) > 20
    check_networks(run, linked(run.landscape.links), run.plops["id"].to_pylist(), 0, 0)


def test_a_walk_longer_than_its_first_buffer():
    points = np.tril(np.ones((300, 300), np.uint8))
    run = plopnet.analyze(Sample(sample_of((2,) * 300, 1, 1, 0).space, points, np.arange(300.0)))
    assert run.path(run.points["point"][-1].as_py())["id"].to_pylist() == list(range(299, -1, -1))
    assert len(run.table("walks")) == 300 * 301 // 2


@given(samples, tolerances)
@settings(max_examples=80)
def test_optima_plateaus_and_plef(sample, tolerance):
    run = plopnet.analyze(sample, tolerance=tolerance, confidence=False)
    height, around = run.landscape.height, twins.neighbours(run.landscape.points.tolist())
    above = [sum(height[j] - height[i] > tolerance for j in near) for i, near in enumerate(around)]
    level = [[j for j in near if abs(height[j] - height[i]) <= tolerance] for i, near in enumerate(around)]
    optima = [point for point, count in enumerate(above) if not count]
    touching = nx.Graph([(i, j) for i in optima for j in level[i] if not above[j]])
    plateau = {point: min(group) for group in nx.connected_components(touching) for point in group}
    assert run.summary["local_optima"] == len(optima)
    assert run.summary["strict_local_optima"] == sum(not level[point] for point in optima)
    assert run.summary["plateaus"] == len(set(plateau.values()))
    assert rows(run.plops, "plef", "local_optimum", "plateau") == [
        ((len(around[x]) - above[x]) / len(around[x]) if around[x] else None, not above[x], plateau.get(x))
        for x in run.plops["id"].to_pylist()
    ]


def test_each_link_is_taken_equally_often():
    landscape = plopnet.analyze("nk:n=8,k=2").landscape
    worst = np.array([255], np.int32)
    seconds = [walks.take_walks(landscape.links, seed, worst)[1][1] for seed in range(4000)]
    targets, counts = np.unique(seconds, return_counts=True)
    assert targets.tolist() == landscape.links.targets[255].tolist()
    assert ((counts - 500) ** 2 / 500).sum() < 24.3  # chi-squared, 7 degrees of freedom, p = 0.001


def test_threads_and_row_order_change_nothing():
    sample = sample_of((2,) * 17, 90_000, 500, 5)
    order = np.random.default_rng(0).permutation(len(sample.points))
    shuffled = dataclasses.replace(sample, points=sample.points[order], fitness=sample.fitness[order])
    with threads(1):
        one = plopnet.analyze(sample)
    with threads(5):
        other = plopnet.analyze(shuffled)
    assert one.summary == other.summary
    for table in ("points", "plops", "temperature", "overlap", "funnels", "basins"):
        assert one.table(table).equals(other.table(table))


def test_on_walk_overlap_is_part_of_the_full_one():
    full, part = (plopnet.analyze("nk:n=12,k=8", overlap=kind) for kind in ("full", "on-walk"))
    assert 0 < len(part.overlap) < len(full.overlap)
    assert part.overlap.equals(full.edges("on-walk"))


@given(st.lists(st.integers(1, 6), min_size=1, max_size=4))
def test_codes_count_through_the_space(levels):
    points, levels = list(itertools.product(*map(range, levels))), np.array(levels, np.int32)
    decoded = decode(np.arange(len(points)), levels)
    assert list(map(tuple, decoded.tolist())) == points
    assert encode(decoded, levels).tolist() == list(range(len(points)))


@given(
    st.integers(1, 9), st.sampled_from([1, 3, 20, 10**6]), tolerances, st.booleans(), st.integers(0, 2**32)
)
@settings(max_examples=60)
def test_streamed_plops_equal_those_of_an_analysis(bits, values, tolerance, minimize, seed):
    table = np.random.default_rng(seed).integers(values, size=(2,) * bits) / 4
    options = {"space": f"bits:{bits}", "sample": "all", "tolerance": tolerance, "minimize": minimize}
    expected = plopnet.analyze(lambda point: table[tuple(point)], **options).plops
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(alone, "STREAMED_BITS", 1)
        patch.delattr(Landscape, "rank")
        streamed = plopnet.plops(lambda point: table[tuple(point)], **options)
    assert streamed.equals(expected.select(streamed.column_names))
