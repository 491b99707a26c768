"""Where the good points lie: fitness-distance correlation, dispersion, nearest-better features."""

from typing import Any

import numpy as np

from plopnet import progress
from plopnet.analysis.numbers import pearson, ratio, scaled, spearman, spread_ids
from plopnet.arrays import Floats
from plopnet.compute.additive import sum_by_symbol
from plopnet.landscapes.landscape import Landscape
from plopnet.landscapes.spaces.sequences import Sequences

PERCENTS = (2, 5, 10, 25)
MAX_COMPARED = 2000  # points whose distances to each other are averaged
MAX_COMPARISONS = 4e8  # of single coordinates, which matters for long points
NEAREST_BETTER = ("sd_ratio", "mean_ratio", "correlation", "ratio_cv", "fitness_correlation")


def fitness_distance(landscape: Landscape) -> dict[str, Any]:
    """Correlation with the distance to the nearest global optimum (Jones and Forrest 1995)."""
    optima = np.count_nonzero(landscape.fitter == 0)
    distance = landscape.index.links(np.where(landscape.fitter, optima, 0).astype(np.int32)).out_step
    return {"fdc": pearson(landscape.height, distance), "fdc_spearman": spearman(landscape.height, distance)}


def dispersion(landscape: Landscape) -> dict[str, Any]:
    """The mean distance among the best points against that among all (Lunacek and Whitley 2006)."""
    most = min(MAX_COMPARED, int((MAX_COMPARISONS / landscape.points.shape[1]) ** 0.5))
    if isinstance(landscape.space, Sequences):
        most = len(landscape)
    overall = _mean_distance(landscape, len(landscape), most)
    ratios, differences = {}, {}
    for percent in PERCENTS:
        cut = landscape.height[(len(landscape) - 1) * percent // 100]
        best = _mean_distance(landscape, int(np.count_nonzero(landscape.height >= cut)), most)
        ratios[f"dispersion_ratio_{percent:02}"] = best / overall if best else None
        differences[f"dispersion_difference_{percent:02}"] = best - overall if best else None
    return {**ratios, **differences, "dispersion_sampled": len(landscape) > most}


def _mean_distance(landscape: Landscape, best: int, most: int) -> float:
    """Among the `best` points, or `most` of them; 0 for a single point."""
    if best < 2:
        return 0.0
    if isinstance(landscape.space, Sequences):  # how often each symbol occurs tells how many pairs differ
        counts = sum_by_symbol(landscape.points[:best], np.ones(best), int(landscape.space.levels.max()))
        return float((counts * (best - counts)).sum() / (best * (best - 1)))
    ids = spread_ids(best, most)
    index, total = landscape.space.index(landscape.points[ids]), 0.0
    with progress.task("Measuring dispersion", len(ids)) as advance:
        for origin in range(len(ids)):
            total += float((index.distances(origin) / (len(ids) * (len(ids) - 1))).sum())
            advance(1)
    return total


def nearest_better(landscape: Landscape) -> dict[str, Any]:
    """Each point's nearest neighbour against its nearest fitter point (Kerschke et al. 2015)."""
    count, links = len(landscape), landscape.links
    if count < 2:
        return {f"nbc_{name}": None for name in NEAREST_BETTER}
    nearest = landscape.index.links(np.full(count, count, np.int32)).out_step
    near, better = scaled(np.stack([nearest, np.where(landscape.fitter, links.out_step, nearest)]))
    shares = 1 / links.targets.lengths[links.targets.rows]  # tied targets share a point
    followers = np.bincount(links.targets.values, shares, count)
    ratios = near / better
    values = (
        ratio(_spread(near), _spread(better)),
        ratio(near.mean(), better.mean()),
        pearson(near, better) if _spread(near) else None,
        ratio(ratios.std(ddof=1), ratios.mean()),
        pearson(followers, -landscape.height),
    )
    return {f"nbc_{name}": value for name, value in zip(NEAREST_BETTER, values, strict=True)}


def _spread(distances: Floats) -> float:
    """The standard deviation, or 0 where the distances differ only by rounding, as on a grid."""
    spread = float(distances.std())
    return spread if spread > 1e-9 * distances.mean() else 0.0
