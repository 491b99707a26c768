"""`analyze`: from a source to a run, reusing a stored one where the inputs are the same."""

import platform
import sys
from typing import Any

from plopnet import __version__, progress
from plopnet.runs import storage
from plopnet.runs.folder import FORMAT, Manifest, digest_of
from plopnet.runs.names import Place, run_folder
from plopnet.runs.options import Options
from plopnet.runs.run import Run
from plopnet.runs.sources import Source
from plopnet.runs.workspace import find_run


def analyze(
    source: Any, *, name: str | None = None, workspace: Place = None, replace: bool = False, **options: Any
) -> Run:
    """Find a landscape's PLOPs, basins, barriers, funnels and networks.

    `source` is the path of a table, a problem such as "nk:n=16,k=8", a pandas, polars or Arrow table, a pair
    (points, fitness), or a function together with `space=`. The options are those of `plopnet analyze`.
    The run stays in memory unless `name` or `workspace` is given.
    """
    origin = Source(source, Options.of(options))
    if name is None and workspace is None:
        return _compute(origin, origin.default_name)
    name = origin.default_name if name is None else name
    folder = run_folder(name, workspace)
    storage.clear_leftovers(folder.parent)
    storage.finish_replacing(folder)
    if (earlier := storage.occupant(folder)) and not replace:
        storage.same_or_refused(folder, earlier, _inputs(origin))
        if stored := find_run(folder.absolute()):
            progress.note(f"Reusing the run {name!r}, which has the same inputs.")
            return stored
    return _compute(origin, name).save(workspace, replace=replace)


def _inputs(origin: Source) -> str:
    return digest_of([origin.digest, origin.options.changed()])


def _compute(origin: Source, name: str) -> Run:
    inputs, landscape = _inputs(origin), origin.landscape
    from plopnet.runs.build import build  # late, so that a mistake is reported before numba loads

    tables, summary = build(landscape, origin.sample, origin.options)
    manifest: Manifest = {
        "format": FORMAT,
        "source": origin.label,
        "source_sha256": origin.digest,
        "inputs": inputs,
        "options": origin.options.describe(),
        "space": landscape.space.describe(),
        "dtype": landscape.points.dtype.str,
        "versions": {
            "plopnet": __version__,
            "python": platform.python_version(),
            **{library: sys.modules[library].__version__ for library in ("numpy", "numba", "pyarrow")},
        },
        "summary": {"source": origin.label, **summary},
    }
    return Run(name, manifest, tables=tables, landscape=landscape)
