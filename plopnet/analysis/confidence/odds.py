"""Logistic regression with a prior, for the chance that a peak stands against one neighbour."""

import numpy as np

from plopnet.arrays import Array, Floats

PRIOR_STRENGTH = 1.0
MAX_STEPS = 50


def log_chances(features: Floats, weights: Floats) -> Floats:
    return -np.logaddexp(0, -np.einsum("fp,f->p", features, weights))


def fit_weights(features: Floats, outcomes: Array, prior: Floats) -> Floats:
    """Newton's method, for features given one per row. With few outcomes the weights stay near the prior."""
    signed = features * np.where(outcomes, 1.0, -1.0)

    def loss(weights: Floats) -> float:
        return PRIOR_STRENGTH / 2 * np.square(weights - prior).sum() - log_chances(signed, weights).sum()

    weights, least = prior, loss(prior)
    for _ in range(MAX_STEPS):
        wrong = -np.expm1(log_chances(signed, weights))
        slope = np.einsum("fp,p->f", signed, wrong) - PRIOR_STRENGTH * (weights - prior)
        curvature = np.einsum("fp,gp->fg", signed * (wrong * (1 - wrong)), signed)
        step = np.linalg.solve(curvature + PRIOR_STRENGTH * np.eye(len(prior)), slope)
        if (step * slope).sum() < 1e-6:
            break
        while (reached := loss(weights + step)) > least:
            step /= 2
        weights, least = weights + step, reached
    return weights
