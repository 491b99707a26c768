"""Commands that use Neo4j: `load`, `query`, `unload` and `browser`."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import plopnet
from plopnet.cli.analyze import analysis_options
from plopnet.cli.common import stacked, uri_option, workspace_option
from plopnet.cli.output import prints_result
from plopnet.errors import PlopnetError, flag_of
from plopnet.progress import note
from plopnet.queries.catalogue import Query, catalogue, find_query
from plopnet.queries.parameters import PARAMETERS, checked

if TYPE_CHECKING:
    from plopnet.queries.database import Database
    from plopnet.runs.run import Run

_parameter_options = stacked(
    *(
        click.option(
            f"--{name}",
            metavar="VALUE",
            help=each.help + (f"  [default: {each.default}]" if each.default else ""),
        )
        for name, each in PARAMETERS.items()
    )
)


@click.command("load")
@click.argument("source", metavar="SOURCE_OR_RUN")
@click.option("--points", is_flag=True, help="Also load every point and link.")
@click.option(
    "--measures",
    is_flag=True,
    help="Also load the standard measures, the fitness barrier tree and the local optima network.",
)
@uri_option
@analysis_options
@prints_result
def load_command(
    source: str,
    points: bool,
    measures: bool,
    uri: str | None,
    workspace: Path | None,
    replace: bool,
    **options: Any,
) -> dict[str, Any]:
    """Load a run into Neo4j, analysing its source first if need be.

    With no server named, a private one is downloaded and started. It needs Java 17 or later.
    """
    from plopnet.loader.address import own_address
    from plopnet.loader.server import PrivateServer

    with nullcontext() if own_address(uri) else PrivateServer().starting():
        run = _stored_or_analysed(source, workspace, replace, options)
    try:
        db = plopnet.connect(uri)
    except PlopnetError as error:
        raise PlopnetError(f"{error} The run {run.name!r} is saved, and can be loaded later.") from error
    with db:
        written = db.load(run, points=points, measures=measures, replace=replace)
    note(f"Loaded {run.name!r} into {db.address.uri}." if written else f"Neo4j already holds {run.name!r}.")
    note(db.address.browser_help())
    first = find_query("draw-next-steps").filled({"run": run.name})
    note(f"`plopnet query` lists the questions that you can ask. A first one to paste:\n\n{first}")
    return run.summary


def _stored_or_analysed(source: str, workspace: Path | None, replace: bool, options: dict[str, Any]) -> "Run":
    from plopnet.runs.names import workspace_path
    from plopnet.runs.workspace import find_run

    given = [name for name, value in options.items() if value not in (None, ())]
    run = find_run(source, workspace)
    if run is None:
        return plopnet.analyze(source, workspace=workspace_path(workspace), replace=replace, **options)
    if given:
        raise PlopnetError(
            f"{source!r} is a finished run, so {flag_of(given[0])} cannot apply. "
            "Leave it out, or give the run's source."
        )
    return run


@click.command("unload")
@click.argument("run")
@uri_option
@workspace_option
def unload_command(run: str, uri: str | None, workspace: Path | None) -> None:
    """Remove a run from Neo4j. Its folder stays."""
    with _connect(uri, workspace) as db:
        db.unload(run)
    note(f"Removed {run!r} from Neo4j.")


@click.command("query")
@click.argument("name", required=False)
@click.argument("run", required=False)
@_parameter_options
@click.option("--cypher", metavar="TEXT", help="Run this read-only Cypher. $run is RUN, if one is given.")
@click.option(
    "--param",
    "pairs",
    multiple=True,
    metavar="NAME=VALUE",
    help="Any parameter. One that is not listed above is read as JSON if it is JSON, or else as text.",
)
@click.option("--show", is_flag=True, help="Print the Cypher, ready to paste into Neo4j Browser.")
@uri_option
@workspace_option
@prints_result
def query_command(
    name: str | None,
    run: str | None,
    cypher: str | None,
    pairs: tuple[str, ...],
    show: bool,
    uri: str | None,
    workspace: Path | None,
    **options: Any,
) -> Any:
    """Ask Neo4j one of the catalogue's questions about a run. With no NAME, list them."""
    values = _values(options, pairs)
    if cypher is not None:
        if run is not None:
            raise PlopnetError("--cypher takes the place of a query's name. Give at most a run with it.")
        if show:
            return Query("cypher", cypher).filled(values | ({"run": name} if name else {}))
        with _connect(uri, workspace) as db:
            return db.cypher(cypher, values.pop("run", name), **values).slice(0, values.get("limit"))
    if name is None:
        return _catalogue_table()
    if find_query(name).is_picture and not show and click.get_current_context().params["style"] == "table":
        note("Only Neo4j Browser can draw this, so paste it there. For its data, add --format json.")
        show = True
    with _connect(uri, workspace) as db:
        run = values.pop("run", run)
        return db.show(name, run, **values) if show else db.query(name, run, **values)


@click.command("browser")
@click.argument("run")
@click.option(
    "-o",
    "--output",
    default=".",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the two files.  [default: the current one]",
)
@uri_option
@workspace_option
def browser_command(run: str, output: Path, uri: str | None, workspace: Path | None) -> None:
    """Write a loaded run's saved queries and a style sheet, for Neo4j Browser to import."""
    with _connect(uri, workspace) as db:
        queries, style = db.browser_files(run, output)
    note(f"Wrote {queries} and {style}. Drop each in turn on Neo4j Browser's window.")
    note(db.address.browser_help())


def _connect(uri: str | None, workspace: Path | None) -> "Database":
    """Like `plopnet.connect`, but no server is downloaded only to be found empty."""
    from plopnet.loader.address import own_address
    from plopnet.loader.server import PrivateServer

    if not own_address(uri) and not PrivateServer().password_file.exists():
        raise PlopnetError(
            "No run has been loaded into Neo4j. Use `plopnet load`, or name a server with --uri."
        )
    return plopnet.connect(uri, workspace=workspace)


def _values(options: dict[str, str | None], pairs: tuple[str, ...]) -> dict[str, Any]:
    texts = {name: text for name, text in options.items() if text is not None}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise PlopnetError(f"--param {pair!r} has no value. Write it as NAME=VALUE.")
        texts[name] = text
    return {name: _value(name, text) for name, text in texts.items()}


def _value(name: str, text: str) -> Any:
    if name in PARAMETERS:
        return checked(name, text)
    try:
        return text if name == "run" else json.loads(text)
    except ValueError:
        return text


def _catalogue_table() -> Any:
    import pyarrow as pa

    queries = catalogue().values()
    return pa.table(
        {
            "name": [query.name for query in queries],
            "parameters": [" ".join(name for name in query.parameters if name != "run") for query in queries],
            "purpose": [query.purpose for query in queries],
        }
    )
