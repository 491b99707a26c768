"""A grid of an optimiser's trials. A cell runs a few of them, so a large count spreads and resumes."""

import math
from typing import Any

from plopnet import search
from plopnet.compute.parallel import spans
from plopnet.search.api import MAX_TRIALS
from plopnet.search.options import whole_number
from plopnet.search.plan import Plan
from plopnet.studies.cells import Cell, Compute
from plopnet.studies.grid import Grid, Group, check_count
from plopnet.studies.means import estimate
from plopnet.studies.parcels import Parcel
from plopnet.studies.results import Titled

TRIALS = 100
TRIALS_PER_CELL = 25

Row = dict[str, Any]


def tables(compute: Compute, grid: Grid) -> list[Titled]:
    places = [(group, seed) for group in grid.groups for seed in group.instances]
    check_count(sum(math.ceil(_count(group) / TRIALS_PER_CELL) for group, _ in places))
    for group in grid.groups:  # refuse a mistake before any cell has run
        Plan.of(next(iter(group.instances.values())).source, **_options(group))
    batches = [_cells(group, seed) for group, seed in places]
    results = iter(compute([cell for batch in batches for cell in batch]))
    parts = iter([[next(results) for _ in batch] for batch in batches])
    means, rows = [], []
    for group in grid.groups:
        trials = {seed: next(parts) for seed in group.instances}
        summaries = [_summary(group, seed, trials[seed]) for seed in trials]
        estimates = (
            _over_seeds(summaries) if len(trials) > 1 else _over_trials(summaries[0], *trials.values())
        )
        means += [{**group.labels, "metric": metric, **values} for metric, values in estimates.items()]
        rows += [group.labels | summary | group.labels for summary in summaries]
    unit = "seeds" if len(places) > len(grid.groups) else "trials"
    return [
        Titled.of_rows("means", f"Means over the {unit}, with 95% intervals", means),
        Titled.of_rows("runs", "The summary of each set of trials", rows),
    ]


def _count(group: Group) -> int:
    return whole_number("trials", group.settings.get("trials", TRIALS), 1, MAX_TRIALS)


def _options(group: Group) -> Row:
    return {name: value for name, value in group.settings.items() if name != "trials"}


def _cells(group: Group, seed: int) -> list[Cell]:
    options, parcel = _options(group) | {"seed": seed}, group.instances[seed]
    return [
        Cell(try_out, options | {"first": start, "trials": stop - start}, parcel)
        for start, stop in spans(_count(group), TRIALS_PER_CELL)
    ]


def try_out(parcel: Parcel, **options: Any) -> Row:
    return search.trials(parcel.source, **options).rows


def _summary(group: Group, seed: int, parts: list[Row]) -> Row:
    summary = search.summarise_trials(group.instances[seed].source, parts=parts, seed=seed, **_options(group))
    shares = summary.pop("funnel_shares") or {}
    del summary["problem"]
    return summary | ({"optimal_funnel": shares["optimal"]} if len(shares) > 1 else {})


def _over_seeds(summaries: list[Row]) -> dict[str, Row]:
    rates = ("success_rate", "optimal_funnel", "out_of_budget")
    others = ("expected_evaluations", "mean_evaluations", "mean_restarts", "median_value")
    return {
        metric: estimate((summary[metric] for summary in summaries), share=metric in rates)
        for metric in (*rates, *others)
        if metric in summaries[0]
    }


def _over_trials(summary: Row, parts: list[Row]) -> dict[str, Row]:
    """A rate gets Wilson's interval. A ratio of sums and a median get none."""
    from plopnet.search.success import wilson

    count, estimates = summary["trials"], _over_seeds([summary])
    for metric, row in estimates.items():
        row["n"] = count
        if metric in ("mean_evaluations", "mean_restarts"):
            row |= estimate(value for part in parts for value in part[metric.removeprefix("mean_")])
        elif metric not in ("expected_evaluations", "median_value"):
            row["low"], row["high"] = wilson(round(summary[metric] * count), count)
    return estimates
