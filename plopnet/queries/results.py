"""A query's records as an Arrow table."""

import json
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
from neo4j.graph import Node, Path, Relationship


def to_table(names: list[str], records: Sequence[Sequence[Any]]) -> pa.Table:
    columns = [_column([_plain(record[i]) for record in records]) for i in range(len(names))]
    return pa.table(columns, names=names)


def _column(values: list[Any]) -> pa.Array:
    try:
        return pa.array(values)
    except pa.ArrowException:  # unlike Arrow, Cypher lets one column mix types
        return pa.array([each if isinstance(each, str | None) else json.dumps(each) for each in values])


def _plain(value: Any) -> Any:
    match value:
        case None | str() | int() | float():
            return value
        case Node():
            return _plain({key: item for key, item in value.items() if not key.startswith("plopnet_")})
        case Relationship():
            source, target = (node.get("id") if node is not None else None for node in value.nodes)
            return _plain({"source": source, "target": target, **value})
        case Path():
            return _plain(list(value.nodes))
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list():
            return list(map(_plain, value))
    return str(value)  # a time, a duration or a place
