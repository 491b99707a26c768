"""Optimisers, and how often they succeed. Importing this does not import numba."""

from plopnet.search.api import minimize, summarise_trials, trials
from plopnet.search.options import OPTIMIZERS, SearchOptions

__all__ = ["OPTIMIZERS", "SearchOptions", "minimize", "summarise_trials", "trials"]
