"""The experiments of Lunacek, Whitley and Sutton (2008), and the cells that measure their success rates."""

import zlib
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from plopnet import search
from plopnet.landscapes.problems import parse_problem
from plopnet.studies.cells import Cell, Compute

DIMENSION = 30
PAPER_TRIALS = 1000
SHORT_BUDGET, LONG_BUDGET = 10**5, 10**7  # on the double-sphere, and on the rippled functions
TRIALS_PER_CELL, RESTARTED_TRIALS_PER_CELL = 50, 5
SHARE_POINTS = 200_000
STRATEGIES = ("csa-es", "cma-es", "d-csa-es")


class Setting(NamedTuple):
    function: str
    optimizer: str
    population: int | None = None
    d: float = 1.0
    s: float = 0.7
    restarts: bool = False
    bits: int | None = None

    @property
    def source(self) -> str:
        funnels = f",d={self.d},s={self.s}" if self.function.startswith("double") else ""
        return f"{self.function}:dim={DIMENSION}{funnels}"

    def seed(self, offset: int) -> int:
        """Each setting has trials of its own, so that the errors of two rates are independent."""
        return zlib.crc32(repr(tuple(self)).encode()) + offset


class Rate(NamedTuple):
    successes: int
    trials: int


Rates = dict[Setting, Rate]
Shares = dict[tuple[float, float], float]


@dataclass(frozen=True)
class Grid:
    depths: tuple[float, ...]
    scales: tuple[float, ...]
    populations: tuple[int, ...]
    restarted_populations: tuple[int, ...]

    def by_size(self, optimizer: str, population: int | None = None) -> list[Setting]:
        return [
            Setting("double-sphere", optimizer, population, d, s) for d in self.depths for s in self.scales
        ]

    def by_population(self, function: str, *optimizers: str, restarts: bool = False) -> list[Setting]:
        sizes = self.restarted_populations if restarts else self.populations
        return [Setting(function, name, size, restarts=restarts) for name in optimizers for size in sizes]

    @property
    def experiments(self) -> dict[str, tuple[str, list[Setting]]]:
        """Per table, its title and its rows."""
        return {
            "fig2": (
                "Fig. 2. Local search and CMA-ES with λ = 14 on the double-sphere",
                self.by_size("local") + self.by_size("cma-es", 14),
            ),
            "fig3": (
                "Fig. 3. CMA-ES with λ = 500 and CHC on the double-sphere",
                self.by_size("cma-es", 500) + self.by_size("chc", 50),
            ),
            "variants": (
                "Section 3.2. Larger populations, and CHC with 20 bits, on the double-sphere",
                variant("cma-es", 1000) + variant("chc", 100) + variant("chc", 50, bits=20),
            ),
            "fig4": (
                "Fig. 4. Rastrigin and the double-sphere by population",
                self.by_population("rastrigin", *STRATEGIES)
                + self.by_population("double-sphere", *STRATEGIES),
            ),
            "fig5-double-sphere": (
                "Fig. 5, left. D-CSA-ES with λmax = 500 on the double-sphere",
                self.by_size("d-csa-es", 500),
            ),
            "fig5-double-rastrigin": (
                "Fig. 5, right, and section 3.3. Double-Rastrigin without restarts",
                self.by_population("double-rastrigin", *STRATEGIES),
            ),
            "restarts": (
                "Fig. 5, right, and section 3.3. Double-Rastrigin with restarts, to 10⁷ evaluations",
                self.by_population("double-rastrigin", *STRATEGIES, restarts=True),
            ),
        }


def variant(optimizer: str, population: int, bits: int | None = None) -> list[Setting]:
    """The steep part of a curve of Fig. 3, where a change of settings would show most."""
    return [Setting("double-sphere", optimizer, population, s=s, bits=bits) for s in (0.7, 0.9, 1.1)]


_POPULATIONS = (14, *range(100, 1001, 100))
PAPER_GRID = Grid((1.0, 2.0, 3.0), tuple(tenths / 10 for tenths in range(2, 15)), _POPULATIONS, _POPULATIONS)
QUICK_GRID = Grid((1.0, 3.0), (0.4, 0.7, 0.8, 0.9, 1.0, 1.1, 1.3), (14, 100, 300, 500, 1000), (300, 400, 500))


def measure(compute: Compute, trials: dict[Setting, int], seed: int) -> Rates:
    """Run so many trials of each setting. They are the trials that `plopnet trials` makes with its seed."""
    cells = [(setting, cell) for setting, count in trials.items() for cell in _cells(setting, count, seed)]
    successes: Counter[Setting] = Counter()
    for (setting, _), hits in zip(cells, compute([cell for _, cell in cells]), strict=True):
        successes[setting] += hits
    return {setting: Rate(successes[setting], count) for setting, count in trials.items()}


def _cells(setting: Setting, trials: int, seed: int) -> list[Cell]:
    inputs = {
        name: getattr(setting, name) for name in ("source", "optimizer", "population", "restarts", "bits")
    }
    inputs |= {
        "seed": setting.seed(seed),
        "budget": SHORT_BUDGET if setting.function == "double-sphere" else LONG_BUDGET,
    }
    size = RESTARTED_TRIALS_PER_CELL if setting.restarts else TRIALS_PER_CELL
    return [
        Cell(count_successes, inputs | {"first": first, "trials": min(size, trials - first)})
        for first in range(0, trials, size)
    ]


def count_successes(**inputs: Any) -> int:
    return search.trials(**inputs).summary["successes"]


def funnel_shares(grid: Grid) -> Shares:
    """Per d and s, the share of the box that lies in the optimal funnel."""
    problems: dict[Any, Any] = {(row.d, row.s): parse_problem(row.source) for row in grid.by_size("local")}
    points = np.random.default_rng(0).uniform(-5, 5, (SHARE_POINTS, DIMENSION))
    return {shape: float(problem.in_optimal_funnel(points).mean()) for shape, problem in problems.items()}
