"""What a page is made of, and its HTML."""

import io
import math
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import jinja2
from markupsafe import Markup
from matplotlib.figure import Figure

from plopnet import __version__
from plopnet.runs import wording
from plopnet.runs.findings import Finding

CELL_WIDTH = 400
NARROW_INCHES = 5
RASTER_DPI = 170


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Code:
    code: str


@dataclass(frozen=True)
class Picture:
    name: str  # of its file, when figures are saved too
    figure: Figure
    caption: str

    @property
    def narrow(self) -> bool:
        return self.figure.get_figwidth() < NARROW_INCHES

    @property
    def svg(self) -> Markup:
        """matplotlib escapes all text. Ids get the figure's name, as all figures share one document."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from font")  # the browser sets the text
            self.figure.savefig(file := io.StringIO(), format="svg", dpi=RASTER_DPI, metadata=_NO_METADATA)
        drawn = file.getvalue()
        return Markup(re.sub(r"<[^>]+>", self._own_ids, drawn[drawn.index("<svg") :]))

    def _own_ids(self, tag: re.Match[str]) -> str:
        return re.sub(r'( id="|href="#|url\(#)', rf"\g<1>{self.name}-", tag[0])


_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


@dataclass(frozen=True)
class Column:
    heading: str
    cells: list[str]
    look: str  # "number", "text", "point" or "setting"

    @classmethod
    def of(cls, heading: str, values: Iterable[Any], look: str | None = None, digits: int = 3) -> Self:
        values = list(values)
        if all(value is None or type(value) in (int, float) for value in values):
            return cls(heading, _aligned(values, digits), look or "number")
        return cls(heading, [cell(value, digits) for value in values], look or "text")


def _aligned(values: list[float | None], digits: int) -> list[str]:
    """Numbers of a like size get the same decimals, and no more than the longest of them needs."""
    sizes = [abs(value) for value in values if value]
    if not sizes or not 1e-4 <= min(sizes) <= max(sizes) < min(1e15, min(sizes) * 10 ** (digits - 1)):
        return [cell(value, digits) for value in values]
    most = max(digits - 1 - math.floor(math.log10(max(sizes))), 0)
    decimals = max(len(f"{size:.{most}f}".partition(".")[2].rstrip("0")) for size in sizes)
    return [cell(None) if value is None else f"{value:,.{decimals}f}" for value in values]


def cell(value: Any, digits: int = 3) -> str:
    match value:
        case None:
            return "–"
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return wording.number(value, digits)
        case list():
            return wording.shortened(", ".join(cell(item, digits) for item in value), CELL_WIDTH)
    return wording.shortened(str(value), CELL_WIDTH)


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    caption: str = ""
    title: str = ""
    folded: bool = False  # behind its title, until that is clicked

    @property
    def rows(self) -> Iterator[tuple[str, ...]]:
        return zip(*(column.cells for column in self.columns), strict=True)


Block = Text | Code | Picture | Table


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Page:
    kind: str
    title: str
    overview: str
    sections: list[Section]
    findings: list[Finding] = field(default_factory=list)
    notice: str = ""
    terms: dict[str, str] = field(default_factory=dict)

    @property
    def pictures(self) -> list[Picture]:
        return [block for section in self.sections for block in section.blocks if isinstance(block, Picture)]

    def html(self) -> str:
        templates = jinja2.Environment(
            loader=jinja2.PackageLoader("plopnet.report", "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.filters["kind"] = lambda block: type(block).__name__
        return templates.get_template("page.html").render(page=self, version=__version__)
