"""Formats, dialects and layouts."""

import bz2
import gzip
import io
import lzma
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

from plopnet import PlopnetError
from plopnet.landscapes import reading
from tests.tables.support import read, refusal, values

CLEAN = "sequence,fitness\n0011,1.5\n0101,-2.25\n1100,1234.5\n"
EXPECTED = {"0011": 1.5, "0101": -2.25, "1100": 1234.5}
HEADER, BODY = CLEAN.split("\n", 1)

SAME = {
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "lined up": "  sequence  fitness\n  0011      1.5\n  0101     -2.25 \n  1100   1234.5\n",
    "numpy": "# " + CLEAN.replace(",", " "),
    "no header": BODY,
    "no header, comments": f"# made by hand, today\n{BODY}",
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": f"Scan of site 3, second try\n\n{CLEAN}",
    "title with an apostrophe": f"Ann's 'best' scan\n{CLEAN}",
    "padded title": f"Scan,\n,\n{CLEAN}",
    "details that look like data": f"Temperature,37\nPlate,2\n\n{CLEAN}",
    "details in words": f"Author,Lab 4\n{CLEAN}",
    "group names": f"Design,Results\n{CLEAN}",
    "units": f"{HEADER}\n,(a.u.)\n{BODY}",
    "comments": f"# one\n{HEADER}\n# two, three, four\n{BODY}# end\n",
    "total": f"{CLEAN}Total,1233.75\n",
    "mean and total": f"{CLEAN},\nMean,411.25\nTotal,1233.75\n",
    "footnote": f"{CLEAN}\nSource: our own\n",
    "two files joined": f"{HEADER}\n0011,1.5\n{HEADER}\n0101,-2.25\n1100,1234.5\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in the data only": f"{HEADER}\n" + BODY.replace("\n", ",\n"),
    "short rows": "sequence,fitness,notes\n0011,1.5\n0101,-2.25,odd\n1100,1234.5\n",
    "notes over two lines": 'sequence,fitness,notes\n0011,1.5,"a,\nb"\n0101,-2.25,5" dish\n1100,1234.5,\n',
    "space before quotes": '"sequence", "fitness"\n"0011", "1.5"\n"0101", "-2.25"\n"1100", "1,234.5"\n',
    "pandas index": ",sequence,fitness\n0,0011,1.5\n1,0101,-2.25\n2,1100,1234.5\n",
    "thousands points": "sequence;fitness\n0011;1,5\n0101;-2,25\n1100;1.234,5\n",
    "thousands spaces": "sequence;fitness\n0011;1,5\n0101;−2,25\n1100;1\xa0234,5\n",
    "accounts": "sequence,fitness\n0011,+1.5\n0101,(2.25)\n1100,1.2345E+03\n",
    "units in cells": f"{HEADER}\n" + BODY.replace("\n", " nM\n"),
    "percentages": f"{HEADER}\n" + BODY.replace("\n", "%\n"),
    "bits grouped in thousands": "sequence;fitness\n11;1,5\n101;-2,25\n1.100;1234,5\n",
    "lost zeros": "sequence,fitness\n11,1.5\n101,-2.25\n1100,1234.5\n",
    "zeros kept by formula": 'sequence,fitness\n="0011",1.5\n\'0101,-2.25\n1100,1234.5\n',
    "fitness first": "fitness,sequence\n1.5,0011\n-2.25,0101\n1234.5,1100\n",
    "unknown names": f"foo,bar\n{BODY}",
    "Windows-1252": f"Séquence,Aktivität (µM)\n{BODY}".encode("cp1252"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-le"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zstd": pa.compress(CLEAN.encode(), "zstd", asbytes=True),
}


@pytest.mark.parametrize("way", SAME)
def test_the_same_table(file, way):
    assert values(file(SAME[way])) == EXPECTED


def test_zip(file):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a.csv", CLEAN)
    assert values(file(packed.getvalue())) == EXPECTED
    with zipfile.ZipFile(packed, "a") as archive:
        archive.writestr("b.csv", CLEAN)
    assert "holds 2 files" in refusal(file(packed.getvalue()))


def test_parquet_with_an_index(tmp_path):
    frame = pd.DataFrame({"sequence": list(EXPECTED), "fitness": EXPECTED.values()}, index=[7, 3, 4])
    frame.to_parquet(tmp_path / "a.parquet")
    assert values(tmp_path / "a.parquet") == EXPECTED


def _workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_workbooks(tmp_path):
    rows = [["Scan"], [], [None, "sequence", "fitness"], *([None, *row] for row in EXPECTED.items())]
    path = _workbook(tmp_path / "a.xlsx", notes=[["Read me"]], empty=[], scan=rows)
    assert values(path) == EXPECTED
    numbers = [["sequence", "fitness"], [11, 1.5], [101, -2.25], [1100, "1.234,5"]]
    path = _workbook(path, first=rows, second=numbers)
    assert "'first', 'second'. Choose one with --sheet" in refusal(path)
    assert values(path, sheet="Second") == EXPECTED
    assert "no sheet 'third'" in refusal(path, sheet="third")


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    frame = pd.DataFrame({"a": ["xx", "xx", "y", "y"], "b": [1, 2, 1, 2], "score": [0.5, 1.5, 2.5, 3.5]})
    frame.set_index(["a", "b"]).to_excel(tmp_path / "a.xlsx", startrow=2, startcol=1)
    assert values(tmp_path / "a.xlsx") == values(frame)


def test_an_ambiguous_comma_is_asked_about(file):
    path = file("sequence;fitness\nAA;1,234\nAC;12,500\n")
    assert "'1,234'" in refusal(path)
    assert values(path, decimal=",") == {"AA": 1.234, "AC": 12.5}
    assert values(path, decimal=".") == {"AA": 1234, "AC": 12500}


def test_other_columns_settle_the_decimal_mark(file):
    assert values(file("sequence;fitness;sd\nAA;1.234;0,5\nAC;12.500;0,25\n")) == {"AA": 1234, "AC": 12500}


def test_the_peptide_mean_is_no_total(file):
    assert values(file("sequence,fitness\nAAAA,1\nAAAC,1\nMEAN,1\n")) == {"AAAA": 1, "AAAC": 1, "MEAN": 1}


FAULTS = [
    ("", "no rows of data"),
    (HEADER, "no rows of data"),
    ("sequence\nAA\nAC\n", "one column"),
    ("sequence,fitness\nAA,\nAC,NA\n", "No row has a number under 'fitness'"),
    (CLEAN + "1111,failed\n", "'failed', which is not a number"),
    ("foo,bar\nAA,1\nAC,2\nCA,failed\nCC,3\nCG,3\n", "'failed', which is not a number"),
    ("AA,1\nAC,2\nCA,failed\nCC,3\nCG,3\n", "'failed', which is not a number"),
    (CLEAN + "1111,inf\n", "would be the best fitness"),
    (CLEAN + "111,1\n", "'111', of length 3, where most have 4"),
    (CLEAN + ",1\n", "blank in a row that has a fitness"),
    (CLEAN + '"1111,1\n0000,2\n', "quotation mark"),
    ("sequence,fitness\nAA,1,5\nAC,2,5\n", "more cells than the header"),
    ("sequence,fitness\n1.0101E+19,1\n1011,2\n", "rounded as a number"),
    ("sequence,fitness\n10101010101010100000,1\n1011,2\n", "lost every digit after the 15th"),
    ("sequence,fitness\nAA,1 ms\nAC,2 s\n", "which is not a number"),
    (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "damaged"),
    (b"PAR1\x15 and no more", "damaged"),
    (b"PK\x03\x04 and no more", "damaged"),
    (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
]


@pytest.mark.parametrize(("content", "cause"), FAULTS)
def test_a_fault_is_named(file, content, cause):
    assert cause in refusal(file(content))


def test_rows_without_a_fitness_are_counted_and_empty_ones_are_not(file):
    facts = read(file(CLEAN + "0000,\n,\n\n0001,n/a\n0010,#DIV/0!\n0100,-inf\n")).facts
    assert (facts["rows"], facts["rows_without_fitness"]) == (7, 4)


def test_mistakes_on_the_command_line(cli, file, tmp_path):
    assert "There is no file" in cli.error("analyze", tmp_path / "absent.csv")
    assert "Cannot read" in cli.error("analyze", tmp_path)
    for flag in ("--fitness", "--point", "--ignore"):
        line = cli.error("analyze", file(CLEAN), flag, "fitnes")
        assert line == "Error: There is no column 'fitnes'. Choose from: sequence, fitness."


def test_a_file_is_refused_once_it_unpacks_past_the_limit(file):
    with pytest.raises(PlopnetError, match="more than 1 MiB"):
        reading.read_text(file(gzip.compress(b"a" * 2**21)), limit=2**20)


def test_files_are_read_without_pandas(file):
    paths = [
        file(SAME["thousands spaces"], "a.csv"),
        file("mutant,score\nWT,1\nA2C:D4E,\nA2C,3\n", "b.csv"),
        file("a,b,c,loss\n" + "".join(f"x,{row % 2 or ''},{row**0.5},{row}\n" for row in range(40)), "c.csv"),
    ]
    code = """if True:
        import sys
        from plopnet.landscapes.tables import read_sample
        for sample in map(read_sample, sys.argv[1:]):
            sample.space.format(sample.points)
        assert "pandas" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", code, *paths], check=True)
