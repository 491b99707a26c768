"""Each catalogue query against a real Neo4j, beside networkx or the run's own tables."""

import re
from collections import Counter
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from neo4j.graph import Node

import plopnet
from plopnet.errors import PlopnetError
from plopnet.queries.catalogue import catalogue
from tests.neo4j.support import analysed, rows

ROOT = Path(__file__).parents[2]
GRAPHS = ["overlap", "on-walk", "temperature"]


def plateaus():
    """A landscape with ties, gaps and several global optima."""
    random = np.random.default_rng(0)
    codes = random.choice(2**9, 300, replace=False)
    return [f"{code:09b}" for code in codes], np.minimum(random.poisson(3, 300), 7) * 1.0


@pytest.fixture(scope="module")
def runs(neo4j_server):
    made = [
        analysed(plateaus(), "plateaus"),
        analysed(ROOT / "examples/variants.csv", "incomplete"),
        analysed("double-rastrigin:dim=2", "reals", size=1500),
        analysed("nk:n=5,k=0", "one peak"),
        analysed("nk:n=12,k=11", "large"),
    ]
    with plopnet.connect(neo4j_server.uri, password=neo4j_server.password) as db:
        for run in made:
            db.load(run, points=True, measures=run.name != "large")
    return {run.name: run for run in made}


@pytest.fixture(params=["plateaus", "incomplete", "reals", "one peak"])
def run(request, runs):
    return runs[request.param]


def ask(db, *args, **parameters):
    return db.query(*args, **parameters).to_pylist()


def assert_rows(answer, expected):
    """Equal in the columns that the answer has."""
    assert len(answer) == len(expected)
    for got, wanted in zip(answer, expected, strict=True):
        assert got == pytest.approx({name: wanted[name] for name in got})


def direct_network(run, step):
    whole = run.to_networkx("temperature")
    usable = lambda *edge: whole.edges[edge]["direct"] > 0 and whole.edges[edge]["barrier"] <= step  # noqa: E731
    return nx.subgraph_view(whole, filter_edge=usable)


def hops_within(run, step):
    """The fewest hops to a global optimum from each PLOP that has a route with no larger step."""
    optima = [plop["id"] for plop in run.plops.to_pylist() if plop["global_optimum"]]
    return nx.multi_source_dijkstra_path_length(direct_network(run, step).reverse(copy=False), optima)


def easiest(run):
    """Each PLOP's (barrier, hops), by trying every step size."""
    found = {}
    for step in sorted({0.0, *run.temperature["barrier"].to_pylist()}):
        for plop, hops in hops_within(run, step).items():
            found.setdefault(plop, (step, hops))
    return found


def barrier_and_hops(route):
    return max(route["barrier"].to_pylist()), len(route) - 1


def test_routes_agree_with_networkx_and_with_path(db, run):
    expected = easiest(run)
    for plop in run.plops.to_pylist():
        route = db.query("path-to-optimum", run, start=plop["point"])
        assert barrier_and_hops(route) == barrier_and_hops(run.path(plop["point"])) == expected[plop["id"]]
        assert route["id"][0].as_py() == plop["id"]
        assert route["fitness"][-1].as_py() == run.summary["best_fitness"]


