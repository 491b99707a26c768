"""A barrier tree as Newick text, with the peaks as leaves and a node wherever some of them join."""

import itertools
import re
from collections import defaultdict
from typing import NamedTuple

import pyarrow as pa

SUFFIXES = (".nwk", ".newick", ".tree")


class _Peak(NamedTuple):
    id: int
    parent: int | None
    name: str
    tip: float  # the level of its leaf
    join: float  # the level at which it joins its parent


def to_newick(tree: pa.Table) -> str:
    """One line for each tree of the forest. Branch lengths are in steps or in fitness."""
    rows = tree.to_pydict()
    by_step = "step" in rows
    levels = ([0] * len(tree), rows["step"]) if by_step else (rows["fitness"], rows["saddle_fitness"])
    children: dict[int | None, list[_Peak]] = defaultdict(list)
    for peak in map(_Peak, rows["peak"], rows["parent"], rows["point"], *levels):
        children[peak.parent].append(peak)
    # A stack in place of recursion, as a tree can be as deep as it has peaks.
    waiting: list[str | _Peak] = [part for root in reversed(children[None]) for part in (";\n", root)]
    text = []
    while waiting:
        part = waiting.pop()
        if isinstance(part, str):
            text.append(part)
        else:
            waiting += reversed(_subtree(part, children[part.id]))
    return "".join(text)


def _subtree(peak: _Peak, children: list[_Peak]) -> list[str | _Peak]:
    """The text of a peak's branch, with its children standing for theirs."""
    nearest_first = sorted(children, key=lambda child: abs(child.join - peak.tip))
    parts: list[str | _Peak] = [_quoted(peak.name)]
    level, joins = peak.tip, 0
    for join, joining in itertools.groupby(nearest_first, lambda child: child.join):
        parts += [_length(level, join), *(part for child in joining for part in (",", child)), ")"]
        level, joins = join, joins + 1
    return ["(" * joins, *parts, "" if peak.parent is None else _length(level, peak.join)]


def _length(level: float, other: float) -> str:
    return f":{abs(level - other):.12g}"


def _quoted(name: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9]+", name):
        return name
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    return "'" + printable.replace("'", "''") + "'"
