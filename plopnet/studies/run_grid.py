"""A grid of runs: a cell for each, and the means of their summaries."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plopnet.analysis.edges import COMPUTED, table_of
from plopnet.errors import PlopnetError
from plopnet.runs.folder import MANIFEST
from plopnet.runs.options import Options
from plopnet.runs.pipeline import analyze
from plopnet.runs.run import Run
from plopnet.runs.sources import Source
from plopnet.studies import approximations
from plopnet.studies.cells import Cell, Compute
from plopnet.studies.grid import Grid, Group
from plopnet.studies.means import estimate
from plopnet.studies.parcels import Parcel
from plopnet.studies.results import Titled

EXTRAS = ("network", "measures", "approximation", "candidates")


@dataclass(frozen=True, kw_only=True)
class KeptCell(Cell):
    """Its run comes back with its result, and the client saves it."""

    workspace: Path
    study: str

    @property
    def run_name(self) -> str:
        assert self.cargo
        words = re.sub(r"[^\w.]+", "-", Path(self.cargo.label).name.replace("=", ""), flags=re.ASCII)
        return f"{self.study[:30]}-{words[-60:].strip('-')}-{self.key[:8]}"

    @property
    def arguments(self) -> dict[str, Any]:
        return self.inputs | {"keep": True}

    def receive(self, result: Any) -> Any:
        row, run = result
        run.save(self.workspace, self.run_name, replace=True)
        return row

    def stands(self, stored: Any) -> bool:
        return (self.workspace / self.run_name / MANIFEST).exists()


def tables(compute: Compute, grid: Grid, keep: dict[str, Any] | None) -> list[Titled]:
    """`keep` holds the workspace and the study's name, if the runs are to be saved."""
    for group in grid.groups:
        _check(group)
    places = [(group, seed) for group in grid.groups for seed in group.instances]
    cells = [_cell(group, seed, keep) for group, seed in places]
    results, rows = compute(cells), []
    for (group, seed), cell, result in zip(places, cells, results, strict=True):
        kept = {"run": cell.run_name} if isinstance(cell, KeptCell) else {}
        rows.append({**group.labels, "seed": seed, **kept} | result | group.labels)
    each = iter(results)
    means = [row for group in grid.groups for row in _means(group, [next(each) for _ in group.instances])]
    return [
        Titled.of_rows("means", "Means over the seeds, with 95% intervals", means),
        Titled.of_rows("runs", "Each run", rows),
    ]


def _check(group: Group) -> None:
    """Refuse a mistake before any cell has run."""
    settings = group.settings
    options = Options.of({name: value for name, value in settings.items() if name not in EXTRAS})
    Source(group.first.source, options)
    if "network" in settings:
        table_of(settings["network"])
        if settings["network"] not in COMPUTED[options.overlap]:
            raise PlopnetError(
                f"--network {settings['network']} needs more than --overlap {options.overlap}. Leave one out."
            )
    approximations.check(settings.get("approximation"), settings.get("candidates"))


def _cell(group: Group, seed: int, keep: dict[str, Any] | None) -> Cell:
    inputs, parcel = group.settings | {"seed": seed}, group.instances[seed]
    return KeptCell(analyse, inputs, parcel, **keep) if keep else Cell(analyse, inputs, parcel)


def analyse(parcel: Parcel, keep: bool = False, **settings: Any) -> Any:
    """One cell: a run's summary, and whichever further figures were asked for."""
    extras = {name: settings.pop(name) for name in EXTRAS if name in settings}
    run = analyze(parcel.source, **settings)
    row = {name: value for name, value in run.summary.items() if name not in ("name", "source", "advice")}
    row |= _further(run, settings["seed"], **extras)
    row = {name: value for name, value in row.items() if not isinstance(value, list | dict)}
    if not keep:
        return row
    del run.landscape  # it follows from the tables, and need not travel
    if parcel.is_table:  # a worker read a copy of the file
        run.manifest["source"] = run.manifest["summary"]["source"] = parcel.label
    return row, run


def _further(
    run: Run,
    seed: int,
    network: str | None = None,
    measures: bool = False,
    approximation: str | None = None,
    candidates: int = approximations.CANDIDATES,
) -> dict[str, Any]:
    row: dict[str, Any] = {}
    if network:
        row |= {f"network_{name}": value for name, value in run.network(network).items()}
    if measures:
        row |= run.measures()
    if approximation:
        row |= approximations.compare(run.landscape, approximation, seed, candidates)
    return row


def _means(group: Group, results: list[dict[str, Any]]) -> list[dict[str, Any]]:
    metrics = dict.fromkeys(
        name for result in results for name, value in result.items() if type(value) in (int, float)
    )
    return [
        {**group.labels, "metric": metric, **estimate(result.get(metric) for result in results)}
        for metric in metrics
    ]
