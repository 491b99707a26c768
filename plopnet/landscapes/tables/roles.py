"""Which column is the fitness and which are the points: as told, or where obvious, or else asked."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from plopnet.errors import PlopnetError
from plopnet.landscapes.tables import names
from plopnet.landscapes.tables.columns import Column, Table, brief, listed
from plopnet.landscapes.tables.lists import holds_lists
from plopnet.landscapes.tables.mutation_lists import holds_mutations
from plopnet.landscapes.tables.options import TableOptions
from plopnet.landscapes.tables.rows import Replicates, count_distinct
from plopnet.landscapes.tables.strings import holds_strings, holds_truths
from plopnet.landscapes.tables.variables import FEW_LEVELS

TELLING_ROWS = 8  # in fewer, any column may be all different, or count upwards, by chance


def fitness_columns(table: Table, options: TableOptions) -> list[Column]:
    """Several only where the user names them, as replicates to average."""
    if options.fitness is not None:
        return names.find(options.fitness, table.columns)
    if table.paired:
        return table.columns[-1:]
    taken = _all_named((*options.ignore, *options.categorical), table.columns)
    named = [name for name in options.point if name != "*"]
    taken |= _all_named(named, table.columns)
    free = [column for column in _meaningful(table.columns) if column not in taken]
    whole = {column for column in free if _holds_points(column)}
    numeric = [column for column in free if column not in whole and (column.numeric or _is_spoilt(column))]
    if not table.labelled and numeric and numeric[-1] is table.columns[-1]:
        return numeric[-1:]
    return [_obvious_fitness(numeric, bool(whole or named), table.columns)]


def _is_spoilt(column: Column) -> bool:
    """Whether the column was meant to hold an outcome, so that no other may quietly take its place."""
    if not names.is_outcome(column.name):
        return False
    return names.is_fitness(column.name) or 2 * sum(
        bool(re.search(r"\d\d", cell)) for cell in column.examples
    ) > len(column.examples)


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
        or _outsiders(numeric)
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
    columns: list[Column], fitness: list[Column], paired: bool, options: TableOptions
) -> list[Column]:
    unwanted = {column.name for column in (*fitness, *_all_named(options.ignore, columns))}
    free = [column for column in (columns if paired else _meaningful(columns)) if column.name not in unwanted]
    if options.point:
        return _as_told(options.point, columns, free, unwanted)
    if not paired:
        free = [
            each for each in free if not (names.is_marked(each.name) or names.says(each.name, "err(or)?"))
        ]
        free = [column for column in free if not column.empty or names.is_point(column.name)]
    if not free:
        raise PlopnetError(
            f"None of the columns {listed(columns)} clearly holds the points. Name them with --point."
        )
    if paired:
        return free
    if options.kind != "mixed" and (whole := _whole_points(free)):
        return [whole]
    return free if options.kind in ("assignments", "tours") else _variables(free, columns)


def check_replicates(
    replicates: Replicates,
    points: list[Column],
    fitness: list[str],
    columns: list[Column],
    options: TableOptions,
) -> None:
    """Rows of one sequence that differ in a condition, such as a temperature, are not replicates."""
    if options.point or len(points) > 1:
        return
    ignored = _all_named(options.ignore, columns) | set(points)
    conditions = [
        column
        for column in _meaningful(columns)
        if column not in ignored
        and column.name not in fitness
        and not (names.is_outcome(column.name) or names.is_count(column.name) or _is_label(column))
        and replicates.differ_in(column.levels.codes)
    ]
    if conditions:
        _ask_about(conditions, "a label of replicates, as it differs between rows of one point")


def _ask_about(doubtful: list[Column], alternative: str) -> NoReturn:
    raise PlopnetError(
        f"{listed(doubtful)} may be a variable or {alternative}. Use --ignore {brief(doubtful[0].name)} "
        "to leave it out, or name the variables with --point (--point '*' takes them all)."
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
    named = names.is_point(column.name)
    if (column.holds_numbers and not named) or (names.is_outcome(column.name) and column.numeric):
        return False
    if holds_mutations(column) or holds_strings(column):
        return True
    return holds_lists(column) and (named or 2 * len(set(column.examples)) > len(column.examples) > 10)


def _variables(free: list[Column], columns: list[Column]) -> list[Column]:
    if blank := [column for column in free if column.empty]:
        raise PlopnetError(f"Column {listed(blank)} is empty. Fill it in, or name the points with --point.")
    if tuned := [column for column in free if re.match(r"(params?|config)[_/.]", column.name, re.I)]:
        return tuned  # as Optuna, scikit-learn and Ray name them
    if len(free) == 1:
        return free
    free = [each for each in free if (each.distinct > 1 or _is_site(each)) and not _is_label(each)] or free
    if not all(map(_is_site, free)):
        free = [column for column in free if column.distinct > 1] or free
    counters = [column for column in free if _is_counter(column)]
    if len(counters) == 1 < len(free):
        _ask_about(counters, "a row number")
    return free if len(free) == 1 or all(map(_is_site, free)) else _without_outcomes(free, columns)


def _without_outcomes(free: list[Column], columns: list[Column]) -> list[Column]:
    numbers = [column for column in free if column.numeric and not _is_designed(column)]
    if numbers and _is_grid([column for column in free if column not in numbers], columns):
        # The design alone tells the rows apart, so the other numbers add nothing as variables.
        doubtful = [column for column in numbers if not _named_like_outcome(column)]
        free = [column for column in free if column not in numbers]
    else:
        outsiders = _outsiders(free)
        doubtful = [column for column in numbers if _named_like_outcome(column) or column in outsiders]
    doubtful += [
        each for each in free if each not in numbers and _named_like_outcome(each) and _is_idle(each, free)
    ]
    if doubtful:
        _ask_about(doubtful, "another outcome")
    return free


def _outsiders(columns: list[Column]) -> list[Column]:
    """The one or two columns that do not belong with x1, x2, x3 and so on, or with a run of sites."""
    stems = [re.sub(r"\d+$", "#", column.name) for column in columns]
    family, size = Counter(stems).most_common(1)[0]
    others = [column for column, stem in zip(columns, stems, strict=True) if stem != family]
    if size < 3 and len(columns) > 8:
        others = [column for column in columns if not _is_site(column)]
    return others if len(others) <= min(2, len(columns) - 3) else []


def _is_idle(column: Column, variables: list[Column]) -> bool:
    """Whether the other variables tell as many points apart without it."""
    codes = [each.levels.codes for each in variables if each is not column]
    return bool(codes) and count_distinct(codes) == count_distinct([*codes, column.levels.codes])


def _named_like_outcome(column: Column) -> bool:
    spread = r"(.* )?(std|sd|sem|se|stderr)( .*)?"
    named = names.is_outcome(column.name) or names.says(column.name, spread)
    return named and column.numeric and not (len(column.name) == 1 and _is_site(column))


def _is_grid(designed: list[Column], columns: list[Column]) -> bool:
    rows = len(columns[0])
    cells = math.prod(column.distinct for column in designed)
    repeats = [column for column in columns if names.is_repeat(column.name) and _is_designed(column)]
    if len(designed) < 2 or rows < TELLING_ROWS or cells > 4 * rows:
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
    if holds_truths(column):
        return True
    return all(len(cell) == 1 for cell in column.examples) and (not column.numeric or column.distinct <= 2)


def _is_label(column: Column) -> bool:
    """Whether every row has a text of its own. In a few rows, only s1, s2, s3 and their like count."""
    if column.numeric or column.distinct < len(column):
        return False
    return len(column) >= TELLING_ROWS or (
        len(column) > 2 and all(cell[-1].isdigit() for cell in column.examples)
    )


def _is_counter(column: Column) -> bool:
    return column.numeric and column.distinct == len(column) >= TELLING_ROWS and _counts_up(column)


def _counts_up(column: Column) -> bool:
    return not column.strays and bool((np.diff(column.levels.values) == 1).all())


def _meaningful(columns: list[Column]) -> list[Column]:
    """All but ids, notes, replicates, error bars and the sample sizes that go with them."""
    stems = {names.stem(column.name) for column in columns if not names.is_spread(column.name)}
    kept = [column for column in columns if not names.is_spread(column.name, stems)]
    if len(kept) < len(columns):
        kept = [column for column in kept if not names.says(column.name, "n|count|n reps?|n replicates")]
    return [column for column in kept if not _is_bookkeeping(column)]


def _is_bookkeeping(column: Column) -> bool:
    """A few names may also be settings, and there the cells decide."""
    match names.words(column.name):
        case "batch":  # a number of a batch, or its size
            return not column.numeric or bool(column.strays) or _counts_up(column)
        case "rank":
            return not _is_designed(column)
        case "name" | "index":
            return column.numeric or not (_is_designed(column) or _holds_points(column))
        case "":  # an index without a name
            return column.numeric or not _holds_points(column)
    return names.is_id(column.name) or names.is_repeat(column.name)


def _all_named(wanted: Sequence[str], columns: list[Column]) -> set[Column]:
    return {column for name in wanted for column in names.find(name, columns)}
