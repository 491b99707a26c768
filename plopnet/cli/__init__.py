"""The command line. Commands parse, call the API and print; they import it only when they run."""

import importlib
import logging
from typing import Any

import click

from plopnet import __version__
from plopnet.errors import PlopnetError

# Each command is the function `<name>_command` of its module.
_MODULES = {
    "analyze": "analyze",
    "plops": "analyze",
    "show": "runs",
    "runs": "runs",
    "path": "runs",
    "export": "runs",
    "network": "network",
    "measures": "measures",
    "tree": "measures",
    "report": "report",
    "load": "database",
    "query": "database",
    "unload": "database",
    "browser": "database",
    "db": "server",
    "trials": "trials",
    "study": "study",
}


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(record.getMessage(), err=True)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[cmd_name]}"), f"{cmd_name}_command")

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PlopnetError as error:
            raise click.ClickException(" ".join(str(error).splitlines())) from error
        except BrokenPipeError:  # click ends quietly, as after `| head`
            raise
        except MemoryError as error:
            raise click.ClickException("Out of memory. Free some, or use a smaller input.") from error
        except OSError as error:  # such as a full disk
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="plopnet")
def main() -> None:
    """Find the peaks of a fitness landscape, which of them are real, and the way to the best."""
    log = logging.getLogger("plopnet")
    log.handlers, log.propagate = [_Notes()], False
    log.setLevel(logging.INFO)
