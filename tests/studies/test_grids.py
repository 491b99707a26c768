"""Grids of runs and of trials, from the command line, from Python and from a file."""

import json
import shutil
import threading
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import plopnet
from plopnet import PlopnetError
from plopnet.studies import run_grid
from plopnet.studies.conduct import conduct

VARIANTS = Path(__file__).parents[2] / "examples" / "variants.csv"


def study(sources, **options):
    """Without the figures, which take longer than these studies do."""
    return conduct(sources, options)


def means(found, metric):
    return [row for row in found.table().to_pylist() if row["metric"] == metric]


@pytest.fixture
def analyses(monkeypatch):
    """The seed of each analysis that is really run."""
    seeds = []

    def counted(source, **options):
        seeds.append(options["seed"])
        return plopnet.analyze(source, **options)

    monkeypatch.setattr(run_grid, "analyze", counted)
    return seeds


def test_means_and_intervals_are_those_of_separate_runs(cli, workspace):
    command = [
        "study",
        "nk:n=8,k={2,5}",
        "--sample",
        "all,random",
        "--size",
        100,
        "--seeds",
        4,
        "--name",
        "s",
    ]
    rows = [row for row in cli.json(*command) if row["metric"] == "plops"]
    assert [(row["source"], row["sample"]) for row in rows] == [
        (f"nk:n=8,k={k}", sample) for k in (2, 5) for sample in ("all", "random")
    ]
    for row in rows:
        options = {"sample": "random", "size": 100} if row["sample"] == "random" else {}
        plops = [
            len(plopnet.analyze(f"{row['source']},seed={seed}", seed=seed, **options).plops)
            for seed in range(4)
        ]
        interval = stats.ttest_1samp(plops, 0).confidence_interval()
        assert [row["n"], row["mean"], row["low"], row["high"]] == pytest.approx(
            [4, np.mean(plops), *interval]
        )
    folder = workspace / "_studies" / "s"
    assert (folder / "figures" / "means.png").read_bytes().startswith(b"\x89PNG")
    assert len((folder / "tables" / "runs.csv").read_text().splitlines()) == 17
    assert plopnet.open_study("s").table("runs") == plopnet.open_study(folder).table("runs")


def test_a_seed_in_the_source_fixes_the_instance():
    fixed, free = means(study(["nk:n=8,k=3,seed=5", "nk:n=8,k=3"], seeds=3), "best_fitness")
    assert fixed["low"] == fixed["high"] == plopnet.analyze("nk:n=8,k=3,seed=5").summary["best_fitness"]
    assert free["low"] < free["high"]


def test_seeds_can_be_listed():
    listed, counted = study("nk:n=8,k=3", seeds=[4, 5]), study("nk:n=8,k=3", seeds=2, seed=4)
    assert listed.table("runs")["seed"].to_pylist() == [4, 5]
    assert listed.tables == counted.tables


def test_options_go_only_to_the_cells_that_can_use_them():
    found = study(
        [VARIANTS, "hiff-c:n=8"], sample=["all", "wang-landau"], size=[50, 60], fitness="fitness", seeds=1
    )
    rows = [(row["sample"], row["size"], row["mean"]) for row in means(found, "points")]
    assert rows[1:] == [("all", None, 256), ("wang-landau", 50, 50), ("wang-landau", 60, 60)]
    assert rows[0] == (None, None, len(plopnet.analyze(VARIANTS).points))
    assert means(found, "points")[0]["low"] is None


def test_further_figures_join_the_table():
    found = study("nk:n=8,k=4", seeds=1, network="on-walk", approximation=["dyna", "combi"], candidates=5)
    density = plopnet.analyze("nk:n=8,k=4").network("on-walk")["density"]
    assert [row["mean"] for row in means(found, "network_density")] == [density] * 2
    assert all(0 < row["mean"] < 1 for row in means(found, "plop_overlap"))


def test_tables_in_memory_are_told_apart():
    tables = [(["00", "01", "10", "11"], fitness) for fitness in ([1, 2, 3, 4], [4, 1, 2, 3])]
    assert [row["mean"] for row in means(study(tables, seeds=1), "local_optima")] == [1, 2]


def test_threads_do_not_change_the_tables(monkeypatch):
    found = []
    for count in "13":
        monkeypatch.setenv("PLOPNET_THREADS", count)
        found.append(study("nk:n=9,k=4", sample="random", size=200, seeds=5, name=count))
    assert found[0].tables == found[1].tables


