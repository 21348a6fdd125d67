"""The RULES section: its groups and loops, and those that are late."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import groupby

from ..._model.errors import InputError, located
from ..._model.limits import MAX_RULES, within_limit
from ..._model.turns import Block, Group, TurnGame, TurnRule
from .expansion import expanded
from .lowering import Lowering
from .names import Names
from .rule_syntax import Written, read_rule
from .sections import Line

_MOST_RIGID_GROUPS = 30


@dataclass
class _Joined:
    markers: int  # of loops, before it. So it is in a loop if they are odd
    rules: list[TurnRule] = field(default_factory=list)
    rigid_number: int = 0


class _Section:
    def __init__(self, names: Names, game: TurnGame) -> None:
        self._names, self._lowering = names, Lowering(names, game)
        self._markers: list[int] = []  # their lines
        #: By lateness and first line: `+` may join late rules to others, but they are a group of their own.
        self._groups: dict[tuple[bool, int], _Joined] = {}
        self._first_line = self._cases = self._rigid_groups = 0

    def read(self, line: int, text: str) -> None:
        if text in ("startloop", "endloop"):
            self._mark(line, text)
        elif written := read_rule(text, self._names):
            if "+" in written.modes and not self._first_line:
                raise InputError("`+` needs a rule before it")
            self._first_line = self._first_line if "+" in written.modes else line
            self._lowering.check(written)
            if rules := self._lowering.rules(line, written, expanded(written, self._names)):
                self._add(written, rules)

    def blocks(self) -> tuple[Block, ...]:
        if len(self._markers) % 2:
            raise InputError("this startloop has no endloop", line=self._markers[-1])
        runs = groupby(sorted(self._groups.items()), key=lambda each: (each[0][0], each[1].markers))
        return tuple(
            Block(
                tuple(Group(tuple(each.rules), each.rigid_number) for _, each in run),
                markers % 2 == 1,
                is_late,
            )
            for (is_late, markers), run in runs
        )

    def _mark(self, line: int, marker: str) -> None:
        if marker == "startloop" and len(self._markers) % 2:
            raise InputError(f"loops cannot nest, and that of line {self._markers[-1]} has not ended")
        if marker == "endloop" and not len(self._markers) % 2:
            raise InputError("this endloop has no startloop")
        self._markers.append(line)

    def _add(self, written: Written, rules: list[TurnRule]) -> None:
        group = self._groups.setdefault(
            ("late" in written.modes, self._first_line), _Joined(len(self._markers))
        )
        if group.markers != len(self._markers):
            raise InputError("this is in the middle of a group of rules", line=self._markers[-1])
        if "rigid" in written.modes and not group.rigid_number:
            group.rigid_number = self._rigid_groups = self._rigid_groups + 1
        group.rules += rules
        self._cases += len(rules)
        within_limit(self._rigid_groups, _MOST_RIGID_GROUPS, "rigid groups")
        within_limit(self._cases, MAX_RULES, "cases of all rules together")


def read_rules(lines: list[Line], names: Names, game: TurnGame) -> tuple[Block, ...]:
    section = _Section(names, game)
    for number, text, _ in (line for line in lines if line.text):
        with located(line=number):
            section.read(number, text)
    return section.blocks()
