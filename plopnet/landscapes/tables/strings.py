"""Sequences, from a column of strings or from a column per site."""

import dataclasses
import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plopnet import progress
from plopnet.arrays import Array
from plopnet.arrow import text_bytes, to_numpy
from plopnet.errors import PlopnetError
from plopnet.landscapes.spaces.sequences import Sequences
from plopnet.landscapes.tables import names
from plopnet.landscapes.tables.columns import CACHED_BYTES, EXAMPLES, Column
from plopnet.landscapes.tables.numbers import matches

MAX_SITES = 100_000
MAX_SYMBOLS = 256
EXACT_DIGITS = 15  # of a number in a spreadsheet

_AS_TEXT = "Save that column as text, from the original data."
_WRAPPER = r"""^(?:'|=")([0-9]+)"?$|^([0-9]+)\.0$"""  # ways to keep zeros in a spreadsheet; a float's tail
_DIGITS = re.compile(r"""(?:'|=")?[0-9]+(?:"|\.0)?|1(?:\.[01]+)?e\+(?:1[1-9]|[2-9][0-9])""", re.I)


def holds_strings(column: Column) -> bool:
    """Whether the cells are whole sequences, rather than numbers or the labels of a category."""
    cells, named = column.examples, names.is_point(column.name)
    if max(map(len, cells), default=0) < 2:
        return False
    if column.numeric or all(map(_DIGITS.fullmatch, cells)):
        return _are_digit_strings(column)
    usual = Counter(map(len, cells)).most_common(1)[0][1]
    varied = 2 * len(set(cells)) > len(cells)
    if named:
        return varied or (2 * usual > len(cells) and all(cell.isupper() for cell in cells))
    symbols = sum(bool(re.fullmatch(r"[A-Za-z*.\-]{2,}", cell)) for cell in cells)
    return min(symbols, usual) > 0.9 * len(cells) and varied and len(set(cells)) > 5


def _are_digit_strings(column: Column) -> bool:
    """1, 10 and 100 are more likely a setting than bits that have lost their zeros."""
    if names.says(column.name, "seq(uence)?s?|genotypes?"):
        return True
    if not all(map(_DIGITS.fullmatch, column.examples)):
        return False
    cells = {re.sub(_WRAPPER, r"\1\2", cell) for cell in set(column.examples)}
    if all(re.fullmatch(r"[01.]+(e\+\d+)?", cell, re.I) for cell in cells):
        return names.is_point(column.name) or sum(not re.fullmatch("0|10*|11", cell) for cell in cells) > 1
    zeros = len(set(map(len, cells))) == 1 and any(cell.startswith("0") for cell in cells)
    return zeros and 2 * len(cells) > len(column.examples)


def fit_strings(column: Column) -> bool:
    """Whether a table's only variable is meant as sequences, even if a few have the wrong length."""
    cells = column.examples
    if column.numeric or not cells or holds_strings(column):
        return holds_strings(column)
    usual = Counter(map(len, cells)).most_common(1)[0][1]
    share = 0.5 if all(map(str.isupper, cells)) else 0.9
    return usual > share * len(cells) or len(set(cells)) > EXAMPLES // 4  # too many to be a category


def holds_truths(column: Column) -> bool:
    if column.holds_numbers or not {cell.lower() for cell in column.examples} <= {"true", "false"}:
        return False
    return bool(matches(column.text, "true|false").all())


def as_bits(column: Column) -> Column:
    """True and false as 1 and 0, which is how a data frame holds them."""
    return (
        Column(column.name, matches(column.text, "true").view(np.uint8)) if holds_truths(column) else column
    )


def read_strings(columns: list[Column]) -> tuple[Sequences, Array]:
    """Several columns are joined, in their order."""
    if all(column.numeric and _is_bit(column) for column in columns):
        alphabets = tuple("".join(str(int(bit)) for bit in column.levels.values) for column in columns)
        return Sequences(alphabets), stack([column.levels.codes for column in columns], np.uint8)
    parts = [_letters(column) for column in columns]
    check_sites(sum(part.shape[1] for part in parts))
    return _encode(_in_one_case(parts[0] if len(parts) == 1 else np.hstack(parts)))


def are_sites(columns: list[Column]) -> bool:
    """Whether each column holds one symbol a row. Digits other than bits are numbers, which have an order."""
    return all(_is_bit(each) if each.numeric else _width(each.text) == 1 for each in columns)


