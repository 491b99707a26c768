"""The problems of instance files, against their definitions and their published answers."""

import itertools
import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plopnet
from plopnet.landscapes.problems import parse_problem
from tests.spaces.files import CLEAN, as_lines, landscape
from tests.spaces.twins import seeds

sizes = st.integers(3, 9)
few = settings(max_examples=25)


def check(problem, fitness_of, generator):
    """Scores and moves both agree with the definition."""
    points = problem.space.random(generator, 300)
    fitness = problem.evaluate(points)
    assert fitness[::23] == pytest.approx([fitness_of(point) for point in points[::23].tolist()])
    for point, around in zip(
        points[:3], problem.neighbour_fitness(points[:3], fitness[:3], problem.moves), strict=True
    ):
        assert sorted(around) == pytest.approx(sorted(problem.evaluate(problem.space.moves(point))))


@few
@given(seeds, sizes, st.booleans())
def test_maxsat(read, seed, size, new_format):
    generator = np.random.default_rng(seed)
    literals = [*range(-size, 0), *range(1, size + 1)]
    clauses = [[size], *(generator.choice(literals, generator.integers(5)).tolist() for _ in range(20))]
    weights = generator.choice([0, 1, 4, 9, 1000], len(clauses)).tolist()
    marks = ["h" if new_format and weight == 1000 else weight for weight in weights]
    header = "" if new_format else f"p wcnf {size} {len(clauses)} 1000\n"
    text = header + as_lines(*([mark, *clause, 0] for mark, clause in zip(marks, clauses, strict=True)))
    hard = sum(weight for weight in weights if weight < 1000) + 1

    def cost(point):
        failed = [not any(point[abs(each) - 1] == (each > 0) for each in clause) for clause in clauses]
        return sum(hard if weight == 1000 else weight for weight in itertools.compress(weights, failed))

    check(read("maxsat", text, "formula.wcnf"), cost, generator)


@few
@given(seeds, sizes, st.sampled_from([1, 100]))
def test_maxcut_and_qubo(read, seed, size, divisor):
    generator = np.random.default_rng(seed)
    ends = np.sort(generator.integers(0, size, (15, 2)), axis=1)
    entries = list(zip(*ends.T, generator.integers(-99, 99, 15) / divisor, strict=True))
    text = f"{size} 15\n" + "".join(f"{i + 1} {j + 1} {w}\n" for i, j, w in entries)
    check(read("maxcut", text), lambda x: sum(w for i, j, w in entries if x[i] != x[j]), generator)
    check(
        read("qubo", text), lambda x: sum(w * x[i] * x[j] * (1 + (i != j)) for i, j, w in entries), generator
    )


@few
@given(seeds, sizes, st.booleans(), st.sampled_from([1, 8]))
def test_qap(read, seed, size, symmetric, divisor):
    generator = np.random.default_rng(seed)
    a, b = (m + symmetric * m.T for m in generator.integers(-20, 50, (2, size, size)) / divisor)
    problem = read("qap", as_lines(size, *a, *b))
    check(problem, lambda p: sum(a[i, j] * b[p[i], p[j]] for i, j in np.ndindex(size, size)), generator)


def tour_length(distance):
    return lambda tour: sum(distance(tour[place - 1], city) for place, city in enumerate(tour))


@pytest.mark.parametrize("scale", [1, 0.25, 10**10])
@pytest.mark.parametrize(
    "layout",
    [
        "FULL_MATRIX",
        *map("_".join, itertools.product(["UPPER", "LOWER", "UPPER_DIAG", "LOWER_DIAG"], ["ROW", "COL"])),
    ],
)
def test_tsp_with_listed_distances(read, layout, scale):
    generator = np.random.default_rng(0)
    matrix = generator.integers(1, 99, (7, 7)) * scale
    matrix = matrix + matrix.T
    cells = [(j, i) if layout.endswith("COL") else (i, j) for i, j in np.ndindex(7, 7)]
    listed = {"F": lambda i, j: True, "U": lambda i, j: i < j, "L": lambda i, j: i > j}[layout[0]]
    values = [matrix[i, j] for i, j in cells if listed(i, j) or (i == j and "DIAG" in layout)]
    header = f"DIMENSION: 7\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\nEDGE_WEIGHT_SECTION\n"
    text = header + as_lines(values[:5], values[5:]) + "DISPLAY_DATA_SECTION\n1 0.5 2\nEOF"
    check(read("tsp", text), tour_length(lambda i, j: matrix[i, j]), generator)


