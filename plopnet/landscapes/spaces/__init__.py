"""Kinds of point, each with its distance. Importing a space does not import numba; indexing one does."""

import importlib
from typing import Any

from plopnet.landscapes.spaces.base import Index, Space

__all__ = ["Index", "Space", "restore_space"]

_CLASSES = {
    "sequences": "sequences.Sequences",
    "mutations": "mutations.Mutations",
    "mixed": "mixed.Mixed",
    "vectors": "vectors.Vectors",
    "assignments": "permutations.Assignments",
    "tours": "permutations.Tours",
}


def restore_space(description: dict[str, Any]) -> Space:
    """The inverse of `Space.describe`."""
    fields = dict(description)
    module, name = _CLASSES[fields.pop("kind")].split(".")
    return getattr(importlib.import_module(f"{__name__}.{module}"), name).restore(fields)
