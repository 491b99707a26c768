"""Evaluations per CPU-second beside modcma, and evaluations to a target beside cma. One thread each."""

import json
import statistics
import sys
import time

import numba
import numpy as np

DIMENSION = 30
POPULATIONS = (14, 500)
REPEATS = 3
SEEDS = range(1, 12)
ONE_THREAD = {"PLOPNET_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@numba.njit(fastmath=True)
def double_rastrigin(x):
    """The peer's objective, compiled: d = 1 and s = 0.7."""
    optimal = other = rest = 0.0
    for value in x:
        optimal += (value - 2.5) ** 2
        other += (value + np.sqrt(5.25 / 0.7)) ** 2
        rest += 10 * (1 - np.cos(2 * np.pi * (value - 2.5))) + 1e4 * max(abs(value) - 5, 0.0) ** 2
    return min(optimal, len(x) + 0.7 * other) + rest


def sphere(x):
    return x @ x


def ellipsoid(x):
    return 1e6 ** (np.arange(len(x)) / (len(x) - 1)) @ x**2


def rosenbrock(x):
    return (100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum()


def run_modcma(optimizer, population):
    """Runs from random starts, of 400 generations each. Returns their evaluations."""
    from modcma import c_maes

    modules, spent = c_maes.parameters.Modules(), 0
    if optimizer == "csa-es":
        modules.matrix_adaptation = c_maes.options.MatrixAdaptationType.NONE
    while spent < 200_000:
        settings = c_maes.parameters.Settings(
            DIMENSION,
            modules,
            lambda0=population,
            sigma0=2.5,
            x0=np.random.default_rng(spent).uniform(-5, 5, DIMENSION),
            budget=400 * population,
        )
        strategy = c_maes.ModularCMAES(c_maes.Parameters(settings))
        strategy.run(double_rastrigin)
        spent += strategy.p.stats.evaluations
    return spent


def run_plopnet(optimizer, population):
    import plopnet

    options = {"optimizer": optimizer, "population": population, "restarts": True, "target": -1}
    return plopnet.minimize(f"double-rastrigin:dim={DIMENSION}", budget=5e6, **options).evaluations


def rates(run):
    """The best of several repeats, of which the first also pays for compiling."""

    def rate(optimizer, population):
        started = time.process_time()
        return run(optimizer, population) / (time.process_time() - started)

    return [
        [optimizer, population, max(rate(optimizer, population) for _ in range(REPEATS))]
        for optimizer in ("csa-es", "cma-es")
        for population in POPULATIONS
    ]


def evaluations_to_target(function, dimension):
    """Ours and cma's, from the same starts and first step. A run that ends in a local optimum is left out."""
    import cma

    import plopnet

    ours, theirs, box = [], [], [(-50, 50)] * dimension
    for seed in SEEDS:
        start = np.random.default_rng(seed).uniform(-1, 1, dimension)
        result = plopnet.minimize(function, box, start=start, step=0.005, target=1e-8, seed=seed)
        ours += [result.evaluations] * (result.stopped == "target")
        options = {"CMA_active": False, "ftarget": 1e-8, "seed": seed, "verbose": -9, "verb_log": 0}
        peer = cma.CMAEvolutionStrategy(start, 0.5, options).optimize(function).result
        theirs += [peer.evaluations] * int(peer.fbest <= 1e-8)
    medians = [round(statistics.median(counts)) for counts in (ours, theirs)]
    return [function.__name__, dimension, *medians, medians[0] / medians[1], f"{len(ours)}, {len(theirs)}"]


def counts():
    return [
        evaluations_to_target(function, n) for function in (sphere, ellipsoid, rosenbrock) for n in (10, 30)
    ]


PARTS = {"plopnet": lambda: rates(run_plopnet), "modcma": lambda: rates(run_modcma), "counts": counts}


def main():
    from harness import measure, peer_python, print_table

    def part(name, python=sys.executable):
        return json.loads(measure([python, __file__, name], **ONE_THREAD).output)

    pairs = zip(part("plopnet"), part("modcma", peer_python("modcma", "modcma==1.2.0", "numba")), strict=True)
    print_table(
        ["30-D double-Rastrigin", "λ", "plopnet, evaluations/s", "modcma, evaluations/s", "Ratio"],
        [[*ours, theirs[-1], ours[-1] / theirs[-1]] for ours, theirs in pairs],
    )
    print_table(
        ["CMA-ES to 1e-8", "N", "plopnet, median evaluations", "cma", "Ratio", f"Solved of {len(SEEDS)}"],
        part("counts"),
    )


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(PARTS[sys.argv[1]]()))
    else:
        main()
