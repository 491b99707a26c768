"""Tables in workbooks: xlsx, xls and ods."""

import io
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from plopnet import progress
from plopnet.errors import PlopnetError, unknown
from plopnet.landscapes.reading import damaged
from plopnet.landscapes.tables.columns import Table
from plopnet.landscapes.tables.layout import HEAD_ROWS, Layout, columns_of
from plopnet.landscapes.tables.numbers import is_number


def read_workbook(data: bytes, path: Path, sheet: str | None, decimal: str | None) -> Table:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        name = _only_table(book, path) if sheet is None else _named(book, sheet)
        rows = _rows(book, name, None)
    except CalamineError as error:
        raise damaged(path, error) from error
    layout = Layout.of(rows[:HEAD_ROWS])
    if layout.decimal == "," or decimal == ",":  # numbers typed as text must agree with the real ones
        rows = _rows(book, name, None, ",")
    return layout.table(columns_of(rows[layout.start :]), decimal or layout.decimal or ".")


def _named(book: CalamineWorkbook, sheet: str) -> str:
    for name in book.sheet_names:
        if name.strip().casefold() == sheet.strip().casefold():
            return name
    raise unknown("sheet", sheet, book.sheet_names)


def _only_table(book: CalamineWorkbook, path: Path) -> str:
    shown = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    if not shown:
        raise PlopnetError(f"{path} shows no sheet. Name a hidden one with --sheet.")
    tables = [name for name in shown if any(map(_has_data, _rows(book, name, HEAD_ROWS)))]
    if len(tables) > 1:
        raise PlopnetError(
            f"{path} has tables on the sheets {', '.join(map(repr, tables))}. Choose one with --sheet."
        )
    if len(shown) > 1 and tables:
        progress.note(f"Reading the sheet {tables[0]!r}, the only one with a table.")
    return (tables or shown)[0]


def _has_data(row: list[str]) -> bool:
    return sum(map(bool, row)) > 1 and any(map(is_number, row))


def _rows(book: CalamineWorkbook, name: str, count: int | None, mark: str = ".") -> list[list[str]]:
    grid = book.get_sheet_by_name(name).to_python(nrows=count)
    return [[_text(cell, mark) for cell in row] for row in grid]


def _text(cell: Any, mark: str) -> str:
    return repr(cell).removesuffix(".0").replace(".", mark) if isinstance(cell, float) else str(cell)
