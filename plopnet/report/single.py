"""The page of one run."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from plopnet.analysis.numbers import spearman
from plopnet.report import figures
from plopnet.report.figures import network, sample, trees
from plopnet.report.page import CELL_WIDTH, Block, Code, Column, Page, Picture, Section, Table, Text, cell
from plopnet.report.recipe import recipe, source_of
from plopnet.report.subject import GRAPH_TITLES, Subject
from plopnet.report.terms import terms
from plopnet.runs import wording
from plopnet.runs.findings import findings, hardest_trap, overview
from plopnet.runs.wording import counted, listed, percent

SUGGESTIONS = 8
SAMPLERS = {
    "all": "Every point of the space was evaluated",
    "random": "The points were drawn uniformly at random",
    "descents": "The points are the trails of short searches from random starts",
    "wang-landau": "The points come from a Wang-Landau walk, which visits every level of fitness about equally",
}
STOPS = {
    "size": "It stopped at the size asked for.",
    "budget": "It stopped early, as its budget ran out.",
    "flat histogram": "It stopped once its histogram had been flat often enough.",
    "epsilon": "It stopped once its modification factor was small enough.",
}
Blocks = Iterator[Block]


def run_page(subject: Subject) -> Page:
    parts = {
        "Map": _map,
        "Temperature network": _network,
        "Best PLOPs": _best_plops,
        "Funnels": _funnels,
        "What to measure next": _to_measure,
        "Barrier trees": _trees,
        "Fitness and basin size": _basins,
        "Step sizes": _steps,
        "Degree distributions": _degrees,
        "Clustering and path length": _small_world,
        "The sample": _sample,
        "How to reproduce it": _reproduction,
    }
    return Page(
        "Fitness landscape",
        subject.run.name,
        f"{wording.shortened(source_of(subject.run), 120)} · {overview(subject.summary)}",
        [Section(title, blocks) for title, part in parts.items() if (blocks := list(part(subject)))],
        findings(subject.run),
        _left_out(subject),
        terms({subject.run.manifest["space"]["kind"]}),
    )


def _left_out(subject: Subject) -> str:
    if not subject.from_database:
        return ""
    missing = {
        "the map": subject.is_plane,
        "the barrier tree by fitness": not subject.has("fitness-tree"),
        "the step sizes of all points": not subject.has("points"),
        "the sampler's trace": subject.summary.get("sample") == "wang-landau",
    }
    names = listed([name for name, lacking in missing.items() if lacking])
    return "This page was made from Neo4j alone." + (
        names and f" It leaves out what needs the run folder: {names}."
    )


def _map(subject: Subject) -> Blocks:
    if subject.is_plane and not subject.from_database:
        which = f"the best {sample.MAPPED_PLOPS} " if subject.summary["plops"] > sample.MAPPED_PLOPS else ""
        yield Picture(
            "contour-map",
            figures.contour_map(subject),
            f"Fitness between the sample's points; paler ground is fitter. Dots are {which}PLOPs, sized by "
            "basin, and a line leads from each to the next on its easiest route to the best point.",
        )


def _network(subject: Subject) -> Blocks:
    caption = "Each dot is a PLOP: higher is fitter, area is basin size, colour is funnel. "
    if subject.run.temperature.num_rows:
        caption += "Lines lead upwards, to where walks go next; the darker, the longer the step. "
    if subject.summary["plops"] > network.NODES:
        caption += f"Only {network.NODES} PLOPs are drawn: the fittest, those with the largest basins, and the hardest trap. "
    yield Picture(
        "temperature-network", figures.temperature_network(subject), caption + "Left and right mean nothing."
    )


def _best_plops(subject: Subject) -> Blocks:
    trap, shown = hardest_trap(subject.run.plops) or 0, min(trees.LEAVES, subject.summary["plops"])
    rows = sorted({*range(shown), trap})
    plops = [subject.run.plops.slice(row, 1).to_pylist()[0] for row in rows]
    columns = [
        Column.of("PLOP", [f"#{row + 1}" for row in rows]),
        _points("Point", [plop["point"] for plop in plops]),
        Column.of("Fitness", [plop["fitness"] for plop in plops], digits=6),
        Column.of(
            "Basin", [percent(plop["basin_size"] / subject.summary["points"]) for plop in plops], "number"
        ),
        Column.of("Step out", [plop["out_step"] or None for plop in plops]),
        Column.of("Barrier", [plop["barrier"] or None for plop in plops]),
    ]
    if subject.summary["funnels"] > 1:
        columns.append(Column.of("Funnel", [plop["funnel"] for plop in plops]))
    caption = (
        f"The best {shown} of {subject.summary['plops']:,}{', and the hardest trap' * (trap >= shown)}. "
        * (shown < subject.summary["plops"])
        + "Basin: the share of all points that lead here. Step out: the distance to the nearest fitter point. "
        "Barrier: the largest step on the easiest route to the best point."
    )
    if subject.summary["expected_peaks"] not in (None, subject.summary["plops"]):
        columns.append(Column.of("Real", [percent(plop["confidence"]) for plop in plops], "number"))
        caption += " Real: the chance that no neighbour, measured or not, is fitter."
    yield Table(columns, caption)


def _points(heading: str, points: list[str]) -> Column:
    return Column.of(heading, [wording.point(point, CELL_WIDTH) for point in points], "point")


def _funnels(subject: Subject) -> Blocks:
    funnels = subject.run.funnels.to_pydict()
    if subject.summary["funnels"] > 1:
        places = np.searchsorted(subject.column("id"), funnels["best_id"]) + 1
        columns = [
            Column.of("Funnel", funnels["funnel"], "text"),
            Column.of("Best PLOP", [f"#{place}" for place in places]),
            _points("Point", funnels["best_point"]),
            Column.of("Fitness", funnels["best_fitness"], digits=6),
            Column.of("PLOPs", funnels["plops"]),
            Column.of("Walks", map(percent, funnels["share"]), "number"),
            Column.of("Step out", funnels["step"]),
        ]
        yield Table(columns, "Walks: the share whose first PLOP lies in this funnel.")


def _to_measure(subject: Subject) -> Blocks:
    if subject.has("to-measure") and len(table := subject.run.table("to-measure")):
        rows = table.slice(0, SUGGESTIONS).to_pydict()
        columns = [
            _points("Unmeasured point", rows["point"]),
            Column.of("Predicted fitness", rows["predicted_fitness"]),
            Column.of("Doubtful peaks beside it", rows["doubtful_peaks"]),
        ]
        yield Table(
            columns, "The measurements that would do most to settle which peaks are real, most useful first."
        )


def _trees(subject: Subject) -> Blocks:
    if subject.summary["plops"] == 1:
        yield Text("With one PLOP there is no barrier, and so no tree.")
        return
    yield Picture(
        "barrier-tree-step",
        figures.barrier_tree(subject),
        "By step size. A PLOP's branch joins a fitter one at the step size that lets an uphill search leave "
        "it, so a long branch is a peak that stands apart.",
    )
    if subject.has("fitness-tree"):
        yield Picture(
            "barrier-tree-fitness",
            figures.barrier_tree(subject, "fitness"),
            "By fitness. A branch runs from its peak down to the highest pass that leads, from neighbour to "
            "neighbour, to a fitter peak: its length is the fitness to give up. A branch that joins none has "
            "no such path among the known points.",
        )


def _basins(subject: Subject) -> Blocks:
    rho = spearman(subject.column("fitness") * (-1 if subject.minimize else 1), subject.column("basin_size"))
    caption = "Each dot is a PLOP."
    if rho is not None and subject.summary["plops"] >= 10:
        trend = "larger" if rho > 0.3 else "smaller" if rho < -0.3 else "much the same"
        caption += f" Fitter ones tend to have {trend} basins: the rank correlation is {rho:.2f}."
    if subject.summary["plops"] > 1:
        yield Picture("basin-sizes", figures.basin_sizes(subject), caption)


def _steps(subject: Subject) -> Blocks:
    if subject.has("points"):
        yield Picture(
            "step-sizes",
            figures.step_sizes(subject),
            "How far each point is from a fitter one. PLOPs are the points at which the steps grow.",
        )
    if hardest_trap(subject.run.plops) is not None:
        yield Picture(
            "reach",
            figures.reach(subject),
            "The share of the lesser PLOPs from which a search can reach the best point without going downhill.",
        )


def _degrees(subject: Subject) -> Blocks:
    if not subject.summary["temperature_edges"]:
        yield Text("No walk meets two PLOPs, so the networks have no edges to describe.")
        return
    yield Picture(
        "degree-distributions",
        figures.degree_distributions(subject),
        "A PLOP's degree is how many others it is joined to. On these axes a power law is a straight line, "
        "the mark of a few hubs among many small nodes; an exponential bends down.",
    )
    networks, fits = subject.networks.values(), subject.fits.values()
    columns = [
        Column.of("Network", [GRAPH_TITLES[graph] for graph in subject.networks]),
        *(Column.of(heading, [one[key] for one in networks]) for heading, key in _DEGREE_COLUMNS.items()),
        Column.of("Exponential scale", [fit and fit.scale for fit in fits]),
        Column.of("Power-law exponent", [fit and fit.exponent for fit in fits]),
        Column.of("Better fit", [fit.verdict if fit else "too few to tell" for fit in fits]),
        Column.of(
            "p",
            [fit and ("<0.001" if fit.p_value < 0.001 else f"{fit.p_value:.3f}") for fit in fits],
            "number",
        ),
    ]
    yield Table(
        columns,
        "Both laws are fitted by maximum likelihood to the degrees from the median up. p is from Vuong's test "
        "that they fit equally well; “poorly” says that even the better one strays far from the data.",
    )
    if len(subject.networks) < len(GRAPH_TITLES):
        yield Text(
            f"The run was made with --overlap {subject.summary['overlap']}, so it has no other network."
        )


_DEGREE_COLUMNS = {"Edges": "edges", "Density": "density", "Mean degree": "mean_degree"}


def _small_world(subject: Subject) -> Blocks:
    if subject.summary["temperature_edges"]:
        network = subject.networks["temperature"]
        sources = f" from {network['path_length_sources']:,} random PLOPs" * network["path_length_sampled"]
        yield Picture(
            "small-world",
            figures.small_world(subject),
            "Clustering is the share of a PLOP's neighbours that are joined to each other. Path length counts "
            f"the edges to fitter PLOPs{sources}. Far more clustering than a random graph with as many nodes "
            "and edges, and paths no longer, make a small world.",
        )


def _sample(subject: Subject) -> Blocks:
    summary = subject.summary
    if "sample" in summary:
        yield Text(
            f"{SAMPLERS[summary['sample']]}, in {counted(summary['evaluations'], 'evaluation')}. "
            + STOPS.get(summary["stopped"], "")
        )
    else:
        yield Text(_table_story(summary))
    if summary["confidence_method"].startswith("Estimated"):
        yield Text(f"Each peak's chance of being real was e{summary['confidence_method'][1:]}")
    if subject.has("trace"):
        yield Picture(
            "sampler-trace",
            figures.sampler_trace(subject),
            "The sampler's trace. ln f falls as the walk learns how rare each level of fitness is. Where the "
            "sample's share exceeds the space's, rare points were sought out.",
        )


def _table_story(summary: dict[str, Any]) -> str:
    story = f"The {counted(summary['points'], 'point')} came from {counted(summary.get('rows', summary['points']), 'row')} of a table"
    if summary.get("point_columns") and summary.get("fitness_column"):
        story += f", with the points in “{cell(summary['point_columns'])}” and their fitness in “{cell(summary['fitness_column'])}”"
    return f"{story}."


def _reproduction(subject: Subject) -> Blocks:
    manifest = subject.run.manifest
    yield Code(recipe(subject.run))
    versions = ", ".join(f"{library} {version}" for library, version in manifest["versions"].items())
    yield Text(
        f"The same source and seed ({manifest['options']['seed']}) give the same run. This one was made with {versions}."
    )
    yield Text(f"SHA-256 of the source: {manifest['source_sha256']}")
