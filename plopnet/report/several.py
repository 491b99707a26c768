"""The page that compares runs."""

from collections.abc import Callable, Iterator
from typing import Any

from plopnet.report import figures
from plopnet.report.figures.comparison import MAX_CURVES, labels_of
from plopnet.report.fits import verdict
from plopnet.report.page import Block, Code, Column, Page, Picture, Section, Table, Text
from plopnet.report.recipe import recipe
from plopnet.report.subject import GRAPH_TITLES, Subject
from plopnet.report.terms import terms
from plopnet.runs.findings import Finding, findings
from plopnet.runs.wording import counted, listed, number, percent

NAME_WIDTH = 60
NAMED = 4  # runs in one sentence
DRAWN_NETWORKS = 6
_SUMMARY_COLUMNS = {
    "Points": "points",
    "PLOPs": "plops",
    "Real peaks": "expected_peaks",
    "Funnels": "funnels",
    "Step size needed": "largest_barrier",
}
_NETWORK_COLUMNS = {
    "Edges": "edges",
    "Density": "density",
    "Clustering": "clustering",
    "If random": "random_clustering",
    "Path length": "path_length",
    "If random ": "random_path_length",
}


def comparison_page(subjects: list[Subject]) -> Page:
    names = labels_of(subjects, NAME_WIDTH)
    sections = {
        "Side by side": _side_by_side(subjects, names),
        "Step sizes": _steps(subjects),
        "Degree distributions": _degrees(subjects),
        "Clustering and path length": _networks(subjects, names),
        "Temperature networks": _pictures(subjects, names),
        "How to reproduce them": [Code("\n".join(recipe(subject.run) for subject in subjects))],
    }
    return Page(
        "Comparison of landscapes",
        counted(len(subjects), "run") + " compared",
        _some(names, 8),
        [Section(title, list(blocks)) for title, blocks in sections.items()],
        _findings(dict(zip(names, (subject.summary for subject in subjects), strict=True))),
        "This page was made from Neo4j alone, which holds all that a comparison needs."
        * subjects[0].from_database,
        terms({subject.run.manifest["space"]["kind"] for subject in subjects}),
    )


def _some(names: list[str], most: int = NAMED) -> str:
    return listed(names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} others"])


def _findings(summaries: dict[str, dict[str, Any]]) -> list[Finding]:
    def extremes(measure: Callable[[dict[str, Any]], float]) -> tuple[float, str, float, str]:
        values = {name: measure(summary) for name, summary in summaries.items()}
        low, high = min(values.values()), max(values.values())
        lowest, highest = (_some([name for name in values if values[name] == end]) for end in (low, high))
        return low, lowest, high, highest

    found = [
        _peaks(*extremes(lambda summary: summary["plops"])),
        _funnels(summaries),
        _step(*extremes(lambda summary: summary["largest_barrier"])),
    ]
    if len({(summary["space"], summary["points"]) for summary in summaries.values()}) > 1:
        detail = (
            "They differ in their spaces or in their numbers of points, and a larger sample shows more peaks."
        )
        found.append(
            Finding("The runs are not like for like", f"{detail} Steps are in each space's own units.")
        )
    return found


def _peaks(low: float, lowest: str, high: float, highest: str) -> Finding:
    if low == high:
        return Finding(
            f"{counted(int(low), 'peak')} in each run", "By the number of PLOPs, they are equally rugged."
        )
    return Finding(
        f"{low:,} to {high:,} peaks", f"The most PLOPs are in {highest}, and the fewest in {lowest}."
    )


def _funnels(summaries: dict[str, dict[str, Any]]) -> Finding:
    several = [name for name, summary in summaries.items() if summary["funnels"] > 1]
    if not several:
        return Finding(
            "One funnel in each run", "In none is a group of peaks set apart by an unusually long step."
        )
    detail = f"There is more than one in {_some(several)}."
    if deceptive := [name for name, summary in summaries.items() if summary["advice"]]:
        detail += (
            f" In {_some(deceptive)} the best funnel is not the largest, which misleads large populations."
        )
    return Finding(f"Several funnels in {counted(len(several), 'run')}", detail)


