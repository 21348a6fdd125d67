"""The manual's examples run.

A block marked `file=NAME` is saved, `console` blocks are run and their output compared (`...` stands
for anything), and `pycon` blocks are doctests.
"""

import doctest
import re
import shlex
import shutil

import pytest
from conftest import EXAMPLES, ROOT

import fewest

BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if re.search("```(console|pycon)", p.read_text())], ids=lambda p: p.name
)
def test_examples_run(page, cli, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, file, text in BLOCK.findall(page.read_text()):
        if file:
            (tmp_path / file).write_text(text)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            report = []
            failed = (
                doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
                .run(test, out=report.append, clear_globs=False)
                .failed
            )
            assert not failed, "".join(report)
            names = test.globs
        elif language == "console":
            for command, expected in re.findall(r"^\$ fewest (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
                run = cli(*shlex.split(command))
                assert doctest.OutputChecker().check_output(expected, run.out + run.err, doctest.ELLIPSIS), (
                    command,
                    run,
                )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_manuals_picture_is_what_fewest_draws():
    result = fewest.solve(fewest.load("rush-hour"), "BB.C../...C.D/.AAC.D/.E..../.EFF.G/.....G")
    assert (ROOT / "docs" / "rush-hour.svg").read_text().strip() == result._repr_svg_().strip()
