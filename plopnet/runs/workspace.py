"""Finding stored runs."""

import os
from collections.abc import Iterator
from pathlib import Path

from plopnet import progress
from plopnet.errors import PlopnetError, unknown
from plopnet.runs import storage
from plopnet.runs.folder import MANIFEST, read_manifest, verify
from plopnet.runs.names import Place, is_name, workspace_path
from plopnet.runs.run import Run

RunLike = Run | str | os.PathLike[str]


def find_run(run: RunLike, workspace: Place = None) -> Run | None:
    """The run with this name in the workspace, or in the folder with this path; None if there is none."""
    if isinstance(run, Run):
        return run
    root, text = workspace_path(workspace), os.fspath(run)
    storage.clear_leftovers(root)
    for folder in [*([root / text] if is_name(text) else []), Path(text)]:
        if os.path.isfile(folder / MANIFEST):  # noqa: PTH113 (Path.is_file raises on an overlong name)
            storage.finish_replacing(folder)
            manifest = read_manifest(folder)
            verify(folder, manifest)
            return Run(folder.resolve().name, manifest, folder=folder.absolute())
    return None


def open_run(run: RunLike, workspace: Place = None) -> Run:
    """Open a stored run, by its name in the workspace or by the path of its folder."""
    if found := find_run(run, workspace):
        return found
    if names := [folder.name for folder in _folders(workspace)]:
        raise unknown("run", str(run), names)
    raise PlopnetError(
        f"There is no run {str(run)!r}, as {workspace_path(workspace)} holds none. "
        "Make one with `plopnet analyze`."
    )


def stored_runs(workspace: Place = None) -> Iterator[Run]:
    """The runs in a workspace, by name. Their tables are checked only when they are read."""
    for folder in _folders(workspace):
        try:
            storage.finish_replacing(folder)
            yield Run(folder.name, read_manifest(folder), folder=folder.absolute())
        except PlopnetError as error:
            progress.note(str(error))


def _folders(workspace: Place) -> list[Path]:
    root = workspace_path(workspace)
    storage.clear_leftovers(root)
    return sorted(path.parent for path in root.glob(f"*/{MANIFEST}") if is_name(path.parent.name))
