"""Telling a table's format from the first bytes of its file."""

import io
from pathlib import Path

import pyarrow as pa

from plopnet.arrow import reader_of
from plopnet.errors import PlopnetError
from plopnet.landscapes.reading import as_utf8, damaged, drain, read_bytes
from plopnet.landscapes.tables.columns import Table
from plopnet.landscapes.tables.delimited import read_delimited
from plopnet.landscapes.tables.options import TableOptions

ZIP, XLS, PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15"


def read_file(path: Path, options: TableOptions) -> Table:
    data = read_bytes(path)
    if data.startswith(ZIP):
        data = _unzipped(data, path)
    if data.startswith((ZIP, XLS)):
        from plopnet.landscapes.tables.workbooks import read_workbook

        return read_workbook(data, path, options.sheet, options.decimal)
    if options.sheet is not None:
        raise PlopnetError(f"--sheet is for workbooks, and {path} is none. Leave it out.")
    if data.startswith(PARQUET):
        return _read_parquet(data, path, options.decimal)
    return read_delimited(as_utf8(data, path), path, options.decimal)


def _unzipped(data: bytes, path: Path) -> bytes:
    """An archive's one file. A workbook is an archive too, and stays as it is."""
    import zipfile
    import zlib

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
        if {"[Content_Types].xml", "mimetype"} & set(members):
            return data
        if len(members) != 1:
            raise PlopnetError(f"{path} holds {len(members)} files. Unpack it, and give the table itself.")
        return drain(archive.open(members[0]), path)
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError) as error:
        raise damaged(path, error) from error


def _read_parquet(data: bytes, path: Path, decimal: str | None) -> Table:
    import pyarrow.parquet as pq

    from plopnet.landscapes.tables.objects import read_object

    try:
        table = pq.ParquetFile(reader_of(data)).read()
        table.validate(full=True)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise damaged(path, error) from error
    return read_object(table, decimal)
