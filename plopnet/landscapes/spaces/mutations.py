"""Variants of one sequence, written as lists of substitutions such as A24G:L30P."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plopnet.arrays import Array, offsets_of
from plopnet.arrow import text_array, to_arrow
from plopnet.errors import PlopnetError
from plopnet.landscapes.spaces.sequences import Sequences

WILD_TYPE = "WT"
UNKNOWN = "?"  # a wild-type symbol that no mutation names

# These patterns serve both Python and Arrow.
NO_MUTATION = r"|_?wt|wild[-_ ]?type|none|parent|ref(?:erence)?|[pcn]\.\(?=\)?|[=-]"
SEPARATORS = r"[\s:;,/+|_\[\]()'\"]+"

_LONG_NAMES = "Ala Arg Asn Asp Cys Gln Glu Gly His Ile Leu Lys Met Phe Pro Ser Thr Trp Tyr Val Ter Stop Del"
_SYMBOLS = dict(zip(_LONG_NAMES.upper().split(), "ARNDCQEGHILKMFPSTWYV**-", strict=True))
_SYMBOL = "|".join([*_SYMBOLS, r"[A-Z*]"])
_SUBSTITUTION = re.compile(rf"([A-Z]??)({_SYMBOL})?(-?[0-9]{{1,9}})(?:([A-Z])>)?({_SYMBOL}|[-=])")


class Mutation(NamedTuple):
    chain: str  # a letter before the wild-type symbol, as in HA24G and LA24G
    position: int
    old: str
    new: str


def split_mutations(text: str) -> list[str]:
    if re.fullmatch(NO_MUTATION, text, re.I):
        return []
    return [word for word in re.split(SEPARATORS, text) if not is_filler(word)]


def is_filler(word: str) -> bool:
    return word in ("", "p.", "c.", "n.")


def parse_mutation(word: str) -> Mutation | None:
    """A24G, p.Ala24Gly, c.24A>G, or 24G. None for anything else."""
    found = _SUBSTITUTION.fullmatch(re.sub(r"^[PCN]\.", "", word.upper()))
    if not found:
        return None
    old = found[2] or found[4] or UNKNOWN
    new = old if found[5] == "=" else found[5]
    return Mutation(found[1], int(found[3]), _SYMBOLS.get(old, old), _SYMBOLS.get(new, new))


@dataclass(frozen=True)
class Mutations(Sequences):
    """Only mutated sites are kept. Each alphabet starts with the wild type's symbol, whose code is thus 0."""

    kind = "mutations"
    chains: tuple[str, ...]
    positions: tuple[int, ...]
    wild_type: str | None = None  # numbered from `first`
    first: int = 1

    def __str__(self) -> str:
        return f"mutation lists over {len(self.alphabets)} sites"

    def format(self, points: Array) -> pa.Array:
        words = [
            f"{chain}{alphabet[0].strip(UNKNOWN)}{position}{symbol}"
            for chain, position, alphabet in zip(self.chains, self.positions, self.alphabets, strict=True)
            for symbol in alphabet
        ]
        rows, sites = np.nonzero(points)
        chosen = text_array(words).take(to_arrow(offsets_of(self.levels)[sites] + points[rows, sites]))
        counts = np.bincount(rows, minlength=len(points))
        colon, wild = text_array([":", WILD_TYPE])
        joined = pc.binary_join(pa.LargeListArray.from_arrays(to_arrow(offsets_of(counts)), chosen), colon)
        return pc.if_else(to_arrow(counts == 0), wild, joined)

    def parse(self, text: str) -> Array:
        point = np.zeros(len(self.alphabets), np.uint8)
        for word in self._words(text.strip()):
            site, code = self._place(word, text)
            if point[site] and code:
                raise PlopnetError(f"{text!r} changes one site twice. Give each site once.")
            point[site] |= code
        return point

    def _words(self, text: str) -> list[str]:
        """A whole sequence will do too, where the wild type is known."""
        if self.wild_type and len(text) == len(self.wild_type) and re.fullmatch(r"[A-Za-z*-]{3,}", text):
            pairs = enumerate(zip(self.wild_type, text.upper(), strict=True), self.first)
            return [f"{old}{position}{new}" for position, (old, new) in pairs if old != new]
        return split_mutations(text)

    def _place(self, word: str, text: str) -> tuple[int, int]:
        mutation = parse_mutation(word)
        if mutation is None:
            raise PlopnetError(f"{text!r} is not a list of mutations. Write it as A24G:L30P, or as WT.")
        if mutation.old == mutation.new:
            return 0, 0
        site = self._sites.get((mutation.chain, mutation.position))
        alphabet = "" if site is None else self.alphabets[site]
        if site is None or mutation.new not in alphabet or mutation.old not in (UNKNOWN, alphabet[0]):
            raise PlopnetError(f"No point has the mutation {word!r}. Use one that the table has.")
        return site, alphabet.index(mutation.new)

    @cached_property
    def _sites(self) -> dict[tuple[str, int], int]:
        places = {key: site for site, key in enumerate(zip(self.chains, self.positions, strict=True))}
        if len(set(self.chains)) == 1:  # a letter that every mutation has may be left out
            places |= {("", position): site for site, position in enumerate(self.positions)}
        return places
