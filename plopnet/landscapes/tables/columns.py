"""A table's columns, each of which works out what its cells hold when first asked."""

import dataclasses
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plopnet.arrays import Array, Floats
from plopnet.arrow import number_texts, text_array, text_bytes, to_arrow, to_numpy
from plopnet.errors import PlopnetError
from plopnet.landscapes.tables.numbers import is_number, parse_numbers, says_nothing

MAX_COLUMNS = 20_000
EXAMPLES = 200
CACHED_BYTES = 2**18


@dataclass(frozen=True)
class Levels:
    """A column's distinct values in ascending order, and each row's place among them."""

    values: Array | list[str]  # numbers end with NaN if a cell is blank
    codes: Array


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Array | pa.Array  # numbers with NaN for a blank, or text as `tidy` leaves it
    decimal: str | None = None  # the mark that the table as a whole uses
    order: tuple[str, ...] = ()  # of the labels, where they have one

    def __len__(self) -> int:
        return len(self.cells)

    def take(self, rows: Array) -> Self:
        """The rows that a mask picks."""
        cells = self.cells[rows] if self.holds_numbers else self.cells.filter(to_arrow(rows))  # type: ignore[union-attr]
        return dataclasses.replace(self, cells=cells)

    def cell(self, row: int) -> str:
        cell = self.cells[row : row + 1]
        return (number_texts(cell) if self.holds_numbers else cell)[0].as_py()

    @property
    def holds_numbers(self) -> bool:
        return isinstance(self.cells, np.ndarray)

    @cached_property
    def text(self) -> pa.Array:
        return number_texts(self.cells) if self.holds_numbers else self.cells

    @cached_property
    def blank(self) -> Array:
        return np.isnan(self.cells) if self.holds_numbers else np.diff(text_bytes(self.cells)[0]) == 0

    @cached_property
    def examples(self) -> list[str]:
        """Some cells that are not blank, from all over the column."""
        rows = _spread(len(self))
        if len(self) > EXAMPLES and self._some(rows).count("") > EXAMPLES // 2:
            filled = np.flatnonzero(~self.blank)
            rows = filled[_spread(len(filled))]
        return [cell for cell in self._some(rows) if cell]

    def _some(self, rows: Array) -> list[str]:
        some = number_texts(self.cells[rows]) if self.holds_numbers else self.text.take(to_arrow(rows))
        return some.to_pylist()

    @cached_property
    def empty(self) -> bool:
        return not (self.blank.size > self.blank.sum() if self.holds_numbers else self.examples)

    @cached_property
    def numeric(self) -> bool:
        """Whether the cells that say anything are mostly numbers."""
        if self.holds_numbers:
            return not self.empty
        kinds = [is_number(cell) for cell in set(self.examples) if not says_nothing(cell)]
        if not kinds and len(self) > EXAMPLES:
            return not np.isnan(self.numbers).all()
        return 2 * sum(kinds) >= len(kinds) > 0

    @cached_property
    def _parsed(self) -> tuple[Floats, Array]:
        if self.holds_numbers:
            return np.asarray(self.cells, np.float64), np.zeros(len(self), bool)
        return parse_numbers(self.cells, self.name, self.decimal)

    @property
    def numbers(self) -> Floats:
        """NaN wherever a cell is no number."""
        return self._parsed[0]

    @cached_property
    def strays(self) -> list[str]:
        """The distinct cells that are neither a number nor a way of saying that there is none."""
        return (
            [] if self.holds_numbers else pc.unique(self.text.filter(to_arrow(self._parsed[1]))).to_pylist()
        )

    def only_numbers(self) -> Floats:
        if self.strays:
            raise self.fault(self._parsed[1], "which is not a number. Correct or empty that cell.")
        return self.numbers

    @cached_property
    def levels(self) -> Levels:
        if self.holds_numbers:
            return _number_levels(self.cells)
        return _number_levels(self.numbers) if self.numeric and not self.strays else self.labels

    @cached_property
    def labels(self) -> Levels:
        """The levels of the cells as text, even where they read as numbers."""
        encoded = pc.dictionary_encode(self.text)
        order = pc.sort_indices(encoded.dictionary)
        places = np.argsort(to_numpy(order)).astype(np.min_scalar_type(len(order) - 1))
        return Levels(encoded.dictionary.take(order).to_pylist(), places[to_numpy(encoded.indices)])

    @property
    def distinct(self) -> int:
        return len(self.levels.values)

    def fault(self, rows: Array, problem: str) -> PlopnetError:
        """The error for the first cell that a mask picks."""
        return PlopnetError(f"Column {self.name!r} holds {brief(self.cell(int(rows.argmax())))}, {problem}")


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    labelled: bool = True  # whether the names are the user's own
    paired: bool = False  # whether the last column is known to be the fitness, and the rest the points

    def __post_init__(self) -> None:
        check_width(len(self.columns))
        seen: Counter[str] = Counter()
        for place, column in enumerate(self.columns):
            seen[column.name] += 1
            if seen[column.name] > 1:
                self.columns[place] = dataclasses.replace(column, name=f"{column.name} ({seen[column.name]})")


