"""A grid of an optimiser's trials. A cell runs a few of them, so a large count spreads and resumes."""

import math
from dataclasses import dataclass
from typing import Any

from plopnet import search
from plopnet.compute.parallel import spans
from plopnet.search.api import MAX_TRIALS
from plopnet.search.options import whole_number
from plopnet.search.plan import PRECISION, Plan
from plopnet.search.success import wilson
from plopnet.studies.cells import Cell, Compute
from plopnet.studies.grid import Grid, Group, check_count
from plopnet.studies.means import estimate
from plopnet.studies.parcels import Parcel
from plopnet.studies.results import Titled

TRIALS = 100
TRIALS_PER_CELL = 25

Row = dict[str, Any]


@dataclass(frozen=True)
class _Batch:
    """The trials of one combination and one seed."""

    group: Group
    seed: int
    parts: list[Row]  # what each of its cells gave

    @property
    def parcel(self) -> Parcel:
        return self.group.instances[self.seed]

    def column(self, name: str) -> list[Any]:
        return [value for part in self.parts for value in part[name]]


def tables(compute: Compute, grid: Grid) -> list[Titled]:
    batches = _run(compute, grid)
    summaries, seeds = _summaries(batches), len(grid.groups[0].instances)
    means = []
    for start, stop in spans(len(batches), seeds):
        found = (
            _over_seeds(summaries[start:stop])
            if seeds > 1
            else _over_trials(summaries[start], batches[start])
        )
        means += [{**batches[start].group.labels, "metric": metric, **row} for metric, row in found.items()]
    return [
        Titled.of_rows(
            "means", f"Means over the {'seeds' if seeds > 1 else 'trials'}, with 95% intervals", means
        ),
        Titled.of_rows("runs", "The summary of each set of trials", summaries),
    ]


def _run(compute: Compute, grid: Grid) -> list[_Batch]:
    places = [(group, seed) for group in grid.groups for seed in group.instances]
    check_count(sum(math.ceil(_count(group) / TRIALS_PER_CELL) for group, _ in places))
    for group in grid.groups:  # refuse a mistake before any cell has run
        Plan.of(group.first.source, **_options(group))
    cells = [_cells(group, seed) for group, seed in places]
    results = iter(compute([cell for own in cells for cell in own]))
    return [_Batch(*place, [next(results) for _ in own]) for place, own in zip(places, cells, strict=True)]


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


def _summaries(batches: list[_Batch]) -> list[Row]:
    """Where an optimum is unknown, all combinations are held to the best value that any of them reached."""
    reached: dict[str, list[float]] = {}
    for batch in batches:
        reached.setdefault(batch.parcel.digest, []).extend(batch.column("value"))
    ranges = {digest: (min(values), max(values)) for digest, values in reached.items()}
    return [_summary(batch, *ranges[batch.parcel.digest]) for batch in batches]


def _summary(batch: _Batch, least: float, most: float) -> Row:
    options: Row = _options(batch.group) | {"seed": batch.seed}
    plan = Plan.of(batch.parcel.source, **options)
    if plan.target is None:
        best = least if plan.problem.minimize else most
        margin = 0 if plan.problem.space.discrete else PRECISION * max(1.0, abs(best))
        options["target"] = best + plan.sign * margin
    summary = search.summarise_trials(plan.problem, parts=batch.parts, **options)
    shares, labels = summary.pop("funnel_shares") or {}, batch.group.labels
    del summary["problem"]
    return labels | summary | labels | ({"optimal_funnel": shares["optimal"]} if len(shares) > 1 else {})


def _over_seeds(summaries: list[Row]) -> dict[str, Row]:
    rates = ("success_rate", "optimal_funnel", "out_of_budget")
    others = ("expected_evaluations", "mean_evaluations", "mean_restarts", "median_value")
    return {
        metric: estimate((summary[metric] for summary in summaries), share=metric in rates)
        for metric in (*rates, *others)
        if metric in summaries[0]
    }


def _over_trials(summary: Row, batch: _Batch) -> dict[str, Row]:
    """A rate gets Wilson's interval. A ratio of sums and a median get none."""
    count, estimates = summary["trials"], _over_seeds([summary])
    for metric, row in estimates.items():
        row["n"] = count
        if metric in ("mean_evaluations", "mean_restarts"):
            row |= estimate(batch.column(metric.removeprefix("mean_")))
        elif metric not in ("expected_evaluations", "median_value"):
            row["low"], row["high"] = wilson(round(summary[metric] * count), count)
    return estimates
