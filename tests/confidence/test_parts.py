import functools
import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import optimize, special

from plopnet.analysis.confidence import basis as bases
from plopnet.analysis.confidence import odds, pairs
from plopnet.analysis.confidence.basis import GRADES, Basis
from plopnet.analysis.confidence.interactions import Interactions, Prior
from plopnet.landscapes.spaces.sequences import Sequences
from tests.analysis.landscapes import is_fitter, landscapes, neighbours

GRIDS = st.sampled_from([[2], [7], [2] * 7, [3, 2, 4, 3], [20, 2, 5], [2, 17]])


@settings(max_examples=30)
@given(GRIDS, st.integers(0, 99), st.sampled_from([50, 2**18]))
def test_filling_in_equals_a_dense_gaussian_process(levels, seed, strip):
    generator, size = np.random.default_rng(seed), math.prod(levels)
    values = generator.normal(size=size).astype(np.float32)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bases, "STRIP_PRODUCTS", strip)
        patch.setattr(bases, "_strip_length", bases._strip_length.__wrapped__)
        basis, coefficients = Basis.learn(values, levels)
        dense = functools.reduce(np.kron, basis.passes).astype(float)
        assert dense.T @ dense == pytest.approx(np.eye(size), abs=1e-5)
        assert coefficients == pytest.approx(values @ dense, abs=1e-4)
        assert (basis.groups // GRADES == np.count_nonzero(np.indices(levels), axis=0).ravel()).all()

        variances = generator.uniform(0.2, 2, basis.groups.max() + 1)
        covariance = dense * variances[basis.groups] @ dense.T
        known, free = np.array_split(generator.permutation(size), 2)
        expected = covariance[free][:, known] @ np.linalg.solve(covariance[known][:, known], values[known])
        Prior.of(basis, variances).fill(values, free, 1e-5)
    assert values[free] == pytest.approx(expected, abs=1e-3)


def test_a_small_table_predicts_hidden_rows_without_their_values():
    space, generator = Sequences(("ABCDE",) * 3), np.random.default_rng(0)
    points, scores = space.enumerate(0, 125)[generator.permutation(125)[:80]], generator.normal(size=80)
    hidden = np.arange(10)
    before = Interactions(space.levels, points, scores).hidden(hidden)
    scores[hidden] += 5
    assert (Interactions(space.levels, points, scores).hidden(hidden) == before).all()


@given(landscapes())
def test_open_pairs_equal_a_slow_listing(landscape):
    measured = {tuple(point): id for id, point in enumerate(landscape.points.tolist())}

    def moves(point):
        return map(tuple, landscape.space.moves(np.array(point, np.uint8)).tolist())

    expected = {
        (peak, rival): sorted(measured[other] for other in moves(rival) if other in measured)
        for peak in landscape.local_optima
        for rival in moves(landscape.points[peak])
        if rival not in measured
    }
    assume(expected)
    found = pairs.open_pairs(landscape, landscape.local_optima)
    assert len(found.peaks) == len(expected)
    for peak, rival in zip(found.peaks, found.rivals, strict=True):
        assert sorted(found.near[rival]) == expected[peak, tuple(found.points[rival])]


@given(landscapes())
def test_a_decided_pair_is_a_point_that_only_its_rival_could_beat(landscape):
    assume(landscape.fitter[-1])
    near, found = neighbours(landscape), pairs.decided_pairs(landscape, 0)
    for peak, rival, stands in zip(found.peaks, found.ids[found.rivals], found.stands, strict=True):
        assert rival in near[peak]
        assert [other for other in near[peak] if is_fitter(landscape, other, peak)] == [rival] * (not stands)


@pytest.mark.parametrize("noise", [0, 1])
def test_the_weights_minimise_the_penalised_loss(noise):
    generator, prior = np.random.default_rng(0), np.array([1.0, 0, -2])
    features = generator.normal(0, 5, (3, 200))
    outcomes = features[1] + noise * generator.logistic(size=200) > 0

    def loss(weights):
        likelihood = special.log_expit(np.where(outcomes, 1, -1) * (weights @ features)).sum()
        return odds.PRIOR_STRENGTH / 2 * ((weights - prior) ** 2).sum() - likelihood

    assert odds.fit_weights(features, outcomes, prior) == pytest.approx(
        optimize.minimize(loss, prior).x, abs=5e-3
    )
