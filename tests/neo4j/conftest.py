import pytest

from tests.neo4j.support import analysed


@pytest.fixture(scope="session")
def first_and_second(tmp_path_factory):
    """Two different runs of one name, each in a workspace of its own."""
    return [
        analysed(f"nk:n=7,k=5,seed={seed}", "").save(tmp_path_factory.mktemp("runs"), "twin")
        for seed in (1, 2)
    ]


@pytest.fixture
def twins(db, first_and_second):
    """Those runs, of which the first is loaded."""
    db.load(first_and_second[0], replace=True)
    yield first_and_second
    db.unload("twin")
