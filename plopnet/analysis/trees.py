"""Barrier trees: for each peak, the better peak that it first joins, and what joining it takes."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from plopnet.analysis.edges import numbered_ends
from plopnet.analysis.neighbours import neighbour_chunks
from plopnet.analysis.newick import SUFFIXES, to_newick
from plopnet.compute.merges import NONE, flood, settle_parents, widen_steps
from plopnet.errors import PlopnetError
from plopnet.files import replacing
from plopnet.landscapes.landscape import Landscape


def step_tree(plops: pa.Table, temperature: pa.Table) -> pa.Table:
    """A PLOP's `step` is its lowest barrier, and its `parent` the best PLOP within reach of such steps."""
    ids = plops["id"].to_numpy()
    # Any other edge is a chain of direct ones, none of which has a higher barrier.
    direct = temperature.filter(temperature["direct"].to_numpy() > 0).sort_by("barrier")
    sources, targets = np.hstack([np.empty((2, 0), np.int32), *numbered_ends(ids, direct)])
    parent, step = widen_steps(len(ids), sources, targets, direct["barrier"].to_numpy().astype(np.float64))
    root = parent == NONE
    return pa.table(
        {
            "peak": plops["id"],
            "point": plops["point"],
            "fitness": plops["fitness"],
            "parent": pa.array(ids[parent], mask=root),
            "step": pa.array(step, mask=root),
            "depth": pa.array(step, mask=root),
        }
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
    return pa.table(
        {
            "peak": peaks,
            "point": landscape.space.format(landscape.points[peaks]),
            "fitness": landscape.fitness[peaks],
            "parent": pa.array(parent[peaks], mask=root),
            "saddle": pa.array(saddles, mask=root),
            "saddle_point": saddle_points.take(pa.array(np.arange(len(peaks)), mask=root)),
            "saddle_fitness": pa.array(landscape.fitness[saddles], mask=root),
            "depth": pa.array(landscape.height[peaks] - landscape.height[saddles], mask=root),
        }
    )


def write_tree(tree: pa.Table, path: Path) -> None:
    """Write either tree as Newick."""
    if path.suffix.lower() not in SUFFIXES:
        raise PlopnetError(f"{path.name} is no name for a Newick file. End it with {' or '.join(SUFFIXES)}.")
    with replacing(path) as scratch:
        scratch.write_bytes(to_newick(tree).encode())
