"""Putting a run into a workspace so that it appears whole or not at all.

A run is written to a staging folder, and one rename commits it. A new run's folder is renamed into place.
A replacement is renamed to a subfolder of the old run, and its files then move up one by one, which leaves
the user's own files there alone. Whoever finds that subfolder finishes the move before reading.
"""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from plopnet.errors import PlopnetError
from plopnet.runs.folder import MANIFEST, Manifest, files_of, read_manifest, write_folder

if TYPE_CHECKING:
    import pyarrow as pa

LOCK, STAGING, INCOMING = ".plopnet-lock", ".plopnet-staging", ".plopnet-incoming"


def store(folder: Path, manifest: Manifest, tables: dict[str, "pa.Table"], replace: bool) -> Manifest:
    staging = folder.parent / STAGING
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with _locked(folder.parent):
            _move_up(folder)
            earlier = occupant(folder)
            if earlier and not replace:
                return same_or_refused(folder, earlier, manifest["inputs"])
            shutil.rmtree(staging, ignore_errors=True)
            try:
                staging.mkdir()
                stored = write_folder(staging, manifest, tables)
                _commit(staging, folder, stored, earlier)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
            return stored
    except OSError as error:
        raise PlopnetError(
            f"Cannot save the run in {folder.parent}: {error.strerror or error}. "
            "Make room, or use --workspace."
        ) from error


def occupant(folder: Path) -> Manifest | None:
    """The manifest of the run at a place, or None if the place is free."""
    if (folder / MANIFEST).exists():
        return read_manifest(folder)
    if folder.is_symlink() or (folder.exists() and (not folder.is_dir() or any(folder.iterdir()))):
        raise PlopnetError(f"{folder} exists and is not a run. Choose another --name.")
    return None


def same_or_refused(folder: Path, earlier: Manifest, inputs: str) -> Manifest:
    if earlier["inputs"] != inputs:
        raise PlopnetError(
            f"The run {folder.name!r} was made from other inputs or options. "
            "Use --replace, or another --name."
        )
    return earlier


def clear_leftovers(workspace: Path) -> None:
    """Remove the staging folder of a process that died. A live one holds the lock."""
    if (workspace / STAGING).exists():
        with contextlib.suppress(OSError), _locked(workspace, wait=False):  # a timeout is an OSError
            shutil.rmtree(workspace / STAGING)


def finish_replacing(folder: Path) -> None:
    if (folder / INCOMING).exists():
        with _locked(folder.parent):
            _move_up(folder)


def _commit(staging: Path, folder: Path, manifest: Manifest, earlier: Manifest | None) -> None:
    if earlier is None:
        if folder.exists():
            folder.rmdir()
        staging.rename(folder)
        return
    for name in files_of(manifest) - files_of(earlier):
        if (folder / name).exists():
            raise PlopnetError(
                f"The new run would overwrite {folder / name}, which is not plopnet's. Move it."
            )
    staging.rename(folder / INCOMING)
    _move_up(folder)


def _move_up(folder: Path) -> None:
    """Safe to repeat from any point, because the manifest moves last."""
    incoming = folder / INCOMING
    if (incoming / MANIFEST).exists():
        for name in files_of(read_manifest(folder)) - files_of(read_manifest(incoming)):
            (folder / name).unlink(missing_ok=True)
        for file in [*incoming.glob("*.parquet"), incoming / MANIFEST]:
            file.replace(folder / file.name)
    if incoming.exists():
        incoming.rmdir()


@contextlib.contextmanager
def _locked(workspace: Path, wait: bool = True) -> Iterator[None]:
    from filelock import FileLock

    with FileLock(workspace / LOCK, blocking=wait):
        yield
