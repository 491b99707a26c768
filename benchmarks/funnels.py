"""How often a default analysis finds the right number of funnels, and how well it measures their shares."""

import numpy as np
from harness import print_table

import plopnet
from plopnet.landscapes.problems import parse_problem

FUNNELS = {"sphere": 1, "rastrigin": 1, "double-sphere": 2, "double-rastrigin": 2}
DIMENSIONS = (2, 10, 30)
SEEDS = range(10)


def share_of_box(source):
    problem = parse_problem(source)
    return problem.in_optimal_funnel(problem.space.random(np.random.default_rng(0), 200_000)).mean()


def found(source, seed):
    """The number of funnels, and the share of the one that holds the optimum."""
    problem, funnels = parse_problem(source), plopnet.analyze(source, seed=seed).funnels
    best = np.array([problem.space.parse(point) for point in funnels["best_point"].to_pylist()])
    return len(funnels), funnels["share"].to_numpy()[problem.in_optimal_funnel(best)].sum()


def row(name, dimension):
    source = f"{name}:dim={dimension}"
    counts, shares = np.array([found(source, seed) for seed in SEEDS]).T
    expected = share_of_box(source)
    right = f"{np.count_nonzero(counts == FUNNELS[name])} of {len(SEEDS)}"
    return source, FUNNELS[name], right, expected, shares.mean(), np.abs(shares - expected).max()


def main():
    header = ["Problem", "Funnels", "Seeds right", "Share of the box", "Mean share found", "Largest error"]
    print_table(header, [row(name, dimension) for name in FUNNELS for dimension in DIMENSIONS])


if __name__ == "__main__":
    main()
