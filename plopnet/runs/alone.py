"""`plops`: a landscape's PLOPs without its walks, which is most of the time and the memory saved."""

from typing import Any

import numpy as np
import pyarrow as pa

from plopnet.analysis.peaks import score_points
from plopnet.analysis.whole_space import Cube
from plopnet.arrays import Floats
from plopnet.arrow import table_of
from plopnet.compute.codes import decode
from plopnet.errors import PlopnetError
from plopnet.landscapes.landscape import Landscape
from plopnet.landscapes.problems import Problem
from plopnet.landscapes.samplers import SamplingOptions
from plopnet.landscapes.spaces.sequences import Sequences
from plopnet.runs import limits
from plopnet.runs.build import plop_columns
from plopnet.runs.options import Options
from plopnet.runs.sources import Source

STREAMED_BITS = 23  # from here on, a whole space of bit strings is held as one number per point
MAX_BITS = 32


def plops(source: Any, **options: Any) -> pa.Table:
    """The PLOPs alone, fittest first: point, fitness, rank, los and out_step. Takes what `analyze` takes."""
    chosen = Options.of(options)
    origin = Source(source, chosen, alone=True)
    if origin.problem and _streamed(origin.problem, chosen):
        landscape, los, out_step = _local_optima(origin.problem, chosen.tolerance)
    else:
        landscape = origin.landscape
        limits.check_links_fit(landscape)
        los, out_step = score_points(landscape, chosen.score, chosen.seed), landscape.links.out_step
    found = np.flatnonzero(los > 0).astype(np.int32)
    return table_of(**plop_columns(landscape, found, los, out_step))


def _streamed(problem: Problem, options: Options) -> bool:
    space = problem.space
    if options.score != "links" or options.sampling != SamplingOptions("all"):
        return False
    return isinstance(space, Sequences) and set(space.levels) == {2} and len(space.levels) >= STREAMED_BITS


def _local_optima(problem: Problem, tolerance: float) -> tuple[Landscape, Floats, Floats]:
    """A whole space's local optima as a landscape of their own, with the los and the out-step of each."""
    size, remedy = problem.space.size or 0, "Leave --sample out, and set --size."
    if size > 2**MAX_BITS:
        raise PlopnetError(f"{problem.space} is more than the {MAX_BITS} that can be enumerated. {remedy}")
    limits.check_memory(limits.BYTES_PER_STREAMED_POINT * size, f"Enumerating {size:,} points", remedy)
    cube = Cube.evaluate(problem, tolerance)
    codes = cube.local_optima()
    limits.check_memory(len(codes) * limits.BYTES_PER_OPTIMUM, f"Scoring {len(codes):,} local optima", remedy)
    los, out_step = cube.score(codes)
    order = np.argsort(-cube.height[codes], kind="stable")
    fitness = cube.height[codes[order]] * (-1 if problem.minimize else 1)
    points = decode(codes[order], np.full(len(cube.bits), 2, np.int32))
    return Landscape(problem.space, points, fitness, problem.minimize, tolerance), los[order], out_step[order]
