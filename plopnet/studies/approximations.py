"""How far the PLOPs of section 4's approximate walks lie from those of the exact search."""

from typing import Any

import numpy as np

from plopnet.errors import PlopnetError, unknown
from plopnet.landscapes.landscape import Landscape
from plopnet.landscapes.sample import MAX_POINTS
from plopnet.landscapes.spaces.sequences import Sequences
from plopnet.search.options import whole_number

METHODS = ("dyna", "rand", "combi")
CANDIDATES = 1000


def check(method: Any, candidates: Any) -> None:
    if method not in (None, *METHODS):
        raise unknown("approximation", str(method), METHODS)
    if candidates is not None:
        whole_number("candidates", candidates, 1, MAX_POINTS)
        if method is None:
            raise PlopnetError(
                "--candidates belongs to an approximation. Add --approximation, or leave it out."
            )


def compare(landscape: Landscape, method: str, seed: int, candidates: int = CANDIDATES) -> dict[str, float]:
    """Both sets of PLOPs are scored by walks, as an approximate search has no links to count."""
    from plopnet.analysis.peaks import score_points
    from plopnet.compute.approximate import approximate_steps, los_of_steps
    from plopnet.compute.hamming import pack

    if not isinstance(landscape.space, Sequences):
        raise PlopnetError(
            f"--approximation works on bits and sequences, not on {landscape.space}. Leave it out."
        )
    packed = pack(landscape.points, landscape.space.levels)
    steps = approximate_steps(packed, landscape.fitter, METHODS.index(method), candidates, seed)
    estimated, exact = los_of_steps(steps, landscape.fitter) > 0, score_points(landscape, "walks", seed) > 0
    return {
        "approximate_plops": int(estimated.sum()),
        "false_positives": float(np.mean(~exact[estimated])),
        "false_negatives": float(np.mean(~estimated[exact])),
        "plop_overlap": float(np.mean((estimated & exact)[estimated | exact])),
    }
