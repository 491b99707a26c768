"""A user's own Python function as a problem."""

import importlib.util
import reprlib
import sys
from collections.abc import Callable
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import numpy as np

from plopnet.arrays import Array, Floats
from plopnet.errors import PlopnetError, unknown
from plopnet.landscapes.problems.arguments import is_file
from plopnet.landscapes.problems.base import Problem
from plopnet.landscapes.problems.domains import as_space
from plopnet.landscapes.spaces.sequences import Sequences

_NUMBERS = (float, int, np.floating, np.integer)


class FunctionProblem(Problem):
    """The function gets bits and permutations as int64, vectors as float64, and other sequences as text.

    It is first offered one point, and a batch only if it cannot score that.
    """

    threadsafe = False
    from_file = False  # whether it was named as FILE.py:NAME

    def __init__(self, function: Callable[..., Any], space: Any, *, minimize: bool = False) -> None:
        name = getattr(function, "__name__", type(function).__name__)
        super().__init__(as_space(space), name, minimize=minimize)
        self.digest = None  # what a function depends on cannot be known
        self.name = self.name or "function"
        self.function = function
        self.vectorised: bool | None = None
        self._takes_text = isinstance(self.space, Sequences) and set(self.space.alphabets) != {"01"}

    def evaluate(self, points: Array) -> Floats:
        if not len(points):
            return np.empty(0)
        if self.vectorised is None:
            return np.append(self._probe(points[:1]), self.evaluate(points[1:]))
        fitness = self._together(points) if self.vectorised else self._one_by_one(points)
        return self._finite(points, fitness)

    def _probe(self, point: Array) -> Floats:
        """Score the first point, and learn from it how the function is called."""
        try:
            fitness, self.vectorised = self._one_by_one(point), False
        except PlopnetError as as_plain:
            try:
                fitness, self.vectorised = self._together(point), True
            except PlopnetError as as_batch:
                if isinstance(as_batch.__cause__, _PlainResult) or _cause(as_batch) == _cause(as_plain):
                    raise as_plain from as_plain.__cause__
                raise PlopnetError(f"{as_plain} Given a batch instead, it {_cause(as_batch)}.") from as_plain
        return self._finite(point, fitness)

    def _arguments(self, points: Array) -> Any:
        """Always a copy, in a type that `2 * x - 1` cannot overflow."""
        if self._takes_text:
            return self.space.format(points).to_pylist()
        return points.astype(np.int64 if self.space.discrete else np.float64)

    def _one_by_one(self, points: Array) -> Floats:
        fitness = np.empty(len(points))
        for row, argument in enumerate(self._arguments(points)):
            try:
                value = self.function(argument)
                fitness[row] = value if isinstance(value, _NUMBERS) else _numbers(value, 1)[0]
            except (Exception, SystemExit) as error:
                raise self._failure(points[row], error) from error
        return fitness

    def _together(self, points: Array) -> Floats:
        try:
            result = self.function(self._arguments(points))
            if self.vectorised is None and not hasattr(result, "__len__"):
                raise _PlainResult  # so its failure at the point itself was real
            return _numbers(result, len(points))
        except (Exception, SystemExit) as error:
            if len(points) > 1 and not isinstance(error, _WrongResult):
                for half in np.array_split(points, 2):  # narrow the failure down to its point
                    self._together(half)
            raise self._failure(points[0], error, len(points)) from error

    def _finite(self, points: Array, fitness: Floats) -> Floats:
        if not np.isfinite(fitness).all():
            row = np.isfinite(fitness).argmin()
            raise self._failure(points[row], _WrongResult(f"returned {fitness[row]}".replace("nan", "NaN")))
        return fitness + 0.0  # -0.0 is 0.0

    def _failure(self, point: Array, error: BaseException, batch: int = 1) -> PlopnetError:
        place = f"at {self.space.format(point[None])[0]}"
        if batch > 1:
            place = f"on a batch of {batch:,} points that starts {place}"
        return PlopnetError(
            f"{self.spec} {_what(error)} {place}. Make it return one finite number per point."
        )


class _WrongResult(Exception):
    """The function returned something other than one finite number per point."""


class _PlainResult(Exception):
    """Offered a batch, the function returned a bare number."""


def _numbers(result: Any, count: int) -> Floats:
    if count == 1 and not hasattr(result, "__len__") and hasattr(result, "__float__"):
        result = result if np.iscomplexobj(result) else float(result)  # a Fraction or a Decimal
    values = np.asarray(result)
    if values.dtype.kind not in "biuf":
        raise _WrongResult(f"returned {' '.join(reprlib.repr(result).split())}")
    if values.size != count or max(values.shape, default=1) != count:
        raise _WrongResult(f"returned {values.size:,} values instead of {count:,}")
    return values.astype(np.float64).ravel()


def _what(error: BaseException | None) -> str:
    if isinstance(error, _WrongResult):
        return str(error)
    reason = str(error).strip().partition("\n")[0]
    return f"raised {type(error).__name__}" + (f" ({reason})" if reason else "")


def _cause(failure: PlopnetError) -> str:
    return _what(failure.__cause__)


def load_function(file: str, name: str) -> Callable[..., Any]:
    """Run a Python file as a module, which can import its neighbours, and take a function from it."""
    if not is_file(file):
        raise PlopnetError(f"There is no file {file!r}. Check the path before ':{name}'.")
    path = Path(file).expanduser().resolve()
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    spec: Any = importlib.util.spec_from_file_location(_module_name(path), path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        # From the source, as cached bytecode misses an edit made within the same second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise PlopnetError(f"{file} {_what(error)} on import. Run it with python to see where.") from error
    functions = {key: value for key, value in vars(module).items() if callable(value)}
    if not functions:
        raise PlopnetError(f"{file} has no functions. Define {name} there.")
    if name not in functions:
        raise unknown("function", name, functions)
    return functions[name]


def _module_name(path: Path) -> str:
    """The file's own, which numba writes into the user's cache, unless another module goes by it."""
    found = PathFinder.find_spec(path.stem)
    own = found and Path(found.origin or "").resolve() == path and path.stem not in sys.builtin_module_names
    return path.stem if own else f"_objective_{path.stem}"
