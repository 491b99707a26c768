"""Slow searches over a full matrix of distances, which the indexes must equal."""

import numpy as np
from hypothesis import strategies as st

TIE = 1 + 1e-9
seeds = st.integers(0, 2**32 - 1)


def limits(generator, count, kind):
    """Per point, how many of the first points it may link to."""
    if kind == "ranks":
        cost = np.sort(generator.integers(0, count, count))
        return np.searchsorted(cost, cost).astype(np.int32)
    if kind == "one":
        point = generator.integers(count)
        return np.where(np.arange(count) == point, point, 0).astype(np.int32)
    if kind == "all":
        return np.full(count, count, np.int32)
    return generator.integers(0, count + 1, count).astype(np.int32)


limit_kinds = st.sampled_from(["ranks", "one", "all", "any"])


def others(distances, point):
    return np.where(np.arange(len(distances)) == point, np.inf, distances)


def check_links(links, distances_from, fitter, points):
    for point in points:
        row = others(distances_from(point), point)[: fitter[point]]
        least = row.min(initial=np.inf)
        if np.isinf(least):
            assert (links.out_step[point], len(links.targets[point])) == (0, 0)
        else:
            assert abs(links.out_step[point] - least) <= 1e-12 * least
            assert links.targets[point].tolist() == np.flatnonzero(row <= least * TIE).tolist()
