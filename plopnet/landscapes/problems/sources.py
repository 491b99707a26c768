"""Telling a problem from a path, and finding the code that builds it."""

import copy
import difflib
import importlib
import re
from typing import Any

from plopnet.errors import PlopnetError, unknown
from plopnet.landscapes.problems.arguments import Arguments, is_file
from plopnet.landscapes.problems.base import Problem
from plopnet.landscapes.problems.domains import EXAMPLES, as_space
from plopnet.landscapes.problems.functions import FunctionProblem, load_function

# Per name: what builds the problem from its Arguments, imported on first use; and an example of them.
PROBLEMS = {
    "nk": ("nk.NK", "n=16,k=8,seed=1"),
    "hiff-c": ("hiff.Hiff", "n=16"),
    "hiff-m": ("hiff.Hiff", "n=16"),
    "sphere": ("real.build", "dim=2"),
    "rastrigin": ("real.build", "dim=2"),
    "double-sphere": ("real.build", "dim=30,d=1,s=0.7"),
    "double-rastrigin": ("real.build", "dim=30,d=1,s=0.7"),
    "maxsat": ("instances.maxsat", "FILE"),
    "maxcut": ("instances.maxcut", "FILE"),
    "qubo": ("instances.qubo", "FILE"),
    "tsp": ("instances.tsp", "FILE"),
    "qap": ("instances.qap", "FILE"),
    "ioh": ("ioh.Ioh", "suite=bbob,problem=1,dim=5"),
}


def parse_problem(text: str) -> Problem | None:
    """The problem that the text names, or None if the text is a path."""
    head, colon, rest = text.partition(":")
    name = head.strip().lower()
    if is_file(text):
        return None
    if name not in PROBLEMS:
        if colon and _meant_as_problem(name, rest):
            raise unknown("problem", head, PROBLEMS)
        return None
    home, example = PROBLEMS[name]
    module, builder = home.split(".")
    arguments = Arguments(name, rest, example)
    return getattr(importlib.import_module(f"{__package__}.{module}"), builder)(arguments)


def _meant_as_problem(name: str, rest: str) -> bool:
    if not re.fullmatch(r"[\w-]{2,40}", name):  # one letter is a Windows drive
        return False
    return bool(re.match(r"\s*\w+\s*=", rest) or difflib.get_close_matches(name, PROBLEMS, cutoff=0.65))


def as_problem(source: Any, space: Any = None, minimize: bool | None = None) -> Problem | None:
    """The problem behind a problem string, a Problem, a function or `FILE.py:NAME`, or else None."""
    in_file = isinstance(source, str) and not is_file(source) and re.fullmatch(r"(.+\.py):(\w+)", source)
    if in_file or callable(source):
        if space is None:
            raise PlopnetError(f"A function needs a space. Give --space, such as one of: {EXAMPLES}.")
        domain = as_space(space)
        function = load_function(*in_file.groups()) if in_file else source
        own = FunctionProblem(function, domain, minimize=bool(minimize))
        own.from_file = bool(in_file)
        return own
    if isinstance(source, str) and source.endswith(".py"):
        raise PlopnetError(f"{source} is a Python file. Name the function too, as in {source}:objective.")
    if space is not None:
        raise PlopnetError("Only a function needs a space, and this source is none. Leave --space out.")
    problem = parse_problem(source) if isinstance(source, str) else source
    if not isinstance(problem, Problem):
        return None
    if minimize is not None and minimize != problem.minimize:
        problem = copy.copy(problem)
        problem.minimize = minimize
    return problem
