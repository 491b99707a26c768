"""The three networks of a run, and their edges as batches, so that none need be held whole."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pyarrow as pa

from plopnet.arrays import Array, Ids
from plopnet.errors import unknown

BATCH_ROWS = 2**17
TABLES = {"overlap": "overlap", "on-walk": "overlap", "temperature": "temperature"}

Batch = pa.Table | pa.RecordBatch
Edges = pa.Table | Callable[[], Iterable[Batch]]  # a table, or a function that reads it afresh in batches


def table_of(graph: str) -> str:
    """The name of the table that holds a network's edges."""
    if graph not in TABLES:
        raise unknown("network", graph, TABLES)
    return TABLES[graph]


def select_edges(graph: str, rows: Batch) -> Batch:
    """Those rows of a network's table that belong to the network."""
    return rows.filter(rows["on_walk"]) if graph == "on-walk" else rows


def batches_of(edges: Edges) -> Iterable[Batch]:
    """At least one batch for a table, so that its columns are known even when it has no rows."""
    if callable(edges):
        return edges()
    return (edges.slice(start, BATCH_ROWS) for start in range(0, max(len(edges), 1), BATCH_ROWS))


def numbered_ends(ids: Array, edges: Edges) -> Iterator[tuple[Ids, Ids]]:
    """Batches of (sources, targets), as positions in `ids`."""
    position = np.empty(ids.max() + 1, np.int32)
    position[ids] = np.arange(len(ids))
    for batch in batches_of(edges):
        if len(batch):
            yield position.take(batch["source"].to_numpy()), position.take(batch["target"].to_numpy())
