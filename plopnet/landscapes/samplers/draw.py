"""Choosing a sampler and a size, and running it."""

import numpy as np

from plopnet.errors import PlopnetError
from plopnet.landscapes.problems import Problem
from plopnet.landscapes.sample import MAX_POINTS, Sample
from plopnet.landscapes.samplers.options import SamplingOptions
from plopnet.landscapes.samplers.uniform import all_points, random_points

ENUMERATED = 2**20  # spaces up to this size are taken whole
DEFAULT_SIZE = 20_000
MAX_BYTES = 2**33


def choose_sampler(problem: Problem, options: SamplingOptions) -> str:
    """The sampler that was asked for, or the one that suits the problem."""
    if options.sample:
        return options.sample
    if options.wang_landau_flags:
        return "wang-landau"
    if problem.space.size is None:
        return "random"
    wanted = min(options.size or ENUMERATED, options.budget or MAX_POINTS)
    return "all" if problem.space.size <= wanted else "wang-landau"


def draw_sample(problem: Problem, options: SamplingOptions, seed: int) -> Sample:
    """A sample whose facts say how it was drawn (`sample`), its `evaluations`, and why it `stopped`."""
    sampler = choose_sampler(problem, options)
    _check_size(problem, options)
    generator = np.random.default_rng(seed)
    if sampler == "all":
        return _enumerate(problem, options)
    if sampler == "random":
        return _draw_uniformly(problem, options, generator)
    from plopnet.landscapes.samplers.wang_landau import wang_landau

    return wang_landau(problem, options, DEFAULT_SIZE, generator)


def _check_size(problem: Problem, options: SamplingOptions) -> None:
    available = problem.space.size
    for flag, size in (("--size", options.size), ("--min-size", options.min_size)):
        if size and available is not None and size > available:
            raise PlopnetError(f"The space has only {available:,} points. Lower {flag}, or leave it out.")
    point_bytes = problem.space.random(np.random.default_rng(0), 1).nbytes
    if (options.size or options.max_size or options.min_size or 0) * point_bytes > MAX_BYTES:
        raise PlopnetError(
            f"A sample may take {MAX_BYTES >> 30} GB, which is {MAX_BYTES // point_bytes:,} of these points. "
            "Lower --size."
        )


def _enumerate(problem: Problem, options: SamplingOptions) -> Sample:
    size = problem.space.size
    if size is None or size > MAX_POINTS:
        raise PlopnetError(
            f"The space of {problem.space} has more than the {MAX_POINTS:,} points that can be enumerated. "
            "Leave --sample out, and set --size."
        )
    if options.budget and options.budget < size:
        raise PlopnetError(f"--sample all takes {size:,} evaluations. Raise --budget, or leave --sample out.")
    return _evaluated(problem, all_points(problem.space, size), "all", "whole space")


def _draw_uniformly(problem: Problem, options: SamplingOptions, generator: np.random.Generator) -> Sample:
    size = options.size or min(DEFAULT_SIZE, problem.space.size or DEFAULT_SIZE)
    affordable = min(size, options.budget or size)
    points = random_points(problem.space, affordable, generator)
    stopped = "whole space" if len(points) < affordable else "budget" if affordable < size else "size"
    return _evaluated(problem, points, "random", stopped)


def _evaluated(problem: Problem, points: np.ndarray, sampler: str, stopped: str) -> Sample:
    facts = {"sample": sampler, "evaluations": len(points), "stopped": stopped}
    return Sample(problem.space, points, problem.evaluate_all(points), problem.minimize, problem, facts)
