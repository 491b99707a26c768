"""Steepest-ascent basins, and the local optima network over them (Ochoa et al. 2008)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from plopnet.analysis.neighbours import neighbour_chunks
from plopnet.analysis.numbers import centred
from plopnet.arrays import Array, Ids, Offsets
from plopnet.arrow import table_of
from plopnet.compute.surroundings import Survey, count_transitions, survey
from plopnet.landscapes.landscape import Landscape


@dataclass(frozen=True)
class Ascent:
    """Every point moves to its fittest neighbour while that is fitter. Ties go to the lowest id."""

    landscape: Landscape

    @cached_property
    def survey(self) -> Survey:
        """One pass over all neighbours, which the other neighbourhood measures share."""
        degree, neutral, optimum, hops = np.empty((4, len(self.landscape)), np.int32)
        found = Survey(degree, neutral, np.empty(len(degree)), optimum, hops)
        value = centred(self.landscape.height)
        for start, neighbours in neighbour_chunks(self.landscape, "Climbing"):
            survey(start, neighbours.offsets, neighbours.values, self.landscape.fitter, value, found)
        return found

    @cached_property
    def ends(self) -> Ids:
        """The local optima."""
        return np.flatnonzero(self.survey.optimum == np.arange(len(self.landscape))).astype(np.int32)

    @cached_property
    def sizes(self) -> Offsets:
        return np.bincount(self.survey.optimum)[self.ends]

    def basins(self) -> pa.Table:
        """Each point's `id`, and the `optimum` that it climbs to."""
        return table_of(id=np.arange(len(self.landscape), dtype=np.int32), optimum=self.survey.optimum)

    def optima(self) -> pa.Table:
        """The nodes of the local optima network."""
        points = self.landscape.space.format(self.landscape.points[self.ends])
        fitness = self.landscape.fitness[self.ends]
        return table_of(id=self.ends, point=points, fitness=fitness, basin_size=self.sizes)

    def network(self) -> pa.Table:
        """The `moves` from one basin into another or itself, and the chance (`weight`) of a random one."""
        basin = np.searchsorted(self.ends, self.survey.optimum).astype(np.int32)
        ids = np.argsort(basin, kind="stable").astype(np.int32)
        parts = [
            count_transitions(
                ids[start : start + len(near)], near.offsets, near.values, basin, len(self.ends)
            )
            for start, near in neighbour_chunks(self.landscape, "Joining basins", ids)
        ]
        pairs, moves, weights = _summed(*(np.concatenate(column) for column in zip(*parts, strict=True)))
        sources, targets = np.divmod(pairs, len(self.ends))
        ends = {"source": self.ends[sources], "target": self.ends[targets]}
        return table_of(**ends, moves=moves, weight=weights / self.sizes[sources])


def _summed(keys: Offsets, *columns: Array) -> list[Array]:
    """The distinct keys in order, and each column's sum for each."""
    order = np.argsort(keys, kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return [keys[order[firsts]], *(np.add.reduceat(column[order], firsts) for column in columns)]
