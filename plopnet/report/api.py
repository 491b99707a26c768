"""`write_report`."""

import os
from collections.abc import Iterable
from pathlib import Path

from plopnet.errors import PlopnetError, unknown
from plopnet.files import replacing
from plopnet.report.page import Page
from plopnet.report.several import comparison_page
from plopnet.report.single import run_page
from plopnet.report.subject import Subject
from plopnet.runs.names import Place, is_name
from plopnet.runs.run import Run
from plopnet.runs.workspace import RunLike, find_run, open_run
from plopnet.studies.results import Study, find_study, open_study, study_folder

MAX_RUNS = 200
FIGURE_FORMATS = ("pdf", "svg", "png")


def write_report(
    runs: RunLike | Study | Iterable[RunLike],
    file: str | os.PathLike[str],
    *,
    workspace: Place = None,
    figures: Place = None,
    figure_format: str = "pdf",
) -> Path:
    """Write one HTML file that works offline: about a run, about a study, or comparing a list of runs.

    Each is given as itself, by its name in the workspace, or by its folder. `figures` names a folder in
    which to save every figure as well.
    """
    path = Path(file).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise PlopnetError(
            f"{path.name} is no name for a web page. End it in .html; for a PDF, print the page."
        )
    if figure_format not in FIGURE_FORMATS:
        raise unknown("figure format", figure_format, FIGURE_FORMATS)
    given = [runs] if isinstance(runs, Run | Study | str | os.PathLike) else list(runs)
    if not 1 <= len(given) <= MAX_RUNS:
        raise PlopnetError(
            f"A report cannot hold {len(given):,} runs. Give 1 to {MAX_RUNS}, or make a study."
        )
    with replacing(path) as scratch:
        scratch.touch()  # so that a place that cannot be written is refused before the work
        page = _page([_find(one, workspace) for one in given])
        scratch.write_text(page.html(), encoding="utf-8", errors="replace")
    if figures is not None:
        for picture in page.pictures:
            with replacing(Path(figures).expanduser() / f"{picture.name}.{figure_format}") as scratch:
                picture.figure.savefig(scratch)
    return path


def _find(given: RunLike | Study, workspace: Place) -> Run | Study:
    if isinstance(given, Run | Study):
        return given
    if not isinstance(given, str | os.PathLike):
        raise PlopnetError(
            f"A report is of runs or a study, not of {type(given).__name__}. Call analyze first."
        )
    if found := find_run(given, workspace) or find_study(given, workspace):
        return found
    is_study = isinstance(given, str) and is_name(given) and study_folder(given, workspace).is_dir()
    return (open_study if is_study else open_run)(given, workspace)  # each says what is wrong


def _page(found: list[Run | Study]) -> Page:
    subjects = [Subject(run) for run in found if isinstance(run, Run)]
    if len(subjects) == len(found):
        return run_page(subjects[0]) if len(subjects) == 1 else comparison_page(subjects)
    study = next(study for study in found if isinstance(study, Study))
    if len(found) > 1:
        raise PlopnetError(f"{study.name!r} is a study, which has a page of its own. Report it alone.")
    from plopnet.report.study_page import study_page  # late, as studies bring numba with them

    return study_page(study)
