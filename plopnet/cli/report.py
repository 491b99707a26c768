"""`plopnet report`."""

from pathlib import Path
from typing import Any

import click

import plopnet
from plopnet import progress
from plopnet.cli.common import from_db_option, uri_option, workspace_option


@click.command("report")
@click.argument("runs", metavar="RUN...", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The page to write, such as report.html.",
)
@click.option(
    "--figures",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder in which to save each figure as well.",
)
@click.option(
    "--figure-format",
    type=click.Choice(["pdf", "svg", "png"], case_sensitive=False),
    default="pdf",
    show_default=True,
    help="The format of those files.",
)
@from_db_option
@uri_option
@workspace_option
def report_command(
    runs: tuple[str, ...], output: Path, from_db: bool, uri: str | None, **options: Any
) -> None:
    """Write one HTML page about a run or a study, or compare several runs."""
    if from_db or uri:
        with plopnet.connect(uri) as db:
            written = plopnet.write_report(map(db.read, runs), output, **options)
    else:
        written = plopnet.write_report(runs, output, **options)
    progress.note(f"Wrote {written}")
