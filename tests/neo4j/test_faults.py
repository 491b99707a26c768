"""Loads that are killed, cut off or run at once. Each must end in the graph of an undisturbed one."""

import itertools
import multiprocessing
import select
import signal
import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import pytest

import plopnet
from plopnet.errors import PlopnetError
from plopnet.loader import contents
from plopnet.loader.connection import Connection
from plopnet.loader.removal import sweep
from plopnet.loader.schema import sole_writer
from plopnet.queries.catalogue import catalogue
from tests.neo4j.support import after_commits, command, counts, die_after, finished, graph_of, rows

COMMIT = b"\x00\x02\xb0\x12\x00\x00"  # Bolt's message


def killed(server, commits, *args, **options):
    """Whether a process doing this was killed, rather than ending first."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["plopnet.queries.database", "plopnet.analysis.networks"])
    child = context.Process(
        target=die_after, args=(commits, server.uri, server.password, *args), kwargs=options
    )
    child.start()
    child.join()
    assert child.exitcode in (0, -signal.SIGKILL)
    return child.exitcode != 0


def answers(db):
    asked = (query for query in catalogue().values() if "It needs `load" not in query.text)
    values = {"run": "twin", "other": "twin", "graph": "overlap", "limit": 99}
    values |= {"step": 9, "confidence": 0, "funnel": 1, "start": db.read("twin").plops["point"][-1].as_py()}
    found = {query.name: db.cypher(query.text, **values).to_pylist() for query in asked}
    found["runs"] = [(run["name"], run["best_fitness"]) for run in found["runs"]]
    found["draw-route"] = found["draw-route"][0]["plops"]
    for route in ("draw-route", "path-to-optimum"):  # of equally good routes, any may be given
        found[route] = len(found[route]), found[route][0], found[route][-1]["point"]
    return found


def undisturbed(db, run):
    db.load(run, replace=True)
    return counts(db), graph_of(db, run.name)


def test_a_load_killed_after_any_batch_shows_one_whole_run(db, twins, neo4j_server):
    first, second = twins
    expected, new = undisturbed(db, second), answers(db)
    db.load(first, replace=True)
    old, seen = answers(db), []
    for commits in itertools.count(1):
        if not killed(neo4j_server, commits, "load", second.folder, replace=True):
            break
        seen.append(db.read("twin").summary == second.summary)
        assert answers(db) == (new if seen[-1] else old)
        db.load(second, replace=not seen[-1])
        assert (counts(db), graph_of(db, "twin")) == expected
        db.load(first, replace=True)
    assert seen == sorted(seen)
    assert seen.count(False) >= 6
    assert seen.count(True) >= 2


def test_a_killed_unload_is_finished_by_the_next_command(db, first_and_second, neo4j_server):
    before = counts(db)
    db.load(first_and_second[0])
    assert killed(neo4j_server, 1, "unload", "twin")
    assert counts(db) != before
    with pytest.raises(PlopnetError, match="twin"):
        db.unload("twin")
    assert counts(db) == before


@contextmanager
def unreliable(uri, deliver):
    """A relay that drops the connection at every other commit, before or after passing it on."""
    address, commits = urlsplit(uri), itertools.count()

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError), socket.create_connection((address.hostname, address.port)) as server:
                other = {self.request: server, server: self.request}
                while data := (source := select.select(list(other), [], [])[0][0]).recv(2**16):
                    if source is self.request and data.endswith(COMMIT) and next(commits) % 2 == 0:
                        if deliver:
                            server.sendall(data)
                            server.recv(2**16)
                        return
                    other[source].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield f"bolt://127.0.0.1:{relay.server_address[1]}"
        finally:
            relay.shutdown()
    assert next(commits) > 20


@pytest.mark.parametrize("deliver", [True, False], ids=["answer lost", "commit lost"])
def test_a_commit_of_unknown_outcome_doubles_nothing(db, twins, neo4j_server, deliver, monkeypatch):
    expected = undisturbed(db, twins[1])
    monkeypatch.setattr(contents, "EDGES_PER_BATCH", 8)  # so that both lanes are busy, and deadlock
    db.load(twins[0], replace=True)
    with (
        unreliable(neo4j_server.uri, deliver) as uri,
        plopnet.connect(uri, password=neo4j_server.password) as cut,
    ):
        cut.load(twins[1], replace=True)
    assert (counts(db), graph_of(db, "twin")) == expected


def test_a_load_that_was_cleared_by_another_does_not_go_on(db, twins, monkeypatch):
    """As when a server's restart has taken its lock."""
    before, other = (counts(db), graph_of(db, "twin")), Connection(db.address)

    def clear():
        if counts(db)[1] > before[0][1]:
            monkeypatch.setattr(Connection, "transact", plain)
            sweep(other)

    plain = Connection.transact
    monkeypatch.setattr(Connection, "transact", after_commits(clear))
    with other.driver, pytest.raises(PlopnetError, match="Load again"):
        db.load(twins[1], replace=True)
    assert (counts(db), graph_of(db, "twin")) == before


def wait_for_transactions(db, text, number):
    running = "SHOW TRANSACTIONS YIELD currentQuery WHERE currentQuery STARTS WITH $text RETURN count(*) AS n"
    deadline = time.monotonic() + 120
    while rows(db, running, text=text)[0]["n"] != number:
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_loads_at_once_take_turns(db, twins, workspace):
    apart = plopnet.open_run(twins[0].folder).save(workspace, "apart")
    db.load(apart)
    outcomes, alone = [undisturbed(db, run) for run in twins], graph_of(db, "apart")
    db.unload(apart)
    holder = Connection(db.address)
    with holder.driver, sole_writer(holder):  # so that all three set off together
        loads = [command("load", run.folder, "--replace") for run in (*twins, apart)]
        wait_for_transactions(db, "CREATE (:PlopnetLock", 3)
    for process in loads:
        finished(process)
    assert (counts(db), graph_of(db, "twin")) in outcomes
    assert graph_of(db, "apart") == alone
    db.unload(apart)


def test_ctrl_c_ends_a_long_query(db):
    endless = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN max(a + b)"
    process = command("query", "--cypher", endless)
    try:
        wait_for_transactions(db, endless, 1)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[1].strip() == "Aborted!"
    finally:
        process.kill()
    wait_for_transactions(db, endless, 0)
