import _thread
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import plopnet
from plopnet.compute.parallel import threads
from plopnet.search import OPTIMIZERS, summarise_trials
from plopnet.search.success import wilson
from tests.search.twins import paper_function

SMALL = "double-rastrigin:dim=4"


def success_rate(source, optimizer, population, trials, **options):
    found = plopnet.trials(source, optimizer=optimizer, population=population, trials=trials, **options)
    return found.summary["success_rate"]


@given(st.integers(1, 1000), st.floats(0, 1))
def test_wilsons_interval_is_scipys(trials, share):
    hits = round(share * trials)
    assert wilson(hits, trials) == pytest.approx(stats.binomtest(hits, trials).proportion_ci(method="wilson"))


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_a_trial_depends_on_its_seed_and_number_alone(optimizer):
    options = {"optimizer": optimizer, "budget": 3000}
    with threads(3):
        whole = plopnet.trials(SMALL, trials=9, **options)
    with threads(1):
        parts = [plopnet.trials(SMALL, first=first, trials=3, **options) for first in (0, 3, 6)]
    assert whole.points.tolist() == [point.tolist() for part in parts for point in part.points]
    assert whole.summary == summarise_trials(SMALL, parts=[part.rows for part in parts], **options)
    assert whole.values.tolist() != plopnet.trials(SMALL, trials=9, seed=1, **options).values.tolist()


def test_the_summary_follows_from_the_rows(cli):
    command = ["trials", SMALL, "--population", 100, "--trials", 60, "--budget", "1e4"]
    summary, rows = cli.json(*command), cli.json(*command, "--each")
    hits = sum(row["value"] <= 1e-8 for row in rows)
    assert 0 < hits == summary["successes"] == sum(row["success"] for row in rows) < 60
    assert (summary["success_low"], summary["success_high"]) == wilson(hits, 60)
    assert summary["expected_evaluations"] == sum(row["evaluations"] for row in rows) / hits
    optimal = np.mean([float(row["point"][1:].split(",")[0]) > 0 for row in rows])
    assert summary["funnel_shares"] == pytest.approx({"optimal": optimal, "suboptimal": 1 - optimal})


def test_trials_that_reach_the_same_unknown_optimum_all_succeed(cli, tmp_path):
    (tmp_path / "mine.py").write_text("def bowl(x):\n    return x @ x\n")
    summary = cli.json("trials", f"{tmp_path}/mine.py:bowl", "--space", "box:3,low=-1,high=2", "--trials", 5)
    assert summary["success_rate"] == 1
    assert "may not be the optimum" in summary["success"]


def test_a_large_population_goes_to_the_larger_funnel_and_a_growing_one_does_not():
    small, large = (f"double-sphere:dim=30,s={s}" for s in (0.6, 1.3))  # 23% and 68% of the box
    assert success_rate(small, "cma-es", 500, 50, budget=3e4) < 0.05
    assert success_rate(large, "cma-es", 500, 50, budget=3e4) > 0.95
    assert success_rate(small, "chc", 50, 50, budget=2e4) < 0.05
    assert success_rate(small, "d-csa-es", 500, 300, budget=1e4) == pytest.approx(0.234, abs=0.08)
    assert success_rate(small, "local", None, 300) == pytest.approx(0.234, abs=0.08)


def test_restarts_raise_the_rate():
    assert success_rate(SMALL, "csa-es", 30, 40) < 0.5
    assert success_rate(SMALL, "csa-es", 30, 40, restarts=True, budget=1e6) == 1


@pytest.mark.parametrize("count", [1, 2])
def test_an_interrupt_stops_endless_trials(count):
    plopnet.minimize(SMALL, budget=1)
    before = threading.active_count()
    (timer := threading.Timer(0.2, _thread.interrupt_main)).start()
    with threads(count), pytest.raises(KeyboardInterrupt):
        plopnet.trials(SMALL, trials=2, restarts=True, target=-1, budget=1e14)
    timer.join()
    assert threading.active_count() <= before


@pytest.mark.parametrize("keep", [2, 3, 100, 777])
def test_kept_points_are_spread_evenly_over_the_run(keep):
    options = {"trials": 1, "budget": 2000, "restarts": True, "target": -1}
    everything = plopnet.trials(SMALL, keep=10**4, **options).visited[0]
    kept = plopnet.trials(SMALL, keep=keep, **options).visited[0]
    assert len(everything) == 2000
    assert (keep - 1) // 2 <= len(kept) < keep
    assert any(np.array_equal(kept, everything[:: 2**power]) for power in range(13))


def test_visited_points_show_both_funnels():
    trials = plopnet.trials("double-sphere:dim=30", trials=60, keep=True)
    sample = trials.sample()
    assert np.abs(sample.points).max() <= 5
    assert sample.fitness[::50] == pytest.approx(
        list(map(paper_function("double-sphere"), sample.points[::50]))
    )
    summary = plopnet.analyze(sample).summary
    assert (summary["funnels"], summary["best_fitness"]) == (2, trials.summary["best_value"])
    assert "D-CSA-ES" in summary["advice"]


def test_the_points_of_one_run_on_bits_can_be_analysed():
    result = plopnet.minimize("nk:n=24,k=4", budget=3000, keep=True)
    summary = plopnet.analyze(result.sample()).summary
    assert (summary["direction"], summary["best_fitness"]) == ("maximize", result.value)
    with pytest.raises(plopnet.PlopnetError, match="keep=True"):
        plopnet.minimize("nk:n=24,k=4", budget=10).sample()


def test_the_command_saves_visited_points_as_a_run(cli):
    summary = cli.json("trials", SMALL, "--trials", 20, "--name", "seen", "--size", 500)
    run = cli.json("show", "seen")
    assert run["best_fitness"] == summary["best_value"]
    assert 200 < run["points"] <= 500
    assert "--replace" in cli.error("trials", SMALL, "--trials", 3, "--name", "seen")
    assert "--name" in cli.error("trials", SMALL, "--size", 500)
    assert "cannot name a run" in cli.error("trials", SMALL, "--name", "a/b")


def test_visited_points_load_into_neo4j(cli, neo4j_environment):
    cli("trials", SMALL, "--trials", 20, "--name", "visited-by-cma")
    cli("load", "visited-by-cma")
    count = "MATCH (:Run {name: $run})-[:HAS_PLOP]->(p) RETURN count(p) AS plops"
    plops = cli.json("show", "visited-by-cma")["plops"]
    assert cli.json("query", "--cypher", count, "visited-by-cma") == [{"plops": plops}]
