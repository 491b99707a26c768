"""The optimisers as their papers write them, in numpy, drawing the same random numbers as the kernels."""

import itertools
import math

import numpy as np


def random_word(key, counter):
    """SplitMix64."""
    word = (key + (counter + 1) * 0x9E3779B97F4A7C15) % 2**64
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
    return word ^ word >> 31


def trial_words(seed):
    key = int(np.random.SeedSequence(seed, spawn_key=(0,)).generate_state(1, np.uint64)[0])
    return (random_word(key, counter) for counter in itertools.count(1))


def uniform_point(words, dimension, edge):
    return np.array([edge * (2 * (next(words) >> 11) / 2**53 - 1) for _ in range(dimension)])


def normals(key, count):
    words = np.array([random_word(key, pair) for pair in range(count // 2)], np.uint64).view(np.int64)
    radius = np.sqrt(-2 * np.log(((words & 0xFFFFFFFF) + 0.5) / 2**32))
    angle = np.pi * ((words >> 32) + 0.5) / 2**31
    return np.concatenate([radius * np.cos(angle), radius * np.sin(angle)])


def paper_function(name, d=1.0, s=0.7):
    def function(x):
        centre = 2.5 if name.startswith("double") else 0.0
        value = ((x - centre) ** 2).sum()
        if name.startswith("double"):
            value = min(value, d * len(x) + s * ((x + math.sqrt((2.5**2 - d) / s)) ** 2).sum())
        if name.endswith("rastrigin"):
            value += 10 * (1 - np.cos(2 * np.pi * (x - centre))).sum()
        return value + 1e4 * (np.maximum(np.abs(x) - 5, 0) ** 2).sum()

    return function


def strategy(function, optimizer, n, most, seed):
    """Yields each point that is evaluated."""
    words = trial_words(seed)
    mean, sigma, path, shape_path = uniform_point(words, n, 5), 2.5, np.zeros(n), np.zeros(n)
    covariance, factor, drift, unfilled = np.eye(n), np.eye(n), 0.0, 1.0
    least = min(4 + int(3 * math.log(n)), most) if optimizer == "d-csa-es" else most
    chi = math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n))
    while True:
        size = int(np.clip(most * (sigma / 2.5 - 1) ** 2, least, most))
        z = normals(next(words), n * 16 * math.ceil(size / 16)).reshape(n, -1).T[:size]
        y = z @ factor.T
        yield from mean + sigma * y
        parents = np.argsort([function(x) for x in mean + sigma * y], kind="stable")[: size // 2]
        weights = math.log(size // 2 + 1) - np.log(np.arange(1, size // 2 + 1))
        weights /= weights.sum()
        mass, z, y = 1 / (weights @ weights), z[parents], y[parents]
        c = (mass + 2) / (n + mass + 3)
        damping = 1 + 2 * max(0, math.sqrt((mass - 1) / (n + 1)) - 1) + c
        mean = mean + sigma * weights @ y
        path = (1 - c) * path + math.sqrt(c * (2 - c) * mass) * weights @ z
        sigma *= math.exp(c / damping * (np.linalg.norm(path) / chi - 1))
        if optimizer != "cma-es":
            continue
        unfilled *= (1 - c) ** 2
        steady = np.linalg.norm(path) / math.sqrt(1 - unfilled) < (1.5 + 1 / (n - 0.5)) * chi
        c_c = 4 / (n + 4)
        rank_mu = min(1, (2 * mass - 1) / ((n + 2) ** 2 + mass))
        c_cov = 2 / (mass * (n + math.sqrt(2)) ** 2) + (1 - 1 / mass) * rank_mu
        shape_path = (1 - c_c) * shape_path + steady * math.sqrt(c_c * (2 - c_c) * mass) * weights @ y
        learnt = np.outer(shape_path, shape_path) / mass + (1 - 1 / mass) * (y.T * weights) @ y
        covariance, drift = (1 - c_cov) * covariance + c_cov * learnt, drift + c_cov
        if drift > 0.05:
            factor, drift = np.linalg.cholesky(covariance), 0.0


def local_search(function, n, seed):
    """Yields each point that is evaluated."""
    point, step = uniform_point(trial_words(seed), n, 5), 0.1
    yield point
    while step >= 1e-6:
        before = point
        for unit in np.eye(n):
            for moved in point + step * unit, point - step * unit:
                yield moved
                if function(moved) < function(point):
                    point = moved
                    break
        step *= 0.5 if point is before else 1


class Recorder:
    """A function of a batch, which remembers each batch."""

    def __init__(self, function):
        self.function, self.batches = function, []

    def __call__(self, points):
        if points.ndim == 1:
            raise TypeError("a batch is needed")
        self.batches.append(points)
        return [self.function(point) for point in points]

    @property
    def points(self):
        return np.concatenate(self.batches)
