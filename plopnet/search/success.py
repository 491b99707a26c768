"""What counts as success, how often it came, and what it cost."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np

from plopnet.arrays import Array
from plopnet.landscapes.problems.real import DoubleFunnel
from plopnet.search.plan import PRECISION, Plan

Rows = dict[str, list[Any]]  # a list per column, with an entry per trial

_Z = NormalDist().inv_cdf(0.975)


def wilson(hits: int, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval for a rate."""
    centre, reach = hits + _Z**2 / 2, _Z * math.sqrt(hits * (trials - hits) / trials + _Z**2 / 4)
    low, high = (centre - reach) / (trials + _Z**2), (centre + reach) / (trials + _Z**2)
    return low if hits else 0.0, high if hits < trials else 1.0


def successes(plan: Plan, rows: Rows) -> tuple[Array, str]:
    """Which trials succeeded, and the rule in words."""
    problem, costs = plan.problem, plan.sign * np.array(rows["value"])
    if (
        isinstance(problem, DoubleFunnel)
        and not problem.rippled
        and problem.minimize
        and plan.options.target is None
    ):
        return np.array(rows["funnel"]) == "optimal", "ending in the optimal funnel"
    if plan.target is not None:
        return (
            costs <= plan.sign * plan.target,
            f"a value of {plan.target:.12g} or {'less' if problem.minimize else 'more'}",
        )
    margin = 0.0 if problem.space.discrete else PRECISION * max(1.0, abs(costs.min()))
    return costs <= costs.min() + margin, "matching the best of these trials, which may not be the optimum"


def summarise(plan: Plan, rows: Rows) -> dict[str, Any]:
    succeeded, rule = successes(plan, rows)
    count, hits = len(succeeded), int(succeeded.sum())
    low, high = wilson(hits, count)
    spent = int(np.where(succeeded, rows["found_at"], rows["evaluations"]).sum())
    return {
        "problem": plan.problem.spec,
        "optimizer": plan.optimizer,
        "population": plan.population,
        "budget": plan.budget,
        "restarts": bool(plan.options.restarts),
        "seed": plan.options.seed,
        "trials": count,
        "success": rule,
        "successes": hits,
        "success_rate": hits / count,
        "success_low": low,
        "success_high": high,
        "expected_evaluations": spent / hits if hits else None,
        "mean_evaluations": float(np.mean(rows["evaluations"])),
        "mean_restarts": float(np.mean(rows["restarts"])),
        "out_of_budget": rows["stopped"].count("budget") / count,
        "best_value": (min if plan.problem.minimize else max)(rows["value"]),
        "median_value": float(np.median(rows["value"])),
        "funnel_shares": _funnel_shares(plan, rows),
    }


def _funnel_shares(plan: Plan, rows: Rows) -> dict[str, float] | None:
    if "funnel" not in rows:
        return None
    names = ("optimal", "suboptimal") if isinstance(plan.problem, DoubleFunnel) else ("optimal",)
    return {name: rows["funnel"].count(name) / len(rows["funnel"]) for name in names}
