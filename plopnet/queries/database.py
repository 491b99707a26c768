"""`connect`, and what can be done with a Neo4j database."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import neo4j
import pyarrow as pa

from plopnet.errors import PlopnetError, unknown
from plopnet.loader import loading
from plopnet.loader.address import Address, own_address, private_address
from plopnet.loader.connection import Connection
from plopnet.loader.listing import find_entry, run_nodes
from plopnet.loader.reader import LoadedRun
from plopnet.loader.server import PrivateServer
from plopnet.queries.binding import check_answerable, point_text, with_defaults
from plopnet.queries.browser import write_browser_files
from plopnet.queries.catalogue import Query, catalogue, find_query
from plopnet.queries.results import to_table
from plopnet.runs.names import Place
from plopnet.runs.run import Run
from plopnet.runs.workspace import RunLike, find_run, open_run

Values = dict[str, Any]


class _Unanswerable(PlopnetError):
    """A question that needs more than the run holds."""


def connect(
    uri: str | None = None,
    *,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
    workspace: Place = None,
) -> "Database":
    """Open the Neo4j at `uri` or $NEO4J_URI, or else the private one, which is started if need be.

    The login defaults to $NEO4J_USERNAME, $NEO4J_PASSWORD and $NEO4J_DATABASE. Runs that are given by
    name have their folders in `workspace`.
    """
    address = own_address(uri, username, password, database)
    if address is None:
        server = PrivateServer()
        server.start()
        address = private_address(server)
    return Database(address, workspace)


class Database:
    """A `run` is a Run, a run's name or the path of its folder. Results are Arrow tables."""

    def __init__(self, address: Address, workspace: Place = None) -> None:
        self.address, self._workspace = address, workspace
        self._connection = Connection(address)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.driver.close()

    @property
    def driver(self) -> neo4j.Driver:
        """The official driver, which may also write."""
        return self._connection.driver

    def load(
        self, run: RunLike, *, points: bool = False, measures: bool = False, replace: bool = False
    ) -> bool:
        """Stream a run into the database. Return False if it was there already.

        `points` adds every point and link. `measures` adds the standard measures, the fitness barrier tree
        and the local optima network. A different run of the same name is kept unless `replace` is true.
        """
        extras = [name for name, wanted in (("points", points), ("measures", measures)) if wanted]
        return loading.load(self._connection, open_run(run, self._workspace), extras, replace)

    def unload(self, run: RunLike) -> None:
        """Remove a run from the database. Its folder stays."""
        if not loading.unload(self._connection, self._name(run)):
            raise self._missing(run)

    def runs(self) -> pa.Table:
        return self.query("runs")

    def read(self, run: RunLike) -> LoadedRun:
        """The run as the database holds it: its summary, PLOPs, funnels and networks, with no folder."""
        entry = find_entry(self._connection, self._name(run))
        if entry is None:
            raise self._missing(run)
        if isinstance(run, Run) and not loading.same_run(entry.manifest, run.manifest):
            raise PlopnetError(
                f"Neo4j holds a different run named {run.name!r}. Load this one with --replace."
            )
        return LoadedRun(self._connection, entry)

    def query(self, name: str, /, run: RunLike | None = None, **parameters: Any) -> pa.Table:
        """Answer one of the catalogue's questions."""
        query = find_query(name)
        values, runs = self._bind(query, run, parameters)
        return self._answer(query.text, values, runs).slice(0, values.get("limit"))

    def show(self, name: str, /, run: RunLike | None = None, **parameters: Any) -> str:
        """A catalogue query's Cypher with its parameters filled in, to paste into Neo4j Browser."""
        query = find_query(name)
        return query.filled(self._bind(query, run, parameters)[0])

    def cypher(self, text: str, /, run: RunLike | None = None, **parameters: Any) -> pa.Table:
        """Run Cypher of your own, which may only read. `$run` is the name of `run`."""
        runs = [] if run is None else [self.read(run)]
        return self._answer(text, parameters | ({"run": runs[0].name} if runs else {}), runs)

    def browser_files(self, run: RunLike, folder: str | os.PathLike[str] = ".") -> tuple[Path, Path]:
        """Write a run's saved queries and a style sheet, for Neo4j Browser to import."""
        name, queries = self.read(run).name, {}
        for query in catalogue():
            with suppress(_Unanswerable):
                queries[query] = self.show(query, run)
        return write_browser_files(name, queries, Path(folder))

    def _answer(self, text: str, values: Values, runs: list[LoadedRun]) -> pa.Table:
        table = to_table(*self._connection.read(text, values))
        for run in runs:
            run.check_unchanged()
        return table

    def _bind(self, query: Query, run: RunLike | None, given: Values) -> tuple[Values, list[LoadedRun]]:
        """The query's parameters, and the runs that it reads."""
        values = with_defaults(query, {name: value for name, value in given.items() if value is not None})
        if "run" not in query.parameters:
            return values, []
        if run is None:
            raise PlopnetError(f"The query {query.name} needs a run. `plopnet runs` lists them.")
        if values.get("other", run) is None:
            raise _Unanswerable(f"The query {query.name} needs a second run. Name it with --other.")
        runs = {"run": self.read(run)} | ({"other": self.read(values["other"])} if "other" in values else {})
        try:
            check_answerable(query, runs["run"], values)
        except PlopnetError as error:
            raise _Unanswerable(error) from None
        for name in values.keys() & {"start", "point"}:
            values[name] = point_text(self._fullest(run, runs["run"]), values[name], name == "start")
        return values | {name: each.name for name, each in runs.items()}, list(runs.values())

    def _fullest(self, run: RunLike, loaded: LoadedRun) -> Run:
        """The run's folder knows the walks, but may since have been given to another run."""
        local = find_run(run, self._workspace)
        return local if local and loading.same_run(local.manifest, loaded.manifest) else loaded

    def _name(self, run: RunLike) -> str:
        if isinstance(run, Run):
            return run.name
        text = os.fspath(run)
        is_path = Path(text).name != text or text in (".", "..")
        return open_run(run, self._workspace).name if is_path else text

    def _missing(self, run: RunLike) -> PlopnetError:
        name, names = self._name(run), run_nodes(self._connection)
        if names and not find_run(run, self._workspace):
            return unknown("loaded run", name, names)
        return PlopnetError(f"The run {name!r} is not in Neo4j. Load it with `plopnet load`.")
