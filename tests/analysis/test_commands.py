"""Measures, trees and networks as a user meets them: through a stored run, on every kind of space."""

import itertools
import json

import networkx as nx
import numpy as np
import pytest

import plopnet
from plopnet.landscapes.sample import Sample
from plopnet.landscapes.spaces.permutations import Assignments, Tours

GENERATOR = np.random.default_rng(0)


def table(header, rows):
    return "\n".join([f"{header},fitness", *(f"{row},{GENERATOR.random()}" for row in rows)])


def permutations(space):
    return Sample(space, space.enumerate(0, space.size), GENERATOR.random(space.size))


LISTS = (":".join(f"A{n}G" for n, bit in enumerate(x, 1) if bit) for x in itertools.product((0, 1), repeat=7))
# A source, a measure that applies to it, and one that does not.
SPACES = {
    "bits": ("nk:n=8,k=5", "sign_epistasis", "nbc_sd_ratio"),
    "mutations": (table("mutations", LISTS), "sign_epistasis", "nbc_sd_ratio"),
    "levels": (
        table("kind,a,b", map(",".join, itertools.product(["x", "yy", "z"], "12345", "12345"))),
        "roughness_to_slope",
        "nbc_sd_ratio",
    ),
    "mixed": (
        table("kind,a,b", (f"{'xy'[n % 2]},{GENERATOR.random()},{GENERATOR.random()}" for n in range(400))),
        "nbc_sd_ratio",
        "neutrality",
    ),
    "assignments": (permutations(Assignments(5)), "autocorrelation", "sign_epistasis"),
    "tours": (permutations(Tours(7)), "autocorrelation", "sign_epistasis"),
}


@pytest.mark.parametrize(("source", "present", "absent"), SPACES.values(), ids=SPACES)
def test_a_stored_run_gives_what_the_fresh_one_does(cli, tmp_path, source, present, absent):
    if isinstance(source, str) and "\n" in source:
        (tmp_path / "table.csv").write_text(source)
        source = tmp_path / "table.csv"
    run = plopnet.analyze(source, name="run")
    assert run.summary["plops"] > 1

    found = cli.json("measures", "run")
    assert found == json.loads(json.dumps(run.measures(), allow_nan=False))
    assert found["local_optima"] == run.summary["local_optima"]
    assert found[present] is not None
    assert absent not in found

    for by in "step", "fitness":
        tree = cli.json("tree", "run", "--by", by)
        assert tree == run.barrier_tree(by).to_pylist()
        cli("tree", "run", "--by", by, "-o", tmp_path / "tree.nwk")
        assert all(row["point"] in (tmp_path / "tree.nwk").read_text() for row in tree)

    for graph in "overlap", "on-walk", "temperature":
        statistics = cli.json("network", "run", "--graph", graph)
        cli("export", "run", graph, "-o", tmp_path / "network.graphml")
        read = nx.read_graphml(tmp_path / "network.graphml").to_undirected()
        assert (statistics["nodes"], statistics["edges"]) == (len(read), read.number_of_edges())
        assert statistics["clustering"] == pytest.approx(nx.average_clustering(read))

    cli("export", "run", "lon", "-o", tmp_path / "lon.gexf")
    assert len(nx.read_gexf(tmp_path / "lon.gexf")) == found["local_optima"]


def test_one_row(cli):
    plopnet.analyze((["AB"], [1.0]), name="one")
    assert cli.json("network", "one")["edges"] == 0
    assert cli.json("measures", "one")["fdc"] is None
    assert [len(cli.json("tree", "one", "--by", by)) for by in ("step", "fitness")] == [1, 1]


def test_the_printed_network_and_a_network_left_out(cli):
    cli("analyze", "nk:n=8,k=5", "--name", "run", "--overlap", "none")
    assert "--overlap full" in cli.error("network", "run")
    assert "100% >= " in cli("network", "run", "--graph", "temperature").stdout
    assert cli.json("network", "run", "--graph", "temperature", "--degrees")[0]["share_at_least"] == 1


def test_the_network_read_back_from_neo4j_is_the_folders(cli, db):
    db.load(plopnet.analyze("nk:n=8,k=5", name="networks-read-back"))
    for graph in "overlap", "on-walk", "temperature":
        command = "network", "networks-read-back", "--graph", graph
        assert cli.json(*command, "--from-db") == cli.json(*command)
