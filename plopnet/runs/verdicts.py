"""Which PLOPs to believe: checked where the function can be evaluated, estimated where it cannot."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from plopnet.analysis.peaks import Peaks
from plopnet.arrays import Floats, Ids
from plopnet.landscapes.landscape import Landscape
from plopnet.landscapes.sample import Sample
from plopnet.runs.options import Options


@dataclass(frozen=True)
class Verdict:
    plef: Floats
    confidence: Floats | None
    method: str
    evaluations: int = 0
    tables: dict[str, pa.Table] = field(default_factory=dict)


def judge(landscape: Landscape, sample: Sample, plops: Ids, peaks: Peaks, options: Options) -> Verdict:
    if not landscape.space.discrete:
        return Verdict(peaks.plef, None, "none: real-valued points have no one-move neighbours")
    if landscape.complete:
        return Verdict(peaks.plef, 1.0 * peaks.local_optimum, "certain: every point of the space is known")
    if not options.confidence:
        return Verdict(peaks.plef, None, "none: not asked for")
    if problem := sample.problem:
        cost = len(plops) * problem.move_count
        if sample.facts.get("evaluations", 0) + cost <= (options.sampling.budget or np.inf):
            plef = problem.plef(landscape.points[plops], landscape.fitness[plops], landscape.tolerance)
            return Verdict(plef, 1.0 * (plef == 1), "certain: every PLOP's neighbours were evaluated", cost)
    from plopnet.analysis.confidence import estimate_confidence

    estimate = estimate_confidence(landscape, plops, options.seed)
    return Verdict(peaks.plef, estimate.values, estimate.method, tables={"to-measure": estimate.to_measure})
