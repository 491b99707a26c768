"""Tables in memory."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from tests.tables.support import hyperparameters, read, refusal, values

EXPECTED = {"001": 1.5, "010": 2.0, "111": -1.0}
WORDS, F = list(EXPECTED), np.array(list(EXPECTED.values()))
X = np.array([list(map(int, word)) for word in WORDS])
COLUMNS = {"sequence": WORDS, "fitness": F}
BITS = pd.DataFrame(X, columns=["a", "b", "c"])

SOURCES = {
    "dict": COLUMNS,
    "mapping": EXPECTED,
    "records": [{"sequence": word, "fitness": value} for word, value in EXPECTED.items()],
    "rows": list(EXPECTED.items()),
    "pandas": pd.DataFrame(COLUMNS),
    "pandas objects": pd.DataFrame(COLUMNS).astype(object),
    "pandas categories": pd.DataFrame(COLUMNS).astype({"sequence": "category", "fitness": "Float64"}),
    "pandas index": pd.DataFrame(COLUMNS).set_index("sequence"),
    "pandas shuffled": pd.DataFrame(COLUMNS).iloc[[2, 0, 1]],
    "pandas lost zeros": pd.DataFrame({"genotype": [1, 10, 111], "fitness": F}),
    "pandas lists": pd.DataFrame({"x": X.tolist(), "fitness": F}),
    "series": pd.Series(EXPECTED),
    "a column per bit": BITS.assign(W=F),
    "polars": pl.DataFrame(COLUMNS),
    "polars pair": (pl.DataFrame(X), pl.Series(F)),
    "polars lists": pl.DataFrame({"x": X.tolist(), "fitness": F}),
    "arrow slice": pa.table({"sequence": ["0", *WORDS], "fitness": [0, *F]}).slice(1),
    "structured": np.array(list(EXPECTED.items()), [("sequence", "U3"), ("fitness", "f4")]),
    "one array": np.column_stack([X, F]),
    "integers": (X, F),
    "booleans": (X > 0, F[:, None]),
    "truths": (np.where(X, "TRUE", "false"), F),
    "floats": (X.astype(np.float32), F.astype(">f8")),
    "lists": (X.tolist(), F.tolist()),
    "strings": (WORDS, F),
    "bytes": (np.array(WORDS, "S"), F),
    "letters": (X.astype(str), F),
    "lists as text": ([str(row) for row in X.tolist()], F),
    "frame and series": (BITS, pd.Series(F)),
    "missing": ([*WORDS, "000"], [*F, None]),
    "masked": ([*WORDS, "000"], np.ma.array([*F, 9], mask=[0, 0, 0, 1])),
    "pandas missing": pd.DataFrame({"sequence": [*WORDS, None], "fitness": pd.array([*F, None], "Float64")}),
}


@pytest.mark.parametrize("source", SOURCES)
def test_the_same_table(source):
    assert values(SOURCES[source]) == EXPECTED


def test_mixed_columns_are_the_same_from_anywhere(tmp_path):
    frame = pd.DataFrame(hyperparameters() | {"bias": np.arange(200) % 3 == 0})
    frame.to_csv(tmp_path / "a.csv")
    frame.to_parquet(tmp_path / "a.parquet")
    expected = read(frame)
    for source in (tmp_path / "a.csv", tmp_path / "a.parquet", pl.from_pandas(frame), frame.convert_dtypes()):
        assert np.array_equal(read(source).points, expected.points)


def test_the_caller_keeps_its_arrays():
    letters, fitness = np.asfortranarray(X, np.uint8), F.copy()
    sample = read((letters, fitness))
    assert letters.flags.writeable
    assert not np.shares_memory(sample.fitness, fitness)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (None, "Cannot read a NoneType"),
        ((X, F[:2]), "differ in length (2, 3)"),
        ((X, X), "3 fitness values"),
        (([[0, 1], [1]], [1, 2]), "differ in length"),
        ((np.zeros((3, 2, 2)), F), "3 dimensions"),
        ((BITS, pd.Series(F, index=[2, 1, 0])), "different indexes"),
        (pd.DataFrame(), "no rows"),
        (np.zeros((2, 30_000)), "at most 20,000"),
        ((["A" * 100_001], [1]), "at most 100,000"),
        (({"a": [f"k{row}" for row in range(70_000)]}, np.zeros(70_000)), "--kind mixed"),
        (
            ({"a": [f"k{row}" for row in range(70_000)], "b": np.ones(70_000)}, np.zeros(70_000)),
            "70,000 levels",
        ),
    ],
)
def test_a_fault_is_named(source, cause):
    assert cause in refusal(source)
