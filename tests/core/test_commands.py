import csv
import io
import os
import signal
import subprocess
import sys

import pyarrow.csv
import pyarrow.parquet
import pytest

import plopnet
from plopnet.runs import limits

PLOPNET = [sys.executable, "-m", "plopnet"]

# Worked out on paper: 111 is the best, and 000 is a trap whose nearest fitter point is three flips away.
CUBE = {"000": 7, "001": 3, "010": 2, "100": 1, "011": 4, "101": 5, "110": 6, "111": 8}


@pytest.fixture
def cube(cli, tmp_path):
    path = tmp_path / "cube.csv"
    path.write_text("point,fitness\n" + "".join(f"{point},{value}\n" for point, value in CUBE.items()))
    cli("analyze", path)
    return path


def test_summary_plops_and_path(cli, cube):
    expected = {"points": 8, "plops": 2, "local_optima": 2, "strict_local_optima": 2, "best_point": "111"}
    expected |= {"best_fitness": 8, "temperature_edges": 1, "overlap_edges": 1, "expected_peaks": 2}
    assert expected.items() <= cli.json("show", "cube").items()
    for table in (cli.json("show", "cube", "plops"), cli.json("plops", cube)):
        assert [(row["point"], row["los"], row["out_step"]) for row in table] == [
            ("111", 7, 0),
            ("000", 6, 3),
        ]
    assert [(row["point"], row["barrier"]) for row in cli.json("path", "cube", "000")] == [
        ("000", 0),
        ("111", 3),
    ]
    assert [(row["point"], row["plop"]) for row in cli.json("path", "cube", "011")] == [
        ("011", False),
        ("111", True),
    ]
    assert [row["name"] for row in cli.json("runs")] == ["cube"]


def test_minimizing_keeps_the_users_sign(cli, cube):
    summary = cli.json("analyze", cube, "--minimize", "--name", "low")
    assert (summary["best_point"], summary["best_fitness"], summary["plops"]) == ("100", 1, 3)


def test_three_formats_say_the_same(cli, cube):
    as_csv = list(csv.DictReader(io.StringIO(cli("path", "cube", "000", "--format", "csv").stdout)))
    header, *lines = map(str.split, cli("path", "cube", "000").stdout.splitlines())
    assert header == list(as_csv[0]) == list(cli.json("path", "cube", "000")[0])
    assert (
        [row["point"] for row in as_csv] == [line[header.index("point")] for line in lines] == ["000", "111"]
    )


def test_a_function_that_prints_leaves_the_result_clean(cli, tmp_path):
    (tmp_path / "chatty.py").write_text("def ones(bits):\n    print('hello')\n    return bits.sum()\n")
    assert cli.json("analyze", f"{tmp_path / 'chatty.py'}:ones", "--space", "bits:3")["best_point"] == "111"


def test_every_table_exports(cli, cube, tmp_path):
    run = plopnet.open_run("cube")
    for table in run.table_names:
        cli("export", "cube", table, "-o", tmp_path / "out.parquet")
        cli("export", "cube", table, "-o", tmp_path / "out.CSV")
        assert pyarrow.parquet.read_table(tmp_path / "out.parquet").equals(run.table(table))
        assert pyarrow.csv.read_csv(tmp_path / "out.CSV").shape == run.table(table).shape


def test_an_empty_network_exports_its_header(tmp_path):
    plopnet.analyze({"point": ["AA"], "fitness": [1]}, name="one")
    text = plopnet.open_run("one").export("overlap", tmp_path / "out.csv").read_text()
    assert text == '"source","target","shared","on_walk"\n'


def test_a_formula_stays_text_in_csv(cli, tmp_path):
    plopnet.analyze({"point": ["=A1", "-A1", "@B1"], "fitness": [3, -2, 1]}, name="=run")
    cli("export", "=run", "points", "-o", tmp_path / "out.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text())))
    assert [(row["point"], row["fitness"]) for row in rows] == [("'=A1", "3"), ("'@B1", "1"), ("'-A1", "-2")]
    assert "'=run" in cli("runs", "--format", "csv").stdout
    assert cli.json("path", "=run", "-A1")[0]["point"] == "-A1"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["analyze", "absent.csv"], ["absent.csv"]),
        (["analyze", "nk:n=8,k=9"], ["k"]),
        (["analyze", "nk:n=8,k=2", "--seed", "-1"], ["--seed"]),
        (["analyze", "nk:n=8,k=2", "--tolerance", "nan"], ["--tolerance"]),
        (["analyze", "nk:n=8,k=2", "--fitness", "f"], ["--fitness", "tables"]),
        (["show", "cub"], ["no run 'cub'", "cube"]),
        (["show", "cube", "peaks"], ["no table 'peaks'", "plops"]),
        (["path", "cube", "0101"], ["4 symbols"]),
        (["path", "cube", "012"], ["'2' at site 3"]),
        (["export", "cube", "points", "-o", "out.gexf"], ["out.gexf", ".csv"]),
    ],
)
def test_a_mistake_gets_one_line(cli, cube, command, words):
    line = cli.error(*command)
    assert all(word in line for word in words)


