import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import plopnet
from plopnet import PlopnetError
from plopnet.arrow import reader_of
from plopnet.runs.folder import FORMAT, files_of

HERE = Path(__file__).parent
OLD, NEW = "nk:n=6,k=2", "nk:n=7,k=3"
PLOPNET = [sys.executable, "-m", "plopnet"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")


def tree(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.name != ".plopnet-lock"}


def contents(run):
    return {name: run.table(name) for name in ("points", "plops", "temperature", "overlap", "funnels")}


def test_a_stored_run_equals_the_one_in_memory(workspace):
    made = plopnet.analyze(NEW)
    assert not workspace.exists()
    made.save(name="kept")
    for opened in (plopnet.open_run("kept"), plopnet.open_run(workspace / "kept")):
        assert opened.summary == made.summary
        for table in made.table_names:
            assert opened.table(table).equals(made.table(table))


def test_the_manifest_is_enough_to_repeat_a_run():
    run = plopnet.analyze("nk:n=30,k=3,seed=4", name="one", size=300, seed=9, score="walks")
    manifest = json.loads((run.folder / "manifest.json").read_text())
    assert contents(plopnet.analyze(manifest["source"], **manifest["options"])) == contents(run)
    assert {"plopnet", "numpy", "numba"} <= manifest["versions"].keys()


def test_same_inputs_reuse_a_run_and_others_need_replace(cli, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("point,fitness\nAA,1\nAB,2\n")
    cli("analyze", table)
    assert "Reusing" in cli("analyze", table, "--seed", 0).stderr
    assert "--replace" in cli.error("analyze", table, "--seed", 1)
    table.write_text("point,fitness\nAA,3\nAB,2\n")
    assert "--replace" in cli.error("analyze", table)
    assert cli.json("show", "t")["best_point"] == "AB"
    assert cli.json("analyze", table, "--replace")["best_point"] == "AA"


def test_replace_leaves_the_users_files(workspace):
    plopnet.analyze("nk:n=30,k=2", size=200, name="run")
    (workspace / "run" / "notes.parquet").write_text("mine")
    run = plopnet.analyze(NEW, name="run", replace=True)
    assert tree(run.folder) == files_of(run.manifest) | {"notes.parquet"}
    assert (run.folder / "notes.parquet").read_text() == "mine"


def test_a_folder_that_is_no_run_is_never_replaced(cli, workspace):
    for name, file in (("thesis", "draft.txt"), ("site", "manifest.json")):
        (workspace / name).mkdir(parents=True)
        (workspace / name / file).write_text("{}")
        assert name in cli.error("analyze", OLD, "--name", name, "--replace")
        assert tree(workspace / name) == {file}


@pytest.mark.parametrize(
    "name", ["..", "../out", "/tmp/out", "a/b", "a\\b", "C:x", ".", "", "a\n", "x" * 300]
)
def test_a_name_cannot_lead_outside_the_workspace(cli, tmp_path, name):
    assert "cannot name a run" in cli.error("analyze", OLD, "--name", name, "--replace")
    assert tree(tmp_path) == set()


@posix_only
@pytest.mark.parametrize("earlier", [False, True], ids=["new", "replacing"])
def test_killed_at_any_step(earlier, workspace, tmp_path):
    workspace.mkdir()
    before = contents(plopnet.analyze(OLD, name="run")) if earlier else None
    command = ["analyze", NEW, "--name", "run", "--replace"]
    script = [sys.executable, HERE / "kill_at_each_step.py", workspace, tmp_path / "copies", *command]
    subprocess.run(script, check=True, capture_output=True)
    after, outcomes = contents(plopnet.analyze(NEW)), []
    for copy in (tmp_path / "copies").glob("killed-*"):
        listed = plopnet.list_runs(copy)["name"].to_pylist()
        found = contents(plopnet.open_run("run", copy)) if listed else None
        assert found in (before, after)
        assert tree(copy) == (tree(tmp_path / "copies" / "undisturbed") if found else set())
        outcomes.append(found == after)
    assert outcomes.count(False) > 10
    assert outcomes.count(True) > (5 if earlier else 0)


@posix_only
def test_out_of_disk(workspace):
    import resource

    before = contents(plopnet.analyze(OLD, name="run"))
    files = tree(workspace)
    done = subprocess.run(
        [*PLOPNET, "analyze", "nk:n=12,k=3", "--name", "run", "--replace"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert done.stderr.startswith("Error: Cannot save the run") and done.stderr.count("\n") == 1
    assert tree(workspace) == files
    assert contents(plopnet.open_run("run")) == before


def test_two_analyses_of_one_name_at_once():
    expected = [contents(plopnet.analyze(source)) for source in (OLD, NEW)]
    both = [
        subprocess.Popen([*PLOPNET, "analyze", source, "--name", "run"], stdout=subprocess.DEVNULL)
        for source in (OLD, NEW)
    ]
    codes = [process.wait() for process in both]
    assert sorted(codes) == [0, 1]
    assert contents(plopnet.open_run("run")) == expected[codes.index(0)]


@pytest.mark.parametrize(
    ("file", "damage"),
    [
        ("points.parquet", lambda data: data[:-9]),
        ("overlap.parquet", lambda data: data[:40] + bytes([data[40] ^ 1]) + data[41:]),
        ("plops.parquet", None),
        ("manifest.json", lambda data: data[:200]),
        ("manifest.json", lambda data: data.replace(b'"points": 64', b'"points": 65')),
    ],
)
def test_a_damaged_run_is_refused_by_name_and_can_be_replaced(cli, workspace, file, damage):
    path = plopnet.analyze(OLD, name="run").folder / file
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    for command in (["show", "run"], ["analyze", OLD, "--name", "run"]):
        line = cli.error(*command)
        assert file in line and str(workspace / "run") in line
    if file != "manifest.json":  # without it, there is no telling which files are ours
        cli("analyze", OLD, "--name", "run", "--replace")
        assert cli.json("show", "run")["points"] == 64


def test_a_newer_format_is_refused_and_kept(cli):
    path = plopnet.analyze(OLD, name="run").folder / "manifest.json"
    newer = json.dumps({"format": FORMAT + 1})
    path.write_text(newer)
    assert f"format {FORMAT + 1}" in cli.error("show", "run")
    assert "Upgrade" in cli.error("analyze", OLD, "--name", "run", "--replace")
    assert path.read_text() == newer


def test_a_run_replaced_while_open_is_never_mixed_with_its_successor():
    plopnet.analyze(OLD, name="run")
    opened = plopnet.open_run("run")
    plopnet.analyze(NEW, name="run", replace=True)
    with pytest.raises(PlopnetError, match="changed"):
        opened.table("points")


def test_arrow_holds_nothing_of_pythons_while_it_reads(monkeypatch):
    """Its threads would have to let go of that at exit, which aborted about one command in a hundred."""
    sources, parquet_file = [], pq.ParquetFile
    monkeypatch.setattr(pq, "ParquetFile", lambda source, **_: sources.append(source) or parquet_file(source))
    plopnet.analyze(OLD, name="run")
    plopnet.open_run("run").table("plops")
    assert [type(source) for source in sources] == [pa.OSFile]
    data = b"point,fitness"
    assert reader_of(data).read() == data
    assert reader_of(data).read_buffer().address != pa.py_buffer(data).address


def test_a_copied_run_takes_its_folders_name(workspace):
    shutil.copytree(plopnet.analyze(OLD, name="one").folder, workspace / "two")
    assert plopnet.list_runs()["name"].to_pylist() == ["one", "two"]
    assert plopnet.open_run("two").summary["name"] == "two"
