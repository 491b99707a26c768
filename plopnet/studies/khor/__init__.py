"""The experiments of Khor (2012), on Wang-Landau sampling and slow adaptive walks."""

import math
from typing import Any

from plopnet import progress
from plopnet.landscapes.sample import MAX_POINTS
from plopnet.search.options import whole_number
from plopnet.studies.cells import Cell, Compute
from plopnet.studies.khor import claims, comparison, figures, instances
from plopnet.studies.khor.outcomes import Outcomes
from plopnet.studies.results import Titled

TITLE = "Khor (2012): Wang-Landau sampling and slow adaptive walks"
PAPER_BITS, PAPER_SIZE, PAPER_SEEDS, QUICK_SEEDS = 16, 2**16, 30, 3
RUGGEDNESS = (4, 8, 12)
MAX_BITS = 4096


def tables(
    compute: Compute,
    *,
    seeds: int | None = None,
    quick: bool = False,
    n: int = PAPER_BITS,
    size: int = PAPER_SIZE,
) -> list[Titled]:
    """`size` is the most points in a Wang-Landau sample, which holds at least half as many."""
    seeds = (
        (QUICK_SEEDS if quick else PAPER_SEEDS) if seeds is None else whole_number("seeds", seeds, 2, 1000)
    )
    n, size = whole_number("n", n, 8, MAX_BITS), whole_number("size", size, 100, MAX_POINTS)
    outcomes = _outcomes(compute, n, size, seeds)
    tested = claims.conclusions(outcomes)
    for row in tested[0].table.to_pylist():
        progress.note(f"Claim {row['claim']}, {row['statement']}: {row['verdict']}.")
    found = [
        *comparison.tables(outcomes, as_paper=(n, size) == (PAPER_BITS, PAPER_SIZE)),
        *tested,
        claims.statements(outcomes),
        *figures.tables(outcomes),
        Titled.of_rows("instances", "Every measurement of every sample", outcomes.rows),
    ]
    return [part for part in found if len(part.table)]


def _outcomes(compute: Compute, n: int, size: int, seeds: int) -> Outcomes:
    rugged = {f"NK({n}, {k})": f"nk:n={n},k={k},seed={{}}" for k in RUGGEDNESS if k < n}
    blocks = 2 ** round(math.log2(n))
    sources = rugged | {f"HIFF-{form}": f"hiff-{form.lower()}:n={blocks}" for form in "CM"}
    cells = []
    for seed in range(seeds):
        for problem, source in sources.items():
            inputs: dict[str, Any] = {"source": source.format(seed), "size": size, "seed": seed}
            cells.append((problem, Cell(instances.survey, inputs)))
            if problem in rugged:
                cells.append((problem, Cell(instances.approximate, inputs)))
    results = compute([cell for _, cell in cells])
    rows = [
        {"problem": problem, **row}
        for (problem, _), result in zip(cells, results, strict=True)
        for row in result
    ]
    return Outcomes.of(rows, list(rugged), seeds)
