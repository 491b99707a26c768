"""Exact Hamming search among sequences that each differ from one reference at a few sites.

Two points lie as far apart as the sum of their mutation counts, less 1 for each site that both mutate and
1 more if they do so alike. So only the points that share a site with a query need a visit. Of the rest,
those with the fewest mutations are the nearest.
"""

from typing import NamedTuple

import numpy as np

from plopnet.arrays import Array, Ids, Offsets, offsets_of
from plopnet.compute.buffers import add, drain, id_set, with_room
from plopnet.compute.jit import kernel
from plopnet.compute.scan import FAR, NEAREST, Found


class Mutants(NamedTuple):
    counts: Ids  # of each point's mutations
    own: Offsets  # where each point's mutations lie in the next two
    sites: Ids
    symbols: Array
    at_site: Offsets  # where each site's mutations lie in the next two, by ascending point
    carriers: Ids
    carried: Array
    groups: Offsets  # where the points with each count of mutations lie in the next, ascending
    by_count: Ids


def list_mutants(points: Array, reference: Array) -> Mutants:
    rows, sites = np.divmod(np.flatnonzero(points != reference), len(reference))
    symbols, counts = points[rows, sites], np.bincount(rows, minlength=len(points))
    by_site = np.argsort(sites.astype(np.min_scalar_type(len(reference))), kind="stable")
    return Mutants(
        counts.astype(np.int32),
        offsets_of(counts),
        sites.astype(np.int32),
        symbols,
        offsets_of(np.bincount(sites, minlength=len(reference))),
        rows[by_site].astype(np.int32),
        symbols[by_site],
        offsets_of(np.bincount(counts)),
        np.argsort(counts, kind="stable").astype(np.int32),
    )


@kernel
def scan_mutants(mutants: Mutants, queries: Ids, limits: Ids, radius: int) -> Found:
    """As `scan.scan`: the other points below each limit that lie within `radius`, or the nearest ones."""
    counts, own, sites, symbols, at_site, carriers, carried, groups, by_count = mutants
    # What a point shares with the query is its excess over a floor, which rises in place of clearing.
    shared, floor = np.zeros(len(counts), np.int32), np.int64(0)
    words, flags = id_set(len(counts))
    lengths, bounds = np.empty(len(queries), np.int32), np.empty(len(queries), np.int32)
    ids, met, used = np.empty(4 * len(queries), np.int32), np.empty(2 * len(counts), np.int32), 0
    for row in range(len(queries)):
        query, limit, weight = np.int64(queries[row]), limits[row], np.int64(counts[queries[row]])
        bound, count = np.int64(FAR if radius == NEAREST else radius), 0
        for mutation in range(own[query], own[query + 1]):
            first, last, symbol = at_site[sites[mutation]], at_site[sites[mutation] + 1], symbols[mutation]
            met = with_room(met, count, last - first + len(counts))
            for entry in range(first, last):
                other = np.uint64(carriers[np.uint64(entry)])
                if np.int64(other) >= limit:
                    break
                level = max(shared[other], floor) + 1 + (carried[np.uint64(entry)] == symbol)
                shared[other] = level
                distance = weight + counts[other] + floor - level
                if distance <= bound and np.int64(other) != query:
                    met[count] = other
                    count += 1
                    bound = distance if radius == NEAREST else bound
        for lightest in range(len(groups) - 1):
            if weight + lightest > bound:
                break
            for other_id in by_count[groups[lightest] : groups[lightest + 1]]:
                if other_id >= limit:
                    break
                if shared[other_id] <= floor and other_id != query:
                    met[count] = other_id
                    count += 1
                    bound = weight + lightest if radius == NEAREST else bound
        for other_id in met[:count]:
            if weight + counts[other_id] - max(shared[other_id] - floor, 0) <= bound:
                add(words, flags, other_id)
        ids = with_room(ids, used, count)
        end = drain(words, flags, ids, used)
        lengths[row], bounds[row], used = end - used, bound, end
        floor += 2 * weight
    return lengths, bounds, ids[:used].copy()
