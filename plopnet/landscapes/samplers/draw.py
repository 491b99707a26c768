"""Choosing a sampler and a size, and running it."""

import math

import numpy as np

from plopnet import progress
from plopnet.arrays import Array
from plopnet.errors import PlopnetError
from plopnet.landscapes.problems import FunctionProblem, IntegerProblem, Problem
from plopnet.landscapes.sample import MAX_POINTS, Sample
from plopnet.landscapes.samplers import descents
from plopnet.landscapes.samplers.options import SamplingOptions
from plopnet.landscapes.samplers.uniform import all_points, distinct, random_points
from plopnet.landscapes.spaces import Space
from plopnet.landscapes.spaces.vectors import Vectors

ENUMERATED = 2**20  # spaces up to this size are taken whole
DEFAULT_SIZE = 20_000
DEFAULT_COMPILED_SIZE = 50_000
DEFAULT_BYTES = 2**25  # long points are dear to compare, so a default sample has fewer of them
MAX_BYTES = 2**33
UNIFORM_DIMENSIONS = 2  # up to here, uniform points lie close enough together to show funnels
LEAST_DESCENTS = 40


def draw_sample(problem: Problem, options: SamplingOptions, seed: int) -> Sample:
    """A sample whose facts say how it was drawn (`sample`), its `evaluations`, and why it `stopped`."""
    _check_size(problem.space, options)
    size = options.size or _default_size(problem)
    draw = {"all": _enumerate, "random": _uniform, "descents": _descents, "wang-landau": _wang_landau}
    sample = draw[_sampler(problem, options, size)](problem, options, size, np.random.default_rng(seed))
    if sample.facts["stopped"] == "budget":
        progress.note(
            f"The budget ended sampling at {len(sample.points):,} points, after "
            f"{sample.facts['evaluations']:,} evaluations. Raise --budget for more."
        )
    return sample


def _sampler(problem: Problem, options: SamplingOptions, size: int) -> str:
    """The sampler that was asked for, or the one that suits the space."""
    if options.sample:
        return options.sample
    if options.wang_landau_flags:
        return "wang-landau"
    space = problem.space
    if isinstance(space, Vectors):
        enough = _descent_count(space, options, size) >= LEAST_DESCENTS
        return "descents" if enough and space.dimension > UNIFORM_DIMENSIONS else "random"
    wanted = min(options.size or ENUMERATED, options.budget or MAX_POINTS)
    return "all" if (space.size or math.inf) <= wanted else problem.sampler


def _default_size(problem: Problem) -> int:
    size = DEFAULT_COMPILED_SIZE if isinstance(problem, IntegerProblem) else DEFAULT_SIZE
    affordable = max(DEFAULT_BYTES // _point_bytes(problem.space), LEAST_DESCENTS * descents.TRAIL)
    return min(size, affordable, problem.space.size or size)


def _point_bytes(space: Space) -> int:
    return space.random(np.random.default_rng(0), 1).nbytes


def _check_size(space: Space, options: SamplingOptions) -> None:
    for flag, size in (("--size", options.size), ("--min-size", options.min_size)):
        if size and size > (space.size or size):
            raise PlopnetError(f"The space has only {space.size:,} points. Lower {flag}, or leave it out.")
    most = MAX_BYTES // _point_bytes(space)
    if min(options.size or options.max_size or 2 * (options.min_size or 0), space.size or math.inf) > most:
        raise PlopnetError(f"A sample may take {MAX_BYTES >> 30} GB, or {most:,} such points. Ask for fewer.")


def _enumerate(problem: Problem, options: SamplingOptions, _size: int, _: np.random.Generator) -> Sample:
    size = problem.space.size
    if size is None or size > MAX_POINTS:
        raise PlopnetError(
            f"The space of {problem.space} has more than the {MAX_POINTS:,} points that can be enumerated. "
            "Leave --sample out, and set --size."
        )
    if options.budget and options.budget < size:
        raise PlopnetError(f"--sample all takes {size:,} evaluations. Raise --budget, or leave --sample out.")
    points, fitness = all_points(problem.space, size), problem.evaluate_space()
    facts = {"sample": "all", "evaluations": size, "stopped": "whole space"}
    return Sample(problem.space, points, fitness, problem.minimize, problem, facts)


def _uniform(problem: Problem, options: SamplingOptions, size: int, generator: np.random.Generator) -> Sample:
    affordable = min(size, options.budget or size)
    points = random_points(problem.space, affordable, generator)
    stopped = "whole space" if len(points) < affordable else "budget" if affordable < size else "size"
    return _evaluated(problem, points, "random", stopped)


def _descents(
    problem: Problem, options: SamplingOptions, size: int, generator: np.random.Generator
) -> Sample:
    space = problem.space
    if not isinstance(space, Vectors):
        return _climbs(problem, options, size, generator)
    count, cost = _descent_count(space, options, size), descents.evaluations_per_descent(space)
    if not count:
        raise PlopnetError(f"One descent takes {cost:,} evaluations. Raise --budget, or use --sample random.")
    if isinstance(problem, FunctionProblem) and not options.budget:
        progress.note(f"The descents take {count * cost:,} evaluations. For fewer, set --budget.")
    trails = descents.descend(problem, space, count, generator)[:size]
    points = distinct(space, trails)
    stopped = "whole space" if len(points) < len(trails) else "budget" if len(trails) < size else "size"
    return _evaluated(problem, points, "descents", stopped, spent=count * (cost - descents.TRAIL))


def _climbs(problem: Problem, options: SamplingOptions, size: int, generator: np.random.Generator) -> Sample:
    from plopnet.landscapes.samplers.climbs import Climbs  # imports numba

    climbs = Climbs(problem, size, options.budget or math.inf, generator)
    points = climbs.points()
    stopped = "budget" if len(points) < size else "size"
    return _evaluated(problem, points, "descents", stopped, spent=climbs.evaluations)


def _descent_count(space: Vectors, options: SamplingOptions, size: int) -> int:
    count = math.ceil(size / descents.TRAIL)
    return min(count, options.budget // descents.evaluations_per_descent(space)) if options.budget else count


def _wang_landau(
    problem: Problem, options: SamplingOptions, size: int, generator: np.random.Generator
) -> Sample:
    from plopnet.landscapes.samplers.wang_landau import wang_landau  # imports numba

    return wang_landau(problem, options, size, generator)


def _evaluated(problem: Problem, points: Array, sampler: str, stopped: str, spent: int = 0) -> Sample:
    facts = {"sample": sampler, "evaluations": spent + len(points), "stopped": stopped}
    return Sample(problem.space, points, problem.evaluate_all(points), problem.minimize, problem, facts)
