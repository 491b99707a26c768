"""Each page's `console` and `python` blocks are run in order; the commands of `sh` blocks are only parsed."""

import itertools
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

import plopnet
from plopnet.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
NEEDS_NEO4J = re.compile(r"plopnet (load|query|unload|browser) |connect\(|--from-db|--load")


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def commands(code):
    for line in re.findall(r"(?:^\$ |^|bin/)plopnet (.*)", code.replace("\\\n", " "), re.MULTILINE):
        words = shlex.split(line, comments=True)
        yield list(itertools.takewhile(lambda word: word not in ("|", ">", "&&"), words))


def runnable(page):
    code = "".join(code for language, code in blocks(page) if language in ("console", "python"))
    marks = [pytest.mark.xdist_group("neo4j")] if NEEDS_NEO4J.search(code) else []
    return [pytest.param(page, bool(marks), id=page.name, marks=marks)] if code else []


@pytest.mark.parametrize(("page", "needs_neo4j"), [case for page in PAGES for case in runnable(page)])
def test_a_page_runs(page, needs_neo4j, cli, tmp_path, monkeypatch, request):
    if needs_neo4j:
        request.getfixturevalue("neo4j_environment")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PLOPNET_WORKSPACE")
    shutil.copy(ROOT / "examples" / "variants.csv", tmp_path)
    names = {"__name__": "__main__"}
    for language, code in blocks(page):
        if file := re.match(r"# (\w+\.\w+)\n", code):
            Path(file[1]).write_text(code, "utf-8")
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "console":
            for command in commands(code):
                cli(*command)


def parse(command, arguments):
    if isinstance(command, click.Group):
        parse(command.get_command(None, arguments[0]), arguments[1:])
    else:
        context = click.Context(command)
        command.make_parser(context).parse_args(arguments)


def test_every_command_shown_parses():
    shown = [
        command
        for page in PAGES
        for language, code in blocks(page)
        if language == "sh"
        for command in commands(code)
    ]
    assert shown
    for command in shown:
        parse(main, command)


def test_every_command_and_function_is_documented():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    for name in main.list_commands(None):
        assert f"`plopnet {name}" in (ROOT / "docs" / "cli.md").read_text("utf-8")
        for option in main.get_command(None, name).params:
            if isinstance(option, click.Option):
                assert any(flag in manual for flag in option.opts + option.secondary_opts), option
    for name in plopnet.__all__:
        assert f"plopnet.{name}" in (ROOT / "docs" / "api.md").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
