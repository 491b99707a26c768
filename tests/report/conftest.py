import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

import plopnet

# What a page, a figure, a shell, a template or a spreadsheet might take for an instruction.
ODD_NAME = '=1+1 <b id="x">it\'s $a_b$ {{ 7 }} &amp;'
ODD_LEVELS = ["</svg><i id='x'>", "$\\frac{1$", '=A1,"q"', "名前"]

# Text that is cut off by its figure's edge or lies on other text, and anything wider than the window.
LAYOUT_FAULTS = """() => {
    const faults = [];
    for (const svg of document.querySelectorAll("figure svg")) {
        const frame = svg.getBoundingClientRect();
        const texts = [...svg.querySelectorAll("text")].map(t => [t.textContent, t.getBoundingClientRect()]);
        const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
            && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
        texts.forEach(([text, box], at) => {
            const out = Math.max(frame.left - box.left, box.right - frame.right,
                frame.top - box.top, box.bottom - frame.bottom);
            if (out > 2) faults.push(`${svg.parentNode.id}: ${text} is clipped`);
            for (const [other, its] of texts.slice(0, at))
                if (overlap(box, its)) faults.push(`${svg.parentNode.id}: ${text} lies on ${other}`);
        });
    }
    if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is too wide");
    return faults;
}"""


@pytest.fixture(scope="module")
def browser():
    """Playwright's event loop holds the thread while it runs, so it must not outlive its tests."""
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no `chromium` on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Open a report, and check what must hold for every one."""
    context = browser.new_context(viewport={"width": 1280, "height": 800}, offline=True)

    def visit(path):
        page, complaints, requests = context.new_page(), [], []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert complaints == []
        assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
        assert page.evaluate(LAYOUT_FAULTS) == []
        assert all(page.locator("figcaption").all_inner_texts())
        assert path.stat().st_size < 5e6
        return page

    yield visit
    context.close()


@pytest.fixture(scope="session")
def nk():
    return plopnet.analyze("nk:n=12,k=6")


@pytest.fixture(scope="session")
def plane():
    return plopnet.analyze("double-rastrigin:dim=2", size=8000)


@pytest.fixture(scope="session")
def chain():
    """Eight levels in a row. Walks from 0-2 pass the peak at 1, whose way out is a step of 4 to level 5."""
    return plopnet.analyze({"x": list(range(8)), "fitness": [3, 6, 2, 1, 4, 7, 9, 8]})


@pytest.fixture(scope="session")
def odd():
    rows = [(a, b) for a in range(4) for b in range(6)]
    table = {
        "<u id='x'>$k$": [ODD_LEVELS[a] for a, _ in rows],
        "b": [b for _, b in rows],
        "<s id='x'>$f$": [10 + a if b == (0, 2, 4, 5)[a] else a / 10 for a, b in rows],
    }
    run = plopnet.analyze(table, fitness="<s id='x'>$f$")
    run.name = ODD_NAME
    return run
