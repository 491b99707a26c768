"""An instance file as numbered lines, and the numbers on them."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plopnet.arrays import Array, Floats, Ragged
from plopnet.arrow import text_array, to_arrow, to_numpy
from plopnet.errors import PlopnetError
from plopnet.landscapes.instances.limits import MAX_BYTES
from plopnet.landscapes.reading import read_text

MAX_TITLE_LINES = 10

_COMMENT = r"^([c#%]|C(\s|$)|//|$)"
_PLAIN = {"\r\n": "\n", "\r": "\n", "\xa0": " ", "−": "-", '"': "", "\ufeff": "", "\x1a": ""}
_PADDING = " \t\f\v,;"  # spreadsheets fill short rows with separators
_NUMBER = r"^[+-]?(\d{1,40}(\.\d*)?|\.\d+)([eE](-\d+|\+?0*[0-5]?\d))?$"  # below 1e100, so products are finite
_SPACED = r"[\d.][\s;]+[-+.\d]"


@dataclass(frozen=True)
class Lines:
    """The lines that are neither empty nor comments."""

    path: Path
    format: str  # its name, for messages
    text: pa.Array
    places: Array  # each line's number in the file

    @classmethod
    def read(cls, path: Path, format: str) -> Self:
        whole = read_text(path, MAX_BYTES)
        for odd, plain in _PLAIN.items():
            whole = whole.replace(odd, plain)
        text = pc.utf8_trim(pc.split_pattern(text_array([whole]), "\n").flatten(), _PADDING)
        lines = cls(path, format, text, np.arange(1, len(text) + 1))
        lines = lines[~lines.match(_COMMENT)]
        if not len(lines):
            raise lines.error("it holds no data")
        return lines

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, rows: slice | Array) -> Self:
        text = self.text[rows] if isinstance(rows, slice) else self.text.filter(to_arrow(rows))
        return replace(self, text=text, places=self.places[rows])

    def untitled(self) -> Self:
        """Without the words, such as a title or the names of columns, above a `p` line or the numbers."""
        data = self[:MAX_TITLE_LINES].match(r"(?i)^([-+]?[.\d]|[ph][\s,;])")
        return self[int(data.argmax()) :]

    def line(self, row: int) -> str:
        return self.text[row].as_py()

    def match(self, pattern: str) -> Array:
        return to_numpy(pc.match_substring_regex(self.text, pattern))

    def sub(self, pattern: str, replacement: str) -> Self:
        return replace(self, text=pc.replace_substring_regex(self.text, pattern, replacement))

    def error(self, cause: str, row: int | None = None, remedy: str = "") -> PlopnetError:
        place = self.path if row is None else f"line {self.places[row]:,} of {self.path}"
        remedy = remedy or f"Check that it is a whole {self.format} file."
        return PlopnetError(f"Cannot read {place}: {cause}. {remedy}")

    def numbers(self) -> Ragged:
        """A row of finite numbers per line."""
        words = pc.ascii_split_whitespace(self.text)
        try:
            values = _floats(words)
        except pa.ArrowInvalid:
            values = np.array([np.nan])
        if not (np.abs(values) < 1e100).all():
            words = self._checked(pc.utf8_split_whitespace(self._tidied()))
            values = _floats(words)
        return Ragged(to_numpy(words.offsets).astype(np.int64), values)

    def whole_numbers(self, values: Floats, rows: Array | int, what: str, low: int, high: int) -> Array:
        """`values`, which stand on the given rows, as integers from low to high."""
        wrong = np.flatnonzero((values % 1 != 0) | (values < low) | (values > high))
        if len(wrong):
            row = np.broadcast_to(rows, values.shape).flat[wrong[0]]
            remedy = f"Use a whole number from {low:,} to {high:,}."
            raise self.error(f"{values.flat[wrong[0]]:.15g} cannot be {what}", row, remedy)
        return values.astype(np.int64)

    def count(self, value: float, row: int, what: str, low: int, high: int) -> int:
        return int(self.whole_numbers(np.array([value]), row, f"the number of {what}", low, high)[0])

    def expect(self, found: int, wanted: int, what: str) -> None:
        if found != wanted:
            raise self.error(
                f"its header calls for {wanted:,} {what}, and it has {found:,}",
                remedy="Check that the file is whole, or mend its header.",
            )

    def _tidied(self) -> pa.Array:
        """Where something else parts the numbers a comma is a decimal sign, unless it may mark thousands."""
        lines = self.sub(r"\s*(#|//).*", "")
        decimal = lines.sub(r"(\d),(\d{1,2}|\d{4,})(\b|[eE])", r"\1.\2\3").sub(r"(\b0),(\d)", r"\1.\2")
        text = pc.if_else(to_arrow(lines.match(_SPACED)), decimal.text, lines.sub(",", " ").text)
        return pc.utf8_trim_whitespace(pc.replace_substring_regex(text, r";|,\s", " "))

    def _checked(self, words: pa.Array) -> pa.Array:
        wrong = np.flatnonzero(~to_numpy(pc.match_substring_regex(words.flatten(), _NUMBER)))
        if len(wrong):
            word = words.flatten()[wrong[0]].as_py()
            row = int(np.searchsorted(to_numpy(words.offsets), wrong[0], "right")) - 1
            remedy = "Write decimals with a point, and thousands with no sign." if "," in word else ""
            raise self.error(f"{word[:30]!r} stands where a number should", row, remedy)
        return words


def _floats(words: pa.Array) -> Floats:
    return to_numpy(words.flatten().cast(pa.float64()))
