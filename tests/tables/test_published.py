"""Published landscapes with known counts, as they were published and as people save them again."""

import csv
import io
import re

import numpy as np
import pytest

import plopnet
from tests.tables.support import read, refusal

# Per table: the options that it needs; its points, strict local optima, local optima and PLOPs.
TABLES = {
    "gb1_wu2016_complete.csv": ({}, 160_000, 30, 30, 30),
    "gb1_wu2016_measured.csv": ({}, 149_361, 182, 198, 198),
    "hdv_bendixsen2019.csv": ({}, 16_384, 982, 1_167, 982),
    "aniger_franke2011_csI.csv": ({}, 32, 4, 4, 4),
    "tem1_weinreich2006.csv": ({}, 32, 1, 1, 1),
    "cr6261_phillips2021_raw.csv": ({"fitness": "h1_mean"}, 1_887, 21, 21, None),
    "gfp_sarkisyan2016.tsv": ({}, 54_025, 39_506, 39_506, 1_604),
    "storm_config_moot_SS-J.csv": ({"fitness": "Latency-"}, 3_840, 35, 47, None),
}


@pytest.mark.parametrize("name", TABLES)
def test_counts(data, name):
    options, points, strict, optima, plops = TABLES[name]
    summary = plopnet.analyze(data / "tables" / name, confidence=False, **options).summary
    found = summary["points"], summary["strict_local_optima"], summary["local_optima"]
    assert found == (points, strict, optima)
    assert plops in (None, summary["plops"])


def test_storm_with_moves_to_any_level(data):
    path = data / "tables" / "storm_config_moot_SS-J.csv"
    summary = plopnet.analyze(path, fitness="latency", categorical="*").summary
    assert (summary["strict_local_optima"], summary["local_optima"]) == (9, 17)
    assert (summary["direction"], summary["ignored_columns"]) == ("minimize", ["Throughput+"])


def test_two_outcomes_are_asked_about(data):
    assert "'Throughput+', 'Latency-'" in refusal(data / "tables" / "storm_config_moot_SS-J.csv")
    assert "'h1_mean', 'h9_mean'. Choose" in refusal(data / "tables" / "cr6261_phillips2021_raw.csv")


def _written(rows, separator=",", end="\n", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end, **dialect).writerows(rows)
    return text.getvalue()


def _with_commas(rows):
    return [[re.sub(r"^(-?\d+)\.", r"\1,", cell) for cell in row] for row in rows]


WAYS = {
    "semicolons and decimal commas": lambda rows: _written(_with_commas(rows), ";").encode(),
    "quoted decimal commas": lambda rows: _written(_with_commas(rows)).encode(),
    "byte-order mark and CRLF": lambda rows: _written(rows, end="\r\n").encode("utf-8-sig"),
    "UTF-16 and tabs": lambda rows: _written(rows, "\t").encode("utf-16"),
    "title": lambda rows: _written([["Results, as of May"], [], *rows]).encode(),
    "empty rows": lambda rows: _written([*rows[:5], [], [""] * len(rows[0]), *rows[5:], [], []]).encode(),
    "padded cells": lambda rows: _written([[f" {cell}  " for cell in row] for row in rows]).encode(),
    "upper-case header": lambda rows: _written([[name.upper() for name in rows[0]], *rows[1:]]).encode(),
    "lower-case header": lambda rows: _written([[name.lower() for name in rows[0]], *rows[1:]]).encode(),
}


@pytest.mark.parametrize("name", TABLES)
def test_saved_again(data, file, name):
    path, options = data / "tables" / name, TABLES[name][0]
    with path.open(newline="") as lines:
        rows = list(csv.reader(lines, delimiter="\t" if path.suffix == ".tsv" else ","))[:4000]
    expected = read(file(_written(rows)), **options)
    for way, write in WAYS.items():
        sample = read(file(write(rows)), **options)
        assert np.array_equal(sample.points, expected.points), way
        assert np.array_equal(sample.fitness, expected.fitness), way
        assert (sample.minimize, sample.facts["rows"]) == (expected.minimize, len(rows) - 1), way
