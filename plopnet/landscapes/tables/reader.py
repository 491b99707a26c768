"""From a table's source to a sample."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from plopnet.errors import PlopnetError, unknown
from plopnet.landscapes.sample import Sample
from plopnet.landscapes.spaces.sequences import Sequences
from plopnet.landscapes.tables.options import TableOptions


def read(source: Any, options: TableOptions, minimize: bool | None) -> Sample:
    if isinstance(source, str | Path):
        if not Path(source).is_file():
            raise PlopnetError(f"There is no file {str(source)!r}. Check the path.")
        names = pyarrow.csv.open_csv(source).schema.names
        as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
        table = pyarrow.csv.read_csv(source, convert_options=as_text)
    elif isinstance(source, tuple):
        table = pa.table({"point": source[0], "fitness": source[1]})
    else:
        table = pa.table(source)
    names = table.column_names
    point, value = (*options.point, names[0])[0], options.fitness or names[-1]
    for name in {point, value} - set(names):
        raise unknown("column", name, names)
    letters = np.array(table[point].to_pylist(), "S")
    letters = letters.view(np.uint8).reshape(len(letters), -1)
    sites = [np.unique(site, return_inverse=True) for site in letters.T]
    space = Sequences(tuple(symbols.tobytes().decode() for symbols, _ in sites))
    points = np.column_stack([codes for _, codes in sites]).astype(np.uint8)
    _, first, group = np.unique(space.keys(points), return_index=True, return_inverse=True)
    fitness = np.bincount(group, table[value].cast(pa.float64()).to_numpy()) / np.bincount(group)
    facts = {"point_columns": [point], "fitness_column": value, "rows": len(table)}
    return Sample(space, points[first], fitness, bool(minimize), facts=facts)
