"""How a run looks in a notebook."""

from html import escape
from typing import TYPE_CHECKING

from plopnet.runs import wording
from plopnet.runs.findings import findings, overview

if TYPE_CHECKING:
    from plopnet.runs.run import Run

BEST_PLOPS = 5


def summary_html(run: "Run") -> str:
    """The findings and the best PLOPs. The two classes stop a notebook from reading dollar signs as maths."""
    items = "".join(f"<li><b>{escape(head)}.</b> {escape(detail)}</li>" for head, detail in findings(run))
    rows = [_row("th", ["PLOP", "Point", "Fitness", "Basin", "Step out", "Funnel"])]
    for place, plop in enumerate(run.plops.slice(0, BEST_PLOPS).to_pylist(), 1):
        numbers = [wording.number(plop[name]) for name in ("basin_size", "out_step", "funnel")]
        rows.append(
            _row(
                "td", [f"#{place}", wording.point(plop["point"]), wording.fitness(plop["fitness"]), *numbers]
            )
        )
    return (
        f'<div class="mathjax_ignore tex2jax_ignore"><p><b>{escape(run.name)}</b>: '
        f"{escape(overview(run.summary))}</p><ul>{items}</ul><table>{''.join(rows)}</table></div>"
    )


def _row(tag: str, cells: list[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"
