"""The command that describes a run's networks."""

from pathlib import Path
from typing import Any

import click

import plopnet
from plopnet.cli.common import from_db_option, uri_option, workspace_option
from plopnet.cli.output import prints_result


@click.command("network")
@click.argument("run")
@click.option(
    "--graph",
    type=click.Choice(["overlap", "on-walk", "temperature"], case_sensitive=False),
    default="overlap",
    show_default=True,
    help="Which network.",
)
@click.option("--degrees", is_flag=True, help="Print the whole degree distribution instead.")
@from_db_option
@uri_option
@workspace_option
@prints_result
def network_command(
    run: str, graph: str, degrees: bool, from_db: bool, uri: str | None, workspace: Path | None
) -> Any:
    """Print a network's density, clustering, path length and degrees."""
    import pyarrow as pa

    if from_db or uri:
        with plopnet.connect(uri) as db:
            statistics = db.read(run).network(graph)
    else:
        statistics = plopnet.open_run(run, workspace).network(graph)
    if degrees:
        return pa.Table.from_pylist(statistics["degree_distribution"])
    if click.get_current_context().params["style"] == "table":
        statistics["degree_distribution"] = _in_brief(statistics["degree_distribution"])
    return {"graph": graph, **statistics}


def _in_brief(distribution: list[dict[str, Any]]) -> str:
    """A few points of the reversed cumulative distribution."""
    degrees = {
        f"{percent}%": max(row["degree"] for row in distribution if row["share_at_least"] >= percent / 100)
        for percent in (100, 75, 50, 25, 10, 1)
    }
    return ", ".join(f"{share} >= {degree}" for share, degree in degrees.items())
