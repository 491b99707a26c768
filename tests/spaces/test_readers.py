"""Instance files as people save them, and as they break them."""

import bz2
import gzip
import lzma
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plopnet import PlopnetError
from tests.spaces.files import CLEAN, landscape


def spreadsheet(text, separator):
    """Short rows are filled with empty cells."""
    rows = [line.split() for line in text.splitlines()]
    return "".join(separator.join(row + [""] * (6 - len(row))) + "\r\n" for row in rows)


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "empty lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "padded": lambda text: "  " + text.replace(" ", " \t ").replace("\n", " \n\t"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "minus signs": lambda text: text.replace("-", "−"),
    "plus signs": lambda text: re.sub(r"(?m)^([1-9]) (\d)", r"\1 +\2", text),
    "exponents": lambda text: re.sub(r"(?<![\w.])[\d.]+", lambda found: f"{float(found[0]):e}", text),
    "comments": lambda text: "# made on 1 May\n" + re.sub(r"(?m)(\d)$", r"\1 # see 2", text),
    "title": lambda text: "Instance 7, as of May\n\n" + text,
    "upper case": str.upper,
    "lower case": str.lower,
    "commas": lambda text: spreadsheet(text, ","),
    "commas and spaces": lambda text: text.replace(" ", ", "),
    "quoted cells": lambda text: re.sub(r"[^,\r\n]+", r'"\g<0>"', spreadsheet(text, ",")),
    "semicolons and decimal commas": lambda text: spreadsheet(text.replace(".", ","), ";"),
    "decimal commas": lambda text: text.replace(".", ","),
    "dos end of file": lambda text: text + "\x1a",
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: ("# Grötschel\n" + text).encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}


@pytest.mark.parametrize("way", SAVED)
def test_saved_files_read_as_clean_ones(read, way):
    for kind, text in CLEAN.items():
        assert landscape(read(kind, SAVED[way](text))) == landscape(read(kind, text)), kind


CNF = "p cnf 3 2\n1 -2 0\n2 3 0\n"
PATH = "3 2\n1 2 1\n2 3 1\n"


@pytest.mark.parametrize(
    ("kind", "clean", "other"),
    [
        ("maxsat", CNF, "p cnf 3 2\n1\n-2 0 2\nc a remark\n3\n0\n"),
        ("maxsat", CNF, CNF + "%\n0\n"),
        ("maxsat", CNF, "p cnf 3 2\n1 -2 0\n2 3"),
        ("maxsat", CNF, "p wcnf 3 2\n1 1 -2 0\n1 2 3 0\n"),
        ("maxsat", CLEAN["maxsat"], "h 1 -2 0\nh 2 3 4 0\n3 -1 0\n7 -3 -4 0\n2 2 0\n"),
        ("maxsat", CLEAN["maxsat"], CLEAN["maxsat"].replace("50", str(2**64 - 1))),
        ("maxcut", PATH, "3 2\n1 2\n2 3\n"),
        ("maxcut", PATH, "3 2\n0 1 1\n2 1 1\n"),
        ("maxcut", PATH, "1 2\n2 3\n"),
        ("maxcut", PATH, "1 2 1.0\n2 3 1.0\n"),
        ("maxcut", PATH, "0 1 {}\n1 2 {'weight': np.float64(1.0)}\n"),
        ("maxcut", PATH, "source,target,weight\n1,2,1\n2,3,1\n"),
        ("maxcut", PATH, "node1 node2\n1 2\n2 3\n"),
        ("maxcut", PATH, "c a path\np edge 3 2\ne 1 2\ne 2 3\n"),
        ("maxcut", PATH, "p edge 3 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n"),
        ("maxcut", PATH, "3 2\n1 2 1\n2 1 1\n2 3 1\n3 2 1\n"),
        ("maxcut", PATH, "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n"),
        ("qubo", CLEAN["qubo"], CLEAN["qubo"][2:]),
        ("qubo", CLEAN["qubo"], "3 6\n1 1 -2\n1 2 3.25\n2 1 3.25\n2 3 -1\n3 2 -1\n3 3 5\n"),
        ("qubo", CLEAN["qubo"], "p qubo 0 3 2 2\n0 0 -2\n2 2 5\n0 1 6.5\n1 2 -2\n"),
        ("tsp", CLEAN["tsp"], CLEAN["tsp"].replace(":", " :").replace("EOF", "")),
        ("tsp", CLEAN["tsp"], CLEAN["tsp"].replace("TYPE: TSP", "COMMENT: a\nCOMMENT: b\nTYPE: TSP (M. H.)")),
        ("qap", CLEAN["qap"], " ".join(CLEAN["qap"].split())),
        ("qap", CLEAN["qap"], "4 40" + CLEAN["qap"][1:]),
    ],
)
def test_dialects_of_a_format_agree(read, kind, clean, other):
    assert landscape(read(kind, other)) == landscape(read(kind, clean))


def test_each_qubo_format_has_its_own_direction(read):
    assert read("qubo", "p qubo 0 1 1 0\n0 0 1\n").minimize
    assert read("qubo", "1 1\n1 1 1\n", "bqp.sparse").minimize
    assert not read("qubo", "1 1\n1 1 1\n").minimize


def test_coordinates_too_small_for_rounding_get_a_note(read, caplog):
    with caplog.at_level("INFO", "plopnet"):
        read("tsp", "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 0 0.4\n3 0.9 0\n")
    assert "Scale the coordinates up" in caplog.text


