"""A run on disk: one Parquet file per table, and a manifest that vouches for each."""

import errno
import hashlib
import json
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from plopnet.errors import PlopnetError
from plopnet.files import file_digest, write_parquet

if TYPE_CHECKING:
    import pyarrow.parquet as pq

FORMAT = 1
MANIFEST = "manifest.json"

Manifest = dict[str, Any]


def digest_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def write_folder(folder: Path, manifest: Manifest, tables: dict[str, pa.Table]) -> Manifest:
    """Fill an empty folder, and return the manifest as stored."""

    def write(name: str) -> str:
        path = folder / f"{name}.parquet"
        write_parquet(tables[name].to_reader(), path)
        _flush(path)
        return file_digest(path)

    with ThreadPoolExecutor(4) as pool:
        digests = dict(zip(tables, pool.map(write, tables), strict=True))
    stored = {**manifest, "tables": digests}
    (folder / MANIFEST).write_text(json.dumps({**stored, "checksum": digest_of(stored)}, indent=1), "utf-8")
    _flush(folder / MANIFEST)
    return stored


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def files_of(manifest: Manifest) -> set[str]:
    return {MANIFEST, *(f"{name}.parquet" for name in manifest["tables"])}


def read_manifest(folder: Path) -> Manifest:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        version = int(manifest["format"])
    except (OSError, ValueError, KeyError, TypeError):
        raise _damaged(folder, MANIFEST, "is not a run's manifest") from None
    if version > FORMAT:
        raise PlopnetError(
            f"The run {folder} has format {version}, and this plopnet reads up to {FORMAT}. Upgrade plopnet."
        )
    if manifest.pop("checksum", None) != digest_of(manifest):
        raise _damaged(folder, MANIFEST, "has been edited")
    return manifest


def verify(folder: Path, manifest: Manifest) -> None:
    for name in manifest["tables"]:
        with _checked(folder, manifest, name):
            pass


@contextmanager
def open_table(folder: Path, manifest: Manifest, name: str) -> Iterator["pq.ParquetFile"]:
    """Checks the very file that is then read, so a run replaced meanwhile is never mixed with this one."""
    import pyarrow.parquet as pq

    with _checked(folder, manifest, name) as file:
        yield pq.ParquetFile(file, pre_buffer=False)


@contextmanager
def _checked(folder: Path, manifest: Manifest, name: str) -> Iterator[Any]:
    path = folder / f"{name}.parquet"
    try:
        file = pa.OSFile(str(path))  # not a Python file, for the reason that `arrow.reader_of` gives
    except OSError as error:
        raise _damaged(
            folder, path.name, f"cannot be read ({os.strerror(error.errno or errno.EIO)})"
        ) from None
    with file:
        if hashlib.file_digest(file, "sha256").hexdigest() != manifest["tables"][name]:
            raise _damaged(folder, path.name, "has been cut short or changed")
        yield file


def _damaged(folder: Path, file: str, fault: str) -> PlopnetError:
    remedy = "Move the folder away and analyse again" if file == MANIFEST else "Analyse again with --replace"
    return PlopnetError(f"The run {folder} is damaged: {file} {fault}. {remedy}.")
