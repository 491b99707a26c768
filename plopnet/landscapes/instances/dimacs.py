"""DIMACS CNF, and WCNF both with a `p` line and, as written since 2022, with `h` lines."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plopnet.arrays import Array, Floats, Ragged, offsets_of
from plopnet.landscapes.instances.limits import MAX_COUNT, MAX_VARIABLES
from plopnet.landscapes.instances.lines import Lines


class Formula(NamedTuple):
    variables: int
    clauses: Ragged  # of literals, as the file has them
    weights: Floats  # infinite for a hard clause


class _Header(NamedTuple):
    weighted: bool
    variables: int | None = None
    clauses: int | None = None
    top: float = np.inf


def read_dimacs(path: Path) -> Formula:
    header, lines = _header(Lines.read(path, "DIMACS CNF or WCNF").untitled())
    hard_rows = lines.match(r"^[hH]\b") & header.weighted
    rows = (lines.sub(r"^[hH]\b", "1") if hard_rows.any() else lines).numbers()
    starts, is_literal = _clause_starts(lines, rows, header)
    weights = np.ones(len(starts))
    if header.weighted:
        is_literal[starts] = False
        weights = _weights(lines, rows.values[starts], rows.rows[starts], hard_rows, header.top)
    most = header.variables or MAX_VARIABLES
    literals = lines.whole_numbers(rows.values[is_literal], rows.rows[is_literal], "a literal", -most, most)
    if not (header.variables or len(literals)):
        raise lines.error("it has no variables")
    offsets = np.append(offsets_of(is_literal)[starts], len(literals))
    return Formula(header.variables or int(np.abs(literals).max()), Ragged(offsets, literals), weights)


def _header(lines: Lines) -> tuple[_Header, Lines]:
    found = re.match(r"p[\s,;]+(w?)cnf\b", lines.line(0), re.I)
    if not found:
        kinds = {suffix.lower() for suffix in lines.path.suffixes}
        weighted = ".wcnf" in kinds or bool(lines.match(r"^[hH]\b").any())
        if lines.line(0)[0] in "pP" or not (weighted or ".cnf" in kinds):
            raise lines.error("a formula starts with `p cnf` or `p wcnf`, unless it is named *.wcnf", 0)
        return _Header(weighted), lines
    sizes = lines[:1].sub(r"(?i)^.*?cnf[\s,;]*", "").numbers().values
    if not 2 <= len(sizes) <= 2 + len(found[1]):
        raise lines.error("the `p` line must give the numbers of variables and clauses", 0)
    variables = lines.count(sizes[0], 0, "variables", 1, MAX_VARIABLES)
    return _Header(
        bool(found[1]), variables, lines.count(sizes[1], 0, "clauses", 0, MAX_COUNT), *sizes[2:]
    ), lines[1:]


def _clause_starts(lines: Lines, rows: Ragged, header: _Header) -> tuple[Array, Array]:
    """Where each clause starts among the numbers, and which numbers end none. Clauses ignore line ends."""
    ends = rows.values == 0
    if header.weighted:  # a 0 that opens a clause and a line is a weight
        firsts = rows.offsets[:-1][rows.lengths > 1]
        ends[firsts[(firsts == 0) | ends[firsts - 1]]] = False
    starts = np.flatnonzero(np.append(True, ends)[:-1])
    if len(starts) and ends[starts[-1]] and len(starts) != header.clauses:  # SATLIB ends with a lone 0
        starts = starts[:-1]
    if header.clauses is not None:
        lines.expect(len(starts), header.clauses, "clauses")
    elif len(ends) and not ends[-1]:
        raise lines.error("the last clause does not end with 0", -1)
    return starts, ~ends


def _weights(lines: Lines, weights: Floats, rows: Array, hard_rows: Array, top: float) -> Floats:
    if (weights < 0).any():
        raise lines.error("a clause has a negative weight", rows[weights.argmin()], "Use 0 or more.")
    return np.where(hard_rows[rows] | (weights >= top), np.inf, weights)
