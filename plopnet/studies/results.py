"""A finished study: titled tables in a folder. One file holds it all, so it appears whole or not at all."""

import json
import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pyarrow as pa

from plopnet import __version__
from plopnet.errors import PlopnetError, unknown
from plopnet.files import replacing, write_csv
from plopnet.runs.names import Place, is_name, run_folder, workspace_path

FORMAT = 1
RECORD = "study.json"
STUDIES = "_studies"


@dataclass(frozen=True)
class Titled:
    name: str
    title: str
    table: pa.Table

    @classmethod
    def of_rows(cls, name: str, title: str, rows: Sequence[dict[str, Any]]) -> Self:
        """A row is null in the columns that only other rows have."""
        names = dict.fromkeys(column for row in rows for column in row)
        return cls(name, title, pa.table({column: [row.get(column) for row in rows] for column in names}))


@dataclass(frozen=True, repr=False)
class Study:
    """`kind` is "runs", "trials" or the name of a paper. The first of the `tables` is the main one."""

    name: str
    kind: str
    title: str
    settings: dict[str, Any]
    tables: dict[str, pa.Table]
    titles: dict[str, str]
    folder: Path

    def __repr__(self) -> str:
        return f"<Study {self.name!r}: {', '.join(self.tables)}>"

    def table(self, name: str | None = None) -> pa.Table:
        """A table by its name, or else the main one."""
        if name is not None and name not in self.tables:
            raise unknown("table", name, self.tables)
        return self.tables[name or next(iter(self.tables))]


def study_folder(name: str, workspace: Place = None) -> Path:
    return run_folder(name, workspace_path(workspace) / STUDIES).absolute()


def save_study(folder: Path, facts: dict[str, Any], tables: Sequence[Titled]) -> Study:
    """`facts` holds the study's kind, title, settings and the keys of its cells."""
    earlier = read_record(folder)
    stored = {part.name: {"title": part.title, "columns": _columns(part.table)} for part in tables}
    record = {"format": FORMAT, "plopnet": __version__, **facts, "tables": stored}
    with replacing(folder / RECORD) as scratch:
        scratch.write_text(json.dumps(record, allow_nan=False), encoding="ascii")
    study = _study(folder, record)
    for name in earlier["tables"].keys() - stored.keys() if earlier else ():
        (folder / "tables" / f"{Path(name).name}.csv").unlink(missing_ok=True)
    for name, table in study.tables.items():
        with replacing(folder / "tables" / f"{name}.csv") as scratch, scratch.open("wb") as file:
            write_csv([table], file)
    return study


def _columns(table: pa.Table) -> dict[str, list[Any]]:
    """JSON has no NaN or infinity."""
    return {
        name: [None if isinstance(cell, float) and not math.isfinite(cell) else cell for cell in cells]
        for name, cells in table.to_pydict().items()
    }


def read_record(folder: Path) -> dict[str, Any] | None:
    try:
        record = json.loads((folder / RECORD).read_bytes())
        if (version := int(record["format"])) > FORMAT:
            raise PlopnetError(
                f"The study {folder} has format {version}, and this plopnet reads up to {FORMAT}. "
                "Upgrade plopnet."
            )
        _study(folder, record), list(record["cells"])
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise PlopnetError(
            f"{folder / RECORD} is damaged. Delete it and run the study again, which reuses its cells."
        ) from None
    return record


def _study(folder: Path, record: dict[str, Any]) -> Study:
    tables = {name: pa.table(part["columns"]) for name, part in record["tables"].items()}
    titles = {name: part["title"] for name, part in record["tables"].items()}
    return Study(folder.name, record["kind"], record["title"], record["settings"], tables, titles, folder)


def find_study(study: Study | str | os.PathLike[str], workspace: Place = None) -> Study | None:
    """The finished study with this name in the workspace, or in the folder with this path."""
    if isinstance(study, Study):
        return study
    text = os.fspath(study)
    for folder in [*([study_folder(text, workspace)] if is_name(text) else []), Path(text)]:
        if os.path.isfile(folder / RECORD) and (record := read_record(folder)):  # noqa: PTH113
            return _study(folder.resolve(), record)
    return None


def open_study(study: Study | str | os.PathLike[str], workspace: Place = None) -> Study:
    """Open a finished study, by its name in the workspace or by the path of its folder."""
    if found := find_study(study, workspace):
        return found
    root, text = workspace_path(workspace) / STUDIES, str(study)
    if is_name(text) and (root / text).is_dir():
        raise PlopnetError(f"The study {text!r} is unfinished. Run its command again to resume it.")
    if names := sorted(path.parent.name for path in root.glob(f"*/{RECORD}")):
        raise unknown("study", text, names)
    raise PlopnetError(f"There is no study {text!r}, as {root} holds none. Make one with `plopnet study`.")
