"""Writing a network as GraphML or GEXF, a batch of edges at a time.

igraph's and networkx's writers need the whole graph as Python objects, which takes gigabytes for a dense
overlap network, and neither copes with nulls.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, TypeAlias
from xml.sax.saxutils import quoteattr

import pyarrow as pa
import pyarrow.compute as pc

from plopnet import progress
from plopnet.analysis.edges import Batch, Edges, batches_of
from plopnet.arrow import table_of, text_array
from plopnet.errors import PlopnetError
from plopnet.files import replacing

Piece: TypeAlias = str | pa.Array | pa.ChunkedArray  # the same text for every row, or each row's own

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_ENTITIES = {
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    '"': "&quot;",
    "\t": "&#9;",
    "\n": "&#10;",
    "\r": "&#13;",
}
_NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"
_KEYS = {"node": ("id",), "edge": ("source", "target")}


def write_graph(nodes: pa.Table, edges: Edges, path: Path) -> None:
    """Write the format that the file's extension names. Nodes are labelled with their points."""
    if path.suffix.lower() not in WRITERS:
        raise PlopnetError(f"{path.name} names no network format. End the name with {' or '.join(WRITERS)}.")
    batches = _with_progress(batches_of(edges))
    first = next(batches, table_of(source=pa.nulls(0), target=pa.nulls(0)))
    with replacing(path) as scratch, scratch.open("wb") as file:
        WRITERS[path.suffix.lower()](file, nodes, first.schema, itertools.chain([first], batches))


def _with_progress(batches: Iterable[Batch]) -> Iterator[Batch]:
    with progress.task("Writing edges", None) as advance:
        for batch in batches:
            yield batch
            advance(1)


def _write_graphml(file: BinaryIO, nodes: pa.Table, edge_schema: pa.Schema, edges: Iterable[Batch]) -> None:
    nodes = nodes.append_column("label", nodes["point"])
    keys = "".join(
        f'<key id="{key}" for="{kind}" attr.name={quoteattr(field.name)} attr.type="{_type(field)}"/>\n'
        for kind, schema in (("node", nodes.schema), ("edge", edge_schema))
        for key, field in _attributes(kind, schema)
    )
    file.write(f'{_DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n{keys}'.encode())
    file.write(b'<graph edgedefault="directed">\n')
    data = '<data key="{}">', "</data>"
    for batch in batches_of(nodes):
        _write(file, '<node id="', _text(batch["id"]), '">', *_values("node", batch, *data), "</node>\n")
    for batch in edges:
        _write(file, "<edge", *_ends(batch), ">", *_values("edge", batch, *data), "</edge>\n")
    file.write(b"</graph>\n</graphml>\n")


def _write_gexf(file: BinaryIO, nodes: pa.Table, edge_schema: pa.Schema, edges: Iterable[Batch]) -> None:
    file.write(f'{_DECLARATION}<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'.encode())
    file.write(b'<graph defaultedgetype="directed" mode="static">\n')
    for kind, schema in ("node", nodes.schema), ("edge", edge_schema):
        declared = "".join(
            f'<attribute id="{key}" title={quoteattr(field.name)} type="{_type(field)}"/>\n'
            for key, field in _attributes(kind, schema)
        )
        file.write(f'<attributes class="{kind}">\n{declared}</attributes>\n'.encode())
    file.write(b"<nodes>\n")
    for batch in batches_of(nodes):
        opening = '<node id="', _text(batch["id"]), '" label="', _text(batch["point"]), '">'
        _write(file, *opening, *_attvalues("node", batch), "</node>\n")
    file.write(b"</nodes>\n<edges>\n")
    for batch in edges:
        opening = '<edge id="', _text(batch["source"]), "-", _text(batch["target"]), '"'
        _write(file, *opening, *_ends(batch), ">", *_attvalues("edge", batch), "</edge>\n")
    file.write(b"</edges>\n</graph>\n</gexf>\n")


WRITERS: dict[str, Callable[[BinaryIO, pa.Table, pa.Schema, Iterable[Batch]], None]] = {
    ".graphml": _write_graphml,
    ".gexf": _write_gexf,
}


def _attributes(kind: str, schema: pa.Schema) -> list[tuple[str, pa.Field]]:
    return [(f"{kind[0]}{n}", field) for n, field in enumerate(schema) if field.name not in _KEYS[kind]]


def _type(field: pa.Field) -> str:
    if pa.types.is_boolean(field.type):
        return "boolean"
    if pa.types.is_integer(field.type):
        return "long"
    return "double" if pa.types.is_floating(field.type) else "string"


def _ends(batch: Batch) -> list[Piece]:
    return [' source="', _text(batch["source"]), '" target="', _text(batch["target"]), '"']


def _attvalues(kind: str, batch: Batch) -> list[Piece]:
    return ["<attvalues>", *_values(kind, batch, '<attvalue for="{}" value="', '"/>'), "</attvalues>"]


def _values(kind: str, batch: Batch, before: str, after: str) -> list[Piece]:
    """An element for each attribute; both formats leave a missing value out."""
    return [
        _join(before.format(key), _text(batch[field.name]), after).fill_null(text_array([""])[0])
        for key, field in _attributes(kind, batch.schema)
    ]


def _text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    text = column.cast(pa.large_string())
    if pa.types.is_primitive(column.type):
        return text
    for character, entity in _ENTITIES.items():
        text = pc.replace_substring(text, character, entity)
    return pc.replace_substring_regex(text, _NOT_IN_XML, "\ufffd")


def _join(*pieces: Piece) -> pa.ChunkedArray:
    typed = [text_array([piece])[0] if isinstance(piece, str) else piece for piece in (*pieces, "")]
    return pc.binary_join_element_wise(*typed)


def _write(file: BinaryIO, *pieces: Piece) -> None:
    file.write("".join(_join(*pieces).to_pylist()).encode())
