import networkx as nx
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plopnet.analysis import neighbours as chunks
from plopnet.analysis.newick import to_newick
from plopnet.analysis.trees import fitness_tree, step_tree
from tests.analysis.landscapes import is_fitter, landscapes, neighbours, strings, vectors


def slow_flooding(landscape, near):
    """Find the islands at every water level. Returns each peak's parent and its saddle's fitness."""
    graph = nx.Graph(dict(enumerate(near)))
    height, found = landscape.height, dict.fromkeys(graph, (None, None))
    for level in np.unique(height):  # upwards, so that the highest level at which a point is joined stays
        for island in nx.connected_components(graph.subgraph(np.flatnonzero(height >= level).tolist())):
            for point in island - {min(island)}:
                found[point] = min(island), level
    sign = -1 if landscape.minimize else 1
    return {
        point: (parent, None if parent is None else sign * level)
        for point, (parent, level) in found.items()
        if parent is None or height[point] - level > landscape.tolerance
    }


def joins(tree):
    return {row["peak"]: (row["parent"], row["saddle_fitness"]) for row in tree.to_pylist()}


@given(landscapes())
def test_the_fitness_tree_equals_a_slow_flooding(landscape):
    near = neighbours(landscape)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "PAIRS_PER_CHUNK", 50)
        tree = fitness_tree(landscape)
    assert joins(tree) == slow_flooding(landscape, near)
    for row in tree.to_pylist():
        assert not any(is_fitter(landscape, other, row["peak"]) for other in near[row["peak"]])
        if row["parent"] is not None:
            assert landscape.fitness[row["saddle"]] == row["saddle_fitness"]
            assert row["depth"] == abs(row["fitness"] - row["saddle_fitness"])


def test_a_ridge_with_a_plateau_a_shoulder_and_an_island():
    ridge = ["000000", "100000", "110000", "111000", "111100", "111110", "111111", "011111", "001111"]
    fitness = {**dict(zip(ridge, [9, 2, 6, 6, 4, 5, 3, 3, 7], strict=True)), "010101": 8}
    tree = fitness_tree(strings(fitness))
    assert tree.select(["point", "parent", "saddle_point", "depth"]).to_pydict() == {
        "point": ["000000", "010101", "001111", "110000", "111110"],
        "parent": [None, None, 0, 2, 3],
        "saddle_point": [None, None, "100000", "111111", "111100"],
        "depth": [None, None, 5, 3, 1],
    }
    assert to_newick(tree) == "(000000:7,(001111:4,(110000:2,111110:1):1):1);\n010101;\n"
    mirrored = fitness_tree(strings({point: -value for point, value in fitness.items()}, minimize=True))
    assert to_newick(mirrored) == to_newick(tree)
    assert "111110" not in to_newick(fitness_tree(strings(fitness, tolerance=1)))


def test_two_hills_in_the_plane():
    points = np.random.default_rng(0).uniform(-2, 2, (1500, 2))
    x, y = points.T
    landscape = vectors(points, -((x**2 - 1) ** 2) - y**2 + 0.1 * x)
    tree = fitness_tree(landscape)
    near = landscape.index.neighbours(np.arange(1500, dtype=np.int32))
    assert tree["peak"].to_pylist() == landscape.local_optima.tolist()
    assert tree["parent"].to_pylist() == [None, 0]
    assert tree["depth"][1].as_py() == pytest.approx(0.9, abs=0.15)  # the pass is at the origin
    uphill = nx.Graph((a, b) for a, b in zip(near.rows.tolist(), near.values.tolist(), strict=True) if b < a)
    peak, saddle = tree["peak"][1].as_py(), tree["saddle"][1].as_py()
    assert [nx.has_path(uphill.subgraph(range(end)), peak, 0) for end in (saddle, saddle + 1)] == [
        False,
        True,
    ]


def tables(ids, edges, names=None):
    plops = pa.table({"id": ids, "point": names or [f"p{id}" for id in ids], "fitness": [-id for id in ids]})
    rows = np.array(edges, np.int64).reshape(-1, 3).T.copy()
    return plops, pa.table([*rows, np.ones(len(edges), int)], ["source", "target", "barrier", "direct"])


@given(st.integers(1, 25), st.integers(0, 120), st.sampled_from([2, 5, 1000]), st.integers(0, 999))
def test_the_step_tree_equals_a_search_from_every_plop(count, tries, sizes, seed):
    generator = np.random.default_rng(seed)
    pairs = {(max(pair), min(pair)) for pair in (3 * generator.integers(count, size=(tries, 2))).tolist()}
    edges = [(source, target, generator.integers(sizes) + 1) for source, target in pairs if source != target]
    for row in step_tree(*tables(list(range(0, 3 * count, 3)), edges)).to_pylist():
        step = min((barrier for source, _, barrier in edges if source == row["peak"]), default=None)
        within = nx.DiGraph(edge[:2] for edge in edges if step and edge[2] <= step)
        parent = step and min(nx.descendants(within, row["peak"]))
        assert (row["parent"], row["step"], row["depth"]) == (parent, step, step)


def test_newick_joins_equal_steps_at_one_node_and_quotes_names():
    names = ["it's", "a b,(c):d;", "A_1", "", "two\nlines"]
    tree = step_tree(*tables([0, 1, 2, 3, 4], [(1, 0, 3), (2, 1, 2), (3, 2, 2), (4, 0, 3)], names))
    assert to_newick(tree) == "('it''s':3,('a b,(c):d;':2,'A_1':2,'':2):1,'two lines':3);\n"


def test_newick_has_no_limit_on_depth():
    count = 5000
    text = to_newick(step_tree(*tables(list(range(count)), [(n, n - 1, count - n) for n in range(1, count)])))
    assert text.startswith("(p0:4999,(p1:4998,(p2:4997,")
    assert text.endswith("(p4998:1,p4999:1)" + ":1)" * (count - 2) + ";\n")
