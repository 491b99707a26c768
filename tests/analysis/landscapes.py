"""Small landscapes for the tests of trees and measures, and their neighbours found the slow way."""

import itertools

import numpy as np
from hypothesis import strategies as st

from plopnet.landscapes.landscape import Landscape
from plopnet.landscapes.sample import Sample
from plopnet.landscapes.spaces.sequences import Sequences
from plopnet.landscapes.spaces.vectors import Vectors


def strings(fitness, minimize=False, tolerance=0.0):
    space = Sequences(tuple("".join(sorted(set(site))) for site in zip(*fitness, strict=True)))
    points = np.array([space.parse(text) for text in fitness])
    return Landscape.rank(Sample(space, points, np.array(list(fitness.values()), float), minimize), tolerance)


def vectors(points, fitness, minimize=False):
    return Landscape.rank(Sample(Vectors.cube(points.shape[1], -9, 9), points, fitness, minimize))


@st.composite
def landscapes(draw):
    """With plateaus, gaps, several global optima and a tolerance. Whole values keep the comparisons exact."""
    levels = draw(st.sampled_from([(2,) * 6, (3, 2, 4, 3), (5, 5), (2, 2, 2), (2,) * 7]))
    generator = np.random.default_rng(draw(st.integers(0, 10**6)))
    texts = ["".join(point) for point in itertools.product(*("ABCDE"[:count] for count in levels))]
    kept = generator.permutation(texts)[
        : max(1, int(len(texts) * draw(st.sampled_from([1, 0.7, 0.4, 0.15]))))
    ]
    values = generator.integers(0, draw(st.sampled_from([12, 4, 1000, 2, 1])), len(kept))
    return strings(
        dict(zip(kept, values, strict=True)), draw(st.booleans()), draw(st.sampled_from([0, 0, 1]))
    )


def hamming(landscape):
    return (landscape.points[:, None] != landscape.points[None]).sum(axis=2)


def neighbours(landscape):
    return [np.flatnonzero(row == 1).tolist() for row in hamming(landscape)]


def is_fitter(landscape, point, than):
    return landscape.height[point] - landscape.height[than] > landscape.tolerance
