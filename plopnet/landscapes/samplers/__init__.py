"""Choosing which points of a problem to analyse."""

from plopnet.landscapes.samplers.draw import draw_sample
from plopnet.landscapes.samplers.options import SamplingOptions

__all__ = ["SamplingOptions", "draw_sample"]
