"""From a ranked landscape to the tables and the summary of a run."""

from typing import Any

import numpy as np
import pyarrow as pa

from plopnet.analysis.funnels import find_funnels, funnel_advice
from plopnet.analysis.peaks import Peaks, score_points
from plopnet.arrays import Array, Floats, Ids, Ragged
from plopnet.arrow import table_of, to_arrow
from plopnet.compute.basins import Basins, Walker, barriers_to_optimum
from plopnet.compute.overlap import Overlap, OverlapCounter
from plopnet.landscapes.landscape import Landscape
from plopnet.landscapes.sample import Sample
from plopnet.runs import limits
from plopnet.runs.coordinates import coordinates_table
from plopnet.runs.options import Options
from plopnet.runs.verdicts import judge

Tables = dict[str, pa.Table]


def build(landscape: Landscape, sample: Sample, options: Options) -> tuple[Tables, dict[str, Any]]:
    limits.check_links_fit(landscape)
    los = score_points(landscape, options.score, options.seed)
    plops = np.flatnonzero(los > 0).astype(np.int32)
    networks, basin_columns, first_plop = _networks(landscape, plops, options)
    peaks = Peaks.survey(landscape, plops)
    verdict = judge(landscape, sample, plops, peaks, options)
    funnel, funnels = find_funnels(landscape, plops, first_plop)
    confidence = np.full(len(plops), np.nan) if verdict.confidence is None else verdict.confidence
    plop_table = table_of(
        id=plops,
        **plop_columns(landscape, plops, los, landscape.links.out_step),
        plef=to_arrow(verdict.plef, np.isnan(verdict.plef)),
        **basin_columns,
        confidence=to_arrow(confidence, np.isnan(confidence)),
        funnel=funnel,
        global_optimum=landscape.fitter[plops] == 0,
        local_optimum=peaks.local_optimum,
        plateau=to_arrow(peaks.plateau, peaks.plateau < 0),
    )
    tables = {
        "points": _points(landscape, los, first_plop),
        "coordinates": coordinates_table(landscape),
        "plops": plop_table,
        **networks,
        "funnels": funnels,
        **verdict.tables,
        **sample.tables,
    }
    facts = dict(sample.facts)
    if verdict.evaluations:
        facts["neighbour_evaluations"] = verdict.evaluations
    summary = {
        "space": str(landscape.space),
        "direction": "minimize" if landscape.minimize else "maximize",
        **facts,
        "points": len(landscape),
        "complete": landscape.complete,
        "best_point": plop_table["point"][0].as_py(),
        "best_fitness": float(landscape.fitness[0]),
        "global_optima": int(np.count_nonzero(landscape.fitter == 0)),
        "plops": len(plops),
        "local_optima": len(landscape.local_optima),
        "strict_local_optima": peaks.strict_count,
        "plateaus": peaks.plateau_count,
        "expected_peaks": None if verdict.confidence is None else float(verdict.confidence.sum()),
        "confidence_method": verdict.method,
        "funnels": len(funnels),
        "advice": funnel_advice(funnels, sample.facts.get("sample")),
        "largest_barrier": float(basin_columns["barrier"].max()),
        "temperature_edges": len(networks["temperature"]),
        "overlap_edges": len(networks["overlap"]),
        "overlap": options.overlap,
    }
    return tables, summary


def plop_columns(landscape: Landscape, plops: Ids, los: Floats, out_step: Floats) -> dict[str, Any]:
    """What is known of PLOPs before any walk. Those of equal fitness share a rank."""
    return {
        "point": landscape.space.format(landscape.points[plops]),
        "fitness": landscape.fitness[plops],
        "rank": _fitter_plops(landscape, plops) + 1,
        "los": los[plops],
        "out_step": out_step[plops],
    }


def _fitter_plops(landscape: Landscape, plops: Ids) -> Ids:
    return np.searchsorted(plops, landscape.fitter[plops]).astype(np.int32)


def _networks(landscape: Landscape, plops: Ids, options: Options) -> tuple[Tables, dict[str, Any], Ids]:
    """Both networks, the PLOPs' columns that come of walking, and each point's first PLOP."""
    walker = Walker(landscape.links, plops, options.seed)
    limits.check_walks_fit(walker)
    basins = walker.basins()
    overlap, temperature = (
        _overlap(basins, _fitter_plops(landscape, plops), options.overlap),
        basins.temperature,
    )
    barrier, following = barriers_to_optimum(temperature)
    tables = {
        "temperature": _edges(
            plops, temperature.targets, barrier=temperature.barrier, direct=temperature.direct
        ),
        "overlap": _edges(plops, overlap.targets, shared=overlap.shared, on_walk=overlap.on_walk),
    }
    columns = {
        "basin_size": basins.members.lengths,
        "barrier": barrier,
        "next": to_arrow(plops[following], following < 0),
    }
    return tables, columns, plops[basins.first_plop]


def _overlap(basins: Basins, fitter: Ids, kind: str) -> Overlap:
    if kind == "none":
        no_edges = Ragged(np.zeros(len(fitter) + 1, np.int64), np.empty(0, np.int32))
        return Overlap(no_edges, np.empty(0, np.int32), np.empty(0, bool))
    counter = OverlapCounter(basins, fitter)
    if kind == "full" and len(fitter) > 2000:  # fewer PLOPs cannot have many edges
        limits.check_overlap_fits(counter.expected_edges())
    return counter.network(on_walk_only=kind == "on-walk")


def _edges(plops: Ids, targets: Ragged, **columns: Array) -> pa.Table:
    return table_of(source=np.repeat(plops, targets.lengths), target=plops[targets.values], **columns)


def _points(landscape: Landscape, los: Floats, first_plop: Ids) -> pa.Table:
    return table_of(
        id=np.arange(len(landscape), dtype=np.int32),
        point=landscape.space.format(landscape.points),
        fitness=landscape.fitness,
        out_step=landscape.links.out_step,
        los=los,
        plop=los > 0,
        first_plop=first_plop,
    )
