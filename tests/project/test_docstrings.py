"""Every public name says what it takes, and has an example that runs."""

import dataclasses
import doctest
import inspect
import re

import pytest

import fewest

NAMES = {name: getattr(fewest, name) for name in fewest.__all__}
MEMBERS = {
    f"{name}.{key}": member
    for name, value in NAMES.items()
    if inspect.isclass(value) and not issubclass(value, Exception)
    for key, member in inspect.getmembers(value)
    if not key.startswith("_") and (inspect.isroutine(member) or isinstance(member, property))
}
BRIEF = {name for name, each in MEMBERS.items() if isinstance(each, property) or name.startswith("Notation.")}
IN_FULL = NAMES | {name: each for name, each in MEMBERS.items() if name not in BRIEF}
NOT_CALLED_BY_USERS = {"FewestError", "Notation", "Puzzle", "Table"}


@pytest.mark.parametrize("name", sorted(BRIEF))
def test_a_property_or_a_hook_has_a_line(name):
    assert MEMBERS[name].__doc__


@pytest.mark.parametrize("name", sorted(IN_FULL.keys() - NOT_CALLED_BY_USERS))
def test_each_parameter_is_described_in_order(name):
    heading = "Attributes" if dataclasses.is_dataclass(IN_FULL[name]) else "Args"
    section = inspect.getdoc(IN_FULL[name]).partition(f"\n{heading}:\n")[2].partition("\n\n")[0]
    parameters = [each for each in inspect.signature(IN_FULL[name]).parameters if each != "self"]
    assert re.findall(r"^    (\w+): \S", section, re.MULTILINE) == parameters


@pytest.mark.parametrize("name", [*IN_FULL, "fewest"])
def test_the_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, report = IN_FULL.get(name, fewest).__doc__, []
    test = doctest.DocTestParser().get_doctest(text, {"fewest": fewest}, name, None, 0)
    failed, _ = doctest.DocTestRunner().run(test, out=report.append)
    assert any(example.want for example in test.examples) and not failed, "".join(report)
