"""One line of the RULES section, as it is written."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..._model.errors import InputError, quoted, unknown, warn
from ..._model.turns import KEYS, Command
from .names import Names

ELLIPSIS = "..."
RELATIVE = ("^", "v", "<", ">", "parallel", "perpendicular")
DIRECTIONS = {
    **{direction: (direction,) for direction in KEYS[:4]},
    **{"vertical": KEYS[:2], "horizontal": KEYS[2:4], "orthogonal": KEYS[:4]},
}
_MODIFIERS = {*RELATIVE, *DIRECTIONS, "action", "moving", "stationary", "no"}
_COMMANDS = {name.lower(): command for name, command in Command.__members__.items()}
_COMMANDS |= dict.fromkeys(["message", *(f"sfx{number}" for number in range(11))], Command(0))
_PUNCTUATION = re.compile(r"[\[\]|]|->|^\+")
_RANDOM = "this rule uses randomness, so the game has no fewest moves"


class Term(NamedTuple):
    word: str  # a movement, `no`, or nothing
    name: str


Terms = tuple[Term, ...]
Side = tuple[tuple[Terms, ...], ...]  # its brackets' cells
GAP: Terms = (Term("", ELLIPSIS),)


class Written(NamedTuple):
    directions: tuple[str, ...]
    left: Side
    right: Side  # empty if the rule only gives commands
    commands: Command
    modes: frozenset[str]  # of `+`, `late` and `rigid`


def terms_in(side: Side) -> Iterator[Term]:
    return (term for bracket in side for cell in bracket for term in cell)


def each_cell(side: Side, changed: Callable[[Terms], Terms]) -> Side:
    return tuple(tuple(map(changed, bracket)) for bracket in side)


def read_rule(text: str, names: Names) -> Written | None:
    """None for a rule that the engine leaves out with a warning."""
    tokens = _PUNCTUATION.sub(r" \g<0> ", text).split()
    if "->" not in tokens:
        raise InputError("a rule needs an arrow, `->`, before any comment")
    if "[" not in tokens:
        raise InputError("a rule needs a pattern in square brackets")
    directions, modes = _read_prefix(tokens[: tokens.index("[")])
    body = _Body(names, is_late="late" in modes)
    if not body.read(tokens[tokens.index("[") :]):
        warn("this rule closes a bracket that it did not open, so it is left out")
        return None
    left, right = map(tuple, body.sides)
    if len(left) != len(right) and (right or not body.has_commands):
        warn("the sides of this rule differ in their number of brackets, so it is left out")
        return None
    if not left:
        raise InputError("a bracket is never closed")
    _check_shapes(left, right)
    return Written(directions, left, right, body.commands, modes)


def _read_prefix(words: list[str]) -> tuple[tuple[str, ...], frozenset[str]]:
    for place, word in enumerate(words):
        if word == "random":
            raise InputError(_RANDOM)
        if word == "+" and place:
            raise InputError("`+` must begin its line")
        if word not in ("+", "late", "rigid", *DIRECTIONS):
            raise unknown("start of a rule", word, ("late", "rigid", *DIRECTIONS))
    if "late" in words and "rigid" in words:
        raise InputError("a late rule has no movements, so it cannot be rigid")
    directions = tuple(each for word in words for each in DIRECTIONS.get(word, ()))
    return directions or DIRECTIONS["orthogonal"], frozenset(words).difference(DIRECTIONS)


class _Body:
    """As the engine does, it passes over names and movements outside brackets, and an arrow inside one."""

    def __init__(self, names: Names, *, is_late: bool) -> None:
        self._names, self._is_late = names, is_late
        self.sides: tuple[list[tuple[Terms, ...]], ...] = ([], [])
        self.commands, self.has_commands = Command(0), False
        self._cells: list[list[Term]] = []  # of the bracket that is open
        self._word, self._side, self._depth = "", 0, 0

    def read(self, tokens: list[str]) -> bool:
        """False if a bracket is closed that was not opened."""
        for token in tokens:
            if token in ("[", "|", "]", "->"):
                self._punctuate(token)
            elif token in ("random", "randomdir"):
                raise InputError(_RANDOM)
            elif token in _MODIFIERS:
                self._modify(token)
            elif token in self._names.meanings or token == ELLIPSIS:
                self._add(token)
            elif token in _COMMANDS:
                self._command(token)
                if token == "message":
                    break
            elif token == "rigid":
                warn("`rigid` counts only at the start of a rule")
            else:
                raise unknown("name", token, [*self._names.meanings, *_COMMANDS, *sorted(_MODIFIERS)])
            if self._depth < 0:
                return False
        return True

    def _punctuate(self, token: str) -> None:
        if self._word and token != "->":
            raise InputError(f"{quoted(self._word)} needs an object after it")
        if token == "[":
            if self._cells and self._cells[-1]:
                raise InputError("a bracket opens before the last one is closed")
            self._cells, self._depth = self._cells or [[]], self._depth + 1
        elif token == "]":
            self.sides[self._side].append(tuple(map(tuple, self._cells or [[]])))
            self._cells, self._depth = [], self._depth - 1
        elif token == "|" and self._cells:
            self._cells.append([])
        elif token == "->" and not self._cells:
            if self._side:
                raise InputError("a rule has only one arrow")
            self._side = 1

    def _modify(self, word: str) -> None:
        if self._word:
            raise InputError(f"{quoted(self._word)} needs an object after it")
        if self._cells and self._is_late and word != "no":
            raise InputError(f"a late rule has no movements, but this has {quoted(word)}")
        self._word = word if self._cells else ""

    def _add(self, name: str) -> None:
        if self._cells:
            term, cell = Term(self._word, name), self._cells[-1]
            if any(other.name == name and not other.word == term.word == "no" for other in cell):
                raise InputError(f"{quoted(name)} comes twice in one cell")
            cell.append(term)
            self._word = ""

    def _command(self, word: str) -> None:
        if not self._side:
            raise InputError(f"the command {quoted(word)} belongs after the arrow")
        self.commands, self.has_commands = self.commands | _COMMANDS[word], True


def _check_shapes(left: Side, right: Side) -> None:
    for bracket in left + right:
        gaps = [cell for cell in bracket if any(name == ELLIPSIS for _, name in cell)]
        if set(gaps) - {GAP}:
            raise InputError("an ellipsis stands alone in its cell")
        if GAP in (bracket[0], bracket[-1]) or len(gaps) > 2:
            raise InputError("a bracket may have up to two ellipses, each between other cells")
    for before, after in zip(left, right, strict=False):
        if len(before) != len(after):
            raise InputError("a bracket has another number of cells on the right than on the left")
        if [cell == GAP for cell in before] != [cell == GAP for cell in after]:
            raise InputError("an ellipsis needs one in the same place on the other side")
