import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plopnet import PlopnetError
from plopnet.landscapes.problems import parse_problem
from plopnet.landscapes.problems.domains import as_space
from plopnet.landscapes.problems.sources import PROBLEMS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("nk", "nk needs the setting n. Write it like nk:n=16,k=8,seed=1."),
        ("nk:n=16", "needs the setting k"),
        ("nk:16,4", "'16' is not a setting of the form key=value"),
        ("nk:n=16 k=4", "cannot have n='16 k=4'"),
        ("nk:n=16,k=16", "cannot have k='16'. Use a whole number from 0 to 15."),
        ("nk:n=1e9,k=2", "from 1 to 4,096"),
        ("nk:n=8,k=2,k=3", "'k' twice"),
        ("nk:n=8,k=2,sed=3", "no setting 'sed'. Its settings are: n, k, seed, neighbours."),
        ("nk:n=8,k=2,neighbours=near", "Choose from: random, adjacent."),
        ("hiff:n=16", "There is no problem 'hiff'"),
        ("hiff-c:n=12", "power of two"),
        ("rastrigen:dim=2", "There is no problem 'rastrigen'"),
        ("double-sphere:dim=2,s=nan", "finite number"),
        ("tsp:nowhere.tsp", "There is no file 'nowhere.tsp'"),
        ("tsp:", "needs an instance file"),
    ],
)
def test_a_bad_problem_gets_one_line(cli, text, words):
    assert words in cli.error("analyze", text)


def test_spellings_of_a_problem_are_one_problem():
    plain, loose = parse_problem("nk:n=8,k=2"), parse_problem(" NK: K = 02, seed=+0 ,N=8,neighbours=Random,")
    assert plain.spec == loose.spec == "nk:n=8,k=2,seed=0"
    assert plain.digest == loose.digest != parse_problem("nk:n=8,k=2,seed=1").digest


@pytest.mark.parametrize("text", ["table.csv", r"C:\data\table.csv", "results/12:30.csv", "nk.csv"])
def test_a_path_is_no_problem(text):
    assert parse_problem(text) is None


values = st.one_of(
    st.integers(-2, 17).map(str),
    st.sampled_from(
        ["", "adjacent", "0.5", "1e400", "nan", "9" * 5000, "٣", "1_0", "AB", "~nobody/x", "a\nb", "\0"]
    ),
    st.floats().map(str),
    st.text(max_size=4),
)


def texts(names, keys):
    pairs = st.lists(st.builds("{}={}".format, st.sampled_from(keys), values) | values, max_size=4)
    return st.builds("{}:{}".format, st.sampled_from(names), pairs.map(",".join)) | st.text(max_size=20)


@st.composite
def damaged(draw, examples):
    text = draw(st.sampled_from(examples))
    place = draw(st.integers(0, len(text)))
    return text[:place] + draw(values) + text[place + draw(st.integers(0, 2)) :]


def result_or_one_line(read, text):
    try:
        return read(text)
    except PlopnetError as error:
        assert len(str(error).splitlines()) == 1
        assert str(error).endswith(".")


@settings(max_examples=600)
@given(
    texts(list(PROBLEMS), ["n", "k", "seed", "neighbours", "dim", "d", "s", "instance"])
    | damaged([f"{name}:{example}" for name, (_, example) in PROBLEMS.items() if name != "ioh"])
)
def test_any_text_gives_a_problem_or_one_line(text):
    if problem := result_or_one_line(parse_problem, text):
        assert parse_problem(problem.spec).digest == problem.digest


@settings(max_examples=400)
@given(
    texts(["bits", "dna", "sequences", "box", "tours", "assignments"], ["n", "alphabet", "low", "high"])
    | damaged(["bits:9", "sequences:6,alphabet=ABC", "box:10,low=-5,high=5", "tours:20"])
)
def test_any_text_gives_a_space_or_one_line(text):
    if space := result_or_one_line(as_space, text):
        assert space.size is None or space.size >= 1


@pytest.mark.parametrize(
    ("given_as", "described"),
    [
        ("bits:16", "16 bits"),
        ("DNA: 8", "sequences of 8 sites over 4 symbols"),
        ("protein:n=4", "sequences of 4 sites over 20 symbols"),
        ("sequences:6,alphabet=CAB", "sequences of 6 sites over 3 symbols"),
        ("box:10,low=-5,high=5", "real vectors in 10-D"),
        ([(0, 1), (-3, 3)], "real vectors in 2-D"),
        ("assignments:12", "assignments of 12 items"),
        ("tours:20", "tours of 20 cities"),
    ],
)
def test_spaces_are_read(given_as, described):
    assert str(as_space(given_as)) == described


@pytest.mark.parametrize(
    "space", [16, (0, 1), [], [(1, 0)], [(0, 1, 2)], [(0, None)], "box:2", "bits", "tours:2"]
)
def test_a_bad_space_is_refused(space):
    with pytest.raises(PlopnetError):
        as_space(space)
