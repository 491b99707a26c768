import logging

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom, chisquare

import plopnet
from plopnet import PlopnetError
from plopnet.compute.parallel import threads
from plopnet.landscapes.problems import as_problem
from plopnet.landscapes.samplers import SamplingOptions, draw_sample

SAMPLERS = ["random", "wang-landau", "descents"]
SPACES = ["bits:30", "protein:5", "box:3,low=2,high=3", "assignments:11", "tours:12"]


def rugged(points):
    numbers = np.array([list(map(ord, text)) for text in points]) if isinstance(points, list) else points
    return np.sin(np.diff(numbers, axis=1) * 3 + numbers[:, 1:]).sum(axis=1)


class Counted:
    """`rugged`, remembering each batch that it scored."""

    def __init__(self):
        self.batches = []

    def __call__(self, points):
        values = rugged(points)
        self.batches.append(points)
        return values


def draw(source, space=None, seed=0, **options):
    return draw_sample(as_problem(source, space), SamplingOptions(**options), seed)


@settings(max_examples=150)
@given(
    st.sampled_from([*SPACES, "bits:2", "bits:6", "tours:3", "tours:5", "assignments:2", [(0, 1), (5, 5)]]),
    st.sampled_from([None, *SAMPLERS]),
    st.sampled_from([1, 2, 12, 64, 150]),
    st.none() | st.integers(1, 40) | st.integers(41, 3000),
    st.integers(0, 99),
)
def test_a_sampler_keeps_its_promises(space, sampler, size, budget, seed):
    function = Counted()
    problem = as_problem(function, space)
    space, size = problem.space, min(size, problem.space.size or size)
    try:
        sample = draw_sample(problem, SamplingOptions(sampler, size, budget), seed)
    except PlopnetError as error:
        assert str(error).startswith("One descent takes") and not space.discrete and not function.batches
        return
    points = sample.points
    assert sample.facts["evaluations"] == sum(map(len, function.batches)) <= (budget or np.inf)
    assert len(points) == size or (budget and 0 < len(points) < size and sample.facts["stopped"] == "budget")
    assert len(np.unique(points, axis=0)) == len(points)
    assert np.array_equal([space.parse(text) for text in space.format(points).to_pylist()], points)
    assert np.allclose(sample.fitness, problem.evaluate(points), rtol=0, atol=1e-12)
    if not space.discrete:
        tried = np.concatenate(function.batches)
        assert ((space.lower <= tried) & (tried <= space.upper)).all()


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("space", SPACES)
def test_a_seed_fixes_the_sample_and_the_budget_covers_the_whole_analysis(space, sampler):
    function = Counted()
    options = {"space": space, "sample": sampler, "size": 100, "budget": 4000}
    run = plopnet.analyze(function, **options)
    reported = run.summary["evaluations"] + run.summary.get("neighbour_evaluations", 0)
    assert reported == sum(map(len, function.batches)) <= 4000
    assert run.summary["sample"] == sampler
    assert run.points == plopnet.analyze(rugged, **options).points
    assert run.points["point"] != plopnet.analyze(rugged, seed=1, **options).points["point"]


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("source", ["nk:n=200,k=3", "rastrigin:dim=40"])
def test_threads_change_nothing(source, sampler):
    with threads(1):
        one = draw(source, sample=sampler, size=1000)
    with threads(3):
        three = draw(source, sample=sampler, size=1000)
    assert np.array_equal(one.points, three.points) and np.array_equal(one.fitness, three.fitness)


@pytest.mark.parametrize(
    ("source", "space", "options", "sampler"),
    [
        ("nk:n=20,k=2", None, {}, "all"),
        ("nk:n=21,k=2", None, {}, "wang-landau"),
        ("nk:n=10,k=2", None, {"size": 100}, "wang-landau"),
        ("sphere:dim=2", None, {}, "random"),
        ("sphere:dim=3", None, {"size": 1000}, "descents"),
        ("sphere:dim=3", None, {"budget": 1000}, "random"),
        (rugged, "bits:30", {"size": 100}, "descents"),
        (rugged, "tours:7", {}, "all"),
        (rugged, "tours:12", {"size": 100}, "descents"),
    ],
)
def test_the_default_sampler_suits_the_space(source, space, options, sampler):
    assert draw(source, space, **options).facts["sample"] == sampler


@pytest.mark.parametrize("size", [3, 12])
def test_random_points_are_uniform(size):
    codes = [
        draw(rugged, "bits:5", seed, sample="random", size=size).points @ 2 ** np.arange(5)
        for seed in range(300)
    ]
    assert chisquare(np.bincount(np.concatenate(codes))).pvalue > 0.001