def test_an_interrupted_study_resumes(monkeypatch, analyses, workspace):
    monkeypatch.setenv("PLOPNET_THREADS", "1")
    counted, cells = run_grid.analyze, workspace / "_studies" / "s" / "cells"

    def interrupted(source, **options):
        if options["seed"] < 3:
            return counted(source, **options)
        while len(list(cells.glob("[!.]*.json"))) < 3:
            threading.Event().wait(0.01)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(run_grid, "analyze", interrupted)
        study("nk:n=8,k=3", seeds=5, name="s")
    with pytest.raises(PlopnetError, match="unfinished"):
        plopnet.open_study("s")
    resumed = study("nk:n=8,k=3", seeds=5, name="s")
    assert analyses == [0, 1, 2, 3, 4]
    assert resumed.tables == study("nk:n=8,k=3", seeds=5, name="whole").tables


def test_more_seeds_extend_a_study_and_a_damaged_cell_is_redone(analyses):
    first = study("nk:n=8,k=3", seeds=2)
    assert study("nk:k=3, n=8", seeds=3).folder == first.folder
    assert sorted(analyses) == [0, 1, 2]
    next((first.folder / "cells").iterdir()).write_text("")
    study("nk:n=8,k=3", seeds=3)
    assert len(analyses) == 4


def test_a_changed_file_is_never_answered_from_old_cells(tmp_path, analyses):
    table = tmp_path / "t.csv"
    table.write_text("bits,fitness\n00,1\n01,2\n10,3\n11,4\n")
    study(table, seeds=1, name="s")
    table.write_text("bits,fitness\n00,9\n01,2\n10,3\n11,4\n")
    with pytest.raises(PlopnetError, match="--replace"):
        study(table, seeds=1, name="s")
    assert means(plopnet.open_study("s"), "best_fitness")[0]["mean"] == 4
    assert means(study(table, seeds=1, name="s", replace=True), "best_fitness")[0]["mean"] == 9
    study(table, seeds=1, name="s", replace=True)
    assert len(analyses) == 3


def test_a_function_with_other_values_is_another_study():
    def scaled(factor):
        return lambda bits: factor * bits.sum()

    best = [
        means(study(scaled(factor), space="bits:4", seeds=1), "best_fitness")[0]["mean"] for factor in (1, 2)
    ]
    assert best == [4, 8]


def test_a_function_runs_in_processes_and_its_failure_names_the_point(monkeypatch):
    monkeypatch.setenv("PLOPNET_THREADS", "2")
    with pytest.raises(PlopnetError, match=r"ZeroDivisionError.* at 1111111111"):
        study(lambda bits: 1 / (10 - int(bits.sum())), space="bits:10", seeds=2)
    lock = threading.Lock()
    with pytest.raises(PlopnetError, match="cannot be sent"):
        study(lambda bits: lock and bits.sum(), space="bits:4", seeds=2)


def test_kept_runs_are_ordinary_runs(analyses, workspace):
    assert study("nk:n=8,k=3", seeds=2).table("runs").column_names.count("run") == 0
    assert len(plopnet.list_runs()) == 0
    names = study("nk:n=8,k=3", seeds=2, keep=True).table("runs")["run"].to_pylist()
    kept, alone = plopnet.open_run(names[1]), plopnet.analyze("nk:n=8,k=3,seed=1", seed=1)
    assert (kept.plops, kept.overlap, kept.fingerprint) == (alone.plops, alone.overlap, alone.fingerprint)
    shutil.rmtree(workspace / names[0])
    study("nk:n=8,k=3", seeds=2, keep=True)
    assert analyses[4:] == [0]
    assert sorted(plopnet.list_runs()["name"].to_pylist()) == sorted(names)


def test_runs_are_loaded_into_neo4j(db):
    runs = study("nk:n=8,k=3", seeds=2, name="loaded-study", load=True).table("runs").to_pylist()
    for row in runs:
        counted = db.cypher("MATCH (:Run {name: $run})-[:HAS_PLOP]->(p) RETURN count(p) AS plops", row["run"])
        assert counted.to_pylist() == [{"plops": row["plops"]}]
        db.unload(row["run"])
    assert len(runs) == 2


def test_trials_in_cells_are_the_trials_of_one_call():
    source = "double-sphere:dim=3"
    found = study(source, optimizer=["csa-es", "local"], population=[8, 16], trials=60)
    rates = means(found, "success_rate")
    assert [(row["optimizer"], row["population"]) for row in rates] == [
        ("csa-es", 8),
        ("csa-es", 16),
        ("local", None),
    ]
    for row, cost in zip(rates, means(found, "mean_evaluations"), strict=True):
        whole = plopnet.trials(
            source, optimizer=row["optimizer"], population=row["population"], trials=60
        ).summary
        assert [row[end] for end in ("n", "mean", "low", "high")] == [
            whole[key] for key in ("trials", "success_rate", "success_low", "success_high")
        ]
        assert cost["low"] < cost["mean"] == pytest.approx(whole["mean_evaluations"])


