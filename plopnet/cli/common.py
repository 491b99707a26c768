"""Options that many commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def stacked(*decorators: Decorator) -> Decorator:
    """Several options as one decorator, listed in `--help` in the order given."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


workspace_option = click.option(
    "--workspace",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder that holds runs.  [default: $PLOPNET_WORKSPACE or ./plopnet-runs]",
)
uri_option = click.option(
    "--uri", help="A Neo4j server of your own.  [default: $NEO4J_URI or the private server]"
)
from_db_option = click.option(
    "--from-db", is_flag=True, help="Read from Neo4j, not from the run folder. --uri implies it."
)
