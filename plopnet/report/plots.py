"""A study's figure, before it is drawn."""

from collections.abc import Callable
from dataclasses import dataclass

from matplotlib.figure import Figure

from plopnet.studies.results import Study


@dataclass(frozen=True)
class Plot:
    name: str
    title: str
    draw: Callable[[Figure, Study], None]
    size: tuple[float, float] = (7.5, 3.6)
    table: str | None = None  # the table that it shows. A study without that table has no such figure
