"""Where cells run: on this machine's cores, or on a Dask cluster."""

import pickle
import pkgutil
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, ThreadPoolExecutor, as_completed
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

from plopnet import __version__, progress
from plopnet.compute.parallel import thread_count, threads
from plopnet.errors import PlopnetError
from plopnet.studies.cells import Cell
from plopnet.studies.parcels import Parcel

CONNECT_SECONDS = 10

_one_at_a_time = threading.Lock()  # a Dask worker may have several threads

Finished = Generator[tuple[Cell, Any], None, None]


def run_here(cells: Sequence[Cell]) -> Finished:
    workers = min(thread_count(), len(cells))
    in_python = any(cell.cargo and not cell.cargo.threadsafe for cell in cells)
    return (_on_processes if in_python and workers > 1 else _on_threads)(cells, workers)


def _on_processes(cells: Sequence[Cell], workers: int) -> Finished:
    """A Python function holds the GIL. With loky, a calling script needs no `__main__` guard."""
    import loky

    for cargo in _cargoes(cells).values():
        pickle.dumps(cargo)  # a refusal is the user's to read, and the pool would bury it
    pool = loky.ProcessPoolExecutor(workers)
    try:
        waiting = {pool.submit(_call, cell.function, cell.arguments, 1, cell.cargo): cell for cell in cells}
        for future in as_completed(waiting):
            yield waiting.pop(future), future.result()
    except BrokenExecutor as error:
        raise PlopnetError(
            "A worker process ended abruptly, by a crash in the function or for want of memory. "
            "Set PLOPNET_THREADS=1 to see which."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


def _on_threads(cells: Sequence[Cell], workers: int) -> Finished:
    """Kernels release the GIL, so threads serve."""
    share = thread_count() // workers
    stop = threading.Event()

    def run(cell: Cell) -> tuple[Cell, Any]:
        with progress.stoppable(stop):
            return cell, _call(cell.function, cell.arguments, share, cell.cargo)

    pool = ThreadPoolExecutor(workers)
    try:
        for future in as_completed([pool.submit(run, cell) for cell in cells]):
            yield future.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def run_on(scheduler: Any, cells: Sequence[Cell]) -> Finished:
    """`scheduler` is an address, a cluster or a Client."""
    with _connected(scheduler) as client:
        import distributed

        _check_installations(client)
        waiting = _submit(client, cells)
        try:
            for future in distributed.as_completed(list(waiting), loop=client.loop):
                yield waiting.pop(future), future.result()
                future.release()
        except distributed.KilledWorker as error:
            raise PlopnetError(
                "A cell ended every worker that tried it, most likely by using up its memory. "
                "Give the workers more, or lower --size."
            ) from error
        except (CancelledError, distributed.comm.core.CommClosedError) as error:
            raise PlopnetError(
                "The Dask scheduler has gone, or has dropped the study. Run the same command again to resume."
            ) from error
        finally:
            for future in waiting:
                future.release()


def _submit(client: Any, cells: Sequence[Cell]) -> dict[Any, Cell]:
    """Arguments are wrapped in `partial`, because Dask would search them for tasks."""
    # Unlike scattered data, a task's result is made again when the worker that held it dies.
    sent = {
        digest: client.submit(partial(pickle.loads, pickle.dumps(cargo)), pure=False)
        for digest, cargo in _cargoes(cells).items()
    }
    futures = {}
    for cell in cells:
        call = partial(_call_there, __version__, cell.function, cell.arguments)
        futures[client.submit(call, cell.cargo and sent[cell.cargo.digest], pure=False)] = cell
    return futures


def _cargoes(cells: Sequence[Cell]) -> dict[str, Parcel]:
    return {cell.cargo.digest: cell.cargo for cell in cells if cell.cargo}


def _call(function: Callable[..., Any], inputs: dict[str, Any], thread_share: int, cargo: Any) -> Any:
    try:
        with threads(thread_share):
            return function(**inputs) if cargo is None else function(cargo, **inputs)
    except PlopnetError as error:
        if cargo is None or cargo.label in str(error):
            raise
        raise PlopnetError(f"{cargo.label}: {error}") from error


def _call_there(version: str, function: Callable[..., Any], inputs: dict[str, Any], cargo: Any) -> Any:
    if version != __version__:
        raise PlopnetError(
            f"A Dask worker has plopnet {__version__}. Install plopnet {version} on every worker."
        )
    with _one_at_a_time if cargo and not cargo.threadsafe else nullcontext():
        return _call(function, inputs, 1, cargo)


@contextmanager
def _connected(scheduler: Any) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError as error:
        raise PlopnetError(
            "--scheduler needs Dask. Install it with: pip install 'dask[distributed]'"
        ) from error
    if isinstance(scheduler, Client):
        yield scheduler
        return
    if scheduler == "":  # Dask would start a cluster of its own
        raise PlopnetError("--scheduler is empty. Give an address such as tcp://HOST:8786, or leave it out.")
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PlopnetError(
            f"No Dask scheduler answers at {scheduler}. Start one, or correct --scheduler (tcp://HOST:PORT)."
        ) from error
    with client:
        yield client


def _check_installations(client: Any) -> None:
    try:
        client.run_on_scheduler(pkgutil.resolve_name, "plopnet:__version__")
        # A worker that dies meanwhile is the scheduler's concern.
        workers = client.run(pkgutil.resolve_name, "plopnet:__version__", on_error="return")
        missing = any(isinstance(answer, ImportError) for answer in workers.values())
    except ImportError:
        missing = True
    if missing:
        raise PlopnetError("The Dask cluster lacks plopnet. Install it for the scheduler and every worker.")
    if not workers:
        progress.note("The scheduler has no workers yet. Waiting for one.")
