"""`plopnet study lunacek-2008`: the tables of "The Impact of Global Structure on Search"."""

import itertools
from typing import Any

import numpy as np

from plopnet.landscapes.problems import parse_problem
from plopnet.search.options import whole_number
from plopnet.studies.cells import Compute
from plopnet.studies.lunacek_claims import PRINTED, Evidence, claim_rows
from plopnet.studies.lunacek_rates import (
    PAPER_GRID,
    PAPER_TRIALS,
    QUICK_GRID,
    Setting,
    funnel_shares,
    measure,
)
from plopnet.studies.results import Titled

TITLE = "Lunacek, Whitley and Sutton (2008): The Impact of Global Structure on Search"
QUICK_TRIALS, QUICK_RESTART_TRIALS = 20, 2
MAX_STUDY_TRIALS = 10_000

Row = dict[str, Any]


def tables(
    compute: Compute,
    *,
    quick: bool = False,
    trials: int | None = None,
    restart_trials: int | None = None,
    seed: int = 0,
) -> list[Titled]:
    grid, seed = QUICK_GRID if quick else PAPER_GRID, whole_number("seed", seed, 0, 2**62)
    plain = _count("trials", trials, QUICK_TRIALS if quick else PAPER_TRIALS)
    restarted = _count("restart-trials", restart_trials, min(plain, QUICK_RESTART_TRIALS) if quick else plain)
    counts = {
        row: restarted if row.restarts else plain for _, rows in grid.experiments.values() for row in rows
    }
    evidence = Evidence(grid, measure(compute, counts, seed), funnel_shares(grid))
    return [
        Titled.of_rows("claims", "The paper's claims beside our measurements", claim_rows(evidence)),
        Titled.of_rows(
            "fig1-diagonal", "Fig. 1, left. The 2-D double-sphere along its diagonal", _diagonal()
        ),
        Titled.of_rows("fig1-plane", "Fig. 1, middle and right. The 2-D double-sphere", _plane()),
        *(
            Titled.of_rows(name, title, [_row(evidence, setting, seed) for setting in settings])
            for name, (title, settings) in grid.experiments.items()
        ),
    ]


def _count(name: str, given: int | None, default: int) -> int:
    return whole_number(name, default if given is None else given, 1, MAX_STUDY_TRIALS)


def _row(evidence: Evidence, setting: Setting, seed: int) -> Row:
    rate, row = evidence.rate(setting), dict[str, Any](function=setting.function)
    if setting.function != "rastrigin":
        row |= {"d": setting.d, "s": setting.s, "funnel_share": evidence.shares[setting.d, setting.s]}
    row |= {"optimizer": setting.optimizer, "population": setting.population}
    if setting.bits:
        row["bits"] = setting.bits
    row |= {"seed": setting.seed(seed), "trials": rate.trials, "success_rate": rate.value}
    row |= {"low": rate.low, "high": rate.high, "paper": PRINTED.get(setting)}
    if setting.function == "double-rastrigin" and not setting.restarts:
        row["predicted"] = evidence.predicted(setting).value
    return row


def _diagonal() -> list[Row]:
    return [row for d in (1, 2, 3) for row in _values(d, 1.0, [(x, x) for x in np.arange(-50, 51) / 10])]


def _plane() -> list[Row]:
    points = list(itertools.product(np.arange(-25, 26) / 5, repeat=2))
    return [row for s in (1.0, 0.7) for row in _values(1, s, points)]


def _values(d: int, s: float, points: list[Any]) -> list[Row]:
    problem: Any = parse_problem(f"double-sphere:dim=2,d={d},s={s}")
    values = problem.evaluate(np.array(points))
    return [
        {"d": d, "s": s, "x1": x1, "x2": x2, "value": value}
        for (x1, x2), value in zip(points, values, strict=True)
    ]
