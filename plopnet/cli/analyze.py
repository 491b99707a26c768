"""`plopnet analyze`, and the options that `load` shares with it."""

from pathlib import Path
from typing import Any

import click

import plopnet
from plopnet.cli.common import stacked, workspace_option
from plopnet.cli.output import prints_result
from plopnet.cli.sampling_options import sampling_options
from plopnet.cli.table_options import table_options

landscape_options = stacked(
    click.option(
        "--minimize/--maximize",
        default=None,
        help="Whether lower or higher values are fitter.  [default: as the problem or the column's name "
        "says, else maximize]",
    ),
    table_options,
    click.option(
        "--space",
        help="The points that a function FILE.py:NAME takes: bits:16, dna:8, protein:4, "
        "sequences:6,alphabet=ABC, box:10,low=-5,high=5, assignments:12 or tours:20.",
    ),
    sampling_options,
    click.option("--seed", type=int, help="Fixes the sample and the walks.  [default: 0]"),
    click.option(
        "--tolerance", type=float, help="How much better a point must be to count as fitter.  [default: 0]"
    ),
    click.option(
        "--score",
        type=click.Choice(["links", "walks"]),
        help="Count each incoming link once, or once per walk as the paper does.  [default: links]",
    ),
)

analysis_options = stacked(
    click.option("--name", help="The run's name.  [default: made from the source]"),
    click.option("--replace", is_flag=True, help="Overwrite a run of the same name."),
    workspace_option,
    landscape_options,
    click.option(
        "--overlap",
        type=click.Choice(["full", "on-walk", "none"]),
        help="How much of the basin overlap network to compute.  [default: full]",
    ),
    click.option(
        "--confidence/--no-confidence",
        default=None,
        help="Whether to work out which PLOPs of an incomplete sample are real peaks.  [default: confidence]",
    ),
)


@click.command("analyze")
@click.argument("source")
@analysis_options
@prints_result
def analyze_command(source: str, workspace: Path | None, **options: Any) -> dict[str, Any]:
    """Analyse a landscape, save the run and print its summary.

    SOURCE is a table of points and fitness values, or a problem such as nk:n=16,k=8,seed=1, hiff-c:n=16,
    double-rastrigin:dim=30, maxsat:FILE or tsp:FILE.
    """
    from plopnet.runs.names import workspace_path

    return plopnet.analyze(source, workspace=workspace_path(workspace), **options).summary


@click.command("plops")
@click.argument("source")
@landscape_options
@prints_result
def plops_command(source: str, **options: Any) -> Any:
    """Print a landscape's PLOPs alone, with no walks and no saved run.

    With --sample all, a problem on bit strings needs only 14 bytes of memory per point.
    """
    return plopnet.plops(source, **options)
