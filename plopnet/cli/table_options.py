"""The options that say how to read a table: one for each field of `TableOptions`."""

import click

from plopnet.cli.common import stacked
from plopnet.landscapes.tables.options import DECIMAL_MARKS, KINDS

table_options = stacked(
    click.option(
        "--point",
        metavar="COLUMN",
        multiple=True,
        help="A column that holds the points, or one of their variables. Repeatable; * matches anything.",
    ),
    click.option(
        "--fitness",
        metavar="COLUMN",
        help="The column that holds the fitness. Several, matched by *, are averaged.",
    ),
    click.option(
        "--ignore",
        metavar="COLUMN",
        multiple=True,
        help="A column to leave out. Repeatable; * matches anything.",
    ),
    click.option(
        "--kind",
        type=click.Choice(KINDS, case_sensitive=False),
        help="What a table's points are.  [default: sequences, mutations or mixed, as the cells show]",
    ),
    click.option(
        "--categorical",
        metavar="COLUMN",
        multiple=True,
        help="A column whose numbers are labels, each one step from any other. Repeatable.",
    ),
    click.option(
        "--ordered",
        metavar="COLUMN=A,B,C",
        multiple=True,
        help="A column whose labels have an order, each one step from the next. Repeatable.",
    ),
    click.option("--wild-type", metavar="SEQUENCE", help="The sequence that mutation lists refer to."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook that holds the table."),
    click.option(
        "--decimal",
        type=click.Choice(DECIMAL_MARKS),
        help="The decimal mark, for a file whose numbers can be read either way.",
    ),
)
