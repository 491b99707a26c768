"""Time and peak memory of the largest jobs, and how the cost of a walk's step grows with the landscape."""

import statistics
import sys
import tempfile

from harness import measure, print_table

# Each with a small job that compiles the same kernels.
JOBS = [
    ("analyze nk:n=24,k=4 --sample all", "analyze nk:n=12,k=4"),
    ("plops nk:n=28,k=4 --sample all", "plops nk:n=23,k=4 --sample all"),
    ("analyze nk:n=100,k=4 --size 1000000", "analyze nk:n=100,k=4"),
    ("analyze nk:n=1000,k=4 --size 200000", "analyze nk:n=1000,k=4 --size 2000"),
]

PER_STEP = """
import sys, time
import plopnet
from plopnet.compute.walks import stream_walks

plopnet.analyze("nk:n=12,k=4")
started = time.perf_counter()
run = plopnet.analyze(f"nk:n={sys.argv[1]},k=4", sample="all")
seconds = time.perf_counter() - started
print(seconds, sum(stream_walks(run.landscape.links, 0, lambda _, walks, points: len(points) - len(walks))))
"""


def command(text):
    with tempfile.TemporaryDirectory() as workspace:
        return measure([sys.executable, "-m", "plopnet", *text.split()], PLOPNET_WORKSPACE=workspace)


def whole_commands():
    rows = []
    for job, warm_up in JOBS:
        command(warm_up)
        done = command(job)
        rows.append([f"`{job}`", done.seconds, done.megabytes / 1000])
    print_table(["Command", "Seconds", "Peak GB"], rows)


def cost_per_step():
    rows = []
    for n in (20, 24):
        runs = [measure([sys.executable, "-c", PER_STEP, n]).output.split() for _ in range(3)]
        seconds, steps = statistics.median(float(run[0]) for run in runs), int(runs[0][1])
        rows.append([f"NK({n}, 4)", steps, seconds, 1e9 * seconds / steps])
    print_table(["In memory, median of 3", "Walk steps", "Seconds", "ns per step"], rows)


if __name__ == "__main__":
    whole_commands()
    cost_per_step()
