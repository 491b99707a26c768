"""Find the funnels of your own function, and let them choose the optimiser."""

import numpy as np

import plopnet

SPACE = "box:10,low=-5,high=5"


def cost(x):
    """A deep, narrow bowl beside a shallow, wide one. It takes one point, or a row for each of many."""
    narrow = np.sum((x - 2.5) ** 2, axis=-1)
    wide = 10 + 0.5 * np.sum((x + 3.2) ** 2, axis=-1)
    return np.minimum(narrow, wide)


run = plopnet.analyze(cost, space=SPACE, minimize=True, size=5000)
for funnel in run.funnels.to_pylist():
    print(f"Funnel {funnel['funnel']}: best {funnel['best_fitness']:.2f}, {funnel['share']:.0%} of the walks")

# There is advice when the best funnel is not the largest, which is what misleads a large population.
if run.summary["advice"]:
    print(run.summary["advice"])
    choice = {"optimizer": "d-csa-es", "population": 100, "restarts": True}
else:
    choice = {"optimizer": "cma-es", "population": 100}

result = plopnet.minimize(cost, SPACE, budget=200_000, target=1e-6, **choice)
print(f"{choice['optimizer']} reached {result.value:.1e} in {result.evaluations:,} evaluations")
