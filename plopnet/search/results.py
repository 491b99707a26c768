"""What trials leave behind: their best points, their counts, and the points that they visited."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa

from plopnet.arrays import Array, Floats
from plopnet.arrow import text_array, to_arrow
from plopnet.compute.optimisers.trial import ENDINGS, Trial
from plopnet.errors import PlopnetError
from plopnet.landscapes.problems.real import RealProblem
from plopnet.landscapes.sample import Sample
from plopnet.search.options import whole_number
from plopnet.search.plan import Plan
from plopnet.search.runner import run_trials
from plopnet.search.success import Rows, successes, summarise

KEPT_POINTS = 20_000
MAX_HELD = 2**27  # coordinates of best and visited points
_COUNTS = ("evaluations", "found_at", "restarts", "ending")


@dataclass(frozen=True)
class Result:
    """One run of an optimiser."""

    point: Array
    value: float
    evaluations: int
    restarts: int
    stopped: str  # "target", "converged" or "budget"
    _origin: tuple["Trials", int] = field(repr=False)

    def sample(self) -> Sample:
        """The points that the run kept and its best one, for `plopnet.analyze`."""
        trials, place = self._origin
        return trials.sample(slice(place, place + 1))


@dataclass(frozen=True, repr=False)
class Trials:
    """Independent runs of one optimiser on one problem. `trials[i]` is one of them."""

    plan: Plan
    numbers: range
    points: Array  # each trial's best
    values: Floats
    counts: dict[str, Array]
    visited: list[Floats]  # per trial, rows of a point and its cost; empty unless they were kept

    @classmethod
    def run(cls, plan: Plan, numbers: range, keep: int | bool) -> Self:
        each = _points_per_trial(plan, len(numbers), keep)
        points, costs = np.empty((len(numbers), plan.dimension)), np.empty(len(numbers))
        counts = {name: np.empty(len(numbers), np.int64) for name in _COUNTS}
        visited = [np.empty((0, plan.dimension + 1))] * (len(numbers) if keep else 0)

        def collect(number: int, trial: Trial) -> None:
            place = number - numbers.start
            points[place], costs[place] = trial.best, trial.tally["best"]
            for name, column in counts.items():
                column[place] = trial.tally[name]
            if keep:
                visited[place] = trial.visited[: trial.tally["kept"]]

        run_trials(plan, numbers, each, collect)
        return cls(plan, numbers, plan.as_points(points), plan.sign * costs, counts, visited)

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, place: int) -> Result:
        place = range(len(self))[place]
        evaluations, _, restarts, ending = (int(self.counts[name][place]) for name in _COUNTS)
        value = float(self.values[place])
        return Result(self.points[place], value, evaluations, restarts, ENDINGS[ending], (self, place))

    def __repr__(self) -> str:
        return f"<{len(self):,} trials of {self.plan.optimizer} on {self.plan.problem.spec}>"

    @cached_property
    def rows(self) -> Rows:
        """Columns of JSON values. `summarise_trials` joins those of several ranges of trials."""
        rows: Rows = {"trial": list(self.numbers), "value": self.values.tolist()}
        rows |= {name: self.counts[name].tolist() for name in _COUNTS[:-1]}
        rows["stopped"] = [ENDINGS[ending] for ending in self.counts["ending"]]
        if isinstance(problem := self.plan.problem, RealProblem):
            rows["funnel"] = np.where(
                problem.in_optimal_funnel(self.points), "optimal", "suboptimal"
            ).tolist()
        return rows

    @cached_property
    def summary(self) -> dict[str, Any]:
        return summarise(self.plan, self.rows)

    @cached_property
    def table(self) -> pa.Table:
        """A row per trial."""
        columns = {"trial": [], "success": successes(self.plan, self.rows)[0].tolist()} | self.rows
        arrays = {
            name: text_array(cells) if isinstance(cells[0], str) else to_arrow(np.array(cells))
            for name, cells in columns.items()
        }
        return pa.table({**arrays, "point": self.plan.problem.space.format(self.points)})

    def sample(self, which: slice = slice(None)) -> Sample:
        """The points that the trials kept and their best ones, for `plopnet.analyze`."""
        if not self.visited:
            raise PlopnetError("The visited points were not kept. Run the optimiser again with keep=True.")
        plan, space, rows = self.plan, self.plan.problem.space, np.concatenate(self.visited[which])
        # On the paper's problems a search may stray outside the box, where values are mostly penalty.
        rows = rows[((plan.box[0] <= rows[:, :-1]) & (rows[:, :-1] <= plan.box[1])).all(axis=1)]
        points = space.canonical(np.concatenate([self.points[which], plan.as_points(rows[:, :-1])]))
        fitness = np.concatenate([self.values[which], plan.sign * rows[:, -1]])
        _, distinct = np.unique(space.keys(points), return_index=True)
        facts = {
            "sample": f"visited by {plan.optimizer}",
            "evaluations": int(self.counts["evaluations"][which].sum()),
        }
        return Sample(space, points[distinct], fitness[distinct], plan.problem.minimize, plan.problem, facts)


def _points_per_trial(plan: Plan, trials: int, keep: int | bool) -> int:
    """How many points each trial may keep besides its best."""
    most = MAX_HELD // (plan.dimension + 1)
    if trials > most:
        raise PlopnetError(f"The best points would not fit in memory. Use --trials {most:,} or fewer.")
    wanted = min(KEPT_POINTS, most) if keep is True else whole_number("size", keep, 0, most)
    return min(max(wanted // trials - 1, 0), plan.budget)
