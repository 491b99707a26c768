"""Problems that an instance file defines."""

import importlib
import math
import re
from types import ModuleType
from typing import Any

import numpy as np

from plopnet import progress
from plopnet.arrays import Array, Floats, offsets_of
from plopnet.errors import PlopnetError
from plopnet.files import file_digest
from plopnet.landscapes.instances.dimacs import read_dimacs
from plopnet.landscapes.instances.edges import read_graph, read_qubo
from plopnet.landscapes.instances.qaplib import read_qaplib
from plopnet.landscapes.instances.tsplib import read_tsplib
from plopnet.landscapes.problems.arguments import Arguments
from plopnet.landscapes.problems.base import IntegerProblem
from plopnet.landscapes.spaces import Space
from plopnet.landscapes.spaces.permutations import Assignments, Tours
from plopnet.landscapes.spaces.sequences import Sequences

MAX_SCORE = 2.0**52
MAX_PLACES = 22  # float64 holds powers of ten exactly up to here
_SUFFIXES = r"(?i)(\.(w?cnf|tsp|dat|txt|csv|qubo|sparse))?(\.(gz|bz2|xz|zst|zip))?$"


class Instance(IntegerProblem):
    def __init__(
        self,
        arguments: Arguments,
        space: Space,
        kernels: str,
        data: Any,
        divisor: int,
        *,
        minimize: bool,
        part: str = "",
    ) -> None:
        """`kernels` names the module of `plopnet.compute` that works on `data`.

        `part` tells the instances of one file apart.
        """
        digest = f"{arguments.name}{part}-{file_digest(arguments.file)}"
        super().__init__(space, arguments.spec, minimize=minimize, digest=digest)
        self._kernels, self.data, self.divisor = kernels, data, divisor
        stem = re.sub(_SUFFIXES, "", arguments.file.name, count=1)
        self.name = re.sub(r"[^\w.-]+", "-", f"{arguments.name}-{stem[:60]}{part}", flags=re.ASCII).strip(
            "-."
        )

    @property
    def kernels(self) -> ModuleType:
        return importlib.import_module(f"plopnet.compute.{self._kernels}")


def maxsat(arguments: Arguments) -> Instance:
    """The weight of the clauses that fail. A hard one weighs more than all soft ones together."""
    variables, clauses, weights = read_dimacs(arguments.file)
    hard = np.isinf(weights)
    soft = np.where(hard, 0, weights)
    whole, divisor = _whole(arguments, soft, soft.sum() + (soft.sum() + 1) * hard.sum())
    whole[hard] = whole.sum() + divisor
    codes = 2 * (np.abs(clauses.values) - 1) + (clauses.values < 0)
    owners, literals = np.divmod(np.unique(clauses.rows.astype(np.int64) << 32 | codes), 2**32)
    data = (whole, *_lists(owners, len(whole), literals), *_lists(literals, 2 * variables, owners))
    return Instance(arguments, Sequences.bits(variables), "clauses", data, divisor, minimize=True)


def maxcut(arguments: Arguments) -> Instance:
    """An edge is cut where x + y - 2xy is 1."""
    nodes, ends, weights = read_graph(arguments.file)
    whole, divisor = _whole(arguments, weights, np.abs(weights).sum())
    terms = np.vstack([ends[:, [0, 0]], ends[:, [1, 1]], ends])
    data = _quadratic(nodes, terms, np.concatenate([whole, whole, -2 * whole]))
    return Instance(arguments, Sequences.bits(nodes), "quadratic", data, divisor, minimize=False)


def qubo(arguments: Arguments) -> Instance:
    number = arguments.integer("instance", 1, 10**6, default=1)
    (variables, terms, weights), minimize = read_qubo(arguments.file, number)
    whole, divisor = _whole(arguments, weights, np.abs(weights).sum())
    data = _quadratic(variables, terms, whole)
    space, part = Sequences.bits(variables), f"-{number}" if number > 1 else ""
    return Instance(arguments, space, "quadratic", data, divisor, minimize=minimize, part=part)


def tsp(arguments: Arguments) -> Instance:
    distances = read_tsplib(arguments.file)
    longest = np.maximum(distances.max(axis=1), -distances.min(axis=1))
    whole, divisor = _whole(arguments, distances, longest.sum())
    data = whole.astype(np.int32) if longest.max() * divisor < 2**30 else whole  # to stay in the cache
    return Instance(arguments, Tours(len(whole)), "tours", data, divisor, minimize=True)


def qap(arguments: Arguments) -> Instance:
    """The sum of A[i, j] × B[p(i), p(j)]."""
    a, b = read_qaplib(arguments.file)
    bound = np.abs(a).sum() * np.abs(b).max()
    if (b % 1).any():  # leave half of the spare digits for B
        bound = max(bound, math.sqrt(bound * MAX_SCORE))
    a, a_divisor = _whole(arguments, a, bound)
    b, b_divisor = _whole(arguments, b, np.abs(a).sum(dtype=float) * np.abs(b).max())
    symmetric = bool((a == a.T).all() and (b == b.T).all())
    data = (a, b, a.T.copy(), b.T.copy(), symmetric)
    return Instance(arguments, Assignments(len(a)), "assignments", data, a_divisor * b_divisor, minimize=True)


def _whole(arguments: Arguments, values: Floats, bound: float) -> tuple[Array, int]:
    """`values` times the least power of ten that makes them whole, or the greatest that keeps scores exact.

    No score of the values as they are can exceed `bound`.
    """
    bound = max(bound, values.max(initial=0), -values.min(initial=0))
    if bound >= MAX_SCORE:
        raise PlopnetError(
            f"The numbers in {arguments.file} can add up to {bound:.3g}, and sums are exact only below "
            f"{MAX_SCORE:.3g}. Divide them by a common factor."
        )
    most = int(min(math.log10(MAX_SCORE) - math.log10(bound or 1), MAX_PLACES))
    inexact, places = values[np.rint(values) != values], 0
    while len(inexact) and places < most:
        places += 1
        inexact = inexact[np.rint(inexact * 10.0**places) / 10.0**places != inexact]
    if len(inexact):
        progress.note(f"Rounding the numbers in {arguments.file.name} to {places} decimals, for exact sums.")
    return np.rint(values * 10.0**places).astype(np.int64), 10**places


def _lists(owners: Array, count: int, members: Array) -> tuple[Array, Array]:
    """Where each owner's list starts, and the lists."""
    starts = offsets_of(np.bincount(owners, minlength=count))
    return starts.astype(np.uint32), members[np.argsort(owners, kind="stable")].astype(np.uint32)


def _quadratic(variables: int, terms: Array, weights: Array) -> tuple[Array, ...]:
    single = terms[:, 0] == terms[:, 1]
    linear = np.zeros(variables, np.int64)
    np.add.at(linear, terms[single, 0], weights[single])
    owners, partners = terms[~single].ravel(), terms[~single, ::-1].ravel()
    starts, order = _lists(owners, variables, np.arange(len(owners)))
    return linear, starts, partners[order].astype(np.uint32), np.repeat(weights[~single], 2)[order]
