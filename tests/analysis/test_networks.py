import json
import math

import networkx as nx
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plopnet.analysis.edges import select_edges, table_of
from plopnet.analysis.graph_files import write_graph
from plopnet.analysis.graphs import to_igraph, to_networkx
from plopnet.analysis.networks import network_statistics, node_statistics
from plopnet.compute import adjacency
from plopnet.errors import PlopnetError


def network(ids, pairs):
    ends = np.array(pairs, np.int32).reshape(-1, 2)
    nodes = pa.table({"id": np.array(ids, np.int32), "point": [f"p{id}" for id in ids]})
    return nodes, pa.table({"source": ends[:, 0].copy(), "target": ends[:, 1].copy()})


def random_network(count, per_node, skew, seed):
    """Skewed towards the fittest, so that some nodes get rows of bits and others lists."""
    generator = np.random.default_rng(seed)
    ids = np.sort(generator.choice(5 * count, count, replace=False))
    ends = ids[(generator.random((int(count * per_node), 2)) ** skew * count).astype(int)]
    pairs = sorted({(max(pair), min(pair)) for pair in ends.tolist() if pair[0] != pair[1]})
    return network(ids, generator.permutation(pairs))


@settings(max_examples=40)
@given(st.sampled_from([1, 2, 7, 64, 65, 400, 1000]), st.floats(0, 6), st.floats(1, 3), st.integers(0, 99))
def test_statistics_equal_igraphs(count, per_node, skew, seed):
    nodes, edges = random_network(count, per_node, skew, seed)
    graph = to_igraph(nodes, edges)
    per_plop = node_statistics(nodes["id"].to_numpy(), edges)
    assert per_plop["degree"].to_pylist() == graph.degree()
    assert per_plop["clustering"].to_pylist() == pytest.approx(
        graph.transitivity_local_undirected(mode="zero")
    )
    found = network_statistics(nodes["id"].to_numpy(), edges)
    assert found["path_length"] == (pytest.approx(graph.average_path_length()) if len(edges) else None)
    assert not found["path_length_sampled"]
    json.dumps(found, allow_nan=False)


def test_statistics_equal_networkxs_in_any_batches_and_chunks(monkeypatch):
    monkeypatch.setattr(adjacency, "STEPS_PER_CHUNK", 2000)
    nodes, edges = random_network(600, 3, 2, 0)
    found = network_statistics(nodes["id"].to_numpy()[::-1], lambda: edges.to_batches(100))
    graph = to_networkx(nodes, edges)
    hops = [n for _, lengths in nx.shortest_path_length(graph) for n in lengths.values() if n]
    assert found["path_length"] == pytest.approx(np.mean(hops))
    assert found["density"] == pytest.approx(nx.density(graph.to_undirected()))
    assert found["clustering"] == pytest.approx(nx.average_clustering(graph.to_undirected()))
    histogram = {degree: count for degree, count in enumerate(nx.degree_histogram(graph)) if count}
    assert {row["degree"]: row["nodes"] for row in found["degree_distribution"]} == histogram


def test_a_triangle_with_a_tail():
    _, edges = network([0, 3, 5, 9], [(3, 0), (5, 0), (5, 3), (9, 5)])
    assert network_statistics(np.array([0, 3, 5, 9]), edges) == {
        "nodes": 4,
        "edges": 4,
        "density": pytest.approx(4 / 6),
        "clustering": pytest.approx((1 + 1 + 1 / 3 + 0) / 4),
        "random_clustering": 0.5,
        "path_length": pytest.approx((4 * 1 + 2 * 2) / 6),
        "path_length_sampled": False,
        "path_length_sources": 4,
        "random_path_length": pytest.approx(2),
        "mean_degree": 2,
        "max_degree": 3,
        "degree_cv": pytest.approx(math.sqrt(0.5) / 2),
        "degree_distribution": [
            {"degree": 1, "nodes": 1, "share_at_least": 1},
            {"degree": 2, "nodes": 2, "share_at_least": 0.75},
            {"degree": 3, "nodes": 1, "share_at_least": 0.25},
        ],
    }


def test_a_larger_network_has_a_seeded_estimate_of_path_length():
    nodes, edges = random_network(2500, 8, 1.5, 0)
    first, again, other = (network_statistics(nodes["id"].to_numpy(), edges, seed) for seed in (0, 0, 1))
    assert first == again
    assert first["path_length"] != other["path_length"]
    assert (first["path_length_sampled"], first["path_length_sources"]) == (True, 1000)
    assert first["path_length"] == pytest.approx(to_igraph(nodes, edges).average_path_length(), rel=0.03)


def test_choosing_a_network():
    rows = pa.table({"source": [1, 2], "target": [0, 0], "on_walk": [False, True]})
    assert select_edges("on-walk", rows)["source"].to_pylist() == [2]
    assert select_edges("overlap", rows) == rows
    with pytest.raises(PlopnetError, match="overlap, on-walk, temperature"):
        table_of("basins")


HOSTILE = ['</data><node id="7"/>&amp; ]]>', "tab\there\r\nnext é ☃ '", "bell\x07"]
NODES = pa.table(
    {"id": [0, 4, 9], "point": HOSTILE, "fitness": [1e300, 0.1 + 0.2, -1.0], "next": [None, 0, 4]}
).append_column("confidence", pa.nulls(3, pa.float64()))
EDGES = pa.table({"source": [4, 9], "target": [0, 4], "shared": [3, 1], "on_walk": [True, False]})


def test_graphs_carry_every_column():
    graph = to_igraph(NODES, EDGES)
    assert graph.get_edgelist() == [(1, 0), (2, 1)]
    assert graph.vs.find(HOSTILE[1]).attributes() == {**NODES.to_pylist()[1], "name": HOSTILE[1]}
    assert graph.vs["next"] == [None, 0, 4]
    assert graph.es[0].attributes() == {"shared": 3, "on_walk": True}
    other = to_networkx(NODES, EDGES)
    assert other.nodes[0] == {"point": HOSTILE[0], "fitness": 1e300}
    assert other.edges[9, 4] == {"shared": 1, "on_walk": False}


@pytest.mark.parametrize("rows", [2, 0])
@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize(("suffix", "read"), [(".graphml", nx.read_graphml), (".GEXF", nx.read_gexf)])
def test_files_read_back_with_nulls_left_out_and_text_as_text(tmp_path, suffix, read, streamed, rows):
    edges, path = EDGES.slice(0, rows), tmp_path / f"network{suffix}"
    write_graph(NODES, (lambda: edges.to_batches(1)) if streamed else edges, path)
    graph, expected = read(path, node_type=int), to_networkx(NODES, edges)
    expected.nodes[9]["point"] = "bell\ufffd"
    assert graph.is_directed()
    assert dict(graph.nodes) == {id: {**data, "label": data["point"]} for id, data in expected.nodes.items()}
    for data in graph.edges.values():
        data.pop("id", None)
    assert dict(graph.edges) == dict(expected.edges)


def test_igraph_reads_the_graphml(tmp_path):
    import igraph

    write_graph(NODES, EDGES, tmp_path / "network.graphml")
    graph = igraph.read(str(tmp_path / "network.graphml"))
    assert graph.vs["fitness"] == NODES["fitness"].to_pylist()
    assert graph.es["on_walk"] == [True, False]


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(PlopnetError, match=r"\.graphml or \.gexf"):
        write_graph(NODES, EDGES, tmp_path / "network.dot")
