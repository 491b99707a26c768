"""The ways in which a user can say which space a function takes."""

import re
from typing import Any

import numpy as np

from plopnet.errors import PlopnetError
from plopnet.landscapes.problems.arguments import Arguments
from plopnet.landscapes.spaces import Space
from plopnet.landscapes.spaces.permutations import MAX_LENGTH, Assignments, Tours
from plopnet.landscapes.spaces.sequences import Sequences
from plopnet.landscapes.spaces.vectors import MAX_DIMENSION, Vectors

EXAMPLES = (
    "bits:16, dna:8, protein:4, sequences:6,alphabet=ABC, box:10,low=-5,high=5, assignments:12, tours:20"
)
MAX_SITES = 4096
MAX_SYMBOLS = 255

_ALPHABETS = {"bits": "01", "dna": "ACGT", "rna": "ACGU", "protein": "ACDEFGHIKLMNPQRSTVWY"}
_PERMUTATIONS = {"assignments": Assignments, "permutations": Assignments, "tours": Tours}
_SETTINGS = {"sequences": ",alphabet=ABC", "box": ",low=-5,high=5"}


def as_space(space: Any) -> Space:
    """A Space from itself, from short text, or from one (low, high) pair per coordinate."""
    if isinstance(space, Space):
        return space
    if isinstance(space, str):
        return _parse(space)
    try:
        lower, upper = zip(*np.array(space, float).tolist(), strict=True)
    except (TypeError, ValueError) as error:
        raise PlopnetError(
            f"This {type(space).__name__} is not a space. Give a (low, high) pair per coordinate, "
            f"or text such as {EXAMPLES}."
        ) from error
    return Vectors(lower, upper)


def _parse(text: str) -> Space:
    kind, _, rest = text.partition(":")
    kind = kind.strip().lower()
    if kind not in {*_ALPHABETS, *_PERMUTATIONS, *_SETTINGS}:
        raise PlopnetError(f"{text!r} is not a space. Write --space like one of: {EXAMPLES}.")
    settings = re.sub(r"^\s*(?=[+-]?\d)", "n=", rest)
    arguments = Arguments(kind, settings, "10" + _SETTINGS.get(kind, ""))
    space = _build(kind, arguments)
    arguments.refuse_unknown()
    return space


def _build(kind: str, arguments: Arguments) -> Space:
    if kind == "box":
        dimension = arguments.integer("n", 1, MAX_DIMENSION)
        return Vectors.cube(dimension, arguments.number("low"), arguments.number("high"))
    if kind in _PERMUTATIONS:
        return _PERMUTATIONS[kind](arguments.integer("n", _PERMUTATIONS[kind].shortest, MAX_LENGTH))
    length = arguments.integer("n", 1, MAX_SITES)
    alphabet = _ALPHABETS.get(kind) or arguments.text("alphabet")
    if not 2 <= len(set(alphabet)) == len(alphabet) <= MAX_SYMBOLS or not alphabet.isprintable():
        raise arguments.invalid("alphabet", f"List 2 to {MAX_SYMBOLS} symbols, each once.")
    return Sequences(("".join(sorted(alphabet)),) * length)
