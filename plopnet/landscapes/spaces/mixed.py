"""Settings of several variables: categories, ordered levels and real numbers, any of which may be blank."""

import csv
import math
from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plopnet.arrays import Array, Ids
from plopnet.arrow import number_texts, text_array, to_arrow
from plopnet.errors import PlopnetError, unknown
from plopnet.landscapes.spaces.base import Index, Space

CATEGORY, ORDERED, REAL = "categorical", "ordered", "real"


@dataclass(frozen=True)
class Variable:
    name: str
    kind: str
    labels: tuple[str, ...] = ()  # of the levels, in their order; a real variable has only a blank's
    blank: bool = False  # whether the last label lies outside the order, one step from every value

    @property
    def ordered(self) -> int:
        """How many of its levels lie in a line."""
        return len(self.labels) - self.blank if self.kind == ORDERED else 0

    @property
    def steps(self) -> int:
        """The distance between its farthest levels."""
        return max(1, self.ordered - 1)

    def value(self, text: str) -> float:
        """The code of a level, or a real number with infinity for a blank."""
        for same in (str, str.casefold, _as_number):
            if same(text) is not None and same(text) in (spelt := [same(label) for label in self.labels]):
                return math.inf if self.kind == REAL else spelt.index(same(text))
        if self.kind != REAL:
            raise unknown(f"level of {self.name!r} called", text, map(repr, self.labels))
        number = _as_number(text)
        if number is None:
            raise PlopnetError(f"{self.name!r} cannot be {text!r}. Give a number.")
        return number


@dataclass(frozen=True)
class Mixed(Space):
    """Distance adds up over the variables.

    A point holds each variable's level. Where some are real, it is float64: those hold their scaled rank in
    the table (-1 for a blank), and their own values (infinity for a blank) follow, only to be shown.
    """

    kind = "mixed"
    variables: tuple[Variable, ...]

    @classmethod
    def restore(cls, fields: dict[str, Any]) -> Self:
        return cls(
            tuple(Variable(**each | {"labels": tuple(each["labels"])}) for each in fields["variables"])
        )

    @property
    def discrete(self) -> bool:
        return all(variable.kind != REAL for variable in self.variables)

    @property
    def levels(self) -> Ids:
        return np.array([len(variable.labels) for variable in self.variables], np.int32)

    @property
    def size(self) -> int | None:
        return math.prod(self.levels.tolist()) if self.discrete else None

    @property
    def dtype(self) -> type:
        if not self.discrete:
            return np.float64
        return np.uint8 if self.levels.max() <= 256 else np.uint16

    @property
    def real_span(self) -> float:
        """The distance across a real variable: that across the average other, so that none dominates."""
        return float(np.mean([each.steps for each in self.variables if each.kind != REAL] or [1]))

    def __str__(self) -> str:
        kinds = Counter(variable.kind for variable in self.variables)
        return "variables: " + ", ".join(
            f"{kinds[each]} {each}" for each in (CATEGORY, ORDERED, REAL) if kinds[each]
        )

    def format(self, points: Array) -> pa.Array:
        parts = []
        for variable, column in zip(self.variables, self._shown, strict=True):
            values, start = points[:, column], f"{variable.name}="
            settings = text_array(_quoted(start + label) for label in variable.labels or [""])
            if variable.kind == REAL:
                quote = '"' * (_quoted(start) != start)
                left, right, nothing = text_array([_quoted(start).removesuffix(quote), quote, ""])
                numbers = pc.binary_join_element_wise(left, number_texts(values), right, nothing)
                parts.append(pc.if_else(to_arrow(np.isinf(values)), settings[0], numbers))
            else:
                parts.append(settings.take(to_arrow(values.astype(np.int32))))
        return pc.binary_join_element_wise(*parts, text_array([", "])[0])

    def parse(self, text: str) -> Array:
        """Settings as name=value in any order, or the values alone. Ranks are the table's, so stay 0."""
        words = [word.strip() for word in next(csv.reader([text.strip()], skipinitialspace=True), [])]
        if len(words) == 1 < len(self.variables):
            words = text.split()
        if len(words) != len(self.variables):
            names = ", ".join(f"{variable.name}=…" for variable in self.variables[:12])
            raise PlopnetError(f"{text!r} does not set {len(self.variables)} variables. Write it as {names}.")
        point: Array = np.zeros(max(self._shown) + 1, self.dtype)
        for variable, column, word in zip(self.variables, self._shown, words, strict=True):
            point[column] = variable.value(_setting(variable.name, words, word))
        return point

    def keys(self, points: Array) -> Array:
        if self.size is None or self.size >= 2**63:  # by ranks alone, so that ties fall alike in any units
            return super().keys(points[:, : len(self.variables)])
        from plopnet.compute.codes import encode

        return encode(points, self.levels)

    def index(self, points: Array) -> Index:
        from plopnet.landscapes.spaces.mixed_index import mixed_index

        return mixed_index(self, points)

    def moves(self, point: Array) -> Array:
        changes = [
            (column, level)
            for column, variable in enumerate(self.variables)
            for level in _next_levels(variable, int(point[column]))
        ]
        columns, levels = np.array(changes, np.int64).reshape(-1, 2).T
        neighbours = np.tile(point, (len(changes), 1))
        neighbours[np.arange(len(changes)), columns] = levels
        return neighbours

    @property
    def _shown(self) -> list[int]:
        """For each variable, the column of a point from which its text is made."""
        extra = iter(range(len(self.variables), 2 * len(self.variables)))
        return [next(extra) if each.kind == REAL else column for column, each in enumerate(self.variables)]


def _next_levels(variable: Variable, level: int) -> list[int]:
    if level >= variable.ordered:
        return [other for other in range(len(variable.labels)) if other != level]
    beside = [other for other in (level - 1, level + 1) if 0 <= other < variable.ordered]
    return beside + [variable.ordered] * variable.blank


def _setting(name: str, words: list[str], placed: str) -> str:
    """The value given under a name, or else the word in the variable's own place."""
    for same in (str, str.casefold):
        for word in words:
            if same(word[: len(name)]) == same(name) and (rest := word[len(name) :].lstrip()).startswith("="):
                return rest[1:].strip()
    return placed


def _quoted(setting: str) -> str:
    return '"' + setting.replace('"', '""') + '"' if set(setting) & set(',"\r\n') else setting


def _as_number(text: str) -> float | None:
    text = {"false": "0", "true": "1"}.get(text.lower(), text)
    try:
        return float(text) + 0.0 if math.isfinite(float(text)) else None
    except ValueError:
        return None