def check_width(count: int) -> None:
    if count > MAX_COLUMNS:
        raise PlopnetError(
            f"The table has {count:,} columns. Give at most {MAX_COLUMNS:,}, a point to a row."
        )


def brief(cell: str) -> str:
    return repr(cell if len(cell) <= 60 else f"{cell[:57]}...")


def listed(columns: Sequence[Column]) -> str:
    names = ", ".join(brief(column.name) for column in columns[:12])
    return names if len(columns) <= 12 else f"{names} and {len(columns) - 12:,} more"


def tidy(text: pa.Array) -> pa.Array:
    """Text without padding, nulls, invisible marks or look-alike characters."""
    if text.null_count:
        text = text.fill_null(text_array([""])[0])
    _, letters = text_bytes(text)
    if letters.max(initial=0) > 127:
        return text_array(map(tidy_cell, text.to_pylist()))
    return pc.ascii_trim_whitespace(text) if letters.min(initial=127) <= 32 else text


def tidy_cell(cell: str) -> str:
    if not cell.isascii():
        cell = re.sub("[\u200b-\u200f\u2060\ufeff]", "", unicodedata.normalize("NFC", cell))
        wide = "[\xa0\u2009\u202f\uff01-\uff5e]"  # fixed spaces and full-width forms
        cell = re.sub(wide, lambda found: unicodedata.normalize("NFKC", found[0]), cell)
    return cell.strip()


def narrow(values: Array) -> Array | None:
    """The values as bytes, column by column in memory, if all are whole numbers from 0 to 255."""
    if values.dtype in (np.uint8, np.bool_) and values.flags.f_contiguous:
        return values.view(np.uint8)
    small = np.empty(values.shape, np.uint8, order="F")
    step = CACHED_BYTES // max(values[:1].nbytes, 1) + 1  # so that memory is read only once
    for start in range(0, len(values), step):
        block, out = values[start : start + step], small[start : start + step]
        if not (block.min() >= 0 and block.max() <= 255):
            return None
        out[...] = block.astype(np.uint8)
        if block.dtype.kind == "f" and (out != block).any():
            return None
    return small


def _number_levels(values: Array) -> Levels:
    small = narrow(values)
    if small is None:
        return Levels(*np.unique(values + 0, return_inverse=True))  # the sum turns -0.0 into 0.0
    if small.min() == 0 and small.max() == 1:
        return Levels(np.arange(2), small)
    present = np.bincount(small) > 0
    return Levels(np.flatnonzero(present), (np.cumsum(present) - 1).astype(np.uint8)[small])


def _spread(count: int) -> Array:
    """Rows at uneven gaps, as even ones can fall in step with a grid."""
    if count <= EXAMPLES:
        return np.arange(count)
    return (np.arange(EXAMPLES) * (5**0.5 - 1) / 2 % 1 * count).astype(np.int64)
