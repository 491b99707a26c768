import pytest

from plopnet.landscapes.problems import parse_problem


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Build a problem from a file's content."""
    folder = tmp_path_factory.mktemp("instances")

    def problem(kind, content, name="instance", settings=""):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return parse_problem(f"{kind}:{folder / name}{settings}")

    return problem
