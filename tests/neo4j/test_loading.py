"""What a load puts into a shared database, and what it leaves alone."""

import gc
import itertools
import json

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from plopnet.errors import PlopnetError
from plopnet.loader import contents, reader, removal
from plopnet.loader.connection import check_version
from plopnet.queries.catalogue import literal
from tests.neo4j.support import analysed, counts, graph_of, rows


def test_a_run_reads_back_equal(db, monkeypatch):
    for module, name in (contents, "EDGES_PER_BATCH"), (removal, "DELETIONS_PER_BATCH"):
        monkeypatch.setattr(module, name, 300)
    monkeypatch.setattr(contents, "NODE_BYTES_PER_BATCH", 2000)
    monkeypatch.setattr(reader, "SOURCES_PER_READ", 50)
    run, before = analysed("nk:n=8,k=6", "whole"), counts(db)
    db.load(run, points=True, measures=True)
    loaded = db.read("whole")
    assert (loaded.summary, json.dumps(loaded.manifest)) == (run.summary, json.dumps(run.manifest))
    for name in set(loaded.table_names) - {"measures"}:
        assert loaded.table(name) == run.table(name), name
    for graph in ("overlap", "on-walk", "temperature"):
        assert loaded.network(graph) == run.network(graph)
    with pytest.raises(PlopnetError, match="needs its folder"):
        loaded.table("walks")
    db.unload(run)
    assert counts(db) == before


def test_sent_batches_do_not_wait_for_the_garbage_collector(db):
    run = analysed("nk:n=11,k=10", "lean")
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        db.load(run)
        gc.collect()
        lengths = {len(each) for each in gc.garbage if isinstance(each, list)}
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
    db.unload(run)
    assert not lengths & {len(run.temperature), len(run.overlap)}  # each network is one batch


def test_loading_twice_changes_nothing(db, twins):
    before = counts(db), db.runs()
    assert db.load(twins[0]) is False
    assert (counts(db), db.runs()) == before


def test_extras_are_added_and_kept(db, twins):
    with pytest.raises(PlopnetError, match="again with --points"):
        db.query("draw-walk", "twin")
    assert db.load(twins[0], points=True)
    assert db.load(twins[0], measures=True)
    assert db.load(twins[0]) is False
    assert len(db.query("draw-walk", "twin")) == 1


def test_too_many_points_are_refused(db, twins, monkeypatch):
    monkeypatch.setattr(contents, "MAX_POINTS", 100)
    with pytest.raises(PlopnetError, match="has 128 points, and --points loads at most 100"):
        db.load(twins[0], points=True)


def test_a_different_run_needs_replace(db, twins):
    first, second = twins
    with pytest.raises(PlopnetError, match="--replace"):
        db.load(second)
    with pytest.raises(PlopnetError, match="different run"):
        db.query("best-plops", second)
    assert db.read("twin").plops == first.plops
    db.load(second, replace=True)
    assert db.read("twin").plops == second.plops


def test_a_run_replaced_while_it_is_read_gives_no_answer(db, twins):
    loaded = db.read("twin")
    db.load(twins[1], replace=True)
    with pytest.raises(PlopnetError, match="replaced or unloaded"):
        loaded.table("overlap")


def test_other_peoples_nodes_are_left_alone(db, first_and_second):
    first, second = first_and_second
    rows(
        db,
        "CREATE (:Run {name: 'twin', theirs: 1})-[:HAS_PLOP]->(a:Plop:GlobalOptimum {id: 0, theirs: 2}), "
        "(a)<-[:LEADS_TO]-(:Plop {id: 1, theirs: 3}), (:Run {theirs: 4}), (:Run {plopnet: 1, theirs: 5})",
    )
    theirs = "MATCH (n) WHERE n.theirs > 0 RETURN properties(n), COUNT { (n)--() } ORDER BY n.theirs"
    before = counts(db), rows(db, theirs)
    db.load(first)
    db.load(second, replace=True)
    assert db.query("best-plops", "twin", limit=999)["id"].to_pylist() == second.plops["id"].to_pylist()
    db.unload("twin")
    assert (counts(db), rows(db, theirs)) == before
    rows(db, "MATCH (n) WHERE n.theirs > 0 DETACH DELETE n")


def test_a_users_relationship_outlives_the_run(db, first_and_second):
    nodes, relationships = counts(db)
    db.load(first_and_second[0])
    rows(db, "MATCH (:Run {name: 'twin'})-->(p:GlobalOptimum) CREATE (:Note)-[:ABOUT]->(p)")
    db.unload("twin")
    assert counts(db) == (nodes + 2, relationships + 1)
    kept = rows(db, "MATCH (n:Note)-->(p) WITH n, p, p.point AS point DETACH DELETE n, p RETURN point")
    assert kept == [{"point": first_and_second[0].summary["best_point"]}]


