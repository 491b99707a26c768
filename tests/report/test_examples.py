import re
import runpy
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def example(tmp_path, monkeypatch, capsys):
    def run(name):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", [name])
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_protein_report(example, tmp_path):
    best = example("protein_report.py").split()[0]
    assert f"It is found at {best}" in (tmp_path / "protein.html").read_text("utf-8")
    assert (tmp_path / "protein-network.pdf").read_bytes().startswith(b"%PDF")


def test_network_report(example, neo4j_environment, tmp_path):
    counts = [int(count) for count in re.findall(r"(\d+) PLOPs", example("network_report.py"))]
    assert len(counts) == 3 and counts == sorted(counts)
    assert f"{counts[0]} to {counts[2]} peaks" in (tmp_path / "networks.html").read_text("utf-8")


def test_choose_optimizer(example):
    output = example("choose_optimizer.py")
    assert re.findall(r"Funnel \d: best (\d+)\.", output) == ["0", "10"]
    assert float(re.search(r"d-csa-es reached (\S+)", output)[1]) <= 1e-6
