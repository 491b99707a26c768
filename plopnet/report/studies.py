"""`study`: conduct a study and draw its figures."""

import importlib
import textwrap
from typing import Any

from plopnet.files import replacing
from plopnet.report.grids import grid_plots
from plopnet.report.plots import Plot
from plopnet.report.style import drawing
from plopnet.studies.conduct import conduct
from plopnet.studies.plans import PAPERS
from plopnet.studies.results import Study

DOTS_PER_INCH = 150
LETTERS_PER_INCH = 13


def study(sources: Any, **options: Any) -> Study:
    """Run a grid of analyses or of optimiser trials, or a paper's experiments, and save tables and figures.

    `sources` is a source or a list of them, the path of a TOML file, "khor-2012" or "lunacek-2008". The
    options are those of `plopnet study`, and a list of values makes an option an axis of the grid.
    `scheduler` is a Dask address, cluster or Client. Cells that are finished already are not run again.
    """
    done = conduct(sources, options)
    shown = plots_of(done)
    for plot in _all_plots(done):
        path = done.folder / "figures" / f"{plot.name}.png"
        if plot.name not in [other.name for other in shown]:
            path.unlink(missing_ok=True)
            continue
        with drawing(*plot.size) as figure, replacing(path) as scratch:
            plot.draw(figure, done)
            figure.suptitle(textwrap.fill(plot.title, int(LETTERS_PER_INCH * plot.size[0])), fontsize=10)
            figure.savefig(scratch, dpi=DOTS_PER_INCH)
    return done


def plots_of(study: Study) -> list[Plot]:
    """The figures that a study has data for."""
    return [plot for plot in _all_plots(study) if plot.table in (None, *study.tables)]


def _all_plots(study: Study) -> list[Plot]:
    if study.kind in PAPERS:
        return list(importlib.import_module(f"plopnet.report.{PAPERS[study.kind]}").PLOTS)
    return grid_plots(study)
