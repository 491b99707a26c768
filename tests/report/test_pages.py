"""Whole pages, in a real browser. `visit` checks each for errors, requests, clipped text and size."""

import random
from pathlib import Path

import pytest

import plopnet
from tests.report.conftest import LAYOUT_FAULTS, ODD_LEVELS, ODD_NAME

VARIANTS = Path(__file__).parents[2] / "examples" / "variants.csv"
ALWAYS = ["temperature-network", "barrier-tree-step", "barrier-tree-fitness", "basin-sizes", "step-sizes"]
FIGURES = [*ALWAYS, "reach", "degree-distributions", "small-world"]


@pytest.fixture
def report(visit, tmp_path):
    return lambda runs: visit(plopnet.write_report(runs, tmp_path / "report.html"))


def figure_ids(page):
    return page.locator("figure").evaluate_all("figures => figures.map(figure => figure.id)")


def rows(page, heading):
    cells = page.locator("section", has=page.get_by_role("heading", name=heading)).locator("tr")
    return [line.split("\t") for line in cells.all_inner_texts()]


def test_a_run_has_findings_then_every_figure(report, nk):
    page = report(nk)
    assert page.locator(".findings dt").first.inner_text() == f"{len(nk.plops)} peaks, all real"
    assert page.locator(".findings").bounding_box()["y"] < page.locator("figure").first.bounding_box()["y"]
    assert figure_ids(page) == FIGURES
    assert f"50 of {len(nk.plops)} PLOPs" in page.locator("#temperature-network").text_content()
    assert [row[1] for row in rows(page, "Best PLOPs")[1:21]] == nk.plops["point"].to_pylist()[:20]
    ids = page.locator("[id]").evaluate_all("all => all.map(one => one.id)")
    assert len(ids) == len(set(ids))
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


def test_the_layout_check_sees_text_that_collides(report, chain):
    page = report(chain)
    page.add_style_tag(content="figure text { font-size: 60px !important }")
    assert {fault.split()[-1] == "clipped" for fault in page.evaluate(LAYOUT_FAULTS)} == {True, False}


def test_a_plane_has_a_map_and_its_funnels(report, plane):
    page = report(plane)
    assert figure_ids(page) == ["contour-map", *FIGURES]
    assert [row[0] for row in rows(page, "Funnels")] == ["Funnel", "1", "2"]
    assert "Funnel 2" in page.locator("#temperature-network").text_content()


def test_a_sampled_run_has_its_trace(report):
    page = report(plopnet.analyze("nk:n=14,k=4", sample="wang-landau", size=3000, overlap="none"))
    assert figure_ids(page) == [*FIGURES, "sampler-trace"]
    assert [row[0] for row in rows(page, "Degree distributions")] == ["Network", "Temperature"]
    assert "--overlap none, which leaves out the rest" in page.inner_text("main")


def test_an_incomplete_table_says_what_to_believe_and_to_measure(report):
    run = plopnet.analyze(VARIANTS)
    page = report(run)
    assert f"about {run.summary['expected_peaks']:.0f} of them real" in page.inner_text(".findings")
    assert rows(page, "Best PLOPs")[0][-1] == "Real"
    assert rows(page, "What to measure next")[1][0] == run.table("to-measure")["point"][0].as_py()
    assert VARIANTS.parent.name not in page.content()


@pytest.mark.parametrize(
    "table",
    [
        {"x": ["00", "01", "10", "11"], "fitness": [0, 1, 2, 3]},
        {"x": ["00", "01", "10", "11"], "fitness": [1, 1, 1, 1]},
        {"x": ["00", "01", "10", "11"], "fitness": [1e300, -1e300, -1e299, 1e299]},
        {"x": ["00", "01", "10", "11"], "fitness": [1 + 3e-12, 1, 1 + 1e-12, 1 + 2e-12]},
    ],
    ids=["one PLOP", "flat", "huge", "close"],
)
def test_a_tiny_landscape(report, table):
    run = plopnet.analyze(table, point="x")
    shown = [row[2].replace(",", "") for row in rows(report(run), "Best PLOPs")[1:]]
    assert list(map(float, shown)) == run.plops["fitness"].to_pylist()


