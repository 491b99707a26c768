"""Which column is the fitness and which are the points: as told, or where obvious, or else asked."""

import math
import re
from collections import Counter
from typing import NoReturn

import numpy as np

from plopnet.errors import PlopnetError
from plopnet.landscapes.tables import names
from plopnet.landscapes.tables.columns import Column, Table, brief, listed
from plopnet.landscapes.tables.mutation_lists import holds_mutations
from plopnet.landscapes.tables.options import TableOptions
from plopnet.landscapes.tables.rows import count_distinct
from plopnet.landscapes.tables.strings import holds_strings
from plopnet.landscapes.tables.variables import FEW_LEVELS

TELLING_ROWS = 8  # in fewer, any column may be all different, or count upwards, by chance


def fitness_columns(table: Table, options: TableOptions) -> list[Column]:
    """Several only where the user names them, as replicates to average."""
    if options.fitness is not None:
        return names.find(options.fitness, table.columns)
    if table.paired:
        return table.columns[-1:]
    spoken_for = _all_named((*_exact(options.point), *options.ignore, *options.categorical), table.columns)
    free = [column for column in _meaningful(table.columns) if column not in spoken_for]
    if blank := [column for column in free if names.says(column.name, "fitness") and not column.numeric]:
        return blank[:1]  # so that the message is about its cells
    whole = [column for column in free if _holds_points(column)]
    numeric = [column for column in free if column not in whole and column.numeric]
    if options.point and (
        rest := [each for each in numeric if each not in _all_named(options.point, table.columns)]
    ):
        numeric = rest
    if not table.labelled and numeric and numeric[-1] is table.columns[-1]:
        return numeric[-1:]
    return [_obvious_fitness(numeric, bool(whole or options.point), table.columns)]


def _obvious_fitness(numeric: list[Column], points_known: bool, columns: list[Column]) -> Column:
    if points_known:
        numeric = [column for column in numeric if not names.is_count(column.name)] or numeric
    if not numeric:
        raise PlopnetError(
            f"None of the columns {listed(columns)} is clearly a fitness. "
            "Name a column of numbers with --fitness."
        )
    candidates = (
        [column for column in numeric if names.is_fitness(column.name)]
        or (numeric if points_known else _outcomes(numeric))
        or [column for column in numeric if _looks_measured(column)]
        or [column for column in numeric if column.distinct > 2]
        or numeric
    )
    if len(candidates) > 1:
        raise PlopnetError(f"The fitness could be any of {listed(candidates)}. Choose one with --fitness.")
    return candidates[0]


def _outcomes(numeric: list[Column]) -> list[Column]:
    named = [column for column in numeric if names.is_outcome(column.name)]
    if len(named) > 1:
        return [column for column in named if not _is_designed(column)] or named
    letters = {names.words(column.name): column for column in numeric}
    if named or "y" not in letters:
        return named
    # y is the outcome of x1, x2, …, or of x alone. Beside x and more it is a coordinate.
    if "x" not in letters or len(numeric) == 2:
        return [letters["y"]]
    return [letters["z"]] if letters.keys() == {"x", "y", "z"} else []


def point_columns(
    columns: list[Column], fitness: list[Column], table: Table, options: TableOptions
) -> list[Column]:
    """`columns` are the table's own, less the rows that have no fitness."""
    unwanted = {column.name for column in (*fitness, *_all_named(options.ignore, columns))}
    free = [column for column in _meaningful(columns) if column.name not in unwanted]
    if options.point:
        return _as_told(options.point, columns, free, unwanted)
    if table.paired:
        free = [column for column in columns if column.name not in unwanted]
    elif not options.wild_type:
        free = [column for column in free if not column.empty] or free
    if not free:
        raise PlopnetError(
            f"None of the columns {listed(columns)} clearly holds the points. Name them with --point."
        )
    if table.paired:
        return free
    whole = _whole_points(free) if options.kind != "mixed" else None
    return [whole] if whole else _variables(free, columns)


def possible_conditions(columns: list[Column], used: list[Column], options: TableOptions) -> list[Column]:
    """Columns left aside that would be variables, were they to differ between replicates of a sequence."""
    if options.point or sum(column in used for column in columns) != 1 or not _holds_points(used[0]):
        return []
    settled = {column.name for column in (*used, *_all_named(options.ignore, columns))}
    rest = [column for column in _meaningful(columns) if column.name not in settled]
    return [each for each in rest if not (names.is_outcome(each.name) or names.is_count(each.name))]


def ask_about(doubtful: list[Column], alternative: str) -> NoReturn:
    raise PlopnetError(
        f"{listed(doubtful)} may be a variable or {alternative}. Leave it out with "
        f"--ignore {brief(doubtful[0].name)}, or name the variables with --point (--point '*' takes them all)."
    )


