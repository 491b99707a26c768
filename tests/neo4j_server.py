"""A real Neo4j for the tests: a container where a Docker engine answers, otherwise a private server.

PLOPNET_TEST_JARS may name a PLOPNET_HOME whose download is to be reused. Docker is then not asked.
"""

import os
import secrets
import shutil
from contextlib import closing
from dataclasses import dataclass

import pytest

import plopnet
from plopnet.errors import PlopnetError
from plopnet.loader import jars
from plopnet.loader.server import PrivateServer

IMAGE = f"neo4j:{jars.VERSION.rpartition('.')[0]}-community"


@dataclass(frozen=True)
class Server:
    environment: dict[str, str]  # the variables with which plopnet reaches it
    uri: str
    password: str


@pytest.hookimpl(tryfirst=True)  # before xdist reads the groups
def pytest_collection_modifyitems(items):
    for item in items:
        if {"neo4j_server", "private_server"} & set(item.fixturenames):
            item.add_marker(pytest.mark.xdist_group("neo4j"))


def docker_answers():
    import docker

    try:
        with closing(docker.from_env(timeout=5)) as client:
            return client.ping()
    except (docker.errors.DockerException, OSError):
        return False


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"No Neo4j can be had: {reason}")


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    """No test reaches the user's private server."""
    monkeypatch.setenv("PLOPNET_HOME", str(tmp_path / "plopnet-home"))
    return tmp_path / "plopnet-home"


@pytest.fixture(scope="session")
def private_server(tmp_path_factory):
    os.environ["JAVA_TOOL_OPTIONS"] = "-XX:TieredStopAtLevel=1"  # too short a life to repay optimised code
    server = PrivateServer(tmp_path_factory.mktemp("plopnet home"))
    if kept := os.environ.get("PLOPNET_TEST_JARS"):
        shutil.copytree(PrivateServer(kept).jars, server.jars)
    try:
        server.start()
    except PlopnetError as error:
        unavailable(error)
    yield server
    if process := server.process():
        process.kill()  # its files are thrown away, so a clean stop would only take longer


@pytest.fixture(scope="session")
def neo4j_server(request):
    if os.environ.get("PLOPNET_TEST_JARS") or not docker_answers():
        server = request.getfixturevalue("private_server")
        yield Server({"PLOPNET_HOME": str(server.home)}, server.uri, server.password)
        return
    from testcontainers.community.neo4j import Neo4jContainer

    password = secrets.token_hex(16)
    with Neo4jContainer(IMAGE, username="neo4j", password=password) as container:
        uri = container.get_connection_url()
        yield Server({"NEO4J_URI": uri, "NEO4J_PASSWORD": password}, uri, password)


@pytest.fixture
def neo4j_environment(neo4j_server, monkeypatch):
    """Points commands and `plopnet.connect` at the server. Tests share it, so name your runs apart."""
    for variable, value in neo4j_server.environment.items():
        monkeypatch.setenv(variable, value)
    return neo4j_server.environment


@pytest.fixture
def db(neo4j_environment):
    with plopnet.connect() as database:
        yield database
