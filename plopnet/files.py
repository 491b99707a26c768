"""Writing files so that they appear whole, and so that text in them stays text."""

import hashlib
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from plopnet.errors import PlopnetError

if TYPE_CHECKING:
    import pyarrow as pa


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which takes the place of `path` once it is written."""
    scratch = path.with_name(f".{secrets.token_hex(4)}-{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise PlopnetError(
            f"Cannot write {path}: {error.strerror or error}. Choose another place."
        ) from error


def write_parquet(parts: "pa.RecordBatchReader", path: Path) -> None:
    """Write a table in row groups small enough to be streamed back."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    ascending = {"id", "source", "target", "walk", "plop"}
    deltas = [
        field.name for field in parts.schema if field.name in ascending and pa.types.is_integer(field.type)
    ]
    with pq.ParquetWriter(
        path,
        parts.schema,
        compression="zstd",
        use_dictionary=False,
        write_statistics=False,
        column_encoding=dict.fromkeys(deltas, "DELTA_BINARY_PACKED"),
    ) as writer:
        for part in parts:
            writer.write_batch(part, row_group_size=2**18)


def write_csv(parts: Iterable["pa.Table"], file: BinaryIO) -> None:
    """Write the parts of one table. Text that a spreadsheet would run as a formula gets a leading `'`."""
    import pyarrow as pa
    import pyarrow.csv

    for number, part in enumerate(parts):
        names = _as_text(pa.array(part.column_names, pa.string())).to_pylist()
        safe = pa.table([_as_text(column) for column in part.columns], names=names)
        pyarrow.csv.write_csv(safe, file, pyarrow.csv.WriteOptions(include_header=number == 0))


def _as_text(column: "pa.Array") -> "pa.Array":
    import json

    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_nested(column.type):
        return pa.array([json.dumps(cell, default=str) for cell in column.to_pylist()], pa.string())
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        return pc.replace_substring_regex(column, r"^([=+\-@\t\r])", r"'\1")
    return column
