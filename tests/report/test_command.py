import shlex
import shutil

import numpy as np
import pytest

import plopnet
from plopnet.report.recipe import recipe
from tests.report.test_pages import VARIANTS


@pytest.fixture
def small(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return plopnet.analyze({"x": ["00", "01", "10", "11"], "fitness": [0, 1, 2, 3]}, point="x", name="small")


@pytest.mark.parametrize(("kind", "start"), [("pdf", b"%PDF"), ("svg", b"<?xml"), ("png", b"\x89PNG")])
def test_figures_are_saved_too(cli, small, tmp_path, kind, start):
    result = cli("report", "small", "-o", "new/page.html", "--figures", "plots", "--figure-format", kind)
    assert result.stdout == "" and "page.html" in result.stderr
    assert (tmp_path / "plots" / f"step-sizes.{kind}").read_bytes().startswith(start)


def test_the_same_run_gives_the_same_bytes(cli, small, tmp_path):
    cli("report", small.folder, "-o", "stored.html")
    assert plopnet.write_report(small, "fresh.html").read_bytes() == (tmp_path / "stored.html").read_bytes()


def test_mistakes_leave_files_alone(cli, small, tmp_path):
    for name in ("data.csv", "old.html"):
        (tmp_path / name).write_text("kept")
    assert "End it in .html" in cli.error("report", "small", "-o", "data.csv")
    assert "no run 'smal'" in cli.error("report", "smal", "-o", "old.html")
    assert "Cannot write" in cli.error("report", "small", "-o", "data.csv/page.html")
    assert "1 to 200" in cli.error("report", *["small"] * 201, "-o", "old.html")
    assert [file.read_text() for file in tmp_path.glob("*.*")] == ["kept", "kept"]
    with pytest.raises(plopnet.PlopnetError, match="Call analyze first"):
        plopnet.write_report(small.plops, "page.html")


def test_a_study_is_reported_alone(cli, small):
    plopnet.study("nk:n=6,k=2", seeds=2, name="grid")
    assert "Report it alone" in cli.error("report", "small", "grid", "-o", "page.html")


@pytest.mark.parametrize(
    "arguments",
    [
        [
            "nk:n=10,k=3",
            "--sample",
            "random",
            "--size",
            "300",
            "--seed",
            "4",
            "--minimize",
            "--no-confidence",
        ],
        ["sphere:dim=2", "--size", "300", "--maximize", "--name", "it's $HOME"],
        ["./-my table.csv", "--point", "sequence", "--tolerance", "0.01", "--overlap", "on-walk"],
    ],
)
def test_the_recipe_makes_the_same_run(cli, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    shutil.copy(VARIANTS, "-my table.csv")
    run = plopnet.open_run(cli.json("analyze", *arguments)["name"])
    cli(*shlex.split(recipe(run))[1:], "--workspace", "again")
    assert plopnet.open_run(run.name, "again").fingerprint == run.fingerprint


def test_the_recipe_of_a_function_is_python():
    def ones(x):
        return np.sum(x)

    run = plopnet.analyze(ones, space="bits:5", seed=2)
    assert eval(recipe(run), {"plopnet": plopnet, "ones": ones}).fingerprint == run.fingerprint


def test_the_recipe_names_no_folder(tmp_path):
    (tmp_path / "tiny.cnf").write_text("p cnf 3 2\n1 -2 0\n2 3 0\n")
    run = plopnet.analyze(f"maxsat:{tmp_path / 'tiny.cnf'}", name="sat")
    assert recipe(run) == "plopnet analyze maxsat:tiny.cnf --name sat"
