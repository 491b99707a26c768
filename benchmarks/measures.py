"""CPU time of the measures, trees and networks, beside graphfla's for what it has.

Each starts from an analysed landscape. Name inputs as arguments to run only those.
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

INPUTS = ["nk:n=20,k=4", "nk:n=18,k=12", "gb1_wu2016_measured.csv"]
OURS = {
    "Measures": lambda run: run.measures(),
    "Local optima network": lambda run: run.table("lon"),
    "Step tree": lambda run: run.barrier_tree("step"),
    "Fitness tree": lambda run: run.barrier_tree("fitness"),
    "Overlap network's statistics": lambda run: run.network(),
}
# With their defaults, under which epistasis and autocorrelation are estimates.
THEIRS = [
    "fdc",
    "autocorrelation",
    "neutrality",
    "r_s_ratio",
    "classify_epistasis",
    "global_optima_accessibility",
    "basin_fitness_correlation",
    "neighbor_fitness_correlation",
]


def seconds(work, *args):
    started = time.process_time()
    work(*args)
    return time.process_time() - started


def graphfla(table):
    """This runs in graphfla's own environment."""
    import pandas as pd
    from graphfla import analysis
    from graphfla.landscape import BooleanLandscape, ProteinLandscape

    rows = pd.read_csv(table, dtype={"point": str}, keep_default_na=False)
    kind = BooleanLandscape if rows["point"][0].isdigit() else ProteinLandscape
    landscape = kind(maximize=True).build_from_data(rows["point"], rows["fitness"], verbose=False)
    return {
        "Measures": sum(seconds(getattr(analysis, name), landscape) for name in THEIRS),
        "Local optima network": seconds(lambda: landscape.get_lon(verbose=False)),
    }


def compare(source, folder):
    from harness import measure, peer_python

    import plopnet

    given = source if ":" in source else Path(os.environ["PLOPNET_TEST_DATA"]) / "tables" / source
    run = plopnet.analyze(given, workspace=folder)
    table = run.export("points", folder / "points.csv")
    peer = [peer_python("graphfla", "graphfla==0.4.0"), "-W", "ignore", __file__, "--as-peer", table]
    theirs = json.loads(measure(peer).output.splitlines()[-1])
    for job, work in OURS.items():
        own = min(seconds(work, plopnet.open_run(run.folder)) for _ in range(2))  # the first may compile
        yield [source, job, own, *((theirs[job], theirs[job] / own) if job in theirs else ("", ""))]


def main():
    from harness import print_table

    sources = sys.argv[1:] or [name for name in INPUTS if ":" in name or os.environ.get("PLOPNET_TEST_DATA")]
    with tempfile.TemporaryDirectory() as folder:
        rows = [row for source in sources for row in compare(source, Path(folder))]
    print_table(["Input", "Job", "plopnet, CPU s", "graphfla, CPU s", "Ratio"], rows)


if __name__ == "__main__":
    if "--as-peer" in sys.argv:
        print(json.dumps(graphfla(sys.argv[-1])))
    else:
        main()