def test_a_newer_graph_model_is_refused_by_name(db, twins):
    rows(db, "MATCH (run:Run {name: 'twin', plopnet: 1}) SET run.plopnet = 2")
    for action in (db.read, db.unload, lambda _: db.load(twins[1], replace=True)):
        with pytest.raises(PlopnetError, match="'twin' in Neo4j has graph model 2"):
            action("twin")
    rows(db, "MATCH (run:Run {plopnet: 2}) SET run.plopnet = 1")
    assert db.read("twin").overlap == twins[0].overlap


def test_an_old_server_is_refused():
    check_version("Neo4j/2026.01.0")
    with pytest.raises(PlopnetError, match=r"needs 5\.26 or later"):
        check_version("Neo4j/5.9.0")


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (:Written)",
        "MATCH (p:Plop) SET p.fitness = 0",
        "MATCH (run:Run) DETACH DELETE run",
        "UNWIND [1] AS i CALL (i) { CREATE (:Written) } IN TRANSACTIONS",
        "CREATE INDEX written FOR (n:Written) ON (n.id)",
        "DROP CONSTRAINT plopnet_lock",
        "CALL db.createLabel('Written')",
        "CREATE USER written SET PASSWORD 'long-enough'",
        "USE system CREATE USER written SET PASSWORD 'long-enough'",
        "RETURN 1; CREATE (:Written)",
    ],
)
def test_own_cypher_cannot_write(db, first_and_second, cypher):
    def state():
        shown = (rows(db, f"SHOW {what}") for what in ("INDEXES YIELD name", "USERS"))
        return counts(db), graph_of(db, "kept"), *shown

    db.load(analysed("nk:n=5,k=3", "kept"))
    before = state()
    with pytest.raises(PlopnetError):
        db.cypher(cypher)
    assert state() == before


@settings(max_examples=40)
@given(
    st.lists(
        st.text(st.sampled_from("'\"\\u0027$`/*;\n\r\0\u2028{}=é😀")) | st.floats(-1e300, 1e300), max_size=6
    )
)
@example(["\\u0022", '\\"', "\\\\u0027", "$run", 1e22, 1e-7])
def test_printed_values_mean_what_they_say(db, values):
    assert rows(db, f"RETURN {literal(values)} AS back") == [{"back": values}]


def test_markup_in_names_and_points_stays_text(db):
    points = ["".join(each) for each in itertools.product("'\"$=<\\", repeat=3)]
    run = analysed((points, np.random.default_rng(0).random(len(points))), "=a'b\" $start <i> `x` ;")
    db.load(run)
    for point in run.plops["point"].to_pylist():
        route = db.cypher(db.show("path-to-optimum", run, start=point))
        assert route["point"][0].as_py() == point
    db.unload(run.name)


def mixed_table():
    random = np.random.default_rng(0)
    columns = {
        "kind": random.choice(["a", "b", "c"], 200),
        "rate": random.random(200),
        "score": random.random(200),
    }
    return pa.table(columns), {"point": ["kind", "rate"], "fitness": "score"}


def mutation_table():
    changes = ["A1G", "C2T", "D3E", "F4Y", "G5S"]
    lists = [":".join(each) for size in (1, 2, 3) for each in itertools.combinations(changes, size)]
    return pa.table({"mutant": lists, "fitness": np.random.default_rng(0).random(len(lists))}), {}


def displacement(order):
    return float(np.sin(np.diff(order, append=order[0]) ** 2 * 1.7).sum())


SPACES = {
    "mixed": mixed_table,
    "mutations": mutation_table,
    "vectors": lambda: ("rastrigin:dim=3", {"size": 500}),
    "sampled bits": lambda: ("nk:n=70,k=3", {"size": 300, "sample": "random"}),
    "assignments": lambda: (displacement, {"space": "assignments:5"}),
    "tours": lambda: (displacement, {"space": "tours:7"}),
}


@pytest.mark.parametrize("space", SPACES)
def test_each_kind_of_space_is_loaded_and_queried(db, space):
    source, options = SPACES[space]()
    run = analysed(source, space, **options)
    db.load(run, points=True)
    assert db.read(space).plops == run.plops
    worst = run.points["point"][-1].as_py()
    route, path = db.query("path-to-optimum", run, start=worst), run.path(worst)
    between_plops = path.filter(path["plop"])
    assert len(route) == len(between_plops)
    assert route["id"][0].as_py() == run.first_plop(worst)
    assert route["fitness"][-1].as_py() == run.summary["best_fitness"]
    db.unload(run)
