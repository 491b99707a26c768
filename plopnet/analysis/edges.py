"""The three networks of a run, and their edges as batches, so that none need be held whole."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from plopnet.arrays import Array, Ids
from plopnet.arrow import to_numpy
from plopnet.errors import PlopnetError, unknown

BATCH_ROWS = 2**17
TABLES = {"overlap": "overlap", "on-walk": "overlap", "temperature": "temperature"}
COMPUTED = {  # the networks that each --overlap leaves a run with
    "full": ("overlap", "on-walk", "temperature"),
    "on-walk": ("on-walk", "temperature"),
    "none": ("temperature",),
}

Batch: TypeAlias = pa.Table | pa.RecordBatch
Edges: TypeAlias = pa.Table | Callable[[], Iterable[Batch]]  # or a function that reads them afresh


def table_of(graph: str) -> str:
    """The name of the table that holds a network's edges."""
    if graph not in TABLES:
        raise unknown("network", graph, TABLES)
    return TABLES[graph]


def check_computed(graph: str, summary: dict[str, Any]) -> None:
    """Refuse a network that the run's `--overlap` left out, rather than show it as empty."""
    if graph in TABLES and graph not in COMPUTED[summary["overlap"]]:
        enough = "full" if graph == "overlap" else graph
        raise PlopnetError(
            f"The run {summary['name']!r} was made with --overlap {summary['overlap']}, so it has no {graph} "
            f"network. Analyse it again with --overlap {enough} --replace."
        )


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
            yield position.take(to_numpy(batch["source"])), position.take(to_numpy(batch["target"]))
