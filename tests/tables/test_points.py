"""Each kind of point, from its cells to its text and back."""

import json

import numpy as np
import pandas as pd
import pytest

import plopnet
from plopnet import PlopnetError
from plopnet.landscapes.spaces import restore_space
from tests.tables.support import hyperparameters, read, refusal, values


def texts(cells, title="mutant", **options):
    return list(values({title: cells, "fitness": np.arange(len(cells))}, **options))


def test_letter_case():
    assert texts(["ACG", "act", "CCG"]) == ["ACG", "ACT", "CCG"]
    assert texts(["ab", "Ab", "aB", "AB"]) == ["ab", "Ab", "aB", "AB"]


def test_any_alphabet():
    assert texts(["αβ", "βγ", "a→"]) == ["αβ", "βγ", "a→"]


@pytest.mark.parametrize(
    "cells",
    [
        ["", "A24G", "A24G:L30*"],
        ["WT", "a24g", "L30*, A24G"],
        ["wild type", "A24G/K5K", "A24G + L30*"],
        ["p.=", "p.Ala24Gly", "p.[Ala24Gly;Leu30Ter]"],
        [None, "['A24G']", "['A24G', 'L30*']"],
    ],
)
def test_spellings_of_mutations(cells):
    assert texts(cells) == ["WT", "A24G", "A24G:L30*"]


def test_chains_keep_their_sites_apart():
    assert texts(["HA2G", "LC2G", "LC2G:HA2G"]) == ["HA2G", "LC2G", "HA2G:LC2G"]


def test_the_wild_type_fills_in_symbols_and_lets_whole_sequences_name_points():
    run = plopnet.analyze({"mutant": ["", "2G", "2G:4W", "1M:4W"], "fitness": [0, 1, 3, 2]}, wild_type="MACD")
    assert run.points["point"].to_pylist() == ["A2G:D4W", "D4W", "A2G", "WT"]
    assert [run.locate(point) for point in ("MGCW", "d4w", "2G", "MACD", "wt")] == [0, 1, 2, 3, 3]
    assert texts(["A101G", "D103W"], wild_type="MACD") == ["A101G", "D103W"]


@pytest.mark.parametrize(
    ("cells", "options", "cause"),
    [
        (["A2G", "C2W"], {}, "both A and C at position 2"),
        (["A2G", "A2G:A2W"], {}, "'A2G:A2W', which changes one site in two ways"),
        (["A2G", "C3W", "A2_C3insK"], {}, "no substitution"),
        (["A2G", "C3W"], {"wild_type": "MAD"}, "do not fit the 3 symbols"),
        (["A2G"], {"wild_type": "wt.fasta"}, "Give the sequence itself"),
        (["A2G"], {"wild_type": "MA", "kind": "vectors"}, "--wild-type is for --kind mutations"),
        (["1 2 3", "1 1 3"], {"kind": "assignments"}, "no permutation"),
        (["1 2 3", "1 2 4"], {"kind": "assignments"}, "no permutation"),
        (["1 2 3", "3 2 1", "1 2"], {"kind": "tours"}, "most cells list 3"),
        (["1 2", "1 x"], {"kind": "vectors"}, "not a number"),
    ],
)
def test_a_faulty_point_is_named(cells, options, cause):
    assert cause in refusal({"mutant": cells, "fitness": np.arange(len(cells))}, **options)


def test_long_sequences_and_their_mutation_lists_give_one_landscape():
    generator = np.random.default_rng(0)
    wild = generator.choice(list("ACDEFGHIKL"), 300)
    sequences = np.where(
        generator.random((400, 300)) < 0.008, generator.choice(list("MNP"), (400, 300)), wild
    )
    lists = [
        ":".join(f"{wild[at]}{at + 1}{row[at]}" for at in np.flatnonzero(row != wild)) for row in sequences
    ]
    fitness = generator.random(400)
    whole, short = (plopnet.analyze((points, fitness)) for points in (list(map("".join, sequences)), lists))
    assert whole.summary["space"].startswith("sequences of 300 sites")
    assert whole.points.drop_columns("point").equals(short.points.drop_columns("point"))


def test_kinds_of_variable():
    facts = read(hyperparameters()).facts
    assert facts["categorical_columns"] == ["optimizer"]
    assert facts["ordered_columns"] == ["layers", "momentum"]
    assert read(hyperparameters(), categorical="layers").facts["categorical_columns"] == [
        "optimizer",
        "layers",
    ]


