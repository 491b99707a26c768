"""Tables in memory: pandas, polars, Arrow, numpy and plain Python."""

import dataclasses
import sys
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plopnet.arrow import text_array, to_numpy
from plopnet.errors import PlopnetError
from plopnet.landscapes.tables.columns import Column, Table, check_width, narrow, tidy, tidy_cell


def read_object(source: Any, decimal: str | None) -> Table:
    paired = isinstance(source, tuple) and len(source) == 2
    if isinstance(source, Mapping) and source and all(isinstance(each, Real) for each in source.values()):
        source, paired = (list(source), list(source.values())), True
    columns, labelled = (_pair(*source), True) if paired else _columns(source, "column ")
    if len({len(column) for column in columns}) > 1:
        lengths = ", ".join(f"{length:,}" for length in sorted({len(column) for column in columns}))
        raise PlopnetError(f"The columns differ in length ({lengths}). Give each point one fitness value.")
    return Table([dataclasses.replace(column, decimal=decimal) for column in columns], labelled, paired)


def _pair(points: Any, values: Any) -> list[Column]:
    if _is_pandas(points, "DataFrame") or _is_pandas(points, "Series"):
        if hasattr(values, "iloc") and not points.index.equals(values.index):
            raise PlopnetError(
                "The points and the fitness values have different indexes. Put them in one order, "
                "or pass the values as an array."
            )
        points = points.reset_index(drop=True)
    values = values.reset_index(drop=True) if hasattr(values, "iloc") else values
    fitness, named = _columns(values, "fitness ")
    if len(fitness) != 1:
        raise PlopnetError(f"Each point has {len(fitness)} fitness values. Give (points, fitness) with one.")
    return [
        *_columns(points, "x")[0],
        fitness[0] if named else dataclasses.replace(fitness[0], name="fitness"),
    ]


def _columns(source: Any, stem: str) -> tuple[list[Column], bool]:
    """The columns, and whether they came with names. Others are numbered after `stem`."""
    named = _named_values(source)
    if named is not None:
        check_width(len(named))
        return [column for name, values in named for column in _spread(tidy_cell(str(name)), values)], True
    if isinstance(source, str | bytes) or not (isinstance(source, Sequence) or hasattr(source, "__array__")):
        raise PlopnetError(
            f"Cannot read a {type(source).__name__} as a table. Give a path, a problem, a function, "
            "a data frame or a pair (points, fitness)."
        )
    columns = _spread(stem, source)
    return [dataclasses.replace(each, name=f"{stem}{at}") for at, each in enumerate(columns, 1)], False


def _named_values(source: Any) -> list[tuple[Any, Any]] | None:
    if _is_pandas(source, "Series") and (source.name is not None or not _has_row_numbers(source)):
        source = source.to_frame("fitness" if source.name is None else source.name)
    if _is_pandas(source, "DataFrame"):
        index = source.index
        levels = [] if _has_row_numbers(source) else range(index.nlevels)
        keys = [(index.names[at] or "key", index.get_level_values(at)) for at in levels]
        return keys + list(source.items())
    if isinstance(source, Mapping):
        return list(source.items())
    if isinstance(source, np.ndarray) and source.dtype.names:
        return [(name, source[name]) for name in source.dtype.names]
    if isinstance(source, list | tuple) and source and all(isinstance(row, Mapping) for row in source):
        keys = list(dict.fromkeys(key for row in source for key in row))
        return [(key, [row.get(key) for row in source]) for key in keys]
    if hasattr(source, "__arrow_c_stream__") and hasattr(source, "columns"):
        table = pa.RecordBatchReader.from_stream(source).read_all()
        return list(zip(table.column_names, table.columns, strict=True))
    return None


def _is_pandas(source: Any, kind: str) -> bool:
    return "pandas" in sys.modules and isinstance(source, getattr(sys.modules["pandas"], kind))


def _has_row_numbers(frame: Any) -> bool:
    return frame.index.name is None and frame.index.dtype.kind in "iu"


def _spread(name: str, values: Any) -> list[Column]:
    """One column, or one for each place where the cells are themselves rows."""
    if not isinstance(getattr(values, "dtype", None), np.dtype) and hasattr(values, "__arrow_c_stream__"):
        values = pa.chunked_array(values).combine_chunks()
    elif _is_pandas(values, "Index") and not isinstance(values.dtype, np.dtype):
        values = pa.chunked_array(values.to_series()).combine_chunks()
    if isinstance(values, pa.Array):
        if not pa.types.is_nested(values.type):
            return [_from_arrow(name, values)]
        values = values.to_pylist()
    array = _as_array(name, values)
    if array.ndim == 1:
        return [_from_numpy(name, array)]
    check_width(array.shape[1])
    if array.dtype.kind in "biuf" and (small := narrow(array)) is not None:
        array = small  # reading one column of a wide array would fetch them all
    return [_from_numpy(f"{name}{at}", cells) for at, cells in enumerate(array.T, 1)]


def _as_array(name: str, values: Any) -> np.ndarray:
    if np.ma.is_masked(values):
        values = np.where(values.mask, np.nan if values.dtype.kind in "biuf" else None, values.data)
    array = np.asarray(values) if hasattr(values, "__array__") else _of_objects(values)
    if array.dtype == object and array.ndim == 1 and len(array):
        if isinstance(array[0], list | tuple | np.ndarray):
            array = _of_objects(array.tolist())
        if array.ndim == 1 and isinstance(array[0], list | tuple | np.ndarray):
            raise PlopnetError(f"The rows of {name.strip()!r} differ in length. Give every point the same.")
    if array.ndim not in (1, 2):
        raise PlopnetError(f"{name.strip()!r} has {array.ndim} dimensions. Give a value or a row per point.")
    return array


def _of_objects(values: Any) -> np.ndarray:
    """An array of numbers if that is all there is. numpy alone would turn None and NaN into words."""
    try:
        array = np.array(values)
    except ValueError:  # rows of unequal length
        return np.fromiter(values, object)
    return array if array.dtype.kind in "biuf" else np.array(values, object)


def _from_numpy(name: str, values: np.ndarray) -> Column:
    if values.dtype.kind in "biuf":
        return Column(name, values.view(np.uint8) if values.dtype == bool else values)
    try:
        if values.dtype.kind in "OUS":
            cells = pa.array(values, from_pandas=True)
            return _from_arrow(name, cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells)
    except (pa.ArrowException, OverflowError, UnicodeError):  # cells of several types
        pass
    return _from_python(name, values)


def _from_python(name: str, values: Any) -> Column:
    texts = ("" if cell is None or str(cell) in ("nan", "<NA>", "NaT") else str(cell) for cell in values)
    return Column(name, tidy(text_array(texts)))


def _from_arrow(name: str, values: pa.Array) -> Column:
    kind = values.type
    if pa.types.is_dictionary(kind):
        labels = _from_arrow(name, values.dictionary)
        if labels.holds_numbers:
            return _from_arrow(name, values.dictionary_decode())
        order = tuple(labels.text.to_pylist()) if kind.ordered else ()
        return Column(name, tidy(labels.text.take(values.indices)), order=order)
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        if not values.null_count:
            return _from_numpy(name, to_numpy(values))
        numbers = np.full(len(values), np.nan)
        numbers[to_numpy(pc.is_valid(values))] = to_numpy(values.drop_null())
        return Column(name, numbers)
    try:
        return Column(name, tidy(values.cast(pa.large_string())))
    except pa.ArrowException:
        return _from_python(name, values.to_pylist())
