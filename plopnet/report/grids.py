"""The figure of a grid: its main means, with a row for each combination."""

import math
import textwrap
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from plopnet.report.plots import Plot
from plopnet.studies.results import Study

MAX_ROWS = 60
PANELS = 3
LABEL_WIDTH = 44
# In order of interest. The first few that a study has are drawn.
_METRICS = {
    "plop_overlap": "Overlap with the exact PLOPs",
    "false_positives": "False positives",
    "false_negatives": "False negatives",
    "plops": "PLOPs",
    "network_clustering": "Clustering",
    "network_density": "Density",
    "local_optima": "Local optima in the sample",
    "best_fitness": "Best fitness",
    "success_rate": "Success rate",
    "mean_evaluations": "Evaluations per trial",
    "median_value": "Median of the best values",
}


def grid_plots(study: Study) -> list[Plot]:
    labels = list(_by_label(study))
    title = study.titles["means"] + (f" (the first {MAX_ROWS} rows)" if len(labels) > MAX_ROWS else "")
    lines = max(label.count("\n") for label in labels[:MAX_ROWS]) + 1
    return [Plot("means", title, _draw, (10, 1.3 + (0.1 + 0.15 * lines) * len(labels[:MAX_ROWS])), "means")]


def _by_label(study: Study) -> dict[str, dict[str, Any]]:
    """Per combination, its row for each metric."""
    table, groups = study.table("means"), dict[str, dict[str, Any]]()
    axes = table.column_names[1 : table.column_names.index("metric")]
    for row in table.to_pylist():
        settings = ", ".join(f"{axis}={row[axis]}" for axis in axes if row[axis] is not None)
        lines = [*textwrap.wrap(row["source"], LABEL_WIDTH), *textwrap.wrap(settings, LABEL_WIDTH)]
        groups.setdefault("\n".join(lines), {})[row["metric"]] = row
    return groups


def _draw(figure: Figure, study: Study) -> None:
    groups = dict(list(_by_label(study).items())[:MAX_ROWS])
    metrics = [metric for metric in _METRICS if all(metric in rows for rows in groups.values())][:PANELS]
    panels = figure.subplots(1, len(metrics), sharey=True, squeeze=False)[0]
    for axes, metric in zip(panels, metrics, strict=True):
        mean, low, high = (
            [math.nan if rows[metric][end] is None else rows[metric][end] for rows in groups.values()]
            for end in ("mean", "low", "high")
        )
        axes.hlines(range(len(groups)), low, high)
        axes.plot(mean, range(len(groups)), "o", markersize=4)
        axes.set_xlabel(_METRICS[metric])
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.grid(axis="y", alpha=0.25)
    panels[0].set_yticks(range(len(groups)), list(groups), fontsize=8)
    panels[0].set_ylim(len(groups) - 0.5, -0.5)
