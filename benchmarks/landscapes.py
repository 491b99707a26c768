"""plopnet beside graphfla on the same tables: in memory, and as a whole process from a CSV file."""

import multiprocessing
import os
import statistics
import sys
import tempfile
from pathlib import Path

from harness import measure, peer_python, print_table

HERE = Path(__file__).parent
LANDSCAPES = [(12, 4), (16, 12), (20, 4), (20, 12)]  # the first is for warming up
HEADER = ["Input", "plopnet, s", "graphfla, s", "Ratio", "plopnet, MB", "graphfla, MB"]


def write_tables(folder):
    import numpy as np
    import pyarrow as pa
    import pyarrow.csv

    import plopnet

    for n, k in LANDSCAPES:
        landscape = plopnet.analyze(f"nk:n={n},k={k},seed=7", overlap="none").landscape
        order = np.random.default_rng(0).permutation(len(landscape))
        points, fitness = landscape.points[order], landscape.fitness[order]
        np.savez(folder / f"{n}-{k}.npz", points=points, fitness=fitness)
        table = pa.table({"point": landscape.space.format(points), "fitness": fitness})
        options = pyarrow.csv.WriteOptions(quoting_style="none")
        pyarrow.csv.write_csv(table, folder / f"{n}-{k}.csv", options)


def side_by_side(label, ours, theirs, seconds):
    """Ours is the median of three runs, after one that compiles."""
    measure(ours)
    first, peer, *rest = measure(ours), measure(theirs), measure(ours), measure(ours)
    own = statistics.median(map(seconds, [first, *rest]))
    memory = max(run.megabytes for run in (first, *rest))
    return [label, own, seconds(peer), seconds(peer) / own, round(memory), round(peer.megabytes)]


def in_memory(peer, folder, n, k):
    script, files = HERE / "in_memory.py", [folder / "12-4.npz", folder / f"{n}-{k}.npz"]
    ours, theirs = [sys.executable, script, "plopnet", *files], [peer, script, "graphfla", *files]
    return side_by_side(f"NK({n}, {k})", ours, theirs, lambda run: float(run.output.split()[-1]))


def whole_process(peer, folder, label, table):
    ours = [sys.executable, "-m", "plopnet", "analyze", table, "--replace", "--workspace", folder / "runs"]
    return side_by_side(label, ours, [peer, HERE / "graphfla_job.py", table], lambda run: run.seconds)


def main():
    peer = peer_python("graphfla", "graphfla==0.4.0")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with multiprocessing.Pool(1) as pool:  # keeps this process small
            pool.apply(write_tables, [folder])
        print("From arrays in memory to PLOPs, basins and networks\n")
        print_table(HEADER, [in_memory(peer, folder, n, k) for n, k in LANDSCAPES[1:]])
        tables = {f"NK({n}, {k})": folder / f"{n}-{k}.csv" for n, k in LANDSCAPES[2:]}
        if data := os.environ.get("PLOPNET_TEST_DATA"):
            tables["GB1, measured"] = Path(data) / "tables" / "gb1_wu2016_measured.csv"
        print("A whole process, from a CSV file\n")
        print_table(HEADER, [whole_process(peer, folder, *entry) for entry in tables.items()])


if __name__ == "__main__":
    main()
