import re
from html import escape

import pytest

import plopnet
from plopnet.report.page import Column
from plopnet.runs import wording
from plopnet.runs.findings import findings
from tests.report.conftest import ODD_NAME


def test_findings_worked_by_hand(chain):
    peaks, best, _, trap, step = findings(chain)
    assert peaks.headline == "2 peaks, all real"
    assert best == ("The best fitness is 9", "It is found at x=6.")
    assert trap.headline == "The hardest trap is PLOP #2"
    # Three or four of the eight, as the walk from the valley at 3 may go either way.
    assert re.match("x=1 has fitness 6. Its basin holds (38|50)% of the points", trap.detail)
    assert step.headline == "Steps of 4 reach the best point"


def test_the_share_of_traps_that_shorter_steps_free(nk):
    step, share = findings(nk)[-1].detail.split("Steps of ")[1].split("%")[0].split(" will do from ")
    longest = [max(nk.path(point)["barrier"].to_pylist()) for point in nk.plops["point"].to_pylist()[1:]]
    assert int(share) == round(100 * sum(barrier <= int(step) for barrier in longest) / len(longest))
    assert findings(nk)[-1].headline == f"Steps of {max(longest):.0f} reach the best point"


def test_a_sample_counts_the_peaks_that_were_checked(nk):
    run = plopnet.analyze("nk:n=12,k=6", sample="random", size=1000)
    real = set(run.plops["point"].to_pylist()) & set(nk.plops["point"].to_pylist())
    assert findings(run)[0].headline == f"{len(run.plops)} peaks, {len(real)} of them real"


def test_no_count_is_claimed_without_an_estimate():
    run = plopnet.analyze("nk:n=12,k=6", sample="random", size=1000, confidence=False)
    assert findings(run)[0].headline == f"{len(run.plops)} peaks, unconfirmed"


def test_a_notebook_gets_the_findings_as_text(odd):
    html = odd._repr_html_()
    assert escape(ODD_NAME) in html and "id='x'" not in html and 'id="x"' not in html
    assert all(escape(finding.detail) in html for finding in findings(odd))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (wording.percent(0.9996), "over 99.9%"),
        (wording.percent(0.004), "0.4%"),
        (wording.number(1234567), "1,234,567"),
        (wording.fitness(-7542.25), "-7,542.25"),
        (wording.point("(2.538743336049615, -636212.123456789)"), "(2.539, -636212)"),
        (wording.point("0.5 a\x07"), "0.5 a\\x07"),
        (wording.shortened("11 222 333 444 55", 10), "11 … 55"),
        (wording.shortened("abcdefghij", 6), "abc…ij"),
        (Column.of("", [1.5, None, 12.25], digits=6).cells, ["1.50", "–", "12.25"]),
        (Column.of("", [12.3, 0.000456]).cells, ["12.3", "0.000456"]),
    ],
)
def test_wording(text, expected):
    assert text == expected
