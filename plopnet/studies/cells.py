"""A study's units of work, and the store that keeps each finished one."""

import hashlib
import json
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from plopnet import __version__, progress
from plopnet.files import replacing
from plopnet.studies.parcels import Parcel


@dataclass(frozen=True)
class Cell:
    """A call of a pure module-level function: `function(cargo, **inputs)`, or without cargo if it has none.

    Inputs and result are JSON values.
    """

    function: Callable[..., Any]
    inputs: dict[str, Any]
    cargo: Parcel | None = None  # it is sent to a cluster once for all its cells

    @cached_property
    def key(self) -> str:
        """Equal only for cells that must give the same result."""
        function = f"{self.function.__module__}.{self.function.__name__}"
        identity = [__version__, function, self.inputs, self.cargo and self.cargo.digest]
        return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:32]

    @property
    def arguments(self) -> dict[str, Any]:
        """The inputs, and any further arguments that leave the stored result as it is."""
        return self.inputs

    def receive(self, result: Any) -> Any:
        """What to store of a result that has just reached the client."""
        return result

    def stands(self, stored: Any) -> bool:
        """Whether a stored result still serves."""
        return True


Compute = Callable[[Sequence[Cell]], list[Any]]
Executor = Callable[[Sequence[Cell]], Generator[tuple[Cell, Any], None, None]]  # yields them as they finish


@dataclass(frozen=True)
class Store:
    """One file for each finished cell. Only the client reads and writes it."""

    folder: Path
    execute: Executor
    replace: bool = False

    def compute(self, cells: Sequence[Cell]) -> list[Any]:
        """The result of each cell, of which only the unfinished ones are run."""
        distinct = {cell.key: cell for cell in cells}
        results = {key: None if self.replace else self._read(cell) for key, cell in distinct.items()}
        pending = [distinct[key] for key, result in results.items() if result is None]
        if len(pending) < len(distinct):
            progress.note(
                f"{len(distinct) - len(pending):,} of {len(distinct):,} cells are finished already."
            )
        if pending:
            with (
                progress.task("Running cells", len(pending)) as advance,
                closing(self.execute(pending)) as done,
            ):
                for cell, result in done:
                    results[cell.key] = self._write(cell, cell.receive(result))
                    advance(1)
        return [results[cell.key] for cell in cells]

    def _read(self, cell: Cell) -> Any:
        try:
            stored = json.loads(self._path(cell).read_bytes())
        except (OSError, ValueError):  # a power cut can leave a file empty
            return None
        return stored if cell.stands(stored) else None

    def _write(self, cell: Cell, result: Any) -> Any:
        """Returns the result as it will be read, so that a resumed study sees the same values."""
        text = json.dumps(result)
        with replacing(self._path(cell)) as scratch:
            scratch.write_text(text, encoding="ascii")
        return json.loads(text)

    def _path(self, cell: Cell) -> Path:
        return self.folder / f"{cell.key}.json"
