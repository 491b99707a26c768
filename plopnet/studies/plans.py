"""From what the user asks for to a plan: a paper's experiments, or a grid from options or a TOML file."""

import importlib
import inspect
import os
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any

from plopnet.errors import PlopnetError, unknown
from plopnet.runs.folder import digest_of
from plopnet.runs.options import Options
from plopnet.search.options import SearchOptions
from plopnet.studies import run_grid, trial_grid
from plopnet.studies.grid import Grid, expand, seeds_of
from plopnet.studies.results import Titled

# Per paper, the module that has its TITLE and `tables(compute, **settings)`. Its namesake in `report` draws.
PAPERS = {"khor-2012": "khor", "lunacek-2008": "lunacek"}
RUN_SEEDS = 10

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
            takes = ", ".join(map(_flag, defaults))
            raise PlopnetError(f"{name} has no use for {_flag(key)}. It takes {takes}.")
        settings[key] = value[0] if isinstance(value, list) and len(value) == 1 else value
    # Another number of repeats refines the same study, while another size is another one.
    sizes = [f"{key}{settings[key]}" for key in ("n", "size") if settings.get(key) != defaults.get(key)]
    return Plan(name, "-".join([name, *sizes]), module.TITLE, settings, partial(module.tables, **settings))


def _grid(given: list[Any], options: dict[str, Any]) -> Plan:
    sources = [source for pattern in given for source in expand(pattern)]
    if not sources:
        raise PlopnetError(
            f"A study needs a source. Give tables, problems, a TOML file, {' or '.join(PAPERS)}."
        )
    for source in sources:
        if (
            isinstance(source, str)
            and re.match(r"(khor|lunacek)[\w-]*$", source, re.I)
            and not Path(source).exists()
        ):
            raise unknown("built-in study", source, PAPERS)
    searching, options = bool(_SEARCH_ONLY & options.keys()), dict(options)
    seeds = seeds_of(options.pop("seeds", 1 if searching else RUN_SEEDS), options.pop("seed", None))
    for key in sorted(options.keys() & _RUNS_ONLY) if searching else ():
        raise PlopnetError(f"{_flag(key)} is for a grid of runs, and this is one of trials. Leave it out.")
    grid = Grid.of(sources, options, seeds, searching)
    labels = list(dict.fromkeys(group.labels["source"] for group in grid.groups))
    # The name leaves out the numbers of seeds and trials, so that raising one extends the same study.
    identity = [
        [group.instances[seeds[0]].digest, group.settings | {"trials": None}] for group in grid.groups
    ]
    name = (
        f"{re.findall(r'[A-Za-z0-9-]+', Path(labels[0]).name + ' study')[0][:30]}-{digest_of(identity)[:8]}"
    )
    used = dict.fromkeys(key for group in grid.groups for key in group.settings)
    values = {
        key: _distinct([group.settings[key] for group in grid.groups if key in group.settings])
        for key in used
    }
    settings = {"sources": labels, "seed": seeds[0], "seeds": len(seeds), **values}
    kind, module = ("trials", trial_grid) if searching else ("runs", run_grid)
    return Plan(kind, name, f"A grid of {kind}", settings, partial(module.tables, grid=grid))


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def _distinct(values: list[Any]) -> Any:
    found = list({repr(value): value for value in values}.values())
    return found if len(found) > 1 else found[0]


def is_study_file(source: Any) -> bool:
    return isinstance(source, str | os.PathLike) and os.fspath(source).lower().endswith(".toml")


def read_study_file(path: Path) -> tuple[list[Any], dict[str, Any]]:
    """A TOML file's sources, and its other keys as options. Its paths start from its own folder."""
    try:
        content = path.read_bytes()
        keys = tomllib.loads(
            content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        )
    except OSError as error:
        raise PlopnetError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except ValueError as error:
        raise PlopnetError(f"{path} is not valid TOML: {error}. Correct it.") from error
    options = {"name": path.stem} | {key.replace("-", "_"): value for key, value in keys.items()}
    for key, value in options.items():
        if isinstance(value, dict):
            raise PlopnetError(f"{path} has a section [{key}]. Put every key at the top, with no sections.")
    given = options.pop("sources", None) or options.pop("source", None)
    patterns = given if isinstance(given, list) else [given]
    if not all(isinstance(pattern, str) for pattern in patterns):
        raise PlopnetError(f'{path} names no sources. Add a line such as: sources = ["nk:n=12,k=4"]')
    return [_beside(path.parent, source) for pattern in patterns for source in expand(pattern)], options


def _beside(folder: Path, source: str) -> str:
    """The source with the file that it names, if any, taken from a folder."""
    for head in ("", source.partition(":")[0] + ":"):
        rest = source.removeprefix(head)
        files = (rest, rest.rpartition(":")[0], re.sub(r"(,\s*\w+\s*=[^,]*)+$", "", rest))
        if any(os.path.isfile(folder / file) for file in files):  # noqa: PTH113
            return f"{head}{folder / rest}"
    return source
