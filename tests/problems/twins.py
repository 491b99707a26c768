"""Slow, plain versions of the problems' kernels."""

import math
from fractions import Fraction

import numpy as np

from plopnet.compute.movesets import SHIFT, SWAP

WORD = 2**64


def random_word(key, counter):
    word = (int(key) + (counter + 1) * 0x9E3779B97F4A7C15) % WORD
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % WORD
    word = (word ^ word >> 27) * 0x94D049BB133111EB % WORD
    return word ^ word >> 31


def nk(problem, point):
    keys, inputs, weights = problem.data[:3]
    patterns = [sum(map(int, weights[site][point[inputs[site]] == 1])) for site in range(len(point))]
    return float(
        Fraction(sum(random_word(*pair) >> 24 for pair in zip(keys, patterns, strict=True)), len(point) << 40)
    )


def hiff(bits, continuous):
    if len(bits) == 1:
        return 0
    left, right = np.split(bits, 2)
    p, q = (Fraction(int(half.sum()), len(half)) if continuous else int(half[0]) for half in (left, right))
    return p * q + (1 - p) * (1 - q) + hiff(left, continuous) + hiff(right, continuous)


def moved(point, moves, move):
    point, (first, second) = point.copy(), moves.pairs[move].tolist()
    if moves.kind == SHIFT:
        point[first] = (int(point[first]) + second) % int(moves.levels[first])
    elif moves.kind == SWAP:
        point[[first, second]] = point[[second, first]]
    else:
        point[first : second + 1] = point[first : second + 1][::-1].copy()
    return point


def wang_landau(problem, point, key, width, log_factor, steps):
    """The distinct points visited in order, and per step the walker's bin and the bin that it was offered."""

    def visit(point):
        canonical = problem.space.canonical(point[None])
        return tuple(canonical[0].tolist()), math.floor(problem.evaluate(canonical)[0] / width)

    first, here = visit(point)
    seen, offers, log_density = [first], [], {}
    for step in range(steps):
        candidate = moved(point, problem.moves, (random_word(key, 2 * step) >> 32) * problem.move_count >> 32)
        name, there = visit(candidate)
        offers.append((here, there))
        odds = log_density.get(here, 0.0) - log_density.get(there, 0.0)
        if (random_word(key, 2 * step + 1) >> 11) / 2**53 < math.exp(min(odds, 0)):
            point, here = candidate, there
            seen.append(name)
        log_density[here] = log_density.get(here, 0.0) + log_factor
    return list(dict.fromkeys(seen)), offers
