"""Transactions through the official driver, with its failures put into one line."""

import asyncio
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

import neo4j
from neo4j import exceptions

from plopnet.errors import PlopnetError
from plopnet.loader.address import Address

OLDEST_SERVER = (5, 26)
CONNECT_SECONDS = 10
RETRY_SECONDS = 10
COMMIT_ATTEMPTS = 5

T = TypeVar("T")
Row = dict[str, Any]

# The driver warns of every retry. What matters of that reaches the user as our own error.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Connection:
    def __init__(self, address: Address) -> None:
        self.address = address
        with self._explained(), ExitStack() as on_failure:
            try:
                self.driver = on_failure.enter_context(_driver(address))
                check_version(self.driver.get_server_info().agent)
            except (exceptions.ConfigurationError, ValueError) as error:  # a host or port that makes no sense
                raise _no_address(address) from error
            on_failure.pop_all()

    @contextmanager
    def session(self, mode: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        with (
            self._explained(),
            self.driver.session(
                database=self.address.database,
                default_access_mode=mode,
                bookmark_manager=self.driver.execute_query_bookmark_manager,  # a cluster shows us our writes
            ) as session,
        ):
            try:
                yield session
            except KeyboardInterrupt:
                # Closing would wait for the query to end. A cancelled session drops its connection instead.
                session.__exit__(asyncio.CancelledError, None, None)
                raise

    def read(self, cypher: str, parameters: Row) -> tuple[list[str], list[neo4j.Record]]:
        """A query's columns and rows. The server refuses writes in read mode, and nothing is committed."""
        with self.session(neo4j.READ_ACCESS) as session:
            try:
                result = session.begin_transaction().run(cypher, parameters)
            except (OverflowError, TypeError, ValueError) as error:
                raise PlopnetError(f"The query cannot be sent to Neo4j: {error}.") from error
            return list(result.keys()), list(result)

    def rows(self, cypher: str, /, **parameters: Any) -> list[Row]:
        return [dict(record) for record in self.read(cypher, parameters)[1]]

    def write(self, cypher: str, /, **parameters: Any) -> list[Row]:
        """Run a statement that does no harm if it runs twice."""
        return self.transact(lambda transaction: transaction.run(cypher, parameters).data())

    def transact(self, work: Callable[[neo4j.ManagedTransaction], T]) -> T:
        """Commit `work`, which must do no harm if it runs twice: a lost answer leaves its outcome unknown."""
        attempts = 0
        while True:
            with self.session() as session:
                try:
                    return session.execute_write(work)
                except exceptions.IncompleteCommit:
                    attempts += 1
                    if attempts == COMMIT_ATTEMPTS:
                        raise

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (exceptions.Neo4jError, exceptions.DriverError) as error:
            raise PlopnetError(_explain(error, self.address)) from error


def check_version(agent: str) -> None:
    found = re.match(r"Neo4j/(\d+)\.(\d+)", agent)
    if found and (int(found[1]), int(found[2])) < OLDEST_SERVER:
        oldest = ".".join(map(str, OLDEST_SERVER))
        raise PlopnetError(f"The server is {agent}, and plopnet needs {oldest} or later. Upgrade it.")


def _driver(address: Address) -> neo4j.Driver:
    if not re.match(r"(bolt|neo4j)(\+s|\+ssc)?://.", address.uri, re.IGNORECASE):  # such as Browser's own
        raise _no_address(address)
    return neo4j.GraphDatabase.driver(
        address.uri,
        auth=(address.username, address.password) if address.password else None,
        connection_timeout=CONNECT_SECONDS,
        connection_acquisition_timeout=2 * CONNECT_SECONDS,
        max_transaction_retry_time=RETRY_SECONDS,
        initial_retry_delay=0.02,  # a deadlock between our own two writers is over at once
        notifications_min_severity="OFF",
        telemetry_disabled=True,
    )


def _no_address(address: Address) -> PlopnetError:
    return PlopnetError(
        f"{address.uri!r} is not a Neo4j address. Give --uri one such as bolt://localhost:7687."
    )


def _explain(error: exceptions.Neo4jError | exceptions.DriverError, address: Address) -> str:
    server = f"Neo4j at {address.uri}"
    if isinstance(error, exceptions.DriverError):
        check = "Start it, or check the scheme, host and Bolt port in --uri or NEO4J_URI"
        remedy = "Run the command again" if address.private else check
        return f"{server} does not answer. {remedy}."
    match error.code.rpartition(".")[2]:
        case "Unauthorized" | "AuthenticationRateLimit" if address.private:
            return (
                f"{server} refused its password. If you changed it, update {address.private.password_file}."
            )
        case "Unauthorized" | "AuthenticationRateLimit":
            return (
                f"{server} refused the login of {address.username!r}. Set NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        case "DatabaseNotFound":
            return f"{server} has no database {address.database!r}. Check NEO4J_DATABASE."
        case "AccessMode":
            return "Queries may only read. To change the database, use Neo4j Browser or `db.driver`."
        case "ParameterMissing":
            return f"{error.message}. Give each with --param NAME=VALUE."
    return f"{server} says: {error.message.partition(chr(10))[0].strip()}"
