"""`plopnet study`."""

import copy
import logging
from typing import Any

import click

import plopnet
from plopnet import progress
from plopnet.cli.analyze import analyze_command
from plopnet.cli.common import uri_option, workspace_option
from plopnet.cli.output import prints_result
from plopnet.cli.trials import trials_command

_NOT_AXES = ("space", "decimal", "sheet", "fitness")  # their own values may hold commas


class _Several(click.ParamType):  # type: ignore[type-arg]
    """Values of one type, with commas between them."""

    def __init__(self, each: Any) -> None:
        self.each, self.name = each, each.name

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return f"{self.each.get_metavar(param, ctx) or self.name.upper()},..."

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> list[Any]:
        words = [word.strip() for word in value.split(",")]
        if any(len(word) > 1 and word.isdigit() and word[0] == "0" for word in words):
            self.fail(f"commas separate values, so write {value} without them.", param, ctx)
        return [self.each.convert(word, param, ctx) for word in words]


@click.command("study")
@click.argument("sources", metavar="SOURCE...", nargs=-1)
@click.option(
    "--seeds", type=int, help="How many seeds to repeat for.  [default: 10; trials 1; khor-2012 30]"
)
@click.option("--seed", type=int, help="The first of the seeds.  [default: 0]")
@click.option("--name", help="The study's name.  [default: made from the sources, or the file's]")
@click.option("--replace", is_flag=True, help="Start afresh, without the finished cells of that name.")
@workspace_option
@click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler.  [default: this machine's cores]")
@click.option("--keep", is_flag=True, default=None, help="Save each run in the workspace.")
@click.option("--load", is_flag=True, help="Save each run, and load it into Neo4j.")
@uri_option
@click.option("--table", metavar="NAME", help="The table to print, such as runs.  [default: the first]")
@click.option("--quick", is_flag=True, default=None, help="A paper's study, with fewer repeats.")
@click.option(
    "--restart-trials",
    type=int,
    help="lunacek-2008: the trials of each setting with restarts.  [default: --trials]",
)
@click.option("--n", type=int, help="khor-2012: the number of bits.  [default: 16]")
@click.option(
    "--network",
    type=click.Choice(["overlap", "on-walk", "temperature"]),
    help="Add the statistics of this network.",
)
@click.option("--measures", is_flag=True, default=None, help="Add the standard landscape measures.")
@click.option(
    "--approximation",
    type=click.Choice(["dyna", "rand", "combi"]),
    help="Add the errors of walks that seek each step among a few random points only.",
)
@click.option("--candidates", type=int, help="How many points those are.  [default: 1000]")
@prints_result
def study_command(sources: tuple[str, ...], table: str | None, **options: Any) -> Any:
    """Run a grid of analyses or trials, and print means with 95% intervals.

    Each SOURCE is a table or a problem; "nk:n=16,k={4,8}" stands for two. Or give one TOML file, khor-2012 or
    lunacek-2008. An option that has several values, as in --sample wang-landau,random, is an axis of the
    grid. With --optimizer or --trials it is a grid of trials. Run the same command again to resume.
    """
    logging.getLogger("distributed.client").disabled = True  # it logs a traceback for a lost scheduler
    given = {name: _values(value) for name, value in options.items() if value != ()}
    study = plopnet.study(list(sources), **given)
    progress.note(f"The tables and figures of the study {study.name!r} are in {study.folder}")
    return study.table(table)


def _values(value: Any) -> Any:
    if not isinstance(value, tuple):
        return value
    return [item for part in value for item in (part if isinstance(part, list) else [part])]


def _as_axis(option: click.Option) -> click.Option:
    """An option of `analyze` or `trials`, which here may have several values and has no default."""
    axis = copy.copy(option)
    if option.is_flag:
        axis.default = None
    elif not option.multiple and option.name not in _NOT_AXES:
        axis.type, axis.multiple = _Several(option.type), True
        axis.metavar = option.metavar and f"{option.metavar},..."
    return axis


def _gather_options() -> None:
    """Take over the options of `analyze` and `trials`, so that the three commands cannot drift apart."""
    own = {param.name: param for param in study_command.params}
    for name in ("network", "approximation", "candidates"):
        own[name] = _as_axis(own[name])  # type: ignore[arg-type]
    for param in [*analyze_command.params, *trials_command.params]:
        if isinstance(param, click.Option) and param.name not in (*own, "each"):
            own[param.name] = _as_axis(param)
    budget: Any = own["budget"]
    budget.type, budget.metavar = _Several(click.FLOAT), "INTEGER,..."
    budget.help = "The most evaluations in one sample or one trial, such as 1e7."
    study_command.params = list(own.values())


_gather_options()