@pytest.mark.parametrize("source", ["nk:n=18,k=4", "nk:n=18,k=12", "hiff-c:n=16"])
def test_the_density_of_states_matches_the_exact_one(source):
    problem = as_problem(source)
    sample = draw(problem, sample="wang-landau", size=int(0.9 * problem.space.size))
    density, fitness = sample.tables["density"].to_pydict(), np.sort(problem.evaluate_space())
    exact = (fitness.searchsorted(density["high"]) - fitness.searchsorted(density["low"])) / len(fitness)
    assert exact.sum() == pytest.approx(1, abs=1e-4) and exact.min() < 1e-4
    errors, counts = np.abs(np.log(density["share"] / exact)), exact * len(fitness)
    assert errors[counts >= 100].max() < 0.15
    assert errors.max() < 1  # a bin of a few points is entered too seldom to be more exact
    assert np.abs(density["share"] - exact).sum() < 0.02
    assert sum(density["points"]) == len(sample.points)


def test_the_density_is_right_far_into_the_tails_of_a_large_space():
    density = draw("hiff-m:n=32", size=200_000).tables["density"].to_pydict()
    exact = binom.logpmf(np.ceil(density["low"]), 31, 0.5)  # its 31 blocks agree independently
    assert len(exact) == 32
    assert density["log_share"] == pytest.approx(exact, abs=1)


def test_the_papers_rules_stop_on_a_flat_histogram():
    sample = draw("nk:n=16,k=8", min_size=2**15, max_size=2**16, bin_width=0.1, known_bins=True)
    trace = sample.tables["trace"].to_pydict()
    assert sample.facts["stopped"] == "flat histogram" and sample.facts["flat_histograms"] >= 5
    assert 2**15 < len(sample.points) == trace["size"][-1] < 2**16
    assert sample.facts["evaluations"] == 2**16 + trace["evaluations"][-1]
    assert trace["log_factor"] == [0.5**flats for flats in trace["flats"]]


def test_the_other_rules_stop_a_walk_too(caplog):
    assert draw("nk:n=16,k=2", min_size=100, flats=900, epsilon=0.1).facts["stopped"] == "epsilon"
    assert len(draw("nk:n=200,k=2", max_size=500).points) == 500
    with caplog.at_level(logging.INFO, "plopnet"):
        assert draw("nk:n=200,k=2", budget=700).facts["evaluations"] == 700
    assert "The budget ended sampling" in caplog.text


@pytest.mark.parametrize("function", [lambda bits: 0, lambda bits: 1e300 * bits[0] + 1e-300 * bits.sum()])
def test_wang_landau_ends_on_awkward_values(function):
    sample = draw(function, "bits:25", sample="wang-landau", size=500)
    assert len(sample.points) == 500
    assert sum(sample.tables["density"]["share"].to_pylist()) == pytest.approx(1)


@pytest.mark.parametrize("minimize", [False, True])
@pytest.mark.parametrize(("source", "size"), [("nk:n=40,k=6", 3000), ("nk:n=600,k=2", 1000)])
def test_descents_end_on_true_peaks_which_are_the_plops(source, size, minimize):
    run = plopnet.analyze(source, sample="descents", size=size, minimize=minimize)
    assert run.summary["plops"] == run.summary["expected_peaks"] >= 15


def test_a_default_analysis_finds_good_tours(tmp_path):
    cities = np.random.default_rng(0).permutation([(10 * (n // 12), 10 * (n % 12)) for n in range(144)])
    rows = "".join(f"{number} {x} {y}\n" for number, (x, y) in enumerate(cities, 1))
    file = tmp_path / "grid.tsp"
    file.write_text(f"TYPE: TSP\nDIMENSION: 144\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{rows}EOF\n")
    fitness = plopnet.analyze(f"tsp:{file}", size=2000).landscape.fitness
    assert 1440 <= fitness[0] < 1.25 * 1440 < 8000 < fitness[-1]


@pytest.mark.parametrize(
    ("source", "optimum"),
    [("tsp:{}/gr17.tsp", 2085), ("tsp:{}/berlin52.tsp", 7542), ("qap:{}/nug12.dat", 578)],
)
def test_a_default_sample_comes_near_a_published_optimum(data, source, optimum):
    assert optimum <= draw(source.format(data / "instances")).fitness.min() <= 1.25 * optimum


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("nk:n=8,k=2 --size 0", "--size cannot be 0"),
        ("nk:n=8,k=2 --size 300", "only 256 points"),
        ("nk:n=4096,k=2 --size 3000000", "GB"),
        ("nk:n=100,k=2 --sample all", "can be enumerated"),
        ("sphere:dim=2 --sample all", "can be enumerated"),
        ("nk:n=8,k=2 --sample all --budget 9", "Raise --budget"),
        ("nk:n=8,k=2 --sample random --flats 3", "--flats belongs to Wang-Landau"),
        ("nk:n=8,k=2 --size 9 --min-size 5", "one way or the other"),
        ("nk:n=8,k=2 --min-size 9 --max-size 5", "Swap them"),
        ("nk:n=8,k=2 --flatness 1.5", "below 1"),
        ("nk:n=8,k=2 --bin-width 1e-9", "Raise --bin-width"),
        ("nk:n=99,k=2 --known-bins", "too large"),
    ],
)
def test_a_bad_option_gets_one_line(cli, arguments, words):
    assert words in cli.error("analyze", *arguments.split())