def test_a_point_outside_the_sample(cli):
    plopnet.analyze({"point": ["AA", "BB"], "fitness": [1, 2]}, name="gaps")
    assert "has no point 'AB'" in cli.error("path", "gaps", "AB")


def test_export_spares_the_runs_own_files(cli, cube, workspace):
    assert "own files" in cli.error("export", "cube", "plops", "-o", workspace / "cube" / "points.parquet")


@pytest.mark.parametrize("kind", ["none", "on-walk"])
def test_a_network_that_was_left_out_is_not_shown_as_empty(cli, tmp_path, kind):
    assert cli.json("analyze", "nk:n=8,k=4", "--overlap", kind, "--name", "part")["overlap"] == kind
    assert "--overlap full" in cli.error("network", "part")
    assert "--overlap full" in cli.error("export", "part", "overlap", "-o", tmp_path / "out.csv")
    assert "--overlap full" in cli.error("show", "part", "overlap")


def test_work_that_cannot_fit_is_refused_with_an_estimate(cli, monkeypatch, workspace):
    monkeypatch.setenv("PLOPNET_MEMORY_GB", "8")
    line = cli.error("analyze", "nk:n=28,k=4", "--sample", "all")
    assert "GB of memory, and 8.0 GB is free" in line and "plopnet plops" in line
    assert "--size" in cli.error("plops", "nk:n=31,k=4", "--sample", "all")
    monkeypatch.setattr(limits, "MAX_OVERLAP_EDGES", 100_000)
    line = cli.error("analyze", "nk:n=16,k=15")
    estimate = int(line.split("about ")[1].split()[0].replace(",", ""))
    assert "--overlap on-walk" in line and not workspace.exists()
    monkeypatch.undo()
    assert estimate == pytest.approx(plopnet.analyze("nk:n=16,k=15").summary["overlap_edges"], rel=0.15)


def test_too_many_links_are_refused_before_they_are_found(monkeypatch):
    monkeypatch.setenv("PLOPNET_MEMORY_GB", "1")
    # Each point of the lower group is equally far from all of the upper group.
    lower = [f"{code:015b}".translate({48: "A", 49: "B"}) for code in range(2**15)]
    upper = [point.translate({65: "C", 66: "D"}) for point in lower]
    with pytest.raises(plopnet.PlopnetError, match=f"about {2**30:,} links"):
        plopnet.analyze({"point": lower + upper, "fitness": [0] * 2**15 + [1] * 2**15})


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        (["--help"], {"numba", "matplotlib", "pyarrow", "neo4j"}),
        (["show", "cube"], {"numba", "matplotlib", "pandas"}),
        (["show", "cube", "plops"], {"numba", "matplotlib", "pandas"}),
        (["analyze", "cube.csv", "--replace"], {"matplotlib", "pandas", "igraph", "neo4j"}),
    ],
)
def test_commands_import_only_what_they_use_and_compile_once(cube, command, unwanted):
    python = [sys.executable, "-X", "importtime", "-m", "plopnet"]
    done = subprocess.run([*python, *command], capture_output=True, text=True, check=True, cwd=cube.parent)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported and not imported & unwanted
    assert "Compiling" not in done.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs a terminal and signals")
def test_long_work_shows_a_bar_and_stops_on_ctrl_c(workspace):
    screen, terminal = os.openpty()
    command = [*PLOPNET, "analyze", "nk:n=1000,k=4", "--sample", "random", "--size", "400000"]
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        shown = b""
        while b"%" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        while b"Aborted" not in shown:
            shown += os.read(screen, 4096)
    assert process.returncode == 1 and b"Traceback" not in shown
    assert not workspace.exists()
