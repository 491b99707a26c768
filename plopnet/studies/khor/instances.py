"""The cells of the study: one instance of a problem, sampled and measured as the paper does."""

from typing import Any

import numpy as np

from plopnet.arrays import Floats
from plopnet.arrow import to_numpy
from plopnet.landscapes.landscape import Landscape
from plopnet.landscapes.problems import Problem, as_problem
from plopnet.landscapes.sample import Sample
from plopnet.landscapes.samplers import SamplingOptions, draw_sample
from plopnet.landscapes.samplers.draw import ENUMERATED
from plopnet.runs.pipeline import analyze
from plopnet.runs.run import Run
from plopnet.studies import approximations

NK_BIN, HIFF_BIN = 0.1, 2
EXAMPLE_SEED = 0  # the instance that Figs. 3, 8 and 10 show
SCATTERED = 2000  # the most PLOPs in Fig. 8
_NETWORK = ("density", "clustering", "path_length", "random_path_length", "degree_cv")

Row = dict[str, Any]


def survey(source: str, size: int, seed: int) -> list[Row]:
    """A row each for ENUM, AWL and RAND. There is no ENUM where the space is too large."""
    problem = _problem(source)
    walked = _wang_landau(problem, size, seed)
    uniform = draw_sample(problem, SamplingOptions("random", len(walked.points)), seed)
    whole = {"ENUM": draw_sample(problem, SamplingOptions("all"), seed)} if _enumerable(problem) else {}
    rows = {
        name: _measure(problem, sample, seed)
        for name, sample in (whole | {"AWL": walked, "RAND": uniform}).items()
    }
    # The paper does not count the enumeration that lays out its bins.
    rows["AWL"]["evaluations"] = walked.tables["trace"]["evaluations"][-1].as_py()
    if seed == EXAMPLE_SEED:
        rows["AWL"]["examples"]["trace"] = walked.tables["trace"].to_pydict()
    for row in rows.values() if whole else ():
        row["coverage"] = row["points"] / rows["ENUM"]["points"]
        row["optima_caught"] = row["true_optima"] / rows["ENUM"]["true_optima"]
    return [{"sample": name, "seed": seed, **row} for name, row in rows.items()]


def approximate(source: str, size: int, seed: int) -> list[Row]:
    """Section 4, on the whole space, or else on its Wang-Landau sample."""
    problem = _problem(source)
    whole = _enumerable(problem)
    sample = (
        draw_sample(problem, SamplingOptions("all"), seed) if whole else _wang_landau(problem, size, seed)
    )
    landscape = Landscape.rank(sample)
    return [
        {"sample": method, "seed": seed, **approximations.compare(landscape, method, seed)}
        for method in approximations.METHODS
    ]


def _problem(source: str) -> Problem:
    problem = as_problem(source)
    assert problem
    return problem


def _enumerable(problem: Problem) -> bool:
    return (problem.space.size or 0) <= ENUMERATED


def _wang_landau(problem: Problem, size: int, seed: int) -> Sample:
    """The paper's bins need the whole space. Without it, the sampler finds its own."""
    bins: Row = {"bin_width": NK_BIN if problem.spec.startswith("nk") else HIFF_BIN, "known_bins": True}
    options = SamplingOptions("wang-landau", max_size=size, **(bins if _enumerable(problem) else {}))
    return draw_sample(problem, options, seed)


def _measure(problem: Problem, sample: Sample, seed: int) -> Row:
    run = analyze(sample, score="walks", seed=seed, confidence=False)
    networks = {graph: run.network(graph) for graph in ("overlap", "on-walk")}
    row = _detection(run, problem.plef(run.landscape.points, run.landscape.fitness))
    row |= _basins(run) | _barriers(run) | {name: networks["overlap"][name] for name in _NETWORK}
    row["on_walk_degree_cv"] = networks["on-walk"]["degree_cv"]
    if seed == EXAMPLE_SEED:
        shown = np.unique(np.linspace(0, len(run.plops) - 1, SCATTERED).astype(int))
        row["examples"] = {
            "scatter": {
                name: to_numpy(run.plops[name])[shown].tolist() for name in ("fitness", "basin_size")
            },
            "degrees": _degrees(networks),
        }
    return row


def _detection(run: Run, plef: Floats) -> Row:
    """A true optimum has no fitter neighbour in the whole space."""
    plops, fitness, true = to_numpy(run.plops["id"]), run.landscape.fitness, plef == 1
    return {
        "points": len(fitness),
        "least_fitness": float(fitness[-1]),
        "best_fitness": float(fitness[0]),
        "mean_fitness": float(fitness.mean()),
        "mean_plef": float(plef.mean()),
        "true_optima": int(true.sum()),
        "plops": len(plops),
        "false_plops": int(np.sum(~true[plops])),
        "detection_rate": float(true[plops].sum() / true.sum()) if true.any() else None,
        "plop_fitness": float(fitness[plops].mean()),
        "plop_plef": float(plef[plops].mean()),
    }


def _basins(run: Run) -> Row:
    """Spearman's correlation of fitness with basin size, and its p-value by the usual t approximation."""
    from scipy.special import betainc

    from plopnet.analysis.numbers import spearman

    rho, freedom = (
        spearman(to_numpy(run.plops["fitness"]), to_numpy(run.plops["basin_size"])),
        len(run.plops) - 2,
    )
    known = rho is not None and freedom > 0
    return {
        "spearman": rho,
        "spearman_p": float(betainc(freedom / 2, 0.5, 1 - (rho or 0) ** 2)) if known else None,
    }


def _barriers(run: Run) -> Row:
    """The commonest barrier into each PLOP that has one: their mean, and that of the fittest."""
    from plopnet.compute.los import Steps

    if not len(run.temperature):
        return {}
    _, into = Steps.of(to_numpy(run.temperature["target"]), to_numpy(run.temperature["barrier"]))
    return {"mean_mode_barrier": float(into.mode.mean()), "fittest_mode_barrier": float(into.mode[0])}


def _degrees(networks: dict[str, Row]) -> dict[str, list[Any]]:
    rows = [
        {"network": graph, **row} for graph, found in networks.items() for row in found["degree_distribution"]
    ]
    return {name: [row[name] for row in rows] for name in ("network", "degree", "share_at_least")}
