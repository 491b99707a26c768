"""The look that all figures share."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#8a8f98"
INK = "#30353c"

_SETTINGS: Any = {
    "axes.edgecolor": GREY,
    "axes.formatter.offset_threshold": 5,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 9.5,
    "font.size": 9,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "savefig.dpi": 200,
    "svg.fonttype": "none",  # text can be selected and searched
    "svg.hashsalt": "plopnet",  # the same run gives the same bytes
    "text.parse_math": False,  # a dollar sign in a user's text is a dollar sign
    **{
        f"{axis}tick.{name}": value for axis in "xy" for name, value in (("color", GREY), ("labelcolor", INK))
    },
}


class _StyledFigure(Figure):
    """Keeps the shared settings when it is saved, and shows itself in a notebook without pyplot."""

    def savefig(self, *args: Any, **options: Any) -> None:
        with matplotlib.rc_context(_SETTINGS):
            super().savefig(*args, **options)

    def _repr_png_(self) -> bytes:
        self.savefig(image := io.BytesIO(), format="png", dpi=110)
        return image.getvalue()


@contextmanager
def drawing(width: float = 7.5, height: float = 3.6) -> Iterator[Figure]:
    """A new figure, with the shared settings in force while it is drawn. It needs no pyplot."""
    with matplotlib.style.context(["default", _SETTINGS]):
        yield _StyledFigure(figsize=(width, height), layout="constrained")


class _RoundLog(LogLocator):
    """Powers of ten, with 2 and 5 times them on a short axis, and ordinary ticks on a very short one."""

    def tick_values(self, vmin: float, vmax: float) -> Any:
        decades = abs(math.log10(vmax / vmin)) if min(vmin, vmax) > 0 else math.inf
        if decades < 0.7:
            return [tick for tick in MaxNLocator(4).tick_values(vmin, vmax) if tick > 0]
        self.set_params(subs=(1, 2, 5) if decades < 1.8 else (1,))
        return super().tick_values(vmin, vmax)


def log_scale(axes: Axes, which: Literal["x", "y"]) -> None:
    """Ticks read 20 and 1,000, not as formulas. There are no minor ones, which are slow to draw."""
    axes.set(**{f"{which}scale": "log"})
    (axes.xaxis if which == "x" else axes.yaxis).set(
        major_locator=_RoundLog(),
        major_formatter=lambda value, _: f"{value:,.9g}",
        minor_locator=NullLocator(),
    )
