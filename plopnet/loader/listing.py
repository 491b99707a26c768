"""The runs that a database holds. Importing this does not import the driver."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from plopnet.errors import PlopnetError
from plopnet.loader.address import own_address, private_address
from plopnet.loader.model import VERSION
from plopnet.loader.server import PrivateServer
from plopnet.progress import note

if TYPE_CHECKING:
    from plopnet.loader.connection import Connection


@dataclass(frozen=True)
class Entry:
    """What a `Run` node records of its load."""

    name: str
    load: str
    manifest: dict[str, Any]
    columns: dict[str, dict[str, str]]  # of each table that was loaded
    extras: list[str]


def run_nodes(connection: "Connection") -> dict[str, dict[str, Any]]:
    """The properties of our whole runs, of any model version, by name."""
    rows = connection.rows(
        "MATCH (run:Run) WHERE run.plopnet IS NOT NULL AND run.plopnet_load IS NOT NULL "
        "AND run.name IS NOT NULL RETURN properties(run) AS run ORDER BY run.name"
    )
    return {row["run"]["name"]: row["run"] for row in rows}


def find_entry(connection: "Connection", name: str) -> Entry | None:
    node = run_nodes(connection).get(name)
    if node is None:
        return None
    if node["plopnet"] != VERSION:
        raise PlopnetError(
            f"The run {name!r} in Neo4j has graph model {node['plopnet']}, and this plopnet knows {VERSION}. "
            "Upgrade plopnet."
        )
    return Entry(name, node["plopnet_load"], **json.loads(node["plopnet_contents"]))


def loaded_runs(uri: str | None = None) -> list[dict[str, Any]]:
    """The summaries of the runs in Neo4j. It starts no server, and gives none if no server answers."""
    try:
        address = own_address(uri)
        if address is None:
            server = PrivateServer()
            if not server.ready:
                return []
            address = private_address(server)
        from plopnet.loader.connection import Connection

        connection = Connection(address)
        with connection.driver:
            return list(run_nodes(connection).values())
    except PlopnetError as error:
        note(f"The runs in Neo4j are not listed. {error}")
        return []
