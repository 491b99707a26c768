"""A network as an igraph or networkx graph. Every column of its two tables becomes an attribute."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from plopnet.analysis.edges import batches_of, numbered_ends
from plopnet.arrow import to_numpy

if TYPE_CHECKING:
    import igraph
    import networkx

ENDS = ["source", "target"]


def to_igraph(nodes: pa.Table, edges: pa.Table) -> "igraph.Graph":
    """A directed graph. Vertex i is row i of `nodes`, and its `name` is its point."""
    import igraph

    pairs = (
        pair
        for sources, targets in numbered_ends(to_numpy(nodes["id"]), edges)
        for pair in zip(sources.tolist(), targets.tolist(), strict=True)
    )
    graph = igraph.Graph(len(nodes), pairs, directed=True)
    for sequence, table in (graph.vs, nodes), (graph.es, edges.drop_columns(ENDS)):
        for name in table.column_names:
            sequence[name] = _values(table[name])
    graph.vs["name"] = graph.vs["point"]
    return graph


def to_networkx(nodes: pa.Table, edges: pa.Table) -> "networkx.DiGraph[int]":
    """A directed graph whose nodes are point ids. A null is left out, as networkx's writers reject None."""
    import networkx

    graph: networkx.DiGraph[int] = networkx.DiGraph()
    graph.add_nodes_from(_with_attributes(nodes, ["id"]))
    for batch in batches_of(edges):
        graph.add_edges_from(_with_attributes(batch, ENDS))
    return graph


def _with_attributes(table: pa.Table, keys: list[str]) -> Iterator[tuple[Any, ...]]:
    """Each row as its keys, then a dict of its other values."""
    attributes: list[dict[str, Any]] = [{} for _ in range(len(table))]
    for name in table.drop_columns(keys).column_names:
        for row, value in zip(attributes, _values(table[name]), strict=True):
            if value is not None:
                row[name] = value
    return zip(*(_values(table[key]) for key in keys), attributes, strict=True)


def _values(column: pa.ChunkedArray) -> list[Any]:
    # numpy makes Python values several times as fast as Arrow does, but has no nulls.
    return column.to_pylist() if column.null_count else np.asarray(column).tolist()
