"""Figs. 3 to 13 of Khor (2012), drawn from the tables of `plopnet study khor-2012`."""

import itertools
import math
from collections.abc import Callable
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator

from plopnet.report.plots import Plot
from plopnet.report.style import COLOURS, GREY, log_scale
from plopnet.studies.khor.figures import title_of

Rows = list[dict[str, Any]]

_COLOURS = dict(zip(("ENUM", "AWL", "RAND", "dyna", "rand", "combi"), COLOURS, strict=False)) | {"PLEF": GREY}
_LEGEND = {
    "PLEF": "true optima (PLEF)",
    "ENUM": "whole space (ENUM)",
    "AWL": "Wang-Landau (AWL)",
    "RAND": "uniform (RAND)",
    "dyna": "points drawn once (dyna)",
    "rand": "at each visit (rand)",
    "combi": "at each visit, nearest remembered (combi)",
}
_AXES = {
    "evaluations": "Evaluations",
    "coverage": "Share of the space sampled",
    "points": "Points in the sample",
    "optima_caught": "Share of the space's optima",
    "true_optima": "True optima in the sample",
    "detection_rate": "Share detected",
    "plops": "PLOPs",
    "density": "Link density",
    "clustering": "Clustering",
    "path_length": "Mean path length",
    "random_path_length": "The same in a random graph",
    "degree_cv": "Degree CV, all edges",
    "on_walk_degree_cv": "Degree CV, on-walk edges only",
    "false_positives": "False positives",
    "false_negatives": "False negatives",
    "plop_overlap": "Overlap with the exact PLOPs",
}


def _split(rows: Rows, column: str) -> dict[str, Rows]:
    groups: dict[str, Rows] = {}
    for row in rows:
        groups.setdefault(row[column], []).append(row)
    return groups


def _values(rows: Rows, column: str) -> list[float]:
    return [math.nan if row[column] is None else row[column] for row in rows]


def _legend(figure: Figure, rows: Rows, *others: Line2D) -> None:
    keys = [
        Line2D([], [], color=_COLOURS[sample], marker="s", linestyle="", label=_LEGEND[sample])
        for sample in _split(rows, "sample")
    ]
    figure.legend(
        handles=[*keys, *others], loc="outside lower center", ncols=6, handletextpad=0.4, columnspacing=1.2
    )


def _means(figure: Figure, rows: Rows, bars: bool = True, shared: bool = False, columns: int = 3) -> None:
    """A panel for each metric, with the samples side by side for each problem."""
    metrics = _split(rows, "metric")
    columns = min(columns, len(metrics))
    panels = figure.subplots(math.ceil(len(metrics) / columns), columns, squeeze=False, sharey=shared).ravel()
    for axes, (metric, part) in zip(panels, metrics.items(), strict=False):
        _grouped(axes, part, bars)
        axes.set_ylabel(_AXES[metric])
    for axes in panels if bars else ():
        axes.set_ylim(bottom=0)
    _legend(
        figure,
        rows,
        Line2D([], [], color="black", marker="|", markersize=9, linestyle="", label="95% interval"),
    )


def _grouped(axes: Axes, rows: Rows, bars: bool) -> None:
    problems, samples = list(_split(rows, "problem")), _split(rows, "sample")
    width = 0.8 / max(len(samples), 1.5) if bars else 0.15
    for place, (sample, part) in enumerate(samples.items()):
        x = [problems.index(row["problem"]) + (place - (len(samples) - 1) / 2) * width for row in part]
        if bars:
            drawn = axes.bar(x, _values(part, "mean"), 0.92 * width, color=_COLOURS[sample])
            axes.bar_label(drawn, ["" if row["mean"] else "0" for row in part], color=_COLOURS[sample])
        else:
            axes.plot(x, _values(part, "mean"), "s", color=_COLOURS[sample])
        axes.vlines(x, _values(part, "low"), _values(part, "high"), color="black", linewidth=1, zorder=3)
    axes.set_xticks(range(len(problems)), problems, fontsize=8)
    axes.set_xlim(-0.55, len(problems) - 0.45)
    if axes.get_ylim()[1] > 20_000:
        axes.yaxis.set_major_formatter(EngFormatter(sep=""))


