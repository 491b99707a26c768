"""A small instance file of each kind."""

import numpy as np

CLEAN = {
    "maxsat": "c two hard clauses\np wcnf 4 5 50\n50 1 -2 0\n50 2 3 4 0\n3 -1 0\n7 -3 -4 0\n2 2 0\n",
    "maxcut": "4 5\n1 2 3\n1 3 1.5\n2 3 2\n2 4 -1\n3 4 4\n",
    "qubo": "1\n3 4\n1 1 -2\n1 2 3.25\n2 3 -1\n3 3 5\n",
    "tsp": "NAME: five\nTYPE: TSP\nDIMENSION: 5\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
    "1 0 0\n2 30.5 0\n3 35 41\n4 -10 25\n5 12 9\nEOF\n",
    "qap": "4\n\n0 1 2 3\n1 0 1 2\n2 1 0 1\n3 2 1 0\n\n0 5 2 4\n5 0 3 0\n2 3 0 1\n4 0 1 0\n",
}


def landscape(problem):
    """The fitness of every point."""
    return problem.evaluate(problem.space.enumerate(0, problem.space.size)).tolist()


def as_lines(*rows):
    return "".join(" ".join(map(str, np.atleast_1d(row))) + "\n" for row in rows)
