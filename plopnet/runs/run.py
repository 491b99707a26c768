"""A landscape's analysis: its tables, its summary, and the questions that they answer."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pyarrow as pa

from plopnet.analysis import edges
from plopnet.arrow import table_of, text_array, to_arrow, to_numpy
from plopnet.errors import PlopnetError, unknown
from plopnet.landscapes.landscape import Landscape
from plopnet.landscapes.spaces import restore_space
from plopnet.runs import derived, storage
from plopnet.runs.coordinates import restore_landscape
from plopnet.runs.folder import Manifest, digest_of, open_table
from plopnet.runs.names import Place, run_folder

if TYPE_CHECKING:
    import igraph
    import networkx


class Run:
    """Tables are Arrow tables, and ids are point ids: 0 is the fittest, and they rise as fitness falls."""

    def __init__(
        self,
        name: str,
        manifest: Manifest,
        *,
        folder: Path | None = None,
        tables: dict[str, pa.Table] | None = None,
        landscape: Landscape | None = None,
    ) -> None:
        self.name, self.manifest, self.folder = name, manifest, folder
        self._tables = dict(tables or {})
        self._stored = list(tables or manifest["tables"])
        if landscape is not None:
            self.landscape = landscape

    def __repr__(self) -> str:
        return f"<Run {self.name!r}: {self.summary['points']:,} points, {self.summary['plops']:,} PLOPs>"

    def _repr_html_(self) -> str:
        from plopnet.runs.notebook import summary_html

        return summary_html(self)

    @property
    def summary(self) -> dict[str, Any]:
        return {"name": self.name, **self.manifest["summary"]}

    @property
    def fingerprint(self) -> str:
        """Equal for runs that have the same inputs, options and plopnet version."""
        return digest_of([self.manifest["inputs"], self.manifest["versions"]["plopnet"]])

    @cached_property
    def landscape(self) -> Landscape:
        return restore_landscape(self.manifest, self._read("coordinates"), self.points["fitness"])

    @property
    def points(self) -> pa.Table:
        return self.table("points")

    @property
    def plops(self) -> pa.Table:
        return self.table("plops")

    @property
    def temperature(self) -> pa.Table:
        return self.table("temperature")

    @property
    def overlap(self) -> pa.Table:
        return self.table("overlap")

    @property
    def funnels(self) -> pa.Table:
        return self.table("funnels")

    @property
    def table_names(self) -> list[str]:
        return [*(name for name in self._stored if name != "coordinates"), *derived.TABLES]

    def table(self, name: str) -> pa.Table:
        """A stored table, or one that is worked out on request, such as the walks."""
        if name not in self._tables:
            if name in derived.TABLES:
                return pa.concat_tables(derived.TABLES[name](self))
            self._tables[name] = self._read(name)
        return self._tables[name]

    def batches(self, name: str, rows: int = edges.BATCH_ROWS) -> Iterator[pa.RecordBatch]:
        """A table a few rows at a time, without holding the rest."""
        if name in self._tables or name in derived.TABLES:
            for part in [self._tables[name]] if name in self._tables else derived.TABLES[name](self):
                yield from part.to_batches(rows)
            return
        with self._open(name) as file:
            yield from file.iter_batches(rows)

    def _read(self, name: str) -> pa.Table:
        if name in self._tables:
            return self._tables[name]
        with self._open(name) as file:
            return file.read()

    def _open(self, name: str) -> Any:
        if name not in self._stored or self.folder is None:
            raise unknown("table", name, self.table_names)
        return open_table(self.folder, self.manifest, name)

    def save(self, workspace: Place = None, name: str | None = None, replace: bool = False) -> Self:
        """Store the run in a workspace. From then on it has that name and folder."""
        name = self.name if name is None else name
        folder = run_folder(name, workspace).absolute()
        tables = {table: self._read(table) for table in self._stored}
        self.manifest = storage.store(folder, self.manifest, tables, replace)
        self.name, self.folder = name, folder
        return self

    def export(self, table: str, file: str | os.PathLike[str]) -> Path:
        """Write a table by the file's extension: CSV, Parquet, GraphML or GEXF (networks), Newick (trees)."""
        from plopnet.runs.export import export

        return export(self, table, Path(file))

    def locate(self, point: Any) -> int:
        """The id of a point, given as text or as a sequence of its values."""
        text = point if isinstance(point, str) else " ".join(map(str, np.ravel(point)))
        for table in ("plops", "points"):
            if (found := _row_of(self.table(table), text)) is not None:
                return found
        space = restore_space(self.manifest["space"])
        spelt = space.format(space.canonical(space.parse(text)[None]))[0].as_py()
        if (found := _row_of(self.points, spelt)) is None:
            raise PlopnetError(
                f"The run {self.name!r} has no point {text!r}. Choose one from `plopnet export RUN points`."
            )
        return found

    def first_plop(self, point: Any) -> int:
        """The id of the first PLOP on a point's own walk, which for a PLOP is itself."""
        return self._first_plop(self.locate(point))

    def _first_plop(self, start: int) -> int:
        return start if start in to_numpy(self.plops["id"]) else self.points["first_plop"][start].as_py()

    def path(self, point: Any) -> pa.Table:
        """The easiest route to a global optimum. `barrier` is the largest step since the row before."""
        from plopnet.analysis.routes import easiest_route, own_walk

        start = self.locate(point)
        first = self._first_plop(start)
        route = easiest_route(self.plops, self.temperature, first)
        if first != start:
            route = own_walk(self.landscape, self.manifest["options"]["seed"], start, first) + route[1:]
        ids, barriers = map(np.array, zip(*route, strict=True))
        known = self.plops if first == start else self.points
        rows = known.take(to_arrow(np.searchsorted(to_numpy(known["id"]), ids)))
        return table_of(
            hop=np.arange(len(ids)),
            **{name: rows[name] for name in ("id", "point", "fitness")},
            barrier=barriers,
            plop=ids <= first,
        )

    def edges(self, graph: str = "overlap") -> pa.Table:
        """The edges of the "overlap", "on-walk" or "temperature" network."""
        edges.check_computed(graph, self.summary)
        return edges.select_edges(graph, self.table(edges.table_of(graph)))

    def network(self, graph: str = "overlap") -> dict[str, Any]:
        """A network's density, clustering, path length and degree distribution (Khor, section 3.3)."""
        from plopnet.analysis.networks import network_statistics

        return network_statistics(
            to_numpy(self.plops["id"]), self.edges(graph), self.manifest["options"]["seed"]
        )

    def to_igraph(self, graph: str = "overlap") -> "igraph.Graph":
        from plopnet.analysis.graphs import to_igraph

        return to_igraph(self.plops, self.edges(graph))

    def to_networkx(self, graph: str = "overlap") -> "networkx.DiGraph[int]":
        from plopnet.analysis.graphs import to_networkx

        return to_networkx(self.plops, self.edges(graph))

    def barrier_tree(self, by: str = "step") -> pa.Table:
        """Where each peak joins a fitter one: by "step" size, or by the "fitness" that one must sink to."""
        if by not in ("step", "fitness"):
            raise unknown("kind of barrier", by, ("step", "fitness"))
        return self.table(f"{by}-tree")

    def measures(self) -> dict[str, Any]:
        """The standard landscape measures that apply to this run's space."""
        from plopnet.analysis.measures import measures

        return measures(self.landscape)


def _row_of(table: pa.Table, text: str) -> int | None:
    import pyarrow.compute as pc

    found = table["id"].filter(pc.equal(table["point"], text_array([text])[0]))
    return found[0].as_py() if len(found) else None
