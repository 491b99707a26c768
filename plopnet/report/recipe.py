"""How to make a run again. Files go by name alone, as their folders are the author's own business."""

import re
import shlex
from pathlib import PureWindowsPath
from typing import Any

from plopnet.errors import flag_of
from plopnet.runs.options import Options
from plopnet.runs.run import Run

_NEGATIONS = {"minimize": ["--maximize"], "confidence": ["--no-confidence"]}


def is_file(run: Run) -> bool:
    """Whether the source is a table on disk, whose hash the manifest holds."""
    return "sample" not in run.summary and not _in_memory(run)


def source_of(run: Run) -> str:
    source = run.manifest["source"]
    if is_file(run):
        return PureWindowsPath(source).name  # which parts at either kind of slash
    return re.sub(r"(?<=:).*[/\\]", "", source, count=1)


def recipe(run: Run) -> str:
    """A command, or a Python call for a source that only a program can supply."""
    options, source = Options.of(run.manifest["options"]).changed() | {"name": run.name}, source_of(run)
    if _in_memory(run) or "space" in options:
        given = "data" if _in_memory(run) else source if source.isidentifier() else "function"
        return (
            f"plopnet.analyze({given}, {', '.join(f'{name}={value!r}' for name, value in options.items())})"
        )
    flags = [flag for name, value in options.items() for flag in _flags(name, value)]
    return shlex.join(["plopnet", "analyze", f"./{source}" if source.startswith("-") else source, *flags])


def _in_memory(run: Run) -> bool:
    return run.manifest["source"] == "points in memory" or run.manifest["source"].startswith("a sample of ")


def _flags(name: str, value: Any) -> list[str]:
    flag = flag_of(name)
    if isinstance(value, list):
        return [part for item in value for part in _flags(name, item)]
    if value is False:
        return _NEGATIONS.get(name, [])
    return [flag] if value is True else [flag, str(value)]
