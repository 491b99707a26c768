"""Tables that have lost rows, with the truth about their peaks."""

import functools

import numpy as np

import plopnet
from plopnet.landscapes.sample import Sample


@functools.cache
def whole(source):
    return plopnet.analyze(source, overlap="none")


def analyse_rows(run, rows, **options):
    full = run.landscape
    sample = Sample(full.space, full.points[rows], full.fitness[rows], full.minimize)
    return plopnet.analyze(sample, overlap="none", **options)


def random_rows(run, share, seed=0):
    count = len(run.landscape)
    return np.random.default_rng(seed).permutation(count)[: int(share * count)]


def confidence(run):
    return run.plops["confidence"].to_numpy()


def accuracy(run, rows):
    """`expected_peaks` per true peak, and the F1 of the peaks with confidence above 0.5."""
    part = analyse_rows(run, rows)
    true = set(run.points["point"].take(np.intersect1d(rows, run.plops["id"])).to_pylist())
    called = set(part.plops["point"].filter(confidence(part) > 0.5).to_pylist())
    return part.summary["expected_peaks"] / len(true), 2 * len(true & called) / (len(true) + len(called))
