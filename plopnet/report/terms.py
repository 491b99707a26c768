"""The words that a reader may not know."""

from plopnet.runs.findings import STEPS


def terms(kinds: set[str]) -> dict[str, str]:
    """For runs on these kinds of space."""
    meaning = STEPS[min(kinds)] if len(kinds) == 1 else "a distance, as each space defines it"
    return {
        "Step": f"A move from one point to another. Its size is {meaning}.",
        "Walk": "One starts at every point, and keeps stepping to a nearest fitter point until none is left.",
        "PLOP": "A potential local optimum: a point that walks reach by short steps and must leave by a "
        "longer one; among real numbers, one that is fitter than its nearest neighbours. PLOPs are "
        "numbered from the fittest, #1.",
        "Real peak": "A point with no fitter neighbour in the whole space, measured or not.",
        "Basin": "A PLOP and every point that comes before it on some walk. Walks go on past a PLOP, so "
        "basins overlap.",
        "Barrier": "The largest step on the easiest way from a PLOP to a fitter one, or to the best.",
        "Trap": "A PLOP below the best fitness. The hardest has the largest basin size times barrier.",
        "Funnel": "A group of PLOPs parted from the others by a step clearly larger than any within it.",
        "Temperature network": "Joins each PLOP to those that follow it on some walk.",
        "Overlap network": "Joins PLOPs whose basins share points. “On walks” keeps the pairs that are also "
        "in the temperature network.",
    }
