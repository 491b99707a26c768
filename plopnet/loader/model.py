"""The graph model. Loading, indexes, deletion and reading back all follow from what is declared here.

Our `Run` nodes are those with a `plopnet` property, whose value is the model's version. Every node of
a run carries `plopnet_load`, the random key of the load that made it, and nothing without that key is
ever changed. A `Run` has a `name` only while it is whole.
"""

from dataclasses import dataclass

VERSION = 1
RUN = f"Run {{plopnet: {VERSION}, plopnet_load: $load}}"  # in a pattern: the Run of one load
LANE = "-[:HAS_LANE]->(lane:PlopnetLane)"  # from a Run that is being loaded, to a counter of its steps


@dataclass(frozen=True)
class Nodes:
    """A node for each row of a table. They hang from their `Run`, and are told apart within it by `id`."""

    table: str
    label: str
    owned_by: str
    key: str | None = "id"  # the column that gives the `id`; None numbers the rows
    extra: str | None = None  # the option of `load` that adds them

    def pattern(self, variable: str, id: str | None = None) -> str:
        return f"({variable}:{self.label} {{plopnet_load: $load{f', id: {id}' if id else ''}}})"


@dataclass(frozen=True)
class Relationships:
    """A relationship for each row of a table, among nodes of one kind."""

    table: str
    type: str
    among: Nodes


PLOPS = Nodes("plops", "Plop", "HAS_PLOP")
POINTS = Nodes("points", "Point", "HAS_POINT", extra="points")  # a PLOP is one node, with both labels
PEAKS = Nodes("fitness-tree", "Peak", "HAS_PEAK", "peak", "measures")
OPTIMA = Nodes("local-optima", "LocalOptimum", "HAS_LOCAL_OPTIMUM", extra="measures")
NODES = (
    PLOPS,
    Nodes("funnels", "Funnel", "HAS_FUNNEL", "funnel"),
    Nodes("to-measure", "Suggestion", "HAS_SUGGESTION", None),
    POINTS,
    PEAKS,
    OPTIMA,
    Nodes("measures", "Measure", "HAS_MEASURE", None, "measures"),
)

NETWORKS = (
    Relationships("temperature", "LEADS_TO", PLOPS),
    Relationships("overlap", "OVERLAPS", PLOPS),
    Relationships("links", "LINKS_TO", POINTS),
    Relationships("lon", "MOVES_TO", OPTIMA),
)
# In a tree's table, each row leads from `peak` to `parent`.
TREES = (Relationships("step-tree", "JOINS", PLOPS), Relationships("fitness-tree", "MERGES_INTO", PEAKS))
RELATIONSHIPS = NETWORKS + TREES
