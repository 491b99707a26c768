"""The temperature network, thinned to what can be read."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from plopnet.arrays import Array, Floats
from plopnet.arrow import to_numpy
from plopnet.errors import PlopnetError
from plopnet.report.figures import marks
from plopnet.report.style import GREY, INK, drawing
from plopnet.report.subject import Subject
from plopnet.runs import wording
from plopnet.runs.findings import LIKELY, hardest_trap

NODES, MAX_NODES = 50, 500
LABELLED = 10
SHORT_POINT = 6
CROWDED = 6  # the range of fitness drawn, over that of its better half
SIDE_EDGES = 2  # per node, besides its busiest
SMALLEST, LARGEST = 3.5, 24.0  # diameters, in points
BARRIER_SHADES = LinearSegmentedColormap.from_list("barrier", ["#b9c2cc", "#11161c"])


def temperature_network(run: marks.Drawable, nodes: int = NODES) -> Figure:
    """The fittest PLOPs and those with the largest basins: height for fitness, area for basin size."""
    if not 1 <= nodes <= MAX_NODES:
        raise PlopnetError(f"A picture cannot show {nodes} PLOPs. Ask for 1 to {MAX_NODES}.")
    subject = Subject.of(run)
    rows = _important(subject, nodes)
    edges = _Edges.among(subject, rows)
    basins = subject.column("basin_size")[rows]
    sizes = np.maximum(LARGEST * np.sqrt(basins / basins.max()), SMALLEST)
    labels = _labels(subject, rows)
    widths = np.maximum(1.1 * sizes, [5 * max(map(len, label.split("\n"))) for label in labels]) + 2
    places = np.column_stack([_columns(edges, widths), subject.column("fitness")[rows]])
    with drawing(7.5, 4.3 if len(rows) > 3 else 2.6) as figure:
        axes = figure.subplots()
        keys = _draw_nodes(axes, subject, rows, places, sizes) + _draw_edges(axes, edges, places)
        for label, place, size in zip(labels, places, sizes, strict=True):
            if label:
                marks.tag(axes, label, place, size / 2)
        axes.set(xticks=[], xlim=(-0.03, 1.03), ymargin=0.12 if len(rows) > 3 else 0.3)
        axes.spines["bottom"].set_visible(False)
        marks.fitness_upwards(axes, subject)
        _stretch_the_top(axes, places[:, 1])
        if len(rows) < subject.summary["plops"]:
            axes.set_title(f"{len(rows)} of {subject.summary['plops']:,} PLOPs", loc="right", color=GREY)
        marks.legend_below(figure, keys)
        return figure


def _important(subject: Subject, count: int) -> Array:
    """Rows of PLOPs: the hardest trap and each funnel's best, then the fittest and the widest in turn."""
    basins = subject.column("basin_size")
    priority = np.arange(len(basins))
    widest = np.argsort(-basins, kind="stable")
    priority[widest] = np.minimum(priority[widest], np.arange(len(basins)))
    priority[np.unique(subject.column("funnel"), return_index=True)[1]] = -1
    priority[hardest_trap(subject.run.plops) or 0] = -1
    return np.sort(np.argsort(priority, kind="stable")[:count])


def _labels(subject: Subject, rows: Array) -> list[str]:
    """The best PLOPs and the hardest trap get their numbers, and their points where those are short."""
    named = {*rows[rows < LABELLED], hardest_trap(subject.run.plops) or 0}
    points = {row: wording.point(subject.run.plops["point"][row].as_py()) for row in named}
    short = max(map(len, points.values())) <= SHORT_POINT
    return [f"#{row + 1}" + f"\n{points[row]}" * short if row in named else "" for row in rows]


@dataclass(frozen=True)
class _Edges:
    """Ends are positions among the nodes shown. A node's busiest edge has turn 0, its next turn 1."""

    source: Array
    target: Array
    barrier: Floats
    direct: Array
    turn: Array

    @classmethod
    def among(cls, subject: Subject, rows: Array) -> Self:
        ids, table = subject.column("id")[rows], subject.run.temperature
        source, target, barrier, direct = (
            to_numpy(table[name]) for name in ("source", "target", "barrier", "direct")
        )
        kept = np.flatnonzero(np.isin(source, ids) & np.isin(target, ids))
        kept = kept[np.lexsort([-target[kept], barrier[kept], -direct[kept], source[kept]])]
        turn = np.arange(len(kept)) - np.searchsorted(source[kept], source[kept])
        drawn = (turn == 0) | ((turn <= SIDE_EDGES) & (direct[kept] > 0))
        kept = kept[drawn]
        sources, targets = np.searchsorted(ids, [source[kept], target[kept]])
        return cls(sources, targets, barrier[kept], direct[kept], turn[drawn])


