"""The Wang-Landau walk, adjusted as in section 2.3 of Khor (2012)."""

import math
from typing import Any, NamedTuple

import numpy as np

from plopnet.arrays import Array, Floats, Ids
from plopnet.compute.draws import below, random_word, scramble, unit
from plopnet.compute.jit import helper, kernel, template
from plopnet.compute.movesets import REVERSE, Moves
from plopnet.compute.moving import make_move

BINS = 2**15
STATE = np.dtype(
    [
        ("key", np.uint64),
        ("steps", np.int64),
        ("score", np.float64),  # of the current point
        ("divisor", np.float64),  # a score over this is a fitness
        ("width", np.float64),  # of a bin, in units of fitness
        ("offset", np.float64),  # the number of bin 0, counting from a fitness of 0
        ("bin", np.int64),  # of the current point
        ("open_bins", np.int64),
        ("log_factor", np.float64),
        ("size", np.int64),  # distinct points stored
        ("pause_size", np.int64),  # hand back to the caller at this size
    ],
    align=True,
)


class Walker(NamedTuple):
    state: Array  # one record of STATE
    point: Array
    moves: Moves
    log_density: Floats  # per bin
    visits: Array  # per bin, since the histogram was last flat; -1 for a bin that is not open
    offers: Ids  # for the latest steps, in a ring: the walker's bin * BINS + the bin of the move offered
    marks: Array  # a hash set of the stored points, whose length is a power of two
    points: Array
    scores: Floats


@template
def wander(change: Any, data: Any, walker: Walker, steps: int) -> None:
    """Take some steps, or fewer if the sample reaches its `pause_size`."""
    state, point, pairs = walker.state[0], walker.point, walker.moves.pairs
    log_density, visits, offers = walker.log_density, walker.visits, walker.offers
    for _ in range(steps):
        move = _next_move(state, len(pairs))
        score = state["score"] + change(data, point, pairs[move, 0], pairs[move, 1])
        if _accept(state, log_density, visits, offers, score):
            make_move(walker.moves, move, point)
            _store(walker)
            if state["size"] >= state["pause_size"]:
                break


@kernel
def keep(walker: Walker) -> None:
    """Store the point where the walk starts."""
    _store(walker)


@kernel
def propose(walker: Walker) -> Array:
    """The point that the next step would go to, for a problem that only Python can evaluate."""
    candidate = walker.point.copy()
    make_move(walker.moves, _next_move(walker.state[0], len(walker.moves.pairs)), candidate)
    return candidate


@kernel
def settle(walker: Walker, score: float) -> None:
    """Take the step that `propose` offered, given the score found there."""
    move = _next_move(walker.state[0], len(walker.moves.pairs))
    if _accept(walker.state[0], walker.log_density, walker.visits, walker.offers, score):
        make_move(walker.moves, move, walker.point)
        _store(walker)


@helper
def _next_move(state: Any, count: int) -> np.int64:
    return below(random_word(state["key"], 2 * state["steps"]), count)


@helper
def _accept(state: Any, log_density: Floats, visits: Array, offers: Ids, score: float) -> bool:
    """Decide on a move, and count a visit to the bin where the walker then stands."""
    place = np.floor(score / state["divisor"] / state["width"]) - state["offset"]
    target = int(min(max(place, 0.0), len(visits) - 1.0))
    if visits[target] < 0:
        visits[target] = 0
        state["open_bins"] += 1
    offers[state["steps"] & (len(offers) - 1)] = state["bin"] * BINS + target
    odds = log_density[state["bin"]] - log_density[target]
    accepted = odds >= 0 or unit(random_word(state["key"], 2 * state["steps"] + 1)) < math.exp(odds)
    if accepted:
        state["bin"], state["score"] = target, score
    log_density[state["bin"]] += state["log_factor"]
    visits[state["bin"]] += 1
    state["steps"] += 1
    return bool(accepted)


@helper
def _store(walker: Walker) -> None:
    """Keep the current point if it is new. Two points with one mark would lose a point, never repeat one."""
    state, point, marks = walker.state[0], walker.point, walker.marks
    mark = _mark(walker.moves.kind, point)
    slot = np.int64(mark >> np.uint64(1)) & (len(marks) - 1)
    while marks[slot]:
        if marks[slot] == mark:
            return
        slot = (slot + 1) & (len(marks) - 1)
    marks[slot] = mark
    row = walker.points[state["size"]]
    for site in range(len(point)):
        row[site] = point[site]
    walker.scores[state["size"]] = state["score"]
    state["size"] += 1


@helper
def _mark(kind: int, point: Array) -> np.uint64:
    """A hash that is never 0. A tour's is a sum over its edges, which no rotation or reversal changes."""
    total = np.uint64(0)
    if kind == REVERSE:
        for place in range(len(point)):
            one, other = np.int64(point[place - 1]), np.int64(point[place])
            total += random_word(int(min(one, other)) << 32, int(max(one, other)))
    else:
        for site in range(len(point)):
            total += random_word(site << 32, point[np.uint64(site)])
    return scramble(total) | np.uint64(1)
