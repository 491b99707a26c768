"""The look that all figures share."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import LogFormatter

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#8a8f98"
INK = "#30353c"

_SETTINGS: Any = {
    "axes.edgecolor": GREY,
    "axes.formatter.useoffset": False,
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


class _PlainLog(LogFormatter):
    """Labels the ticks that matplotlib would, as 20 and 1,000 rather than as formulas."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return super().__call__(x, pos) and (f"{x:,.6g}" if 1e-4 <= x < 1e6 else f"{x:.3g}")


def log_scale(axes: Axes, which: Literal["x", "y"]) -> None:
    axes.set(**{f"{which}scale": "log"})
    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_major_formatter(_PlainLog())
    axis.set_minor_formatter(_PlainLog(minor_thresholds=(1, 0)))
