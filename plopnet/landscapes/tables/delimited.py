"""Tables in text files: CSV, TSV and their kin."""

import contextlib
import csv
import io
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from plopnet.arrow import reader_of
from plopnet.errors import PlopnetError
from plopnet.landscapes.tables.columns import Table
from plopnet.landscapes.tables.layout import HEAD_ROWS, Layout, columns_of

SEPARATORS = "\t;,| "  # of two that would do, the first is taken: commas may be decimal marks
SNIFFED_LINES = 9
SNIFFED_LETTERS = 2**17


def read_delimited(data: bytes, path: Path, decimal: str | None) -> Table:
    """`data` is UTF-8."""
    separator = _separator(list(itertools.islice(_lines(data), HEAD_ROWS)))
    if separator == " ":  # columns may be lined up, and numpy starts a header with #
        data = re.sub(rb"(?m)^ +| +(?=\r?$)", b"", re.sub(rb"[ \t]+", b" ", data.replace(b"# ", b"#")))
    try:
        head = list(itertools.islice(_rows(data, separator), HEAD_ROWS))
        layout = Layout.of([row for row, _ in head])
        body = data[head[layout.start - 1][1] if layout.start else 0 :]
        return layout.table(_columns(body, separator, layout.width), decimal)
    except csv.Error as error:
        raise PlopnetError(
            f"Cannot split {path} into cells ({error}). Look for a quotation mark that is never closed."
        ) from error


def _lines(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


def _separator(lines: list[str]) -> str:
    """That of the first long run of lines that agree on one, which leaves out a title and a footnote."""
    if lines and (stated := re.fullmatch(r'"?sep=([\t;,|: ])"?', lines[0].rstrip("\r\n"))):
        return stated[1]
    plain = _telling_lines(lines)
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    longest = max(2, min(SNIFFED_LINES, SNIFFED_LETTERS // max(map(len, plain), default=1)))
    # Spaces come last, as any text has them.
    for count, separators in itertools.product(range(longest, 0, -1), (SEPARATORS.strip(" "), " ")):
        for start in range(min(len(plain) - count + 1, 4 * longest)):
            with contextlib.suppress(csv.Error):
                return sniffer.sniff("\n".join(plain[start : start + count]), separators).delimiter
    return ","


def _telling_lines(lines: list[str]) -> list[str]:
    """Those that show a separator, without comments, quoted text or padding."""
    unquoted = re.sub(r'"[^"]*"|["\']', "x", "".join(lines))
    plain = (" ".join(filter(None, line.split(" "))) for line in re.split("[\r\n]+", unquoted))
    telling = (line for line in plain if re.search(f"[{SEPARATORS}]", line) and not line.startswith("#"))
    return [line for line in telling if line.strip(SEPARATORS)]


def _rows(data: bytes, separator: str, strict: bool = False) -> Iterator[tuple[list[str], int]]:
    """Each row, and the byte at which it ends."""
    end = 0

    def counted() -> Iterator[str]:
        nonlocal end
        for line in _lines(data):
            end += len(line.encode())
            yield line

    for row in csv.reader(counted(), delimiter=separator, skipinitialspace=True, strict=strict):
        yield row, end


def _columns(body: bytes, separator: str, width: int) -> list[pa.Array]:
    """By Arrow where the rows are regular, as it is 20 times as fast."""
    quoted = b'"' in body
    unpaired = quoted and body.count(b'"') % 2 == 1
    if width and not unpaired and not (quoted and f'{separator} "'.encode() in body):
        names = [str(place) for place in range(width)]
        try:
            table = pyarrow.csv.read_csv(
                reader_of(body),
                pyarrow.csv.ReadOptions(column_names=names, block_size=2**20 + 2**10 * width),
                pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=quoted),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False, column_types=dict.fromkeys(names, pa.large_string())
                ),
            )
            return [column.combine_chunks() for column in table.columns]
        except pa.ArrowInvalid:
            pass
    rows = (row for row, _ in _rows(body, separator, strict=unpaired))
    return columns_of([row for row in rows if row and not (row[0].startswith("#") and len(row) != width)])
