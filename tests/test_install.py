"""Installed as a user would, in a fresh environment outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
UV = [sys.executable, "-m", "uv", "--quiet", "--no-python-downloads"]
CLASSIFIERS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["classifiers"]
OLDEST, *_, NEWEST = [line.split()[-1] for line in CLASSIFIERS if "Python ::" in line]


def wheel(folder):
    subprocess.run([*UV, "build", ROOT, "--out-dir", folder], check=True)
    return next(folder.glob("*.whl"))


def git_url(_folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize(("version", "package"), [(OLDEST, wheel), (NEWEST, git_url)])
def test_a_fresh_install_works(version, package, tmp_path, neo4j_environment):
    environment = tmp_path / "environment"
    if subprocess.run([*UV, "venv", "--python", version, environment], cwd=tmp_path).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Python {version} is not on the PATH")
    subprocess.run([*UV, "pip", "install", "--python", environment, package(tmp_path / "dist")], check=True)
    program = shutil.which("plopnet", path=environment / ("Scripts" if os.name == "nt" else "bin"))

    def plopnet(*arguments):
        return subprocess.run([program, *arguments], cwd=tmp_path, check=True, stdout=subprocess.PIPE).stdout

    name = f"installed-{version}"
    summary = json.loads(plopnet("analyze", "hiff-c:n=8", "--name", name, "--format", "json"))
    plopnet("load", name)
    best = json.loads(plopnet("query", "best-plops", name, "--format", "json"))
    plopnet("report", name, "-o", "report.html")
    assert summary["plops"] == 16
    assert best[0]["point"] == summary["best_point"] == "00000000"
    assert "<svg" in (tmp_path / "report.html").read_text("utf-8")
