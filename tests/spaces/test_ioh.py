import pickle
import sys

import numpy as np
import pytest

import plopnet
from plopnet import PlopnetError
from plopnet.landscapes.problems import parse_problem


def test_onemax_has_one_peak():
    summary = plopnet.analyze("ioh:suite=pbo,problem=onemax,dim=10").summary
    assert (summary["plops"], summary["best_point"], summary["best_fitness"]) == (1, "1" * 10, 10)


def test_the_bbob_sphere_has_one_peak_at_its_optimum():
    summary = plopnet.analyze("ioh:suite=bbob,problem=1,dim=2", size=5000).summary
    assert (summary["plops"], summary["best_fitness"]) == (1, pytest.approx(79.48, abs=0.05))


@pytest.mark.parametrize(("suite", "count"), [("bbob", 24), ("pbo", 25)])
def test_every_problem_evaluates_the_same_in_another_process(suite, count):
    for number in range(1, count + 1):
        problem = parse_problem(f"ioh:suite={suite},problem={number},dim=16,instance=2")
        points = problem.space.random(np.random.default_rng(0), 5)
        assert np.isfinite(fitness := problem.evaluate(points)).all()
        assert np.array_equal(pickle.loads(pickle.dumps(problem)).evaluate(points[::-1])[::-1], fitness)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("problem=25,dim=2", "Use 1 to 24"),
        ("problem=1,dim=1", "from 2 to"),
        ("suite=pbo,problem=23,dim=10", "square"),
        ("suite=cec,problem=1,dim=2", "bbob, pbo"),
    ],
)
def test_senseless_settings_are_refused(settings, cause):
    with pytest.raises(PlopnetError, match=cause):
        parse_problem(f"ioh:{settings}")


def test_without_the_extra_the_remedy_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "ioh", None)
    with pytest.raises(PlopnetError, match="ioh extra"):
        parse_problem("ioh:problem=1,dim=2")
