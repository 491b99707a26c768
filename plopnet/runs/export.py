"""Writing a run's tables in the format that a file's extension names."""

import itertools
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from plopnet.analysis import edges
from plopnet.analysis.newick import SUFFIXES as TREE_SUFFIXES
from plopnet.errors import PlopnetError, unknown
from plopnet.files import replacing, write_csv, write_parquet
from plopnet.runs.folder import files_of

if TYPE_CHECKING:
    from plopnet.runs.run import Run

NODES = {**dict.fromkeys(edges.TABLES, "plops"), "lon": "local-optima"}  # per network
TABLE_SUFFIXES, GRAPH_SUFFIXES = (".csv", ".parquet"), (".graphml", ".gexf")


def export(run: "Run", table: str, path: Path) -> Path:
    _check(run, table, path)
    suffix = path.suffix.lower()
    if suffix in GRAPH_SUFFIXES:
        from plopnet.analysis.graph_files import write_graph

        write_graph(run.table(NODES[table]), run.table(table), path)
    elif suffix in TREE_SUFFIXES:
        from plopnet.analysis.trees import write_tree

        write_tree(run.table(table), path)
    else:
        with replacing(path) as scratch:
            (_write_csv if suffix == ".csv" else write_parquet)(_reader(run, table), scratch)
    return path


def _check(run: "Run", table: str, path: Path) -> None:
    if table not in run.table_names:
        raise unknown("table", table, run.table_names)
    edges.check_computed(table, run.summary)
    suffixes = TABLE_SUFFIXES + GRAPH_SUFFIXES * (table in NODES) + TREE_SUFFIXES * table.endswith("-tree")
    if path.suffix.lower() not in suffixes:
        raise PlopnetError(
            f"{table} cannot be written as {path.name!r}. End the name in {', '.join(suffixes)}."
        )
    if run.folder and path.resolve() in {(run.folder / name).resolve() for name in files_of(run.manifest)}:
        raise PlopnetError(f"{path} is one of the run's own files. Choose another.")


def _reader(run: "Run", table: str) -> pa.RecordBatchReader:
    batches = run.batches(table)
    first = next(batches, None)
    if first is None:
        first = pa.RecordBatch.from_pylist([], run.table(table).schema)
    return pa.RecordBatchReader.from_batches(first.schema, itertools.chain([first], batches))


def _write_csv(parts: pa.RecordBatchReader, path: Path) -> None:
    with path.open("wb") as file:
        write_csv(parts, file)