def _columns(edges: _Edges, widths: Floats) -> Floats:
    """Each node's own column, from 0 to 1. The busiest edges form trees, and a node stands amid its own."""
    parents = dict(zip(edges.source[edges.turn == 0], edges.target[edges.turn == 0], strict=True))
    left: list[list[int]] = [[] for _ in widths]
    right: list[list[int]] = [[] for _ in widths]
    order: list[int] = []
    for node in reversed(range(len(widths))):  # fitter branches come later, and so lie further out
        branch = [*left[node], node, *right[node]]
        if (parent := parents.get(node)) is None:
            order[:0] = branch
        elif len(left[parent]) < len(right[parent]):
            left[parent][:0] = branch
        else:
            right[parent] += branch
    columns = np.empty(len(widths))
    columns[order] = (np.cumsum(widths[order]) - widths[order] / 2) / widths.sum()
    return columns


def _stretch_the_top(axes: Axes, fitness: Floats) -> None:
    """Where a few poor PLOPs would press the rest into a band, space the axis like a logarithm."""
    best, gaps = fitness[0], np.abs(fitness - fitness[0])
    unit = np.median(gaps) / 2
    if not 0 < 2 * CROWDED * unit < gaps.max():
        return
    axes.set_yscale(
        "function", functions=(lambda y: np.arcsinh((y - best) / unit), lambda y: best + unit * np.sinh(y))
    )
    span = np.arcsinh((fitness[-1] - best) / unit)
    ticks = best + unit * np.sinh(np.linspace(0, span, 7))
    decimals = np.ceil(0.4 - np.log10(np.abs(np.gradient(ticks)))).astype(int)
    ticks = np.array([round(tick, places) for tick, places in zip(ticks, decimals, strict=True)])
    axes.set_yticks(ticks, [wording.number(tick, 12) for tick in ticks])
    axes.set_ylim(*(best + unit * np.sinh([1.06 * span, -0.14 * span])))
    axes.set_ylabel(f"{axes.get_ylabel()}, stretched near the best")


def _draw_nodes(axes: Axes, subject: Subject, rows: Array, places: Floats, sizes: Floats) -> list[Line2D]:
    colours = np.array([marks.funnel_colour(funnel) for funnel in subject.column("funnel")[rows]])
    confidence = subject.run.plops["confidence"]
    doubtful = (
        to_numpy(confidence)[rows] <= LIKELY if not confidence.null_count else np.zeros(len(rows), bool)
    )
    faces, rims = np.where(doubtful, "white", colours), np.where(doubtful, colours, "white")
    axes.scatter(places[:, 0], places[:, 1], sizes**2, faces, edgecolors=list(rims), linewidths=0.9, zorder=3)
    hollow = (
        [marks.dot_key("Probably not a real peak", color=INK, fillstyle="none")] if doubtful.any() else []
    )
    return marks.funnel_keys(subject) + hollow


def _draw_edges(axes: Axes, edges: _Edges, places: Floats) -> list[Line2D]:
    if not len(edges.source):
        return []
    ends = np.stack([places[edges.source], places[edges.target]], axis=1)
    main, indirect = edges.turn == 0, edges.direct == 0
    axes.add_collection(LineCollection(list(ends[~main]), colors=GREY, linewidths=0.4, alpha=0.3, zorder=1))
    _draw_by_barrier(axes, ends[main], edges.barrier[main], indirect[main])
    keys = [
        (main & ~indirect, Line2D([], [], color=INK, linewidth=1.3, label="Busiest way up")),
        (indirect, Line2D([], [], color=INK, linewidth=1.3, linestyle=":", label="Through PLOPs not shown")),
        (~main, Line2D([], [], color=GREY, linewidth=0.6, alpha=0.6, label="Other ways up")),
    ]
    return [key for used, key in keys if used.any()]


def _draw_by_barrier(axes: Axes, ends: Floats, barriers: Floats, indirect: Array) -> None:
    low = barriers.min() if np.ptp(barriers) else 0
    styles = [":" if dotted else "-" for dotted in indirect]
    lines = LineCollection(
        list(ends),
        array=barriers,
        cmap=BARRIER_SHADES,
        norm=Normalize(low, barriers.max()),
        linestyles=styles,
        linewidths=1.3,
    )
    axes.add_collection(lines)
    ticks = marks.step_ticks(barriers)
    bar = axes.figure.colorbar(
        lines, ax=axes, label="Barrier (largest step)", shrink=0.6, aspect=25, pad=0.01, ticks=ticks
    )
    bar.outline.set_visible(False)
