"""Points in the form that makes their differences easiest to see."""

import csv
import re
from typing import Any

import numpy as np

from plopnet.arrays import Floats
from plopnet.landscapes.spaces.mixed import CATEGORY
from plopnet.report.page import CELL_WIDTH, Column
from plopnet.runs import wording
from plopnet.runs.run import Run

MAX_VARIABLES = 7  # that get a column each
LONG_SEQUENCE = 34


def point_label(run: Run, point: str, width: int) -> str:
    """For a figure. Settings go without their names, which the table of PLOPs gives."""
    return wording.point(", ".join(_settings(run, point)) if _variables(run) else _concise(run, point), width)


def point_columns(run: Run, heading: str, points: list[str]) -> list[Column]:
    if not _variables(run):
        return [
            Column.of(heading, [wording.point(_concise(run, point), CELL_WIDTH) for point in points], "point")
        ]
    values = zip(*(_settings(run, point) for point in points), strict=True)
    return [
        Column.of(wording.shortened(name, 24), [wording.point(value, 24) for value in column], "setting")
        for name, column in zip(_variables(run), values, strict=True)
    ]


def plane_axes(run: Run) -> list[str]:
    """The names of a point's two numbers; none unless that is what a point is."""
    space = run.manifest["space"]
    if space["kind"] == "vectors" and len(space["lower"]) == 2:
        return ["First coordinate", "Second coordinate"]
    variables = space.get("variables", [])
    if len(variables) == 2 and all(map(_is_number, variables)):
        return [wording.shortened(each["name"], 40) for each in variables]
    return []


def _is_number(variable: dict[str, Any]) -> bool:
    """Levels may be words, or include a blank."""
    return variable["kind"] != CATEGORY and all(
        re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", label) for label in variable["labels"]
    )


def plane_coordinates(run: Run, points: list[str]) -> Floats:
    values = [_settings(run, point) if _variables(run) else point.strip("()").split(",") for point in points]
    return np.array(values, np.float64).reshape(-1, 2)


def _variables(run: Run) -> list[str]:
    variables = run.manifest["space"].get("variables", [])
    return [variable["name"] for variable in variables] if len(variables) <= MAX_VARIABLES else []


def _settings(run: Run, point: str) -> list[str]:
    words = next(csv.reader([point], skipinitialspace=True))
    return [word.partition(f"{name.lstrip()}=")[2] for name, word in zip(_variables(run), words, strict=True)]


def _concise(run: Run, point: str) -> str:
    """A long sequence as its changes from the best one, where that is shorter."""
    best = run.summary["best_point"]
    if point == best or not (len(point) == len(best) > LONG_SEQUENCE and (point + best).isalpha()):
        return point
    changes = [
        f"{old}{site}{new}" for site, (old, new) in enumerate(zip(best, point, strict=True), 1) if old != new
    ]
    return min(point, f"#1 with {' '.join(changes)}", key=len)
