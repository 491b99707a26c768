"""The evolution strategy with cumulative step-length adaptation, CSA-ES (Kern et al. 2004).

It is CMA-ES when it has a covariance matrix, and D-CSA-ES (Lunacek, Whitley and Sutton, section 4) when its
population may vary.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from plopnet.arrays import Floats
from plopnet.compute.jit import helper, kernel
from plopnet.compute.optimisers.bounds import fold, unfold
from plopnet.compute.optimisers.covariance import Covariance, adapt, is_within, reset, shape_steps
from plopnet.compute.optimisers.normals import fill_normals
from plopnet.compute.optimisers.ranking import ORDER, Ranking, new_ranking, rank
from plopnet.compute.optimisers.trial import Trial, choose_start, drive, next_word, record, scale
from plopnet.compute.simd import LANES, fma, load, padded, spread, store, total

ROUNDING = 1e-14  # values that differ by a smaller share count as unchanged

_STATE = np.dtype(
    [
        *((name, "i8") for name in ("least", "most", "size")),  # of the population
        ("step", "f8"),  # σ
        ("mass", "f8"),  # the effective number of parents
        ("unfilled", "f8"),  # the share of its variance that the path has yet to gain
        ("drift", "f8"),  # how much of the covariance matrix has changed since it was factorised
        ("leading", "f8"),  # the value of the last generation's first member
        ("stalled", "i8"),  # for how many generations that has not changed
    ]
)
MEAN, PATH, SHIFT = range(3)
LOGS, WEIGHTS, SHARES = range(3)


class Strategy(NamedTuple):
    state: Any
    vectors: Floats  # rows: the mean, the path of σ, and the weighted mean of the selected steps
    series: Floats  # rows: ln(rank), the weights by rank, and the weights by member
    normals: Floats
    ranking: Ranking


def new_strategy(dimension: int, least: int, most: int) -> Strategy:
    series = padded(3, most)
    series[LOGS, :most] = np.log(np.arange(1, most + 1))
    state = record(_STATE, least=least, most=most)
    return Strategy(state, np.zeros((3, dimension)), series, padded(dimension, most), new_ranking(most))


@kernel
def evolve(state: tuple[Strategy, Covariance | None], trial: Trial, evaluations: int) -> None:
    drive(_propose, state, trial, evaluations)


@helper
def _propose(state: tuple[Strategy, Covariance | None], trial: Trial) -> int:
    return _generation(state[0], state[1], trial)  # as an argument, None makes numba drop its branches


@helper
def _generation(strategy: Strategy, covariance: Covariance | None, trial: Trial) -> int:
    state = strategy.state
    if trial.tally.batch == 0:
        _start(strategy, trial)
        if covariance is not None:
            reset(covariance)
    elif not _learn(strategy, covariance, trial):
        return 0
    size = int(max(state.least, min(state.most * (state.step / trial.tally.first_step - 1) ** 2, state.most)))
    if size != state.size:
        _resize(state, strategy.series, size)
    steps = strategy.normals
    fill_normals(next_word(trial.tally), steps, len(steps) * _width(size))
    if covariance is not None:
        shape_steps(covariance, steps)
        steps = covariance.steps
    _place(strategy, steps, trial)
    return size


@helper
def _start(strategy: Strategy, trial: Trial) -> None:
    state = strategy.state
    state.step, state.unfilled, state.drift = trial.tally.first_step, 1.0, 0.0
    state.stalled = 0
    mean = strategy.vectors[MEAN]
    choose_start(trial, mean)
    for axis in range(len(mean)):
        strategy.vectors[PATH, axis] = 0.0
        if trial.tally.external:
            mean[axis] = unfold(mean[axis], trial.box[0, axis], trial.box[1, axis])


@helper
def _resize(state: Any, series: Floats, size: int) -> None:
    parents, weight, square = size // 2, 0.0, 0.0
    for place in range(parents):
        series[WEIGHTS, place] = raw = series[LOGS, parents] - series[LOGS, place]
        weight, square = weight + raw, square + raw * raw
    for place in range(parents):
        series[WEIGHTS, place] *= 1 / weight
    state.size, state.mass = size, weight * weight / square


@helper
def _width(size: int) -> int:
    """The length of a row of deviates or steps. Rows lie together whatever the population's size."""
    return (size + LANES - 1) & -LANES


