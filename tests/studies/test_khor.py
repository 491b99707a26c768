"""The study khor-2012, at sizes that take seconds. benchmarks/khor.py checks the paper's own."""

from collections import defaultdict
from statistics import fmean, mode

import numpy as np
import pytest
from scipy import stats

import plopnet
from plopnet.studies.conduct import conduct
from plopnet.studies.khor import claims, comparison, instances
from plopnet.studies.khor.outcomes import Outcomes


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return plopnet.study("khor-2012", n=9, seeds=3, workspace=tmp_path_factory.mktemp("khor"))


def pick(study, table, **wanted):
    return [row for row in study.table(table).to_pylist() if wanted.items() <= row.items()]


def test_every_table_and_figure_is_saved(small):
    figures = {f"figure-{number}" for number in range(3, 14)}
    assert {path.stem for path in (small.folder / "figures").iterdir()} == figures
    tables = {path.stem for path in (small.folder / "tables").iterdir()}
    assert tables > figures | {f"table-{number}" for number in range(1, 6)} | {"claims", "statements", "text"}
    assert small.name == "khor-2012-n9"
    assert set(small.table()["paper"].to_pylist()) == {None}


def test_a_samples_measurements_match_those_worked_out_apart(small):
    source = "nk:n=9,k=4,seed=1"
    (row,), (walked,) = (
        pick(small, "instances", problem="NK(9, 4)", seed=1, sample=name) for name in ("RAND", "AWL")
    )
    run = plopnet.analyze(source, sample="random", size=walked["points"], seed=1, score="walks")
    optima = set(plopnet.analyze(source).table("local-optima")["point"].to_pylist())
    held, plops = optima & set(run.points["point"].to_pylist()), set(run.plops["point"].to_pylist())
    into = defaultdict(list)
    for edge in run.temperature.to_pylist():
        into[edge["target"]].append(edge["barrier"])
    rho = stats.spearmanr(run.plops["fitness"], run.plops["basin_size"])
    expected = {
        "coverage": walked["points"] / 512,
        "optima_caught": len(held) / len(optima),
        "detection_rate": len(held & plops) / len(held),
        "false_plops": len(plops - optima),
        "spearman": rho.statistic,
        "mean_mode_barrier": fmean(mode(sorted(barriers)) for barriers in into.values()),
        "fittest_mode_barrier": mode(sorted(into[0])),
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected)
    assert row["spearman_p"] == pytest.approx(rho.pvalue, rel=1e-6, abs=0)


def test_tables_follow_from_the_instances(small):
    def values(sample, metric):
        return np.array([row[metric] for row in pick(small, "instances", problem="NK(9, 8)", sample=sample)])

    def ours(table):
        return [row["ours"] for row in pick(small, table, problem="NK(9, 8)", sample="RAND")]

    rho = values("RAND", "spearman")
    gaps = rho - values("ENUM", "spearman")
    assert ours("table-1") == pytest.approx(
        [values("RAND", "plops").sum() / values("ENUM", "true_optima").sum()]
    )
    assert ours("table-2") == pytest.approx([rho.mean(), rho.std(ddof=1)])
    assert ours("table-3") == pytest.approx([np.abs(gaps).mean(), np.sqrt(np.mean(gaps**2))])


@pytest.mark.parametrize(("form", "count"), [("c", 256), ("m", 122)])
def test_hiff_has_the_papers_plops(form, count):
    whole = instances.survey(f"hiff-{form}:n=16", 2**16, 1)[0]
    assert (whole["sample"], whole["plops"], whole["true_optima"]) == ("ENUM", count, count)


def test_a_space_too_large_to_enumerate_leaves_out_what_needs_it():
    large = conduct("khor-2012", {"n": 100, "size": 200, "seeds": 2})
    assert {"table-2", "figure-7", "figure-12"} <= large.tables.keys()
    assert not {"table-1", "table-3", "table-4", "table-5"} & large.tables.keys()
    assert large.table("claims")["verdict"].to_pylist()[2:] == ["cannot be tested without ENUM"] * 2


def made_up(value_of):
    nks = ["NK(16, 4)", "NK(16, 8)", "NK(16, 12)"]
    rows = [
        {"problem": nk, "sample": sample, "seed": seed, **value_of(nk, sample, seed)}
        for nk in nks
        for sample in ("ENUM", "AWL", "RAND")
        for seed in range(5)
    ]
    return Outcomes.of(rows, nks, 5)


def test_claims_can_hold_hold_in_part_or_fail():
    def value_of(nk, sample, seed):
        return {
            "true_optima": 100 * seed + (sample == "AWL") * (3 + seed % 2),  # seen only when paired
            "false_plops": seed + 5 * (sample == "RAND" and nk != "NK(16, 4)"),
            "spearman": 0.9 - {"ENUM": 0, "AWL": 0.1 + seed / 100, "RAND": -0.02}[sample],
        }

    verdicts, evidence = claims.conclusions(made_up(value_of))
    assert verdicts.table["verdict"].to_pylist()[:3] == ["holds", "holds in part", "does not hold"]
    assert evidence.table["verdict"].to_pylist()[3:] == [
        "not significant",
        "holds",
        "holds",
        *["reversed"] * 3,
    ]


def test_the_papers_values_stand_beside_the_right_cells():
    outcomes = made_up(lambda nk, sample, seed: {"plops": 2, "true_optima": 1, "fittest_mode_barrier": 3})
    rows = comparison.tables(outcomes, as_paper=True)[0].table.to_pylist()
    paper = {(row["table"], row["quantity"][:4], row["problem"], row["sample"]): row["paper"] for row in rows}
    assert paper["table-1", "PLOP", "NK(16, 4)", "RAND"] == 5.73
    assert paper["table-1", "PLOP", "NK(16, 12)", "ENUM"] == 0.97
    assert paper["table-5", "mean", "NK(16, 8)", "AWL"] == 0.166667
    assert paper["table-5", "root", "NK(16, 8)", "RAND"] == 2.915476
