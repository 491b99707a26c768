"""The options that say which points of a problem to analyse: one per field of SamplingOptions."""

import click

from plopnet.cli.common import stacked

sampling_options = stacked(
    click.option(
        "--sample",
        type=click.Choice(["all", "wang-landau", "random", "descents"]),
        help="How to choose a problem's points.  [default: all up to 2^20 points; else wang-landau for "
        "NK and HIFF, random in 1-D and 2-D, and descents for the rest]",
    ),
    click.option("--size", type=int, help="How many distinct points to sample."),
    click.option("--budget", type=int, help="The most evaluations that sampling may make."),
    click.option(
        "--min-size", type=int, help="Wang-Landau: stop above this size once the histogram has been flat."
    ),
    click.option("--max-size", type=int, help="Wang-Landau: stop at this size, flat or not."),
    click.option("--bin-width", type=float, help="Wang-Landau: the width of a fitness bin."),
    click.option(
        "--known-bins",
        is_flag=True,
        default=None,
        help="Wang-Landau: enumerate the space first to learn which bins can be filled.",
    ),
    click.option(
        "--flatness",
        type=float,
        help="Wang-Landau: the least visits to a bin, as a share of the mean.  [default: 0.85]",
    ),
    click.option(
        "--flats", type=int, help="Wang-Landau: how many flat histograms to wait for.  [default: 5]"
    ),
    click.option(
        "--epsilon",
        type=float,
        help="Wang-Landau: stop once ln f, which starts at 1, is below this.  [default: 1e-8]",
    ),
)
