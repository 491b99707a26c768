"""Writing one load as numbered steps, each of which takes effect exactly once.

The server gives a transaction one core, so steps alternate between two lanes. Each lane counts its
steps on a node of its own. Deleting those nodes ends the load, as a success or as a failure.
"""

import secrets
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor

import neo4j
import numpy as np

from plopnet.analysis.edges import Batch
from plopnet.arrow import to_numpy
from plopnet.errors import PlopnetError
from plopnet.loader.connection import Connection, Row
from plopnet.loader.model import LANE, PLOPS, POINTS, RUN, VERSION, Nodes, Relationships

LANES = 2

_CLEARED = "This load lost its connection, and another has cleared it. Load again."
_OPEN = f"""
MERGE (run:{RUN})
WITH run WHERE NOT EXISTS {{ (run){LANE} }}
UNWIND range(0, {LANES - 1}) AS id
CREATE (run){LANE}
SET lane.id = id, lane.next = id
"""
# The first SET takes the node's lock, so the step is read only after an earlier attempt has ended.
_TAKE_STEP = f"""
MATCH (:{RUN}){LANE} WHERE lane.id = $step % {LANES}
SET lane.touched = datetime()
WITH lane, lane.next AS next
SET lane.next = CASE next WHEN $step THEN $step + {LANES} ELSE next END
RETURN next
"""
_PUBLISH = f"""
MATCH (run:{RUN})
SET run.loaded = datetime()
WITH run
CALL (run) {{
    MATCH (run){LANE}
    DETACH DELETE lane
    WITH DISTINCT run
    OPTIONAL MATCH (old:Run {{plopnet: {VERSION}, name: $properties.name}})
    REMOVE old.name
    SET run += $properties
}}
RETURN run.name AS name
"""


class Writer:
    """Builds a nameless run, which no query sees until `publish`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._load = secrets.token_hex(8)
        connection.write(_OPEN, load=self._load)

    def write(
        self, batches: Iterable[tuple[Nodes | Relationships, Batch]], advance: Callable[[int], None]
    ) -> None:
        """Each step waits for the one before it in its lane, so one that loses a deadlock soon runs alone."""
        running: deque[Future[None]] = deque()
        with ThreadPoolExecutor(LANES) as pool:
            for step, (kind, batch) in enumerate(batches):
                statement, parameters = _statement(kind, batch)
                if len(running) == LANES:
                    running.popleft().result()
                running.append(pool.submit(self._commit, step, statement, parameters))
                if isinstance(kind, Nodes):
                    running[-1].result()  # whatever follows may need them
                advance(len(batch))
            for last in running:
                last.result()

    def publish(self, properties: Row) -> None:
        """Give the run its name, and take it from any other run, in one transaction."""
        named = self._connection.write(_PUBLISH, load=self._load, properties=properties)
        if named != [{"name": properties["name"]}]:
            raise PlopnetError(_CLEARED)

    def _commit(self, step: int, statement: str, parameters: Row) -> None:
        def work(transaction: neo4j.ManagedTransaction) -> None:
            due = transaction.run(_TAKE_STEP, load=self._load, step=step).value()
            if due == [step]:
                transaction.run(statement, parameters, load=self._load).consume()
            elif due != [step + LANES]:
                raise PlopnetError(_CLEARED)

        self._connection.transact(work)
        for values in parameters.values():
            values.clear()  # the driver holds them in a cycle, until some later garbage collection


def _statement(kind: Nodes | Relationships, batch: Batch) -> tuple[str, Row]:
    if isinstance(kind, Nodes):
        return _node_statement(kind), {"rows": batch.to_pylist()}
    ends = np.concatenate([to_numpy(batch["source"]), to_numpy(batch["target"])])
    ids, positions = np.unique(ends, return_inverse=True)
    sources, targets = positions.reshape(2, -1).tolist()
    names = [name for name in batch.column_names if name not in ("source", "target")]
    columns = {name: to_numpy(batch[name]).tolist() for name in names}
    return _relationship_statement(kind, names), {
        "ids": ids.tolist(),
        "source": sources,
        "target": targets,
        **columns,
    }


def _node_statement(kind: Nodes) -> str:
    make = f"CREATE {kind.pattern('n', 'row.id')}"
    if kind == POINTS:
        make = f"""
        OPTIONAL MATCH {PLOPS.pattern("plop", "row.id")}
        USING INDEX plop:{PLOPS.label}(plopnet_load, id)
        CALL (plop) {{
            WITH plop WHERE plop IS NOT NULL RETURN plop AS n
            UNION ALL
            WITH plop WHERE plop IS NULL CREATE (n {{plopnet_load: $load}}) RETURN n
        }}
        SET n:{kind.label}
        """
    label = "WITH n WHERE n.global_optimum SET n:GlobalOptimum" if kind == PLOPS else ""
    return f"""
    MATCH (run:{RUN})
    UNWIND $rows AS row
    {make}
    SET n += row
    CREATE (run)-[:{kind.owned_by}]->(n)
    {label}
    """


def _relationship_statement(kind: Relationships, columns: list[str]) -> str:
    """One list per property, and one look-up per node rather than two per relationship."""
    properties = ", ".join(f"{name}: ${name}[i]" for name in columns)
    return f"""
    UNWIND $ids AS id
    MATCH {kind.among.pattern("n", "id")}
    USING INDEX n:{kind.among.label}(plopnet_load, id)
    WITH n ORDER BY id
    WITH collect(n) AS nodes
    UNWIND range(0, size($source) - 1) AS i
    WITH nodes[$source[i]] AS source, nodes[$target[i]] AS target, i
    CREATE (source)-[:{kind.type} {{{properties}}}]->(target)
    """
