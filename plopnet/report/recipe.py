"""How to make a run again. Files go by their names alone, as their folders are the author's own business."""

import re
import shlex
from pathlib import PureWindowsPath
from typing import Any

from plopnet.runs.options import Options
from plopnet.runs.run import Run

IN_MEMORY = "points in memory"


def is_file(run: Run) -> bool:
    """Whether the source is a table on disk, whose hash the manifest holds."""
    return "sample" not in run.summary and run.manifest["source"] != IN_MEMORY


def source_of(run: Run) -> str:
    source = run.manifest["source"]
    if is_file(run):
        return PureWindowsPath(source).name  # which parts at either kind of slash
    return re.sub(r"(?<=:).*[/\\]", "", source, count=1)


def recipe(run: Run) -> str:
    """A command, or a Python call for a source that only a program can supply."""
    options = Options.of(run.manifest["options"]).changed()
    if run.manifest["source"] != IN_MEMORY and "space" not in options:
        flags = [flag for name, value in options.items() for flag in _flags(name, value)]
        source = source_of(run)
        return shlex.join(
            [
                "plopnet",
                "analyze",
                f"./{source}" if source.startswith("-") else source,
                *flags,
                *_flags("name", run.name),
            ]
        )
    given = (
        "data" if "space" not in options else run.manifest["source"].strip("<>").replace("lambda", "function")
    )
    arguments = [f"{name}={value!r}" for name, value in (options | {"name": run.name}).items()]
    return f"plopnet.analyze({', '.join([given, *arguments])})"


def _flags(name: str, value: Any) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if isinstance(value, list):
        return [part for item in value for part in _flags(name, item)]
    if value is False:
        return {"minimize": ["--maximize"], "confidence": ["--no-confidence"]}.get(name, [])
    return [flag] if value is True else [flag, str(value)]
