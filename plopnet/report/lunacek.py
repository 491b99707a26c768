"""The figures of the study lunacek-2008. A star marks each value that the paper prints."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from plopnet.report.plots import Plot
from plopnet.report.style import COLOURS, GREY
from plopnet.studies.lunacek_claims import CROSSINGS, PEAK_WITH_RESTARTS
from plopnet.studies.lunacek_rates import STRATEGIES
from plopnet.studies.results import Study

Columns = dict[str, Any]


def _rows(study: Study, table: str, **wanted: Any) -> Columns:
    """The columns of those rows that have the wanted values."""
    rows = [row for row in study.table(table).to_pylist() if wanted.items() <= row.items()]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def _star(axes: Axes, x: float, y: float, colour: str) -> None:
    axes.plot(
        x, y, "*", markersize=11, color=colour, markeredgecolor="black", markeredgewidth=0.5, clip_on=False
    )


def _curve(axes: Axes, rows: Columns, across: str, colour: str, label: str | None, line: str = "-") -> None:
    """Success rates, with their intervals as a band."""
    axes.fill_between(rows[across], rows["low"], rows["high"], color=colour, alpha=0.15, linewidth=0)
    axes.plot(rows[across], rows["success_rate"], line, marker=".", color=colour, label=label)
    for x, printed in zip(rows[across], rows["paper"], strict=True):
        if printed is not None:
            _star(axes, x, printed, colour)
    axes.set(ylim=(-0.02, 1.02), ylabel="Success rate")


def _by_size(
    axes: Axes, study: Study, table: str, optimizer: str, title: str, across: str = "funnel_share"
) -> None:
    for d, colour in zip(np.unique(_rows(study, table)["d"]), COLOURS, strict=False):
        _curve(axes, _rows(study, table, optimizer=optimizer, d=d), across, colour, f"d = {d:g}")
    if across == "funnel_share":
        axes.plot([0, 0.8], [0, 0.8], color=GREY, zorder=0)
    axes.set(title=title, xlabel="s" if across == "s" else "The optimal funnel's share of the box")
    axes.legend(loc="upper left")


def _by_population(axes: Axes, study: Study, table: str, title: str, **wanted: Any) -> None:
    for optimizer, colour in zip(STRATEGIES, COLOURS, strict=False):
        _curve(
            axes, _rows(study, table, optimizer=optimizer, **wanted), "population", colour, optimizer.upper()
        )
    axes.set(title=title, xlabel="Population (λ or λmax)")
    axes.legend()


def _figure_1(figure: Figure, study: Study) -> None:
    diagonal, *planes = figure.subplots(1, 3)
    for d in 1, 2, 3:
        rows = _rows(study, "fig1-diagonal", d=d)
        diagonal.plot(rows["x1"], rows["value"], label=f"d = {d}")
    diagonal.set(title="Along the diagonal, s = 1", xlabel="x₁ = x₂", ylabel="Value", ylim=(0, 20))
    diagonal.legend(loc="upper center")
    for axes, s in zip(planes, (1.0, 0.7), strict=True):
        rows = _rows(study, "fig1-plane", s=s)
        axes.tricontour(rows["x1"], rows["x2"], rows["value"], levels=np.arange(1, 9) ** 2, linewidths=1)
        axes.set(title=f"d = 1, s = {s:g}", xlabel="x₁", ylabel="x₂", aspect="equal")


def _figure_2(figure: Figure, study: Study) -> None:
    left, right = figure.subplots(1, 2)
    _by_size(left, study, "fig2", "local", "Local search", across="s")
    _by_size(right, study, "fig2", "cma-es", "CMA-ES, λ = 14")


def _figure_3(figure: Figure, study: Study) -> None:
    titles = {"cma-es": "CMA-ES, λ = 500", "chc": "CHC"}
    for axes, (optimizer, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        _by_size(axes, study, "fig3", optimizer, title)
        _star(axes, CROSSINGS[optimizer], 0.1, COLOURS[0])


def _figure_4(figure: Figure, study: Study) -> None:
    left, right = figure.subplots(1, 2)
    _by_population(left, study, "fig4", "Rastrigin", function="rastrigin")
    _by_population(right, study, "fig4", "Double-sphere, d = 1, s = 0.7", function="double-sphere")


def _figure_5(figure: Figure, study: Study) -> None:
    left, right = figure.subplots(1, 2)
    _by_size(left, study, "fig5-double-sphere", "d-csa-es", "Double-sphere, λmax = 500")
    once, colour = _rows(study, "fig5-double-rastrigin", optimizer="d-csa-es"), COLOURS[2]
    _curve(right, _rows(study, "restarts", optimizer="d-csa-es"), "population", colour, "With restarts")
    _curve(right, once, "population", colour, "One run", "--")
    right.plot(once["population"], once["predicted"], ":", color="black", label="Predicted")
    right.axhline(PEAK_WITH_RESTARTS, color=GREY, zorder=0, label="The paper's peak")
    right.set(title="Double-Rastrigin, d = 1, s = 0.7", xlabel="λmax")
    right.legend(loc="upper left")


def _restarts(figure: Figure, study: Study) -> None:
    left, right = figure.subplots(1, 2)
    _by_population(left, study, "fig5-double-rastrigin", "One run")
    _by_population(right, study, "restarts", "With restarts, to 10⁷ evaluations")


PLOTS = [
    Plot("fig1", "Fig. 1. d raises the second funnel, and a smaller s widens it.", _figure_1, (9, 3.2)),
    Plot("fig2", "Fig. 2. Small searches on the double-sphere. Stars are the paper's values.", _figure_2),
    Plot("fig3", "Fig. 3. Large populations on the double-sphere. Stars are the paper's values.", _figure_3),
    Plot("fig4", "Fig. 4. Success by population size. Stars are the paper's values.", _figure_4),
    Plot("fig5", "Fig. 5. D-CSA-ES, whose population grows as its step shrinks.", _figure_5),
    Plot("restarts", "Double-Rastrigin, d = 1, s = 0.7. Stars are the paper's values.", _restarts),
]
