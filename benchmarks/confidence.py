"""How well confidence tells real peaks from false ones in tables that have lost rows, beside graphfla.

The truth is the PLOPs of the whole table. GB1 and HDV are read from PLOPNET_TEST_DATA. The calibration plot
is written to docs/images. The exit status is 1 if a mean misses its bound.
"""

import functools
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

SEEDS = range(100, 120)  # the settings were chosen on seeds below 100
PLOT = Path(__file__).parents[1] / "docs" / "images" / "calibration.svg"
FILES = {"GB1": "gb1_wu2016_complete.csv", "HDV": "hdv_bendixsen2019.csv"}
# The error allowed in expected_peaks, and the least F1.
BOUNDS = {
    "NK(16, 4)": (0.15, 0.9),
    "NK(16, 8)": (0.15, 0.8),
    "NK(16, 12)": (0.15, 0.7),
    "GB1": (0.35, 0.55),
    "HDV": (0.35, 0.68),
}


def analyse(source, **options):
    import plopnet

    return plopnet.analyze(source, overlap="none", **options)


@functools.lru_cache(32)
def whole(name, seed):
    if name in FILES:
        return analyse(Path(os.environ["PLOPNET_TEST_DATA"]) / "tables" / FILES[name])
    return analyse(assignments(seed) if name.startswith("QAP") else f"nk:n=16,k={name[7:-1]},seed={seed}")


def assignments(seed):
    """A quadratic assignment problem, whose space is no grid."""
    from plopnet.landscapes.sample import Sample
    from plopnet.landscapes.spaces.permutations import Assignments

    space, (flows, lengths) = Assignments(8), np.random.default_rng(seed).random((2, 8, 8))
    points = space.enumerate(0, space.size)
    return Sample(space, points, (flows * lengths[points[:, :, None], points[:, None]]).sum((1, 2)), True)


class Trial:
    """A landscape, and the analysis of the rows that `choose(landscape, generator)` keeps of it."""

    def __init__(self, name, seed, choose):
        from plopnet.landscapes.sample import Sample

        run = whole(name, 0 if name in FILES else seed)
        full = run.landscape
        kept = choose(full, np.random.default_rng(seed))
        self.run = analyse(Sample(full.space, full.points[kept], full.fitness[kept], full.minimize))
        self.truth = set(run.points["point"].take(np.intersect1d(kept, run.plops["id"])).to_pylist())
        self.real = np.array([point in self.truth for point in self.run.plops["point"].to_pylist()])
        self.confidence = self.run.plops["confidence"].to_numpy()

    def hits(self):
        """The real peaks among the confident ones, and the number of those."""
        return int(self.real[self.confidence > 0.5].sum()), int((self.confidence > 0.5).sum())


def at_random(share):
    return lambda full, generator: generator.permutation(len(full))[: int(share * len(full))]


