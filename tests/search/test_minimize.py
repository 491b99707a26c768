import cma
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plopnet
from plopnet import PlopnetError
from plopnet.search import OPTIMIZERS
from tests.search.twins import Recorder, paper_function

BOX = [(-5, 5)] * 6
CONTINUOUS = [name for name in OPTIMIZERS if name != "chc"]


def sphere(x):
    return x @ x


def ellipsoid(x):
    return np.logspace(0, 6, len(x)) @ x**2


def rosenbrock(x):
    return (100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum()


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@settings(max_examples=10)
@given(budget=st.integers(1, 2000), seed=st.integers(0, 99))
def test_the_budget_is_spent_exactly_and_the_best_point_is_returned(optimizer, budget, seed):
    function, bounds = Recorder(paper_function("rastrigin")), np.array([(-5, 5), (1, 2), (3, 3)])
    result = plopnet.minimize(function, bounds, optimizer=optimizer, budget=budget, restarts=True, seed=seed)
    assert (result.evaluations, len(function.points), result.stopped) == (budget, budget, "budget")
    assert result.value == function.function(result.point) == min(map(function.function, function.points))
    assert ((bounds[:, 0] <= function.points) & (function.points <= bounds[:, 1])).all()


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("budget", [1, 499, 300_001])
def test_a_built_in_problem_keeps_the_budget_too(optimizer, budget):
    options = {"optimizer": optimizer, "budget": budget, "restarts": True, "target": -1}
    result = plopnet.minimize("double-rastrigin:dim=20", **options)
    assert result.evaluations == budget
    assert result.value == pytest.approx(paper_function("double-rastrigin")(result.point))


@pytest.mark.parametrize("optimizer", CONTINUOUS)
def test_an_optimum_on_a_wall_is_found_whatever_the_scale_of_the_values(optimizer):
    centre = np.array([7, -9, 5.5, 4.9, 0, 1])
    small, large = (
        plopnet.minimize(lambda x, scale=scale: scale * sphere(x - centre), BOX, optimizer=optimizer, seed=1)
        for scale in (2.0**-40, 2.0**40)
    )
    assert small.point == pytest.approx(centre.clip(-5, 5), abs=1e-5)
    assert (small.stopped, small.point.tolist()) == ("converged", large.point.tolist())


def test_cma_es_also_finds_an_optimum_that_just_touches_a_wall():
    """Bending makes that axis flatter than the others, which only a covariance matrix makes up for."""
    result = plopnet.minimize(sphere, [(0, 5), (-5, 0), (-5, 5), (-5, 5)])
    assert result.point == pytest.approx([0] * 4, abs=1e-9)


def test_axes_may_differ_in_range():
    centre = np.array([1234.5678, 3e-7])
    result = plopnet.minimize(lambda x: sphere(x / centre - 1), [(-1e6, 1e6), (0, 1e-6)])
    assert result.point == pytest.approx(centre, rel=1e-7)


@pytest.mark.parametrize("function", [lambda x: 1e9 + sphere(x), lambda x: sphere(x.round())])
def test_a_plateau_ends_a_run(function):
    assert plopnet.minimize(function, BOX, budget=5000).stopped == "converged"
    assert plopnet.minimize(function, BOX, budget=5000, restarts=True).restarts > 0


@pytest.mark.parametrize("optimizer", CONTINUOUS)
def test_a_search_begins_at_its_start(optimizer):
    function, start = Recorder(sphere), [-5, -4.9, 0, 1, 4.7, 5]
    plopnet.minimize(function, BOX, optimizer=optimizer, start=start, step=1e-6, budget=5)
    np.testing.assert_allclose(function.points, [start] * 5, atol=1e-4)


def test_a_target_ends_the_run_and_a_function_can_be_maximised():
    result = plopnet.minimize(lambda x: 3 - sphere(x), BOX, minimize=False, target=2.9)
    assert result.stopped == "target"
    assert 2.9 <= result.value < 2.999


def test_maximising_a_minimised_problem_forgets_its_optimum():
    assert plopnet.minimize("sphere:dim=3", minimize=False).value == pytest.approx(75)


def test_chc_finds_the_optimum_of_a_bit_problem():
    summary, result = plopnet.analyze("nk:n=12,k=3").summary, plopnet.minimize("nk:n=12,k=3")
    assert ("".join(map(str, result.point)), result.value) == (summary["best_point"], summary["best_fitness"])
    assert result.stopped == "target"


@pytest.mark.parametrize("function", [sphere, ellipsoid, rosenbrock])
def test_cma_es_needs_about_as_many_evaluations_as_the_cma_package(function):
    start, quiet = np.full(8, -0.5), {"verbose": -9, "verb_log": 0}
    ours = plopnet.trials(function, [(-50, 50)] * 8, trials=5, start=start, step=0.005, target=1e-8)
    theirs = [
        cma.CMAEvolutionStrategy(start, 0.5, {"CMA_active": False, "ftarget": 1e-8, "seed": seed, **quiet})
        .optimize(function)
        .result
        for seed in range(1, 6)
    ]
    solved = [result.evaluations for result in ours if result.stopped == "target"]
    reference = np.median([result.evaluations for result in theirs if result.fbest <= 1e-8])
    assert len(solved) >= 3
    assert 0.7 < np.median(solved) / reference < 1.4


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("sphere:dim=0", {}, "dim='0'"),
        ("sphere:dim=2,s=1", {}, "no setting 's'"),
        ("double-sphere:dim=2,d=6.25", {}, "second funnel vanishes"),
        ("double-sphere:dim=2,d=-1", {}, "d='-1'"),
        ("double-rastrigin:dim=2,s=0", {}, "1 gives funnels of one size"),
        ("double-rastrigin:dim=2,s=nan", {}, "finite"),
        ("table.csv", {}, "cannot be evaluated"),
        ("sphere:dim=2", {"optimizer": "cma"}, "Choose from"),
        ("sphere:dim=2", {"sigma": 1}, "no option 'sigma'"),
        ("sphere:dim=2", {"population": 1}, "--population"),
        ("sphere:dim=2", {"budget": 0}, "--budget"),
        ("sphere:dim=2", {"budget": 1.5}, "--budget"),
        ("sphere:dim=2", {"seed": -1}, "--seed"),
        ("sphere:dim=2", {"restarts": 5}, "--budget ends them"),
        ("sphere:dim=2", {"target": float("nan")}, "--target"),
        ("sphere:dim=2", {"step": 0}, "--step"),
        ("sphere:dim=2", {"start": [0, 6]}, "within the bounds"),
        ("sphere:dim=2", {"start": [0]}, "2 numbers"),
        ("sphere:dim=2", {"bits": 8}, "no use for --bits"),
        ("sphere:dim=2", {"optimizer": "local", "population": 5}, "no use for --population"),
        ("sphere:dim=3000", {}, "csa-es"),
        ("sphere:dim=100", {"population": 10**6}, "too large"),
        ("nk:n=8,k=2", {"optimizer": "cma-es"}, "--optimizer chc"),
        (sphere, {}, "needs a space"),
        (sphere, {"space": "tours:5"}, "real vectors or on bits"),
        (lambda x: float("nan"), {"space": BOX}, "returned NaN"),
        (lambda x: 1 / 0, {"space": BOX}, "ZeroDivisionError"),
    ],
)
def test_mistakes_are_named(source, options, message):
    with pytest.raises(PlopnetError, match=message):
        plopnet.minimize(source, **options)
