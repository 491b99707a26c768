"""Between numpy and Arrow. `pa.array`, `pa.scalar` and `to_numpy` would import pandas, which is slow."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from plopnet.arrays import Array, offsets_of


def to_arrow(values: Array, missing: Array | None = None) -> pa.Array:
    """A 1-D array of numbers or booleans, null where `missing` is true."""
    values = np.ascontiguousarray(values)
    valid = None if missing is None else _bits(~missing)
    data = _bits(values) if values.dtype == bool else pa.py_buffer(values)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [valid, data])


def to_numpy(values: pa.Array | pa.ChunkedArray) -> Array:
    """Numbers or booleans that hold no null, as a read-only view where that is possible."""
    if isinstance(values, pa.ChunkedArray):
        values = values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()
    if pa.types.is_boolean(values.type):
        return to_numpy(values.cast(pa.uint8())).view(bool)
    return np.from_dlpack(values)


def text_array(texts: Iterable[str]) -> pa.Array:
    """Python strings as a large-string array. Its items serve as scalars in compute calls."""
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = offsets_of(np.fromiter(map(len, encoded), np.int64, len(encoded)))
    return pa.LargeStringArray.from_buffers(
        len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))
    )


def text_bytes(text: pa.Array) -> tuple[Array, Array]:
    """Views of a large-string array: where each item starts and the last ends, and the items' bytes."""
    _, starts, data = text.buffers()
    offsets = np.frombuffer(starts, np.int64, len(text) + 1, 8 * text.offset)
    return offsets, np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]]


def number_texts(values: Array) -> pa.Array:
    """The shortest text that reads back as each number, and none for NaN."""
    if values.dtype.kind != "f":
        return to_arrow(values.astype(values.dtype.type, copy=False)).cast(pa.large_string())
    text = to_arrow(values.astype(np.float64, copy=False), np.isnan(values)).cast(pa.large_string())
    return text.fill_null(text_array([""])[0])


def reader_of(data: bytes | memoryview) -> pa.BufferReader:
    """Reads a copy. An Arrow thread that lets go of a Python object as Python exits aborts the process."""
    copy = pa.allocate_buffer(len(data))
    pa.FixedSizeBufferWriter(copy).write(data)
    return pa.BufferReader(copy)


def _bits(flags: Array) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def table_of(**columns: Array | pa.Array) -> pa.Table:
    arrays = [to_arrow(column) if isinstance(column, np.ndarray) else column for column in columns.values()]
    return pa.Table.from_arrays(arrays, names=list(columns))