def _traces(figure: Figure, rows: Rows) -> None:
    problems = _split(rows, "problem")
    panels = figure.subplots(1, len(problems), sharey=True, squeeze=False)[0]
    for axes, (problem, trace) in zip(panels, problems.items(), strict=True):
        axes.plot(_values(trace, "evaluations"), _values(trace, "size"), color=_COLOURS["AWL"])
        flat = [row for before, row in itertools.pairwise(trace) if row["flats"] > before["flats"]]
        axes.plot(_values(flat, "evaluations"), _values(flat, "size"), "o", color="black", markersize=3)
        _label_factors(axes, flat, trace[-1]["size"])
        axes.set(title=problem, xlabel="Evaluations")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set(major_formatter=EngFormatter(sep=""), major_locator=MaxNLocator(5))
    panels[0].set_ylabel("Points in the sample")
    key = Line2D([], [], color="black", marker="o", markersize=3, linestyle="")
    figure.legend(
        [key], ["a flat histogram, and the modification factor f after it"], loc="outside lower center"
    )


def _label_factors(axes: Axes, flat: Rows, size: int) -> None:
    """As many labels as fit without touching."""
    labelled = math.inf
    for row in reversed(flat):
        if labelled - row["size"] > 0.07 * size:
            labelled, place = row["size"], (row["evaluations"], row["size"])
            axes.annotate(
                f"{math.exp(row['log_factor']):.4f}", place, (4, -8), textcoords="offset points", size=7
            )
    axes.set_xlim(0, 1.2 * axes.get_xlim()[1])


def _scatter(figure: Figure, rows: Rows) -> None:
    samples = _split(rows, "sample")
    panels = figure.subplots(1, len(samples), sharex=True, sharey=True)
    for axes, (sample, part) in zip(panels, samples.items(), strict=True):
        axes.scatter(
            _values(part, "fitness"), _values(part, "basin_size"), 5, _COLOURS[sample], alpha=0.5, lw=0
        )
        axes.set(title=_LEGEND[sample], xlabel="Fitness")
        log_scale(axes, "y")
    panels[0].set_ylabel("Points in the basin")


def _degrees(figure: Figure, rows: Rows) -> None:
    problems, styles = _split(rows, "problem"), {"overlap": "-", "on-walk": "--"}
    panels = figure.subplots(1, len(problems), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (problem, part) in zip(panels, problems.items(), strict=True):
        for sample, networks in _split([row for row in part if row["degree"]], "sample").items():
            for network, line in _split(networks, "network").items():
                x, y = _values(line, "degree"), _values(line, "share_at_least")
                axes.plot(x, y, styles[network], color=_COLOURS[sample], linewidth=1.2)
        axes.set(title=problem, xlabel="Degree")
        log_scale(axes, "x")
        log_scale(axes, "y")
    panels[0].set_ylabel("Share of PLOPs with that degree or more")
    names = {"-": "all edges", "--": "on-walk edges only"}
    _legend(
        figure, rows, *(Line2D([], [], color="black", ls=style, label=name) for style, name in names.items())
    )


def _plot(number: int, draw: Callable[[Figure, Rows], None], width: float, height: float = 3.4) -> Plot:
    name = f"figure-{number}"
    return Plot(
        name,
        title_of(number),
        lambda figure, study: draw(figure, study.table(name).to_pylist()),
        (width, height),
        name,
    )


PLOTS = [
    _plot(3, _traces, 9),
    _plot(4, _means, 9),
    _plot(5, _means, 7.5),
    _plot(6, partial(_means, bars=False), 7),
    _plot(7, _means, 8.5),
    _plot(8, _scatter, 9),
    _plot(9, partial(_means, columns=2), 7.5, 5.6),
    _plot(10, _degrees, 9, 3.8),
    _plot(11, partial(_means, shared=True), 7.5),
    _plot(12, _means, 9),
    _plot(13, _means, 8.5),
]
