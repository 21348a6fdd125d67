"""twsearch's puzzle definitions (`.tws`), and its scrambles (`.scr`) as their positions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from ..._model.errors import InputError, located, quoted, unknown
from ..._model.limits import MAX_RULES, within_limit
from ..._model.notation.notation import SiteText
from ..puzzle import Puzzle
from ..word_lines import Line, checked_name, number, word_lines
from .building import Illegal, Symbols, TwistyNotation, build_twisty
from .pieces import Arrangement, SetLayout, turned
from .scrambles import KSOLVE_METRICS, Scramble, scrambles_in
from .turns import Turns
from .tws_blocks import body_of, read_position, read_turn

# Each command as it is written; `...` repeats the word before it.
_GENERIC_NAMES = ("puzzlegeometrypuzzle", "puzzle", "unnamed", "untitled")  # that programs write
_HEAD = ("Name NAME...", "Set NAME PIECES TWISTS", "Solved", "StartState")
_BODY = (
    "Move NAME",
    "MoveTransformation NAME",
    "MoveSequence NAME MOVE...",
    "MoveAlias NAME MOVE",
    "Illegal SET SLOT PIECE...",
)
_FORMS = {form.split()[0]: form for form in _HEAD + _BODY}
_KSOLVE_ONLY = ("Ignore", "Block", "ForbiddenPairs", "ForbiddenGroups", "MoveLimits", "ParallelMoves")
_COUNTS_FROM = {
    **dict.fromkeys(("Solved", "Move", "Scramble"), 1),
    **dict.fromkeys(("StartState", "MoveTransformation", "ScrambleState"), 0),
}


def read_tws(text: str, name: str) -> Puzzle:
    every = list(word_lines(text))
    metrics = [KSOLVE_METRICS[line.words[0]] for line in every if _names_a_metric(line)]
    lines = (line for line in every if not _names_a_metric(line))
    name, layout, symbols = _read_head(lines, name)
    turns, illegal = Turns(layout), []
    for line in lines:
        with located(line=line.number):
            command, *arguments = _checked(line)
            if command in ("Move", "MoveTransformation"):
                turn = read_turn(layout, body_of(line, lines), _COUNTS_FROM[command])
                turns.define(arguments[0], turn, "move", line.number)
            elif command in ("MoveSequence", "MoveAlias"):
                sequence = " ".join(arguments[1:])
                turns.define(
                    arguments[0], sequence, "alias" if command == "MoveAlias" else "move", line.number
                )
            elif command == "Illegal":
                illegal.append(_read_illegal(layout, symbols, *arguments))
                within_limit(len(illegal), MAX_RULES, "Illegal lines")
            else:
                raise InputError(f"{command} cannot come after the solved position")
    turns.finish()
    return build_twisty(name, _TwsNotation(layout, symbols, turns), illegal, *metrics[-1:])


def _names_a_metric(line: Line) -> bool:
    return len(line.words) == 1 and line.words[0] in KSOLVE_METRICS


def _read_head(lines: Iterator[Line], name: str) -> tuple[str, SetLayout, Symbols]:
    """Read up to the end of the solved position."""
    layout = SetLayout()
    for line in lines:
        with located(line=line.number):
            command, *arguments = _checked(line)
            if command == "Name":
                stated = checked_name(" ".join(arguments))
                name = name if stated.lower() in _GENERIC_NAMES else stated
            elif command == "Set":
                size = number(arguments[1], "the number of pieces", 1)
                layout.add(arguments[0], size, number(arguments[2], "the number of twists", 1))
            elif _FORMS[command] in _BODY or not layout.sets:
                raise InputError(f"{command} must come after {'Solved' if layout.sets else 'a Set line'}")
            else:
                solved = read_position(layout, body_of(line, lines), _COUNTS_FROM[command])
                return name, layout, Symbols(layout.completed(solved, 1))
    raise InputError("the file has no Solved position")


def _checked(line: Line) -> list[str]:
    """The words of a command that is known and has the right number of them."""
    command = line.words[0]
    if command.startswith("Scramble"):
        raise InputError("this is a scramble, a position for some definition; give the .tws file first")
    if command in _KSOLVE_ONLY:
        raise InputError(f"ksolve's {command} command is not supported")
    if command not in _FORMS:
        raise unknown("command", command, _FORMS)
    form = _FORMS[command]
    extra = len(line.words) - len(form.split())
    if extra < 0 or (extra and not form.endswith("...")):
        raise InputError(f"expected {quoted(form)}, found {quoted(' '.join(line.words))}")
    return line.words


def _read_illegal(layout: SetLayout, symbols: Symbols, name: str, slot: str, *pieces: str) -> Illegal:
    """As in twsearch, a piece is its rank among the solved position's numbers, which may have gaps."""
    each = layout.named(name)
    in_order = sorted({piece.number for piece in symbols.solved[each]})
    numbers = [in_order[number(word, "a piece", 1, len(in_order)) - 1] for word in pieces]
    return Illegal(each, number(slot, "a slot", 1, len(each.slots)) - 1, numbers)


def _only_scramble(text: str) -> Scramble | None:
    if not (scrambles := scrambles_in(text)):
        return None
    if len(scrambles) > 1:
        message = f"the file has {len(scrambles)} scrambles; use --batch to solve each of them"
        raise InputError(message, line=scrambles[1].line)
    if scrambles[0].refusal:
        raise InputError(scrambles[0].refusal, line=scrambles[0].line)
    return scrambles[0]


class _TwsNotation(TwistyNotation):
    def __init__(self, layout: SetLayout, symbols: Symbols, turns: Turns) -> None:
        super().__init__(symbols, turns)
        self._layout = layout

    def read(self, text: str) -> str | Sequence[SiteText]:
        position = self._position_in(text)
        return super().read(text) if position is None else self.symbols.entries(position)

    def _goal_beside(self, goal: str, start: str | None) -> str:
        self._refuse_ignored_twists(self._position_in(goal) or {})
        return goal

    def _metric_in(self, start: str) -> str | None:
        return scramble.metric if (scramble := _only_scramble(start)) else None

    def _position_in(self, text: str) -> Arrangement | None:
        """None if it is not a scramble file."""
        if (scramble := _only_scramble(text)) is None:
            return None
        lines = word_lines("\n" * (scramble.line - 1) + scramble.text)
        header = next(lines)
        with located(line=header.number):
            position = self._scramble(header.words[0], body_of(header, lines))
        if extra := next(lines, None):
            raise InputError(f"unexpected {quoted(extra.words[0])} after the End", line=extra.number)
        return position

    def _scramble(self, command: str, body: Iterator[Line]) -> Arrangement:
        if command == "ScrambleAlg":
            sequence = "\n".join(" ".join(line.words) for line in body)
            return turned(self.symbols.solved, self.turns.product(sequence))
        if command not in ("Scramble", "ScrambleState", "StartState"):
            raise InputError(
                f"{quoted(command)} is not supported; use Scramble, ScrambleState or ScrambleAlg"
            )
        position = read_position(self._layout, body, _COUNTS_FROM[command])
        for each, pieces in position.items():
            solved = self.symbols.solved[each]
            if Counter(piece.number for piece in pieces) != Counter(piece.number for piece in solved):
                raise InputError(f"the pieces of {quoted(each.name)} are not those of the solved position")
        return position
