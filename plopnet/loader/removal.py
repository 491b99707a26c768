"""Deleting runs in bounded transactions, and nothing that plopnet did not make."""

from collections.abc import Iterator

from plopnet.loader.connection import Connection, Row
from plopnet.loader.model import LANE, NODES, RELATIONSHIPS, RUN, VERSION, Nodes
from plopnet.progress import note, task

DELETIONS_PER_BATCH = 20_000

_OUR_TYPES = "|".join([*(kind.owned_by for kind in NODES), *(kind.type for kind in RELATIONSHIPS)])
# A node that somebody has attached a relationship to is disowned instead, so that theirs survives.
_DELETE_NODE = """
WITH n, EXISTS { (n)--() } AS attached
FOREACH (_ IN CASE WHEN attached THEN [1] ELSE [] END | REMOVE n.plopnet_load, n.plopnet)
FOREACH (_ IN CASE WHEN attached THEN [] ELSE [1] END | DELETE n)
RETURN count(CASE WHEN attached THEN 1 END) AS kept
"""


def retire(connection: Connection, load: str) -> None:
    """Take a run's name away, so that no query sees it half deleted, and delete it."""
    connection.write(f"MATCH (run:{RUN}) REMOVE run.name", load=load)
    kept = sum(_delete_nodes(connection, kind, load) for kind in reversed(NODES))  # points before PLOPs
    kept += connection.write(f"MATCH (n:{RUN}) {_DELETE_NODE}", load=load)[0]["kept"]
    if kept:
        note(f"Kept {kept} of the old run's nodes, which have relationships that plopnet did not make.")


def sweep(connection: Connection) -> None:
    """Delete what interrupted loads and unloads left. Only the sole writer may."""
    nameless = (
        f"MATCH (run:Run {{plopnet: {VERSION}}}) WHERE run.name IS NULL AND run.plopnet_load IS NOT NULL"
    )
    for row in connection.write(f"{nameless} RETURN run.plopnet_load AS load"):
        # A dead load's last transaction may still be committing, so look again under the node's lock.
        still = f"""
        MATCH (run:{RUN}) SET run.loaded = datetime()
        WITH run WHERE run.name IS NULL
        OPTIONAL MATCH (run){LANE} DETACH DELETE lane RETURN 1
        """
        if connection.write(still, load=row["load"]):
            retire(connection, row["load"])


def _delete_nodes(connection: Connection, kind: Nodes, load: str) -> int:
    # From the highest id down, each node has only its outgoing relationships left, which lie together.
    sizes = connection.write(
        f"MATCH (:{RUN})-[:{kind.owned_by}]->(n) WHERE n.plopnet_load = $load "
        "RETURN n.id AS id, 2 + COUNT { (n)-->() } AS size ORDER BY id DESC",
        load=load,
    )
    delete = f"""
    UNWIND $ids AS id
    MATCH {kind.pattern("n", "id")}
    OPTIONAL MATCH (n)-[r:{_OUR_TYPES}]-(other) WHERE other.plopnet_load = $load
    DELETE r
    WITH DISTINCT n
    {_DELETE_NODE}
    """
    kept = 0
    with task("Deleting from Neo4j", sum(row["size"] for row in sizes)) as advance:
        for ids, size in _batches(sizes):
            kept += connection.write(delete, load=load, ids=ids)[0]["kept"]
            advance(size)
    return kept


def _batches(sizes: list[Row]) -> Iterator[tuple[list[int], int]]:
    ids, size = [], 0
    for row in sizes:
        ids.append(row["id"])
        size += row["size"]
        if size >= DELETIONS_PER_BATCH or row is sizes[-1]:
            yield ids, size
            ids, size = [], 0
