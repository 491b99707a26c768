"""Turning a user's table into a sample."""

from typing import TYPE_CHECKING, Any

from plopnet.landscapes.tables.options import TableOptions

if TYPE_CHECKING:
    from plopnet.landscapes.sample import Sample

__all__ = ["TableOptions", "read_sample"]


def read_sample(source: Any, options: TableOptions | None = None, minimize: bool | None = None) -> "Sample":
    """Read a file, a pandas, polars or Arrow table, a dict of columns, or a (points, fitness) pair.

    With `minimize` left as None, the name of the fitness column may settle the direction.
    """
    from plopnet.landscapes.tables.reader import read  # late, as `--help` imports this package

    return read(source, options or TableOptions(), minimize)
