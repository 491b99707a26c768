"""The settings of an optimiser, checked as far as they can be without the problem."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, Self

from plopnet.errors import PlopnetError, unknown

OPTIMIZERS = ("local", "csa-es", "d-csa-es", "cma-es", "chc")
_RANGES = {"population": (2, 10**6), "budget": (1, 10**15), "bits": (1, 32), "seed": (0, 2**63 - 1)}


@dataclass(frozen=True)
class SearchOptions:
    optimizer: str | None = None  # by default cma-es, or chc on bits
    population: int | None = None  # the largest, for d-csa-es
    budget: int | None = None  # evaluations per trial
    restarts: bool = False
    target: float | None = None  # a value that is good enough, in the problem's own sign
    start: Sequence[float] | None = None
    step: float | None = None  # the first step, as a share of the range of each coordinate
    bits: int | None = None  # per real variable, for chc
    seed: int = 0

    def __post_init__(self) -> None:
        if self.optimizer not in (None, *OPTIMIZERS):
            raise unknown("optimizer", str(self.optimizer), OPTIMIZERS)
        for name, (low, high) in _RANGES.items():
            if getattr(self, name) is not None or name == "seed":
                object.__setattr__(self, name, whole_number(name, getattr(self, name), low, high))
        if self.restarts not in (True, False):
            raise PlopnetError(
                f"restarts cannot be {self.restarts!r}. Use true or false; --budget ends them."
            )
        if self.target is not None and not (isinstance(self.target, Real) and math.isfinite(self.target)):
            raise PlopnetError(f"--target cannot be {self.target!r}. Give a finite number.")
        if self.step is not None and not (isinstance(self.step, int | float) and 1e-6 <= self.step <= 10):
            raise PlopnetError(
                f"--step cannot be {self.step!r}. Give a share of the range, from 0.000001 to 10."
            )

    @classmethod
    def of(cls, options: dict[str, Any]) -> Self:
        names = [field.name for field in fields(cls)]
        for name in options.keys() - names:
            raise unknown("option", name, names)
        return cls(**{name: value for name, value in options.items() if value is not None})


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """The value as an int. 1e7 will do."""
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if not whole or not low <= value <= high:
        raise PlopnetError(f"--{name} cannot be {value!r}. Use a whole number from {low:,} to {high:,}.")
    return int(value)