def _as_told(
    wanted: tuple[str, ...], columns: list[Column], free: list[Column], unwanted: set[str]
) -> list[Column]:
    chosen: list[Column] = []
    allowed = set(free)
    for name in wanted:
        found = [column for column in names.find(name, columns) if column.name not in unwanted]
        if not found:
            raise PlopnetError(f"--point {name!r} names only the fitness or ignored columns. Name another.")
        chosen += ("*" in name and [column for column in found if column in allowed]) or found
    return list(dict.fromkeys(chosen))


def _whole_points(free: list[Column]) -> Column | None:
    """The one column whose cells are whole sequences or mutation lists, if there is one."""
    found = [column for column in free if _holds_points(column)]
    if len(found) > 1:
        found = [column for column in found if column.labels.codes.any()] or found[:1]
    strings = [column for column in found if not holds_mutations(column)]
    if len(strings) == 1 and len(found) > 1:  # the same points may be spelt both ways
        count = count_distinct([column.labels.codes for column in found])
        found = strings if all(len(column.labels.values) == count for column in found) else found
    if len(found) > 1:
        raise PlopnetError(f"The points could be in any of {listed(found)}. Name one or more with --point.")
    return found[0] if found else None


def _holds_points(column: Column) -> bool:
    if names.is_outcome(column.name) and column.numeric:
        return False
    if column.holds_numbers and not names.is_point(column.name):
        return False
    return holds_mutations(column) or holds_strings(column)


def _variables(free: list[Column], columns: list[Column]) -> list[Column]:
    tuned = [column for column in free if re.match(r"(params?|config)[_/.]", column.name, re.I)]
    free = tuned or [column for column in free if not names.is_marked(column.name)] or free
    if len(free) == 1 or all(map(_is_site, free)):
        return free
    free = [column for column in free if column.distinct > 1 or _is_site(column)] or free
    free = [column for column in free if not _is_label(column)] or free
    if tuned or len(free) == 1:
        return free
    counters = [column for column in free if _is_counter(column)]
    if len(counters) == 1:
        ask_about(counters, "a row number")
    return _without_outcomes(free, columns)


def _without_outcomes(free: list[Column], columns: list[Column]) -> list[Column]:
    numbers = [column for column in free if column.numeric and not _is_designed(column)]
    designed = [column for column in free if column not in numbers]
    doubtful = [column for column in numbers if _named_like_outcome(column)]
    if numbers and len(free[0]) >= TELLING_ROWS and _is_grid(designed, columns):
        # The design alone tells the rows apart, so the other numbers add nothing as variables.
        if len(doubtful) == len(numbers):
            return designed
        doubtful = [column for column in numbers if column not in doubtful]
    stems = Counter(re.sub(r"\d+$", "#", column.name) for column in free)
    if max(stems.values()) >= max(3, len(free) - 2):  # x1, x2, x3 and an outsider
        doubtful += [each for each in numbers if stems[re.sub(r"\d+$", "#", each.name)] == 1]
    if doubtful:
        ask_about(list(dict.fromkeys(doubtful)), "another outcome")
    return free


def _named_like_outcome(column: Column) -> bool:
    return names.is_outcome(column.name) or names.says(column.name, r"(.* )?(std|sd|sem|se|stderr)( .*)?")


def _is_grid(designed: list[Column], columns: list[Column]) -> bool:
    rows = len(columns[0])
    cells = math.prod(column.distinct for column in designed)
    repeats = [column for column in columns if names.is_repeat(column.name) and _is_designed(column)]
    if len(designed) < 2 or cells > 4 * rows:
        return False
    return count_distinct([column.levels.codes for column in (*designed, *repeats)]) >= 0.95 * rows


def _is_designed(column: Column) -> bool:
    """Whether a few values come round again and again, as settings do and measurements do not."""
    return column.distinct <= max(2, min(FEW_LEVELS, len(column) // 2))


def _looks_measured(column: Column) -> bool:
    values = column.numbers[np.isfinite(column.numbers)]
    return not _is_designed(column) and (column.distinct > FEW_LEVELS or bool((values % 1).any()))


def _is_site(column: Column) -> bool:
    if column.holds_numbers:
        return column.distinct <= 2 and set(column.levels.values) <= {0, 1}
    return all(len(cell) == 1 for cell in column.examples) and (not column.numeric or column.distinct <= 2)


def _is_label(column: Column) -> bool:
    return not column.numeric and column.distinct == len(column) >= TELLING_ROWS


def _is_counter(column: Column) -> bool:
    if not (column.numeric and column.distinct == len(column) >= TELLING_ROWS and not column.strays):
        return False
    return bool((np.diff(column.levels.values) == 1).all())


def _meaningful(columns: list[Column]) -> list[Column]:
    """All but ids, notes, replicates and error bars."""
    titles = [column.name for column in columns]
    return [
        column
        for column in columns
        if not (
            names.is_id(column.name) or names.is_repeat(column.name) or names.is_spread(column.name, titles)
        )
    ]


def _all_named(wanted: tuple[str, ...], columns: list[Column]) -> set[Column]:
    return {column for name in wanted for column in names.find(name, columns)}


def _exact(wanted: tuple[str, ...]) -> list[str]:
    return [name for name in wanted if "*" not in name]
