"""Gaussian-process regression on a grid that fits in memory, with a variance per class of interaction."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from plopnet.analysis.confidence.basis import GRADES, Basis
from plopnet.arrays import Array, Floats, Ids, Offsets
from plopnet.compute.codes import encode
from plopnet.compute.spectra import descend

MAX_STEPS = 40
TOLERANCE = 1e-2  # the residual's norm at which a solve stops, relative to the misfit of its answer
ROUNDS = 3
FLOOR = 0.05  # of the least variance that the data can resolve; smaller ones only slow the solve
POOLING = 8  # a class's variance leans on that of its whole order as if by so many more coefficients
ROWS_PER_PARAMETER = 20  # with fewer, a prior remembers the rows that it was learnt from


@dataclass(frozen=True)
class Prior:
    """Independent normal coefficients. Noise needs no term of its own: it raises every variance alike."""

    basis: Basis
    precision: Array

    @classmethod
    def of(cls, basis: Basis, variances: Floats) -> Self:
        return cls(basis, (1 / variances).astype(np.float32)[basis.groups])

    def fill(self, values: Array, free: Array) -> None:
        """Move the cells where `free` is 1 to their posterior mean, by conjugate gradients."""
        residual = -self._apply(values) * free
        direction = residual.copy()
        norm = first = float(np.square(residual).sum())
        for _ in range(MAX_STEPS):
            if norm <= first * TOLERANCE**2:
                break
            norm = descend(values, free, residual, direction, self._apply(direction), norm)

    def _apply(self, values: Array) -> Array:
        coefficients = self.basis.analyse(values)
        coefficients *= self.precision
        return self.basis.synthesise(coefficients)


class Interactions:
    """Predicts every cell of the grid from the scores of the measured ones."""

    description = "a regression on interactions of every order"

    def __init__(self, levels: Ids, cells: Offsets, scores: Floats) -> None:
        self.levels, self.cells = levels, cells
        self._sites = [level for level in levels.tolist() if level > 1]
        self._values = np.zeros(math.prod(self._sites), np.float32)
        self._values[cells] = scores
        self._free = np.ones_like(self._values)
        self._free[cells] = 0
        self._prior = _learn(self._values, self._free, self._sites)

    def hidden(self, ids: Ids) -> Floats:
        """Predict some measured points from all the others."""
        values, free, cells = self._values.copy(), self._free.copy(), self.cells[ids]
        values[cells], free[cells] = 0, 1
        parameters = sum(level * level / 2 + GRADES for level in self._sites)
        few = len(self.cells) < ROWS_PER_PARAMETER * parameters
        (_learn(values, free, self._sites) if few else self._prior).fill(values, free)
        return values[cells].astype(np.float64)

    def unmeasured(self, points: Array) -> Floats:
        values = self._values.copy()
        self._prior.fill(values, self._free)
        return values[encode(points, self.levels)].astype(np.float64)


def _learn(values: Array, free: Array, levels: list[int]) -> Prior:
    """Start from moments of the table as it is, then alternate filling it in and measuring the classes."""
    measured = 1 - float(free.mean())
    basis = Basis.learn(values, levels, measured)
    blur = (float(np.square(values).mean()) + 1e-9) * (1 - measured) / measured**2
    variances = np.maximum(_energies(basis, values) / measured**2 - blur, FLOOR * blur)
    filled = values.copy()
    for _ in range(ROUNDS):
        Prior.of(basis, variances).fill(filled, free)
        blur = _blur(variances, np.bincount(basis.groups, minlength=len(variances)), measured)
        # Filling in shrinks a coefficient by variance / (variance + blur); undo that (MacKay's update).
        variances = np.maximum(_energies(basis, filled) * (1 + blur / variances), FLOOR * blur)
    return Prior.of(basis, variances)


def _energies(basis: Basis, values: Array) -> Floats:
    """The mean square of each class of coefficients."""
    classes = (basis.groups.max() // GRADES + 1) * GRADES
    sums = np.bincount(basis.groups, np.square(basis.analyse(values)), classes).reshape(-1, GRADES)
    sizes = np.bincount(basis.groups, minlength=classes).reshape(-1, GRADES)
    by_order = sums.sum(axis=1, keepdims=True) / sizes.sum(axis=1, keepdims=True)
    return ((sums + POOLING * by_order) / (sizes + POOLING)).ravel()


def _blur(variances: Floats, sizes: Array, measured: float) -> float:
    """The noise that the missing cells add to each coefficient: the rows determine as many as they number."""
    blurs = np.geomspace(1e4, 1e-8, 100)
    determined = (variances / (variances + blurs[:, None]) * sizes).sum(axis=1) / sizes.sum()
    return float(np.interp(measured, determined, blurs))
