"""Which columns are chosen, and when the user is asked."""

import itertools

import numpy as np
import pytest

from tests.tables.support import hyperparameters, read, refusal, values

RANDOM = np.random.default_rng(0)
WORDS = ["".join(letters) for letters in itertools.product("ACG", repeat=3)]
A, B, C = np.indices((3, 3, 3)).reshape(3, -1)
GRID = {"a": A, "b": B * 10, "c": np.array(["x", "yy", "z"])[C]}
SITES = {name: RANDOM.integers(0, 2, 27) for name in "abcdefghij"}
SETTINGS = ["optimizer", "learning_rate", "dropout", "layers", "momentum"]


def noise(count=27):
    return RANDOM.random(count)


def chosen(table, **options):
    facts = read(table, **options).facts
    return facts["point_columns"], facts["fitness_column"]


BOOKKEEPING = {
    "id": np.arange(200) * 3,
    "Trial": np.arange(200),
    "run_id": [f"r{row:03}" for row in range(200)],
    "label": [f"config {row}" for row in range(200)],
    "Unnamed: 0": np.arange(200),
    "replicate": np.arange(200) % 3,
    "rep2": noise(200),
    "seed": np.arange(200) % 5,
    "batch": np.arange(200) % 4,
    "rank": np.arange(200) // 2,
    "std": noise(200),
    "accuracy_sd": noise(200),
    "accuracy_err": noise(200).round(1),
    "Standard error": noise(200),
    "notes": ["fine", ""] * 100,
    "machine": ["the same"] * 200,
}


@pytest.mark.parametrize("name", BOOKKEEPING)
def test_ids_replicates_and_errors_are_no_variables(name):
    facts = read({name: BOOKKEEPING[name]} | hyperparameters()).facts
    assert (facts["point_columns"], facts["ignored_columns"]) == (SETTINGS, [name])


@pytest.mark.parametrize(
    "name",
    ["batch", "batch_size", "rank", "repetition_penalty", "replica_count", "init_std", "max_time", "cost"],
)
def test_settings_with_suspicious_names_are_variables(name):
    assert chosen({"a": A, "b": B, name: 2 ** (C + 3), "score": noise()})[0] == ["a", "b", name]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ({"W": noise(), "word": WORDS}, (["word"], "W")),
        ({"name": WORDS, "W": noise()}, (["name"], "W")),
        ({"sequence": WORDS, "fitness": noise(), "stability": noise()}, (["sequence"], "fitness")),
        ({"sequence": WORDS, "reads": A, "growth": noise(), "growth_se": noise()}, (["sequence"], "growth")),
        ({"wt_sequence": ["AAA"] * 27, "sequence": WORDS, "y": noise()}, (["sequence"], "y")),
        (GRID | {"height": noise()}, (["a", "b", "c"], "height")),
        (GRID | {"fitness": noise(), "time": noise(), "error": A / 10}, (["a", "b", "c"], "fitness")),
        ({"x1": noise(), "x2": noise(), "y": noise()}, (["x1", "x2"], "y")),
        ({"x": noise(), "y": noise(), "z": noise()}, (["x", "y"], "z")),
        ({"x1": noise(), "x2": noise(), "x3": noise(), "W": noise()}, (["x1", "x2", "x3"], "W")),
        (GRID | {"mean": noise(), "sd": noise(), "n": 3 + A % 2}, (["a", "b", "c"], "mean")),
        (
            {"key": ["s1", "s2", "s3"], "a": [1, 2, 1], "b": [2, 2, 3], "score": noise(3)},
            (["a", "b"], "score"),
        ),
        ({"x": np.arange(27), "fitness": noise()}, (["x"], "fitness")),
        ({"number": A, "value": noise(), "params_a": noise(), "state": C}, (["params_a"], "value")),
    ],
)
def test_obvious_columns(table, expected):
    assert chosen(table) == expected


