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


def _bits(flags: Array) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))
