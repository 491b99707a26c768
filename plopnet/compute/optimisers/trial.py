"""What all optimisers share: the budget, the best point so far, restarts and the points visited.

An optimiser's `propose(state, trial)` learns from the values of its last batch, or starts afresh if
`trial.tally.batch` is 0. It writes the next batch to `trial.points` and returns its size: 0 on convergence.
"""

from typing import Any, NamedTuple

import numpy as np

from plopnet.arrays import Floats
from plopnet.compute.draws import random_word, unit
from plopnet.compute.formulas import Formula, evaluate_columns
from plopnet.compute.jit import helper, template
from plopnet.compute.simd import padded

ENDINGS = ("running", "target", "converged", "budget")
RUNNING, TARGET, CONVERGED, BUDGET = range(4)
WIDTH = 10.0  # steps and tolerances are stated for a box of this width, and scaled to each axis

_TALLY = np.dtype(
    [
        *((name, "i8") for name in ("budget", "evaluations", "found_at", "restarts", "batch", "ending")),
        *((name, "i8") for name in ("kept", "stride")),  # every stride-th point visited is kept
        *((name, "u8") for name in ("key", "draws")),
        *((name, "f8") for name in ("target", "best", "first_step", "last_step")),
        ("restarting", "?"),
        ("external", "?"),  # the caller evaluates each batch
        ("placed", "?"),  # the first run starts from `best`
    ],
    align=True,
)


class Trial(NamedTuple):
    tally: Any
    formula: Formula
    box: Floats  # the lower bounds, then the upper
    points: Floats  # the batch, a point per column
    values: Floats
    best: Floats
    visited: Floats  # per row, a point and its value


def record(fields: np.dtype[Any], **values: Any) -> Any:
    """Named numbers that a kernel can change in place."""
    numbers = np.zeros(1, fields)[0]
    for name, value in values.items():
        numbers[name] = value
    return numbers


def new_trial(formula: Formula | None, box: Floats, batch: int, keep: int, **tally: Any) -> Trial:
    dimension = box.shape[1]
    return Trial(
        record(_TALLY, best=np.inf, stride=1, external=formula is None, **tally),
        formula or (0.0, 0.0, 0.0, 0.0, 0.0, 0.0),
        box,
        padded(dimension, batch),
        padded(batch),
        np.empty(dimension),
        np.empty((keep, dimension + 1)),
    )


@template
def drive(propose: Any, state: Any, trial: Trial, evaluations: int) -> None:
    """Go on until the trial ends, needs its caller's values, or has made about so many more evaluations."""
    tally = trial.tally
    pause = tally.evaluations + evaluations
    while True:
        _account(trial)
        if tally.ending != RUNNING:
            return
        tally.batch = min(propose(state, trial), tally.budget - tally.evaluations)
        if tally.batch == 0:
            tally.restarts += tally.restarting
            tally.ending = RUNNING if tally.restarting else CONVERGED
            continue
        if tally.external:
            return
        evaluate_columns(trial.formula, trial.points, tally.batch, trial.values)
        if tally.evaluations >= pause:
            return


@helper
def next_word(tally: Any) -> np.uint64:
    tally.draws += np.uint64(1)
    return random_word(tally.key, tally.draws)


@helper
def choose_start(trial: Trial, point: Floats) -> None:
    box, given = trial.box, trial.tally.placed and trial.tally.evaluations == 0
    for axis in range(len(point)):
        drawn = box[0, axis] + (box[1, axis] - box[0, axis]) * unit(next_word(trial.tally))
        point[axis] = trial.best[axis] if given else drawn


@helper
def scale(box: Floats, axis: int) -> float:
    return (box[1, axis] - box[0, axis]) * (1 / WIDTH)


@helper
def _account(trial: Trial) -> None:
    tally, leader = trial.tally, -1
    if len(trial.visited):
        _keep(tally, trial.points, trial.values, trial.visited)
    tally.evaluations += tally.batch
    for member in range(tally.batch):
        if trial.values[member] < tally.best:
            tally.best, leader = trial.values[member], member
    if leader >= 0:
        tally.found_at = tally.evaluations
        for axis in range(len(trial.best)):
            trial.best[axis] = trial.points[axis, leader]
    if tally.best <= tally.target:
        tally.ending = TARGET
    elif tally.evaluations == tally.budget:
        tally.ending = BUDGET


@helper
def _keep(tally: Any, points: Floats, values: Floats, visited: Floats) -> None:
    """Keep points at even intervals. When the room is used up, drop every other and double the interval."""
    while tally.kept * tally.stride < tally.evaluations + tally.batch:
        if tally.kept == len(visited):
            tally.kept, tally.stride = (tally.kept + 1) // 2, 2 * tally.stride
            for row in range(tally.kept):
                for field in range(visited.shape[1]):
                    visited[row, field] = visited[2 * row, field]
            continue
        member = tally.kept * tally.stride - tally.evaluations
        for axis in range(len(points)):
            visited[tally.kept, axis] = points[axis, member]
        visited[tally.kept, len(points)] = values[member]
        tally.kept += 1
