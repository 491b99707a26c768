"""An orthonormal basis for functions on a grid: main effects, then interactions of every order."""

import functools
import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from plopnet.arrays import Array, Floats

GRADES = 24  # how many classes of expected size the interactions of one order fall into
PASS_LEVELS = 16  # sites with few symbols share a pass, up to so many combinations
STRIP_PRODUCTS = 2**18  # a matrix product of this size stays in the cache, and BLAS gives it one thread


@dataclass(frozen=True)
class Basis:
    """The product of one basis per site, each starting with the constant."""

    passes: list[Array]  # the matrix of one site, or of a few
    groups: Array  # per coefficient: its order · GRADES + its grade

    @classmethod
    def learn(cls, values: Array, levels: list[int], measured: float = 1.0) -> tuple[Self, Array]:
        """Give each site the contrasts along which the values vary most, so that alike symbols go together.

        `measured` is the share of cells that hold a value; the rest hold 0. Also returns the coefficients.
        """
        passes, energies = [], []
        for sites in _bundles(levels):
            strips = _strips(values, math.prod(sites))
            products = (strips.mT @ strips).sum(axis=0, dtype=np.float64)
            found = [_contrasts(_of_site(products, sites, site), measured) for site in range(len(sites))]
            matrices: list[Array] = [matrix for matrix, _ in found]
            passes.append(functools.reduce(np.kron, matrices).astype(np.float32))
            energies += [energy for _, energy in found]
            values = (strips @ passes[-1]).ravel()
        return cls(passes, _groups(energies)), values

    def weigh(self, values: Array, weights: Array, spare: Array) -> Array:
        """Multiply each of the values' coefficients by its weight. The result is a row of `spare`."""
        inverses = [matrix.T.copy() for matrix in self.passes]
        for step, matrix in enumerate(self.passes + inverses):
            if step == len(inverses):
                values *= weights
            strips, values = _strips(values, len(matrix)), spare[step % 2]
            np.matmul(strips, matrix, out=values.reshape(strips.shape))
        return values


def _strips(values: Array, count: int) -> Array:
    """A stack of matrices with a column per symbol of the first site, which a pass thus moves to the end."""
    return values.reshape(count, -1, _strip_length(len(values) // count, count)).transpose(1, 2, 0)


@functools.cache
def _strip_length(rest: int, count: int) -> int:
    longest = min(rest, max(STRIP_PRODUCTS // count**2, 1))
    return next(length for length in range(longest, 0, -1) if rest % length == 0)


def _bundles(levels: list[int]) -> list[list[int]]:
    bundles = [levels[:1]]
    for count in levels[1:]:
        if math.prod(bundles[-1]) * count > PASS_LEVELS:
            bundles.append([])
        bundles[-1].append(count)
    return bundles


def _of_site(products: Floats, sites: list[int], site: int) -> Floats:
    """From the products between a bundle's combinations, those between one site's symbols."""
    shape = math.prod(sites[:site]), sites[site], math.prod(sites[site + 1 :])
    return np.einsum("aibajb->ij", products.reshape(shape + shape))


def _contrasts(products: Floats, measured: float) -> tuple[Floats, Floats]:
    """A site's basis, and the logarithm of the energy along each of its vectors."""
    products = products * (1 - (1 - measured) * np.eye(len(products)))  # a cell always pairs with itself
    basis = _helmert(len(products)).copy()
    if len(products) > 2:
        basis[:, 1:] = basis[:, 1:] @ np.linalg.eigh(basis[:, 1:].T @ products @ basis[:, 1:])[1]
    energy = (basis * (products @ basis)).sum(axis=0)
    return basis, np.log(np.maximum(energy, 1e-4 * np.abs(energy).max() + 1e-30))


@functools.cache
def _helmert(count: int) -> Floats:
    return np.linalg.qr(np.column_stack([np.ones(count), np.eye(count)[:, :-1]]))[0]


def _groups(energies: list[Floats]) -> Array:
    """Class the coefficients by their order, and by the product of their sites' energies."""
    grade = (GRADES - 1) / max(sum(map(np.ptp, energies)), 1.0)
    terms = [(energy - energy.min()) * grade + GRADES * (np.arange(len(energy)) > 0) for energy in energies]
    first, second = (
        functools.reduce(np.add.outer, half, np.zeros(())).ravel().astype(np.float32)
        for half in (terms[: len(terms) // 2], terms[len(terms) // 2 :])
    )
    return (first[:, None] + second).astype(np.intp).ravel()
