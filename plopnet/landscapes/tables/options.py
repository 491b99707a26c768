"""What a user can say about a table. Importing this is quick, as `--help` needs it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from plopnet.errors import unknown

KINDS = ("sequences", "mutations", "mixed", "vectors", "assignments", "tours")
DECIMAL_MARKS = (".", ",")


@dataclass(frozen=True)
class TableOptions:
    """Whatever is left unsaid is worked out from the table, or asked for when that is not obvious."""

    point: tuple[str, ...] = ()
    fitness: str | None = None
    ignore: tuple[str, ...] = ()
    kind: str | None = None
    categorical: tuple[str, ...] = ()
    ordered: tuple[str, ...] = ()  # each as COLUMN=LOWEST,…,HIGHEST
    wild_type: str | None = None
    sheet: str | None = None
    decimal: str | None = None

    def __post_init__(self) -> None:
        if isinstance(self.ordered, Mapping):
            orders = [f"{name}={','.join(_names(labels))}" for name, labels in self.ordered.items()]
            object.__setattr__(self, "ordered", orders)
        for field in ("point", "ignore", "categorical", "ordered"):
            object.__setattr__(self, field, _names(getattr(self, field)))
        for field in ("fitness", "wild_type", "sheet"):
            if getattr(self, field) is not None:
                object.__setattr__(self, field, str(getattr(self, field)))
        if self.kind not in (None, *KINDS):
            raise unknown("kind of point", str(self.kind), KINDS)
        if self.decimal not in (None, *DECIMAL_MARKS):
            raise unknown("decimal mark", str(self.decimal), map(repr, DECIMAL_MARKS))


def _names(given: object) -> tuple[str, ...]:
    """Python callers may give one column or several, and a frame's columns may be numbered."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(map(str, given))
    return () if given is None else (str(given),)
