"""Landscapes whose fitness can be computed anywhere. Importing this does not import numba."""

from plopnet.landscapes.problems.arguments import Arguments
from plopnet.landscapes.problems.base import IntegerProblem, Problem
from plopnet.landscapes.problems.functions import FunctionProblem
from plopnet.landscapes.problems.sources import as_problem, parse_problem

__all__ = ["Arguments", "FunctionProblem", "IntegerProblem", "Problem", "as_problem", "parse_problem"]
