"""One function per figure. Each takes a run, or its name, and returns a matplotlib figure."""

from plopnet.report.figures.basins import basin_sizes, reach, step_sizes
from plopnet.report.figures.comparison import compare_degrees, compare_peaks, compare_reach
from plopnet.report.figures.network import temperature_network
from plopnet.report.figures.sample import contour_map, sampler_trace
from plopnet.report.figures.structure import degree_distributions, small_world
from plopnet.report.figures.trees import barrier_tree

__all__ = [
    "barrier_tree",
    "basin_sizes",
    "compare_degrees",
    "compare_peaks",
    "compare_reach",
    "contour_map",
    "degree_distributions",
    "reach",
    "sampler_trace",
    "small_world",
    "step_sizes",
    "temperature_network",
]
