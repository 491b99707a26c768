"""Hierarchical if-and-only-if, in the two forms of section 5 of Khor (2012)."""

from types import ModuleType

from plopnet.compute import hiff
from plopnet.landscapes.problems.arguments import Arguments
from plopnet.landscapes.problems.base import IntegerProblem
from plopnet.landscapes.spaces.sequences import Sequences

MAX_BITS = 4096


class Hiff(IntegerProblem):
    """Each block scores how well its halves agree: in their shares of ones (C), or their first bits (M)."""

    sampler = "wang-landau"  # as in Khor (2012)

    def __init__(self, arguments: Arguments) -> None:
        n = arguments.integer("n", 2, MAX_BITS)
        if n.bit_count() > 1:
            raise arguments.invalid("n", "Use a power of two, such as 16, 32 or 64.")
        super().__init__(Sequences.bits(n), arguments.spec)
        self.divisor = (n // 2) ** 2
        self.data = arguments.name == "hiff-c"

    @property
    def kernels(self) -> ModuleType:
        return hiff
