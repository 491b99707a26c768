"""What the figures of a run have in common: funnel colours, the fitness axis, legends."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from plopnet.report.style import COLOURS, GREY, INK
from plopnet.report.subject import Subject
from plopnet.runs.workspace import RunLike

Drawable = RunLike | Subject
Look = dict[str, Any]  # matplotlib's properties of a line

COLOURED_FUNNELS = 6
RASTER_POINTS = 1000  # more marks than this are kept as pixels, so that files stay small
HALF = (3.7, 2.7)  # two such figures share a row of the page


def funnel_colour(funnel: int) -> str:
    return COLOURS[funnel - 1] if funnel <= COLOURED_FUNNELS else GREY


def funnel_keys(subject: Subject) -> list[Line2D]:
    """Legend entries for the funnels; none if there is only one."""
    count = subject.summary["funnels"]
    labels = [f"Funnel {funnel}" for funnel in range(1, min(count, COLOURED_FUNNELS + 1) + 1)]
    if count > COLOURED_FUNNELS + 1:
        labels[-1] = f"Funnels {COLOURED_FUNNELS + 1}–{count}"
    return [dot_key(label, color=funnel_colour(at)) for at, label in enumerate(labels, 1) if count > 1]


def dot_key(label: str, **look: Any) -> Line2D:
    return Line2D([], [], linestyle="", marker="o", label=label, **look)


def legend_below(figure: Figure, keys: list[Any], columns: int = 5) -> None:
    if keys:
        figure.legend(handles=keys, loc="outside lower center", ncols=columns, fontsize=8, columnspacing=1.4)


def fitness_upwards(axes: Axes, subject: Subject) -> None:
    """Fitter is always higher on the page."""
    axes.set_ylabel(subject.fitness_label)
    axes.yaxis.set_inverted(subject.minimize)


def step_ticks(steps: ArrayLike) -> MaxNLocator:
    """Round ticks, and only whole ones where the steps are whole."""
    return MaxNLocator(8, steps=[1, 2, 5, 10], integer=not np.any(np.mod(steps, 1)), min_n_ticks=1)


def tag(axes: Axes, text: str, at: tuple[float, float], lift: float) -> None:
    """A small label `lift` points above a mark, or below if that is negative."""
    ground = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 0.6}
    axes.annotate(
        text,
        at,
        (0, lift + math.copysign(2, lift)),
        textcoords="offset points",
        ha="center",
        va="bottom" if lift > 0 else "top",
        fontsize=7.5,
        color=INK,
        bbox=ground,
        zorder=5,
    )


def say(axes: Axes, text: str) -> None:
    """Stand in for a plot that has nothing to show."""
    axes.text(0.5, 0.5, text, ha="center", va="center", color=GREY, transform=axes.transAxes)
    axes.tick_params(which="both", left=False, bottom=False, labelleft=False, labelbottom=False)