def pseudo_euclidean(gaps):
    exact = math.hypot(*gaps) / math.sqrt(10)
    return round(exact) + (round(exact) < exact)


METRICS = {
    "EUC": lambda gaps: int(math.hypot(*gaps) + 0.5),
    "MAN": lambda gaps: int(sum(gaps) + 0.5),
    "MAX": lambda gaps: max(int(gap + 0.5) for gap in gaps),
    "CEI": lambda gaps: math.ceil(math.hypot(*gaps)),
    "ATT": pseudo_euclidean,
}


@pytest.mark.parametrize(
    "kind", ["EUC_2D", "EUC_3D", "MAN_2D", "MAN_3D", "MAX_2D", "MAX_3D", "CEIL_2D", "ATT"]
)
def test_tsp_with_coordinates(read, kind):
    generator = np.random.default_rng(0)
    places = generator.integers(-400, 400, (40, 2 + kind.endswith("3D"))) / 4
    cities = as_lines(*([city + 1, *places[city]] for city in generator.permutation(40)))
    problem = read("tsp", f"DIMENSION: 40\nEDGE_WEIGHT_TYPE: {kind}\nNODE_COORD_SECTION\n{cities}")
    check(problem, tour_length(lambda i, j: METRICS[kind[:3]](abs(places[i] - places[j]))), generator)


def test_geographical_coordinates_are_degrees_and_minutes(read):
    # Along the equator: 10°30′, 10°50′ and 21°20′ at 111.324 km a degree, each rounded up.
    text = "DIMENSION: 3\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 0 -10.30\n2 0 0\n3 0 10.50\n"
    assert landscape(read("tsp", text)) == [1169 + 1207 + 2375]


def test_decimal_weights_tie_exactly(read):
    assert landscape(read("qubo", "3 3\n1 1 0.1\n2 2 0.2\n3 3 0.3\n")).count(0.3) == 2


def test_weights_with_too_many_digits_are_rounded_with_a_note(read, caplog):
    with caplog.at_level("INFO", "plopnet"):
        problem = read("maxcut", f"2 1\n1 2 {1 / 30!r}\n")
    assert max(landscape(problem)) == pytest.approx(1 / 30, rel=1e-14)
    assert "Rounding" in caplog.text


@pytest.mark.parametrize(
    ("kind", "best", "point"),
    [
        ("maxsat", 2, "0001"),
        ("maxcut", 9, "0111"),
        ("qubo", 7.5, "111"),
        ("tsp", 152, "1 4 3 2 5"),
        ("qap", 38, "2 1 4 3"),
    ],
)
def test_the_command_finds_the_best_point(cli, tmp_path, kind, best, point):
    (tmp_path / "small.txt").write_text(CLEAN[kind])
    summary = cli.json("analyze", f"{kind}:{tmp_path / 'small.txt'}")
    assert (summary["name"], summary["best_fitness"]) == (f"{kind}-small", best)
    assert cli.json("path", summary["name"], point)[-1]["fitness"] == best


@pytest.mark.parametrize("kind", CLEAN)
def test_wang_landau_keeps_track_of_the_fitness(read, kind):
    problem = pickle.loads(pickle.dumps(read(kind, CLEAN[kind])))  # as a study's worker gets it
    points = plopnet.analyze(problem, sample="wang-landau", size=7).points.to_pydict()
    assert (
        problem.evaluate(np.array([problem.space.parse(text) for text in points["point"]])).tolist()
        == points["fitness"]
    )


