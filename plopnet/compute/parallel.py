"""Driving kernels in chunks on a thread pool, which also gives progress bars and a prompt Ctrl-C."""

import itertools
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

import numpy as np

from plopnet import progress
from plopnet.arrays import Array
from plopnet.errors import PlopnetError

Result = TypeVar("Result")
Span = tuple[int, int]

_limit: ContextVar[int | None] = ContextVar("threads", default=None)


def thread_count() -> int:
    """The innermost `threads` limit, else PLOPNET_THREADS, else the cores that this process may use."""
    setting = str(_limit.get() or os.environ.get("PLOPNET_THREADS", ""))
    if not setting:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not setting.isdecimal() or int(setting) < 1:
        raise PlopnetError(f"PLOPNET_THREADS is {setting!r}. Set it to a whole number above 0, or unset it.")
    return int(setting)


@contextmanager
def threads(count: int) -> Iterator[None]:
    """Use this many threads for the work started inside the block."""
    token = _limit.set(count)
    try:
        yield
    finally:
        _limit.reset(token)


def spans(total: int, size: int) -> list[Span]:
    """Cut range(total) into (start, stop) pairs."""
    size = max(size, 1)
    return [(start, min(start + size, total)) for start in range(0, total, size)]


def spans_by_cost(costs: Array, budget: float) -> list[Span]:
    """Cut range(len(costs)) into (start, stop) pairs that each cost about `budget`."""
    shares = np.cumsum(costs, dtype=np.float64) // budget
    cuts = [0, *(np.flatnonzero(np.diff(shares)) + 1).tolist(), len(costs)]
    return [(start, stop) for start, stop in itertools.pairwise(cuts) if start < stop]


def map_spans(label: str, work: Callable[[int, int], Result], chunks: list[Span]) -> list[Result]:
    """`work(start, stop)` for each chunk, in order. Keep a chunk well under a second."""
    return list(stream_spans(label, work, chunks))


def stream_spans(label: str, work: Callable[[int, int], Result], chunks: list[Span]) -> Iterator[Result]:
    """Like `map_spans`, but yields each result as it is ready, so that the caller can stop early."""
    workers = min(thread_count(), len(chunks))
    pool = ThreadPoolExecutor(max(workers, 1))
    try:
        with progress.task(label, len(chunks)) as advance:
            for result in (pool.map if workers > 1 else map)(lambda span: work(*span), chunks):
                advance(1)
                yield result
    finally:
        pool.shutdown(cancel_futures=True)
