"""The local optima score (Khor, Fig. 1)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from plopnet.arrays import Array, Floats, Ids, Links, Offsets
from plopnet.compute.jit import kernel
from plopnet.compute.parallel import map_spans, spans
from plopnet.compute.walks import stream_walks

FITTEST_LOS = 7.0
SPAN = 2**31  # above every step size
LINKS_PER_CHUNK = 2**22

Tally = tuple[Array, Array]  # distinct (point, step size) pairs as ascending numbers, and the count of each


def tally(points: Array, steps: Array) -> Tally:
    """Count whole-number steps by their point and size, since a plateau can have a great many."""
    return np.unique(points.astype(np.int64) * SPAN + steps.astype(np.int64), return_counts=True)


@dataclass(frozen=True)
class Steps:
    """Statistics of the step sizes into, or out of, each of some points."""

    least: Floats
    mean: Floats
    mode: Floats
    most: Floats

    @classmethod
    def of(cls, points: Array, steps: Array) -> tuple[Array, Self]:
        """The distinct points, ascending, and the statistics of the whole-number steps beside each."""
        return cls.of_tallies([tally(points, steps)])

    @classmethod
    def of_tallies(cls, tallies: Iterable[Tally]) -> tuple[Array, Self]:
        all_pairs, all_counts = map(np.concatenate, zip(*tallies, strict=True))
        pairs, places = np.unique(all_pairs, return_inverse=True)
        counts = np.bincount(places, all_counts).astype(np.int64)
        owners, sizes = np.divmod(pairs, SPAN)
        firsts = np.flatnonzero(np.diff(owners, prepend=-1))
        mean = np.add.reduceat(sizes * counts, firsts) / np.add.reduceat(counts, firsts)
        mode = -np.maximum.reduceat(counts * SPAN - sizes, firsts) % SPAN  # a tie goes to the smaller size
        return owners[firsts], cls(
            1.0 * sizes[firsts], mean, 1.0 * mode, 1.0 * np.maximum.reduceat(sizes, firsts)
        )


def score(incoming: Steps, outgoing: Steps) -> Floats:
    """Fig. 1, for points that have steps both in and out."""
    return (
        np.maximum(outgoing.mode - incoming.mode, 0)
        + np.maximum(outgoing.mean - incoming.mean, 0)
        + np.maximum(outgoing.least - incoming.most, 0)
    )


def los_by_links(links: Links) -> Floats:
    """Each incoming link counts once."""
    offsets, hopeful = links.targets.offsets, _hopeful(links)

    def arrivals(start: int, stop: int) -> Tally:
        sources, targets = _link_arrivals(offsets, links.targets.values, hopeful, start, stop)
        return tally(targets, links.out_step[sources])

    chunks = spans(len(hopeful), LINKS_PER_CHUNK * len(hopeful) // max(offsets[-1], 1))
    return los_of(links.out_step, map_spans("Scoring", arrivals, chunks))


def los_by_walks(links: Links, seed: int) -> Floats:
    """Each incoming link counts once for every walk that takes it."""
    hopeful = _hopeful(links)

    def arrivals(_first: int, lengths: Ids, points: Ids) -> Tally:
        wanted = hopeful[points]
        wanted[np.cumsum(lengths) - lengths] = False
        places = np.flatnonzero(wanted)
        return tally(points[places], links.out_step[points[places - 1]])

    return los_of(links.out_step, stream_walks(links, seed, arrivals))


def _hopeful(links: Links) -> Array:
    """A point that leaves by the sample's smallest step scores 0, whatever arrives."""
    return links.out_step > links.out_step.min(where=links.out_step > 0, initial=np.inf)


def los_of(out_step: Floats, arrivals: Iterable[Tally]) -> Floats:
    """Every point's score, given the steps that arrive."""
    reached, incoming = Steps.of_tallies(arrivals)
    los, out = np.zeros(len(out_step)), out_step[reached]
    los[reached] = score(incoming, Steps(out, out, out, out))
    los[out_step == 0] = FITTEST_LOS
    return los


@kernel
def _link_arrivals(offsets: Offsets, targets: Ids, hopeful: Array, start: int, stop: int) -> tuple[Ids, Ids]:
    room = offsets[stop] - offsets[start]
    sources, reached, used = np.empty(room, np.int32), np.empty(room, np.int32), 0
    source = start
    for link in range(offsets[start], offsets[stop]):
        if hopeful[np.uint64(targets[np.uint64(link)])]:
            while offsets[source + 1] <= link:
                source += 1
            sources[used], reached[used] = source, targets[link]
            used += 1
    return sources[:used].copy(), reached[:used].copy()