def test_an_edited_file_is_another_input(cli, tmp_path):
    (path := tmp_path / "graph.txt").write_text("2 1\n1 2 3\n")
    cli("analyze", f"maxcut:{path}")
    path.write_text("2 1\n1 2 4\n")
    assert "--replace" in cli.error("analyze", f"maxcut:{path}")


def test_satlib_by_enumeration(data):
    summary = plopnet.analyze(f"maxsat:{data}/instances/uf20-01.cnf", overlap="none").summary
    names = ("best_fitness", "global_optima", "strict_local_optima", "local_optima", "plops")
    assert [summary[name] for name in names] == [0, 8, 1, 2077, 2077]


def test_qaplib_by_its_solution(data):
    problem = parse_problem(f"qap:{data}/instances/nug12.dat")
    solution = problem.space.parse((data / "instances/nug12.sln").read_text().splitlines()[1])
    assert problem.evaluate(solution[None]) == [578]


def tabu_search(problem):
    """The best fitness that some searches over bits reach."""
    generator, sign = np.random.default_rng(0), -1 if problem.minimize else 1
    points, rows = problem.space.random(generator, 50), np.arange(50)
    free_at, best = np.zeros(points.shape), -np.inf
    for step in range(300):
        around = sign * problem.neighbour_fitness(points, problem.evaluate(points), problem.moves)
        bits = np.where(free_at > step, -np.inf, around + generator.random(around.shape)).argmax(axis=1)
        points[rows, bits] ^= 1
        free_at[rows, bits], best = step + generator.integers(3, 12, 50), max(best, around.max())
    return sign * best


BQP50 = [2098, 3702, 4626, 3544, 4012, 3693, 4520, 4216, 3780, 3507]


@pytest.mark.parametrize(
    ("source", "optimum"),
    [
        ("maxsat:{}/MANN_a9.clq.wcnf.xz", 29),
        ("maxcut:{}/g05_60.0", 536),
        *((f"qubo:{{}}/bqp50.txt,instance={number}", best) for number, best in enumerate(BQP50, 1)),
    ],
)
def test_a_search_reaches_the_published_optimum(data, source, optimum):
    assert tabu_search(parse_problem(source.format(data / "instances"))) == optimum


@pytest.mark.parametrize(
    ("source", "optimum", "slack"),
    [
        ("tsp:{}/burma14.tsp", 3323, 1),
        ("tsp:{}/gr17.tsp", 2085, 1),
        ("qap:{}/nug12.dat", 578, 1),
        ("tsp:{}/berlin52.tsp", 7542, 1.25),
    ],
)
def test_a_default_analysis_reaches_the_good_regions(data, source, optimum, slack):
    assert (
        optimum
        <= plopnet.analyze(source.format(data / "instances")).summary["best_fitness"]
        <= slack * optimum
    )


def test_berlin52_by_its_best_tour(data):
    problem = parse_problem(f"tsp:{data}/instances/berlin52.tsp")
    tour = "1 49 32 45 19 41 8 9 10 43 33 51 11 52 14 13 47 26 27 28 12 25 4 6 15 5 24 48 38 37 40 39 36 "
    tour += "35 34 44 46 16 29 50 20 23 30 2 7 42 21 17 3 18 31 22"
    assert problem.evaluate(problem.space.parse(tour)[None]) == [7542]


def test_a_default_analysis_finds_a_short_tour_of_a_grid(read):
    cities = as_lines(*([10 * x + y + 1, 100 * x, 100 * y] for x, y in np.ndindex(10, 10)))
    problem = read("tsp", f"DIMENSION: 100\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{cities}")
    assert 10_000 <= plopnet.analyze(problem).summary["best_fitness"] <= 12_500