def _step(low: float, lowest: str, high: float, highest: str) -> Finding:
    meaning = "That is what an improving search needs in order to reach the best point from every PLOP."
    if low == high:
        return Finding(f"Steps of {number(low)} in each run", meaning)
    return Finding(
        f"Steps of {number(low)} to {number(high)}",
        f"{meaning} It is longest in {highest}, and shortest in {lowest}.",
    )


def _side_by_side(subjects: list[Subject], names: list[str]) -> Iterator[Block]:
    summaries = [subject.summary for subject in subjects]
    columns = [
        Column.of("Run", names),
        Column.of("Space", [summary["space"] for summary in summaries]),
        *(
            Column.of(heading, [summary[key] for summary in summaries])
            for heading, key in _SUMMARY_COLUMNS.items()
        ),
        Column.of(
            "Best funnel",
            [percent(subject.run.funnels["share"][0].as_py()) for subject in subjects],
            "number",
        ),
        Column.of("Best fitness", [summary["best_fitness"] for summary in summaries], digits=6),
        Column.of("Better is", ["lower" if subject.minimize else "higher" for subject in subjects]),
    ]
    yield Table(
        columns,
        "Real peaks: how many PLOPs to believe, where that can be known or estimated. Best funnel: the "
        "share of the walks that it draws.",
    )
    yield Picture(
        "compare-peaks",
        figures.compare_peaks(subjects),
        "More PLOPs, more funnels and longer steps each make a landscape harder to search.",
    )


def _first(subjects: list[Subject], most: int) -> str:
    return f" Only the first {most} runs are drawn." * (len(subjects) > most)


def _steps(subjects: list[Subject]) -> Iterator[Block]:
    yield Picture(
        "compare-reach",
        figures.compare_reach(subjects),
        "The share of each run's traps from which a search that only ever improves can reach the best "
        f"point. A curve further left is an easier landscape.{_first(subjects, MAX_CURVES)}",
    )


def _degrees(subjects: list[Subject]) -> Iterator[Block]:
    yield Picture(
        "compare-degrees",
        figures.compare_degrees(subjects),
        "A PLOP's degree is how many others it is joined to. On these axes a power law is a straight line, "
        f"and an exponential bends down.{_first(subjects, MAX_CURVES)}",
    )


def _networks(subjects: list[Subject], names: list[str]) -> Iterator[Block]:
    for graph, title in GRAPH_TITLES.items():
        having = {
            name: subject for name, subject in zip(names, subjects, strict=True) if graph in subject.networks
        }
        if having:
            networks, fits = zip(
                *((one.networks[graph], one.fits[graph]) for one in having.values()), strict=True
            )
            yield Table(
                [
                    Column.of(title, having),
                    *(
                        Column.of(heading, [one[key] for one in networks])
                        for heading, key in _NETWORK_COLUMNS.items()
                    ),
                    Column.of("Degrees fit", map(verdict, fits)),
                ],
                "“If random” is for a random graph with as many nodes and edges. The last column says "
                "which law fits the degrees from the median up." * (graph == "temperature"),
            )


def _pictures(subjects: list[Subject], names: list[str]) -> Iterator[Block]:
    yield Text(
        "Each dot is one of a run's most important PLOPs: higher is fitter, area is basin size, colour is "
        f"funnel. Lines lead to where walks go next.{_first(subjects, DRAWN_NETWORKS)}"
    )
    for at, (subject, name) in enumerate(zip(subjects[:DRAWN_NETWORKS], names, strict=False), 1):
        headlines = ". ".join(finding.headline for finding in findings(subject.run))
        figure = figures.temperature_network(subject)
        figure.axes[0].set_title(name, loc="left", fontweight="bold", parse_math=False)
        yield Picture(f"temperature-network-{at}", figure, f"{headlines}.")