def test_trials_over_seeds_average_each_seeds_rate():
    (row,) = means(study("double-sphere:dim=3", optimizer="local", trials=10, seeds=3), "success_rate")
    rates = [
        plopnet.trials("double-sphere:dim=3", optimizer="local", trials=10, seed=seed).summary["success_rate"]
        for seed in range(3)
    ]
    assert (row["n"], row["mean"]) == (3, pytest.approx(np.mean(rates)))
    assert 0 <= row["low"] <= row["high"] <= 1


def test_without_a_known_optimum_all_are_held_to_the_same_best():
    found = study(
        lambda x: abs(x[0]), space="box:1,low=-1,high=1", optimizer="local", budget=[1, 500], trials=3
    )
    assert [row["mean"] for row in means(found, "success_rate")] == [0, 1]


def test_trials_minimise_a_function_unless_told():
    def best(**options):
        found = study(lambda x: x[0], space="box:2,low=1,high=2", optimizer="local", trials=2, **options)
        return means(found, "median_value")[0]["mean"]

    assert [best(), best(minimize=False)] == pytest.approx([1, 2], abs=0.01)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_gives_what_options_give_and_finds_its_neighbours(tmp_path, encoding):
    shutil.copy(VARIANTS, tmp_path)
    text = """
        sources = ["variants.csv", "nk:n=8,k={2,3}"]
        score = ["links", "walks"]
        bin-width = 0.1
        size = 90
        seeds = 9
    """
    (tmp_path / "plan.toml").write_text(text, encoding)
    found = study(tmp_path / "plan.toml", seeds=2)
    sources = [str(tmp_path / "variants.csv"), "nk:n=8,k=2", "nk:n=8,k=3"]
    assert found.name == "plan"
    assert found.tables == study(sources, score=["links", "walks"], bin_width=0.1, size=90, seeds=2).tables


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sources = [", "not valid TOML"),
        ("seeds = 3", "names no sources"),
        ('[study]\nsources = ["nk:n=8,k=2"]', r"section \[study\]"),
        ('sources = "nk:n=8,k=2"\nsampel = "all"', "no option 'sampel'"),
        ('sources = "nk:n=8,k=2"\nsize = []', "size cannot be"),
        ('sources = "nk:n=8,k=2"\nseeds = "many"', "--seeds cannot be"),
        ('sources = "nk:n=8,k=2"\nkeep = "no"', "keep cannot be"),
        ('sources = "nk:n=8,k=2"\nworkspace = "elsewhere"', "cannot set workspace"),
    ],
)
def test_mistakes_in_a_file(tmp_path, text, message):
    (tmp_path / "plan.toml").write_text(text)
    with pytest.raises(PlopnetError, match=message):
        study(tmp_path / "plan.toml")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "needs a source"),
        ("missing.toml", "Cannot read"),
        ("khor2012", "Choose from: khor-2012"),
        ("khor-2012 nk:n=8,k=2", "Give it alone"),
        ("khor-2012 --population 5", "no use for --population"),
        ("khor-2012 --keep", "Only a grid of runs"),
        ("nk:n=8,k={2,9}", "k='9'"),
        ("nk:n=8,k=2 --size 1,000", "commas separate values"),
        ("nk:n=8,k=2 --sample all --size 10", "Leave --size out"),
        ("nk:n=8,k=2 --seeds 0", "--seeds cannot be"),
        ("nk:n=8,k={2,3} --seeds 60000", "over the limit"),
        ("nk:n=8,k=2 --name ../up", "cannot name"),
        ("nk:n=8,k=2 --candidates 5", "Add --approximation"),
        ("nk:n=8,k=2 --network overlap --overlap none", "needs more than"),
        ("sphere:dim=2 --optimizer local --score walks", "--score is for"),
    ],
)
def test_mistakes_are_refused_before_any_cell_runs(cli, workspace, arguments, message):
    assert message in cli.error("study", *arguments.split())
    assert not workspace.exists()


def test_the_first_format_opens_and_a_newer_or_damaged_one_is_refused(tmp_path):
    part = {"title": "Means", "columns": {"metric": ["plops"], "mean": [2.5], "low": [None]}}
    record = {
        "format": 1,
        "kind": "runs",
        "title": "A grid",
        "settings": {},
        "cells": [],
        "tables": {"means": part},
    }
    file = tmp_path / "study.json"
    file.write_text(json.dumps(record))
    assert plopnet.open_study(tmp_path).table().to_pylist() == [{"metric": "plops", "mean": 2.5, "low": None}]
    for text, message in ((json.dumps(record | {"format": 2}), "has format 2"), ('{"format": 1}', "damaged")):
        file.write_text(text)
        with pytest.raises(PlopnetError, match=message):
            plopnet.open_study(tmp_path)
