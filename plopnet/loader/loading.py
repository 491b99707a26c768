"""Loading and unloading whole runs. To a query, each is one atomic change."""

import json
from collections.abc import Collection
from typing import Any

from plopnet.errors import PlopnetError
from plopnet.loader.connection import Connection, Row
from plopnet.loader.contents import Contents
from plopnet.loader.listing import Entry, find_entry
from plopnet.loader.removal import retire, sweep
from plopnet.loader.schema import create_indexes, sole_writer
from plopnet.loader.writer import Writer
from plopnet.progress import task
from plopnet.runs.folder import Manifest, digest_of
from plopnet.runs.run import Run


def load(connection: Connection, run: Run, extras: Collection[str], replace: bool) -> bool:
    """Return whether anything had to be written."""
    with sole_writer(connection):
        sweep(connection)
        earlier = find_entry(connection, run.name)
        if earlier and not replace:
            _check_same(earlier, run)
            if set(extras) <= set(earlier.extras):
                return False
            extras = {*extras, *earlier.extras}
        _write(connection, run, sorted(extras))
        if earlier:
            retire(connection, earlier.load)
        return True


def unload(connection: Connection, name: str) -> bool:
    """Return whether the run was there."""
    with sole_writer(connection):
        sweep(connection)
        entry = find_entry(connection, name)
        if entry:
            retire(connection, entry.load)
        return entry is not None


def same_run(first: Manifest, second: Manifest) -> bool:
    """Whether two manifests tell of the same inputs and the same findings."""
    return all(digest_of(first[key]) == digest_of(second[key]) for key in ("inputs", "summary"))


def _check_same(earlier: Entry, run: Run) -> None:
    if not same_run(earlier.manifest, run.manifest):
        raise PlopnetError(
            f"Neo4j holds a different run named {run.name!r}. Add --replace, or analyse with another --name."
        )


def _write(connection: Connection, run: Run, extras: list[str]) -> None:
    contents = Contents(run, extras)
    create_indexes(connection, contents.nodes)
    writer, summary = Writer(connection), run.summary
    rows = 2 * summary["plops"] + summary["temperature_edges"] + summary["overlap_edges"]
    with task("Loading into Neo4j", None if extras else rows) as advance:
        writer.write(contents, advance)
    recorded = {"manifest": run.manifest, "columns": contents.columns, "extras": extras}
    writer.publish(
        {**_properties(summary), "fingerprint": run.fingerprint, "plopnet_contents": json.dumps(recorded)}
    )


def _properties(summary: dict[str, Any]) -> Row:
    """Neo4j stores no maps, no mixed lists and no integers beyond 64 bits, so those become JSON."""

    def storable(value: Any) -> bool:
        return isinstance(value, str | float | None) or (isinstance(value, int) and abs(value) < 2**63)

    return {key: value if storable(value) else json.dumps(value) for key, value in summary.items()}
