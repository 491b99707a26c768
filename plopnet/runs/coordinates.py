"""The points as their space encodes them, from which a stored run's landscape is rebuilt exactly."""

from typing import Any

import numpy as np
import pyarrow as pa

from plopnet.arrow import table_of, to_numpy
from plopnet.landscapes.landscape import Landscape
from plopnet.landscapes.spaces import restore_space


def coordinates_table(landscape: Landscape) -> pa.Table:
    points = landscape.points
    row = pa.binary(points.shape[1] * points.itemsize)
    return table_of(row=pa.Array.from_buffers(row, len(points), [None, pa.py_buffer(points)]))


def restore_landscape(manifest: dict[str, Any], coordinates: pa.Table, fitness: pa.ChunkedArray) -> Landscape:
    rows = coordinates["row"].combine_chunks()
    flat = np.frombuffer(rows.buffers()[1], np.uint8, len(rows) * rows.type.byte_width)
    # Copies, because numba compiles a kernel again for read-only arrays.
    return Landscape(
        restore_space(manifest["space"]),
        flat.view(manifest["dtype"]).reshape(len(rows), -1).copy(),
        to_numpy(fitness).copy(),
        manifest["summary"]["direction"] == "minimize",
        manifest["options"]["tolerance"],
    )