def test_thirteen_thousand_plops(report):
    run = plopnet.analyze("nk:n=18,k=17", overlap="on-walk")
    assert len(run.plops) > 13_000
    assert figure_ids(report(run)) == FIGURES


def test_long_sequences_are_shown_as_changes_from_the_best(report):
    best = "".join(random.Random(0).choices("ACDEFGHIK", k=200))
    variants = {best: 9, "W" + best[1:]: 1, "WW" + best[2:]: 2, "WWW" + best[3:]: 5}
    page = report(plopnet.analyze({"sequence": list(variants), "fitness": list(variants.values())}))
    changes = f"#1 with {best[0]}1W {best[1]}2W {best[2]}3W"
    assert [row[1] for row in rows(page, "Best PLOPs")[1:]] == [best, changes]


def test_odd_text_stays_text(report, odd, nk):
    page = report(odd)
    assert page.inner_text("h1") == ODD_NAME
    assert rows(page, "Best PLOPs")[0][1] == "<u id='x'>$k$"
    assert {row[1] for row in rows(page, "Best PLOPs")[1:]} >= set(ODD_LEVELS[:2])
    drawn = page.locator("#barrier-tree-fitness").text_content()
    assert all(text in drawn for text in [*ODD_LEVELS[:2], "<s id='x'>$f$"])
    assert page.locator("#x").count() == 0
    page = report([odd, nk])
    assert rows(page, "Side by side")[1][0] == ODD_NAME
    assert ODD_NAME in page.locator("#temperature-network-1").text_content()
    assert page.locator("#x").count() == 0


def test_a_comparison(report, nk, plane, chain):
    page = report([nk, plane, chain, chain])
    table = rows(page, "Side by side")
    assert [row[0] for row in table[1:]] == [nk.name, plane.name, f"{chain.name} (3)", f"{chain.name} (4)"]
    assert [int(row[table[0].index("PLOPs")]) for row in table[1:]] == [len(nk.plops), len(plane.plops), 2, 2]
    assert f"There is more than one in {plane.name}" in page.inner_text(".findings")
    assert "not like for like" in page.inner_text(".findings")


def test_a_study(cli, visit, tmp_path):
    study = plopnet.study("nk:n=8,k={2,4}", seeds=2, name="grid")
    cli("report", "grid", "-o", tmp_path / "study.html")
    page = visit(tmp_path / "study.html")
    assert figure_ids(page) == ["means"]
    assert page.locator("summary").all_inner_texts() == list(study.titles.values())
    assert len(rows(page, "Main results")) == len(study.table()) + 1


def test_from_the_database_alone(cli, db, visit, tmp_path, report, plane):
    db.load(plane)
    cli("report", plane.name, "--from-db", "-o", tmp_path / "db.html")
    page, whole = visit(tmp_path / "db.html"), report(plane)
    missing = ["contour-map", "barrier-tree-fitness", "step-sizes"]
    assert figure_ids(page) == [name for name in figure_ids(whole) if name not in missing]
    assert page.inner_text(".notice").endswith(
        "needs the run folder: the map, the barrier tree by fitness and the step sizes of all points."
    )
    for part in (".findings", "table", "pre", "#temperature-network", "#degree-distributions"):
        assert page.locator(part).all_inner_texts() == whole.locator(part).all_inner_texts()
    trap = db.query("traps", plane, limit=1)["id"][0].as_py()
    assert f"trap is PLOP #{plane.plops['id'].to_pylist().index(trap) + 1}\n" in page.inner_text(".findings")


def test_a_fuller_load_leaves_nothing_out(db, report):
    run = plopnet.analyze("double-sphere:dim=2", size=400, name="report-with-points")
    db.load(run, points=True, measures=True)
    page = report(db.read(run.name))
    assert figure_ids(page) == ["contour-map", *FIGURES]
    assert page.inner_text(".notice") == "This page was made from Neo4j alone."


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("gb1_wu2016_complete.csv", {}),
        ("gfp_sarkisyan2016.tsv", {"fitness": "medianBrightness"}),
        ("storm_config_moot_SS-J.csv", {"fitness": "Latency-"}),
    ],
)
def test_published_tables(report, data, file, options):
    assert figure_ids(report(plopnet.analyze(data / "tables" / file, **options))) == FIGURES
