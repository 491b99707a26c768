"""QAPLIB: a size, then two square matrices, wrapped over lines in any way."""

from pathlib import Path

from plopnet.arrays import Floats
from plopnet.landscapes.instances.lines import Lines
from plopnet.landscapes.spaces.permutations import MAX_LENGTH, Assignments


def read_qaplib(path: Path) -> Floats:
    """Both matrices, stacked."""
    lines = Lines.read(path, "QAPLIB").untitled()
    rows = lines.numbers()
    size = lines.count(rows.values[0], 0, "items", Assignments.shortest, MAX_LENGTH)
    wanted, entries = 2 * size**2, rows.values[1:]
    if len(rows[0]) <= 3 and len(rows.values) - len(rows[0]) == wanted:  # known costs follow the size
        entries = entries[-wanted:]
    if len(entries) == size + 1:
        raise lines.error("it is a solution", remedy="Give the instance, whose name usually ends in .dat.")
    lines.expect(len(entries), wanted, "matrix entries")
    return entries.reshape(2, size, size)
