import json
import os
import signal
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from plopnet.cli import main

pytest_plugins = ["tests.neo4j_server"]

# Seeded, and with no deadline because a kernel's first call compiles it.
settings.register_profile(
    "plopnet", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("plopnet")

# A background job ignores Ctrl-C, and so would every process that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Tests never touch the user's own server.
for variable in ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE"):
    os.environ.pop(variable, None)


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """Every test has an empty workspace of its own."""
    monkeypatch.setenv("PLOPNET_WORKSPACE", str(tmp_path / "runs"))
    return tmp_path / "runs"


@pytest.fixture(scope="session")
def data():
    """The folder of published landscapes, which cannot be shipped with the project."""
    if not os.environ.get("PLOPNET_TEST_DATA"):
        pytest.skip("PLOPNET_TEST_DATA does not name the folder of published landscapes")
    return Path(os.environ["PLOPNET_TEST_DATA"])


class Cli:
    def __call__(self, *args):
        """Run a command that must succeed, and return click's result."""
        result = CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    def json(self, *args):
        return json.loads(self(*args, "--format", "json").stdout)

    def error(self, *args):
        """Run a command that must fail with one line, and return that line."""
        result = CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)
        assert result.exit_code != 0, result.output
        assert result.stdout == ""
        line = result.stderr.splitlines()[-1]
        assert line.startswith("Error: ")
        return line


@pytest.fixture
def cli():
    return Cli()
