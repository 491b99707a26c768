"""Studies on a real Dask scheduler with two worker processes, which cannot see the client's files."""

import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from distributed import Client

import plopnet
from plopnet.studies import executors
from plopnet.studies.conduct import conduct

OBJECTIVE = """
import time
from weights_beside import WEIGHTS

def slow(bits):
    time.sleep(0.003)
    return float((bits @ WEIGHTS) % 17)
"""


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    home, processes = tmp_path_factory.mktemp("cluster"), []

    def start(role, *options):
        quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", role, *quiet, "--scheduler-file", "scheduler.json", *options]
        processes.append(subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--no-nanny", "--nthreads", "1", "--local-directory", ".")
        with Client(scheduler_file=home / "scheduler.json", timeout=300, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=300)
            yield SimpleNamespace(address=client.scheduler.address, client=client, workers=processes[1:])
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Sources go by relative paths, which lead nowhere from the cluster's folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PLOPNET_THREADS", "1")
    shutil.copy(Path(__file__).parents[2] / "examples" / "variants.csv", tmp_path)
    Path("clauses.cnf").write_text("p cnf 5 4\n1 -2 0\n2 3 0\n-1 -4 5 0\n-3 4 0\n")
    Path("objective.py").write_text(OBJECTIVE)
    Path("weights_beside.py").write_text("WEIGHTS = [3, 5, 7, 11, 13, 2, 6]")


def test_runs_equal_local_ones_and_come_home(cluster, cli):
    sources = ["variants.csv", "maxsat:clauses.cnf", "nk:n=8,k=3"]
    local = conduct(sources, {"seeds": 3, "name": "s", "keep": True, "workspace": "local"})
    rows = cli.json("study", *sources, "--seeds", 3, "--name", "s", "--keep", "--scheduler", cluster.address)
    assert rows == local.table().to_pylist()
    for name in plopnet.open_study("s").table("runs")["run"].to_pylist():
        there, here = plopnet.open_run(name), plopnet.open_run(name, "local")
        assert there.manifest == here.manifest


def test_trials_equal_local_ones(cluster):
    options = {"optimizer": "local", "trials": 60}
    there = conduct("double-sphere:dim=3", options | {"name": "there", "scheduler": cluster.client})
    assert there.tables == conduct("double-sphere:dim=3", options).tables


def test_a_cells_mistake_arrives_as_one_line(cluster, cli):
    line = cli.error("study", "nk:n=8,k=3", "--size", 300, "--scheduler", cluster.address)
    assert "nk:n=8,k=3" in line and "only 256 points" in line


def test_a_worker_killed_midway_changes_nothing(cluster, workspace):
    options = {"space": "bits:7", "sample": "random", "size": 50, "seeds": 14}
    cells = workspace / "_studies" / "there" / "cells"
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(
            conduct, "objective.py:slow", options | {"name": "there", "scheduler": cluster.address}
        )
        wait_for(
            lambda: (
                running.done() or (any(cells.glob("*.json")) and all(cluster.client.processing().values()))
            )
        )
        cluster.workers[0].kill()
        assert not running.done(), running.result()
        there = running.result()
    assert len(cluster.client.nthreads()) == 1
    assert there.tables == conduct("objective.py:slow", options).tables


def test_an_address_with_no_scheduler(cli, monkeypatch):
    monkeypatch.setattr(executors, "CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        assert "No Dask scheduler answers" in cli.error("study", "nk:n=8,k=3", "--scheduler", address)
