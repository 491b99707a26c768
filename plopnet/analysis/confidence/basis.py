"""An orthonormal basis for functions on a grid: main effects, then interactions of every order."""

import functools
import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from plopnet.arrays import Array, Floats
from plopnet.compute.spectra import rotate, symbol_products, transpose

GRADES = 24  # how many classes of expected size the interactions of one order fall into


@dataclass(frozen=True)
class Basis:
    """The product of one basis per site, each starting with the constant.

    Long rows vectorise, so a transform does half of the sites, transposes, and does the rest.
    The coefficients stay transposed.
    """

    halves: tuple[list[Array], list[Array]]
    groups: Array  # per coefficient: its order · GRADES + its grade

    @classmethod
    def learn(cls, values: Array, levels: list[int], measured: float = 1.0) -> Self:
        """Give each site the contrasts along which the values vary most, so alike symbols go together.

        `measured` is the share of cells that hold a value; the rest hold 0.
        """
        middle = min(
            range(len(levels)), key=lambda cut: max(math.prod(levels[:cut]), math.prod(levels[cut:]))
        )
        turned = np.empty_like(values)
        rows = math.prod(levels[:middle])
        transpose(values.reshape(rows, -1), turned.reshape(-1, rows))
        sites = _site_bases(values, levels[:middle], measured) + _site_bases(
            turned, levels[middle:], measured
        )
        matrices = [matrix for matrix, _ in sites]
        energies = [energy for _, energy in sites[middle:] + sites[:middle]]
        return cls((_paired(matrices[:middle]), _paired(matrices[middle:])), _groups(energies))

    def analyse(self, values: Array) -> Array:
        """The coefficients of some values."""
        return _transform(values, *self._forward)

    def synthesise(self, coefficients: Array) -> Array:
        """The values that have these coefficients."""
        return _transform(coefficients, *self._backward)

    @functools.cached_property
    def _forward(self) -> list[list[Array]]:
        return [[_padded(matrix) for matrix in half] for half in self.halves]

    @functools.cached_property
    def _backward(self) -> list[list[Array]]:
        return [[_padded(matrix.T) for matrix in half] for half in reversed(self.halves)]


def _site_bases(values: Array, levels: list[int], measured: float) -> list[tuple[Floats, Floats]]:
    """The contrasts of the leading sites."""
    return [
        _contrasts(symbol_products(values.reshape(math.prod(levels[:site]), count, -1)), measured)
        for site, count in enumerate(levels)
    ]


def _contrasts(products: Floats, measured: float) -> tuple[Floats, Floats]:
    """A site's basis, and the logarithm of the energy along each of its vectors."""
    count = len(products)
    products[np.diag_indices(count)] *= measured  # a cell pairs with itself more often than with others
    basis = np.linalg.qr(np.column_stack([np.ones(count), np.eye(count)[:, :-1]]))[0]
    basis[:, 1:] = basis[:, 1:] @ np.linalg.eigh(basis[:, 1:].T @ products @ basis[:, 1:])[1]
    energy = np.diag(basis.T @ products @ basis)
    return basis, np.log(np.maximum(energy, 1e-4 * np.abs(energy).max() + 1e-30))


def _groups(energies: list[Floats]) -> Array:
    """Class the coefficients by their order, and by the product of their sites' energies."""
    lowest, highest = sum(map(np.min, energies)), sum(map(np.max, energies))
    grade = (GRADES - 1) / max(highest - lowest, 1.0)
    terms = [(energy - energy.min()) * grade + GRADES * (np.arange(len(energy)) > 0) for energy in energies]
    first, second = (
        functools.reduce(np.add.outer, half, np.zeros(())).ravel().astype(np.float32)
        for half in (terms[: len(terms) // 2], terms[len(terms) // 2 :])
    )
    return (first[:, None] + second).astype(np.intp).ravel()


def _paired(matrices: list[Floats]) -> list[Floats]:
    """Two binary sites take one pass."""
    passes: list[Floats] = []
    for matrix in matrices:
        if passes and len(passes[-1]) * len(matrix) <= 4:
            matrix = np.kron(passes.pop(), matrix).astype(np.float64)
        passes.append(matrix)
    return passes


def _padded(matrix: Floats) -> Array:
    return np.ascontiguousarray(np.pad(matrix, ((0, -len(matrix) % 4), (0, 0))), np.float32)


def _transform(values: Array, first: list[Array], second: list[Array]) -> Array:
    target, spare = np.empty((2, len(values)), np.float32)
    for half in (first, second):
        outer = 1
        for matrix in half:
            shape = (outer, matrix.shape[1], -1)
            rotate(values.reshape(shape), matrix, target.reshape(shape))
            values, target, spare = target, spare, target
            outer *= matrix.shape[1]
        if half is first:
            transpose(values.reshape(outer, -1), target.reshape(-1, outer))
            values, target, spare = target, spare, target
    return values
