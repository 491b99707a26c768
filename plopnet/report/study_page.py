"""The page of a study."""

import pyarrow as pa

from plopnet.report.page import Block, Column, Page, Picture, Section, Table
from plopnet.report.plots import Plot
from plopnet.report.studies import plots_of
from plopnet.report.style import drawing
from plopnet.runs.wording import counted
from plopnet.studies.results import Study

MAX_ROWS = 100
MAX_COLUMNS = 10


def study_page(study: Study) -> Page:
    tables = [Section(study.titles[name], _tables(name, table)) for name, table in study.tables.items()]
    pictures = [_picture(study, plot) for plot in plots_of(study)]
    settings = Table(
        [Column.of("Setting", study.settings), Column.of("Value", study.settings.values(), "point", 6)]
    )
    sections = [
        *tables[:1],
        Section("Figures", pictures),
        *tables[1:],
        Section("Settings", [settings] if study.settings else []),
    ]
    overview = f"{study.name} · {counted(len(tables), 'table')} and {counted(len(pictures), 'figure')}."
    return Page("Study", study.title, overview, [section for section in sections if section.blocks])


def _picture(study: Study, plot: Plot) -> Picture:
    with drawing(*plot.size) as figure:
        plot.draw(figure, study)
    return Picture(plot.name, figure, plot.title)


def _tables(name: str, table: pa.Table) -> list[Block]:
    shown = table.slice(0, MAX_ROWS).to_pydict()
    columns = [Column.of(heading.replace("_", " "), values, digits=4) for heading, values in shown.items()]
    caption = f"The first {MAX_ROWS} of {len(table):,} rows. All are in the study's tables/{name}.csv." * (
        len(table) > MAX_ROWS
    )
    return [Table(columns, caption)]
