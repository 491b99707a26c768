"""Barrier trees, drawn on their side so that each leaf has room for its point."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from plopnet.errors import PlopnetError
from plopnet.report.figures import marks
from plopnet.report.points import point_label
from plopnet.report.style import GREY, INK, drawing
from plopnet.report.subject import Subject

LEAVES, MAX_LEAVES = 20, 500
LABEL_WIDTH = 34

Peak = dict[str, Any]


def barrier_tree(run: marks.Drawable, by: str = "step", leaves: int = LEAVES) -> Figure:
    """Where the fittest peaks join fitter ones: by "step" size, or by the "fitness" that one must sink to."""
    if not 1 <= leaves <= MAX_LEAVES:
        raise PlopnetError(f"A picture cannot show {leaves} peaks. Ask for 1 to {MAX_LEAVES}.")
    subject = Subject.of(run)
    tree = subject.run.barrier_tree(by)
    peaks = _in_order(tree.slice(0, leaves).to_pylist(), by)  # a parent is fitter, so it is among them
    with drawing(7.5, 0.9 + 0.155 * max(len(peaks), 3)) as figure:
        axes = figure.subplots()
        _draw_branches(axes, peaks, by)
        _draw_leaves(axes, subject, peaks, by)
        if by == "step":
            axes.set_xlabel("Step size at which the branches join")
            axes.xaxis.set_major_locator(marks.step_ticks([peak["step"] or 0 for peak in peaks]))
        else:
            axes.set_xlabel(f"{subject.fitness_label}: peaks, and the passes where they join")
            axes.xaxis.set_inverted(not subject.minimize)
        if len(peaks) < len(tree):
            axes.set_title(f"The best {len(peaks)} of {len(tree):,} peaks", loc="right", color=GREY)
        return figure


def _in_order(peaks: list[Peak], by: str) -> list[Peak]:
    """Each peak, then its branches from the one that joins first, so that no lines cross."""
    children: dict[int | None, list[Peak]] = {}
    for peak in peaks:
        children.setdefault(peak["parent"], []).append(peak)
    fitness = {peak["peak"]: peak["fitness"] for peak in peaks}

    def joining(peak: Peak) -> float:
        if peak["parent"] is None:
            return 0
        return peak["step"] if by == "step" else abs(fitness[peak["parent"]] - peak["saddle_fitness"])

    def below(parent: int | None) -> list[Peak]:
        return [
            one
            for peak in sorted(children.get(parent, []), key=joining)
            for one in (peak, *below(peak["peak"]))
        ]

    return below(None)


def _tip(peak: Peak, by: str) -> float:
    return 0.0 if by == "step" else peak["fitness"]


def _draw_branches(axes: Axes, peaks: list[Peak], by: str) -> None:
    line_of = {peak["peak"]: line for line, peak in enumerate(peaks)}
    joins = [peak["step" if by == "step" else "saddle_fitness"] for peak in peaks]
    tips = [_tip(peak, by) for peak in peaks]
    furthest = max((x for x in joins + tips if x is not None), key=lambda x: abs(x - tips[0]))
    corners = []  # of one broken line, so that branches which coincide look no heavier
    for line, (peak, tip, join) in enumerate(zip(peaks, tips, joins, strict=True)):
        end = furthest + 0.04 * (furthest - tips[0]) if join is None else join
        corners += [(tip, line), (end, line), (end, line_of.get(peak["parent"], line)), (np.nan, np.nan)]
    axes.plot(*np.transpose(corners), color=INK, linewidth=1)


def _draw_leaves(axes: Axes, subject: Subject, peaks: list[Peak], by: str) -> None:
    ids, funnels = subject.column("id"), subject.column("funnel")
    labels, colours = [], []
    for peak in peaks:
        row = min(int(np.searchsorted(ids, peak["peak"])), len(ids) - 1)
        is_plop = ids[row] == peak["peak"]
        place = f"#{row + 1}" if is_plop else ""
        labels.append(f"{point_label(subject.run, peak['point'], LABEL_WIDTH)} {place:>3}")
        colours.append(marks.funnel_colour(funnels[row]) if is_plop else GREY)
    axes.scatter([_tip(peak, by) for peak in peaks], range(len(peaks)), c=colours, s=22, zorder=3)
    axes.set_yticks(range(len(peaks)), labels, fontsize=7.5, family="monospace")
    axes.set(ylim=(len(peaks) - 0.4, -0.6), xmargin=0.02)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="y", color="#eceef1", linewidth=0.6)
    axes.set_axisbelow(True)
