"""Changing the basis of values on a grid, one axis at a time, and the steps of conjugate gradients."""

import numpy as np

from plopnet.arrays import Array
from plopnet.compute.jit import fast_kernel, kernel

STRIP = 512  # so many values of each level stay in the nearest cache
TILE = 16


@fast_kernel
def rotate(source: Array, basis: Array, target: Array) -> None:
    """target[o, k, i] = Σ source[o, j, i] · basis[j, k], where basis is padded to a multiple of 4 rows."""
    outer, levels, inner = source.shape
    last = levels - 1
    for block in range(outer):
        for start in range(0, inner, STRIP):
            stop = min(start + STRIP, inner)
            for k in range(levels):
                for j in range(0, levels, 4):
                    j1, j2, j3 = min(j + 1, last), min(j + 2, last), min(j + 3, last)
                    w0, w1, w2, w3 = basis[j, k], basis[j + 1, k], basis[j + 2, k], basis[j + 3, k]
                    for i in range(np.uint64(start), np.uint64(stop)):
                        total = target[block, k, i] if j else np.float32(0)
                        total += w0 * source[block, j, i] + w1 * source[block, j1, i]
                        target[block, k, i] = total + w2 * source[block, j2, i] + w3 * source[block, j3, i]


@kernel
def transpose(source: Array, target: Array) -> None:
    rows, columns = source.shape
    for start in range(0, rows, TILE):
        for column in range(np.uint64(columns)):
            for row in range(np.uint64(start), np.uint64(min(start + TILE, rows))):
                target[column, row] = source[row, column]


@fast_kernel
def descend(
    values: Array, free: Array, residual: Array, direction: Array, image: Array, norm: float
) -> float:
    """One step over the cells where `free` is 1. Takes and returns the residual's squared norm."""
    curvature = 0.0
    for cell in range(len(values)):
        curvature += direction[cell] * image[cell]
    step, left = np.float32(norm / curvature), 0.0
    for cell in range(len(values)):
        values[cell] += step * direction[cell]
        residual[cell] -= step * image[cell] * free[cell]
        left += residual[cell] * residual[cell]
    carried = np.float32(left / norm)
    for cell in range(len(values)):
        direction[cell] = residual[cell] + carried * direction[cell]
    return left


@fast_kernel
def symbol_products(values: Array) -> Array:
    """products[j, k] = Σ values[o, j, i] · values[o, k, i]."""
    outer, levels, inner = values.shape
    products = np.zeros((levels, levels))
    for block in range(outer):
        for j in range(levels):
            for k in range(j + 1):
                total = np.float32(0)
                for i in range(np.uint64(inner)):
                    total += values[block, j, i] * values[block, k, i]
                products[j, k] += total
                products[k, j] = products[j, k]
    return products
