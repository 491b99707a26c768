"""The page of one run."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from plopnet.analysis.numbers import spearman
from plopnet.arrow import to_arrow
from plopnet.landscapes.spaces import restore_space
from plopnet.report import figures
from plopnet.report.figures import network, sample, trees
from plopnet.report.fits import verdict
from plopnet.report.page import Block, Code, Column, Page, Picture, Section, Table, Text, cell
from plopnet.report.points import plane_axes, point_columns
from plopnet.report.recipe import is_file, recipe, source_of
from plopnet.report.subject import GRAPH_TITLES, Subject
from plopnet.report.terms import terms
from plopnet.runs import wording
from plopnet.runs.findings import findings, hardest_trap, overview
from plopnet.runs.wording import counted, listed, number, percent

SUGGESTIONS = 8
DEGREE_COLUMNS = {"Edges": "edges", "Density": "density", "Mean degree": "mean_degree"}
SAMPLERS = {
    "all": "The sample is the whole space",
    "random": "The points were drawn uniformly at random",
    "descents": "The points are the trails of short searches from random starts",
    "wang-landau": "The points come from a Wang-Landau walk, which seeks out rare levels of fitness",
}
STOPS = {
    "budget": ", and the budget ended it early",
    "flat histogram": ", until the histogram had been flat often enough",
    "epsilon": ", until the modification factor was small enough",
}
TABLE_FACTS = {
    "point_columns": "Read from",
    "ignored_columns": "Not used",
    "rows_without_fitness": "Rows left out for lack of a fitness",
    "replicates_averaged": "Repeated rows averaged into others",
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
        "the map": plane_axes(subject.run) and not subject.has("points"),
        "the barrier tree by fitness": _has_passes(subject) and not subject.has("fitness-tree"),
        "the step sizes of all points": not subject.has("points"),
        "the sampler's trace": subject.summary.get("sample") == "wang-landau",
    }
    notice = "This page was made from Neo4j alone."
    if names := [name for name, lacking in missing.items() if lacking]:
        notice += f" It leaves out what needs the run folder: {listed(names)}."
    return notice


def _map(subject: Subject) -> Blocks:
    if plane_axes(subject.run) and subject.has("points"):
        which = f"the best {sample.MAPPED_PLOPS} " if subject.summary["plops"] > sample.MAPPED_PLOPS else ""
        yield Picture(
            "contour-map",
            figures.contour_map(subject),
            f"Fitness between the sample's points; paler ground is fitter. Dots are {which}PLOPs, sized by "
            "basin, and a line leads from each to the next on its easiest route to the best point.",
        )


def _network(subject: Subject) -> Blocks:
    if subject.summary["plops"] == 1:
        yield Text("With one PLOP there is no network, no barrier tree and no pair of basins to compare.")
        return
    caption = "Each dot is a PLOP: higher is fitter, area is basin size, colour is funnel. "
    if subject.summary["temperature_edges"]:
        caption += "Lines lead upwards, to where walks go next; the darker, the longer the step. "
    if subject.summary["plops"] > network.NODES:
        caption += f"Only {network.NODES} are drawn: the fittest, those with the largest basins, "
        caption += "the best of each funnel and the hardest trap. "
    figure = figures.temperature_network(subject)
    yield Picture("temperature-network", figure, caption + "Left and right mean nothing.")


def _best_plops(subject: Subject) -> Blocks:
    total, trap = subject.summary["plops"], hardest_trap(subject.run.plops) or 0
    rows = sorted({*range(min(trees.LEAVES, total)), trap})
    plops = subject.run.plops.take(to_arrow(np.array(rows))).to_pydict()
    basins = [percent(size / subject.summary["points"]) for size in plops["basin_size"]]
    columns = [
        Column.of("PLOP", [f"#{row + 1}" for row in rows]),
        *point_columns(subject.run, "Point", plops["point"]),
        Column.of("Fitness", plops["fitness"], digits=_telling_digits(plops["fitness"])),
        Column.of("Basin", basins, "number"),
        Column.of("Step out", [step or None for step in plops["out_step"]]),
        Column.of("Barrier", [step or None for step in plops["barrier"]]),
        *[Column.of("Funnel", plops["funnel"])] * (subject.summary["funnels"] > 1),
    ]
    caption = (
        "Basin: the share of all points that lead here. Step out: the distance to the nearest fitter point. "
        "Barrier: the largest step on the easiest route to the best point."
    )
    if len(rows) < total:
        also = ", and the hardest trap" * (trap >= trees.LEAVES)
        caption = f"The best {trees.LEAVES} of {total:,}{also}. {caption}"
    if subject.summary["expected_peaks"] not in (None, total):
        columns.append(Column.of("Real", map(percent, plops["confidence"]), "number"))
        caption += " Real: the chance that no neighbour, measured or not, is fitter."
    yield Table(columns, caption)


def _telling_digits(values: list[float]) -> int:
    """Six, or as many as it takes for values that differ not all to read the same."""
    wanted = min(len(set(values)), 3)
    return next(digits for digits in range(6, 18) if len({number(one, digits) for one in values}) >= wanted)


def _funnels(subject: Subject) -> Blocks:
    funnels = subject.run.funnels.to_pydict()
    if subject.summary["funnels"] > 1:
        places = np.searchsorted(subject.column("id"), funnels["best_id"]) + 1
        columns = [
            Column.of("Funnel", funnels["funnel"], "text"),
            Column.of("Best PLOP", [f"#{place}" for place in places]),
            *point_columns(subject.run, "Point", funnels["best_point"]),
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
            *point_columns(subject.run, "Unmeasured point", rows["point"]),
            Column.of("Predicted fitness", rows["predicted_fitness"]),
            Column.of("Doubtful peaks beside it", rows["doubtful_peaks"]),
        ]
        yield Table(
            columns, "The measurements that would do most to settle which peaks are real, most useful first."
        )


def _trees(subject: Subject) -> Blocks:
    if subject.summary["plops"] == 1:
        return
    yield Picture(
        "barrier-tree-step",
        figures.barrier_tree(subject),
        "By step size. A PLOP's branch joins a fitter one at the step size that lets a search leave it "
        "without losing fitness. A long branch is a peak that stands apart; a best point joins none.",
    )
    if _has_passes(subject) and subject.has("fitness-tree"):
        yield Picture(
            "barrier-tree-fitness",
            figures.barrier_tree(subject, "fitness"),
            "By fitness. A branch runs from its peak to the best pass that leads, from neighbour to "
            "neighbour, to a fitter peak, so its length is the fitness to give up. One that joins none has "
            "no such path among the known points. A peak without a number is no PLOP.",
        )


def _has_passes(subject: Subject) -> bool:
    """Among real numbers beyond a plane, a sample is too thin to hold the passes between its peaks."""
    return restore_space(subject.run.manifest["space"]).discrete or bool(plane_axes(subject.run))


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
        caption = "How far each point is from a fitter one. A long step marks a peak, or a gap in the sample."
        yield Picture("step-sizes", figures.step_sizes(subject), caption)
    if hardest_trap(subject.run.plops) is not None:
        caption = (
            "The share of the traps from which a search that only ever improves can reach the best point."
        )
        yield Picture("reach", figures.reach(subject), caption)


def _degrees(subject: Subject) -> Blocks:
    if not subject.summary["temperature_edges"]:
        return
    yield Picture(
        "degree-distributions",
        figures.degree_distributions(subject),
        "A PLOP's degree is how many others it is joined to. On these axes a power law is a straight line, "
        "the mark of a few hubs among many small nodes; an exponential bends down.",
    )
    yield _fit_table(subject)
    if len(subject.networks) < len(GRAPH_TITLES):
        yield Text(
            f"The run was made with --overlap {subject.summary['overlap']}, which leaves out the rest."
        )


def _fit_table(subject: Subject) -> Table:
    networks, fits = subject.networks.values(), subject.fits.values()
    chances = [fit and ("<0.001" if fit.p_value < 0.001 else f"{fit.p_value:.3f}") for fit in fits]
    columns = [
        Column.of("Network", [GRAPH_TITLES[graph] for graph in subject.networks]),
        *(Column.of(heading, [one[key] for one in networks]) for heading, key in DEGREE_COLUMNS.items()),
        Column.of("Exponential scale", [fit and fit.scale for fit in fits]),
        Column.of("Power-law exponent", [fit and fit.exponent for fit in fits]),
        Column.of("Better fit", map(verdict, fits)),
        Column.of("p", chances, "number"),
    ]
    return Table(
        columns,
        "Both laws are fitted by maximum likelihood to the degrees from the median up. A small p (Vuong's "
        "test) says that one fits better than the other, not that it is the true law.",
    )


def _small_world(subject: Subject) -> Blocks:
    if subject.summary["temperature_edges"]:
        network = subject.networks["temperature"]
        sources = f" from {network['path_length_sources']:,} random PLOPs" * network["path_length_sampled"]
        yield Picture(
            "small-world",
            figures.small_world(subject),
            "Clustering is the share of a PLOP's neighbours that are joined to each other. Path length "
            f"counts the edges to fitter PLOPs{sources}. Far more clustering than a random graph with as "
            "many nodes and edges, and paths no longer, make a small world.",
        )


def _sample(subject: Subject) -> Blocks:
    summary = subject.summary
    yield Text(_sampler_story(summary) if "sample" in summary else _table_story(summary))
    if summary["confidence_method"].startswith(("estimated", "rough")):
        yield Text(f"Each peak's chance of being real is {summary['confidence_method']}.")
    if subject.has("trace"):
        yield Picture(
            "sampler-trace",
            figures.sampler_trace(subject),
            "The sampler's trace: how the sample grew, how hard the walk was pushed from levels of fitness "
            "that it had seen (ln f, which falls once all are visited alike), and where the points lie.",
        )


def _sampler_story(summary: dict[str, Any]) -> str:
    how = SAMPLERS.get(summary["sample"], f"The points are those {summary['sample']}")  # by an optimiser
    ending = STOPS.get(summary.get("stopped", ""), "")
    return f"{how}. That took {counted(summary['evaluations'], 'evaluation')}{ending}."


def _table_story(summary: dict[str, Any]) -> str:
    if "rows" not in summary:
        return "The points were handed over by a program."
    facts = [f"{label}: {cell(summary[key])}." for key, label in TABLE_FACTS.items() if summary.get(key)]
    return " ".join([f"The points came from a table of {counted(summary['rows'], 'row')}.", *facts])


def _reproduction(subject: Subject) -> Blocks:
    manifest = subject.run.manifest
    versions = listed([f"{library} {version}" for library, version in manifest["versions"].items()])
    yield Code(recipe(subject.run))
    yield Text(
        f"The same source and seed give the same run. This one was made with seed "
        f"{manifest['options']['seed']} by {versions}."
    )
    if is_file(subject.run):
        yield Text(f"The file's SHA-256 is {manifest['source_sha256']}.")
