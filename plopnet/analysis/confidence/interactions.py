"""Gaussian-process regression on a grid that fits in memory, with a variance per class of interaction."""

import itertools
import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from plopnet.analysis.confidence.basis import GRADES, Basis
from plopnet.analysis.confidence.pairs import OpenPairs
from plopnet.arrays import Array, Floats, Ids
from plopnet.compute.codes import encode

MAX_STEPS = 30
ROUGH, FINE = 0.05, 0.015  # by how much a solve shrinks its residual
MAX_ROUNDS = 6
SETTLED = 0.9  # learning ends when a round leaves so much of the noise
FLOOR = 0.2  # the share of the rows that may go to classes too weak to resolve; less only slows the solve
POOLING = 8  # a class's variance leans on that of its whole order as if by so many more coefficients
ROWS_PER_PARAMETER = 20  # with fewer, a prior remembers the rows that it was learnt from


@dataclass(frozen=True)
class Prior:
    """Independent normal coefficients. Noise needs no term of its own: it raises every variance alike."""

    basis: Basis
    precision: Array

    @classmethod
    def of(cls, basis: Basis, variances: Floats) -> Self:
        return cls(basis, (1 / variances).astype(np.float32).take(basis.groups))

    def fill(self, values: Array, free: Array, shrink: float) -> None:
        """Move the cells whose numbers are in `free` to their posterior mean, by conjugate gradients."""
        spare, spread = np.empty((2, len(values)), np.float32), np.zeros_like(values)
        residual = -self.basis.weigh(values, self.precision, spare).take(free)
        found, direction = values.take(free), residual.copy()
        norm = first = _dot(residual, residual)
        for _ in range(MAX_STEPS):
            if norm <= first * shrink**2:
                break
            spread[free] = direction
            image = self.basis.weigh(spread, self.precision, spare).take(free)
            step = norm / _dot(direction, image)
            found += step * direction
            residual -= step * image
            norm, before = _dot(residual, residual), norm
            direction *= norm / before
            direction += residual
        values[free] = found


def _dot(first: Array, second: Array) -> float:
    return float(np.einsum("i,i", first, second))  # BLAS would sum in an order that depends on its threads


class Interactions:
    """Predicts every cell of the grid from the scores of the measured ones."""

    def __init__(self, levels: Ids, points: Array, scores: Floats) -> None:
        self._levels, self._cells = levels, encode(points, levels)
        self._sites = [level for level in levels.tolist() if level > 1]
        self._values = np.full(math.prod(self._sites), np.nan, np.float32)
        self._values[self._cells] = scores
        self._free = np.flatnonzero(np.isnan(self._values))
        self._prior = _learn(self._values, self._free, self._sites)

    def hidden(self, ids: Ids) -> Floats:
        """Predict some measured points from all the others."""
        values, cells = self._values.copy(), self._cells[ids]
        free = np.concatenate([self._free, cells])
        if len(self._cells) < ROWS_PER_PARAMETER * sum(level * level / 2 + GRADES for level in self._sites):
            _learn(values, free, self._sites)
        else:
            values[cells] = 0
            self._prior.fill(values, free, FINE)
        return values[cells].astype(np.float64)

    def unmeasured(self, pairs: OpenPairs) -> Floats:
        return self._values[encode(pairs.points, self._levels)].astype(np.float64)


def _learn(values: Array, free: Array, levels: list[int]) -> Prior:
    """Start from the table's own moments, then alternate filling in `values` and learning from them."""
    values[free], measured = 0, 1 - len(free) / len(values)
    floor = FLOOR * measured
    basis, coefficients = Basis.learn(values, levels, measured)
    energies, sizes = _energies(basis, coefficients)
    blur = (_dot(values, values) / len(values) + 1e-9) * (1 - measured) / measured**2
    variances = np.maximum(energies / measured**2 - blur, floor * blur)
    blur, before = _blur(variances, sizes, measured), math.inf
    for number in itertools.count():
        prior = Prior.of(basis, variances)
        prior.fill(values, free, ROUGH)
        if number == MAX_ROUNDS or (number > 1 and blur > SETTLED * before):
            break
        basis, coefficients = Basis.learn(values, levels)
        energies, sizes = _energies(basis, coefficients)
        # Filling in leaves a class with the energy variance² / (variance + blur).
        variances = np.maximum(energies / 2 + np.sqrt(energies * (energies / 4 + blur)), floor * blur)
        blur, before = _blur(variances, sizes, measured), blur
    return prior


def _energies(basis: Basis, coefficients: Array) -> tuple[Floats, Array]:
    """The mean square and the size of each class of coefficients."""
    classes = (basis.groups[-1] // GRADES + 1) * GRADES
    sums = np.bincount(basis.groups, np.square(coefficients), classes).reshape(-1, GRADES)
    sizes = np.bincount(basis.groups, minlength=classes).reshape(-1, GRADES)
    by_order = sums.sum(axis=1, keepdims=True) / sizes.sum(axis=1, keepdims=True)
    return ((sums + POOLING * by_order) / (sizes + POOLING)).ravel(), sizes.ravel()


def _blur(variances: Floats, sizes: Array, measured: float) -> float:
    """The noise that the missing cells add to each coefficient: the rows determine as many as they number."""
    blurs = np.logspace(4, -8, 100)
    determined = (variances / (variances + blurs[:, None]) * sizes).sum(axis=1) / sizes.sum()
    return float(np.interp(measured, determined, blurs))
