"""The one exception that plopnet raises on purpose."""

import difflib
from collections.abc import Iterable


class PlopnetError(Exception):
    """A problem that the user can mend. The message is one line: the cause, then the remedy."""


def unknown(kind: str, name: str, known: Iterable[str]) -> PlopnetError:
    """The error for a name that is not among the known ones."""
    names = list(known)
    if len(names) > 12:
        names = difflib.get_close_matches(name, names, n=12, cutoff=0)
    return PlopnetError(f"There is no {kind} {name!r}. Choose from: {', '.join(names)}.")


def flag_of(option: str) -> str:
    """An option as the command line spells it."""
    return "--" + option.replace("_", "-")
