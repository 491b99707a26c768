"""Refusing work that cannot fit, before its long part begins."""

import os
from typing import TYPE_CHECKING

import numpy as np

from plopnet.errors import PlopnetError
from plopnet.landscapes.landscape import Landscape
from plopnet.landscapes.spaces import Space
from plopnet.runs.options import Options

if TYPE_CHECKING:
    from plopnet.compute.basins import Walker

MAX_OVERLAP_EDGES = 200_000_000
MAX_STEPS = 4_000_000_000  # walks are addressed in 32 bits
GB = 1e9

PILOT_POINTS = 256
FEW_POINTS = 20_000  # even a link between every two of them fits

# Peak bytes. A point's are measured, on NK(24, 4) and NK(28, 4); the rest add up the arrays held.
BYTES_PER_POINT = 300
BYTES_PER_STREAMED_POINT = 14
BYTES_PER_LINK = 8
BYTES_PER_STEP = 8
BYTES_PER_VISIT = 12
BYTES_PER_EDGE = 20
BYTES_PER_OPTIMUM = 1000


def check_sample_fits(space: Space, options: Options, alone: bool) -> None:
    sampling = options.sampling
    count = (space.size if sampling.sample == "all" else sampling.size or sampling.max_size) or 0
    count = min(count, space.size or count, sampling.budget or count)
    if count <= 2**40:  # anything larger is the sampler's to refuse
        remedy = "Sample fewer with --size" + ("." if alone else ", or use `plopnet plops` for PLOPs alone.")
        check_memory(count * BYTES_PER_POINT / (2 if alone else 1), f"Analysing {count:,} points", remedy)


def check_links_fit(landscape: Landscape) -> None:
    """On a wide plateau a point can have thousands of equally near fitter points."""
    if len(landscape) > FEW_POINTS and landscape.space.discrete:
        stride = len(landscape) // PILOT_POINTS
        limits = np.zeros(len(landscape), np.int32)
        limits[stride // 2 :: stride] = landscape.fitter[stride // 2 :: stride]
        links = stride * len(landscape.index.links(limits).targets.values)
        check_memory(links * BYTES_PER_LINK, f"Finding about {links:,} links", "Analyse fewer points.")


def check_walks_fit(walker: "Walker") -> None:
    steps = walker.expected_steps
    remedy = "Use `plopnet plops` for the PLOPs alone, or analyse fewer points."
    if steps > MAX_STEPS:
        raise PlopnetError(
            f"The walks would take about {steps:,} steps, over the limit of {MAX_STEPS:,}. {remedy}"
        )
    check_memory(
        steps * BYTES_PER_STEP + walker.expected_visits * BYTES_PER_VISIT, f"Walking {steps:,} steps", remedy
    )


def check_overlap_fits(edges: int) -> None:
    remedy = "Use --overlap on-walk or --overlap none."
    if edges > MAX_OVERLAP_EDGES:
        raise PlopnetError(
            f"The overlap network would have about {edges:,} edges, "
            f"over the limit of {MAX_OVERLAP_EDGES:,}. {remedy}"
        )
    check_memory(edges * BYTES_PER_EDGE, f"An overlap network of about {edges:,} edges", remedy)


def check_memory(needed: float, work: str, remedy: str) -> None:
    free = _stated_memory()
    if free is None and needed > 0.2 * GB:  # small jobs do not pay for importing psutil
        import psutil

        free = psutil.virtual_memory().available
    if free is not None and needed > free:
        raise PlopnetError(
            f"{work} needs about {needed / GB:,.1f} GB of memory, and {free / GB:,.1f} GB is free. {remedy}"
        )


def _stated_memory() -> float | None:
    setting = os.environ.get("PLOPNET_MEMORY_GB")
    try:
        return float(setting) * GB if setting else None
    except ValueError:
        raise PlopnetError(f"PLOPNET_MEMORY_GB is {setting!r}. Set it to a number, or unset it.") from None
