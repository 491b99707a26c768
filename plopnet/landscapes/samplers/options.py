"""What the user can say about sampling."""

import math
from dataclasses import dataclass, fields
from numbers import Real

from plopnet.errors import PlopnetError, flag_of, unknown
from plopnet.landscapes.sample import MAX_POINTS

SAMPLERS = ("all", "wang-landau", "random", "descents")
_WANG_LANDAU = ("min_size", "max_size", "bin_width", "known_bins", "flatness", "flats", "epsilon")


@dataclass(frozen=True)
class SamplingOptions:
    """None leaves the choice to plopnet. All but the first three belong to Wang-Landau."""

    sample: str | None = None
    size: int | None = None  # exactly this many distinct points, unless the budget ends first
    budget: int | None = None  # evaluations
    min_size: int | None = None  # stop above this size, once the histogram has been flat `flats` times
    max_size: int | None = None
    bin_width: float | None = None
    known_bins: bool | None = None  # enumerate the space to learn which bins can be filled
    flatness: float | None = None  # the least visits to a bin, as a share of the mean
    flats: int | None = None
    epsilon: float | None = None  # stop once the log of the modification factor is below this

    def __post_init__(self) -> None:
        if self.sample is not None and self.sample not in SAMPLERS:
            raise unknown("sampler", self.sample, SAMPLERS)
        for name in ("size", "min_size", "max_size"):
            self._check_count(name, MAX_POINTS)
        self._check_count("budget", 2**62)
        self._check_count("flats", 1000)
        for name, limit in (("bin_width", math.inf), ("flatness", 1), ("epsilon", 1)):
            self._check_number(name, limit)
        self._check_together()

    @property
    def wang_landau_flags(self) -> list[str]:
        """The options given that only Wang-Landau takes."""
        return [flag_of(name) for name in _WANG_LANDAU if getattr(self, name)]

    @property
    def flags(self) -> list[str]:
        """All the options given."""
        return [flag_of(field.name) for field in fields(self) if getattr(self, field.name)]

    def _check_count(self, name: str, limit: int) -> None:
        value = getattr(self, name)
        if value is None:
            return
        if not isinstance(value, Real) or not 1 <= float(value) <= limit or value % 1:
            raise PlopnetError(
                f"{flag_of(name)} cannot be {value!r}. Use a whole number from 1 to {limit:,}."
            )
        object.__setattr__(self, name, math.floor(value))

    def _check_number(self, name: str, limit: float) -> None:
        value = getattr(self, name)
        if value is not None and not (isinstance(value, Real) and 0 < float(value) < limit):
            ceiling = f" and below {limit}" if limit < math.inf else ""
            raise PlopnetError(f"{flag_of(name)} cannot be {value!r}. Use a number above 0{ceiling}.")

    def _check_together(self) -> None:
        if self.sample not in (None, "wang-landau") and self.wang_landau_flags:
            flag = self.wang_landau_flags[0]
            raise PlopnetError(f"{flag} belongs to Wang-Landau. Leave it out, or use --sample wang-landau.")
        if self.size and (self.min_size or self.max_size or self.flats or self.epsilon):
            raise PlopnetError(
                "--size is exact, while --min-size, --max-size, --flats and --epsilon stop on a flat "
                "histogram. Use one way or the other."
            )
        if self.min_size and self.max_size and self.min_size > self.max_size:
            raise PlopnetError("--min-size is above --max-size. Swap them.")
        if self.sample == "all" and self.size:
            raise PlopnetError("--sample all takes every point. Leave --size out, or use --sample random.")
