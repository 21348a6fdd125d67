"""Programs and files made with a release keep working. A release may add to the fixture, never change it."""

import json

import pytest
from support import released

PINNED = json.loads(released.RELEASED.read_text())


@pytest.mark.parametrize("name", PINNED["fingerprints"])
def test_stored_work_still_belongs_to_its_puzzle(name):
    assert released.stored_fingerprints(name) == PINNED["fingerprints"][name]


@pytest.mark.parametrize("name", PINNED["names"])
def test_a_public_name_keeps_its_parameters(name):
    then, now = PINNED["names"][name], released.public_names()[name]
    if then is None:
        assert now is None
        return
    # A parameter may gain a default.
    now = [each.partition("=")[0] if each.partition("=")[0] in then else each for each in now]
    # A default of None may become the marker, since None can be a function's state.
    now = [each if each in then else each.replace("=<omitted>", "=None") for each in now]
    in_order = [each for each in then if not each.startswith("*")]
    assert now[: len(in_order)] == in_order and set(then) <= set(now)
    assert all("=" in each for each in set(now) - set(then))


@pytest.mark.parametrize("command", PINNED["flags"])
def test_a_command_keeps_its_flags(command):
    assert set(PINNED["flags"][command]) <= set(released.flags()[command])
