"""Local search along one coordinate at a time, which takes the first improvement that it finds."""

from typing import Any, NamedTuple

import numpy as np

from plopnet.arrays import Floats
from plopnet.compute.formulas import clip
from plopnet.compute.jit import helper, kernel
from plopnet.compute.optimisers.trial import Trial, choose_start, drive, record, scale

NO_MOVE = -1

# Move 2i goes up axis i, and move 2i + 1 down it.
_STATE = np.dtype([("value", "f8"), ("step", "f8"), ("move", "i8"), ("gained", "?")], align=True)


class Climber(NamedTuple):
    state: Any
    point: Floats


def new_climber(dimension: int) -> Climber:
    return Climber(record(_STATE), np.empty(dimension))


@kernel
def climb(climber: Climber, trial: Trial, evaluations: int) -> None:
    drive(_propose, climber, trial, evaluations)


@helper
def _propose(climber: Climber, trial: Trial) -> int:
    state, point = climber
    if trial.tally.batch == 0:
        state.step, state.move, state.gained = trial.tally.first_step, NO_MOVE, False
        choose_start(trial, point)
        for axis in range(len(point)):
            trial.points[axis, 0] = point[axis]
        return 1
    _judge(state, point, trial)
    if state.step < trial.tally.last_step:
        return 0
    axis, step = state.move // 2, -state.step if state.move % 2 else state.step
    moved = point[axis] + step * scale(trial.box, axis)
    trial.points[axis, 0] = (
        clip(moved, trial.box[0, axis], trial.box[1, axis]) if trial.tally.external else moved
    )
    return 1


@helper
def _judge(state: Any, point: Floats, trial: Trial) -> None:
    """Keep or undo the last move, and choose the next. A sweep without a gain halves the step."""
    axis = state.move // 2
    if state.move == NO_MOVE:
        state.value, state.move = trial.values[0], 0
    elif trial.values[0] < state.value:
        state.value, state.move, state.gained = trial.values[0], 2 * axis + 2, True
        point[axis] = trial.points[axis, 0]
    else:
        state.move += 1
        trial.points[axis, 0] = point[axis]
    if state.move == 2 * len(point):
        state.step *= 1.0 if state.gained else 0.5
        state.move, state.gained = 0, False