def fittest_half(full, _generator):
    return np.arange(len(full) // 2)


def fitter_likelier(full, generator):
    return np.flatnonzero(generator.random(len(full)) > np.arange(len(full)) / len(full))


def nearest(share):
    """Around a wild type, for which a point of the best tenth stands."""

    def choose(full, generator):
        distance = full.index.distances(generator.integers(len(full) // 10)) + generator.random(len(full))
        return np.argsort(distance)[: int(share * len(full))]

    return choose


def graphfla_peaks(points, fitness):
    """One point for each optimum, as graphfla counts a plateau once. This runs in graphfla's environment."""
    from graphfla.landscape import BooleanLandscape, DNALandscape, ProteinLandscape

    kind = (
        BooleanLandscape if points[0].isdigit() else ProteinLandscape if len(points[0]) == 4 else DNALandscape
    )
    rows = kind(maximize=True).build_from_data(points, fitness, verbose=False).get_data()
    peaks = rows[rows["is_lo"]]
    if "plateau_id" in peaks:
        peaks = peaks[(peaks["plateau_id"] < 0) | ~peaks["plateau_id"].duplicated()]
    return ["".join(map(str, row)) for row in peaks.filter(regex="^(bit|pos)_").to_numpy()]


def ask(peer, run):
    print(
        json.dumps([run.points[name].to_pylist() for name in ("point", "fitness")]),
        file=peer.stdin,
        flush=True,
    )
    return set(json.loads(peer.stdout.readline()))


def half_missing(name, peer, outcomes):
    """Per seed: the true peaks; our count per true peak and F1; and the same two for graphfla."""
    for seed in SEEDS:
        trial = Trial(name, seed, at_random(0.5))
        true, (hits, confident), theirs = len(trial.truth), trial.hits(), ask(peer, trial.run)
        outcomes.append(np.array([trial.confidence, trial.real]))
        ours = trial.run.summary["expected_peaks"] / true, 2 * hits / (confident + true)
        yield true, *ours, len(theirs) / true, 2 * len(theirs & trial.truth) / (len(theirs) + true)


def pooled(name, choose):
    """Expected peaks per true peak and F1, summed over a few seeds, and what the summaries call them."""
    totals, grades = np.zeros(4), []
    for seed in SEEDS[:5]:
        trial = Trial(name, seed, choose)
        grades.append(trial.run.summary["confidence_method"].split(":")[0])
        if grades[-1] != "none":
            totals += trial.confidence.sum(), len(trial.truth), *trial.hits()
    expected, true, hits, confident = totals
    marks = "".join(f", {grades.count(grade)} {grade}" for grade in ("rough", "none") if grade in grades)
    return f"{expected / true:.2f} / {2 * hits / (confident + true):.2f}{marks}" if true else marks[2:]


def plot(outcomes):
    from plopnet.report.style import GREY, drawing

    with drawing(4.6, 3.9) as figure:
        axes = figure.subplots()
        axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.8)
        for name, parts in outcomes.items():
            confidence, real = np.hstack(parts)
            bins = np.minimum(confidence * 7, 6).astype(int)
            full = [bins == number for number in range(7) if (bins == number).sum() >= 20]
            axes.plot(
                *([values[rows].mean() for rows in full] for values in (confidence, real)),
                "o-",
                label=name,
                ms=4,
            )
        axes.set(xlabel="Confidence", ylabel="Share of the PLOPs that are real peaks")
        axes.legend()
        figure.savefig(PLOT, metadata={"Date": None, "Creator": None})


def main():
    from harness import peer_python, print_table

    names = [name for name in BOUNDS if name not in FILES or os.environ.get("PLOPNET_TEST_DATA")]
    command = [peer_python("graphfla", "graphfla==0.4.0"), "-W", "ignore", __file__, "--as-peer"]
    outcomes, rows, missed = {name: [] for name in names}, [], []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:
        for name in names:
            true, *scores = np.array(list(half_missing(name, peer, outcomes[name]))).T
            ranges = [f"{each.mean():.2f} ({each.min():.2f}–{each.max():.2f})" for each in scores[:2]]
            rows.append([name, round(true.mean()), *ranges, *(f"{each.mean():.2f}" for each in scores[2:])])
            if abs(scores[0].mean() - 1) > BOUNDS[name][0] or scores[1].mean() < BOUNDS[name][1]:
                missed.append(name)
    header = ["`expected_peaks` per true peak", "F1", "graphfla's peaks per true peak", "graphfla's F1"]
    print_table(["Landscape", "True peaks", *header], rows)
    plot(outcomes)
    losses = {
        "90%, at random": at_random(0.9),
        "50%, at random": at_random(0.5),
        "20%, at random": at_random(0.2),
        "The fitter half": fittest_half,
        "Half, the fitter the likelier": fitter_likelier,
        "The half nearest the wild type": nearest(0.5),
        "The 10% nearest the wild type": nearest(0.1),
        "The 1% nearest the wild type": nearest(0.01),
    }
    names = [*(name for name in names if name != "NK(16, 12)"), "QAP(8)"]
    print_table(
        ["Rows kept", *names],
        [[label, *(pooled(name, choose) for name in names)] for label, choose in losses.items()],
    )
    sys.exit(f"Out of bounds: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    if "--as-peer" in sys.argv:
        for line in sys.stdin:
            print(json.dumps(graphfla_peaks(*json.loads(line))), flush=True)
    else:
        main()
