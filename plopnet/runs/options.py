"""The options of an analysis, sorted by the stage that takes them."""

import dataclasses
import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Self

from plopnet.errors import PlopnetError, unknown
from plopnet.landscapes.samplers import SamplingOptions
from plopnet.landscapes.tables import TableOptions

SCORES = ("links", "walks")
OVERLAPS = ("full", "on-walk", "none")


@dataclass(frozen=True)
class Options:
    table: TableOptions = dataclasses.field(default_factory=TableOptions)
    sampling: SamplingOptions = dataclasses.field(default_factory=SamplingOptions)
    space: Any = None  # where a function lives
    minimize: bool | None = None  # None leaves the direction to the source
    seed: int = 0
    score: str = "links"
    overlap: str = "full"
    tolerance: float = 0.0
    confidence: bool = True

    def __post_init__(self) -> None:
        if self.score not in SCORES:
            raise unknown("score", str(self.score), SCORES)
        if self.overlap not in OVERLAPS:
            raise unknown("kind of overlap", str(self.overlap), OVERLAPS)
        if not (isinstance(self.seed, Integral) and 0 <= int(self.seed) < 2**63):
            raise PlopnetError(f"--seed cannot be {self.seed!r}. Use a whole number from 0 to 2^63 - 1.")
        if not (isinstance(self.tolerance, Real) and 0 <= float(self.tolerance) < math.inf):
            raise PlopnetError(f"--tolerance cannot be {self.tolerance!r}. Use a number that is 0 or more.")
        object.__setattr__(self, "seed", int(self.seed))
        object.__setattr__(self, "tolerance", float(self.tolerance))

    @classmethod
    def of(cls, given: dict[str, Any]) -> Self:
        """From keyword arguments, where None means the default."""
        groups = [_names(TableOptions), _names(SamplingOptions), _names(cls)[2:]]
        known = [name for group in groups for name in group]
        for name in given.keys() - known:
            raise unknown("option", name, known)
        table, sampling, own = (
            {name: given[name] for name in group if given.get(name) is not None} for group in groups
        )
        return cls(TableOptions(**table), SamplingOptions(**sampling), **own)

    def describe(self) -> dict[str, Any]:
        """Every option as a JSON value, in the form that `of` takes."""
        own = {name: getattr(self, name) for name in _names(Options)[2:]}
        if not isinstance(self.space, str | None):
            own["space"] = str(self.space)
        flat = dataclasses.asdict(self.table) | dataclasses.asdict(self.sampling) | own
        return {name: list(value) if isinstance(value, tuple) else value for name, value in flat.items()}

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        defaults = Options().describe()
        return {name: value for name, value in self.describe().items() if value != defaults[name]}


def _names(group: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(group)]
