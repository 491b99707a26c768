"""Points with their fitness, as a table or a sampler delivers them."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from plopnet.arrays import Array, Floats
from plopnet.landscapes.spaces import Space

if TYPE_CHECKING:
    from plopnet.landscapes.problems import Problem

MAX_POINTS = 2**26


@dataclass(frozen=True)
class Sample:
    """Distinct canonical points in any order, each with a finite fitness in the user's own sign."""

    space: Space
    points: Array
    fitness: Floats
    minimize: bool = False
    problem: "Problem | None" = None  # set where further points can be evaluated
    facts: dict[str, Any] = field(default_factory=dict)  # JSON values that join the run's summary
    tables: dict[str, pa.Table] = field(default_factory=dict)  # stored with the run, such as a trace
