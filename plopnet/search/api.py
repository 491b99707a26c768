"""`minimize` for one run of an optimiser, and `trials` for many."""

from typing import TYPE_CHECKING, Any

from plopnet.search.options import whole_number

if TYPE_CHECKING:
    from plopnet.search.results import Result, Trials
    from plopnet.search.success import Rows

MAX_TRIALS = 10**6


def minimize(source: Any, space: Any = None, *, keep: int | bool = False, **options: Any) -> "Result":
    """Run an optimiser once, on a problem or on a function and its space.

    A function is minimised, and a problem that has a direction of its own keeps it. `options` are the fields
    of `SearchOptions`. With `keep`, the result holds points that were visited: at most so many, if a number.
    """
    return trials(source, space, trials=1, keep=keep, **options)[0]


def trials(
    source: Any,
    space: Any = None,
    *,
    trials: int = 100,
    first: int = 0,
    keep: int | bool = False,
    minimize: bool | None = None,
    **options: Any,
) -> "Trials":
    """Run an optimiser many times. A trial depends only on the seed and its number, counted from `first`."""
    from plopnet.search.plan import Plan
    from plopnet.search.results import Trials

    count, first = whole_number("trials", trials, 1, MAX_TRIALS), whole_number("first", first, 0, 10**15)
    return Trials.run(Plan.of(source, space, minimize, **options), range(first, first + count), keep)


def summarise_trials(
    source: Any, space: Any = None, *, parts: list["Rows"], **options: Any
) -> dict[str, Any]:
    """The summary of trials that were run in several ranges, from the `rows` of each."""
    from plopnet.search.plan import Plan
    from plopnet.search.success import summarise

    rows = {name: [cell for part in parts for cell in part[name]] for name in parts[0]}
    return summarise(Plan.of(source, space, **options), rows)
