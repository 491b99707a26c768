"""`plopnet report`."""

from pathlib import Path

import click

from plopnet.cli.common import uri_option, workspace_option


@click.command("report")
@click.argument("runs", metavar="RUN...", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The page to write, such as report.html.",
)
@click.option("--from-db", is_flag=True, help="Read the runs from Neo4j, without their folders.")
@uri_option
@workspace_option
def report_command(
    runs: tuple[str, ...], output: Path, from_db: bool, uri: str | None, workspace: Path | None
) -> None:
    """Write an HTML page about a run, or compare several."""
    from plopnet.report import write_report

    click.echo(write_report(runs, output, workspace=workspace))
