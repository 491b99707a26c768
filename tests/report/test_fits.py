import numpy as np
import pytest
from scipy import optimize, stats

from plopnet.report.fits import fit_degrees, verdict


def fit(degrees):
    return fit_degrees(*np.unique(degrees, return_counts=True))


@pytest.mark.parametrize("seed", range(3))
def test_each_law_is_recognised(seed):
    generator = np.random.default_rng(seed)
    power, exponential = fit(generator.zipf(2.3, 20_000)), fit(generator.geometric(0.1, 20_000))
    assert (verdict(power), verdict(exponential)) == ("power law", "exponential")
    assert power.exponent == pytest.approx(2.3, rel=0.03)
    assert exponential.scale == pytest.approx(-1 / np.log(0.9), rel=0.04)


def test_the_fits_and_the_test_agree_with_scipy():
    degrees = np.random.default_rng(0).lognormal(2, 0.9, 300).astype(int) + 1
    fits = fit(degrees)
    tail = degrees[degrees >= fits.least]
    assert fits.least == np.quantile(degrees, 0.5, method="lower")

    def by_power(exponent):
        return stats.zipf.logpmf(tail, exponent) - stats.zipf.logsf(fits.least - 1, exponent)

    best = optimize.minimize_scalar(lambda exponent: -by_power(exponent).sum(), bounds=(1.1, 8)).x
    gains = by_power(best) - stats.geom.logpmf(tail - fits.least + 1, 1 / (tail - fits.least + 1).mean())
    assert fits.exponent == pytest.approx(best, rel=1e-4)
    assert fits.ratio == pytest.approx(gains.sum(), rel=1e-4)
    score = gains.sum() / (gains.std() * np.sqrt(len(tail)))
    assert fits.p_value == pytest.approx(2 * stats.norm.sf(abs(score)), rel=1e-3)


def test_a_nearly_complete_graph_is_fitted_without_underflow():
    fits = fit(5000 + np.random.default_rng(0).geometric(0.3, 1000))
    assert fits.exponent == pytest.approx(5000 * -np.log(0.7), rel=0.15)


def test_no_law_is_claimed_without_grounds():
    assert (
        verdict(fit([1, 2, 3, 4, 5, 6])) == verdict(fit([7] * 100)) == verdict(fit([])) == "too few to tell"
    )
    assert verdict(fit([10] * 60 + [11] * 5 + [500] * 40)) == "neither fits"
