"""What CMA-ES adds to CSA-ES (Hansen and Kern 2004): a covariance matrix C that shapes the steps.

Steps are drawn through C's Cholesky factor rather than its symmetric root. They have the same distribution,
and no eigendecomposition is needed (Krause, Arbonès and Igel 2016).
"""

import math
from typing import Any, NamedTuple

import numpy as np

from plopnet.arrays import Array, Floats
from plopnet.compute.jit import helper
from plopnet.compute.simd import LANES, fma, load, padded, spread, store, total

ROWS = 4  # rows of a product that are computed together
LEAST_PIVOT = 1e-14  # relative to its variance; below this, rounding decides the factor
POWER_STEPS = 30


class Covariance(NamedTuple):
    matrix: Floats  # only the upper triangle counts
    factor: Floats  # upper triangular U, with C = UᵀU
    path: Floats
    terms: Floats  # rows whose outer products are added to C
    steps: Floats  # Uᵀz, a step per column


def new_covariance(dimension: int, population: int) -> Covariance:
    rows = -(-dimension // ROWS) * ROWS
    return Covariance(
        padded(rows, dimension),
        padded(dimension, dimension),
        np.zeros(dimension),
        padded(population // 2 + 1, dimension),
        padded(rows, population),
    )


@helper
def reset(covariance: Covariance) -> None:
    for row in range(len(covariance.path)):
        covariance.path[row] = 0.0
        for column in range(len(covariance.path)):
            covariance.matrix[row, column] = covariance.factor[row, column] = row == column


@helper
def shape_steps(covariance: Covariance, normals: Floats) -> None:
    dimension = len(covariance.path)
    for row in range(0, dimension, ROWS):
        _add_product(covariance.steps, 0.0, row, 0, covariance.factor, normals, min(row + ROWS, dimension))


@helper
def adapt(
    covariance: Covariance, state: Any, shift: Floats, best: Array, weights: Floats, steady: bool
) -> bool:
    """The rank-one and rank-μ updates. Returns whether C is still of use."""
    matrix, factor, path, terms, steps = covariance
    n, mass, parents = len(path), state.mass, state.size // 2
    fading = 4 / (n + 4)
    rate = 2 / (mass * (n + math.sqrt(2)) ** 2) + (1 - 1 / mass) * min(
        1.0, (2 * mass - 1) / ((n + 2) ** 2 + mass)
    )
    for axis in range(n):
        path[axis] = (1 - fading) * path[axis] + steady * math.sqrt(fading * (2 - fading) * mass) * shift[
            axis
        ]
        terms[parents, axis] = math.sqrt(rate / mass) * path[axis]
    for place in range(parents):
        root, member = math.sqrt(rate * (1 - 1 / mass) * weights[place]), best[place]
        for axis in range(n):
            terms[place, axis] = root * steps[axis, member]
    for row in range(0, n, ROWS):
        _add_product(matrix, 1 - rate, row, row - row % LANES, terms, terms, parents + 1)
    state.drift += rate
    if state.drift <= 0.05:
        return True
    state.drift = 0.0
    return _factorise(matrix, factor)


@helper
def _add_product(
    out: Floats, keep: float, row: int, first: int, left: Floats, right: Floats, depth: int
) -> None:
    """out = keep · out + left[:depth]ᵀ right[:depth], in four rows of out and from column `first` on."""
    for start in range(first, right.shape[1], LANES):
        a, b = load(out, (row, start)) * keep, load(out, (row + 1, start)) * keep
        c, d = load(out, (row + 2, start)) * keep, load(out, (row + 3, start)) * keep
        for inner in range(depth):
            factors, at = load(right, (inner, start)), np.uint64(row)
            a, b = fma(left[inner, at], factors, a), fma(left[inner, at + np.uint64(1)], factors, b)
            c = fma(left[inner, at + np.uint64(2)], factors, c)
            d = fma(left[inner, at + np.uint64(3)], factors, d)
        store(out, (row, start), a)
        store(out, (row + 1, start), b)
        store(out, (row + 2, start), c)
        store(out, (row + 3, start), d)


@helper
def _factorise(matrix: Floats, factor: Floats) -> bool:
    for row in range(len(factor)):
        first = row - row % LANES
        for start in range(first, factor.shape[1], LANES):
            rest = load(matrix, (row, start))
            for above in range(row):
                rest = fma(-factor[above, row], load(factor, (above, start)), rest)
            store(factor, (row, start), rest)
        if not factor[row, row] > LEAST_PIVOT * matrix[row, row]:
            return False
        inverse = 1 / math.sqrt(factor[row, row])
        for start in range(first, factor.shape[1], LANES):
            store(factor, (row, start), load(factor, (row, start)) * inverse)
        for column in range(first, row):
            factor[row, column] = 0.0
    return True


@helper
def is_within(covariance: Covariance, variance: float) -> bool:
    """Whether C's largest eigenvalue is below `variance`, by power iteration unless its diagonal says no."""
    factor, terms = covariance.factor, covariance.terms
    for axis in range(len(factor)):
        if covariance.matrix[axis, axis] >= variance:
            return False
        terms[0, axis] = 1.0
    largest = 0.0
    for _ in range(POWER_STEPS):
        largest = _multiply_and_normalise(factor, terms)
    return largest < variance


@helper
def _multiply_and_normalise(factor: Floats, terms: Floats) -> float:
    """Replace the first row of `terms` with its product with UᵀU, scaled to length 1. Returns the scale."""
    for start in range(0, terms.shape[1], LANES):
        store(terms, (1, start), spread(0.0))
    for row in range(len(factor)):
        products = spread(0.0)
        for start in range(0, terms.shape[1], LANES):
            products = fma(load(factor, (row, start)), load(terms, (0, start)), products)
        for start in range(0, terms.shape[1], LANES):
            store(
                terms, (1, start), fma(total(products), load(factor, (row, start)), load(terms, (1, start)))
            )
    square = 0.0
    for axis in range(len(factor)):
        square += terms[1, axis] * terms[1, axis]
    for axis in range(len(factor)):
        terms[0, axis] = terms[1, axis] / math.sqrt(square)
    return math.sqrt(square)
