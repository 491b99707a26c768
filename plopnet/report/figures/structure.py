"""The three networks as graphs: their degrees, clustering and path lengths."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from plopnet.arrays import Array
from plopnet.report.figures import marks
from plopnet.report.style import COLOURS, INK, drawing, log_scale
from plopnet.report.subject import GRAPH_TITLES, Subject
from plopnet.runs.wording import number

MAX_MARKS = 250
EXPONENTIAL: marks.Look = {"color": COLOURS[1], "linestyle": "--", "linewidth": 1.2}
POWER_LAW: marks.Look = {"color": INK, "linestyle": ":", "linewidth": 1.4}


def degree_distributions(run: marks.Drawable) -> Figure:
    """For each network, the share of PLOPs with at least each degree, and both fits to its upper half."""
    subject = Subject.of(run)
    with drawing(7.5, 2.9) as figure:
        for graph, axes in degree_panels(figure, list(subject.networks)).items():
            degrees, shares = degree_curve(subject, graph)
            if not len(degrees):
                marks.say(axes, "No edges")
                continue
            axes.plot(degrees, shares, "o", color=COLOURS[0], markersize=3, markeredgewidth=0)
            _draw_fits(axes, subject, graph)
            axes.set_ylim(0.5 / subject.summary["plops"], 1.4)
        figure.axes[0].set_xlim(0.75, 1.4 * max(subject.summary["plops"], 10))
        if any(subject.fits.values()):
            fits = [
                Line2D([], [], label="Exponential fit", **EXPONENTIAL),
                Line2D([], [], label="Power-law fit", **POWER_LAW),
            ]
            marks.legend_below(figure, [marks.dot_key("Observed", color=COLOURS[0], markersize=3), *fits])
        return figure


def degree_panels(figure: Figure, graphs: list[str]) -> dict[str, Axes]:
    panels = dict(
        zip(graphs, figure.subplots(1, len(graphs), sharex=True, sharey=True, squeeze=False)[0], strict=True)
    )
    for graph, axes in panels.items():
        log_scale(axes, "x")
        log_scale(axes, "y")
        axes.set(title=GRAPH_TITLES[graph], xlabel="Degree")
    panels[graphs[0]].set_ylabel("Share with at least this degree")
    return panels


def degree_curve(subject: Subject, graph: str) -> tuple[Array, Array]:
    """The reversed cumulative distribution, without the marks that would fall on one another."""
    degrees, shares = subject.degrees(graph, "degree"), subject.degrees(graph, "share_at_least")
    if len(degrees) <= MAX_MARKS:
        return degrees, shares
    along = np.log(degrees / shares)
    kept = np.unique(np.searchsorted(along, np.linspace(along[0], along[-1], MAX_MARKS)))
    return degrees[kept], shares[kept]


def _draw_fits(axes: Axes, subject: Subject, graph: str) -> None:
    if fits := subject.fits[graph]:
        degrees, shares = subject.degrees(graph, "degree"), subject.degrees(graph, "share_at_least")
        line, start = np.geomspace(fits.least, degrees[-1], 60), shares[degrees == fits.least]
        axes.plot(line, start * fits.exponential(line), **EXPONENTIAL)
        axes.plot(line, start * fits.power_law(line), **POWER_LAW)


def small_world(run: marks.Drawable) -> Figure:
    """Each network's clustering and path length, beside those of a random graph of its size."""
    subject = Subject.of(run)
    lines = np.arange(len(subject.networks))
    with drawing(7.5, 1.0 + 0.42 * len(lines)) as figure:
        panels = figure.subplots(1, 2, sharey=True)
        for axes, key, title in zip(
            panels, ("clustering", "path_length"), ("Clustering", "Mean path length"), strict=True
        ):
            for prefix, shift, label, colour in (
                ("", -0.19, "This landscape", COLOURS[0]),
                ("random_", 0.19, "Random graph", "#c5cad1"),
            ):
                values = [network[prefix + key] for network in subject.networks.values()]
                bars = axes.barh(
                    lines + shift, [value or 0 for value in values], 0.36, color=colour, label=label
                )
                axes.bar_label(
                    bars,
                    ["not defined" if value is None else number(value) for value in values],
                    padding=3,
                    fontsize=8,
                )
            axes.set(title=title, xmargin=0.18, xticks=[])
            axes.set_xlim(left=0)
            axes.spines["bottom"].set_visible(False)
        panels[0].set_yticks(lines, [GRAPH_TITLES[graph] for graph in subject.networks])
        panels[0].invert_yaxis()
        marks.legend_below(figure, list(panels[0].containers))
        return figure
