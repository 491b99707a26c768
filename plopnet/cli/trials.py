"""`plopnet trials`, and the options that `study` shares with it."""

from pathlib import Path
from typing import Any

import click

import plopnet
from plopnet import progress
from plopnet.cli.common import stacked, workspace_option
from plopnet.cli.output import prints_result
from plopnet.errors import PlopnetError
from plopnet.runs.names import run_folder
from plopnet.search.options import OPTIMIZERS

_search_options = stacked(
    click.option(
        "--optimizer",
        type=click.Choice(OPTIMIZERS, case_sensitive=False),
        help="[default: cma-es, or chc on bits]",
    ),
    click.option(
        "--population",
        type=float,
        metavar="INTEGER",
        help="Points per generation; for d-csa-es the most.  [default: 4 + 3 ln(dim); d-csa-es 500; chc 50]",
    ),
    click.option("--trials", type=float, metavar="INTEGER", help="How many runs to make.  [default: 100]"),
    click.option(
        "--budget",
        type=float,
        metavar="INTEGER",
        help="The most evaluations in one trial, such as 1e7.  [default: 1e5, or 2000 generations if more]",
    ),
    click.option("--restarts", is_flag=True, help="Start afresh after converging, until the budget ends."),
    click.option(
        "--target", type=float, help="The value that counts as success.  [default: the optimum, if known]"
    ),
    click.option(
        "--step",
        type=float,
        help="The first step, as a share of each coordinate's range.  [default: 0.25; local 0.01]",
    ),
    click.option("--bits", type=int, help="chc: the bits that code each real variable.  [default: 10]"),
    click.option("--seed", type=int, help="Fixes every trial.  [default: 0]"),
)


@click.command("trials")
@click.argument("source")
@_search_options
@click.option(
    "--space", help="The points that a function FILE.py:NAME takes: box:10,low=-5,high=5 or bits:16."
)
@click.option(
    "--minimize/--maximize",
    default=None,
    help="Whether lower or higher values are better.  [default: the problem's way; a function: minimize]",
)
@click.option("--each", is_flag=True, help="Print a row per trial instead of the summary.")
@click.option("--name", help="Analyse the points that the trials visited, and save them as this run.")
@click.option("--size", type=click.IntRange(1), help="The most points in that run.  [default: 20000]")
@click.option("--replace", is_flag=True, help="Overwrite a run of the same name.")
@workspace_option
@prints_result
def trials_command(
    source: str,
    each: bool,
    name: str | None,
    size: int | None,
    replace: bool,
    workspace: Path | None,
    **options: Any,
) -> Any:
    """Run an optimiser many times, and print how often it succeeded.

    SOURCE is a problem on real vectors or on bits, such as double-rastrigin:dim=30,d=1,s=0.7 or nk:n=20,k=4,
    or a function FILE.py:NAME with --space.
    """
    given = {key: value for key, value in options.items() if value is not None}
    if name is not None:
        run_folder(name, workspace)  # refuse a bad name before the trials rather than after
        given["keep"] = size or True
    elif size or replace:
        raise PlopnetError(
            f"{'--size' if size else '--replace'} is for a run of the visited points. Add --name."
        )
    trials = plopnet.trials(source, **given)
    if name is not None:
        run = plopnet.analyze(trials.sample(), name=name, workspace=workspace, replace=replace)
        progress.note(
            f"The run {name!r} holds {run.summary['points']:,} visited points, for show, load or report."
        )
    return trials.table if each else trials.summary
