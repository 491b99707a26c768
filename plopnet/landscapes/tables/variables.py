"""Points from a column per variable, each a category, ordered levels or a real number."""

import dataclasses
import math
import re
from dataclasses import dataclass

import numpy as np

from plopnet.arrays import Array
from plopnet.arrow import number_texts
from plopnet.errors import PlopnetError
from plopnet.landscapes.spaces.mixed import CATEGORY, ORDERED, REAL, Mixed, Variable
from plopnet.landscapes.tables.columns import Column, Levels, brief
from plopnet.landscapes.tables.numbers import says_nothing
from plopnet.landscapes.tables.rows import count_distinct
from plopnet.landscapes.tables.strings import stack

MAX_LEVELS = 65_536
FEW_LEVELS = 32  # a number with no more distinct values is ordered levels, if they come round again
VERY_FEW_LEVELS = 10  # and with no more than this, always
CELLS_PER_POINT = 4  # so is any number in a grid that is at least this well filled


@dataclass(frozen=True)
class _Reading:
    variable: Variable
    codes: Array
    numbers: Array | None = None  # the levels of a number, without the blank

    @property
    def count(self) -> int:
        return len(self.variable.labels) + (0 if self.numbers is None else len(self.numbers))


def read_variables(columns: list[Column], categorical: set[Column]) -> tuple[Mixed, Array]:
    readings = [_read(column, column in categorical) for column in columns]
    few = _most_levels(readings)
    readings = [
        _as_levels(each) if each.numbers is not None and each.count <= few else each for each in readings
    ]
    space = Mixed(tuple(each.variable for each in readings))
    span, reals = space.real_span, [each for each in readings if each.numbers is not None]
    places = [each.codes if each.numbers is None else _ranks(each, span) for each in readings]
    shown = [np.append(np.asarray(each.numbers), np.inf)[each.codes] for each in reals]
    return space, stack(places + shown, space.dtype)


def _most_levels(readings: list[_Reading]) -> int:
    """The most distinct values that a number of this table can have and still be ordered levels."""
    counts = [each.count for each in readings]
    if max(counts) <= VERY_FEW_LEVELS or len(counts) == 1:
        return MAX_LEVELS
    points = count_distinct([each.codes for each in readings])
    is_grid = math.prod(counts) <= CELLS_PER_POINT * points
    return max(VERY_FEW_LEVELS, min(MAX_LEVELS if is_grid else FEW_LEVELS, points // 2))


def _read(column: Column, categorical: bool) -> _Reading:
    """Numbers come back as real, as what they are depends on the other columns too."""
    if column.order and not categorical:
        return _ordered(column)
    if not column.numeric:
        return _category(column.name, column.labels)
    if categorical and column.strays:
        return _category(column.name, column.labels)
    if column.strays:
        return _with_words(column)
    reading = _number(column, column.levels, "")
    return _as_levels(reading, CATEGORY) if categorical else reading


def _number(column: Column, levels: Levels, blank_label: str) -> _Reading:
    values = np.asarray(levels.values)
    blank = bool(np.isnan(values[-1]))
    variable = Variable(column.name, REAL, (blank_label,) * blank, blank)
    if np.isinf(values).any() and len(values) > VERY_FEW_LEVELS:
        raise column.fault(np.isinf(column.numbers), "which is no finite number. Correct or empty that cell.")
    return _Reading(variable, levels.codes, values[: len(values) - blank])


def _with_words(column: Column) -> _Reading:
    """A word among numbers, such as auto, is a level of its own. One with digits is a mistyped number."""
    if any(re.search(r"\d", word) for word in column.strays):
        column.only_numbers()
    if len({word.casefold() for word in column.strays}) > 1 or any(map(says_nothing, column.labels.values)):
        if column.distinct > FEW_LEVELS:
            column.only_numbers()
        return _category(column.name, column.labels)
    return _number(column, Column(column.name, column.numbers).levels, min(column.strays))


def _as_levels(reading: _Reading, kind: str = ORDERED) -> _Reading:
    _check_levels(reading.variable.name, reading.count)
    labels = (*number_texts(np.asarray(reading.numbers)).to_pylist(), *reading.variable.labels)
    return _Reading(dataclasses.replace(reading.variable, kind=kind, labels=labels), reading.codes)


def _category(name: str, levels: Levels) -> _Reading:
    """Adam and adam are one label. Single letters keep their case, which tells alleles apart."""
    _check_levels(name, len(levels.values))
    keys = [label.casefold().removesuffix(".") if len(label) > 1 else label for label in levels.values]
    spelling = dict(zip(keys[::-1], levels.values[::-1], strict=True))
    places = {key: place for place, key in enumerate(sorted(spelling))}
    labels = tuple(spelling[key] for key in places)
    return _Reading(Variable(name, CATEGORY, labels), np.array([places[key] for key in keys])[levels.codes])


def _ordered(column: Column) -> _Reading:
    places = {label.casefold(): place for place, label in enumerate(column.order)}
    blank = "" in column.labels.values and "" not in places
    places |= {"": len(column.order)} if blank else {}
    _check_levels(column.name, len(places))
    for label in column.labels.values:
        if label.casefold() not in places:
            raise PlopnetError(f"Column {column.name!r} holds {brief(label)}. Add it to --ordered.")
    codes = np.array([places[label.casefold()] for label in column.labels.values])[column.labels.codes]
    used, codes = np.unique(codes, return_inverse=True)
    labels = tuple((*column.order, "")[place] for place in used)
    return _Reading(Variable(column.name, ORDERED, labels, blank), codes)


def _ranks(reading: _Reading, span: float) -> Array:
    count = len(np.asarray(reading.numbers))
    return np.where(reading.codes == count, -1.0, reading.codes * (span / max(count - 1, 1)))


def _check_levels(name: str, count: int) -> None:
    if count > MAX_LEVELS:
        raise PlopnetError(
            f"Column {name!r} has {count:,} levels, over the limit of {MAX_LEVELS:,}. Use --ignore."
        )
