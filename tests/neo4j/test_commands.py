"""`load`, `query`, `unload` and `browser`, as a user types them."""

import re
import shlex
import socket
import zipfile
from pathlib import Path

import pytest

import plopnet
from plopnet.queries.catalogue import catalogue

VARIANTS = Path(__file__).parents[2] / "examples/variants.csv"


@pytest.fixture
def loaded(cli, neo4j_environment):
    return cli("load", VARIANTS, "--name", "typed")


def test_load_says_what_to_do_next(cli, loaded, neo4j_server):
    assert "log in as neo4j" in loaded.stderr
    assert neo4j_server.password not in loaded.output
    suggested = loaded.stderr.partition("to paste:")[2]
    assert len(cli.json("query", "--cypher", suggested)) == cli.json("show", "typed")["plops"]
    assert "already holds" in cli("load", "typed").stderr
    assert [(run["on_disk"], run["in_neo4j"]) for run in cli.json("runs") if run["name"] == "typed"] == [
        (True, True)
    ]


def test_a_start_that_is_no_plop_is_followed_in_the_folder(cli, loaded, tmp_path):
    run = plopnet.open_run("typed")
    worst = run.points["point"][-1].as_py()
    question = ("query", "path-to-optimum", "typed", "--start", worst)
    assert "is no PLOP" in cli(*question).stderr
    assert cli.json(*question)[0]["id"] == run.first_plop(worst)
    assert cli.json("query", "path-to-optimum", run.folder, "--param", f"start={worst}") == cli.json(
        *question
    )
    assert "needs its folder" in cli.error(*question, "--workspace", tmp_path)
    cli("analyze", VARIANTS, "--name", "typed", "--minimize", "--replace")
    assert "needs its folder" in cli.error(*question)


def test_network_needs_no_folder(cli, loaded, tmp_path):
    assert cli.json("network", "typed", "--from-db", "--workspace", tmp_path) == cli.json("network", "typed")


def test_own_cypher(cli, loaded):
    cypher = "MATCH (:Run {name: $run})-->(p:GlobalOptimum) RETURN p, $n + 1 AS n, $start AS start, [1, 'a']"
    given = ("--param", "n=2", "--start", "1010")
    [row] = cli.json("query", "typed", "--cypher", cypher, *given)
    assert (row["p"]["rank"], row["n"], row["start"]) == (1, 3, "1010")
    assert cli.json(
        "query", "--cypher", cli("query", "typed", "--cypher", cypher, *given, "--show").stdout
    ) == [row]
    assert cli("query", "--cypher", "RETURN '=1+1' AS x", "--format", "csv").stdout == '"x"\n"\'=1+1"\n'
    assert cli("query", "--cypher", "UNWIND [] AS x RETURN x", "--format", "csv").stdout == '"x"\n'


def test_a_picture_is_printed_as_its_cypher(cli, loaded):
    assert cli("query", "draw-route", "typed").stdout == cli("query", "draw-route", "typed", "--show").stdout
    assert cli.json("query", "draw-route", "typed")[0]["plops"][-1]["global_optimum"]


def test_browser_files(cli, db, loaded, tmp_path):
    cli("browser", "typed", "-o", tmp_path)
    with zipfile.ZipFile(tmp_path / "typed-queries.zip") as archive:
        saved = {name: archive.read(name).decode() for name in archive.namelist()}
    needing_more = {"compare", "draw-walk", "fitness-tree", "local-optima", "measures"}
    assert set(saved) == {f"typed/{name}.cypher" for name in catalogue().keys() - needing_more}
    assert all(text.startswith("// ") and len(db.cypher(text)) for text in saved.values())
    db.load("typed", points=True, measures=True)
    sheet = (tmp_path / "plopnet.grass").read_text()
    for kind, name, caption in re.findall(r'(\w+)\.(\w+) \{[^}]*caption: "\{(\w+)\}";\n\}', sheet):
        pattern = f"(x:{name})" if kind == "node" else f"()-[x:{name}]->()"
        assert len(db.cypher(f"MATCH {pattern} WHERE x.{caption} IS NOT NULL RETURN 1 LIMIT 1")), name


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("query best-plop typed", "no query 'best-plop'. Choose from: best-plops"),
        ("query best-plops", "needs a run"),
        ("query best-plops tyqed", "no loaded run 'tyqed'"),
        ("unload tyqed", "no loaded run 'tyqed'"),
        ("query compare typed", "--other"),
        ("query path-to-optimum typed --start WWWW", "WWWW"),
        ("query best-plops typed --limit few", "--limit cannot be 'few'"),
        ("query best-plops typed --step 2", "no use for --step"),
        ("query degrees typed --graph basins", "no network 'basins'"),
        ("query draw-funnel typed --funnel 40", "no such funnel"),
        ("query --cypher 'MATCH (n RETURN n'", "Invalid input"),
        ("query --cypher 'RETURN $x'", "--param NAME=VALUE"),
        ("query --cypher 'RETURN $x' --param x=99999999999999999999", "cannot be sent"),
        ("query --cypher ''", "end of input"),
        ("query --cypher 'CREATE ()'", "may only read"),
        ("load typed --minimize", "finished run"),
    ],
)
def test_mistakes_get_one_line(cli, loaded, line, message):
    assert message in cli.error(*shlex.split(line))


