"""A run as figures and pages see it. What several of them need is worked out once."""

from functools import cache, cached_property
from typing import Any, Self

import numpy as np

from plopnet.analysis import edges
from plopnet.arrays import Array
from plopnet.arrow import to_numpy
from plopnet.report.fits import DegreeFits, fit_degrees
from plopnet.runs import wording
from plopnet.runs.run import Run
from plopnet.runs.workspace import RunLike, open_run

GRAPH_TITLES = {"temperature": "Temperature", "overlap": "Basin overlap", "on-walk": "Overlap, on walks"}


class Subject:
    def __init__(self, run: Run) -> None:
        self.run, self.summary = run, run.summary

    @classmethod
    def of(cls, run: "RunLike | Self") -> Self:
        return run if isinstance(run, cls) else cls(open_run(run))  # type: ignore[arg-type]

    def column(self, name: str) -> Array:
        """A column of the PLOPs that holds no null."""
        return to_numpy(self.run.plops[name])

    def has(self, table: str) -> bool:
        return table in self.run.table_names

    @property
    def from_database(self) -> bool:
        """Neo4j holds no landscape, so nothing can be replayed from it."""
        return not self.has("walks")

    @property
    def minimize(self) -> bool:
        return self.summary["direction"] == "minimize"

    @property
    def fitness_label(self) -> str:
        name = wording.shortened(self.summary.get("fitness_column") or "Fitness", 30)
        return f"{name} (lower is better)" if self.minimize else name

    @cached_property
    def networks(self) -> dict[str, dict[str, Any]]:
        """The statistics of each network that the run has. No edges are kept, as many runs may follow."""
        from plopnet.analysis.networks import network_statistics  # imports numba

        read = cache(lambda table: list(self.run.batches(table)))
        ids, seed = self.column("id"), self.run.manifest["options"]["seed"]

        def statistics(graph: str) -> dict[str, Any]:
            batches = [edges.select_edges(graph, batch) for batch in read(edges.table_of(graph))]
            return network_statistics(ids, lambda: batches, seed)

        computed = edges.COMPUTED[self.summary["overlap"]]
        return {graph: statistics(graph) for graph in GRAPH_TITLES if graph in computed}

    @cached_property
    def fits(self) -> dict[str, DegreeFits | None]:
        return {
            graph: fit_degrees(self.degrees(graph, "degree"), self.degrees(graph, "nodes"))
            for graph in self.networks
        }

    def degrees(self, graph: str, column: str) -> Array:
        """A column of the degree distribution, without the nodes that have no edge."""
        return np.array([row[column] for row in self.networks[graph]["degree_distribution"] if row["degree"]])
