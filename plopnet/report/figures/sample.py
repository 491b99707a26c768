"""The sample itself: how it was drawn and, in two dimensions, what it looks like."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import BoundaryNorm, LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator
from matplotlib.tri import Triangulation

from plopnet.analysis.numbers import spread_ids
from plopnet.arrow import to_arrow, to_numpy
from plopnet.errors import PlopnetError
from plopnet.report.figures import marks
from plopnet.report.points import plane_axes, plane_coordinates
from plopnet.report.style import GREY, INK, drawing, log_scale
from plopnet.report.subject import Subject
from plopnet.runs.findings import hardest_trap

MAPPED_POINTS = 30_000
MAPPED_PLOPS = 300
BANDS = 16
BARS = 30
SHADES = LinearSegmentedColormap.from_list("ground", ["#ffffff", "#f3eed8", "#b4bcb4", "#56626e"])


def sampler_trace(run: marks.Drawable) -> Figure:
    """How a Wang-Landau sample grew, how its modification factor fell, and where its points lie."""
    subject = Subject.of(run)
    if not subject.has("trace") and not subject.from_database:
        raise PlopnetError(
            f"The run {subject.run.name!r} has no trace. Only --sample wang-landau leaves one."
        )
    evaluations, size, factor = (
        to_numpy(subject.run.table("trace")[name]) for name in ("evaluations", "size", "log_factor")
    )
    with drawing(7.5, 2.4) as figure:
        growth, schedule, spread = figure.subplots(1, 3)
        growth.plot(evaluations, size, marker=".", markevery=[-1])
        growth.set(title="Distinct points", ylim=(0, None))
        growth.yaxis.set_major_formatter(EngFormatter(sep=""))
        schedule.step(evaluations, factor, where="post", marker=".", markevery=[-1])
        schedule.set(title="Modification factor, ln f", ylim=(min(factor.min() / 2, 0.08), 1.5))
        log_scale(schedule, "y")
        for axes in (growth, schedule):
            axes.set(xlabel="Evaluations", xlim=(0, None))
            axes.xaxis.set(major_locator=MaxNLocator(4, integer=True), major_formatter=EngFormatter(sep=""))
        _draw_fitness(spread, subject)
        return figure


def _draw_fitness(axes: Axes, subject: Subject) -> None:
    axes.hist(to_numpy(subject.run.points["fitness"]), BARS, rwidth=0.85)
    axes.set(title="Points by fitness", xlabel="Fitness")
    axes.xaxis.set_major_locator(MaxNLocator(4))


def contour_map(run: marks.Drawable) -> Figure:
    """The fitness of a 2-D landscape, interpolated between its points, with PLOPs and their routes."""
    subject = Subject.of(run)
    if not (names := plane_axes(subject.run)):
        raise PlopnetError(
            f"A map needs points of two numbers, not {subject.summary['space']}. Draw another."
        )
    with drawing(7.5, 5.2) as figure:
        figure.set_layout_engine("compressed")
        axes = figure.subplots()
        _draw_ground(axes, subject)
        _draw_plops(axes, subject)
        axes.set(xlabel=names[0], ylabel=names[1], box_aspect=1)
        marks.legend_below(figure, marks.funnel_keys(subject))
        return figure


def _draw_ground(axes: Axes, subject: Subject) -> None:
    """Shades part at quantiles, closer together among the fit, so that extreme values hide nothing."""
    ids = np.union1d(
        spread_ids(subject.summary["points"], MAPPED_POINTS), subject.column("id")[:MAPPED_PLOPS]
    )
    rows = subject.run.points.take(to_arrow(ids))
    points, fitness = plane_coordinates(subject.run, rows["point"].to_pylist()), to_numpy(rows["fitness"])
    levels = np.unique(fitness[(np.linspace(0, 1, BANDS + 1) ** 2 * (len(ids) - 1)).astype(int)])
    unit = (points - points[0]) / np.where(np.ptp(points, axis=0), np.ptp(points, axis=0), 1)
    if len(levels) < 2 or np.linalg.matrix_rank(unit, tol=1e-6) < 2:  # there is no area to shade
        axes.plot(*points.T, ".", color=GREY, rasterized=True)
        return
    shades = SHADES if subject.minimize else SHADES.reversed()
    mesh = Triangulation(points[:, 0], points[:, 1], Triangulation(*unit.T).triangles)  # in any units
    ground = axes.tricontourf(
        mesh, fitness, levels, cmap=shades, norm=BoundaryNorm(levels, shades.N), zorder=-1
    )
    axes.set_rasterization_zorder(0)
    bar = axes.figure.colorbar(ground, label=subject.fitness_label, format="%.4g", shrink=0.8, aspect=28)
    bar.ax.yaxis.set_inverted(subject.minimize)


def _draw_plops(axes: Axes, subject: Subject) -> None:
    plops = subject.run.plops.slice(0, MAPPED_PLOPS).to_pydict()
    places, basins = plane_coordinates(subject.run, plops["point"]), np.array(plops["basin_size"])
    place_of = dict(zip(plops["id"], places, strict=True))
    routes = [
        [place_of[one], place_of[to]]
        for one, to in zip(plops["id"], plops["next"], strict=True)
        if to is not None
    ]
    axes.add_collection(LineCollection(routes, colors=INK, linewidths=0.7, alpha=0.7), autolim=False)
    sizes = np.maximum(15 * np.sqrt(basins / basins.max()), 4.5)
    colours = [marks.funnel_colour(funnel) for funnel in plops["funnel"]]
    x, y = places.T
    axes.scatter(x, y, sizes**2, colours, edgecolors="white", linewidths=0.6, zorder=3, clip_on=False)
    for row in sorted({0, hardest_trap(subject.run.plops) or 0} & set(range(len(places)))):
        marks.tag(axes, f"#{row + 1}", places[row], sizes[row] / 2)
