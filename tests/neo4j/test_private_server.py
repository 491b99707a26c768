"""The private server's life, in a home of its own and with a Maven mirror made here."""

import functools
import http.server
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import urllib.error
import urllib.request
import zipfile
from pathlib import Path
from urllib.parse import urljoin

import pytest
import yaml

import plopnet
from plopnet.loader import connection, jars
from plopnet.loader.server import PrivateServer
from tests.neo4j.support import after_commits, command, counts, graph_of
from tests.neo4j_server import IMAGE

ROOT = Path(__file__).parents[2]
FETCHED = next(iter(jars.pinned_jars()))


class Mirror(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def in_mirror(folder, coordinates):
    group, name, version = coordinates.split(":")
    path = folder.joinpath(*group.split("."), name, version, f"{name}-{version}.jar")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mirror")
    with http.server.HTTPServer(("127.0.0.1", 0), functools.partial(Mirror, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PLOPNET_MAVEN_URL", f"http://127.0.0.1:{server.server_port}")
            yield folder
        server.shutdown()


def nearly_downloaded(home, private_server):
    """A server whose download was cut short with one jar to go, and that jar's bytes."""
    server = PrivateServer(home)
    partly = shutil.copytree(private_server.jars, f"{server.jars}.part", copy_function=os.link)
    jar = Path(partly, f"{FETCHED.replace(':', '-')}.jar")
    content = jar.read_bytes()
    jar.unlink()
    return server, content


@pytest.fixture(scope="module")
def started(tmp_path_factory, private_server, mirror):
    """A server with a stand-in for Browser, and what two commands that started it at once printed."""
    server, content = nearly_downloaded(tmp_path_factory.mktemp("second home"), private_server)
    in_mirror(mirror, FETCHED).write_bytes(content)
    with zipfile.ZipFile(in_mirror(mirror, jars.BROWSER), "w") as browser:
        browser.writestr("browser/", "")
        browser.writestr("browser/index.html", "stand-in")
        browser.writestr("Code.class", "")
    both = [command("db", "start", "--format", "json", PLOPNET_HOME=str(server.home)) for _ in range(2)]
    try:
        yield server, [process.communicate(timeout=400) for process in both]
    finally:
        if process := server.process():
            process.kill()


@pytest.fixture
def server(started, monkeypatch):
    monkeypatch.setenv("PLOPNET_HOME", str(started[0].home))
    return started[0]


def test_two_commands_start_one_server(started):
    server, printed = started
    assert [json.loads(output)["pid"] for output, _ in printed] == [server.process().pid] * 2


def test_it_is_private(cli, server, started):
    process, password = server.process(), cli("db", "password").stdout.strip()
    listening = {each.laddr.ip for each in process.net_connections() if each.status == "LISTEN"}
    assert listening <= {"127.0.0.1", "::ffff:127.0.0.1"}
    assert server.password_file.stat().st_mode & 0o077 == 0
    logs = [path.read_text() for path in server.folder.rglob("*.log")]
    assert password not in str(
        [logs, process.cmdline(), process.environ(), started[1], cli("db", "status").output]
    )
    with plopnet.connect(server.uri, password=password) as db:
        names = ["dbms.usage_report.enabled", "client.allow_telemetry"]
        assert (
            db.cypher("SHOW SETTINGS $names YIELD value", names=names)["value"].to_pylist() == ["false"] * 2
        )


def test_browser_is_offered_only_if_it_answers(cli, server):
    address = cli.json("db", "status")["browser"]
    with urllib.request.urlopen(address) as page:
        assert page.read() == b"stand-in"
    with urllib.request.urlopen(
        urllib.request.Request(urljoin(address, "/"), headers={"Accept": "application/json"})
    ) as page:
        assert json.load(page)["bolt_direct"] == server.uri
    assert "Code.class" not in zipfile.ZipFile(server.browser_jar).namelist()
    assert address in cli("load", "nk:n=4,k=1").stderr


def test_neo4j_killed_during_a_load(cli, server, first_and_second, monkeypatch):
    first, second = first_and_second
    with plopnet.connect() as db:
        db.load(second)
        expected = counts(db), graph_of(db, "twin")
        db.load(first, replace=True)
        before, process = counts(db), server.process()

        def kill():
            if counts(db)[1] > before[1] + len(second.temperature):
                process.kill()
                process.wait()

        with monkeypatch.context() as patch:
            patch.setattr(connection, "RETRY_SECONDS", 0)
            patch.setattr(connection.Connection, "transact", after_commits(kill))
            assert "does not answer" in cli.error("load", second.folder, "--replace")

    server.browser_jar.unlink()  # this start also has no Browser, and finds its last port taken
    monkeypatch.setattr(jars, "BROWSER", "org.example:absent:1")
    last = server.uri
    with socket.create_server(("127.0.0.1", int(last.rpartition(":")[2]))), plopnet.connect() as db:
        assert db.address.uri != last
        assert db.read("twin").overlap == first.overlap
        told = cli("load", second.folder, "--replace").stderr
        assert (counts(db), graph_of(db, "twin")) == expected
    assert "http" not in told
    assert f"Neo4j Desktop or Neo4j's hosted Browser to {server.uri}" in told


def test_stop_ends_the_server_and_no_other_process(cli, server, private_server):
    stranger = subprocess.Popen(
        [sys.executable, "-c", "input()", *server.process().cmdline()], stdin=subprocess.PIPE
    )
    assert "db stop" in cli.error("db", "start", "--port", int(server.uri.rpartition(":")[2]) ^ 1)
    assert "Stopped" in cli("db", "stop").stderr
    (server.folder / "run").mkdir(exist_ok=True)
    (server.folder / "run/neo4j.pid").write_text(str(stranger.pid))
    assert "not running" in cli("db", "stop").stderr
    assert stranger.poll() is None
    assert private_server.ready
    stranger.communicate(b"\n")


def test_a_broken_download_is_never_used(cli, private_server, mirror, empty_home):
    server, content = nearly_downloaded(empty_home, private_server)
    in_mirror(mirror, FETCHED).write_bytes(content[:-9])
    assert "does not match its checksum" in cli.error("db", "start")
    in_mirror(mirror, FETCHED).unlink()
    assert "PLOPNET_MAVEN_URL" in cli.error("db", "start")
    assert not server.jars.exists()

    in_mirror(mirror, FETCHED).write_bytes(content)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is taken" in cli.error("db", "start", "--port", taken.getsockname()[1])
    assert len(list(server.jars.iterdir())) == len(jars.pinned_jars())


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (None, "there is none in JAVA_HOME"),
        ("exit 1", "does not run"),
        ("echo 'java version \"1.8.0_392\"' >&2", "cannot run on Java 8"),
        ("echo 'openjdk version \"11.0.2\"' >&2", "cannot run on Java 11"),
    ],
)
def test_without_the_right_java_the_run_is_still_saved(cli, tmp_path, monkeypatch, script, message):
    if script:
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin/java").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin/java").chmod(0o755)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    line = cli.error("load", "nk:n=4,k=1", "--name", "saved")
    assert message in line
    assert "Install Java 17 or 21" in line
    assert cli.json("show", "saved")["points"] == 16


def test_compose_file(db):
    """Without an engine: Neo4j knows each setting, ports stay local, and the image's sources exist."""
    services = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]
    neo4j = services["neo4j"]
    variables = neo4j["environment"].keys() - {"NEO4J_AUTH"}
    settings = {name[6:].replace("_", ".").replace("..", "_") for name in variables}
    assert settings <= set(db.cypher("SHOW SETTINGS YIELD name")["name"].to_pylist())
    assert neo4j["image"] == IMAGE
    assert all(port.startswith("127.0.0.1:") for port in neo4j["ports"])
    lines = (ROOT / services["plopnet"]["build"]["dockerfile"]).read_text().splitlines()
    copied = {name for line in lines if line.startswith("COPY") for name in line.split()[1:-1]}
    admitted = (ROOT / "docker/Dockerfile.dockerignore").read_text().split()
    assert all((ROOT / name).exists() and f"!{name}" in admitted for name in copied)
