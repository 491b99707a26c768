"""A grid written as a TOML file."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any

from plopnet.errors import PlopnetError
from plopnet.studies.grid import expand


def is_study_file(source: Any) -> bool:
    return isinstance(source, str | os.PathLike) and os.fspath(source).lower().endswith(".toml")


def read_study_file(path: Path) -> tuple[list[Any], dict[str, Any]]:
    """A TOML file's sources, and its other keys as options. Its paths start from its own folder."""
    options = {"name": path.stem} | {key.replace("-", "_"): value for key, value in _keys(path).items()}
    for key, value in options.items():
        if isinstance(value, dict):
            raise PlopnetError(f"{path} has a section [{key}]. Put every key at the top, with no sections.")
    given = options.pop("sources", None) or options.pop("source", None)
    patterns = given if isinstance(given, list) else [given]
    if not all(isinstance(pattern, str) for pattern in patterns):
        raise PlopnetError(f'{path} names no sources. Add a line such as: sources = ["nk:n=12,k=4"]')
    return [_beside(path.parent, source) for pattern in patterns for source in expand(pattern)], options


def _keys(path: Path) -> dict[str, Any]:
    try:
        content = path.read_bytes()
        wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))  # as PowerShell writes
        return tomllib.loads(content.decode("utf-16" if wide else "utf-8-sig"))
    except OSError as error:
        raise PlopnetError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except ValueError as error:
        raise PlopnetError(f"{path} is not valid TOML: {error}. Correct it.") from error


def _beside(folder: Path, source: str) -> str:
    """The source with the file that it names, if any, taken from a folder."""
    for head in ("", source.partition(":")[0] + ":"):
        rest = source.removeprefix(head)
        files = (rest, rest.rpartition(":")[0], re.sub(r"(,\s*\w+\s*=[^,]*)+$", "", rest))
        if any(os.path.isfile(folder / file) for file in files):  # noqa: PTH113
            return f"{head}{folder / rest}"
    return source
