"""Where a run of a given name lives."""

import os
from pathlib import Path, PureWindowsPath

from plopnet.errors import PlopnetError

Place = str | os.PathLike[str] | None

MAX_NAME_BYTES = 200


def workspace_path(workspace: Place = None) -> Path:
    return Path(workspace or os.environ.get("PLOPNET_WORKSPACE") or "plopnet-runs").expanduser()


def is_name(name: str) -> bool:
    """One ordinary path component on every platform. A leading dot or underscore is reserved."""
    return (
        name.isprintable()
        and 0 < len(name.encode()) <= MAX_NAME_BYTES
        and name == name.strip() == PureWindowsPath(name).name
        and name[0] not in "._"
    )


def run_folder(name: str, workspace: Place = None) -> Path:
    if not is_name(name):
        raise PlopnetError(
            f"{name[:80]!r} cannot name a run. Give a --name of up to {MAX_NAME_BYTES} bytes, "
            "without slashes, that does not start with a dot, an underscore or a drive."
        )
    return workspace_path(workspace) / name
