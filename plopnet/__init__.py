"""Peaks, basins, barriers and funnels of fitness landscapes.

run = plopnet.analyze("nk:n=16,k=8")
run.plops
"""

import importlib
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that the command line starts quickly.
_HOMES = {
    "PlopnetError": "errors",
    "Run": "runs.run",
    "analyze": "runs.pipeline",
    "plops": "runs.alone",
    "open_run": "runs.workspace",
    "list_runs": "loader.inventory",
    "connect": "queries.database",
    "write_report": "report.api",
    "minimize": "search",
    "trials": "search",
    "study": "report.studies",
    "open_study": "studies.results",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'plopnet' has no attribute {name!r}")
    return getattr(importlib.import_module(f"plopnet.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