@helper
def _place(strategy: Strategy, steps: Floats, trial: Trial) -> None:
    width = _width(strategy.state.size)
    for axis in range(len(trial.points)):
        mean, reach = strategy.vectors[MEAN, axis], strategy.state.step * scale(trial.box, axis)
        for start in range(0, width, LANES):
            x = fma(load(steps, axis * width + start), reach, mean)
            if trial.tally.external:
                x = fold(x, trial.box[0, axis], trial.box[1, axis])
            store(trial.points, (axis, start), x)


@helper
def _learn(strategy: Strategy, covariance: Covariance | None, trial: Trial) -> bool:
    """Move the mean and adapt the distribution. Returns whether the search has yet to converge."""
    state, vectors, series = strategy.state, strategy.vectors, strategy.series
    _select(strategy, trial.values)
    if _stalls(state, trial.values[strategy.ranking.members[ORDER, 0]], vectors.shape[1]):
        return False
    _recombine(strategy.normals, series, state.size, vectors)
    growth, steady = _cumulate(state, vectors)
    if covariance is not None:
        _recombine(covariance.steps, series, state.size, vectors)
    for axis in range(vectors.shape[1]):
        vectors[MEAN, axis] += state.step * scale(trial.box, axis) * vectors[SHIFT, axis]
    state.step *= growth
    if covariance is not None:
        usable = adapt(
            covariance, state, vectors[SHIFT], strategy.ranking.members[ORDER], series[WEIGHTS], steady
        )
        return usable and not is_within(covariance, (trial.tally.last_step / state.step) ** 2)
    return state.step >= trial.tally.last_step


@helper
def _select(strategy: Strategy, values: Floats) -> None:
    size, series, ranking = strategy.state.size, strategy.series, strategy.ranking
    for start in range(0, size, LANES):
        store(ranking.values, (ORDER, start), load(values, start))
        store(series, (SHARES, start), spread(0.0))
    rank(ranking, size, size // 2)
    for place in range(size // 2):
        series[SHARES, ranking.members[ORDER, place]] = series[WEIGHTS, place]


@helper
def _stalls(state: Any, leading: float, dimension: int) -> bool:
    """On a plateau, or where rounding makes one, selection is blind and σ would never shrink."""
    state.stalled = state.stalled + 1 if abs(leading - state.leading) <= ROUNDING * abs(leading) else 0
    state.leading = leading
    return state.stalled > 10 + 30 * dimension // state.size


@helper
def _recombine(steps: Floats, series: Floats, size: int, vectors: Floats) -> None:
    for axis in range(vectors.shape[1]):
        shift = spread(0.0)
        for start in range(0, size, LANES):
            shift = fma(load(series, (SHARES, start)), load(steps, axis * _width(size) + start), shift)
        vectors[SHIFT, axis] = total(shift)


@helper
def _cumulate(state: Any, vectors: Floats) -> tuple[float, bool]:
    """Extend the path. Returns the factor for σ, and whether the path is short enough for C to learn from."""
    n, mass, square = vectors.shape[1], state.mass, 0.0
    rate = (mass + 2) / (n + mass + 3)
    damping = 1 + 2 * max(0.0, math.sqrt((mass - 1) / (n + 1)) - 1) + rate
    gain = math.sqrt(rate * (2 - rate) * mass)
    for axis in range(n):
        vectors[PATH, axis] = (1 - rate) * vectors[PATH, axis] + gain * vectors[SHIFT, axis]
        square += vectors[PATH, axis] * vectors[PATH, axis]
    length = math.sqrt(square / n) / (1 - 1 / (4 * n) + 1 / (21 * n * n))  # 1 under random selection
    state.unfilled *= (1 - rate) * (1 - rate)
    steady = length < (1.5 + 1 / (n - 0.5)) * math.sqrt(1 - state.unfilled)
    return math.exp(rate / damping * (length - 1)), steady
