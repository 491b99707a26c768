"""Several runs in one figure."""

from collections import Counter
from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from plopnet.errors import PlopnetError
from plopnet.report.figures import marks
from plopnet.report.figures.basins import draw_reach
from plopnet.report.figures.structure import degree_curve, degree_panels
from plopnet.report.style import COLOURS, drawing
from plopnet.report.subject import GRAPH_TITLES, Subject
from plopnet.runs import wording

MAX_CURVES = 2 * len(COLOURS)
NAME_WIDTH = 30
COUNTS = {"plops": "PLOPs", "funnels": "Funnels", "largest_barrier": "Step size needed"}


def compare_peaks(runs: Sequence[marks.Drawable]) -> Figure:
    """Each run's PLOPs, funnels, and the step size that reaches its best point from every PLOP."""
    subjects = _subjects(runs)
    with drawing(7.5, 0.5 + 0.26 * len(subjects)) as figure:
        panels = figure.subplots(1, len(COUNTS), sharey=True)
        for axes, (key, title) in zip(panels, COUNTS.items(), strict=True):
            values = [subject.summary[key] for subject in subjects]
            axes.bar_label(
                axes.barh(range(len(values)), values, 0.7),
                list(map(wording.number, values)),
                padding=3,
                fontsize=8,
            )
            axes.set(title=title, xticks=[], xlim=(0, 1.35 * max(values) or 1))
            axes.spines["bottom"].set_visible(False)
        panels[0].set_yticks(range(len(subjects)), labels_of(subjects, NAME_WIDTH))
        panels[0].set_ylim(len(subjects) - 0.5, -0.5)
        return figure


def compare_reach(runs: Sequence[marks.Drawable]) -> Figure:
    """For each of the first runs, the share of its lesser PLOPs that reach a best point by each step size."""
    subjects = _subjects(runs)[:MAX_CURVES]
    with drawing(7.5, _height(subjects)) as figure:
        draw_reach(figure.subplots(), subjects, [_look(at) for at in range(len(subjects))])
        _name_curves(figure, subjects)
        return figure


def compare_degrees(runs: Sequence[marks.Drawable]) -> Figure:
    """The degree distributions of the first runs, a panel per network."""
    subjects = _subjects(runs)[:MAX_CURVES]
    graphs = [graph for graph in GRAPH_TITLES if any(graph in subject.networks for subject in subjects)]
    with drawing(7.5, _height(subjects)) as figure:
        for graph, axes in degree_panels(figure, graphs).items():
            curves = {
                at: degree_curve(subject, graph)
                for at, subject in enumerate(subjects)
                if graph in subject.networks
            }
            for at, curve in curves.items():
                if len(curve[0]):
                    axes.plot(*curve, marker="." if len(curve[0]) < 5 else "", **_look(at))
            if not axes.lines:
                marks.say(axes, "No edges")
        figure.axes[0].set_xlim(0.75, 1.4 * max(10, *(subject.summary["plops"] for subject in subjects)))
        _name_curves(figure, subjects)
        return figure


def labels_of(subjects: list[Subject], width: int) -> list[str]:
    """Names, numbered where they would look the same."""
    names = [wording.shortened(subject.run.name, width) for subject in subjects]
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name} ({at})" for at, name in enumerate(names, 1)]


def _subjects(runs: Sequence[marks.Drawable]) -> list[Subject]:
    if not isinstance(runs, list | tuple) or not runs:
        raise PlopnetError("A comparison takes a list of runs. Give at least one.")
    return [Subject.of(run) for run in runs]


def _look(at: int) -> marks.Look:
    return {"color": COLOURS[at % len(COLOURS)], "linestyle": "-" if at < len(COLOURS) else "--"}


def _height(subjects: list[Subject]) -> float:
    return 2.9 + 0.06 * len(subjects)


def _name_curves(figure: Figure, subjects: list[Subject]) -> None:
    labels = labels_of(subjects, NAME_WIDTH)
    keys = [Line2D([], [], label=label, **_look(at)) for at, label in enumerate(labels)]
    marks.legend_below(figure, keys, columns=90 // (max(map(len, labels)) + 8))
