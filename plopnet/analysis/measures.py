"""The standard measures of a landscape, as far as they apply to its space."""

import math
from typing import Any

import numpy as np

from plopnet.analysis.ascent import Ascent
from plopnet.analysis.distances import dispersion, fitness_distance, nearest_better
from plopnet.analysis.epistasis import epistasis, roughness_to_slope
from plopnet.analysis.numbers import centred, pearson, ratio, spearman
from plopnet.arrays import Floats, Ids
from plopnet.compute.surroundings import NO_WAY, Survey
from plopnet.landscapes.landscape import Landscape

SITE_SPACES = ("sequences", "mutations", "mixed")  # whose sites can change independently


def measures(landscape: Landscape) -> dict[str, Any]:
    """JSON values by name. One that applies to the space but that this sample cannot give is None."""
    ascent = Ascent(landscape)
    found = fitness_distance(landscape) | _basins(ascent)
    if landscape.space.discrete:
        found |= _accessibility(ascent.survey) | _ruggedness(landscape, ascent.survey)
    else:
        found |= nearest_better(landscape)
    if landscape.space.discrete and landscape.space.kind in SITE_SPACES:
        found["roughness_to_slope"] = roughness_to_slope(landscape)
        found |= epistasis(landscape, ascent.survey.degree)
    return found | dispersion(landscape)


def _basins(ascent: Ascent) -> dict[str, Any]:
    landscape, optima = ascent.landscape, ascent.ends
    return {
        "local_optima": len(optima),
        "local_optima_share": len(optima) / len(landscape),
        "global_basin_share": ratio(ascent.sizes[landscape.fitter[optima] == 0].sum(), len(landscape)),
        "basin_fitness_correlation": spearman(landscape.height[optima], ascent.sizes),
    }


def _accessibility(survey: Survey) -> dict[str, Any]:
    hops = survey.hops[survey.hops < NO_WAY]
    return {"accessibility": len(hops) / len(survey.hops), "accessible_path_length": float(hops.mean())}


def _ruggedness(landscape: Landscape, survey: Survey) -> dict[str, Any]:
    joined = survey.degree > 0
    value, around, degree = centred(landscape.height)[joined], survey.around[joined], survey.degree[joined]
    lag_one = _autocorrelation(value, around, degree) if len(value) and np.ptp(value) else None
    return {
        "mean_neighbours": float(survey.degree.mean()),
        "autocorrelation": lag_one,
        "correlation_length": -1 / math.log(lag_one) if lag_one is not None and 0 < lag_one < 1 else None,
        "neighbour_fitness_correlation": None if lag_one is None else _likeness(value, around / degree),
        "neutrality": ratio(survey.neutral.sum(), survey.degree.sum()),
    }


def _autocorrelation(value: Floats, around: Floats, degree: Ids) -> float | None:
    """At lag 1 of an endless random walk, which takes every move equally often (Weinberger 1990)."""
    mean = (value * degree).sum() / degree.sum()
    return ratio(((value - mean) * (around - mean * degree)).sum(), ((value - mean) ** 2 * degree).sum())


def _likeness(value: Floats, nearby: Floats) -> float | None:
    """Means that differ only by rounding correlate with nothing."""
    return pearson(value, nearby) if np.ptp(nearby) > 1e-9 * np.ptp(value) else None
