import math
import subprocess
import sys
from fractions import Fraction

import numba
import numpy as np
import pytest

import plopnet
from plopnet import PlopnetError
from plopnet.landscapes.problems.domains import as_space


def plain(bits):
    return abs(2 * bits.sum() - 7) + bits[0] / 2


def vectorised(bits):
    return np.abs(2 * bits.sum(axis=1) - 7) + bits[:, 0] / 2


def overwriting(bits):
    value = plain(bits)
    bits[:] = 0
    return value


FORMS = {
    "vectorised": vectorised,
    "jitted": numba.njit(plain),
    "a column": lambda bits: vectorised(bits)[:, None],
    "a list": lambda rows: [plain(row[:]) for row in rows],
    "a fraction": lambda bits: Fraction(plain(bits)),
    "overwriting": overwriting,
}


@pytest.mark.parametrize(
    "sample", [{}, {"sample": "wang-landau", "size": 90}, {"sample": "descents", "size": 90}]
)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_function_gives_the_same_run(form, sample):
    expected, run = (plopnet.analyze(function, space="bits:8", **sample) for function in (plain, FORMS[form]))
    assert run.points == expected.points
    assert run.plops == expected.plops


def test_a_jitted_function_may_take_batches():
    run = plopnet.analyze(numba.njit(lambda bits: bits[:, 0] + 2 * bits[:, 1]), space="bits:2")
    assert run.points["point"].to_pylist() == ["11", "01", "10", "00"]


@pytest.mark.parametrize(
    ("function", "space", "best"),
    [
        (lambda text: sum(map(str.__ne__, text, "GATT")), "dna:4", "GATT"),
        (lambda texts: [sum(map(str.__ne__, text, "GATT")) for text in texts], "dna:4", "GATT"),
        (lambda order: order @ np.arange(5), "assignments:5", "5 4 3 2 1"),
        (lambda tour: np.abs((tour - np.roll(tour, 1) + 3) % 6 - 3).sum(), "tours:6", "1 2 3 4 5 6"),
    ],
)
def test_a_function_gets_the_points_of_its_space(function, space, best):
    assert plopnet.analyze(function, space=space, minimize=True).summary["best_point"] == best


def raising(bits):
    if "".join(map(str, bits)) == "010011":
        raise ValueError("no solution\nfound")
    return 1.0


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (raising, "raising raised ValueError (no solution) at 010011."),
        (lambda rows: [raising(row[:]) for row in rows], "raised ValueError (no solution) at 010011."),
        (lambda bits: math.nan if bits.sum() == 6 else 0, "returned NaN at 111111."),
        (lambda bits: np.where(bits.sum(axis=1) == 6, np.nan, 0), "returned NaN at 111111."),
        (lambda bits: math.inf if bits.sum() == 6 else 0, "returned inf at 111111."),
        (lambda bits: None if bits.sum() == 6 else 0, "returned None at 111111."),
        (lambda bits: "high", "returned 'high' at 000000."),
        (lambda bits: sys.exit(0), "raised SystemExit (0) at 000000."),
        (lambda bits: 1j, "returned 1j at 000000."),
        (lambda bits: (1, 2), "returned 2 values instead of 1 at 000000."),
        (lambda bits: 1 / (6 - len(bits)), "raised ZeroDivisionError (division by zero) at 000000."),
    ],
)
def test_a_failure_names_its_point(function, words):
    with pytest.raises(PlopnetError) as failure:
        plopnet.analyze(function, space="bits:6")
    assert words in str(failure.value)
    assert "\n" not in str(failure.value)


@pytest.mark.parametrize("sample", ["random", "wang-landau", "descents"])
@pytest.mark.parametrize("space", ["bits:30", "box:3,low=0,high=1", "assignments:12"])
def test_every_sampler_names_the_point_that_failed(sample, space):
    calls = []

    def function(point):
        calls.append(point)
        return math.nan if len(calls) == 40 else point @ np.arange(len(point))

    with pytest.raises(PlopnetError, match="returned NaN at") as failure:
        plopnet.analyze(function, space=space, sample=sample, size=100)
    named = str(failure.value).partition(" at ")[2].partition(". Make")[0]
    assert np.array_equal(as_space(space).parse(named), calls[39])


def test_the_functions_own_error_is_the_cause():
    with pytest.raises(PlopnetError) as failure:
        plopnet.analyze(raising, space="bits:6")
    assert isinstance(failure.value.__cause__, ValueError)


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "nothing")  # so that sys.path is restored
    (tmp_path / "beside_the_objective.py").write_text("TARGET = 3")
    file = tmp_path / "objective.py"
    file.write_text("from beside_the_objective import TARGET\ndef miss(x):\n    return abs(x.sum() - TARGET)")
    return file


def test_the_command_takes_a_function_from_a_file(cli, script):
    command = ("analyze", f"{script}:miss", "--space", "bits:6", "--minimize")
    first = cli.json(*command)
    assert (first["global_optima"], first["evaluations"]) == (20, 64)
    script.write_text("def miss(x):\n    return x.sum()")
    assert cli.json(*command)["global_optima"] == 1  # never the stored run of the old code


def test_mistakes_with_a_file_get_one_line(cli, script):
    assert "needs a space" in cli.error("analyze", f"{script}:miss")
    assert "Name the function too" in cli.error("analyze", script, "--space", "bits:4")
    assert "Choose from: miss." in cli.error("analyze", f"{script}:mis", "--space", "bits:4")
    assert "There is no file" in cli.error("analyze", "nowhere.py:miss", "--space", "bits:4")
    assert "is not a space" in cli.error("analyze", f"{script}:miss", "--space", "16")
    assert "Leave --space out" in cli.error("analyze", "nk:n=4,k=1", "--space", "bits:4")
    script.write_text("def miss(x:")
    assert "raised SyntaxError" in cli.error("analyze", f"{script}:miss", "--space", "bits:4")
    script.write_text("import sys\nsys.exit('usage: objective.py N')")
    assert "raised SystemExit" in cli.error("analyze", f"{script}:miss", "--space", "bits:4")


def test_a_file_that_numba_caches_still_works_outside_plopnet(cli, script):
    file = script.with_name("cached_objective.py")
    file.write_text("import numba\n@numba.njit(cache=True)\ndef ones(x):\n    return (x > 0).sum()")
    cli("analyze", f"{file}:ones", "--space", "bits:3")
    code = "import cached_objective, numpy; assert cached_objective.ones(numpy.arange(3)) == 2"
    subprocess.run([sys.executable, "-c", code], cwd=file.parent, check=True)


def test_a_file_does_not_displace_a_module_of_the_same_name(cli, script):
    file = script.rename(script.with_name("fractions.py"))
    cli("analyze", f"{file}:miss", "--space", "bits:3")
    assert sys.modules["fractions"].Fraction is Fraction
