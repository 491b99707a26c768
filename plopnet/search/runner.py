"""Running trials: each from its own seed, in short slices, on all threads."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from plopnet import progress
from plopnet.compute.optimisers.chc import breed, new_pool
from plopnet.compute.optimisers.coordinate import climb, new_climber
from plopnet.compute.optimisers.covariance import new_covariance
from plopnet.compute.optimisers.strategy import evolve, new_strategy
from plopnet.compute.optimisers.trial import RUNNING, WIDTH, Trial, new_trial
from plopnet.compute.parallel import thread_count
from plopnet.landscapes.problems.real import RealProblem
from plopnet.search.plan import Plan, usual_population

NUMBERS_PER_SLICE = 2**22  # a few hundredths of a second
LARGE_BATCH = 10_000  # numbers
REFRESH_SECONDS = 0.1
STRATEGY_STEP, LOCAL_STEP = 0.25, 0.01  # steps are shares of each coordinate's range
# The paper's problems need no finer step to reach their target. A sharp ridge or a wide box does.
PAPER_LAST_STEP, LAST_STEP = 1e-7, 1e-12
CHC_BITS = 10

Collect = Callable[[int, Trial], None]


def run_trials(plan: Plan, numbers: range, keep: int, collect: Collect) -> None:
    """Call `collect(number, trial)` as each trial ends, from any thread. Each keeps up to `keep` points."""
    queue, finished = iter(numbers), [0]
    workers = min(thread_count(), len(numbers)) if _gains_from_threads(plan) else 1

    def slices() -> Iterator[None]:
        for number in queue:
            trial = _new_trial(plan, number, keep)
            yield from _advance(plan, trial)
            collect(number, trial)
            finished.append(number)

    with progress.task("Running trials", len(numbers)) as advance:
        shown = 1
        for _ in slices() if workers == 1 else _on_threads(slices, workers):
            shown += (gain := len(finished) - shown)
            advance(gain)


def _on_threads(slices: Callable[[], Iterator[None]], workers: int) -> Iterator[None]:
    """Exhaust one iterator per thread, yielding now and then. An interrupt stops them at their next slice."""
    stop = threading.Event()
    with ThreadPoolExecutor(workers) as pool:
        try:
            busy = {pool.submit(any, (stop.is_set() for _ in slices())) for _ in range(workers)}
            while busy:
                done, busy = wait(busy, REFRESH_SECONDS, FIRST_EXCEPTION)
                for future in done:
                    future.result()
                yield
        finally:
            stop.set()


def _is_compiled(plan: Plan) -> bool:
    return isinstance(plan.problem, RealProblem) and plan.problem.minimize


def _gains_from_threads(plan: Plan) -> bool:
    """Where Python hands over each batch and batches are small, threads only queue for the interpreter."""
    return _is_compiled(plan) or (plan.problem.threadsafe and plan.dimension * plan.population >= LARGE_BATCH)


def _new_trial(plan: Plan, number: int, keep: int) -> Trial:
    options, problem = plan.options, plan.problem
    trial = new_trial(
        problem.formula if isinstance(problem, RealProblem) and _is_compiled(plan) else None,
        plan.box,
        plan.population,
        keep,
        key=np.random.SeedSequence(options.seed, spawn_key=(number,)).generate_state(1, np.uint64)[0],
        budget=plan.budget,
        target=-np.inf if plan.target is None else plan.sign * plan.target,
        first_step=WIDTH * (options.step or (LOCAL_STEP if plan.optimizer == "local" else STRATEGY_STEP)),
        last_step=WIDTH * (PAPER_LAST_STEP if isinstance(problem, RealProblem) else LAST_STEP),
        restarting=options.restarts,
        placed=plan.start is not None,
    )
    if plan.start is not None:
        trial.best[:] = plan.start
    return trial


def _advance(plan: Plan, trial: Trial) -> Iterator[None]:
    kernel, state = _optimiser(plan)
    tally, evaluations = trial.tally, NUMBERS_PER_SLICE // plan.dimension
    while True:
        kernel(state, trial, evaluations)
        yield
        if tally["ending"] != RUNNING:
            return
        if tally["external"]:
            count = tally["batch"]
            trial.values[:count] = plan.sign * plan.problem.evaluate(
                plan.as_points(trial.points[:, :count].T)
            )


def _optimiser(plan: Plan) -> tuple[Callable[[Any, Trial, int], None], Any]:
    """The optimiser's kernel, and a fresh state for it."""
    dimension, population = plan.dimension, plan.population
    if plan.optimizer == "local":
        return climb, new_climber(dimension)
    if plan.optimizer == "chc":
        bits = 1 if plan.problem.space.discrete else plan.options.bits or CHC_BITS
        return breed, new_pool(dimension, bits, population)
    least = min(usual_population(dimension), population) if plan.optimizer == "d-csa-es" else population
    covariance = new_covariance(dimension, population) if plan.optimizer == "cma-es" else None
    return evolve, (new_strategy(dimension, least, population), covariance)
