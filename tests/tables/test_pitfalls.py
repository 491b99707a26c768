"""Inputs that other landscape tools get wrong, from the table to the run."""

import itertools

import numpy as np
import pytest

import plopnet
from tests.tables.support import hyperparameters, structure


def test_a_point_without_neighbours_is_kept(file):
    summary = plopnet.analyze(file("bits,fitness\n0000,1\n0001,2\n1110,99\n")).summary
    assert (summary["points"], summary["best_point"], summary["best_fitness"]) == (3, "1110", 99)


def test_replicates_are_averaged_and_counted(file):
    run = plopnet.analyze(file("bits,fitness\n01,0\n00,5\n01,9\n11,\n"))
    assert run.points.select(["point", "fitness"]).to_pydict() == {"point": ["00", "01"], "fitness": [5, 4.5]}
    counts = [run.summary[key] for key in ("rows", "replicates_averaged", "rows_without_fitness", "points")]
    assert counts == [4, 1, 1, 2]


TWENTY = [format(number * 37 % 256, "08b") for number in range(20)]
FEW = {
    "all equal": ({"sequence": TWENTY, "fitness": [1.0] * 20}, 20),
    "one row": ({"sequence": ["ACGT"], "fitness": [1.0]}, 1),
    "twenty rows": ({"sequence": TWENTY, "fitness": np.sin(np.arange(20))}, 1),
    "all equal, mixed": (hyperparameters(20) | {"accuracy": np.ones(20)}, 20),
    "one row, mixed": (hyperparameters(1), 1),
    "twenty rows, mixed": (hyperparameters(20), 1),
}


@pytest.mark.parametrize("case", FEW)
def test_tiny_and_flat_tables(case):
    table, best = FEW[case]
    run = plopnet.analyze(table)
    assert run.summary["global_optima"] == best
    assert not any(isinstance(value, float) and np.isnan(value) for value in run.summary.values())
    for row in run.plops.to_pylist():
        assert not any(isinstance(value, float) and np.isnan(value) for value in row.values())
    if best == run.summary["points"]:
        assert len(run.temperature) == len(run.overlap) == 0


@pytest.mark.parametrize("kind", [None, "vectors"])
def test_ties_fall_the_same_way_in_any_row_order(kind):
    x, y = np.indices((10, 10)).reshape(2, -1)
    table = {"x": x / 10, "y": y / 10, "fitness": (x * 7 + y * y) % 5}
    first = plopnet.analyze(table, kind=kind)
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(100)
        run = plopnet.analyze({name: column[order] for name, column in table.items()}, kind=kind)
        assert structure(run) == structure(first)
        assert run.points.equals(first.points)


def test_random_settings_need_no_neighbours():
    table = hyperparameters()
    run = plopnet.analyze(table)
    assert (run.summary["points"], run.summary["best_fitness"]) == (200, table["accuracy"].max())
    assert run.summary["real_columns"] == ["learning_rate", "dropout"]
    assert 1 < run.summary["plops"] < 40
    worst = run.points["point"][199].as_py()
    assert run.path(worst)["point"][-1].as_py() == run.summary["best_point"]


def test_a_blank_is_a_level_of_its_own(file):
    rows = "kernel,degree,score\nrbf,,5\npoly,,0\npoly,2,1\npoly,3,0.5\npoly,4,2\nrbf,4,0.1\n"
    points = plopnet.analyze(file(rows)).points
    assert dict(zip(points["point"].to_pylist(), points["out_step"].to_pylist(), strict=True)) == {
        "kernel=rbf, degree=": 0,
        "kernel=poly, degree=4": 2,
        "kernel=poly, degree=2": 2,
        "kernel=poly, degree=3": 1,
        "kernel=rbf, degree=4": 1,
        "kernel=poly, degree=": 1,
    }


@pytest.mark.parametrize(
    "variants", [["NAN", "INF", "NA*", "-NF", "---"], ["NAN", "INF"], ["NA", "N-", "--"]]
)
@pytest.mark.parametrize("title", ["variant", "v"])
def test_stops_gaps_nan_and_inf_are_points(file, variants, title):
    rows = "".join(f"{variant},{-place}\n" for place, variant in enumerate(variants))
    assert plopnet.analyze(file(f"{title},fitness\n{rows}")).points["point"].to_pylist() == variants


CHANGES = {
    "times 1000": lambda table: {
        "learning_rate": table["learning_rate"] * 1000,
        "layers": table["layers"] * 1000,
    },
    "plus 273": lambda table: {"dropout": table["dropout"] + 273, "momentum": table["momentum"] + 273},
    "logarithm": lambda table: {"learning_rate": np.log(table["learning_rate"])},
    "fitness": lambda table: {"accuracy": table["accuracy"] * 40 - 7},
}


@pytest.mark.parametrize("change", CHANGES)
def test_units_change_nothing(change):
    table = hyperparameters()
    table["accuracy"] = table["accuracy"].round(2)  # with ties
    assert structure(plopnet.analyze(table | CHANGES[change](table))) == structure(plopnet.analyze(table))


def test_seeds_give_different_samples_and_walks():
    one, other = (plopnet.analyze("nk:n=12,k=4", sample="random", size=500, seed=seed) for seed in (1, 2))
    assert set(one.points["point"].to_pylist()) != set(other.points["point"].to_pylist())
    table = one.points.select(["point", "fitness"])
    walks = [plopnet.analyze(table, seed=seed).table("walks") for seed in (1, 2, 1)]
    assert not walks[0].equals(walks[1])
    assert walks[0].equals(walks[2])


@pytest.mark.parametrize("kind", [None, "vectors"])
def test_points_that_differ_in_the_last_digit_stay_apart(file, kind):
    points = np.random.default_rng(0).random((40, 2))
    points[20:] = np.nextafter(points[:20], 1)
    rows = "".join(f"{x!r},{y!r},{row}\n" for row, (x, y) in enumerate(points.tolist()))
    run = plopnet.analyze(file("x1,x2,fitness\n" + rows), kind=kind)
    assert len(set(run.points["point"].to_pylist())) == 40
    assert sorted(run.points["fitness"].to_pylist()) == list(range(40))


def test_tolerance_levels_small_differences():
    table = {"sequence": ["00", "01", "10", "11"], "fitness": [1.0, 0.0, 0.97, 1.02]}
    assert plopnet.analyze(table).summary["strict_local_optima"] == 2
    summary = plopnet.analyze(table, tolerance=0.1).summary
    counts = [summary[key] for key in ("global_optima", "local_optima", "strict_local_optima", "plateaus")]
    assert counts == [3, 3, 0, 1]


def test_equal_neighbouring_optima_are_one_plateau():
    sequences = ["".join(bits) for bits in itertools.product("01", repeat=4)]
    heights = {"0000": 5, "0001": 5, "1110": 5}
    plops = plopnet.analyze({each: heights.get(each, each.count("0") / 10) for each in sequences}).plops
    plateau = dict(zip(plops["point"].to_pylist(), plops["plateau"].to_pylist(), strict=True))
    assert plateau["0000"] == plateau["0001"] is not None
    assert plateau["1110"] is None
