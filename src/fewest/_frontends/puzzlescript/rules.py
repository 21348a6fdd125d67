"""The RULES section: its groups and loops, and those that are late."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import count, groupby

from ..._model.errors import InputError, located
from ..._model.limits import MAX_RULES, within_limit
from ..._model.turns import Block, Group, TurnGame, TurnRule
from .expansion import expanded
from .lowering import Lowering
from .names import Names
from .rule_syntax import read_rule
from .sections import Line

_MOST_RIGID_GROUPS = 30


@dataclass
class _Joined:
    """A rule, and those that `+` joins to it. The late among them are a group of their own."""

    loop: int | None  # the line where it starts
    early: list[TurnRule] = field(default_factory=list)
    late: list[TurnRule] = field(default_factory=list)
    is_rigid: bool = False


def read_rules(lines: list[Line], names: Names, game: TurnGame) -> tuple[Block, ...]:
    lowering, joined, total = Lowering(names, game), list[_Joined](), 0
    loop: int | None = None
    for number, text, _ in lines:
        with located(line=number):
            if text in ("startloop", "endloop"):
                loop = _after_marker(text, loop, number)
            elif text and (written := read_rule(text, names)):
                if "+" not in written.modes:
                    joined.append(_Joined(loop))
                elif not joined:
                    raise InputError("`+` needs a rule before it")
                elif joined[-1].loop != loop:
                    raise InputError("a loop begins or ends in the middle of this rule's group")
                lowering.check(written)
                rules = lowering.rules(number, written, expanded(written, names))
                (joined[-1].late if "late" in written.modes else joined[-1].early).extend(rules)
                joined[-1].is_rigid |= "rigid" in written.modes and bool(rules)
                within_limit(total := total + len(rules), MAX_RULES, "cases of all rules together")
                within_limit(sum(each.is_rigid for each in joined), _MOST_RIGID_GROUPS, "rigid groups")
    if loop is not None:
        raise InputError("this startloop has no endloop", line=loop)
    return _blocks(joined)


def _after_marker(marker: str, loop: int | None, line: int) -> int | None:
    if marker == "startloop" and loop is not None:
        raise InputError(f"loops cannot nest, and that of line {loop} has not ended")
    if marker == "endloop" and loop is None:
        raise InputError("this endloop has no startloop")
    return line if marker == "startloop" else None


def _blocks(joined: list[_Joined]) -> tuple[Block, ...]:
    early, late, rigid_numbers = list[Block](), list[Block](), count(1)
    for loop, alike in groupby(joined, key=lambda each: each.loop):
        own = list(alike)
        groups = (Group(tuple(each.early), next(rigid_numbers) if each.is_rigid else 0) for each in own)
        early.append(Block(tuple(group for group in groups if group.rules), loop is not None, is_late=False))
        late.append(
            Block(tuple(Group(tuple(each.late)) for each in own if each.late), loop is not None, True)
        )
    return tuple(block for block in early + late if block.groups)
