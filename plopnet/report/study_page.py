"""The page of a study."""

from plopnet.report.page import Column, Page, Picture, Section, Table
from plopnet.report.plots import Plot
from plopnet.report.studies import plots_of
from plopnet.report.style import drawing
from plopnet.runs.wording import counted
from plopnet.studies.results import Study

MAX_CELLS = 3000  # of one table
CLAIMS = "claims"  # the table in which a paper's study gives its verdicts


def study_page(study: Study) -> Page:
    """The main table stands open, and the others open on a click."""
    pictures = [_picture(study, plot) for plot in plots_of(study)]
    main, *others = study.tables
    settings = [Column.of("Setting", study.settings), Column.of("Value", study.settings.values(), "point", 6)]
    sections = [
        Section("Claims", [_table(study, CLAIMS)] if CLAIMS in study.tables else []),
        Section("Figures", pictures),
        Section("Main results", [_table(study, main)] if main != CLAIMS else []),
        Section("More tables", [_table(study, name, folded=True) for name in others if name != CLAIMS]),
        Section("Settings", [Table(settings)] if study.settings else []),
    ]
    overview = f"{study.name} · {counted(len(pictures), 'figure')} and {counted(len(study.tables), 'table')}."
    return Page("Study", study.title, overview, [section for section in sections if section.blocks])


def _picture(study: Study, plot: Plot) -> Picture:
    with drawing(*plot.size) as figure:
        plot.draw(figure, study)
    return Picture(plot.name, figure, plot.title)


def _table(study: Study, name: str, folded: bool = False) -> Table:
    table = study.tables[name]
    most = MAX_CELLS // max(table.num_columns, 1)
    shown = table.slice(0, most).to_pydict()
    columns = [Column.of(heading.replace("_", " "), values, digits=4) for heading, values in shown.items()]
    caption = f"The first {most:,} of {len(table):,} rows. All are in the study's tables/{name}.csv."
    return Table(columns, caption if len(table) > most else "", study.titles[name], folded)
