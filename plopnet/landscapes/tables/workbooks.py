"""Tables in workbooks: xlsx, xls and ods."""

import io
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

from plopnet import progress
from plopnet.errors import PlopnetError, unknown
from plopnet.landscapes.reading import damaged
from plopnet.landscapes.tables.columns import Table
from plopnet.landscapes.tables.layout import HEAD_ROWS, Layout, columns_of
from plopnet.landscapes.tables.numbers import decimal_mark, is_number


def read_workbook(data: bytes, path: Path, sheet: str | None, decimal: str | None) -> Table:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        name = _named(book, sheet) if sheet is not None else _only_table(book, path)
        grid = _cells(book, name)
    except CalamineError as error:
        raise damaged(path, error) from error
    # Real numbers are written with the same mark as those that were typed as text.
    mark = decimal or decimal_mark(cell for row in grid[:HEAD_ROWS] for cell in row if isinstance(cell, str))
    rows = [[_text(cell, mark or ".") for cell in row] for row in grid]
    layout = Layout.of(rows[:HEAD_ROWS])
    return layout.table(columns_of(rows[layout.start :]), mark)


def _named(book: CalamineWorkbook, sheet: str) -> str:
    for name in book.sheet_names:
        if name.strip().casefold() == sheet.strip().casefold():
            return name
    raise unknown("sheet", sheet, book.sheet_names)


def _only_table(book: CalamineWorkbook, path: Path) -> str:
    shown = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    if len(shown) == 1:
        return shown[0]
    if not shown:
        raise PlopnetError(f"{path} shows no sheet. Name a hidden one with --sheet.")
    tables = [name for name in shown if _has_data(book, name)]
    if len(tables) > 1:
        raise PlopnetError(
            f"{path} has tables on the sheets {', '.join(map(repr, tables))}. Choose one with --sheet."
        )
    if tables:
        progress.note(f"Reading the sheet {tables[0]!r}, the only one with a table.")
    return (tables or shown)[0]


def _has_data(book: CalamineWorkbook, name: str) -> bool:
    grid = book.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=HEAD_ROWS)
    rows = ([str(cell) for cell in row] for row in grid)
    return any(sum(map(bool, row)) > 1 and any(map(is_number, row)) for row in rows)


def _cells(book: CalamineWorkbook, name: str) -> list[list[Any]]:
    """A cell that is merged over several rows holds for each of them."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # in ods
        return book.get_sheet_by_name(name, load_merged_cells=False).to_python()
    grid, (top, left) = sheet.to_python(), sheet.start or (0, 0)
    for (first, column), (last, _) in sheet.merged_cell_ranges:
        if 0 <= first - top < len(grid) and 0 <= column - left < len(grid[0]):
            for row in grid[first - top + 1 : last - top + 1]:
                row[column - left] = grid[first - top][column - left]
    return grid


def _text(cell: Any, mark: str) -> str:
    return repr(cell).removesuffix(".0").replace(".", mark) if isinstance(cell, float) else str(cell)