def test_a_file_of_several_instances(read):
    text = "2\n1 1\n1 1 5\n1 1\n1 1 7\n"
    assert landscape(read("qubo", text)) == [0, 5]
    assert landscape(read("qubo", text, settings=",instance=2")) == [0, 7]
    assert read("qubo", text, settings=",instance=2").name != read("qubo", text).name
    with pytest.raises(PlopnetError, match="Choose from 1 to 2"):
        read("qubo", text, settings=",instance=3")


MATRIX = "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n"


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("maxsat", "", "no data"),
        ("maxsat", "1 2 0\n", "starts with `p cnf`"),
        ("maxsat", CNF[:-6], "calls for 2 clauses, and it has 1"),
        ("maxsat", CNF.replace("2 3 0", "2 4 0"), "line 3 .* 4 cannot be a literal"),
        ("maxsat", "p wcnf 1 1\n-3 1 0\n", "line 2 .* negative weight"),
        ("maxsat", "h 1 0\n2 -1", "line 2 .* does not end with 0"),
        ("maxsat", f"p wcnf 1 1\n{2**60} 1 0\n", "exact only below"),
        ("maxsat", "p cnf 99999999999 1\n1 0\n", "1 to 50,000"),
        ("maxcut", PATH[:-6], "calls for 2 entries, and it has 1"),
        ("maxcut", "4 5\n1 2\n2 3\n", "calls for 5 entries"),
        ("maxcut", PATH[:-2], "line 3 .* needs 3 numbers"),
        ("maxcut", "2 1\n1 3 1\n", "line 2 .* 3 cannot be a node"),
        ("maxcut", "2 1\n1 2 nan\n", "line 2 .* 'nan' stands where"),
        ("maxcut", "2 1\n1 2 1,500\n", "line 2 .* '1,500' .* thousands"),
        ("maxcut", ",source,target\n0,1,2\n1,2,3\n", "line 1 .* columns are not"),
        ("maxcut", "weight,source,target\n5,1,2\n", "line 1 .* columns are not"),
        ("qubo", "2 2\n1 2 1\n2 1 3\n", "line 3 .* another weight"),
        ("qubo", "2\n1 1\n1 1 5\n", "calls for 2 instances"),
        ("tsp", CLEAN["tsp"].replace("5 12 9\n", ""), "calls for 5 cities, and it has 4"),
        ("tsp", CLEAN["tsp"].replace("5 12 9", "4 12 9"), "line 10 .* same number"),
        ("tsp", CLEAN["tsp"].replace(": TSP", ": ATSP"), "TYPE is 'ATSP'"),
        ("tsp", CLEAN["tsp"].replace("EUC_2D", "XRAY1"), "line 4 .* Use one of: EXPLICIT, EUC_2D"),
        ("tsp", CLEAN["tsp"].replace(": 5", ": 85900"), "3 to 5,000"),
        ("tsp", CLEAN["tsp"].replace("EOF", "FIXED_EDGES_SECTION\n1 2\n-1"), "fixed edges"),
        ("tsp", CLEAN["tsp"] * 2, "comes twice"),
        ("tsp", MATRIX + "0 1 2\n1 0 3\n2 4 0\n", "city 2 to city 3 differs"),
        ("tsp", CLEAN["qap"], "no DIMENSION"),
        ("qap", CLEAN["qap"][:-4], "calls for 32 matrix entries, and it has 30"),
        ("qap", "4 40\n2 1 4 3\n", "it is a solution"),
        ("qap", gzip.compress(CLEAN["qap"].encode(), mtime=0)[:-9], "cut short"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(read, kind, text, cause):
    with pytest.raises(PlopnetError, match=cause):
        read(kind, text)


def result_or_one_line(read, kind, content, name):
    try:
        problem = read(kind, content, name)
    except PlopnetError as error:
        assert "\n" not in str(error)
        return
    points = problem.space.random(np.random.default_rng(0), 2)
    assert np.isfinite(problem.neighbour_fitness(points, problem.evaluate(points), problem.moves)).all()


WORDS = [
    "0",
    "1",
    "2",
    "3",
    "-1",
    "0.5",
    "1e99",
    "1e-320",
    "1e999",
    "9" * 400,
    "nan",
    "inf",
    "٣",
    "1_0",
    "0x1",
    "",
]
WORDS += [
    "\n",
    "\n\n",
    " ",
    ",",
    ";",
    '"',
    "%",
    "#",
    "h",
    "e",
    "p",
    "p cnf",
    "p edge",
    "p qubo",
    "EOF",
    ":",
    "\0",
    "{}",
]
kinds = st.sampled_from(list(CLEAN))
names = st.sampled_from(["instance", "instance.cnf", "instance.wcnf"])


@st.composite
def edited(draw):
    kind = draw(kinds)
    words = re.split(r"(\s+)", CLEAN[kind])
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(words)))
        words[start : start + draw(st.sampled_from([0, 1, 1, 6, 99]))] = [draw(st.sampled_from(WORDS))]
    return kind, "".join(words)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=500)
@given(edited(), names)
def test_an_edited_file_gives_a_result_or_one_line(read, file, name):
    result_or_one_line(read, *file, name)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=400)
@given(
    kinds,
    st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)
    | st.text(max_size=30)
    | st.binary(max_size=30),
    names,
)
def test_any_file_gives_a_result_or_one_line(read, kind, content, name):
    result_or_one_line(read, kind, content, name)
