"""A study's source, packed so that a process with no access to the client's disk can use it."""

import hashlib
import inspect
import os
import re
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, Self

import numpy as np

from plopnet.errors import PlopnetError
from plopnet.landscapes.problems import as_problem
from plopnet.landscapes.problems.functions import FunctionProblem
from plopnet.runs.folder import digest_of
from plopnet.runs.options import Options
from plopnet.runs.sources import Source

PROBES = 16
INSTANCE_SEED = re.compile(r",seed=\d+")


@dataclass
class Parcel:
    source: Any  # what `analyze` and `trials` take
    label: str
    digest: str
    threadsafe: bool = True
    is_table: bool = False

    def seeded(self, seed: int) -> "Parcel":
        """Another instance of a problem that has a seed."""
        spec = INSTANCE_SEED.sub(f",seed={seed}", self.label)
        return Parcel(spec, spec, digest_of(spec), self.threadsafe)


def pack(given: Any, space: Any, minimize: bool, table_options: dict[str, Any]) -> Parcel:
    """`minimize` is the direction of a plain function, which has none of its own."""
    problem = as_problem(given, space, None if space is None else minimize)
    if problem is None:
        table = Source(given, Options.of(table_options))
        if table.path:
            return TableFile(
                table.path, table.label, digest_of([table.digest, table.path.name]), is_table=True
            )
        return Parcel(given, table.label, table.digest, is_table=True)
    if isinstance(problem, FunctionProblem):
        label = given if isinstance(given, str) else problem.spec
        return Function(problem, label, _fingerprint(problem), threadsafe=False)
    if isinstance(given, str) and problem.digest == hashlib.sha256(problem.spec.encode()).hexdigest():
        # Its text says all, and builds it anew wherever it lands.
        return Parcel(problem.spec, problem.spec, digest_of(problem.spec), problem.threadsafe)
    digest = digest_of([problem.digest, problem.spec, problem.minimize])
    return Parcel(problem, problem.spec, digest, problem.threadsafe)


class TableFile(Parcel):
    """Travels with its file's bytes, and writes them to a temporary folder on arrival."""

    def __getstate__(self) -> tuple[Any, ...]:
        return self.label, self.digest, self.source.name, self.source.read_bytes()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.label, self.digest, name, content = state
        self._folder = tempfile.TemporaryDirectory(prefix="plopnet-")  # removed with the parcel
        self.source, self.is_table = Path(self._folder.name, name), True
        self.source.write_bytes(content)


class Function(Parcel):
    """Travels with the code of the function's own file, and of the modules that lie beside it."""

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        modules = _own_modules(self.source.function)
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            return self._arrive, (cloudpickle.dumps(self.source), self.label, self.digest)
        except Exception as error:
            raise PlopnetError(
                f"{self.label} cannot be sent to another process ({error}). Make that object inside the "
                "function, or set PLOPNET_THREADS=1 and leave --scheduler out."
            ) from error
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)

    @classmethod
    def _arrive(cls, problem: bytes, label: str, digest: str) -> Self:
        import cloudpickle

        try:
            return cls(cloudpickle.loads(problem), label, digest, threadsafe=False)
        except ImportError as error:
            raise PlopnetError(
                f"A worker lacks {error.name}, which {label} needs. Install it there."
            ) from error


def _own_modules(function: Any) -> list[ModuleType]:
    """The function's module and those beside it, unless they are installed or part of a package."""
    home = sys.modules.get(getattr(function, "__module__", None) or "")
    file = getattr(home, "__file__", None)
    if not file or getattr(home, "__package__", None) or Path(file).is_relative_to(Path(os.__file__).parent):
        return []
    folder = Path(file).parent
    modules = [module for module in list(sys.modules.values()) if isinstance(module, ModuleType)]
    beside = {module for module in modules if Path(vars(module).get("__file__") or "/").parent == folder}
    return [] if folder.name.endswith("-packages") else sorted(beside, key=lambda module: module.__name__)


def _fingerprint(problem: FunctionProblem) -> str:
    """What a function depends on cannot be known, so its code and its values at a few points stand in."""
    values = problem.evaluate(problem.space.random(np.random.default_rng(0), PROBES))
    code = ""
    with suppress(OSError, TypeError):  # typed at a prompt, or built in
        function = inspect.unwrap(problem.function)
        code = (
            Path(inspect.getfile(function)).read_bytes().hex()
            if problem.from_file
            else inspect.getsource(function)
        )
    return digest_of([problem.spec, problem.space.describe(), problem.minimize, code, values.tolist()])
