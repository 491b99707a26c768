"""How far fitness is from a sum over sites: the kinds of epistasis, and the roughness-to-slope ratio."""

import math
from typing import Any

import numpy as np

from plopnet import progress
from plopnet.analysis.neighbours import neighbour_chunks
from plopnet.analysis.numbers import centred, ratio, spread_ids
from plopnet.arrays import Array, Floats, Ids, Ragged, offsets_of
from plopnet.compute.additive import predict, sum_by_symbol
from plopnet.compute.parallel import map_spans, spans_by_cost
from plopnet.compute.surroundings import KINDS, classify_squares
from plopnet.landscapes.landscape import Landscape

MAX_HELD = 2**25  # neighbours in memory at once
MAX_VISITS = 2**30  # to the neighbours of neighbours
VISITS_PER_CHUNK = 5e7
PRECISION = 1e-10  # of the additive fit


def epistasis(landscape: Landscape, degree: Ids) -> dict[str, Any]:
    """The share of each kind among the squares of two changes (Poelwijk et al. 2007)."""
    visits = degree.astype(np.float64) ** 2
    budget = MAX_VISITS if degree.sum() <= MAX_HELD else MAX_HELD
    tops = spread_ids(len(landscape), math.ceil(len(landscape) * budget / max(visits.sum(), 1)))
    near = _surroundings(landscape, tops, degree)
    ranks = landscape.fitter, landscape.height, float(landscape.tolerance)
    parts = map_spans(
        "Classifying epistasis",
        lambda start, stop: classify_squares(tops[start:stop], near.offsets, near.values, *ranks),
        spans_by_cost(visits[tops], VISITS_PER_CHUNK),
    )
    counts = np.sum(parts, axis=0)
    return {
        **{
            f"{kind}_epistasis": ratio(count, counts.sum()) for kind, count in zip(KINDS, counts, strict=True)
        },
        "epistasis_squares": int(counts.sum()),
        "epistasis_sampled": len(tops) < len(landscape),
    }


def _surroundings(landscape: Landscape, tops: Ids, degree: Ids) -> Ragged:
    """A row for every point, which is filled for the tops and their neighbours."""
    wanted = np.zeros(len(landscape), bool)
    wanted[tops] = True
    if not wanted.all():
        for _, near in neighbour_chunks(landscape, "Finding squares", tops):
            wanted[near.values] = True
    ids = np.flatnonzero(wanted).astype(np.int32)
    parts = [near.values for _, near in neighbour_chunks(landscape, "Finding squares", ids)]
    return Ragged(offsets_of(degree * wanted), np.concatenate(parts))


def roughness_to_slope(landscape: Landscape) -> float | None:
    """The additive fit's root mean square error over its mean effect (Aita et al. 2001)."""
    codes, value = _codes(landscape.points), centred(landscape.height)
    counts = sum_by_symbol(codes, np.ones(len(codes)), int(codes.max()) + 1)
    parameters = np.count_nonzero(counts) - len(counts)
    if len(codes) <= parameters + 1:
        return None
    effects = _fit(codes, value, counts)
    roughness = math.sqrt(np.mean((value - predict(codes, effects)) ** 2))
    slope = sum(_gaps(site[seen > 0]) for site, seen in zip(effects, counts, strict=True)) / parameters
    return float(roughness / slope) if slope > PRECISION * value.std() else None


def _codes(points: Array) -> Array:
    """Each site's symbols as small whole numbers."""
    if points.dtype == np.uint8:
        return points
    return np.column_stack([np.unique(site, return_inverse=True)[1].astype(np.uint32) for site in points.T])


def _gaps(effects: Floats) -> float:
    """The summed effects of changing one symbol into each other, averaged over the symbol changed."""
    return 2 * float(np.sort(effects) @ np.arange(1 - len(effects), len(effects), 2)) / len(effects)


def _fit(codes: Array, value: Floats, counts: Floats) -> Floats:
    """Least squares by conjugate gradients, which needs no matrix however many sites there are."""
    from scipy.sparse.linalg import LinearOperator, cg

    scale = 1 / np.sqrt(np.maximum(counts, 1))

    def gather(values: Floats) -> Floats:
        return (scale * sum_by_symbol(codes, values, scale.shape[1])).ravel()

    def normal(effects: Floats) -> Floats:
        return gather(predict(codes, scale * effects.reshape(scale.shape)))

    operator = LinearOperator((scale.size, scale.size), normal, dtype=np.float64)
    enough = PRECISION * math.sqrt((value * value).sum())
    with progress.task("Fitting the additive model", None) as advance:
        effects, _ = cg(operator, gather(value), rtol=0, atol=enough or 1, callback=lambda _: advance(1))
    return scale * effects.reshape(scale.shape)
