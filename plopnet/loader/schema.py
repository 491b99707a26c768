"""The indexes that loading needs, and the lock that lets one writer work at a time."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from plopnet.loader.connection import Connection
from plopnet.loader.model import Nodes
from plopnet.progress import note

PATIENCE_SECONDS = 3


@contextmanager
def sole_writer(connection: Connection) -> Iterator[None]:
    """Wait for other loads and unloads of this database, and keep them waiting.

    The lock is a unique node in a transaction that is never committed. It stores nothing, and ends with
    its process. Its holder therefore knows that any nameless run was abandoned.
    """
    waiting = threading.Timer(PATIENCE_SECONDS, note, ["Waiting for another load or unload to end."])
    waiting.daemon = True
    with connection.session() as session:
        try:
            if "plopnet_lock" not in _indexes(connection):
                connection.write(
                    "CREATE CONSTRAINT plopnet_lock IF NOT EXISTS FOR (n:PlopnetLock) REQUIRE n.id IS UNIQUE"
                )
            waiting.start()
            # A timeout of 0 lifts the server's own. Closing the session rolls the transaction back.
            session.begin_transaction(timeout=0).run("CREATE (:PlopnetLock {id: 0})").consume()
        finally:
            waiting.cancel()
        yield


def create_indexes(connection: Connection, kinds: Iterable[Nodes]) -> None:
    """They cover only properties of our own, so they bind nobody else's nodes."""
    wanted = {"Run": "n.plopnet"} | {kind.label: "n.plopnet_load, n.id" for kind in kinds}
    online = _indexes(connection)
    for label, properties in wanted.items():
        name = f"plopnet_{label.lower()}"
        if name not in online:
            connection.write(f"CREATE INDEX {name} IF NOT EXISTS FOR (n:{label}) ON ({properties})")
            connection.write("CALL db.awaitIndex($name, 3600)", name=name)


def _indexes(connection: Connection) -> set[str]:
    rows = connection.rows("SHOW INDEXES YIELD name, state WHERE state = 'ONLINE' RETURN name")
    return {row["name"] for row in rows}