def test_a_network_that_was_not_computed_is_not_shown_as_empty(cli, neo4j_environment):
    cli("load", VARIANTS, "--name", "bare", "--overlap", "none")
    for query in ("hubs", "neighbours"):
        assert "--overlap none" in cli.error("query", query, "bare")
    assert cli.json("query", "hubs", "bare", "--graph", "temperature")[0]["degree"] > 0
    cli("unload", "bare")
    assert "is not in Neo4j" in cli.error("query", "hubs", "bare")
    assert cli.json("show", "bare")["plops"] > 0


def test_a_wrong_password(cli, neo4j_server, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    line = cli.error("query", "runs", "--uri", neo4j_server.uri)
    assert "refused the login of 'neo4j'" in line
    assert "not-the-password" not in line
    monkeypatch.setenv("NEO4J_PASSWORD", neo4j_server.password)
    monkeypatch.setenv("NEO4J_DATABASE", "absent")
    assert "no database 'absent'" in cli.error("query", "runs", "--uri", neo4j_server.uri)


def test_a_server_that_is_down(cli, monkeypatch):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{reserved.getsockname()[1]}"
        monkeypatch.setenv("NEO4J_URI", f"bolt://{place}")
        assert re.search("does not answer.*'variants' is saved", cli.error("load", VARIANTS))
        assert [run["in_neo4j"] for run in cli.json("runs")] == [False]
        for uri in (place, f"http://{place}", f"bolt://{place}x"):
            assert "not a Neo4j address" in cli.error("query", "runs", "--uri", uri)
        assert "secret" not in cli.error("query", "runs", "--uri", f"bolt://neo4j:secret@{place}")


def test_only_load_fetches_a_server(cli, empty_home):
    assert [query["name"] for query in cli.json("query")] == list(catalogue())
    assert cli.json("runs") == []
    assert cli.json("db", "status")["running"] is False
    assert "plopnet load" in cli.error("query", "best-plops", "any")
    assert "plopnet db start" in cli.error("db", "password")
    assert not empty_home.exists()


def test_gb1(cli, db, data):
    assert cli.json("load", data / "tables/gb1_wu2016_complete.csv", "--name", "gb1")["plops"] == 30
    run, peaks = plopnet.open_run("gb1"), cli.json("query", "best-plops", "gb1", "--limit", 99)
    assert len(peaks) == 30
    for peak in peaks:
        route, path = db.query("path-to-optimum", run, start=peak["point"]), run.path(peak["point"])
        assert route["point"][-1].as_py() == "AHCA"
        assert (len(route), max(route["barrier"].to_pylist())) == (
            len(path),
            max(path["barrier"].to_pylist()),
        )
    followed = [row["point"] for row in cli.json("path", "gb1", "VDGV") if row["plop"]]
    route = [row["point"] for row in cli.json("query", "path-to-optimum", "gb1", "--start", "VDGV")]
    assert (route[0], route[-1], len(route)) == (followed[0], "AHCA", len(followed))
    assert route[0] != "VDGV"


def test_hdv(cli, neo4j_environment, data):
    cli("load", data / "tables/hdv_bendixsen2019.csv", "--name", "hdv")
    assert cli.json("query", "clustering", "hdv")[0]["nodes"] == 982
