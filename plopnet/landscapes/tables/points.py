"""From the columns that hold the points to a space and its points."""

import dataclasses

from plopnet.arrays import Array
from plopnet.errors import PlopnetError
from plopnet.landscapes.spaces import Space
from plopnet.landscapes.tables import names
from plopnet.landscapes.tables.columns import Column, listed
from plopnet.landscapes.tables.lists import (
    are_permutations,
    holds_lists,
    read_permutations,
    read_vectors,
    split_lists,
)
from plopnet.landscapes.tables.mutation_lists import holds_mutations, read_mutations
from plopnet.landscapes.tables.options import TableOptions
from plopnet.landscapes.tables.strings import are_sites, as_bits, fit_strings, holds_strings, read_strings
from plopnet.landscapes.tables.variables import read_variables


def read_points(columns: list[Column], options: TableOptions) -> tuple[Space, Array]:
    kind = options.kind or ("mutations" if options.wild_type else None)
    if options.categorical or options.ordered:
        kind = kind or "mixed"
    _check_options_apply(kind, options)
    if kind in ("assignments", "tours"):
        return read_permutations(split_lists(columns[0], True) if len(columns) == 1 else columns, kind)
    if len(columns) == 1 and kind != "mutations" and holds_lists(columns[0]):
        columns = split_lists(columns[0])
    if kind != "mixed" and are_sites(bits := list(map(as_bits, columns))):
        columns = bits
    match kind or _kind_of(columns):
        case "sequences":
            return read_strings(columns)
        case "vectors":
            return read_vectors(columns)
        case "mutations" if len(columns) == 1:
            return read_mutations(columns[0], options.wild_type)
        case "mutations":
            raise PlopnetError(f"The mutations could be in any of {listed(columns)}. Name one with --point.")
    columns = _with_orders(columns, options.ordered)
    return read_variables(
        columns, {each for name in options.categorical for each in names.find(name, columns)}
    )


def _kind_of(columns: list[Column]) -> str:
    if any(column.order for column in columns):
        return "mixed"
    if len(columns) == 1 and holds_mutations(columns[0]):
        return "mutations"
    if are_sites(columns) or (len(columns) == 1 and fit_strings(columns[0])):
        return "sequences"
    if all(not column.holds_numbers and holds_strings(column) for column in columns):
        return "sequences"
    if are_permutations(columns):
        raise PlopnetError(
            "Every row is a permutation. Say which distance suits it, with --kind assignments (swaps), "
            "--kind tours (edges) or --kind mixed."
        )
    return "mixed"


def _with_orders(columns: list[Column], orders: tuple[str, ...]) -> list[Column]:
    stated: dict[Column, tuple[str, ...]] = {}
    for order in orders:
        name, equals, rest = order.partition("=")
        labels = tuple(label.strip() for label in rest.split(","))
        if not equals or len(labels) < 2 or len({label.casefold() for label in labels}) < len(labels):
            raise PlopnetError(f"--ordered cannot be {order!r}. Write it as size=small,medium,large.")
        stated |= dict.fromkeys(names.find(name, columns), labels)
    return [dataclasses.replace(each, order=stated[each]) if each in stated else each for each in columns]


def _check_options_apply(kind: str | None, options: TableOptions) -> None:
    for flag, given, suits in (
        ("--wild-type", options.wild_type, "mutations"),
        ("--categorical", options.categorical, "mixed"),
        ("--ordered", options.ordered, "mixed"),
    ):
        if given and kind != suits:
            raise PlopnetError(f"{flag} is for --kind {suits}, and these points are {kind}. Leave it out.")
