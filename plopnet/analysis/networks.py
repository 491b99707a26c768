"""Statistics of a network of PLOPs (Khor 2012, section 3.3)."""

import math
from typing import Any

import numpy as np
import pyarrow as pa

from plopnet.analysis.edges import Edges, numbered_ends
from plopnet.arrays import Array, Floats
from plopnet.arrow import table_of
from plopnet.compute.adjacency import Adjacency, build_adjacency, count_triangles, sum_path_lengths

PATH_SOURCES = 1000


def network_statistics(ids: Array, edges: Edges, seed: int = 0) -> dict[str, Any]:
    """Density, clustering, path length and degrees as JSON values; None where one is not defined.

    `ids` are the PLOPs' ids, and `seed` picks the sources of the paths in a larger network.
    """
    graph = _adjacency(np.sort(ids), edges)
    nodes, mean_degree = len(ids), float(graph.degree.mean())
    return {
        "nodes": nodes,
        "edges": int(graph.degree.sum()) // 2,
        "density": mean_degree / (nodes - 1) if nodes > 1 else 0.0,
        "clustering": float(_clustering(graph).mean()),
        "random_clustering": mean_degree / nodes,
        **_path_length(graph, seed),
        "random_path_length": math.log(nodes) / math.log(mean_degree) if mean_degree > 1 else None,
        "mean_degree": mean_degree,
        "max_degree": int(graph.degree.max()),
        "degree_cv": float(graph.degree.std()) / mean_degree if mean_degree else None,
        "degree_distribution": degree_distribution(graph.degree).to_pylist(),
    }


def node_statistics(ids: Array, edges: Edges) -> pa.Table:
    """The `id`, `degree` and `clustering` of each PLOP, in the order of `ids`."""
    graph = _adjacency(ids, edges)
    return table_of(id=ids, degree=graph.degree, clustering=_clustering(graph))


def degree_distribution(degrees: Array) -> pa.Table:
    """Each degree that occurs, how many nodes have it, and the share with that degree or more."""
    values, counts = np.unique(degrees, return_counts=True)
    at_least = np.cumsum(counts[::-1])[::-1] / len(degrees)
    return table_of(degree=values, nodes=counts, share_at_least=at_least)


def _adjacency(ids: Array, edges: Edges) -> Adjacency:
    degree = np.zeros(len(ids), np.int64)
    for ends in numbered_ends(ids, edges):
        for nodes in ends:
            degree += np.bincount(nodes, minlength=len(ids))
    return build_adjacency(degree, numbered_ends(ids, edges))


def _clustering(graph: Adjacency) -> Floats:
    """Watts and Strogatz's coefficient, which is 0 for a node with fewer than two neighbours."""
    return count_triangles(graph) / np.maximum(graph.degree * (graph.degree - 1) // 2, 1)


def _path_length(graph: Adjacency, seed: int) -> dict[str, Any]:
    nodes = len(graph.degree)
    sources = np.random.default_rng(seed).choice(nodes, min(nodes, PATH_SOURCES), replace=False)
    reached, hops = sum_path_lengths(graph, sources.astype(np.int32))
    return {
        "path_length": hops / reached if reached else None,
        "path_length_sampled": nodes > PATH_SOURCES,
        "path_length_sources": len(sources),
    }
