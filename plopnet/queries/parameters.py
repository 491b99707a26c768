"""The catalogue's parameters. A name means the same in every query."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from plopnet.errors import PlopnetError


def _count(value: Any) -> int:
    if not 0 < (number := int(str(value))) < 2**31:
        raise ValueError(value)
    return number


def _amount(value: Any) -> float:
    if not 0 <= (number := float(value)) < math.inf:
        raise ValueError(value)
    return number


def _as_given(value: Any) -> Any:
    return value


_KINDS: dict[object, str] = {_count: "a whole number from 1 up", _amount: "a number from 0 up"}


@dataclass(frozen=True)
class Parameter:
    help: str
    default: Any = None
    convert: Callable[[Any], Any] = _as_given


PARAMETERS = {
    "start": Parameter("A point; its first PLOP is taken.  [default: the hardest trap]"),
    "point": Parameter("A point, taken as it is.  [default: the hardest trap]"),
    "other": Parameter("The run to compare with."),
    "graph": Parameter("The network: overlap, on-walk or temperature.", "overlap", str),
    "step": Parameter("The largest step that a search can take.", 2.0, _amount),
    "confidence": Parameter("The confidence that a peak must exceed.", 0.5, _amount),
    "funnel": Parameter("A funnel's number.", 1, _count),
    "limit": Parameter("The most rows to give; a ranking has this many unless told.", 20, _count),
}


def checked(name: str, value: Any) -> Any:
    convert = PARAMETERS[name].convert
    try:
        return convert(value)
    except (TypeError, ValueError):
        raise PlopnetError(f"--{name} cannot be {value!r}. Give {_KINDS[convert]}.") from None
