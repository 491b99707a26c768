"""From a table's source to a sample, with an account of what was chosen on the way."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from plopnet import progress
from plopnet.arrays import Array, Floats, offsets_of
from plopnet.errors import PlopnetError
from plopnet.landscapes.sample import MAX_POINTS, Sample
from plopnet.landscapes.spaces import Space
from plopnet.landscapes.spaces.mixed import Mixed
from plopnet.landscapes.tables import names, roles
from plopnet.landscapes.tables.columns import Column, Table, listed
from plopnet.landscapes.tables.files import read_file
from plopnet.landscapes.tables.objects import read_object
from plopnet.landscapes.tables.options import TableOptions
from plopnet.landscapes.tables.points import read_points
from plopnet.landscapes.tables.rows import Replicates, means_of


def read(source: Any, options: TableOptions, minimize: bool | None) -> Sample:
    table = _table(source, options)
    outcomes = roles.fitness_columns(table, options)
    minimize = _direction(outcomes[0], options.kind) if minimize is None else bool(minimize)
    fitness = _fitness(outcomes, minimize)
    columns, fitness, left_out = _measured(table.columns, fitness, outcomes)
    chosen = roles.point_columns(columns, outcomes, table.paired, options)
    space, points = read_points(chosen, options)
    used = {column.name for column in (*chosen, *outcomes)}
    facts = {
        "point_columns": [column.name for column in chosen],
        **_kinds(space),
        "fitness_column": ", ".join(column.name for column in outcomes),
        **_unless_empty(ignored_columns=[each.name for each in columns if each.name not in used]),
        "rows": len(fitness) + left_out,
        "rows_without_fitness": left_out,
        "replicates_averaged": 0,
    }
    if replicates := Replicates.find(space.keys(points), fitness):
        roles.check_replicates(replicates, chosen, [each.name for each in outcomes], columns, options)
        facts["replicates_averaged"] = len(fitness) - len(replicates.starts)
        points, fitness = points[replicates.firsts], replicates.means(fitness)
    return Sample(space, points, fitness + 0.0, minimize, facts=facts)  # the sum turns -0.0 into 0.0


def _table(source: Any, options: TableOptions) -> Table:
    if isinstance(source, str | os.PathLike):
        table, label = read_file(Path(source), options), os.fspath(source)
    else:
        table, label = read_object(source, options.decimal), "The table"
    rows = len(table.columns[0]) if table.columns else 0
    if rows == 0:
        raise PlopnetError(f"{label} has no rows of data. Give a row for each point, with its fitness.")
    if len(table.columns) == 1:
        raise PlopnetError(
            f"{label} has one column. Give the points and their fitness in columns of their own."
        )
    if rows > MAX_POINTS:
        raise PlopnetError(f"{label} has {rows:,} rows. Give at most {MAX_POINTS:,}.")
    return table


def _direction(column: Column, kind: str | None) -> bool:
    is_length = kind == "tours" and names.says(column.name, "(.* )?(length|distance)")
    minimize = is_length or names.lower_is_better(column.name)
    if minimize:
        progress.note(
            f"Minimising {column.name!r}, as its name suggests. Use --maximize if higher is better."
        )
    return minimize


def _fitness(columns: list[Column], minimize: bool) -> Floats:
    """NaN where a row has none. The worst infinity is how failed evaluations are often recorded."""
    for column in columns:
        if (best := column.only_numbers() == (-np.inf if minimize else np.inf)).any():
            raise column.fault(
                best, "which would be the best fitness. Give a finite number, or empty that cell."
            )
    if len(columns) == 1:
        return columns[0].numbers
    values = np.sort(np.column_stack([column.numbers for column in columns]), axis=1)
    counts = np.isfinite(values).sum(axis=1)
    means = np.full(len(values), np.nan)
    means[counts > 0] = means_of(values[np.isfinite(values)], offsets_of(counts[counts > 0])[:-1])
    return means


def _measured(
    columns: list[Column], fitness: Floats, outcomes: list[Column]
) -> tuple[list[Column], Floats, int]:
    """The rows that have a fitness, and how many others hold anything at all."""
    kept = np.isfinite(fitness)
    if kept.all():
        return columns, fitness, 0
    if not kept.any():
        raise PlopnetError(
            f"No row has a number under {listed(outcomes)}. Name another column with --fitness."
        )
    empty: Array = np.logical_and.reduce([column.take(~kept).blank for column in columns])
    return [column.take(kept) for column in columns], fitness[kept], int(np.count_nonzero(~empty))


def _kinds(space: Space) -> dict[str, list[str]]:
    kinds: dict[str, list[str]] = {}
    for variable in space.variables if isinstance(space, Mixed) else ():
        kinds.setdefault(f"{variable.kind}_columns", []).append(variable.name)
    return dict(sorted(kinds.items()))


def _unless_empty(**lists: list[str]) -> dict[str, list[str]]:
    return {name: values for name, values in lists.items() if values}
