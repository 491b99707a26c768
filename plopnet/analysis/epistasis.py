"""How far fitness is from a sum over sites: the kinds of epistasis, and the roughness-to-slope ratio."""

import math
from typing import Any

import numpy as np

from plopnet import progress
from plopnet.analysis.neighbours import neighbour_chunks
from plopnet.analysis.numbers import centred, ratio, spread_ids
from plopnet.arrays import Array, Floats, Ids, Offsets, Ragged, offsets_of
from plopnet.compute.additive import predict, sum_by_symbol
from plopnet.compute.codes import encode
from plopnet.compute.parallel import map_spans, spans, spans_by_cost
from plopnet.compute.squares import classify_grid
from plopnet.compute.surroundings import KINDS, classify_squares
from plopnet.landscapes.landscape import Landscape
from plopnet.landscapes.spaces.sequences import Sequences

CELLS_PER_ROW = 5  # in a thinner grid, most squares lack a corner
MAX_SQUARES = 2**33  # of a grid
MAX_HELD = 2**25  # neighbours in memory at once
MAX_VISITS = 2**27  # to the neighbours of neighbours
VISITS_PER_CHUNK = 5e7
PRECISION = 1e-10  # of the additive fit


def epistasis(landscape: Landscape, degree: Ids) -> dict[str, Any]:
    """The share of each kind among the squares of two changes (Poelwijk et al. 2007)."""
    space = landscape.space
    if isinstance(space, Sequences) and _worth_a_grid(space, len(landscape)):
        counts, sampled = _count_on_grid(landscape, space.levels), False
    else:
        counts, sampled = _count_by_search(landscape, degree)
    shares = {
        f"{kind}_epistasis": ratio(count, counts.sum()) for kind, count in zip(KINDS, counts, strict=True)
    }
    return {**shares, "epistasis_squares": int(counts.sum()), "epistasis_sampled": sampled}


def _worth_a_grid(space: Sequences, rows: int) -> bool:
    squares = space.size * int((space.levels - 1).sum()) ** 2 // 8  # at most
    return space.size <= CELLS_PER_ROW * rows and squares <= MAX_SQUARES


def _count_on_grid(landscape: Landscape, levels: Ids) -> Offsets:
    """Each site comes first in turn, and pairs with the half of the others whose rows are then longest."""
    ids = np.full(math.prod(levels.tolist()), len(landscape), np.int32)
    ids[encode(landscape.points, levels)] = np.arange(len(landscape))
    grids = [
        ids,
        *(np.append(values, values[:1] * 0)[ids] for values in (landscape.fitter, landscape.height)),
    ]
    sites, counts = [level for level in levels.tolist() if level > 1], np.zeros(len(KINDS), np.int64)

    def count(second: int, _stop: int) -> Offsets:
        shape = sites[0], math.prod(sites[1 : second + 1]), sites[second + 1], -1
        cells, fitter, height = (grid.reshape(shape) for grid in grids)
        return classify_grid(cells, fitter, height, float(landscape.tolerance))

    with progress.task("Classifying epistasis", len(sites)) as advance:
        for turn in range(len(sites)):
            partners = (len(sites) - (turn >= len(sites) / 2)) // 2
            counts += sum(map_spans("Classifying epistasis", count, spans(partners, 1)))
            grids = [grid.reshape(sites[0], -1).T.ravel() for grid in grids]
            sites = sites[1:] + sites[:1]
            advance(1)
    return counts


def _count_by_search(landscape: Landscape, degree: Ids) -> tuple[Offsets, bool]:
    """The counts, and whether they are of only some of the squares."""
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
    return np.sum(parts, axis=0), len(tops) < len(landscape)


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
