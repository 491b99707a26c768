import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plopnet
from plopnet.compute.moving import follow, move_each
from plopnet.compute.wang_landau import BINS
from plopnet.landscapes.problems import as_problem, parse_problem
from plopnet.landscapes.samplers.walkers import Walk
from tests.problems import twins

seeds = st.integers(0, 2**32)
DISCRETE = ["bits:7", "dna:4", "sequences:3,alphabet=XYZ", "assignments:6", "tours:7"]


@st.composite
def nks(draw, lengths=(1, 2, 9, 33, 64, 65, 130)):
    n = draw(st.sampled_from(lengths))
    k, neighbours = draw(st.integers(0, min(n, 64) - 1)), draw(st.sampled_from(["random", "adjacent"]))
    return parse_problem(f"nk:n={n},k={k},seed={draw(seeds)},neighbours={neighbours}")


hiffs = st.builds("hiff-{}:n={}".format, st.sampled_from("cm"), st.sampled_from([2, 4, 16, 128])).map(
    parse_problem
)


def jumble(point):
    """A rugged function of any discrete point, with ties."""
    symbols = [ord(symbol) for symbol in point] if isinstance(point, str) else point
    return sum((place + 3) ** 2 * symbol for place, symbol in enumerate(symbols)) % 7 / 2


functions = st.builds(as_problem, st.just(jumble), st.sampled_from(DISCRETE), st.booleans())


def random_points(problem, seed, count):
    return problem.space.random(np.random.default_rng(seed), count)


@settings(max_examples=30)
@given(nks(), seeds, st.sampled_from([1, 7, 131]))
def test_nk_equals_its_twin(problem, seed, count):
    points = random_points(problem, seed, count)
    assert problem.evaluate(points)[-5:].tolist() == [twins.nk(problem, point) for point in points[-5:]]


@settings(max_examples=40)
@given(nks(lengths=(1, 2, 9, 17, 33)), st.data())
def test_a_range_scores_like_its_points(problem, data):
    start = data.draw(st.integers(0, problem.space.size - 1))
    stop = min(start + data.draw(st.sampled_from([1, 2, 100, 1024, 40_000])), problem.space.size)
    expected = problem.evaluate(problem.space.enumerate(start, stop))
    assert np.array_equal(problem.evaluate_range(start, stop), expected)


@given(nks())
def test_a_site_reads_itself_and_k_others(problem):
    inputs = problem.data.inputs
    assert inputs[:, 0].tolist() == list(range(len(inputs)))
    assert all(len(set(row)) == len(row) for row in inputs.tolist())
    if "adjacent" in problem.spec:
        assert (np.diff(inputs.astype(int)) % len(inputs) == 1).all()


def test_nk_has_the_known_ruggedness_at_both_extremes():
    assert plopnet.analyze("nk:n=12,k=0").summary["local_optima"] == 1
    uncorrelated = plopnet.analyze("nk:n=12,k=11", overlap="none")
    assert uncorrelated.summary["local_optima"] == pytest.approx(2**12 / 13, rel=0.1)
    assert uncorrelated.landscape.fitness.mean() == pytest.approx(0.5, abs=0.005)
    assert uncorrelated.landscape.fitness.std() == pytest.approx(1 / 12, rel=0.05)


@settings(max_examples=30)
@given(hiffs, seeds)
def test_hiff_equals_its_twin(problem, seed):
    points = random_points(problem, seed, 4)
    expected = [twins.hiff(point, problem.spec.startswith("hiff-c")) for point in points]
    assert problem.evaluate(points).tolist() == expected


@pytest.mark.parametrize(("name", "plops", "lowest"), [("hiff-c", 256, 3.5), ("hiff-m", 122, 0)])
def test_hiff_has_the_published_plops(name, plops, lowest):
    run = plopnet.analyze(f"{name}:n=16")
    assert run.summary["plops"] == run.summary["local_optima"] == plops
    assert run.plops["point"].to_pylist()[:2] == ["0" * 16, "1" * 16]
    assert (run.summary["global_optima"], run.summary["best_fitness"]) == (2, 15)
    assert run.landscape.fitness[-1] == lowest


@given(nks() | hiffs | functions, seeds, st.sampled_from([0, 0.01, 0.5]))
def test_plef_counts_every_neighbour(problem, seed, tolerance):
    points = random_points(problem, seed, 3)
    fitness, sign = problem.evaluate(points), -1 if problem.minimize else 1
    gains = [
        sign * (problem.evaluate(problem.space.moves(point)) - own)
        for point, own in zip(points, fitness, strict=True)
    ]
    assert (
        problem.plef(points, fitness, tolerance).tolist()
        == np.mean(np.array(gains) <= tolerance, axis=1).tolist()
    )


@given(functions, seeds)
def test_moves_equal_their_twin(problem, seed):
    moves, start = problem.moves, random_points(problem, seed, 1)[0]
    taken = np.random.default_rng(seed).integers(0, problem.move_count, 9, np.int32)
    trail = [start]
    for move in taken:
        trail.append(twins.moved(trail[-1], moves, move))
    assert np.array_equal(
        follow(start.copy(), moves, taken, np.array([0, 4, 5, 9])), np.array(trail)[[0, 4, 5, 9]]
    )
    points = np.array(trail)
    move_each(points, moves, np.append(taken, np.int32(-1)))
    assert np.array_equal(points, [*trail[1:], trail[-1]])


@settings(max_examples=40)
@given(nks() | hiffs | functions, seeds, st.sampled_from([1 / 64, 0.5]), st.sampled_from([1.0, 0.125]))
def test_the_wang_landau_walk_equals_its_twin(problem, seed, width, log_factor):
    walk = Walk(problem, 300, np.random.default_rng(seed))
    points, offers = twins.wang_landau(problem, walk.walker.point, walk.state["key"], width, log_factor, 200)
    walk.set_bins(width)
    walk.state["log_factor"] = log_factor
    made = np.append(walk.advance(120, 300), walk.advance(80, 300))
    assert list(map(tuple, walk.points.tolist())) == points
    assert np.array_equal(np.transpose(np.divmod(made, BINS)) + walk.state["offset"], offers)
    assert np.array_equal(walk.fitness, problem.evaluate(walk.points))
