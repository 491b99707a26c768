import csv
import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

import plopnet
from plopnet.analysis.confidence import chances, estimate_confidence
from plopnet.compute.parallel import threads
from plopnet.landscapes.sample import Sample
from plopnet.landscapes.spaces.permutations import Assignments, Tours
from tests.analysis.landscapes import landscapes
from tests.confidence.tables import accuracy, analyse_rows, confidence, random_rows, whole

EXAMPLE = Path(__file__).parents[2] / "examples" / "variants.csv"
SMALL = "nk:n=11,k=4,seed=3"


def mean_accuracy(run, seeds, share=0.5):
    return np.mean([accuracy(run, random_rows(run, share, seed)) for seed in seeds], axis=0)


@pytest.mark.parametrize(("k", "least"), [(4, 0.9), (8, 0.8), (12, 0.7)])
def test_half_of_nk_tells_which_peaks_to_believe(k, least):
    ratio, f1 = mean_accuracy(whole(f"nk:n=16,k={k},seed=200"), range(200, 203))
    assert ratio == pytest.approx(1, abs=0.15)
    assert f1 >= least


@pytest.mark.parametrize(
    ("file", "seeds", "least"), [("gb1_wu2016_complete.csv", 10, 0.55), ("hdv_bendixsen2019.csv", 3, 0.68)]
)
def test_half_of_a_published_table(data, file, seeds, least):
    ratio, f1 = mean_accuracy(whole(data / "tables" / file), range(200, 200 + seeds))
    assert ratio == pytest.approx(1, abs=0.35)
    assert f1 >= least


def test_neighbour_means_serve_where_the_grid_would_not_fit(monkeypatch):
    monkeypatch.setattr(chances, "MAX_CELLS", 0)
    run = whole("nk:n=16,k=12,seed=200")
    assert "neighbours alone" in analyse_rows(run, random_rows(run, 0.5)).summary["confidence_method"]
    ratio, f1 = mean_accuracy(run, [200])
    assert ratio == pytest.approx(1, abs=0.15)
    assert f1 > 0.65  # believing every peak gives 0.55
    assert analyse_rows(run, random_rows(run, 0.15)).summary["expected_peaks"] is None


@pytest.mark.parametrize("space", [Assignments(7), Tours(8)])
def test_permutations_of_random_cost(space):
    points = space.enumerate(0, space.size)
    run = plopnet.analyze(Sample(space, points, np.random.default_rng(0).random(len(points)), True))
    assert mean_accuracy(run, range(3), 0.7)[0] == pytest.approx(1, abs=0.2)


