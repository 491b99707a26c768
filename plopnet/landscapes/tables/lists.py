"""Real vectors and permutations, from a column per place or from one column of lists."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plopnet import progress
from plopnet.arrays import Array
from plopnet.arrow import to_arrow, to_numpy
from plopnet.errors import PlopnetError
from plopnet.landscapes.spaces.permutations import Assignments, Permutations, Tours
from plopnet.landscapes.spaces.vectors import Vectors
from plopnet.landscapes.tables.columns import Column, brief, check_width
from plopnet.landscapes.tables.numbers import is_number
from plopnet.landscapes.tables.strings import stack

_WRAPPING = "()[]{} \t\r\n"
_GAPS = r"(?:[\s,;|]|->|→)+"
_GAPS_OR_DASHES = r"(?:[\s,;|>→-])+"


def holds_lists(column: Column) -> bool:
    """Whether each cell is several numbers, as in "[0, 1, 1]" or "3 1 2"."""
    lists = [re.split(_GAPS, cell.strip(_WRAPPING)) for cell in column.examples[:20]]
    return not column.numeric and any(lists) and all(len(each) > 1 and is_number(each[0]) for each in lists)


def split_lists(column: Column, of_items: bool = False) -> list[Column]:
    """A column per place. Items may also have dashes between them, or be single letters with nothing."""
    text = pc.utf8_trim(column.text, _WRAPPING)
    gaps = _GAPS_OR_DASHES if of_items else _GAPS
    if of_items and not any(re.search(gaps, cell) for cell in column.examples):
        text = pc.utf8_rtrim(pc.replace_substring_regex(text, "(.)", r"\1 "), " ")
    lists = pc.split_pattern_regex(text, gaps)
    lengths = to_numpy(pc.list_value_length(lists))
    usual = int(np.bincount(lengths).argmax())
    if (lengths != usual).any():
        raise column.fault(
            lengths != usual, f"where most cells list {usual} values. Correct or remove that row."
        )
    check_width(usual)
    words, starts = lists.flatten(), np.arange(len(column)) * usual
    return [Column(f"{column.name}{at + 1}", words.take(to_arrow(starts + at)), ".") for at in range(usual)]


def read_vectors(columns: list[Column]) -> tuple[Vectors, Array]:
    for column in columns:
        if (absent := ~np.isfinite(column.only_numbers())).any():
            raise column.fault(
                absent, "and a vector needs finite numbers. Remove that row, or use --kind mixed."
            )
    points = stack([column.numbers for column in columns], np.float64)
    space = Vectors(tuple(points.min(axis=0)), tuple(points.max(axis=0)))
    return space, space.canonical(points)


def are_permutations(columns: list[Column]) -> bool:
    """Whether every row holds the same values, each of them once."""
    if len(columns) < 4 or len(columns[0]) < 4 or not all(column.numeric for column in columns):
        return False
    rows = np.sort(
        stack(
            [column.numbers[:100] if not column.holds_numbers else column.cells[:100] for column in columns],
            np.float64,
        )
    )
    return bool((rows == rows[0]).all() and (np.diff(rows[0]) == 1).all())


def read_permutations(columns: list[Column], kind: str) -> tuple[Permutations, Array]:
    items, points = _items(columns)
    if kind == "tours" and points.shape[1] > 1 and (points[:, 0] == points[:, -1]).all():  # closed tours
        points = points[:, :-1]
    space = (Tours if kind == "tours" else Assignments)(points.shape[1])
    ranked = np.sort(points, axis=1)
    faulty = (ranked != ranked[len(ranked) // 2]).any(axis=1) | (ranked[:, 1:] == ranked[:, :-1]).any(axis=1)
    if faulty.any():
        row = " ".join(column.cell(int(faulty.argmax())) for column in columns)
        raise PlopnetError(
            f"The point {brief(row)} is no permutation. Give every row the same items, each once."
        )
    if items != [str(number + 1) for number in range(len(items))]:
        progress.note(f"Points are shown with 1 to {len(items)} for the items {brief(', '.join(items))}.")
    return space, space.canonical(points)


def _items(columns: list[Column]) -> tuple[list[str], Array]:
    """The items in order, and each cell's place among them."""
    if all(column.numeric for column in columns):
        joined = Column("", np.concatenate([column.only_numbers() for column in columns]))
        levels = joined.levels
        items = Column("", np.asarray(levels.values)).text.to_pylist()
    else:
        levels = Column("", pa.concat_arrays([column.text for column in columns])).labels
        items = list(levels.values)
    return items, levels.codes.reshape(len(columns), -1).T
