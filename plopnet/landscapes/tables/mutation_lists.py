"""Points from a column of mutation lists."""

import re

import numpy as np
import pyarrow.compute as pc

from plopnet import progress
from plopnet.arrays import Array
from plopnet.arrow import to_arrow, to_numpy
from plopnet.errors import PlopnetError
from plopnet.landscapes.spaces.mutations import (
    NO_MUTATION,
    SEPARATORS,
    UNKNOWN,
    Mutation,
    Mutations,
    is_filler,
    parse_mutation,
    split_mutations,
)
from plopnet.landscapes.tables import names
from plopnet.landscapes.tables.columns import Column, brief
from plopnet.landscapes.tables.numbers import matches
from plopnet.landscapes.tables.strings import check_sites

MAX_CELLS = 2**32  # rows times mutated sites, at a byte each

Site = tuple[str, int]


def holds_mutations(column: Column) -> bool:
    """Labels such as 64k and B7a have the same form, so the name or the variety of the cells must agree."""
    if column.numeric:
        return False
    lists = [words for cell in set(column.examples) if (words := split_mutations(cell[:200]))]
    firsts = [mutation for words in lists if (mutation := parse_mutation(words[0]))]
    if 2 * len(firsts) <= len(lists):
        return False
    full = all(mutation.old != UNKNOWN for mutation in firsts)
    return names.is_point(column.name) or (full and (len(lists) > 12 or any(len(each) > 1 for each in lists)))


def read_mutations(column: Column, wild_type: str | None) -> tuple[Mutations, Array]:
    rows, words, mutations = _mutations(column)
    sequence = None if wild_type is None else _checked(wild_type)
    olds = _wild_symbols(mutations, column)
    first = 1 if sequence is None else _numbering(olds, sequence)
    if sequence is not None:
        olds = {site: sequence[site[1] - first] for site in olds}
    news: dict[Site, set[str]] = {}
    for mutation in filter(None, mutations):
        if mutation.new not in (UNKNOWN, olds[mutation[:2]]):
            news.setdefault(mutation[:2], set()).add(mutation.new)
    if not news:
        raise PlopnetError(f"Column {column.name!r} holds no mutation. Name the right one with --point.")
    sites = sorted(news)
    chains, positions = zip(*sites, strict=True)
    alphabets = tuple(olds[site] + "".join(sorted(news[site])) for site in sites)
    space = Mutations(alphabets, chains, positions, sequence, first)
    return space, _points(space, column, rows, words, mutations)


def _mutations(column: Column) -> tuple[Array, Array, list[Mutation | None]]:
    """For each word in the column, its row and its place among the distinct words; then what those say."""
    mutated = ~matches(column.text, NO_MUTATION)
    lists = pc.split_pattern_regex(column.text.filter(to_arrow(mutated)), SEPARATORS)
    rows = np.flatnonzero(mutated)[to_numpy(pc.list_parent_indices(lists))]
    encoded = pc.dictionary_encode(lists.flatten())
    words, mutations = to_numpy(encoded.indices), []
    for place, word in enumerate(encoded.dictionary.to_pylist()):
        mutations.append(parse_mutation(word))
        if mutations[-1] is None and not is_filler(word):
            raise column.fault(
                np.arange(len(column)) == rows[(words == place).argmax()],
                f"where {brief(word)} is no substitution such as A24G, A24* or A24del. "
                "Correct or remove that row.",
            )
    return rows, words, mutations


def _points(
    space: Mutations, column: Column, rows: Array, words: Array, mutations: list[Mutation | None]
) -> Array:
    check_sites(len(space.alphabets))
    if len(column) * len(space.alphabets) > MAX_CELLS:
        raise PlopnetError(
            f"{len(column):,} rows times {len(space.alphabets):,} mutated sites is over the limit of "
            f"{MAX_CELLS:,}. Give fewer rows."
        )
    places = {site: at for at, site in enumerate(zip(space.chains, space.positions, strict=True))}
    sites, codes = np.zeros((2, len(mutations)), np.int32)
    for word, mutation in enumerate(mutations):
        if mutation and mutation[:2] in places:
            sites[word] = places[mutation[:2]]
            codes[word] = max(space.alphabets[sites[word]].find(mutation.new), 0)
    changes = codes[words] > 0
    rows, words = rows[changes], words[changes]
    points = np.zeros((len(column), len(places)), np.uint8)
    points[rows, sites[words]] = codes[words]
    if (clashes := points[rows, sites[words]] != codes[words]).any():
        faulty = np.arange(len(column)) == rows[clashes.argmax()]
        raise column.fault(faulty, "which changes one site in two ways. Correct or remove that row.")
    return points


def _wild_symbols(mutations: list[Mutation | None], column: Column) -> dict[Site, str]:
    olds: dict[Site, str] = {}
    for chain, position, old, _ in filter(None, mutations):
        known = olds.setdefault((chain, position), old)
        if known == UNKNOWN:
            olds[chain, position] = old
        elif old not in (known, UNKNOWN):
            raise PlopnetError(
                f"Column {column.name!r} gives the wild type both {known} and {old} at position {position}. "
                "Use one numbering and one wild type for all rows."
            )
    return olds


def _checked(wild_type: str) -> str:
    sequence = "".join(wild_type.split()).upper()
    if not re.fullmatch(r"[A-Z*]+", sequence):
        raise PlopnetError(f"--wild-type cannot be {brief(wild_type)}. Give the sequence itself, in letters.")
    return sequence


def _numbering(olds: dict[Site, str], sequence: str) -> int:
    """The position of the sequence's first symbol: 1 if that fits the mutations, else the one that does."""
    positions = [position for _, position in olds] or [1]

    def fits(first: int) -> bool:
        return all(old in (UNKNOWN, sequence[position - first]) for (_, position), old in olds.items())

    firsts = list(filter(fits, range(max(positions) - len(sequence) + 1, min(positions) + 1)))
    if 1 in firsts:
        return 1
    if len(firsts) != 1:
        raise PlopnetError(
            f"The mutations, at positions {min(positions)} to {max(positions)}, do not fit the "
            f"{len(sequence)} symbols of --wild-type. Check the sequence, or leave it out."
        )
    progress.note(f"The mutations number the wild type's first symbol {firsts[0]}.")
    return firsts[0]
