"""Symmetric travelling salesman instances, as Reinelt's "TSPLIB 95" defines them."""

import re
from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np

from plopnet import progress
from plopnet.arrays import Floats
from plopnet.compute.parallel import spans
from plopnet.landscapes.instances.lines import Lines
from plopnet.landscapes.spaces.permutations import MAX_LENGTH, Tours

ROWS_PER_CHUNK = 32
MAX_KEYWORDS = 100  # TSPLIB has under 20
COARSE = 10  # with no distance longer than this, rounding hides most differences
EARTH_RADIUS, PI = 6378.388, 3.141592  # the published optima depend on these very digits


def _nearest(lengths: Floats) -> Floats:
    return np.floor(lengths + 0.5)


def _squares(ones: Floats, others: Floats) -> Floats:
    return ((ones - others) ** 2).sum(axis=0)


def _geographical(ones: Floats, others: Floats) -> Floats:
    """Coordinates are degrees.minutes."""
    a, b = (PI * (np.trunc(x) + 5 * (x - np.trunc(x)) / 3) / 180 for x in (ones, others))
    across = np.cos(a[1] - b[1])
    cosine = ((1 + across) * np.cos(a[0] - b[0]) - (1 - across) * np.cos(a[0] + b[0])) / 2
    return np.floor(EARTH_RADIUS * np.arccos(np.clip(cosine, -1, 1)) + 1)


# Each takes two arrays whose first axis is the coordinate.
METRICS: dict[str, Callable[[Floats, Floats], Floats]] = {
    **dict.fromkeys(("EUC_2D", "EUC_3D"), lambda a, b: _nearest(np.sqrt(_squares(a, b)))),
    **dict.fromkeys(("MAN_2D", "MAN_3D"), lambda a, b: _nearest(np.abs(a - b).sum(axis=0))),
    **dict.fromkeys(("MAX_2D", "MAX_3D"), lambda a, b: _nearest(np.abs(a - b).max(axis=0))),
    "CEIL_2D": lambda a, b: np.ceil(np.sqrt(_squares(a, b))),
    "ATT": lambda a, b: np.ceil(np.sqrt(_squares(a, b) / 10)),
    "GEO": _geographical,
}

# Whether a layout fills the upper triangle row by row (or else the lower), and has the diagonal.
TRIANGLES = {
    f"{half}{diagonal}_{order}": ((half == "UPPER") == (order == "ROW"), bool(diagonal))
    for half in ("UPPER", "LOWER")
    for diagonal in ("", "_DIAG")
    for order in ("ROW", "COL")
}


class _Parts:
    """A file's `KEYWORD: value` lines, each with the lines of numbers that follow it."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self._rows: dict[str, int] = {}
        self._values: dict[str, str] = {}
        self._heads = np.flatnonzero(lines.match(r"^[^-+.\d]"))
        for row in self._heads[~lines.match("(?i)^COMMENT")[self._heads]][:MAX_KEYWORDS].tolist():
            keyword, *value = re.findall(r"[^\s:=,;]+", lines.line(row)[:200].upper()) or [""]
            if keyword in self._rows and keyword.endswith("_SECTION"):
                raise lines.error(f"{keyword} comes twice", row, "Keep one instance in a file.")
            self._rows[keyword], self._values[keyword] = row, "".join(value[:1])

    def __contains__(self, keyword: str) -> bool:
        return keyword in self._rows

    def row(self, keyword: str) -> int:
        if keyword not in self:
            raise self.lines.error(f"it has no {keyword}")
        return self._rows[keyword]

    def choice(self, keyword: str, choices: Collection[str]) -> str:
        row = self.row(keyword)
        if (value := self._values[keyword]) not in choices:
            raise self.lines.error(f"{keyword} is {value[:30]!r}", row, f"Use one of: {', '.join(choices)}.")
        return value

    def section(self, keyword: str) -> Lines:
        row = self.row(keyword)
        return self.lines[row + 1 : self._heads[self._heads > row].min(initial=len(self.lines))]

    @property
    def cities(self) -> int:
        row, text = self.row("DIMENSION"), self._values["DIMENSION"]
        if not re.fullmatch(r"\+?[0-9]+(\.[0-9]*)?(E\+?0?[0-9])?", text):
            raise self.lines.error(f"DIMENSION is {text[:30]!r}", row, "Give the number of cities.")
        return self.lines.count(float(text), row, "cities", Tours.shortest, MAX_LENGTH)


def read_tsplib(path: Path) -> Floats:
    """The symmetric matrix of distances, with zeros on its diagonal."""
    parts = _Parts(Lines.read(path, "TSPLIB"))
    if "TYPE" in parts:
        parts.choice("TYPE", ["TSP"])
    if "FIXED_EDGES_SECTION" in parts:
        row = parts.row("FIXED_EDGES_SECTION")
        raise parts.lines.error(
            "fixed edges are not supported", row, "Remove that section to allow all tours."
        )
    cities, kind = parts.cities, parts.choice("EDGE_WEIGHT_TYPE", ["EXPLICIT", *METRICS])
    distances = _explicit(parts, cities) if kind == "EXPLICIT" else _measured(parts, cities, kind)
    np.fill_diagonal(distances, 0)
    return distances


def _explicit(parts: _Parts, cities: int) -> Floats:
    layout = parts.choice("EDGE_WEIGHT_FORMAT", ["FULL_MATRIX", *TRIANGLES])
    lines = parts.section("EDGE_WEIGHT_SECTION")
    values = lines.numbers().values
    if layout == "FULL_MATRIX":
        lines.expect(len(values), cities**2, "distances")
        return _symmetric(lines, values.reshape(cities, cities).copy())
    upper, diagonal = TRIANGLES[layout]
    filled = np.tri(cities, k=diagonal - 1, dtype=bool)
    lines.expect(len(values), int(filled.sum()), "distances")
    half = np.zeros((cities, cities))
    half[filled.T if upper else filled] = values
    return half + half.T


def _symmetric(lines: Lines, matrix: Floats) -> Floats:
    if (unequal := matrix != matrix.T).any():
        one, other = divmod(int(unequal.argmax()), len(matrix))
        raise lines.error(
            f"the way from city {one + 1} to city {other + 1} differs from the way back",
            remedy="Give a symmetric instance, since a tour and its reversal are one point.",
        )
    return matrix


def _measured(parts: _Parts, cities: int, kind: str) -> Floats:
    places = _coordinates(parts.section("NODE_COORD_SECTION"), cities, 3 if kind.endswith("3D") else 2)
    distances = np.empty((cities, cities))
    for start, stop in spans(cities, ROWS_PER_CHUNK):
        distances[start:stop] = METRICS[kind](places[:, start:stop, None], places[:, None])
    if distances.max() < COARSE:
        progress.note(
            f"{kind} rounds distances to whole numbers, and all are below {COARSE}. Scale the coordinates up."
        )
    return distances


def _coordinates(lines: Lines, cities: int, dimension: int) -> Floats:
    """As [coordinate, city], with the cities in the order of their numbers."""
    rows = lines.numbers()
    if len(odd := np.flatnonzero(rows.lengths != dimension + 1)):
        raise lines.error(f"a city needs its number and {dimension} coordinates", odd[0])
    lines.expect(len(rows), cities, "cities")
    table = rows.values.reshape(cities, -1)
    order = np.argsort(table[:, 0], kind="stable")
    if len(repeats := order[1:][np.diff(table[order, 0]) == 0]):
        raise lines.error("an earlier city has the same number", repeats[0], "Give each city its own.")
    return np.ascontiguousarray(table[order, 1:].T)
