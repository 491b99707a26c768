"""Whatever it is fed, the reader gives a sound sample or one clear line."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plopnet
from plopnet import PlopnetError
from plopnet.landscapes.tables.options import KINDS
from tests.tables.support import read, values

NAMES = st.sampled_from(
    [
        "sequence",
        "mutant",
        "fitness",
        "loss",
        "x1",
        "x2",
        "x3",
        "y",
        "id",
        "sd",
        "batch",
        "name",
        "",
        "0",
        "[",
        "a+",
    ]
)
ODD = [
    "",
    " ",
    "NA",
    "inf",
    "-inf",
    "1e999",
    "-0.0",
    "1,5",
    "1,234",
    "1.234,5",
    "3 ms",
    "(2)",
    '"',
    "#",
    "Total",
]
CELLS = [
    st.text("01", min_size=3, max_size=3),
    st.text("01", max_size=4),
    st.text("ACg*-é", min_size=2, max_size=2),
    st.integers(0, 3).map(str),
    st.floats().map(repr),
    st.floats(-5, 5).map(repr),
    st.sampled_from(["A1C", "A1D:C2*", "WT", "", "2G", "C1A", ":", "p.=", "A1A"]),
    st.permutations("1234").map(" ".join),
    st.sampled_from(["adam", "SGD", "sgd", "auto", "4"]),
    st.sampled_from(ODD) | st.text(max_size=4),
]
OPTIONS = st.just({}) | st.fixed_dictionaries(
    {},
    optional={
        "kind": st.sampled_from(KINDS),
        "fitness": NAMES | st.just("x*"),
        "point": NAMES | st.just("*"),
        "decimal": st.sampled_from(".,"),
    },
)
OPTIONS |= st.sampled_from(
    [{"wild_type": "ACA"}, {"categorical": "*"}, {"ordered": "x1=adam,sgd,auto,4"}, {"ignore": "x*"}]
    + [{"kind": kind} for kind in KINDS]
)


@st.composite
def tables(draw):
    """Columns that are each of one sort, most often with a fitness among them, and a few spoilt cells."""
    count = draw(st.integers(0, 14))
    sorts = draw(st.lists(st.tuples(NAMES, st.sampled_from(CELLS)), min_size=1, max_size=3))
    sorts += draw(st.sampled_from([[("fitness", CELLS[5])], [("fitness", CELLS[3])], []]))
    columns = [[name, *draw(st.lists(cells, min_size=count, max_size=count))] for name, cells in sorts]
    for cell in draw(st.lists(CELLS[-1], max_size=1)):
        draw(st.sampled_from(columns))[draw(st.integers(0, count))] = cell
    return columns


def sound_or_refused(source, **options):
    try:
        sample = read(source, **options)
    except PlopnetError as error:
        assert "\n" not in str(error)
        return None
    assert np.isfinite(sample.fitness).all()
    assert len(set(sample.space.format(sample.points).to_pylist())) == len(sample.fitness) > 0
    facts = sample.facts
    assert facts["rows"] == len(sample.fitness) + facts["replicates_averaged"] + facts["rows_without_fitness"]
    return sample


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("any") / "table.csv"


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=400)
@given(tables(), st.sampled_from(",;\t "), OPTIONS)
def test_text(path, columns, separator, options):
    path.write_bytes("\n".join(map(separator.join, zip(*columns, strict=True))).encode(errors="replace"))
    sound_or_refused(path, **options)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=250)
@given(tables(), OPTIONS, st.booleans())
def test_frames(columns, options, typed):
    frame = pd.DataFrame({name: pd.Series(cells, dtype=object) for name, *cells in columns})
    for name in frame if typed else ():
        numbers = pd.to_numeric(frame[name], errors="coerce")
        frame[name] = numbers if numbers.notna().any() else frame[name]
    if (sample := sound_or_refused(frame, **options)) and sample.space.kind in ("mixed", "mutations"):
        assert plopnet.plops(frame, **options)["fitness"][0].as_py() in sample.fitness


def _files():
    frame = pd.DataFrame({"sequence": ["AA", "AC", "CA"], "fitness": [1.5, 2, 3]})
    workbook = io.BytesIO()
    frame.to_excel(workbook, index=False)
    text = frame.to_csv().encode()
    return [
        text,
        text.decode().encode("utf-16"),
        gzip.compress(text, mtime=0),
        frame.to_parquet(),
        workbook.getvalue(),
    ]


FILES = _files()


@settings(max_examples=200)
@given(
    st.integers(0, len(FILES) - 1), st.floats(0, 1), st.integers(0, 9) | st.just(10**6), st.binary(max_size=6)
)
def test_damaged_files(path, which, share, cut, added):
    place = int(share * len(FILES[which]))
    path.write_bytes(FILES[which][:place] + added + FILES[which][place + cut :])
    sound_or_refused(path)


@settings(max_examples=100)
@given(
    st.dictionaries(
        st.text("01", min_size=5, max_size=5), st.floats(allow_nan=False, allow_infinity=False), min_size=1
    ),
    st.sampled_from(",;\t| "),
    st.sampled_from(["", "A title\n", "# a, b; c\n\n"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_what_is_written_is_read(path, expected, separator, title, end):
    rows = [
        f"sequence{separator}fitness",
        *(f"{bits}{separator}{value!r}" for bits, value in expected.items()),
    ]
    path.write_bytes((title + "\n".join(rows)).replace("\n", end).encode())
    assert values(path) == expected
