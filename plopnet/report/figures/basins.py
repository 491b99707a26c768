"""Basins, and the steps that lead out of them."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from plopnet.analysis.numbers import spread_ids
from plopnet.arrays import Floats
from plopnet.arrow import to_numpy
from plopnet.report.figures import marks
from plopnet.report.style import COLOURS, GREY, drawing, log_scale
from plopnet.report.subject import Subject
from plopnet.runs.findings import hardest_trap, trap_barriers

MAX_BARS = 40
CURVE_POINTS = 400


def basin_sizes(run: marks.Drawable) -> Figure:
    """Every PLOP's fitness against the size of its basin."""
    subject = Subject.of(run)
    basins, fitness, funnels = map(subject.column, ("basin_size", "fitness", "funnel"))
    look: marks.Look = {"markersize": 4.5, "alpha": 0.7}
    if len(basins) > marks.RASTER_POINTS:
        look = {"markersize": 2.5, "alpha": 0.4, "rasterized": True}
    with drawing(7.5, 3.0) as figure:
        axes = figure.subplots()
        for funnel in np.unique(funnels)[::-1]:
            own = funnels == funnel
            axes.plot(
                basins[own], fitness[own], "o", color=marks.funnel_colour(funnel), markeredgewidth=0, **look
            )
        for row in sorted({0, hardest_trap(subject.run.plops) or 0}):
            marks.tag(axes, f"#{row + 1}", (basins[row], fitness[row]), -2.5 if row else 2.5)
        log_scale(axes, "x")
        axes.set(xlabel="Points in the basin", ymargin=0.1)
        marks.fitness_upwards(axes, subject)
        marks.legend_below(figure, marks.funnel_keys(subject), columns=7)
        return figure


def step_sizes(run: marks.Drawable) -> Figure:
    """How far points, and the PLOPs among them, lie from their nearest fitter point."""
    subject = Subject.of(run)
    steps, of_plops = to_numpy(subject.run.points["out_step"]), subject.column("out_step")
    with drawing(*marks.HALF) as figure:
        axes = figure.subplots()
        if steps.any():
            _draw_histograms(axes, steps[steps > 0], of_plops[of_plops > 0])
        else:
            marks.say(axes, "No point is fitter than another")
        axes.set(xlabel="Step to the nearest fitter point", ylabel="Points")
        return figure


def _draw_histograms(axes: Axes, steps: Floats, of_plops: Floats) -> None:
    whole = steps.max() <= MAX_BARS and not np.any(steps % 1)
    bins = np.arange(0.5, steps.max() + 1) if whole else np.linspace(0, steps.max(), MAX_BARS + 1)
    for label, values, colour in (("All points", steps, "#c5cad1"), ("PLOPs", of_plops, COLOURS[0])):
        counts = np.histogram(values, bins)[0]
        if len(values):
            axes.bar((bins[1:] + bins[:-1]) / 2, counts, 0.85 * np.diff(bins), color=colour, label=label)
    log_scale(axes, "y")
    axes.set_ylim(0.6, 3 * len(steps))
    axes.xaxis.set_major_locator(marks.step_ticks(steps))
    axes.legend(loc="upper right", fontsize=8)


def reach(run: marks.Drawable) -> Figure:
    """The share of the traps, the lesser PLOPs, from which steps up to a given size reach a best point."""
    subject = Subject.of(run)
    with drawing(*marks.HALF) as figure:
        axes = figure.subplots()
        draw_reach(axes, [subject], [{"color": COLOURS[0]}])
        return figure


def draw_reach(axes: Axes, subjects: list[Subject], looks: list[marks.Look]) -> None:
    curves = [trap_barriers(subject.run.plops) for subject in subjects]
    axes.set(xlabel="Largest step allowed", ylabel="Traps that reach the best point")
    if not any(map(len, curves)):
        marks.say(axes, "Every PLOP is a best point")
        return
    end = 1.08 * max(curve.max(initial=0) for curve in curves)
    for barriers, look in zip(curves, looks, strict=True):
        if len(barriers):
            steps = np.unique([0, *barriers[spread_ids(len(barriers), CURVE_POINTS)], barriers[-1], end])
            axes.step(steps, np.searchsorted(barriers, steps, "right") / len(barriers), where="post", **look)
    axes.set(xlim=(0, end), ylim=(-0.02, 1.04))
    axes.xaxis.set_major_locator(marks.step_ticks(np.concatenate(curves)))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", color=GREY, alpha=0.2, linewidth=0.6)
