"""How kernels are compiled: lazily, without the GIL, and cached on disk."""

import contextlib
import functools
import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event, types
from numba.core.runtime.nrt import rtsys

from plopnet import progress

Function = TypeVar("Function", bound=Callable[..., Any])

_njit: Any = numba.njit  # its stubs lack the options that skip needless wrappers


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. Arithmetic is exact IEEE, so ties stay ties."""
    # numba names cache files after the function, and would not notice a changed callee in another file.
    function.__qualname__ += "_" + _digest_with_imports(function.__module__)
    compiled = _njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with contextlib.suppress(RuntimeError):  # no writable folder: compile in every process instead
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    compiled = _njit(error_model="numpy", **options)(function)
    resolve = compiled.get_call_template
    # numba would compile it once more for each constant argument, such as a counter's first 0.
    compiled.get_call_template = lambda args, names: resolve(tuple(map(types.unliteral, args)), names)
    return cast(Function, compiled)


def template(function: Function) -> Function:
    """A helper that takes other helpers as arguments. Pasting it into its caller keeps that cacheable."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))


class _Cache(caching.FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(
            context
        )  # numba would set up its whole compiler, for a quarter of a short run's time
        return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk
            super().save_overload(signature, compiled)


@functools.cache
def _digest_with_imports(name: str) -> str:
    module = sys.modules[name]
    origins = {getattr(value, "__module__", None) or "" for value in vars(module).values()}
    imported = sorted(other for other in origins - {name} if other.startswith("plopnet."))
    digest = hashlib.sha256(Path(module.__file__ or "").read_bytes())
    for other in imported:
        digest.update(_digest_with_imports(other).encode())
    return digest.hexdigest()[:8]


class _FirstCompilation(event.Listener):
    told = False

    def on_start(self, started: Any) -> None:
        if not self.told and started.data["dispatcher"].py_func.__module__.startswith("plopnet."):
            self.told = True
            progress.note("Compiling kernels for this machine. Later runs reuse them.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _FirstCompilation())
