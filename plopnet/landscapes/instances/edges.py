"""Symmetric matrices given entry by entry: Max-Cut edge lists, and QUBO."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plopnet import progress
from plopnet.arrays import Array, Floats, Ragged
from plopnet.landscapes.instances.limits import MAX_COUNT, MAX_VARIABLES
from plopnet.landscapes.instances.lines import Lines


class Edges(NamedTuple):
    """Entries of the upper triangle and the diagonal, counted from 0. Repeats add up."""

    nodes: int
    ends: Array  # [entry, 2]
    weights: Floats


def read_graph(path: Path) -> Edges:
    """Lines of `node node [weight]`, after `nodes edges`, DIMACS's `p edge nodes edges`, or no header."""
    whole = Lines.read(path, "edge list")
    lines, has_header = _plain(whole.untitled())
    rows = lines.numbers()
    if has_header or _has_header(rows):
        return _with_header(lines, rows, least_width=2)
    _check_columns(whole[: len(whole) - len(lines)], len(rows[0]))
    return _entries(lines, rows, None, least_width=2)


def _plain(lines: Lines) -> tuple[Lines, bool]:
    """DIMACS's, networkx's and Matrix Market's lists as bare numbers, and whether a header is certain."""
    first = lines.line(0)
    if re.match(r"p[\s,;]+(edges?|col)\b", first, re.I):
        return lines.sub(r"(?i)^(p[\s,;]+[a-z]+|e\b)[\s,;]*", ""), True
    if first.endswith("}"):
        return lines.sub(r"\{.*'weight': (?:np.\w+\()?([^,})]+).*\}$", r"\1").sub(r"\{.*\}$", "1"), False
    if found := re.fullmatch(rf"([0-9]+)\s+\1\s+{len(lines) - 1}", first):
        return lines.sub(rf"^{found[1]}\s+({found[1]}\s+{len(lines) - 1})$", r"\1"), True
    return lines, False


def _check_columns(title: Lines, width: int) -> None:
    """Names above the columns can show that they are others, such as the row numbers that pandas adds."""
    names = re.split(r"\s*[,;\t]\s*", title.line(-1).lower()[:200]) if len(title) else []
    if (
        len(names) > 1
        and all(map(str.isidentifier, names))
        and (len(names) != width or "weight" in names[:2])
    ):
        raise title.error("the columns are not node, node and weight", -1, "Keep just those, in that order.")


def _has_header(rows: Ragged) -> bool:
    """In a list with no weights, a header looks like an edge, but its numbers bound the rest."""
    if len(rows[0]) != 2:
        return False
    nodes, edges = rows[0]
    return bool(
        (rows.lengths == 3).any() or (edges >= len(rows) - 1 and nodes >= rows.values[2:].max(initial=0))
    )


def read_qubo(path: Path, instance: int) -> tuple[Edges, bool]:
    """The coefficient of each product of two bits, and whether the format asks for the least sum."""
    lines = Lines.read(path, "OR-Library or qbsolv QUBO").untitled()
    qbsolv = re.match(r"p[\s,;]+qubo\b", lines.line(0), re.I)
    rows = (lines.sub(r"(?i)^p[\s,;]+qubo[\s,;]+[^\s,;]+[\s,;]*", "") if qbsolv else lines).numbers()
    start, stop = _instance_rows(lines, rows, instance)
    lines, rows = lines[start:stop], _slice(rows, start, stop)
    if qbsolv:
        if len(rows[0]) != 3:
            raise lines.error("the header must be `p qubo 0 variables diagonals couplers`", 0)
        lines.expect(len(rows) - 1, lines.count(rows[0][1:].sum(), 0, "entries", 0, MAX_COUNT), "entries")
        nodes = lines.count(rows[0][0], 0, "variables", 1, MAX_VARIABLES)
        return _entries(lines[1:], _slice(rows, 1, len(rows)), nodes, 3, first=0), True
    nodes, ends, weights = _with_header(lines, rows, least_width=3)  # Biq Mac's .sparse has the signs turned
    return Edges(
        nodes, ends, np.where(ends[:, 0] == ends[:, 1], weights, 2 * weights)
    ), ".sparse" in path.suffixes


def _instance_rows(lines: Lines, rows: Ragged, instance: int) -> tuple[int, int]:
    """OR-Library's files start with the number of instances, each of which has a header."""
    cuts = [0, len(rows)]
    if len(rows[0]) == 1:
        cuts = [*np.flatnonzero(rows.lengths == 2).tolist(), len(rows)]
        lines.expect(len(cuts) - 1, lines.count(rows[0][0], 0, "instances", 1, MAX_COUNT), "instances")
        if cuts[0] != 1:
            raise lines.error("an instance must start with its numbers of variables and entries", 1)
    if instance >= len(cuts):
        raise lines.error(f"it has no instance {instance}", remedy=f"Choose from 1 to {len(cuts) - 1}.")
    if len(cuts) > 2:
        progress.note(f"Using instance {instance} of the {len(cuts) - 1} in {lines.path.name}.")
    return cuts[instance - 1], cuts[instance]


def _slice(rows: Ragged, start: int, stop: int) -> Ragged:
    offsets = rows.offsets[start : stop + 1]
    return Ragged(offsets - offsets[0], rows.values[offsets[0] : offsets[-1]])


def _with_header(lines: Lines, rows: Ragged, least_width: int) -> Edges:
    if len(rows[0]) != 2:
        raise lines.error("the header must give the numbers of variables and entries", 0)
    nodes = lines.count(rows[0][0], 0, "variables", 1, MAX_VARIABLES)
    entries = lines.count(rows[0][1], 0, "entries", 0, MAX_COUNT)
    edges = _entries(lines[1:], _slice(rows, 1, len(rows)), nodes, least_width)
    if entries != len(edges.ends):  # a header may count an edge once though it is listed both ways
        lines.expect(len(rows) - 1, entries, "entries")
    return edges


def _entries(
    lines: Lines, rows: Ragged, nodes: int | None, least_width: int, first: int | None = None
) -> Edges:
    width = min(max(int(rows.lengths.max(initial=0)), least_width), 3)
    if len(odd := np.flatnonzero(rows.lengths != width)):
        raise lines.error(f"each entry needs {width} numbers, and this has {rows.lengths[odd[0]]}", odd[0])
    table = rows.values.reshape(-1, width)
    first = int(table[:, :2].all()) if first is None else first
    last = first + (nodes or MAX_VARIABLES) - 1
    ends = lines.whole_numbers(table[:, :2], np.arange(len(table))[:, None], "a node", first, last) - first
    weights = table[:, 2] if width == 3 else np.ones(len(table))
    kept = _without_mirrors(lines, ends, weights)
    return Edges(nodes or int(ends.max()) + 1, np.sort(ends[kept], axis=1), weights[kept])


def _without_mirrors(lines: Lines, ends: Array, weights: Floats) -> Array:
    """An entry that is listed both ways round is one entry."""
    below, keys = ends[:, 0] > ends[:, 1], ends.min(axis=1) * MAX_VARIABLES + ends.max(axis=1)
    pair = np.unique(keys, return_inverse=True)[1]
    mirrored = below & (np.bincount(pair, ~below) > 0)[pair]
    unequal = np.bincount(pair, weights * below) != np.bincount(pair, weights * ~below)
    if len(wrong := np.flatnonzero(mirrored & unequal[pair])):
        remedy = "List each pair once, or give it the same weight both ways."
        raise lines.error(
            "this pair is also listed the other way round, with another weight", wrong[0], remedy
        )
    return ~mirrored
