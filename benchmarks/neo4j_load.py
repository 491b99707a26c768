"""Loading into Neo4j beside the textbook loader, and the time of every catalogue query.

    python benchmarks/neo4j_load.py [--huge]

It uses a private server of its own, on default settings. --huge adds NK(20, 12), with 10 million edges.
Set PLOPNET_HOME to reuse an earlier download of Neo4j.
"""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from harness import measure, print_table

import plopnet
from plopnet.loader.server import PrivateServer

TEXTBOOK_ROWS = 10_000
PLOPNET = [sys.executable, "-m", "plopnet"]


def textbook_load(db, run):
    """UNWIND a list of maps, with two indexed MATCHes and a CREATE for each edge."""
    write = db.driver.execute_query
    write("CREATE CONSTRAINT textbook IF NOT EXISTS FOR (n:Textbook) REQUIRE n.id IS UNIQUE")
    for batch in run.batches("plops", TEXTBOOK_ROWS):
        write("UNWIND $rows AS row CREATE (n:Textbook) SET n = row", rows=batch.to_pylist())
    for table, relationship in (
        ("temperature", "LEADS_TO {barrier: row.barrier, direct: row.direct}"),
        ("overlap", "OVERLAPS {shared: row.shared, on_walk: row.on_walk}"),
    ):
        for batch in run.batches(table, TEXTBOOK_ROWS):
            write(
                "UNWIND $rows AS row MATCH (a:Textbook {id: row.source}) MATCH (b:Textbook {id: row.target}) "
                f"CREATE (a)-[:{relationship}]->(b)",
                rows=batch.to_pylist(),
            )


def textbook_unload(db):
    with db.driver.session() as session:
        session.run("MATCH (:Textbook)-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 20000 ROWS").consume()
        session.run("MATCH (n:Textbook) DELETE n").consume()


def seconds(work, *args, **options):
    started = time.perf_counter()
    work(*args, **options)
    return time.perf_counter() - started


def edges(run):
    return run.summary["temperature_edges"] + run.summary["overlap_edges"]


def query_times(db, run):
    """Each query's first time, which includes planning, and its second."""
    from plopnet.queries.catalogue import catalogue

    for name, query in catalogue().items():
        options = {"other": run.name} if "other" in query.parameters else {}
        if "It needs `load" not in query.text:
            yield name, [seconds(db.query, name, run.name, **options) for _ in range(2)][1]


def compare_loaders(db, runs):
    """Both loaders are first warmed on the smallest run, and each then fills a fresh part of the store."""
    textbook_load(db, runs[0])
    textbook_unload(db)
    db.load(runs[0])
    db.unload(runs[0])
    rows, queries = [], []
    for run in runs:
        ours = seconds(db.load, run)
        queries.append(dict(query_times(db, run)))
        textbook = seconds(textbook_load, db, run)
        textbook_unload(db)
        rows.append([run.name, edges(run), ours, textbook, textbook / ours, seconds(db.unload, run)])
    print_table(["Run", "Edges", "Load (s)", "Textbook (s)", "Ratio", "Unload (s)"], rows)
    header = ["Query", *(f"{run.name} (s)" for run in runs)]
    print_table(header, [[name, *(times[name] for times in queries)] for name in queries[0]])


def whole_commands(names):
    """Run before this process grows, as a child's peak memory is never less than its parent's."""
    rows = []
    for name in names:
        load, unload = (measure([*PLOPNET, command, name]) for command in ("load", "unload"))
        rows.append([name, load.seconds, load.megabytes, unload.seconds, unload.megabytes])
    print_table(
        ["Run", "`plopnet load` (s)", "Its memory (MB)", "`plopnet unload` (s)", "Its memory (MB)"], rows
    )


def main():
    sizes = [16, 18, *([20] if "--huge" in sys.argv else [])]
    names = [f"NK({n}, 12)" for n in sizes]
    with tempfile.TemporaryDirectory() as folder:
        server = PrivateServer(Path(folder, "home"))
        if PrivateServer().jars.is_dir():
            shutil.copytree(PrivateServer().jars, server.jars)
        os.environ.pop("NEO4J_URI", None)
        os.environ.update(PLOPNET_HOME=str(server.home), PLOPNET_WORKSPACE=folder)
        for n, name in zip(sizes, names, strict=True):
            measure([*PLOPNET, "analyze", f"nk:n={n},k=12,seed=1", "--name", name])
        server.start()
        try:
            whole_commands(names)
            with plopnet.connect() as db:
                compare_loaders(db, [plopnet.open_run(name) for name in names[:2]])
        finally:
            server.stop()


if __name__ == "__main__":
    main()
