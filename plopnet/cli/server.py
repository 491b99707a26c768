"""`plopnet db`: the private Neo4j."""

from typing import Any

import click

from plopnet.cli.output import prints_result
from plopnet.progress import note

_PORT = click.IntRange(1, 65535)


@click.group("db")
def db_command() -> None:
    """Manage the private Neo4j, which `load` starts by itself. Its files are under $PLOPNET_HOME."""


@db_command.command()
@click.option("--port", type=_PORT, help="The Bolt port.  [default: the last one, or any free one]")
@click.option("--http-port", type=_PORT, help="Neo4j Browser's port, chosen in the same way.")
@prints_result
def start(port: int | None, http_port: int | None) -> dict[str, Any]:
    """Start the server, downloading it the first time."""
    from plopnet.loader.server import PrivateServer

    server = PrivateServer()
    server.start(port, http_port)
    return server.status()


@db_command.command()
def stop() -> None:
    """Stop the server. Loaded runs are kept."""
    from plopnet.loader.server import PrivateServer

    note("Stopped the private Neo4j." if PrivateServer().stop() else "The private Neo4j is not running.")


@db_command.command()
@prints_result
def status() -> dict[str, Any]:
    """Say whether the server is running, and where."""
    from plopnet.loader.server import PrivateServer

    return PrivateServer().status()


@db_command.command()
def password() -> None:
    """Print the password that Neo4j Browser asks for."""
    from plopnet.loader.server import PrivateServer

    click.echo(PrivateServer().password)
