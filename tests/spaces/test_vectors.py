import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plopnet
from plopnet import PlopnetError
from plopnet.landscapes.spaces import restore_space
from plopnet.landscapes.spaces.vectors import Vectors


@pytest.mark.parametrize("seed", [0, 1, 2])
@pytest.mark.parametrize(
    ("problem", "least", "most"),
    [
        ("sphere:dim=2", 1, 1),
        ("double-sphere:dim=2", 2, 2),
        ("rastrigin:dim=2", 95, 125),
        ("sphere:dim=10", 1, 3),
    ],
)
def test_uniform_samples_have_the_true_number_of_peaks(problem, least, most, seed):
    run = plopnet.analyze(problem, sample="random", size=20_000, seed=seed)
    assert least <= run.summary["plops"] <= most


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=5))
def test_text_reads_back_exactly(values):
    space = Vectors.cube(len(values), 0, 1)
    point = space.canonical(np.array([values]))
    assert space.parse(space.format(point)[0].as_py()).tobytes() == point.tobytes()


@pytest.mark.parametrize("text", ["(0, -1.5)", "[-0.0,-1.5]", " 0 -15e-1 ", "0; −1.5"])
def test_points_as_people_type_them(text):
    assert Vectors.cube(2, -5, 5).parse(text).tobytes() == np.array([0, -1.5]).tobytes()


@pytest.mark.parametrize("text", ["", "1", "1,2,3", "1,nan", "a,b"])
def test_what_is_no_point_is_refused(text):
    with pytest.raises(PlopnetError, match="2 finite numbers"):
        Vectors.cube(2, -5, 5).parse(text)


def test_random_points_stay_in_the_box():
    space = Vectors((-1e308, 3, 0.1), (1e308, 3, 0.3))
    points = space.random(np.random.default_rng(0), 1000)
    assert ((space.lower <= points) & (points <= space.upper)).all()
    assert restore_space(space.describe()) == space


@pytest.mark.parametrize(
    ("lower", "upper", "cause"),
    [
        ((0,), (1, 1), "differ in number"),
        ((1,), (0,), "no range"),
        ((0,), (np.inf,), "no range"),
        ((), (), "1 to 10,000"),
        ((0,) * 10_001, (1,) * 10_001, "1 to 10,000"),
    ],
)
def test_senseless_boxes_are_refused(lower, upper, cause):
    with pytest.raises(PlopnetError, match=cause):
        Vectors(lower, upper)
