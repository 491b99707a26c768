"""Where peaks join: by flooding from the top down, or by allowing ever larger steps."""

import numpy as np

from plopnet.arrays import Floats, Ids, Offsets
from plopnet.compute.jit import helper, kernel

NONE = -1


@kernel
def flood(start: int, offsets: Offsets, neighbours: Ids, summit: Ids, parent: Ids, saddle: Ids) -> None:
    """Uncover points start, start + 1, …, each joining the islands of its uncovered neighbours.

    `summit` leads from a point towards its island's best point. When an island meets a better one, its
    best point gets that island's as `parent`, and the point that joined them as `saddle`.
    """
    for row in range(len(offsets) - 1):
        point = best = start + row
        summit[point] = point
        for other in neighbours[offsets[row] : offsets[row + 1]]:
            if other < point:
                found = _summit_of(summit, other)
                if found != best:
                    best, lesser = min(best, found), max(best, found)
                    summit[lesser] = parent[lesser] = best
                    saddle[lesser] = point


@helper
def _summit_of(summit: Ids, point: int) -> int:
    while summit[point] != point:
        summit[point] = summit[summit[point]]
        point = summit[point]
    return point


@kernel
def settle_parents(peaks: Ids, parent: Ids, saddle: Ids, height: Floats) -> None:
    """Of islands that join at one height, all get the best as their parent, whatever order they met in."""
    for peak in peaks:
        above = parent[peak]
        if above != NONE and parent[above] != NONE and height[saddle[above]] == height[saddle[peak]]:
            parent[peak] = parent[above]


@kernel
def widen_steps(count: int, sources: Ids, targets: Ids, barriers: Floats) -> tuple[Ids, Floats]:
    """For each node, the lowest node that it reaches once it reaches any, and the barrier that this takes.

    The edges lead to lower nodes, and come in ascending order of barrier.
    """
    best = np.empty(count, np.int32)
    for node in range(count):
        best[node] = node
    parent, step = np.full(count, NONE, np.int32), np.zeros(count)
    latest, earlier = (
        np.full(count, NONE, np.int32),
        np.empty(len(sources), np.int32),
    )  # open edges, by target
    stack = np.empty(count, np.int32)
    for edge in range(len(sources)):
        source, target, barrier = sources[edge], targets[edge], barriers[edge]
        earlier[edge], latest[target] = latest[target], edge
        if best[source] == source:
            step[source] = barrier
        goal = best[target]
        if goal >= best[source]:
            continue
        best[source], stack[0], waiting = goal, source, 1
        while waiting:
            waiting -= 1
            node = stack[waiting]
            if step[node] == barrier:
                parent[node] = goal
            inward = latest[node]
            while inward != NONE:
                if goal < best[sources[inward]]:
                    best[sources[inward]], stack[waiting] = goal, sources[inward]
                    waiting += 1
                inward = earlier[inward]
    return parent, step
