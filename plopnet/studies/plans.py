"""From what the user asks for to a plan: a paper's experiments, or a grid."""

import importlib
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any

from plopnet.errors import PlopnetError, flag_of, unknown
from plopnet.runs.folder import digest_of
from plopnet.runs.options import Options
from plopnet.search.options import SearchOptions
from plopnet.studies import run_grid, trial_grid
from plopnet.studies.grid import Grid, expand, seeds_of
from plopnet.studies.results import Titled

# Per paper, the module that has its TITLE and `tables(compute, **settings)`. Its namesake in `report` draws.
PAPERS = {"khor-2012": "khor", "lunacek-2008": "lunacek"}
RUN_SEEDS = 10

_LIKE_A_PAPER = re.compile(r"(khor|lunacek)[\w-]*", re.IGNORECASE)
_SEARCH_ONLY = {"trials", *(field.name for field in fields(SearchOptions))} - {"budget", "seed"}
_RUNS_ONLY = {*Options().describe(), *run_grid.EXTRAS} - {"budget", "seed", "space", "minimize"}


@dataclass(frozen=True)
class Plan:
    kind: str
    name: str
    title: str
    settings: dict[str, Any]
    tables: Callable[..., list[Titled]]


def plan_of(sources: list[Any], options: dict[str, Any]) -> Plan:
    papers = [source for source in sources if isinstance(source, str) and source.lower() in PAPERS]
    if papers and len(sources) > 1:
        raise PlopnetError(f"{papers[0]} is a whole study. Give it alone.")
    return _paper(papers[0].lower(), options) if papers else _grid(sources, options)


def _paper(name: str, options: dict[str, Any]) -> Plan:
    module = importlib.import_module(f"plopnet.studies.{PAPERS[name]}")
    defaults = {key: value.default for key, value in inspect.signature(module.tables).parameters.items()}
    del defaults["compute"]
    settings = dict(defaults)
    for key, value in options.items():
        if key not in defaults:
            takes = ", ".join(map(flag_of, defaults))
            raise PlopnetError(f"{name} has no use for {flag_of(key)}. It takes {takes}.")
        settings[key] = value[0] if isinstance(value, list) and len(value) == 1 else value
    # Another number of repeats refines the same study, while another size is another one.
    sizes = [f"{key}{settings[key]}" for key in ("n", "size") if settings.get(key) != defaults.get(key)]
    return Plan(name, "-".join([name, *sizes]), module.TITLE, settings, partial(module.tables, **settings))


def _grid(given: list[Any], options: dict[str, Any]) -> Plan:
    searching, options = bool(_SEARCH_ONLY & options.keys()), dict(options)
    if searching and (foreign := sorted(options.keys() & _RUNS_ONLY)):
        raise PlopnetError(f"{flag_of(foreign[0])} is for a grid of runs, not of trials. Leave it out.")
    seeds = seeds_of(options.pop("seeds", 1 if searching else RUN_SEEDS), options.pop("seed", None))
    grid = Grid.of(_sources(given), options, seeds, searching)
    kind, module = ("trials", trial_grid) if searching else ("runs", run_grid)
    return Plan(
        kind, _name(grid), f"A grid of {kind}", _settings(grid, seeds), partial(module.tables, grid=grid)
    )


def _sources(given: list[Any]) -> list[Any]:
    if not given:
        raise PlopnetError(
            f"A study needs a source. Give a table, a problem, a TOML file or {' or '.join(PAPERS)}."
        )
    for source in given:
        if isinstance(source, str) and _LIKE_A_PAPER.fullmatch(source) and not Path(source).exists():
            raise unknown("built-in study", source, PAPERS)
    return [source for pattern in given for source in expand(pattern)]


def _name(grid: Grid) -> str:
    """It leaves out the numbers of seeds and trials, so that raising one extends the same study."""
    identity = [[group.first.digest, group.settings | {"trials": None}] for group in grid.groups]
    words = re.findall(r"[A-Za-z0-9][A-Za-z0-9-]*", Path(grid.groups[0].first.label).name) or ["study"]
    return f"{words[0][:30]}-{digest_of(identity)[:8]}"


def _settings(grid: Grid, seeds: list[int]) -> dict[str, Any]:
    taken: dict[str, dict[str, Any]] = {}
    for group in grid.groups:
        for key, value in {"sources": group.labels["source"], **group.settings}.items():
            taken.setdefault(key, {})[repr(value)] = value
    axes = {key: list(values.values()) for key, values in taken.items()}
    return {key: values if values[1:] else values[0] for key, values in axes.items()} | {"seeds": len(seeds)}
