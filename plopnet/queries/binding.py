"""From what the user asks to a query's parameters, refusing what the loaded run cannot answer."""

from typing import Any

import numpy as np

from plopnet.analysis import edges
from plopnet.arrow import to_numpy
from plopnet.errors import PlopnetError
from plopnet.loader.model import NODES
from plopnet.loader.reader import LoadedRun
from plopnet.progress import note
from plopnet.queries.catalogue import Query
from plopnet.queries.parameters import PARAMETERS, checked
from plopnet.runs.findings import hardest_trap
from plopnet.runs.run import Run


def with_defaults(query: Query, given: dict[str, Any]) -> dict[str, Any]:
    """The values of the query's own parameters, other than the run."""
    names = [name for name in query.parameters if name != "run"]
    for name in given.keys() - {*names, "limit"}:
        takes = ", ".join(f"--{name}" for name in dict.fromkeys([*names, "limit"]))
        raise PlopnetError(f"The query {query.name} has no use for --{name}. It takes: {takes}.")
    defaults = {name: PARAMETERS[name].default for name in names}
    return defaults | {name: checked(name, value) for name, value in given.items()}


def check_answerable(query: Query, run: LoadedRun, values: dict[str, Any]) -> None:
    """An empty answer must mean that there is nothing, never that it was not computed or not loaded."""
    for kind in NODES:
        if kind.extra not in (None, *run.entry.extras) and f":{kind.owned_by}]" in query.text:
            raise PlopnetError(
                f"The run {run.name!r} was loaded without what {query.name} needs. "
                f"Load it again with --{kind.extra}."
            )
    summary = run.summary
    if "graph" in values:
        edges.table_of(values["graph"])
        edges.check_computed(values["graph"], summary)
    if ":OVERLAPS" in query.text:
        edges.check_computed("overlap", summary)
    if "confidence" in values and summary["expected_peaks"] is None:
        raise PlopnetError(
            f"The run {run.name!r} has no confidence ({summary['confidence_method'].rstrip('.')}). "
            "Use the query best-plops."
        )
    if values.get("funnel", 1) > summary["funnels"]:
        raise PlopnetError(f"The run {run.name!r} has no such funnel. Give one up to {summary['funnels']}.")


def point_text(run: Run, point: Any, first_plop: bool) -> str:
    """A point as the graph spells it, or else the first PLOP on its walk."""
    if point is None:
        return run.plops["point"][hardest_trap(run.plops) or 0].as_py()
    given = run.locate(point)
    found = run.first_plop(point) if first_plop else given
    rows = np.flatnonzero(to_numpy(run.plops["id"]) == found)
    text = (run.plops["point"][int(rows[0])] if len(rows) else run.points["point"][found]).as_py()
    if found != given:
        note(f"{point!r} is no PLOP, so this starts from {text!r}, the first PLOP on its walk.")
    return text