def write(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def test_mutation_lists_agree_with_the_same_sequences(tmp_path):
    part = analyse_rows(whole(SMALL), random_rows(whole(SMALL), 0.6))
    lists = [
        ":".join(f"A{site}G" for site, bit in enumerate(point, 1) if bit == "1")
        for point in part.points["point"].to_pylist()
    ]
    rows = zip(lists, part.landscape.fitness, strict=True)
    run = plopnet.analyze(write(tmp_path / "lists.csv", ["mutations", "fitness"], rows))
    assert confidence(run) == pytest.approx(confidence(part))
    assert "G" in run.table("to-measure")["point"][0].as_py()


def test_ordered_levels_and_categories(tmp_path):
    generator = np.random.default_rng(0)
    waves = dict(zip(["adam", "sgd", "lion"], generator.uniform(1.5, 3, (3, 4)), strict=True))
    rows = [
        (name, *levels, np.sin(wave * levels).sum() + generator.normal(0, 0.05))
        for name, wave in waves.items()
        for levels in itertools.product(range(6), repeat=4)
    ]
    run = plopnet.analyze(write(tmp_path / "grid.csv", ["optimiser", *"abcd", "score"], rows))
    ratio, f1 = mean_accuracy(run, range(3))
    assert run.summary["ordered_columns"] == list("abcd")
    assert run.summary["plops"] > 50  # with a handful, a ratio is mostly luck
    assert ratio == pytest.approx(1, abs=0.15)
    assert f1 > 0.8


@pytest.mark.parametrize("bend", [lambda x: x, lambda x: np.exp(30 * x)])
@pytest.mark.parametrize(("factor", "shift"), [(1, 0), (1000, 273), (1e290, 0), (1e-290, 0), (-1, 0)])
def test_units_direction_row_order_and_threads_do_not_matter(bend, factor, shift):
    full, rows = whole(SMALL).landscape, random_rows(whole(SMALL), 0.5)
    fitness = bend(full.fitness)
    with threads(1):
        expected = plopnet.analyze(Sample(full.space, full.points[rows], fitness[rows]))
    with threads(3):
        changed = fitness[rows[::-1]] * factor + shift
        found = plopnet.analyze(Sample(full.space, full.points[rows[::-1]], changed, factor < 0))
    assert confidence(found) == pytest.approx(confidence(expected), abs=0 if factor == 1 else 1e-6, rel=0)
    ours, theirs = found.table("to-measure"), expected.table("to-measure")
    assert ours["point"] == theirs["point"]
    predicted = (ours["predicted_fitness"].to_numpy() - shift) / factor
    assert predicted == pytest.approx(theirs["predicted_fitness"].to_numpy(), rel=1e-5)


def test_one_wild_value_does_not_spoil_the_rest():
    run = whole("nk:n=16,k=4,seed=200")
    full, rows = run.landscape, np.sort(random_rows(run, 0.5))
    fitness = full.fitness[rows].copy()
    fitness[[0, -1]] = 1e12, -1e12
    wild = plopnet.analyze(Sample(full.space, full.points[rows], fitness), overlap="none")
    assert wild.summary["expected_peaks"] == pytest.approx(np.isin(rows, run.plops["id"]).sum(), rel=0.15)


def test_the_suggested_points_settle_more_than_others_that_border_peaks():
    run = whole("nk:n=12,k=8,seed=1")
    rows = random_rows(run, 0.5)
    part = analyse_rows(run, rows)
    table = part.table("to-measure")
    ids = np.array([run.locate(point) for point in table["point"].to_pylist()])
    assert not np.isin(ids, rows).any()
    assert table["value"].to_pylist() == sorted(table["value"].to_pylist(), reverse=True)
    assert np.corrcoef(table["predicted_fitness"], run.landscape.fitness[ids])[0, 1] > 0.4
    for point, peak in zip(table["point"].to_pylist(), table["best_peak"].to_pylist(), strict=True):
        assert sum(map(str.__ne__, point, peak)) == 1

    def doubt(measured):
        values = confidence(analyse_rows(run, np.concatenate([rows, measured])))
        return (values * (1 - values)).sum()

    before = doubt(ids[:0])
    assert before - doubt(ids[:100]) > 2 * abs(before - doubt(ids[:: len(ids) // 100][:100]))


def test_peaks_with_no_missing_neighbour_are_certain():
    run = whole(SMALL)
    beside_peaks = run.landscape.index.neighbours(run.landscape.local_optima).values
    spare = np.setdiff1d(np.arange(2000, 2048), beside_peaks)[0]
    part = analyse_rows(run, np.delete(np.arange(2048), spare))
    assert part.summary["confidence_method"].startswith("certain")
    assert part.summary["expected_peaks"] == run.summary["plops"]


def ball(run, radius):
    return np.flatnonzero(run.landscape.index.distances(100) <= radius)


@pytest.mark.parametrize(
    ("choose", "reason"),
    [
        (lambda run: random_rows(run, 0.003), "of the peaks' neighbours are measured"),
        (lambda run: [5], "of the peaks' neighbours are measured"),
        (lambda run: ball(run, 2), "beyond the edge of what was measured"),
    ],
)
def test_no_estimate_where_the_data_cannot_support_one(choose, reason):
    run = whole("nk:n=16,k=8,seed=200")
    part = analyse_rows(run, choose(run))
    assert part.summary["expected_peaks"] is None
    assert part.summary["confidence_method"].startswith("none: ")
    assert reason in part.summary["confidence_method"]
    assert part.plops["confidence"].null_count == len(part.plops)
    assert len(part.table("to-measure")) == 0


def test_gfp_gets_no_estimate(data):
    run = plopnet.analyze(
        data / "tables" / "gfp_sarkisyan2016.tsv", fitness="medianBrightness", overlap="none"
    )
    assert run.summary["expected_peaks"] is None


def test_clustered_gaps_are_called_rough():
    run = whole("nk:n=16,k=8,seed=200")
    assert analyse_rows(run, ball(run, 7)).summary["confidence_method"].startswith("rough")
    assert analyse_rows(run, random_rows(run, 0.4)).summary["confidence_method"].startswith("estimated")


@pytest.mark.filterwarnings("error")
@settings(max_examples=150)
@given(landscapes())
def test_any_small_table_gives_chances_or_a_reason(landscape):
    everyone = np.arange(len(landscape), dtype=np.int32)
    found = estimate_confidence(landscape, everyone)
    assert (found.values is None) == found.method.startswith("none: ")
    if found.values is not None:
        assert ((found.values >= 0) & (found.values <= 1)).all()
        assert not np.delete(found.values, landscape.local_optima).any()
        assert np.isfinite(found.to_measure["predicted_fitness"].to_numpy()).all()


def test_the_command_line_and_its_imports(cli):
    summary = cli.json("analyze", EXAMPLE)
    values = [row["confidence"] for row in cli.json("show", "variants", "plops")]
    assert 0 < summary["expected_peaks"] == pytest.approx(sum(values))
    assert cli.json("show", "variants", "to-measure")[0]["value"] > 0
    script = f"import plopnet, sys; plopnet.analyze({str(EXAMPLE)!r}); sys.exit('pandas' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
