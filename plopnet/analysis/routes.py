"""Routes to a global optimum."""

import numpy as np
import pyarrow as pa

from plopnet.arrow import to_numpy
from plopnet.landscapes.landscape import Landscape

Route = list[tuple[int, float]]  # each point's id, and the largest step on the way from the one before


def easiest_route(plops: pa.Table, temperature: pa.Table, start: int) -> Route:
    """From a PLOP, along edges that some walk took directly: the lowest barrier, then the fewest hops."""
    import igraph

    ids = to_numpy(plops["id"])
    row = int(np.searchsorted(ids, start))
    source, target, barrier, direct = (
        to_numpy(temperature[name]) for name in ("source", "target", "barrier", "direct")
    )
    usable = np.flatnonzero((direct > 0) & (barrier <= plops["barrier"][row].as_py()) & (source <= start))
    ends = np.searchsorted(ids, [source[usable], target[usable]])
    graph = igraph.Graph(len(ids), zip(*ends.tolist(), strict=True), directed=True)
    optima = np.flatnonzero(to_numpy(plops["global_optimum"]))
    nearest = optima[np.argmin(graph.distances(row, optima.tolist())[0])]
    edges = usable[graph.get_shortest_path(row, int(nearest), output="epath")]
    return [(start, 0.0), *zip(target[edges].tolist(), barrier[edges].tolist(), strict=True)]


def own_walk(landscape: Landscape, seed: int, start: int, until: int) -> Route:
    """Replay the walk from `start` as far as `until`, without finding the links of any other point."""
    from plopnet.compute.walks import choice

    route = [(start, 0.0)]
    while (point := route[-1][0]) != until:
        only = np.zeros(len(landscape), np.int32)
        only[point] = landscape.fitter[point]
        links = landscape.index.links(only)
        targets = links.targets[point]
        route.append(
            (int(targets[choice(seed, start, len(route) - 1, len(targets))]), float(links.out_step[point]))
        )
    return route
