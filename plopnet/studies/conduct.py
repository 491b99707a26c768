"""Carrying out a study: its cells, its tables and its runs."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from plopnet import progress
from plopnet.errors import PlopnetError
from plopnet.runs.names import Place, workspace_path
from plopnet.studies.cells import Cell, Store
from plopnet.studies.executors import run_here, run_on
from plopnet.studies.plans import PAPERS, Plan, plan_of
from plopnet.studies.results import RECORD, Study, read_record, save_study, study_folder
from plopnet.studies.study_file import is_study_file, read_study_file

_SWITCHES = ("keep", "quick", "measures", "minimize", "confidence", "known_bins")
_ARRANGEMENTS = ("workspace", "scheduler", "replace", "load", "uri")  # not for a file to decide


def conduct(given: Any, options: dict[str, Any]) -> Study:
    sources = given if isinstance(given, list) else [given]
    options = {name: value for name, value in options.items() if value is not None}
    if files := list(filter(is_study_file, sources)):
        if len(sources) > 1:
            raise PlopnetError(f"{files[0]} is a whole study. Give it alone.")
        sources, stated = read_study_file(Path(files[0]).expanduser())
        for name in stated.keys() & _ARRANGEMENTS:
            raise PlopnetError(f"{files[0]} cannot set {name}. Give --{name} with the command instead.")
        options = stated | options
    for name in options.keys() & _SWITCHES:
        values = options[name] if isinstance(options[name], list | tuple) else [options[name]]
        if not all(value in (True, False) for value in values):
            raise PlopnetError(f"{name} cannot be {options[name]!r}. Use true or false, without quotes.")
    return _conduct(sources, **options)


def _conduct(
    sources: list[Any],
    /,
    name: str | None = None,
    workspace: Place = None,
    scheduler: Any = None,
    replace: bool = False,
    keep: bool = False,
    load: bool = False,
    uri: str | None = None,
    **options: Any,
) -> Study:
    plan, root = plan_of(sources, options), workspace_path(workspace).absolute()
    folder = study_folder(plan.name if name is None else str(name), root)
    if (keep or load) and plan.kind != "runs":
        raise PlopnetError("Only a grid of runs has runs to keep or load. Leave --keep and --load out.")
    if uri and not load:
        raise PlopnetError("--uri is where --load puts the runs. Add --load, or leave --uri out.")
    store = Store(folder / "cells", run_here if scheduler is None else partial(run_on, scheduler), replace)
    earlier, keys = read_record(folder), set[str]()

    def compute(cells: Sequence[Cell]) -> list[Any]:
        if earlier and not keys:
            _make_way(folder, earlier, plan, cells, replace)
        keys.update(cell.key for cell in cells)
        return store.compute(cells)

    kept = {"workspace": root, "study": folder.name} if keep or load else None
    tables = plan.tables(compute, **({"keep": kept} if plan.kind == "runs" else {}))
    facts = {"kind": plan.kind, "title": plan.title, "settings": plan.settings, "cells": sorted(keys)}
    study = save_study(folder, facts, tables)
    if load:
        _load(study, root, uri)
    return study


def _make_way(
    folder: Path, earlier: dict[str, Any], plan: Plan, cells: Sequence[Cell], replace: bool
) -> None:
    """A study may grow or shrink under its name. One that has nothing in common with it is another."""
    if earlier["kind"] != plan.kind:
        raise PlopnetError(f"The study {folder.name!r} is of another kind. Choose another --name.")
    if replace:  # so that an interrupted replacement resumes, and never meets an old cell
        for key in earlier["cells"]:
            (folder / "cells" / f"{Path(key).name}.json").unlink(missing_ok=True)
        (folder / RECORD).unlink(missing_ok=True)
    elif plan.kind not in PAPERS and not set(earlier["cells"]) & {cell.key for cell in cells}:
        raise PlopnetError(
            f"The study {folder.name!r} was made from other inputs or options. "
            "Use --replace, or another --name."
        )


def _load(study: Study, workspace: Path, uri: str | None) -> None:
    from plopnet.queries.database import connect
    from plopnet.runs.workspace import open_run

    names = study.table("runs")["run"].to_pylist()
    with connect(uri) as database, progress.task("Loading runs", len(names)) as advance:
        for name in names:
            database.load(open_run(name, workspace))
            advance(1)