def stack(columns: list[Array], dtype: type) -> Array:
    """The columns side by side, a row of them after another in memory."""
    rows: Array = np.empty((len(columns[0]), len(columns)), dtype)
    step = max(CACHED_BYTES // max(rows[:1].nbytes, 1), 4096)
    for start in range(0, len(rows), step):
        rows[start : start + step] = np.array([column[start : start + step] for column in columns]).T
    return rows


def check_sites(count: int) -> None:
    if count > MAX_SITES:
        raise PlopnetError(f"The points have {count:,} sites. Cut them to at most {MAX_SITES:,}.")


def _is_bit(column: Column) -> bool:
    if not column.holds_numbers and not set(column.examples) <= {"0", "1", "0.0", "1.0"}:
        return False
    return column.distinct <= 2 and set(column.levels.values) <= {0, 1}


def _width(text: pa.Array) -> int | None:
    """The length of the cells, if they all have the same."""
    lengths = _lengths(text)
    return int(lengths[0]) if lengths.min() == lengths.max() else None


def _lengths(text: pa.Array) -> Array:
    offsets, letters = text_bytes(text)
    return np.diff(offsets) if letters.max(initial=0) < 128 else to_numpy(pc.utf8_length(text))


def _letters(column: Column) -> Array:
    """A row of character codes per cell."""
    if column.blank.any():
        raise PlopnetError(
            f"Column {column.name!r} is blank in a row that has a fitness. Fill in or remove that row."
        )
    if column.numeric or any(re.match(_WRAPPER, cell) for cell in column.examples):
        column = _with_zeros(column)
    text = column.text
    width = _width(text)
    if width is None:
        raise _uneven(column)
    _, letters = text_bytes(text)
    if len(letters) != width * len(text):
        letters = np.frombuffer(letters.tobytes().decode().encode("utf-32-le"), "<u4")
    return letters.reshape(len(text), width)


def _with_zeros(column: Column) -> Column:
    """Digit strings as they were before a spreadsheet or a parser took them for numbers."""
    _, letters = text_bytes(column.text)
    if letters.min() < ord("0") or letters.max() > ord("9"):
        column = dataclasses.replace(column, cells=pc.replace_substring_regex(column.text, _WRAPPER, r"\1\2"))
        if matches(column.text, r"[0-9]{1,3}([,.' ][0-9]{3})*").all():  # grouped in thousands
            column = dataclasses.replace(column, cells=pc.replace_substring_regex(column.text, "[^0-9]", ""))
        if (rounded := matches(column.text, r"[0-9]([.,][0-9]+)?e\+[0-9]+")).any():
            raise column.fault(rounded, f"a string of digits that was rounded as a number. {_AS_TEXT}")
    if _width(column.text) or not matches(column.text, "0|[1-9][0-9]*").all():
        return column
    width = int(_lengths(column.text).max())
    check_sites(width)
    if width > EXACT_DIGITS and matches(column.text, f".{{1,{EXACT_DIGITS}}}0*").all():
        raise PlopnetError(f"Column {column.name!r} has lost every digit after the 15th. {_AS_TEXT}")
    progress.note(f"Column {column.name!r} has lost its leading zeros. Padded each point to {width} digits.")
    return dataclasses.replace(column, cells=pc.utf8_lpad(column.text, width, "0"))


def _uneven(column: Column) -> PlopnetError:
    lengths = _lengths(column.text)
    usual = int(np.bincount(lengths).argmax())
    return column.fault(
        lengths != usual,
        f"of length {lengths[(lengths != usual).argmax()]}, where most have {usual}. "
        "Align the sequences, with - for a gap, or use --kind mixed if these are labels.",
    )


def _in_one_case(letters: Array) -> Array:
    """Letter case is part of a symbol (as in AbC) unless each row keeps to one case."""
    if letters.max() < ord("a") or letters.shape[1] == 1:
        return letters
    lower = (letters >= ord("a")) & (letters <= ord("z"))
    upper = (letters >= ord("A")) & (letters <= ord("Z"))
    if not upper.any() or (lower.any(axis=1) & upper.any(axis=1)).any():
        return letters
    return letters - lower * np.uint8(ord("a") - ord("A"))


def _encode(letters: Array) -> tuple[Sequences, Array]:
    from plopnet.compute.symbols import recode, symbols_seen

    symbols: Array = np.arange(256)
    if letters.dtype != np.uint8:
        symbols, codes = np.unique(letters, return_inverse=True)
        if len(symbols) > MAX_SYMBOLS:
            raise PlopnetError(f"The sequences use {len(symbols):,} symbols. Use at most {MAX_SYMBOLS}.")
        letters = codes.astype(np.uint8)
    letters.flags.writeable = False  # one compiled kernel then serves every source
    seen = symbols_seen(letters)
    alphabets = tuple("".join(map(chr, symbols[np.flatnonzero(site)])) for site in seen)
    return Sequences(alphabets), recode(letters, (np.cumsum(seen, axis=1) - 1).astype(np.uint8))
