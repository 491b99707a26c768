"""The nearest-fitter search on 50,000 points in 10-D, beside orivex's nearest-better features.

orivex needs Python 3.12, which uv finds, or which PLOPNET_PYTHON_312 names.
"""

import json
import os
import sys
import time

import numpy as np

POINTS, DIMENSION, EDGE = 50_000, 10, 5.0
FEATURES = {"mean_ratio": "nbc.nn_nb.mean_ratio", "sd_ratio": "nbc.nn_nb.sd_ratio"}


def rastrigin(count):
    points = np.random.default_rng(0).uniform(-EDGE, EDGE, (count, DIMENSION))
    return points, (points**2 + 10 - 10 * np.cos(2 * np.pi * points)).sum(axis=1)


def orivex_features(points, fitness):
    from orivex import LandscapeSample, compute

    sample = LandscapeSample(points, fitness, lower=[-EDGE] * DIMENSION, upper=[EDGE] * DIMENSION)
    values = compute(sample, ["nbc.*"], workers=os.cpu_count()).values
    return [values[name].value for name in FEATURES.values()]


def ranked(points, fitness):
    from plopnet.landscapes.landscape import Landscape
    from plopnet.landscapes.sample import Sample
    from plopnet.landscapes.spaces.vectors import Vectors

    return Landscape.rank(Sample(Vectors.cube(DIMENSION, -EDGE, EDGE), points, fitness, minimize=True))


def search(points, fitness):
    return float(ranked(points, fitness).links.out_step.mean())


def features(points, fitness):
    from plopnet.analysis.distances import nearest_better

    values = nearest_better(ranked(points, fitness))
    return [values[f"nbc_{name}"] for name in FEATURES]


JOBS = {
    "orivex 0.1.0, nearest-better features": orivex_features,
    "plopnet, nearest-fitter search": search,
    "plopnet, nearest-better features": features,
}


def time_job(job):
    """From arrays in memory, on all cores, once the tool has warmed up on a few points."""
    job(*rastrigin(500))
    sample = rastrigin(POINTS)
    started, cpu_started = time.perf_counter(), time.process_time()
    result = job(*sample)
    print(json.dumps([time.perf_counter() - started, time.process_time() - cpu_started, result]))


def main():
    from harness import measure, peer_python, print_table

    orivex = peer_python("orivex", "orivex==0.1.0", python=os.environ.get("PLOPNET_PYTHON_312", "3.12"))
    runs = [measure([orivex if "orivex" in name else sys.executable, __file__, name]) for name in JOBS]
    seconds, cpu_seconds, results = zip(*(json.loads(run.output) for run in runs), strict=True)
    np.testing.assert_allclose(results[2], results[0], rtol=1e-6)
    print_table(
        ["50,000 points in 10-D", "Seconds", "CPU seconds", "Peak MB", "Times as fast"],
        [
            [name, wall, cpu, run.megabytes, seconds[0] / wall]
            for name, wall, cpu, run in zip(JOBS, seconds, cpu_seconds, runs, strict=True)
        ],
    )


if __name__ == "__main__":
    time_job(JOBS[sys.argv[1]]) if sys.argv[1:] else main()
