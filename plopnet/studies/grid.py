"""A grid: every source with every combination of the options, repeated for each seed."""

import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from plopnet.errors import PlopnetError
from plopnet.landscapes.problems.arguments import is_file
from plopnet.landscapes.samplers import SamplingOptions
from plopnet.landscapes.tables import TableOptions
from plopnet.search.options import whole_number
from plopnet.studies.parcels import INSTANCE_SEED, Parcel, pack

MAX_CELLS = 100_000
MAX_SEED = 2**62

_SEVERAL = (list, tuple, range, np.ndarray)
_WHOLE = ("point", "ignore", "categorical", "ordered", "start")  # a list of these is one value, not an axis
_TABLE = {field.name for field in fields(TableOptions)}
_SAMPLING = {field.name for field in fields(SamplingOptions)}
_WANG_LANDAU = _SAMPLING - {"sample", "size", "budget"}
_CHOICES = re.compile(r"\{([^{}]*)\}")

Settings = dict[str, Any]


@dataclass(frozen=True)
class Group:
    """One combination of a source and options, with the instance to use for each seed."""

    labels: dict[str, Any]  # the columns that tell it from the others
    settings: Settings
    instances: dict[int, Parcel]

    @property
    def first(self) -> Parcel:
        return next(iter(self.instances.values()))


@dataclass(frozen=True)
class Grid:
    groups: list[Group]

    @classmethod
    def of(cls, sources: list[Any], options: Settings, seeds: list[int], searching: bool) -> Self:
        options = dict(options)
        space = options.pop("space", None)
        axes = {name: _axis(name, value) for name, value in options.items()}
        check_count(len(sources) * len(seeds) * math.prod(map(len, axes.values())))
        shown = [name for name, values in axes.items() if len(values) > 1]
        reading = {name: values[0] for name, values in axes.items() if name in _TABLE}
        packed = _packed(sources, space, searching, reading, seeds)
        firsts, groups = {label: instances[seeds[0]] for label, instances in packed.items()}, {}
        for label, settings in _fitted(firsts, axes, searching):
            labels = {"source": label} | {name: settings.get(name) for name in shown}
            groups[repr(labels)] = Group(labels, settings, packed[label])
        return cls(list(groups.values()))


def check_count(cells: int) -> None:
    if cells > MAX_CELLS:
        raise PlopnetError(
            f"The study would have {cells:,} cells, over the limit of {MAX_CELLS:,}. Split it into several."
        )


def seeds_of(seeds: Any, first: Any) -> list[int]:
    """The seeds that are listed, or so many from the first."""
    if not isinstance(seeds, _SEVERAL):
        first = whole_number("seed", 0 if first is None else first, 0, MAX_SEED)
        return list(range(first, first + whole_number("seeds", seeds, 1, MAX_CELLS)))
    if first is not None:
        raise PlopnetError("seeds is a list, so there is no first one to set. Leave seed out.")
    return list(dict.fromkeys(whole_number("seeds", seed, 0, MAX_SEED) for seed in _axis("seeds", seeds)))


def expand(source: Any) -> list[Any]:
    """As a shell would, make three sources of "nk:n=16,k={4,8,12}"."""
    if not isinstance(source, str) or is_file(source):
        return [source]
    parts = [part.split(",") if place % 2 else [part] for place, part in enumerate(_CHOICES.split(source))]
    check_count(math.prod(map(len, parts)))
    return ["".join(choice) for choice in itertools.product(*parts)]


def _axis(name: str, value: Any) -> list[Any]:
    if name == "ordered":  # it may be a dict
        value = TableOptions(ordered=value).ordered
    several = isinstance(value, _SEVERAL)
    check_count(len(value) if several else 1)
    values = [
        item.item() if isinstance(item, np.generic) else item for item in (value if several else [value])
    ]
    if not values or not all(isinstance(item, str | int | float | None) for item in values):
        raise PlopnetError(f"{name} cannot be {value!r}. Give a word or a number, or a list of them.")
    values = [int(item) if isinstance(item, float) and item.is_integer() else item for item in values]
    return [values] if several and name in _WHOLE else values


def _packed(
    sources: list[Any], space: Any, searching: bool, reading: Settings, seeds: list[int]
) -> dict[str, dict[int, Parcel]]:
    """By each source's label, its instance for each seed."""
    packed: dict[str, dict[int, Parcel]] = {}
    spaced = [callable(source) or bool(re.search(r"\.py:\w+$", str(source))) for source in sources]
    for source, needs_space in zip(sources, spaced, strict=True):
        parcel = pack(source, space if needs_space or not any(spaced) else None, searching, reading)
        label, instances = parcel.label, dict.fromkeys(seeds, parcel)
        if isinstance(parcel.source, str) and INSTANCE_SEED.search(label) and "seed" not in source.lower():
            label, instances = INSTANCE_SEED.sub("", label), {seed: parcel.seeded(seed) for seed in seeds}
        if label in packed and packed[label][seeds[0]].digest != instances[seeds[0]].digest:
            label = f"{label} ({len(packed) + 1})"
        packed[label] = instances
    return packed


def _fitted(
    firsts: dict[str, Parcel], axes: dict[str, list[Any]], searching: bool
) -> Iterator[tuple[str, Settings]]:
    """Each combination without the options that are meant for the others.

    An option that suits none stays in, to be refused in the usual words.
    """
    combinations = [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]
    idle = [
        (label, settings, _idle_in_search(settings) if searching else _idle(parcel, settings))
        for label, parcel in firsts.items()
        for settings in combinations
    ]
    useless = set.intersection(*(names for _, _, names in idle))
    for label, settings, names in idle:
        kept = settings.keys() - (names - useless)
        yield label, {name: value for name, value in settings.items() if name in kept and value is not None}


def _idle(parcel: Parcel, settings: Settings) -> set[str]:
    if parcel.is_table:
        return _SAMPLING
    sampler = settings.get("sample")
    return (
        _TABLE
        | (set() if sampler in (None, "wang-landau") else _WANG_LANDAU)
        | ({"size", "budget"} if sampler == "all" else set())
    )


def _idle_in_search(settings: Settings) -> set[str]:
    idle = {None: set(), "local": {"population", "bits"}, "chc": {"start", "step"}}
    return idle.get(settings.get("optimizer"), {"bits"})
