"""The runs on disk and in Neo4j, as one list."""

import pyarrow as pa

from plopnet.loader.listing import loaded_runs
from plopnet.runs.names import Place
from plopnet.runs.workspace import stored_runs

_COLUMNS = pa.schema(
    {
        "name": pa.string(),
        "source": pa.string(),
        "points": pa.int64(),
        "plops": pa.int64(),
        "best_fitness": pa.float64(),
        "on_disk": pa.bool_(),
        "in_neo4j": pa.bool_(),
    }
)


def list_runs(workspace: Place = None, uri: str | None = None) -> pa.Table:
    """The runs in a workspace and in Neo4j, if that is running. Different runs of one name get a row each."""
    stored = {(run.name, run.fingerprint): run.summary for run in stored_runs(workspace)}
    loaded = {(summary["name"], summary["fingerprint"]): summary for summary in loaded_runs(uri)}
    rows = [
        summary | {"on_disk": key in stored, "in_neo4j": key in loaded}
        for key, summary in sorted((loaded | stored).items())
    ]
    return pa.Table.from_pylist(rows, _COLUMNS)
