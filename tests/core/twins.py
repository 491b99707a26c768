"""The method once more, as slowly and as plainly as it can be written. Points are ids: 0 is the fittest."""

import statistics
from collections import Counter, defaultdict

MASK = 2**64 - 1


def links(points, height, tolerance=0):
    """Per point, its nearest fitter points and their distance."""
    found = []
    for point, own in zip(points, height, strict=True):
        apart = {j: distance(point, other) for j, other in enumerate(points) if height[j] - own > tolerance}
        step = min(apart.values(), default=0)
        found.append(([j for j in apart if apart[j] == step], step))
    return found


def distance(one, other):
    return sum(a != b for a, b in zip(one, other, strict=True))


def split_mix(key, counter):
    word = (key + (counter + 1) * 0x9E3779B97F4A7C15) & MASK
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & MASK
    word = (word ^ word >> 27) * 0x94D049BB133111EB & MASK
    return word ^ word >> 31


def walks(linked, seed):
    def walk(start):
        path = [start]
        while targets := linked[path[-1]][0]:
            path.append(
                targets[(split_mix(split_mix(seed, start), len(path) - 1) >> 32) * len(targets) >> 32]
            )
        return path

    return [walk(start) for start in range(len(linked))]


def los(linked, moves):
    """`moves` holds a (source, target) pair for each time that a link counts."""
    arriving = defaultdict(list)
    for source, target in moves:
        arriving[target].append(linked[source][1])

    def score(point):
        out, steps = linked[point][1], arriving[point]
        if out == 0 or not steps:
            return 7 * (out == 0)
        centres = min(statistics.multimode(steps)), sum(steps) / len(steps), max(steps)
        return sum(max(out - centre, 0) for centre in centres)

    return [score(point) for point in range(len(linked))]


def basins(paths, plops):
    return {x: {p for path in paths if x in path for p in path[: path.index(x) + 1]} for x in plops}


def temperature(paths, plops, linked):
    """Per edge, its barrier and its count of direct walks."""
    barriers, direct = defaultdict(list), Counter()
    for path in paths:
        stops = [place for place, point in enumerate(path) if point in plops]
        for number, start in enumerate(stops):
            for stop in stops[number + 1 :]:
                barriers[path[start], path[stop]].append(max(linked[p][1] for p in path[start:stop]))
                direct[path[start], path[stop]] += stop == stops[number + 1]
    return {edge: (min(values), direct[edge]) for edge, values in barriers.items()}


def overlap(basin, height, tolerance=0):
    """Per edge, the number of shared points."""
    edges = {}
    for x, own in basin.items():
        met = [y for y in basin if height[y] - height[x] > tolerance and own & basin[y]]
        smallest = min((len(basin[y]) for y in met if own <= basin[y]), default=0)
        edges |= {
            (x, y): len(own & basin[y]) for y in met if not own <= basin[y] or len(basin[y]) == smallest
        }
    return edges


def easiest(edges, start):
    """The barrier and the hops of the best of all routes."""

    def routes(point):
        onward = [(y, barrier) for (x, y), (barrier, direct) in edges.items() if x == point and direct]
        found = {(max(barrier, rest), hops + 1) for y, barrier in onward for rest, hops in known[y]}
        return found or {(0, 0)}

    known = {}
    for point in sorted({start, *(end for edge in edges for end in edge)}):
        known[point] = routes(point)
    return min(known[start])


def neighbours(points):
    return [[j for j, other in enumerate(points) if distance(point, other) == 1] for point in points]
