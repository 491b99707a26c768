"""Barrier trees: for each peak, the better peak that it first joins, and what joining it takes."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from plopnet.analysis.edges import numbered_ends
from plopnet.analysis.neighbours import neighbour_chunks
from plopnet.analysis.newick import SUFFIXES, to_newick
from plopnet.arrow import table_of, to_arrow, to_numpy
from plopnet.compute.merges import NONE, flood, settle_parents, widen_steps
from plopnet.errors import PlopnetError
from plopnet.files import replacing
from plopnet.landscapes.landscape import Landscape


def step_tree(plops: pa.Table, temperature: pa.Table) -> pa.Table:
    """A PLOP's `step` is its lowest barrier, and its `parent` the best PLOP within reach of such steps."""
    ids = to_numpy(plops["id"])
    # Any other edge is a chain of direct ones, none of which has a higher barrier.
    direct = temperature.filter(to_arrow(to_numpy(temperature["direct"]) > 0)).sort_by("barrier")
    sources, targets = np.hstack([np.empty((2, 0), np.int32), *numbered_ends(ids, direct)])
    parent, step = widen_steps(len(ids), sources, targets, to_numpy(direct["barrier"]).astype(np.float64))
    root = parent == NONE
    return table_of(
        peak=plops["id"],
        point=plops["point"],
        fitness=plops["fitness"],
        parent=to_arrow(ids[parent], root),
        step=to_arrow(step, root),
        depth=to_arrow(step, root),
    )


def fitness_tree(landscape: Landscape) -> pa.Table:
    """A peak's `saddle` is the lowest point on the highest path to a better peak (Flamm et al. 2002)."""
    summit, parent, saddle = np.full((3, len(landscape)), NONE, np.int32)
    for start, neighbours in neighbour_chunks(landscape, "Flooding"):
        flood(start, neighbours.offsets, neighbours.values, summit, parent, saddle)
    # What is no fitter than its own saddle is a slope, a shoulder or the rest of a plateau.
    stands_out = np.arange(len(landscape)) < landscape.fitter[saddle]
    peaks = np.flatnonzero(stands_out | (parent == NONE)).astype(np.int32)
    settle_parents(peaks, parent, saddle, landscape.height)
    root, saddles = parent[peaks] == NONE, saddle[peaks]
    saddle_points = landscape.space.format(landscape.points[saddles])
    return table_of(
        peak=peaks,
        point=landscape.space.format(landscape.points[peaks]),
        fitness=landscape.fitness[peaks],
        parent=to_arrow(parent[peaks], root),
        saddle=to_arrow(saddles, root),
        saddle_point=saddle_points.take(to_arrow(np.arange(len(peaks)), root)),
        saddle_fitness=to_arrow(landscape.fitness[saddles], root),
        depth=to_arrow(landscape.height[peaks] - landscape.height[saddles], root),
    )


def write_tree(tree: pa.Table, path: Path) -> None:
    """Write either tree as Newick."""
    if path.suffix.lower() not in SUFFIXES:
        raise PlopnetError(f"{path.name} is no name for a Newick file. End it with {' or '.join(SUFFIXES)}.")
    with replacing(path) as scratch:
        scratch.write_bytes(to_newick(tree).encode())
