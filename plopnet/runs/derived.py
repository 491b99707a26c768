"""Tables that follow from a run's stored ones. Each comes in parts, as the walks can be very large."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from plopnet.arrays import Ragged, offsets_of
from plopnet.arrow import table_of, to_numpy

if TYPE_CHECKING:
    from plopnet.runs.run import Run

WALKS_PER_PART = 2**13


def _links(run: "Run") -> Iterator[pa.Table]:
    links = run.landscape.links
    sources = links.targets.rows
    yield table_of(source=sources, target=links.targets.values, step=links.out_step[sources])


def _walks(run: "Run") -> Iterator[pa.Table]:
    from plopnet.compute.parallel import spans
    from plopnet.compute.walks import take_walks

    for start, stop in spans(len(run.landscape), WALKS_PER_PART):
        starts = np.arange(start, stop, dtype=np.int32)
        lengths, points = take_walks(run.landscape.links, run.manifest["options"]["seed"], starts)
        walks = Ragged(offsets_of(lengths), points)
        positions = np.arange(len(points)) - walks.offsets[walks.rows]
        yield table_of(walk=np.repeat(starts, lengths), position=positions.astype(np.int32), id=points)


def _basins(run: "Run") -> Iterator[pa.Table]:
    from plopnet.compute.basins import Walker

    plops = to_numpy(run.plops["id"]).copy()
    members = Walker(run.landscape.links, plops, run.manifest["options"]["seed"]).basins().members
    yield table_of(plop=np.repeat(plops, members.lengths), id=members.values)


def _on_walk(run: "Run") -> Iterator[pa.Table]:
    yield run.edges("on-walk")


def _step_tree(run: "Run") -> Iterator[pa.Table]:
    from plopnet.analysis.trees import step_tree

    yield step_tree(run.plops, run.temperature)


def _fitness_tree(run: "Run") -> Iterator[pa.Table]:
    from plopnet.analysis.trees import fitness_tree

    yield fitness_tree(run.landscape)


def _of_ascent(part: str) -> Callable[["Run"], Iterator[pa.Table]]:
    def tables(run: "Run") -> Iterator[pa.Table]:
        from plopnet.analysis.ascent import Ascent

        yield getattr(Ascent(run.landscape), part)()

    return tables


TABLES: dict[str, Callable[["Run"], Iterable[pa.Table]]] = {
    "on-walk": _on_walk,
    "links": _links,
    "walks": _walks,
    "basins": _basins,
    "step-tree": _step_tree,
    "fitness-tree": _fitness_tree,
    "local-optima": _of_ascent("optima"),
    "ascent-basins": _of_ascent("basins"),
    "lon": _of_ascent("network"),
}
