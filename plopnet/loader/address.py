"""Which Neo4j to talk to, and as whom. Importing this does not import the driver."""

import os
from dataclasses import dataclass, field

from plopnet.errors import PlopnetError
from plopnet.loader.server import USERNAME, PrivateServer


@dataclass(frozen=True)
class Address:
    uri: str
    username: str
    password: str | None = field(repr=False)
    database: str | None = None  # None is the user's home database
    private: PrivateServer | None = None

    def browser_help(self) -> str:
        if self.private is None:
            return f"To explore it, open that server's Neo4j Browser and log in as {self.username}."
        login = f"log in as {self.username} with the password that `plopnet db password` prints"
        if self.private.browser:
            return f"To explore it, open {self.private.browser} and {login}."
        return (
            "Neo4j Browser could not be downloaded. To explore the run, connect Neo4j Desktop or "
            f"Neo4j's hosted Browser to {self.uri} and {login}."
        )


def own_address(
    uri: str | None = None,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
) -> Address | None:
    """The user's own server, if they have named one."""
    uri = uri or os.environ.get("NEO4J_URI")
    if not uri:
        return None
    if "@" in uri:  # refused here so that no later message repeats it
        raise PlopnetError("The Neo4j address holds a login. Give it in NEO4J_USERNAME and NEO4J_PASSWORD.")
    return Address(
        uri,
        username or os.environ.get("NEO4J_USERNAME") or USERNAME,
        password or os.environ.get("NEO4J_PASSWORD") or None,
        database or os.environ.get("NEO4J_DATABASE") or None,
    )


def private_address(server: PrivateServer) -> Address:
    return Address(server.uri, USERNAME, server.password, "neo4j", server)
