"""What users have stored must open in every release. These files were written by 0.1.0; never remake them."""

import shutil
from collections import Counter
from pathlib import Path

import pytest

import plopnet
from plopnet.landscapes.tables.options import KINDS

STORED = Path(__file__).with_name("format-1")


@pytest.fixture(autouse=True)
def stored(workspace):
    shutil.copytree(STORED, workspace)


@pytest.mark.parametrize("kind", KINDS)
def test_a_run_of_each_space_opens_whole(kind):
    run = plopnet.open_run(kind)
    assert (run.manifest["format"], run.manifest["space"]["kind"]) == (1, kind)
    assert len(run.points) == run.summary["points"]
    assert len(run.plops) == run.summary["plops"] > 1
    assert all(run.table(name).column_names for name in run.table_names)
    landscape, worst = run.landscape, run.points["point"][-1].as_py()
    assert landscape.space.format(landscape.points).to_pylist() == run.points["point"].to_pylist()
    assert landscape.links.out_step.tolist() == pytest.approx(run.points["out_step"].to_pylist())
    assert run.path(worst)["fitness"][-1].as_py() == run.summary["best_fitness"]
    # Walks are not stored, so they have to replay as they were taken.
    sizes = Counter(run.table("basins")["plop"].to_pylist())
    assert [sizes[plop] for plop in run.plops["id"].to_pylist()] == run.plops["basin_size"].to_pylist()


def test_a_study_opens():
    study = plopnet.open_study("grid")
    assert len(study.table("runs")) == 4
    assert len(study.table()) > 0
