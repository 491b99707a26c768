import numpy as np
import pyarrow as pa
import pytest

import plopnet
from plopnet.analysis.funnels import funnel_advice
from plopnet.landscapes.problems import parse_problem


def shares(run):
    return run.funnels["share"].to_pylist()


@pytest.mark.parametrize(("dimension", "size"), [(2, None), (3, 5000), (10, 10_000), (30, 5000)])
@pytest.mark.parametrize("name", ["sphere", "rastrigin"])
def test_single_and_double_funnels_are_told_apart(name, dimension, size):
    single = plopnet.analyze(f"{name}:dim={dimension}", size=size).summary
    assert (single["funnels"], single["advice"]) == (1, None)
    problem = parse_problem(f"double-{name}:dim={dimension}")
    run = plopnet.analyze(problem, size=size)
    best = run.landscape.points[run.funnels["best_id"].to_numpy()]
    assert problem.in_optimal_funnel(best).tolist() == [True, False]
    uniform = problem.space.random(np.random.default_rng(0), 50_000)
    assert shares(run)[0] == pytest.approx(problem.in_optimal_funnel(uniform).mean(), abs=0.08)


def test_the_summary_says_when_the_best_funnel_is_the_smaller():
    advice = plopnet.analyze("double-sphere:dim=10,s=0.5", size=5000).summary["advice"]
    assert advice.startswith("The best funnel is the smaller one") and "D-CSA-ES" in advice
    summary = plopnet.analyze("double-sphere:dim=10,s=1.3", size=5000).summary
    assert (summary["funnels"], summary["advice"]) == (2, None)


def test_shares_too_close_to_call_and_tied_optima_bring_no_advice():
    close = pa.table({"share": [0.42, 0.58], "best_fitness": [2, 1]})
    assert "42% of the walks, against 58%" in funnel_advice(close)
    assert funnel_advice(close, "wang-landau") is None
    assert funnel_advice(pa.table({"share": [0.49, 0.51], "best_fitness": [2, 1]})) is None
    assert funnel_advice(pa.table({"share": [0.2, 0.8], "best_fitness": [2, 2]})) is None


def two_hills(bits):
    """Rugged slopes up to all zeros and, a little higher, to all ones."""
    ones = bits.sum(axis=1)
    return (
        np.abs(2 * ones - bits.shape[1]) + ones / 4 + 2 * np.sin(bits @ np.arange(1, bits.shape[1] + 1) ** 2)
    )


@pytest.mark.parametrize(
    "options", [{"space": "bits:14"}, {"space": "bits:40", "sample": "descents", "size": 9000}]
)
def test_two_rugged_hills_of_bits_are_two_funnels(options):
    run = plopnet.analyze(two_hills, **options)
    plops, funnels = run.plops.to_pydict(), run.funnels.to_pydict()
    assert len(plops["id"]) > 2
    assert plops["funnel"] == [1 if point.count("1") > point.count("0") else 2 for point in plops["point"]]
    assert funnels["plops"] == np.bincount(plops["funnel"])[1:].tolist()
    assert funnels["best_id"] == [0, plops["id"][plops["funnel"].index(2)]]
    assert funnels["step"] == [None, plops["out_step"][plops["funnel"].index(2)]]
    assert sum(shares(run)) == pytest.approx(1) and shares(run)[0] == pytest.approx(0.55, abs=0.1)


def test_tied_optima_far_apart_are_two_funnels():
    run = plopnet.analyze(lambda bits: abs(2 * bits.sum() - 9), space="bits:9")
    assert shares(run) == [0.5, 0.5]


def test_a_needle_beside_a_trap_is_a_funnel():
    run = plopnet.analyze(lambda bits: 13 if bits.all() else 12 - bits.sum(), space="bits:12")
    assert run.funnels["best_point"].to_pylist() == ["1" * 12, "0" * 12]
    assert "under 1% of the walks" in run.summary["advice"]


def test_walks_divide_at_a_peak_between_two_funnels():
    def ridge(bits):
        return abs(2 * bits.sum() - 12) + 7 * (bits.tolist() == [0, 1] * 6)

    run = plopnet.analyze(ridge, space="bits:12")
    assert run.summary["plops"] == 3
    through_it = run.points["first_plop"].to_numpy() == run.plops["id"][2].as_py()
    direct = np.bincount(run.points["first_plop"].to_numpy()[~through_it])
    assert shares(run) == pytest.approx((direct + through_it.sum() / 2) / 2**12)


@pytest.mark.parametrize(
    ("source", "options"),
    [
        *((f"nk:n=12,k={k},seed={seed}", {}) for k in (0, 2, 4, 8) for seed in range(3)),
        ("nk:n=60,k=4", {"size": 3000}),
        ("nk:n=100,k=4", {"sample": "descents", "size": 200}),
        ("rastrigin:dim=1", {}),
    ],
)
def test_mere_peaks_are_one_funnel(source, options):
    assert shares(plopnet.analyze(source, **options)) == [1]


def test_a_table_has_funnels_whatever_its_row_order():
    generator = np.random.default_rng(0)
    points = generator.uniform(-5, 5, (2000, 2))
    fitness = parse_problem("double-sphere:dim=2").evaluate(points)
    order = generator.permutation(2000)
    run, shuffled = (
        plopnet.analyze((points[rows], fitness[rows]), minimize=True) for rows in (np.sort(order), order)
    )
    assert shares(run) == pytest.approx([0.453, 0.547], abs=0.05)
    assert run.funnels == shuffled.funnels


@pytest.mark.parametrize("fitness", [[1.0], [1.0] * 8, [1.0, 2.0]])
def test_a_tiny_or_flat_table_has_one_funnel(fitness):
    assert shares(plopnet.analyze(([f"{n:03b}" for n in range(len(fitness))], fitness))) == [1]


def test_gb1_is_one_funnel(data):
    assert shares(plopnet.analyze(data / "tables" / "gb1_wu2016_complete.csv")) == [1]