@pytest.mark.parametrize(
    ("table", "candidates", "flag"),
    [
        ({"sequence": WORDS, "binding": noise(), "heat": noise()}, "'binding', 'heat'", "--fitness"),
        (
            {"sequence": WORDS, "fitness_a": noise(), "fitness_b": noise()},
            "'fitness_a', 'fitness_b'",
            "--fitness",
        ),
        ({"p": noise(), "q": noise(), "r": noise()}, "'p', 'q', 'r'", "--fitness"),
        (hyperparameters() | {"loss": noise(200)}, "'accuracy', 'loss'", "--fitness"),
        (
            GRID | {"fitness": noise(), "mass": noise()},
            "'mass' may be a variable or another outcome",
            "--ignore",
        ),
        (GRID | {"fitness": noise(), "score": A * B}, "'score' may be a variable", "--ignore"),
        (hyperparameters() | {"fitness": noise(200)}, "'accuracy' may be a variable", "--ignore"),
        (hyperparameters() | {"k": np.arange(200)}, "'k' may be a variable or a row number", "--ignore"),
        ({"heavy": WORDS, "light": WORDS[::-1], "fitness": noise()}, "'heavy', 'light'", "--point"),
        ({"sequence": WORDS * 2, "heat": [30] * 27 + [37] * 27, "fitness": noise(54)}, "'heat'", "--ignore"),
        (SITES | {"mass": noise(), "fitness": noise()}, "'mass' may be", "--ignore"),
        (GRID | {"mass": noise(), "loss": [f"{row + 10}-" for row in range(27)]}, "'10-'", "not a number"),
        ({"id": np.arange(27), "fitness": noise()}, "'id', 'fitness'", "--point"),
    ],
)
def test_doubtful_columns_are_asked_about(table, candidates, flag):
    message = refusal(table)
    assert candidates in message
    assert flag in message


def test_the_answers_to_a_question_work():
    table = GRID | {"id": np.arange(27), "fitness": noise(), "Dry mass": noise()}
    assert chosen(table, ignore="dry_mass")[0] == ["a", "b", "c"]
    assert chosen(table, point="*")[0] == ["a", "b", "c", "Dry mass"]
    assert chosen(table, point="b,A")[0] == ["b", "a"]
    assert chosen(table, point=["a", "id"], fitness="Dry mass") == (["a", "id"], "Dry mass")


def test_two_chains_are_joined():
    table = {"heavy": WORDS, "light": WORDS[::-1], "fitness": noise()}
    assert "AAAGGG" in values(table, point=["heavy", "light"])


def test_replicates_in_rows_and_in_columns():
    rows = {
        "sequence": ["AA", "AC"] * 2,
        "rep": [1, 1, 2, 2],
        "reads": [5, 6, 7, 8],
        "y": [0.1, 0.15, 0.2, 0.15],
    }
    assert values(rows) == {"AA": 0.15, "AC": 0.15}
    columns = {"sequence": ["AA", "AC", "CC"], "rep1": [1, 4, None], "rep2": [2, None, None]}
    assert values(columns, fitness="rep*") == {"AA": 1.5, "AC": 4}


def test_a_mean_does_not_depend_on_the_order_of_its_rows():
    replicates = [1e-30, 3e-47, -1e-30, 7e-31]
    assert len({values((["AA"] * 4, order))["AA"] for order in itertools.permutations(replicates)}) == 1
    assert values((["AA"] * 3, [1.7e308] * 3)) == {"AA": 1.7e308}


@pytest.mark.parametrize(
    ("name", "lower"),
    [("val_loss", True), ("Latency (ms)", True), ("size-", True), ("neg_log_loss", False), ("cost+", False)],
)
def test_direction_follows_the_name_unless_stated(name, lower):
    table = {"sequence": WORDS, name: noise()}
    assert read(table).minimize is lower
    assert read(table, minimize=not lower).minimize is not lower
