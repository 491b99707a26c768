"""dyna, rand and combi against a slow twin, and their errors against sets worked out apart."""

import statistics
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plopnet
from plopnet.compute.approximate import approximate_steps, los_of_steps
from plopnet.compute.hamming import pack
from plopnet.studies.approximations import METHODS, compare

MASK = 2**64 - 1


def word(key, counter):
    value = (int(key) + (int(counter) + 1) * 0x9E3779B97F4A7C15) & MASK
    value = ((value ^ (value >> 30)) * 0xBF58476D1CE4E5B9) & MASK
    value = ((value ^ (value >> 27)) * 0x94D049BB133111EB) & MASK
    return value ^ (value >> 31)


def below(value, bound):
    return (value >> 32) * bound >> 32


def slow_search(points, point, limit, count, stream):
    halves = [(word(stream, place - place % 2) << 32 * (place % 2)) & MASK for place in range(count)]
    drawn = range(limit) if limit <= count else dict.fromkeys(below(half, limit) for half in halves)
    distances = {other: int((points[other] != points[point]).sum()) for other in drawn}
    least = min(distances.values())
    return least, [other for other in drawn if distances[other] == least]


def slow_steps(points, fitter, method, candidates, seed):
    generator = np.random.default_rng([seed, METHODS.index(method)])
    starts, key = generator.permutation(len(points)), generator.integers(2**64, dtype=np.uint64)
    known, steps = {}, []
    for start in starts.tolist():
        point, stream, position = start, word(key, start), 0
        while limit := int(fitter[point]):
            if point not in known or (method != "dyna" and limit > candidates):
                step, found = slow_search(points, point, limit, candidates, word(stream, position))
                if method != "combi" or point not in known or step < known[point][0]:
                    known[point] = step, found
                elif step == known[point][0]:
                    known[point] = step, list(dict.fromkeys(known[point][1] + found))
            step, nearest = known[point]
            steps.append([point, nearest[below(word(stream, position + 1), len(nearest))], step])
            point, position = steps[-1][1], position + 2
    return steps


def slow_los(steps, fitter):
    into, out_of = defaultdict(list), defaultdict(list)
    for source, target, size in steps:
        out_of[source].append(size)
        into[target].append(size)
    scores = [0.0 if count else 7.0 for count in fitter]
    for point in into.keys() & out_of.keys():
        arriving, leaving = sorted(into[point]), sorted(out_of[point])
        gaps = (
            statistics.mode(leaving) - statistics.mode(arriving),
            statistics.fmean(leaving) - statistics.fmean(arriving),
            min(leaving) - max(arriving),
        )
        scores[point] = sum(max(gap, 0) for gap in gaps)
    return scores


@settings(max_examples=60)
@given(
    length=st.sampled_from([5, 9, 64, 70]),
    symbols=st.sampled_from([2, 4, 5]),
    size=st.integers(1, 50),
    heights=st.sampled_from([1, 4, 1000]),
    method=st.sampled_from(METHODS),
    candidates=st.sampled_from([1, 3, 8, 100]),
    seed=st.integers(0, 2**32),
)
def test_walks_and_scores_match_their_twins(length, symbols, size, heights, method, candidates, seed):
    generator = np.random.default_rng(seed)
    points = generator.permutation(
        np.unique(generator.integers(symbols, size=(size, length), dtype=np.uint8), axis=0)
    )
    costs = np.sort(generator.integers(heights, size=len(points)))
    fitter = np.searchsorted(costs, costs).astype(np.int32)
    packed = pack(points, np.full(length, symbols, np.int32))
    steps = approximate_steps(packed, fitter, METHODS.index(method), candidates, seed)
    assert steps.tolist() == slow_steps(points, fitter, method, candidates, seed)
    assert los_of_steps(steps, fitter).tolist() == pytest.approx(slow_los(steps.tolist(), fitter))


@pytest.fixture(scope="module")
def run():
    return plopnet.analyze("nk:n=9,k=5", score="walks", seed=3)


def steps_of(run, method, candidates, seed=3):
    landscape = run.landscape
    packed = pack(landscape.points, landscape.space.levels)
    return approximate_steps(packed, landscape.fitter, METHODS.index(method), candidates, seed).tolist()


@pytest.mark.parametrize("method", METHODS)
def test_with_every_point_a_candidate_the_steps_are_exact(run, method):
    links = set(zip(*run.table("links").to_pydict().values(), strict=True))
    assert set(map(tuple, steps_of(run, method, 512))) <= links


def test_dyna_never_changes_its_mind_and_combi_only_improves(run):
    sizes = {method: defaultdict(list) for method in METHODS}
    for method in METHODS:
        for source, _, size in steps_of(run, method, 10):
            sizes[method][source].append(size)
    assert all(len(set(taken)) == 1 for taken in sizes["dyna"].values())
    assert all(taken == sorted(taken, reverse=True) for taken in sizes["combi"].values())
    assert any(len(set(taken)) > 1 for taken in sizes["combi"].values())
    assert any(taken != sorted(taken, reverse=True) for taken in sizes["rand"].values())


def test_a_lone_candidate_is_any_fitter_point_with_equal_chance(run):
    steps = [step for seed in range(40) for step in steps_of(run, "rand", 1, seed)]
    counts = Counter(target for source, target, _ in steps if source == 4)
    assert sorted(counts) == [0, 1, 2, 3]
    assert list(counts.values()) == pytest.approx([counts.total() / 4] * 4, rel=0.12)


def test_errors_are_those_of_section_4(run):
    los = slow_los(steps_of(run, "dyna", 5), run.landscape.fitter)
    estimated, exact = {point for point, score in enumerate(los) if score}, set(run.plops["id"].to_pylist())
    assert estimated - exact and exact - estimated
    assert compare(run.landscape, "dyna", 3, 5) == pytest.approx(
        {
            "approximate_plops": len(estimated),
            "false_positives": len(estimated - exact) / len(estimated),
            "false_negatives": len(exact - estimated) / len(exact),
            "plop_overlap": len(estimated & exact) / len(estimated | exact),
        }
    )
