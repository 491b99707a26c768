"""What a run puts into the graph, in batches, so that no network is ever held whole."""

from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from plopnet.analysis import edges
from plopnet.analysis.edges import Batch
from plopnet.arrow import to_arrow, to_numpy
from plopnet.errors import PlopnetError
from plopnet.loader.model import NODES, PLOPS, RELATIONSHIPS, TREES, Nodes, Relationships
from plopnet.runs.run import Run

MAX_POINTS = 2**18
EDGES_PER_BATCH = 8192
NODE_BYTES_PER_BATCH = 2**18


class Contents:
    def __init__(self, run: Run, extras: Collection[str]) -> None:
        if "points" in extras and run.summary["points"] > MAX_POINTS:
            raise PlopnetError(
                f"The run {run.name!r} has {run.summary['points']:,} points, and --points loads at most "
                f"{MAX_POINTS:,}. Load it without, or analyse a sample with --size."
            )
        self._run = run
        known = {*run.table_names, "measures"}
        self.nodes = [kind for kind in NODES if kind.table in known and kind.extra in (None, *extras)]
        self._relationships = [kind for kind in RELATIONSHIPS if kind.among in self.nodes]
        self._whole: dict[str, pa.Table] = {}
        self.columns: dict[str, dict[str, str]] = {}  # each table's column types, for reading it back

    def __iter__(self) -> Iterator[tuple[Nodes | Relationships, Batch]]:
        for nodes in self.nodes:
            yield from ((nodes, batch) for batch in self._node_batches(nodes))
        for kind in self._relationships:
            for part in [self._branches(kind)] if kind in TREES else self._parts(kind.table):
                yield from ((kind, batch) for batch in _tiles(part))

    def _table(self, name: str) -> pa.Table:
        if name not in self._whole:
            self._whole[name] = _measures(self._run) if name == "measures" else self._run.table(name)
        return self._whole[name]

    def _node_batches(self, kind: Nodes) -> list[pa.RecordBatch]:
        table = self._table(kind.table)
        self.columns[kind.table] = _types(table)
        if kind.key != "id":
            ids = table[kind.key] if kind.key else to_arrow(np.arange(len(table)))
            table = table.append_column("id", ids)
        if kind == PLOPS:
            for name, column in _network_columns(self._run):
                table = table.append_column(name, column)
        return table.to_batches(max(1, NODE_BYTES_PER_BATCH * len(table) // max(table.nbytes, 1)))

    def _parts(self, name: str) -> Iterator[Batch]:
        for part in self._run.batches(name):
            self.columns[name] = _types(part)
            yield part
        if name not in self.columns:  # it has no rows
            self.columns[name] = _types(self._run.table(name))

    def _branches(self, kind: Relationships) -> pa.Table:
        tree = self._table(kind.table)
        tree = tree.filter(tree["parent"].is_valid())
        return tree.select(["peak", "parent", "depth"]).rename_columns(["source", "target", "depth"])


def _types(table: Batch) -> dict[str, str]:
    return {field.name: str(field.type) for field in table.schema}


def _tiles(part: Batch) -> Iterator[Batch]:
    """A part has few sources. Cut by target, each batch touches few nodes, which is less for the server."""
    order = np.argsort(to_numpy(part["target"]), kind="stable")
    for start in range(0, len(order), EDGES_PER_BATCH):
        yield part.take(to_arrow(order[start : start + EDGES_PER_BATCH]))


def _network_columns(run: Run) -> Iterator[tuple[str, Any]]:
    """Each PLOP's degree and clustering in each network: Cypher would take minutes to count triangles."""
    from plopnet.analysis.networks import node_statistics

    for graph in edges.COMPUTED[run.summary["overlap"]]:
        found = node_statistics(to_numpy(run.plops["id"]), partial(_edges, run, graph))
        for name in ("degree", "clustering"):
            yield f"{graph.replace('-', '_')}_{name}", found[name]


def _edges(run: Run, graph: str) -> Iterator[Batch]:
    return (edges.select_edges(graph, part) for part in run.batches(edges.table_of(graph)))


def _measures(run: Run) -> pa.Table:
    found = run.measures()
    return pa.table({"measure": list(found), "value": pa.array(found.values(), pa.float64())})
