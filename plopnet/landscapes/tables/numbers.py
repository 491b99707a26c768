"""Numbers as people and spreadsheets write them."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plopnet.arrays import Array, Floats
from plopnet.arrow import text_array, text_bytes, to_arrow, to_numpy
from plopnet.errors import PlopnetError


def _grammar(point: str, separators: str) -> str:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{separators}'’ ][0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:[{point}][0-9]*)?|[{point}][0-9]+)(?:e[-+−]?[0-9]+)?"
    return rf"(?:[-+−–]?(?:{digits}|inf|infinity)|\({digits}\))"


# These patterns serve both Python and Arrow.
_NUMBERS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_UNIT = r"(?: ?%| [a-zµμ°][a-zµμ/]{0,7})"
_NUMBER = re.compile(f"(?:{_NUMBERS['.']}|{_NUMBERS[',']})({_UNIT})?", re.I)
MISSING = r"|[-–—?.]+|n[./]?[ad]\.?|-?nan|<na>|null|none|missing|\\n|#[a-z0-9/]+[!?]?"
_VAGUE = re.compile(f"{MISSING}|[-+]?inf(inity)?", re.I)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def says_nothing(cell: str) -> bool:
    """Whether the cell could stand in a column of any kind. NAN and INF are also peptides."""
    return bool(_VAGUE.fullmatch(cell))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that these cells agree on, going by those that can be read in only one way."""
    readings = {
        tuple(mark for mark, pattern in _NUMBERS.items() if re.fullmatch(pattern, cell, re.I))
        for cell in cells
        if "." in cell or "," in cell
    }
    marks = [marks[0] for marks in readings if len(marks) == 1]
    return marks[0] if len(marks) == 1 else None


def matches(text: pa.Array, pattern: str) -> Array:
    """Which cells match as a whole, in any letter case."""
    return to_numpy(pc.match_substring_regex(text, f"^(?:{pattern})$", ignore_case=True))


def parse_numbers(text: pa.Array, name: str, mark: str | None) -> tuple[Floats, Array]:
    """The values, NaN where there is none, and which cells hold something that is no number."""
    offsets, _ = text_bytes(text)
    if mark != ",":
        try:
            return _cast(text, offsets[1:] == offsets[:-1]), np.zeros(len(text), bool)
        except pa.ArrowInvalid:
            pass
    # A header comes round again where files were joined end to end.
    missing = matches(text, MISSING) | to_numpy(pc.equal(text, text_array([name])[0]))
    text = _without_unit(text, missing)
    fits = {each: matches(text, pattern) for each, pattern in _NUMBERS.items()}
    mark = _mark_of(text, name, fits, mark)
    text = pc.replace_substring_regex(text, f"[{',' if mark == '.' else '.'}'’ )]", "")
    text = pc.replace_substring(pc.replace_substring_regex(text, "[−–(]", "-"), ",", ".")
    return _cast(text, ~fits[mark]), ~fits[mark] & ~missing


def _without_unit(text: pa.Array, missing: Array) -> pa.Array:
    """Take off a unit that every cell has. Cells in differing units are no numbers."""
    first = _NUMBER.fullmatch(text[int(missing.argmin())].as_py())
    if first and first[1] and (missing | to_numpy(pc.ends_with(text, first[1]))).all():
        return pc.utf8_slice_codeunits(text, 0, -len(first[1]))
    return text


def _mark_of(text: pa.Array, name: str, fits: dict[str, Array], usual: str | None) -> str:
    points, commas = np.count_nonzero(fits["."]), np.count_nonzero(fits[","])
    if points != commas:
        return "." if points > commas else ","
    either = fits["."] & fits[","] & matches(text, ".*,.*")
    if usual is None and either.any():
        raise PlopnetError(
            f"Column {name!r} holds {text[int(either.argmax())].as_py()!r}, where the comma may mark "
            "decimals or thousands. Use --decimal , or --decimal . to say which mark is the decimal one."
        )
    return usual or "."


def _cast(text: pa.Array, skipped: Array) -> Floats:
    if not skipped.any():
        return to_numpy(text.cast(pa.float64()))
    values = np.full(len(text), np.nan)
    values[~skipped] = to_numpy(text.filter(to_arrow(~skipped)).cast(pa.float64()))
    return values
