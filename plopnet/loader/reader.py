"""A run read back from Neo4j."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from plopnet.analysis.edges import BATCH_ROWS
from plopnet.errors import PlopnetError
from plopnet.loader.connection import Connection
from plopnet.loader.listing import Entry
from plopnet.loader.model import NETWORKS, NODES, RUN, Nodes, Relationships
from plopnet.progress import task
from plopnet.runs.run import Run

SOURCES_PER_READ = 256

_DERIVED = ("on-walk", "step-tree")  # from tables that every load has


class LoadedRun(Run):
    """Its tables are fetched when they are first used, so its database must still be open then."""

    def __init__(self, connection: Connection, entry: Entry) -> None:
        super().__init__(entry.name, entry.manifest | {"tables": dict.fromkeys(entry.columns)})
        self.manifest, self.entry, self._connection = entry.manifest, entry, connection

    @property
    def table_names(self) -> list[str]:
        return [*self.entry.columns, *_DERIVED]

    def table(self, name: str) -> pa.Table:
        if name in _DERIVED:
            return super().table(name)
        if name not in self._tables:
            self._tables[name] = self._read(name)
        return self._tables[name]

    def batches(self, name: str, rows: int = BATCH_ROWS) -> Iterator[pa.RecordBatch]:
        yield from self.table(name).to_batches(rows)

    def check_unchanged(self) -> None:
        """An answer read while the run was being deleted may be partial."""
        if not self._rows(f"MATCH (run:{RUN}) WHERE run.name IS NOT NULL RETURN 1"):
            raise PlopnetError(
                f"The run {self.name!r} was replaced or unloaded while it was read. Try again."
            )

    def _read(self, name: str) -> pa.Table:
        if name not in self.entry.columns:
            raise PlopnetError(
                f"Neo4j holds only part of the run {self.name!r}, and this needs its folder. "
                "Give the folder's path, or its --workspace."
            )
        schema = pa.schema({name: pa.type_for_alias(kind) for name, kind in self.entry.columns[name].items()})
        kind = next(kind for kind in (*NODES, *NETWORKS) if kind.table == name)
        table = self._nodes(kind, schema) if isinstance(kind, Nodes) else self._relationships(kind, schema)
        self.check_unchanged()
        return table

    def _nodes(self, kind: Nodes, schema: pa.Schema) -> pa.Table:
        rows = self._rows(
            f"MATCH (:{RUN})-[:{kind.owned_by}]->(n) WHERE n.plopnet_load = $load "
            "RETURN [name IN $names | n[name]] ORDER BY n.id",
            names=schema.names,
        )
        return pa.table([[row[0][i] for row in rows] for i in range(len(schema))], schema=schema)

    def _relationships(self, kind: Relationships, schema: pa.Schema) -> pa.Table:
        """One row of lists per source, which the driver decodes far faster than a row per edge."""
        lists = ", ".join(f"collect(r.{name})" for name in schema.names[2:])
        cypher = f"""
        UNWIND $ids AS id
        MATCH {kind.among.pattern("n", "id")}-[r:{kind.type}]->(target)
        WHERE target.plopnet_load = $load
        RETURN id, collect(target.id), {lists}
        """
        ids, parts = self.table(kind.among.table)["id"].to_pylist(), [schema.empty_table()]
        with task("Reading from Neo4j", len(ids)) as advance:
            for start in range(0, len(ids), SOURCES_PER_READ):
                if rows := self._rows(cypher, ids=ids[start : start + SOURCES_PER_READ]):
                    parts.append(_unfolded(rows, schema))
                advance(SOURCES_PER_READ)
        return pa.concat_tables(parts).combine_chunks()

    def _rows(self, cypher: str, **parameters: Any) -> list[Any]:
        return self._connection.read(cypher, {"load": self.entry.load, **parameters})[1]


def _unfolded(rows: list[Any], schema: pa.Schema) -> pa.Table:
    sources, *lists = zip(*rows, strict=True)
    columns = [np.repeat(sources, list(map(len, lists[0]))), *(pa.array(each).flatten() for each in lists)]
    table = pa.table(columns, names=schema.names).cast(schema)
    return table.sort_by([("source", "ascending"), ("target", "ascending")])