def test_a_fine_grid_is_ordered_levels():
    points = np.indices((300, 40)).reshape(2, -1).T / 7
    summary = plopnet.analyze((points, -np.abs(points - 3).sum(axis=1))).summary
    assert (summary["space"], summary["complete"], summary["plops"]) == ("variables: 2 ordered", True, 1)


def test_labels_with_an_order():
    table = pd.DataFrame({"size": ["small", "Medium", "large"], "fitness": [2, 0, 1]})
    order = ["small", "medium", "large"]
    ordered = table.assign(size=pd.Categorical(table["size"].str.lower(), order, ordered=True))
    runs = (
        plopnet.analyze(table, kind="mixed"),
        plopnet.analyze(table, ordered="size=small,medium,large"),
        plopnet.analyze(table, ordered={"size": order}),
        plopnet.analyze(ordered),
    )
    assert [run.summary["local_optima"] for run in runs] == [1, 2, 2, 2]
    assert "'large'. Add it" in refusal(table, ordered="size=small,medium")


def test_a_word_among_numbers_is_a_level():
    table = {"depth": ["2", "8.0", "auto", "4", "8"], "kind": ["Gini", "gini", "gini", "log", "log"]}
    sample = read(table | {"score": range(5)})
    assert [each.labels for each in sample.space.variables] == [("2", "4", "8", "auto"), ("Gini", "log")]


def test_no_real_column_outweighs_the_rest():
    table = {"a": np.arange(60) % 4, "b": np.arange(60.0) ** 5 * 1e9, "fitness": np.arange(60)}
    sample = read(table, point="*")
    assert sample.space.index(sample.points).distances(0)[59] == 3 + 3


def test_vectors():
    cells = ["[0, 0.5]", "(3 4.5)"]
    assert texts(cells, "x", kind="vectors") == ["(0, 0.5)", "(3, 4.5)"]
    assert plopnet.analyze((cells, [1, 0]), kind="vectors").points["out_step"].to_pylist() == [0, 5]


def test_permutations():
    tours = ["0-1-2-3-0", "2-1-0-3-2", "0-2-1-3-0"]
    assert values((tours, [1, 3, 5]), kind="tours") == {"1 2 3 4": 2, "1 3 2 4": 5}
    assert texts(["BAC", "ACB"], kind="assignments") == ["2 1 3", "1 3 2"]
    rows = np.random.default_rng(0).permuted(np.tile(np.arange(1, 6), (20, 1)), axis=1)
    table = {"c0": np.zeros(20)} | {f"c{at + 1}": rows[:, at] for at in range(5)} | {"length": np.arange(20)}
    assert "--kind assignments" in refusal(table)
    assert str(read(table, kind="tours").space) == "tours of 6 cities"
    assert read(table, kind="tours").minimize


AWKWARD = {"a,b": ["x, y", 'say "z"', "", "k=1"] * 5, 'r"': np.append(np.arange(19) / 7, np.nan)}


@pytest.mark.parametrize(
    "table",
    [
        hyperparameters(30),
        AWKWARD | {"fitness": np.arange(20)},
        {"a": [1e-5, 1e5, None], "b": ["on", "off", "on"], "fitness": [1, 2, 3]},
        {"mutant": ["", "SA1C", "SD-3*:SA1del"], "fitness": [1, 2, 3]},
    ],
)
def test_text_reads_back_in_a_restored_space(table):
    sample = read(table)
    space = restore_space(json.loads(json.dumps(sample.space.describe())))
    assert space == sample.space
    written = space.format(sample.points).to_pylist()
    assert len(set(written)) == len(written)
    assert space.format(np.array([space.parse(text) for text in written])).to_pylist() == written


def test_settings_as_a_user_types_them():
    run = plopnet.analyze({"a": [1e5, 2e5], "b": ["on", "off"], "fitness": [1, 2]})
    assert {run.locate(point) for point in ("B = ON,a=1e5", "100000, on", [1e5, "on"], "b=on a=1E+05")} == {1}
    for text, cause in (("a=1", "does not set 2"), ("3, on", "Choose from: '100000', '200000'")):
        with pytest.raises(PlopnetError, match=cause):
            run.locate(text)
