"""The measurements of all instances, ready to be averaged and compared."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from plopnet.arrays import Floats

SAMPLES = ("ENUM", "AWL", "RAND")
HIFFS = ("HIFF-C", "HIFF-M")

Row = dict[str, Any]


@dataclass(frozen=True)
class Outcomes:
    rows: list[Row]  # one for each problem, seed, and sample or approximation
    examples: dict[tuple[str, str], Row]  # by problem and sample
    nks: list[str]  # by rising K
    seeds: int

    @classmethod
    def of(cls, rows: list[Row], nks: list[str], seeds: int) -> Self:
        examples = {(row["problem"], row["sample"]): row.pop("examples") for row in rows if "examples" in row}
        return cls(rows, examples, nks, seeds)

    @property
    def problems(self) -> list[str]:
        return [*self.nks, *HIFFS]

    def __call__(self, problem: str, sample: str, metric: str) -> Floats:
        """A value for each seed, NaN where there is none."""
        values = np.full(self.seeds, np.nan)
        for row in self.rows:
            if (row["problem"], row["sample"]) == (problem, sample) and row.get(metric) is not None:
                values[row["seed"]] = row[metric]
        return values

    def error(self, problem: str, sample: str, metric: str) -> Floats:
        """How far a sample's value lies from the whole space's."""
        return np.abs(self(problem, sample, metric) - self(problem, "ENUM", metric))
