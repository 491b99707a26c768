"""The words that a reader may not know."""

_STEPS = {
    "sequences": "the number of sites at which they differ",
    "vectors": "the straight-line distance between them",
    "tours": "the number of edges that one tour has and the other lacks",
    "assignments": "the number of places at which they differ",
    "mixed": "summed over the columns, in which the next level or another category counts as 1",
}


def terms(kinds: set[str]) -> dict[str, str]:
    """For runs on these kinds of space."""
    meaning = _STEPS.get(min(kinds)) if len(kinds) == 1 else None
    return {
        "Step": f"The distance between two points{f': {meaning}' if meaning else ', in the units of their space'}.",
        "Walk": "One starts at every point, and keeps stepping to a nearest fitter point until none is left.",
        "PLOP": "A potential local optimum: a point that walks reach by short steps and must leave by a longer "
        "one. PLOPs are numbered from the fittest, #1.",
        "Real peak": "A point with no fitter neighbour in the whole space, measured or not.",
        "Basin": "A PLOP and every point that comes before it on some walk. Walks go on past a PLOP, so basins "
        "overlap.",
        "Barrier": "The largest step on the way from one PLOP to a fitter one.",
        "Trap": "Any PLOP but the best. The hardest has the largest product of basin size and step out.",
        "Funnel": "A group of PLOPs parted from the others by a step clearly larger than any within it.",
        "Temperature network": "Joins each PLOP to those that follow it on some walk.",
        "Overlap network": "Joins PLOPs whose basins share points. “On walks” keeps the pairs that are also "
        "in the temperature network.",
    }