def test_barriers_and_reach(db, run):
    barriers = {plop: barrier for plop, (barrier, _) in easiest(run).items()}
    levels = sorted(Counter(barriers.values()).items())
    shares = np.cumsum([count for _, count in levels]) / len(barriers)
    expected = [
        {"barrier": b, "plops": n, "share_within": s} for (b, n), s in zip(levels, shares, strict=True)
    ]
    assert_rows(ask(db, "barriers", run), expected)
    for step, _ in levels[:: len(levels) // 4 + 1]:
        assert [row["id"] for row in ask(db, "within-step", run, step=step)] == sorted(hops_within(run, step))
    edges = Counter(barrier for *_, barrier in run.to_networkx("temperature").edges(data="barrier"))
    assert [(row["barrier"], row["edges"]) for row in ask(db, "edge-barriers", run)] == sorted(edges.items())


@pytest.mark.parametrize("graph", GRAPHS)
def test_network_statistics_agree_with_networkx(db, run, graph):
    network = run.to_networkx(graph).to_undirected()
    histogram, clustering = nx.degree_histogram(network), nx.clustering(network)
    distribution = [
        {"degree": degree, "nodes": nodes, "share_at_least": sum(histogram[degree:]) / len(network)}
        for degree, nodes in enumerate(histogram)
        if nodes
    ]
    assert_rows(ask(db, "degrees", run, graph=graph), distribution)
    whole = {"nodes": len(network), "edges": network.size(), "density": nx.density(network)}
    whole |= {
        "clustering": nx.average_clustering(network),
        "random_clustering": 2 * network.size() / len(network) ** 2,
    }
    assert_rows(ask(db, "clustering", run, graph=graph), [whole])
    hubs = [
        {**network.nodes[plop], "id": plop, "degree": degree, "clustering": clustering[plop]}
        for plop, degree in sorted(network.degree, key=lambda pair: (-pair[1], pair[0]))
    ]
    assert_rows(ask(db, "hubs", run, graph=graph, limit=5), hubs[:5])


def test_neighbours_agree_with_networkx(db, run):
    network = run.to_networkx("overlap").to_undirected()
    for plop in list(network)[::7]:
        expected = [{**network.nodes[other], "id": other, **edge} for other, edge in network[plop].items()]
        expected.sort(key=lambda row: (-row["shared"], row["id"]))
        assert_rows(ask(db, "neighbours", run, start=network.nodes[plop]["point"]), expected)


def test_rankings_agree_with_the_tables(db, run):
    plops = run.plops.to_pylist()
    assert_rows(ask(db, "best-plops", run), plops[:20])
    traps = [{**p, "hardness": p["basin_size"] * p["barrier"]} for p in plops if not p["global_optimum"]]
    assert_rows(ask(db, "traps", run), sorted(traps, key=lambda plop: -plop["hardness"])[:20])
    assert_rows(ask(db, "funnels", run), run.funnels.to_pylist())


def test_trees_and_measures_agree_with_the_run(db, run):
    assert_rows(ask(db, "barrier-tree", run), run.barrier_tree("step").to_pylist())
    assert_rows(ask(db, "fitness-tree", run), run.barrier_tree("fitness").to_pylist())
    assert {row["measure"]: row["value"] for row in ask(db, "measures", run)} == run.measures()
    stay = {e["source"]: e["weight"] for e in run.table("lon").to_pylist() if e["source"] == e["target"]}
    optima = [{**each, "stay": stay.get(each["id"], 0)} for each in run.table("local-optima").to_pylist()]
    assert_rows(ask(db, "local-optima", run), sorted(optima, key=lambda each: -each["basin_size"])[:20])


def test_confidence(db, runs):
    run = runs["incomplete"]
    likely = [plop for plop in run.plops.to_pylist() if plop["confidence"] > 0.5]
    assert 0 < len(likely) < len(run.plops)
    assert_rows(ask(db, "confident-peaks", run), likely)
    assert_rows(ask(db, "to-measure", run, limit=3), run.table("to-measure").to_pylist()[:3])
    assert db.read(run).table("to-measure") == run.table("to-measure")
    with pytest.raises(PlopnetError, match="has no confidence"):
        db.query("confident-peaks", "reals")


def test_runs_side_by_side(db, runs):
    pair = [runs["reals"], runs["plateaus"]]
    expected = [
        run.summary
        | {
            "mean_barrier": np.mean([barrier for barrier, _ in easiest(run).values()]),
            "clustering": run.to_igraph().as_undirected().transitivity_avglocal_undirected(mode="zero"),
        }
        for run in pair
    ]
    assert_rows(ask(db, "compare", pair[0], other=pair[1]), expected)
    listed = {row["name"]: row["plops"] for row in db.runs().to_pylist()}
    assert {name: listed[name] for name in runs} == {name: len(run.plops) for name, run in runs.items()}


def picture(db, cypher, **parameters):
    """The nodes and relationships that Browser would draw."""
    with db.driver.session() as session:
        graph = session.run(cypher, parameters).graph()
    assert all(isinstance(node, Node) and node.labels for node in graph.nodes)  # no edge hangs in the air
    return graph


@pytest.mark.parametrize("name", [name for name, query in catalogue().items() if query.is_picture])
def test_pictures_fit_browser(db, runs, name):
    assert len(runs["large"].plops) > 300
    graph = picture(db, db.show(name, "large"))
    assert 1 < len(graph.nodes) <= 300
    assert graph.relationships
    assert len(picture(db, db.show(name, "one peak")).nodes) == 1


def test_the_picture_of_next_steps_is_a_tree(db, runs):
    graph = picture(db, db.show("draw-next-steps", "large"))
    drawn = {edge.start_node["id"]: edge.end_node["id"] for edge in graph.relationships}
    assert drawn == {plop["id"]: plop["next"] for plop in runs["large"].plops.to_pylist()[1:300]}


def test_the_picture_of_a_walk_follows_links(db, runs):
    run = runs["incomplete"]
    links = nx.DiGraph((link["source"], link["target"]) for link in run.table("links").to_pylist())
    worst = run.points.to_pylist()[-1]
    walk = [point["id"] for point in ask(db, "draw-walk", run, point=worst["point"])[0]["points"]]
    assert walk in nx.all_shortest_paths(links, worst["id"], 0)


@pytest.mark.parametrize("query", catalogue().values(), ids=catalogue())
def test_each_file_can_be_pasted(db, runs, query):
    """Browser reads what follows `:param` as a Cypher map."""
    example = re.search(r"^// :param (.*)$", query.text, re.MULTILINE)
    values = rows(db, f"RETURN {example[1]} AS map")[0]["map"] if example else {}
    assert set(values) == set(query.parameters)
    own = {"run": "incomplete", "other": "reals"} | dict.fromkeys(
        ("start", "point"), runs["incomplete"].plops["point"][3].as_py()
    )
    values |= {name: own[name] for name in own.keys() & values}
    answer = db.cypher(query.text, **values)
    assert len(answer)
    assert db.cypher(query.filled(values)) == answer


def test_the_docs_name_every_query():
    page = (ROOT / "docs/queries.md").read_text("utf-8").partition("## Parameters")[0]
    listed = re.findall(r"^\| `([a-z-]+)` \|", page, re.MULTILINE)
    assert sorted(listed) == list(catalogue())


def test_the_guides_queries_run(db, runs):
    pages = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("neo4j.md", "queries.md"))
    blocks = [block for block in re.findall(r"```cypher\n(.*?)```", pages, re.DOTALL) if block[0] != ":"]
    assert len(blocks) >= 4
    for block in blocks:
        assert rows(db, block, run="large")
        if block.startswith("// Picture"):
            graph = picture(db, block, run="large")
            assert graph.relationships
            assert len(graph.nodes) <= 300
