"""Generated landscapes with ties, gaps and several global optima."""

import numpy as np
from hypothesis import strategies as st

from plopnet.landscapes.sample import Sample
from plopnet.landscapes.spaces.sequences import Sequences

SHAPES = [
    (2,),
    (2,) * 4,
    (2,) * 7,
    (2,) * 9,
    (3, 1, 4, 2),
    (5, 5, 5),
    (20, 20),
    (2,) * 70,
    (2,) * 150,
    (6,) * 66,
]


def sample_of(levels, count, values, seed, minimize=False):
    """Long points are mutants of one another, so that they too have neighbours and tied distances."""
    generator = np.random.default_rng(seed)
    space = Sequences(tuple("ACDEFGHIKLMNPQRSTVWY"[:level] for level in levels))
    points = space.random(generator, count)
    points *= generator.random(points.shape) < 9 / len(levels) ** generator.uniform(1, 1.4)
    points = generator.permutation(np.unique(points, axis=0))
    return Sample(space, points, generator.integers(values, size=len(points)) / 4, minimize)


samples = st.builds(
    sample_of,
    st.sampled_from(SHAPES),
    st.sampled_from([1, 2, 5, 20, 60, 150]),
    st.sampled_from([1, 2, 5, 30, 10**6]),
    st.integers(0, 2**32),
    st.booleans(),
)
tolerances = st.sampled_from([0, 0, 0.25, 1])
