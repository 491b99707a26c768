"""What the Neo4j tests share."""

import os
import signal
import subprocess
import sys
import threading

import plopnet
from plopnet.loader.connection import Connection


def analysed(source, name, **options):
    run = plopnet.analyze(source, **options)
    run.name = name
    return run


def rows(db, cypher, **parameters):
    """Through the driver, so it may write."""
    return [dict(record) for record in db.driver.execute_query(cypher, parameters).records]


def counts(db):
    return tuple(rows(db, f"MATCH {each} RETURN count(*) AS n")[0]["n"] for each in ("()", "()-->()"))


def graph_of(db, name):
    """Every node and relationship of a run, without what differs from load to load."""
    members = "MATCH (run:Run {name: $name, plopnet: 1})-[*0..1]->(n)"
    nodes = rows(db, f"{members} RETURN labels(n) AS labels, properties(n) AS properties", name=name)
    for node in nodes:
        node["labels"].sort()
        kept = node["properties"].keys() - {"plopnet_load", "loaded"}
        node["properties"] = [(key, node["properties"][key]) for key in sorted(kept)]
    edges = rows(db, f"{members}-[r]->(m) RETURN n.id, type(r), m.id, properties(r) AS p", name=name)
    return sorted(map(repr, nodes)), sorted(repr(edge | {"p": sorted(edge["p"].items())}) for edge in edges)


def command(*args, **environment):
    """Start plopnet as a process of its own."""
    return subprocess.Popen(
        [sys.executable, "-m", "plopnet", *map(str, args)],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    )


def finished(process):
    output, errors = process.communicate(timeout=300)
    assert process.returncode == 0, errors
    return output + errors


def after_commits(action, transact=Connection.transact):
    """A `Connection.transact` that calls `action` after each of its commits, which take turns."""
    turn = threading.Lock()

    def watched(connection, work):
        with turn:
            result = transact(connection, work)
            action()
        return result

    return watched


def die_after(commits, uri, password, method, *args, **options):
    """For a child process: it is killed once so many transactions have written to the database."""
    with plopnet.connect(uri, password=password) as db:
        seen = [counts(db)]

        def count():
            if (now := counts(db)) != seen[-1]:
                seen.append(now)
            if len(seen) > commits:
                os.kill(os.getpid(), signal.SIGKILL)

        Connection.transact = after_commits(count)
        getattr(db, method)(*args, **options)
