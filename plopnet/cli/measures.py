"""Commands that work out more from a stored run: the standard measures and the barrier trees."""

from pathlib import Path
from typing import Any

import click

import plopnet
from plopnet import progress
from plopnet.cli.common import workspace_option
from plopnet.cli.output import prints_result


@click.command("measures")
@click.argument("run")
@workspace_option
@prints_result
def measures_command(run: str, workspace: Path | None) -> Any:
    """Print the standard landscape measures that apply to a run's space.

    They cover fitness-distance correlation, ruggedness, neutrality, epistasis, accessibility, steepest-ascent
    basins, dispersion and nearest-better clustering. A measure that the sample cannot give is left blank.
    """
    return plopnet.open_run(run, workspace).measures()


@click.command("tree")
@click.argument("run")
@click.option(
    "--by",
    type=click.Choice(["step", "fitness"], case_sensitive=False),
    default="step",
    show_default=True,
    help="The barrier: the step size that a better peak takes, or the fitness that must be given up.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a file instead: Newick (.nwk), .csv or .parquet.",
)
@workspace_option
@prints_result
def tree_command(run: str, by: str, output: Path | None, workspace: Path | None) -> Any:
    """Print a barrier tree: each peak's depth, and the better peak that it joins."""
    opened = plopnet.open_run(run, workspace)
    if output:
        progress.note(f"Wrote {opened.export(f'{by}-tree', output)}")
        return None
    tree = opened.barrier_tree(by)
    if (roots := tree["parent"].null_count) > 1:
        cause = "PLOPs are global optima" if by == "step" else "groups of points have no neighbour in another"
        progress.note(f"This is a forest: {roots:,} {cause}, and each gives a tree.")
    return tree
