"""Where a table lies in a grid of text: under a title, a header and perhaps units, and above a total."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

from plopnet import progress
from plopnet.arrow import text_array
from plopnet.errors import PlopnetError
from plopnet.landscapes.tables import names
from plopnet.landscapes.tables.columns import Column, Table, brief, check_width, tidy, tidy_cell
from plopnet.landscapes.tables.numbers import decimal_mark, is_number, says_nothing

HEAD_ROWS = 200
DETAIL_ROWS = 50  # that may lie above a header although they look like data
Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    start: int  # the first row of data
    width: int
    decimal: str | None

    @classmethod
    def of(cls, rows: Rows) -> Self:
        """From a grid's first rows."""
        check_width(max(map(len, rows), default=0))
        head = _Head(rows)
        header = head.header()
        start = head.first_full_row() if header is None else head.first_row_below(header)
        decimal = decimal_mark({cell for row in head.rows[start:] for cell in row[-20:]})
        if header is None:
            return cls(None, start, head.width, decimal)
        titles = [" ".join(cell.split()) for cell in head.rows[header]]
        return cls([re.sub(r"^# *(?=\w)", "", title) for title in titles], start, head.width, decimal)

    def table(self, cells: list[pa.Array], decimal: str | None) -> Table:
        """The table whose rows of data these columns hold."""
        titles = self.header or [f"column {place + 1}" for place in range(len(cells))]
        padded = [*titles, *[""] * len(cells)]
        columns = [Column(padded[at], tidy(each), decimal or self.decimal) for at, each in enumerate(cells)]
        for column in columns[len(titles) :]:
            if not column.empty:
                raise PlopnetError(
                    f"A row has more cells than the header has names, the extra one being "
                    f"{brief(column.examples[0])}. Name every column, and quote cells that hold a separator."
                )
        kept = [column for column in columns if not column.empty or (column.name and self.header)]
        return Table(_without_total(kept), labelled=self.header is not None)


def columns_of(rows: Rows) -> list[pa.Array]:
    width = max(map(len, rows), default=0)
    check_width(width)
    return [text_array([row[at] if at < len(row) else "" for row in rows]) for at in range(width)]


class _Head:
    def __init__(self, rows: Rows) -> None:
        self.rows = [[tidy_cell(cell) for cell in row] for row in rows]
        self.filled = [number for number, row in enumerate(self.rows) if any(row)]
        plain = [row for row in self.rows if any(map(is_number, row)) and not _is_comment(row)]
        body = plain[len(plain) // 2 :][:20]  # well below any title
        self.width = max(map(len, body), default=0)
        self.numeric = [at for at in range(self.width) if _mostly_numbers(row[at : at + 1] for row in body)]
        self.used = sum(any(any(row[at : at + 1]) for row in body) for at in range(self.width))

    def header(self) -> int | None:
        """The row with the most names, among those above the data and those that clearly start a table."""
        first = next((number for number in self.filled if self._is_data(self.rows[number])), len(self.rows))
        above = [number for number in self.filled if number < first and self._is_header(self.rows[number])]
        if not any(self._merit(number)[1] for number in above):
            below = (number for number in self.filled[:DETAIL_ROWS] if number > first)
            above += itertools.islice(filter(self._starts_table, below), 1)
        return max(above, key=self._merit) if above else self._numbered_header(first)

    def first_full_row(self) -> int:
        rows = (number for number in self.filled if not _is_comment(self.rows[number]))
        return next((number for number in rows if sum(map(bool, self.rows[number])) > 1), 0)

    def first_row_below(self, header: int) -> int:
        below = (number for number in self.filled if number > header)
        return next((number for number in below if not self._is_units(self.rows[number])), len(self.rows))

    def _is_data(self, row: list[str]) -> bool:
        cells = self._numeric_cells(row)
        return sum(map(bool, row)) > 1 and any(map(is_number, cells)) and not self._is_header(row)

    def _is_header(self, row: list[str]) -> bool:
        cells = self._numeric_cells(row) if self.numeric else row
        worded = sum(map(_is_word, cells))
        numbers = [cell for cell in cells if is_number(cell)]
        named = worded > len(numbers) or (worded > 0 and _counts_up(numbers))
        return named and sum(map(bool, row)) >= min(2, max(self.used, 1)) and 2 * len(row) >= self.used

    def _starts_table(self, number: int) -> bool:
        """Details above a table, such as "Temperature, 37", can pass for data."""
        row = self.rows[number]
        if any(map(is_number, row)) or not self._is_header(row):
            return False
        return self._merit(number)[1] > 1 or not any(self.rows[number - 1])

    def _numbered_header(self, first: int) -> int | None:
        """The header that pandas writes for an array."""
        cells = [cell for cell in self.rows[first] if cell] if first < len(self.rows) else []
        return first if len(cells) > 3 and cells == [str(at) for at in range(len(cells))] else None

    def _merit(self, number: int) -> tuple[int, int, int]:
        row = self.rows[number]
        titles = {cell for cell in row[: self.width or None] if _is_word(cell) or cell.isdecimal()}
        return len(titles) - _is_comment(row), sum(map(names.is_known, titles)), -number

    def _is_units(self, row: list[str]) -> bool:
        others = [cell for at, cell in enumerate(row) if at not in self.numeric]
        unnamed = all(re.fullmatch(r"|-|[(\[].*[)\]]|units?|[-:]{3,}", cell, re.I) for cell in others)
        return _is_comment(row) or (unnamed and not any(map(is_number, row)))

    def _numeric_cells(self, row: list[str]) -> list[str]:
        return [row[at] for at in self.numeric if at < len(row)]


def _is_comment(row: list[str]) -> bool:
    return any(row) and row[0].startswith("#") and not any(map(is_number, row[1:]))


def _is_word(cell: str) -> bool:
    return (not is_number(cell) and not says_nothing(cell)) or bool(re.fullmatch(r"#\w+", cell))


def _counts_up(cells: list[str]) -> bool:
    return any(cells == [str(first + at) for at in range(len(cells))] for first in (0, 1))


def _mostly_numbers(cells: Iterable[list[str]]) -> bool:
    kinds = [is_number(cell) for each in cells for cell in each if not says_nothing(cell)]
    return 2 * sum(kinds) > len(kinds)


def _without_total(columns: list[Column]) -> list[Column]:
    for row in range(len(columns[0]) - 1 if columns else 0, 0, -1)[:10]:
        if any(_is_total(column, row, columns) for column in (columns[0], columns[-1])):
            progress.note("Left out the row of totals at the foot of the table.")
            return _without_total([column.take(np.arange(len(column)) != row) for column in columns])
    return columns


def _is_total(labels: Column, row: int, columns: list[Column]) -> bool:
    """MEAN is also a peptide and sum a kind of pooling, so those must add up."""
    label = labels.cell(row)
    if not re.fullmatch(r"(grand )?totals?:?|average:?|sum:?|mean:?", label, re.I):
        return False
    if label in labels.text[:row].to_pylist():
        return False
    if label.lower().rstrip(":") not in ("sum", "mean", "average"):
        return True
    return not label.isupper() and any(_adds_up(column, row) for column in columns if column.numeric)


def _adds_up(column: Column, row: int) -> bool:
    above = column.numbers[:row][np.isfinite(column.numbers[:row])]
    with np.errstate(over="ignore", invalid="ignore"):
        sums = [above.sum(), above.sum() / max(len(above), 1)]
        return bool(np.isclose(sums, column.numbers[row], rtol=5e-3).any())
