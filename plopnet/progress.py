"""Progress bars and notes, both on stderr."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

QUIET_SECONDS = 0.5  # quicker work shows no bar, and does not pay for importing rich

_log = logging.getLogger("plopnet")
_terminal = threading.Lock()
_stop: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


def note(text: str) -> None:
    """Tell the user something that is not a result. The CLI prints it; programs get a log record."""
    _log.info(text)


@contextmanager
def stoppable(stop: threading.Event) -> Iterator[None]:
    """For a thread that Ctrl-C cannot reach: its tasks show no bar, and end once `stop` is set."""
    token = _stop.set(stop)
    try:
        yield
    finally:
        _stop.reset(token)


def _heed(stop: threading.Event | None) -> None:
    if stop and stop.is_set():
        raise KeyboardInterrupt


@contextmanager
def task(label: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Yield a function that adds finished work to a bar. Of nested tasks, the outermost has the bar."""
    stop = _stop.get()
    if stop or not (sys.stderr and sys.stderr.isatty() and _terminal.acquire(blocking=False)):
        yield lambda _amount: _heed(stop)
        return
    with ExitStack() as stack:
        stack.callback(_terminal.release)
        started, done = time.monotonic(), 0.0
        show: Callable[[float], None] | None = None

        def advance(amount: float) -> None:
            nonlocal done, show
            done += amount
            if show is None and time.monotonic() - started > QUIET_SECONDS:
                show = stack.enter_context(_bar(label, total))
            if show:
                show(done)

        yield advance


@contextmanager
def _bar(label: str, total: float | None) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        bar = bars.add_task(escape(label), total=total)
        yield lambda done: bars.update(bar, completed=done)
