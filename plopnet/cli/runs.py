"""Commands that read stored runs."""

from pathlib import Path
from typing import Any

import click

import plopnet
from plopnet import progress
from plopnet.cli.common import uri_option, workspace_option
from plopnet.cli.output import prints_result


@click.command("runs")
@workspace_option
@uri_option
@prints_result
def runs_command(workspace: Path | None, uri: str | None) -> Any:
    """List the runs on disk and in Neo4j. This never starts the private server."""
    return plopnet.list_runs(workspace, uri)


@click.command("show")
@click.argument("run")
@click.argument("table", required=False)
@click.option(
    "--limit", type=click.IntRange(0), default=20, show_default=True, help="Rows of TABLE; 0 for all."
)
@workspace_option
@prints_result
def show_command(run: str, table: str | None, limit: int, workspace: Path | None) -> Any:
    """Print a run's summary, or the first rows of a TABLE such as plops, funnels or to-measure."""
    opened = plopnet.open_run(run, workspace)
    if table is None:
        return opened.summary
    rows = opened.edges(table) if table == "overlap" else opened.table(table)  # refuses one left out
    if 0 < limit < len(rows):
        progress.note(f"The first {limit:,} of {len(rows):,} rows. Use --limit 0 for all.")
    return rows.slice(0, limit or None)


@click.command("path", context_settings={"ignore_unknown_options": True})  # a point may start with a dash
@click.argument("run")
@click.argument("point")
@workspace_option
@prints_result
def path_command(run: str, point: str, workspace: Path | None) -> Any:
    """Print the easiest route from any point to a global optimum.

    Between PLOPs the route has the lowest barrier (largest step), then the fewest hops. From a point that is
    no PLOP, its own walk leads to the first one.
    """
    return plopnet.open_run(run, workspace).path(point)


@click.command("export")
@click.argument("run")
@click.argument("table")
@click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The file."
)
@workspace_option
def export_command(run: str, table: str, output: Path, workspace: Path | None) -> None:
    """Write one of a run's tables to a file.

    TABLE is points, plops, temperature, overlap, on-walk, funnels, links, walks, basins, step-tree,
    fitness-tree, local-optima, ascent-basins or lon; for some runs also to-measure, trace or density.
    The extension sets the format: .csv or .parquet; .graphml or .gexf for a network; .nwk for a tree.
    """
    progress.note(f"Wrote {plopnet.open_run(run, workspace).export(table, output)}")
