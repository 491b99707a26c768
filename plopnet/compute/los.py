"""The local optima score (Khor, Fig. 1)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from plopnet.arrays import Array, Floats, Ids, Links, Offsets
from plopnet.compute.jit import kernel
from plopnet.compute.parallel import map_spans, spans
from plopnet.compute.walks import stream_walks

FITTEST_LOS = 7.0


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
        span = int(steps.max(initial=0)) + 1
        pairs, counts = np.unique(points.astype(np.int64) * span + steps.astype(np.int64), return_counts=True)
        owners, sizes = np.divmod(pairs, span)
        firsts = np.flatnonzero(np.diff(owners, prepend=-1))
        mean = np.add.reduceat(sizes * counts, firsts) / np.add.reduceat(counts, firsts)
        mode = -np.maximum.reduceat(counts * span - sizes, firsts) % span  # a tie goes to the smaller size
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
    offsets, targets, hopeful = links.targets.offsets, links.targets.values, _hopeful(links)
    parts = map_spans(
        "Scoring",
        lambda start, stop: _link_arrivals(offsets, targets, hopeful, start, stop),
        spans(len(hopeful), 2**17),
    )
    return _los(links, parts)


def los_by_walks(links: Links, seed: int) -> Floats:
    """Each incoming link counts once for every walk that takes it."""
    hopeful = _hopeful(links)

    def arrivals(_first: int, lengths: Ids, points: Ids) -> tuple[Ids, Ids]:
        wanted = hopeful[points]
        wanted[np.cumsum(lengths) - lengths] = False
        places = np.flatnonzero(wanted)
        return points[places - 1], points[places]

    return _los(links, list(stream_walks(links, seed, arrivals)))


def _hopeful(links: Links) -> Array:
    """A point that leaves by the sample's smallest step scores 0, whatever arrives."""
    return links.out_step > links.out_step.min(where=links.out_step > 0, initial=np.inf)


def _los(links: Links, arrivals: list[tuple[Ids, Ids]]) -> Floats:
    sources, targets = (np.concatenate(column) for column in zip(*arrivals, strict=True))
    return los_of(links.out_step, targets, links.out_step[sources])


def los_of(out_step: Floats, targets: Array, steps: Array) -> Floats:
    """Every point's score, given the target and the size of each step that arrives."""
    reached, incoming = Steps.of(targets, steps)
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
