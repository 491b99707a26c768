"""Writing one load as numbered steps, each of which takes effect exactly once."""

import secrets
from typing import Any

import neo4j
import numpy as np

from plopnet.analysis.edges import Batch
from plopnet.arrow import to_numpy
from plopnet.errors import PlopnetError
from plopnet.loader.connection import Connection, Row
from plopnet.loader.model import PLOPS, POINTS, RUN, VERSION, Nodes, Relationships

# The first SET takes the node's lock, so the step is read only after an earlier attempt has ended.
_TAKE_STEP = f"""
MATCH (run:{RUN})
SET run.loaded = datetime()
WITH run, run.plopnet_step AS done
SET run.plopnet_step = CASE WHEN done = $step - 1 THEN $step ELSE done END
RETURN done
"""
_PUBLISH = f"""
MATCH (run:{RUN})
OPTIONAL MATCH (old:Run {{plopnet: {VERSION}, name: $properties.name}})
REMOVE old.name, old.plopnet_step
SET run += $properties
"""


class Writer:
    """Builds a nameless run, which no query sees until `publish`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._load = secrets.token_hex(8)
        self._step = 0
        connection.write(f"MERGE (run:{RUN}) ON CREATE SET run.plopnet_step = 0", load=self._load)

    def add(self, kind: Nodes | Relationships, batch: Batch) -> None:
        if isinstance(kind, Nodes):
            self._commit(_node_statement(kind), rows=batch.to_pylist())
        else:
            self._add_relationships(kind, batch)

    def publish(self, properties: Row) -> None:
        """Give the run its name, and take it from any other run, in one transaction."""
        self._commit(_PUBLISH, properties=properties)

    def _add_relationships(self, kind: Relationships, batch: Batch) -> None:
        ends = np.concatenate([to_numpy(batch["source"]), to_numpy(batch["target"])])
        ids, positions = np.unique(ends, return_inverse=True)
        sources, targets = positions.reshape(2, -1).tolist()
        columns = {
            name: to_numpy(batch[name]).tolist()
            for name in batch.column_names
            if name not in ("source", "target")
        }
        statement = _relationship_statement(kind, list(columns))
        self._commit(statement, ids=ids.tolist(), source=sources, target=targets, **columns)

    def _commit(self, statement: str, **parameters: Any) -> None:
        self._step += 1

        def work(transaction: neo4j.ManagedTransaction) -> None:
            done = transaction.run(_TAKE_STEP, load=self._load, step=self._step).value()
            if done == [self._step - 1]:
                transaction.run(statement, parameters, load=self._load).consume()
            elif done != [self._step]:
                raise PlopnetError("This load lost its connection, and another has cleared it. Load again.")

        self._connection.transact(work)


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
