"""A twisty puzzle's named turns: those it lists, those it derives, and the powers that are its moves."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..._model.errors import InputError, located, quoted, unknown
from ..._model.limits import MAX_NESTING, MAX_RULE_PARTS, MAX_RULES, within_limit
from ..._model.notation.algs import Alg, read_alg
from ..word_lines import checked_name
from .pieces import SetLayout, Turn

MAX_ORDER = 10_000
MAX_SLOT_STEPS = 10_000_000  # slots times turns composed, in a definition or in one scramble
_MAX_AMOUNT_DIGITS = 9
_WHOLE_PUZZLE = re.compile(r"[xyz][2']?|[A-Z_]+v")
_TWO_CAPITALS = re.compile(r".*[A-Z].*[A-Z][^v]*")
_WIDE = re.compile(r"[A-Z]w")  # `Rw` is `r`

#: Whether a definition gives moves: always, never, or unless it repeats an earlier move.
Role = Literal["move", "alias", "move if new"]


class Power(NamedTuple):
    """One move of the search."""

    name: str
    base: str
    turn: Turn
    is_quarter: bool
    line: int | None


class _Definition(NamedTuple):
    body: Turn | str
    role: Role
    line: int | None


class _Effort:
    """Refuses a short text that asks for a vast amount of composing."""

    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._spent = 0

    def spend(self, turns: int) -> None:
        self._spent += turns * self._slots
        within_limit(self._spent, MAX_SLOT_STEPS, "slots moved by all turns together")


class Turns:
    """Call `define` for every name, then `finish`."""

    def __init__(self, layout: SetLayout) -> None:
        self.moves: list[Power] = []
        self._still = layout.turn({})
        self._effort = _Effort(len(layout.periods))
        self._definitions: dict[str, _Definition] = {}
        self._turns: dict[str, Turn] = {}
        self._powers: dict[str, list[str]] = {}  # base -> the names of its powers, from the first
        self._spellings: dict[str, tuple[str, int]] = {}  # a power's name -> its base and amount
        self._names: dict[Turn, str] = {}

    def define(self, name: str, body: Turn | str, role: Role = "move", line: int | None = None) -> None:
        """Name a turn, or a sequence of moves, which may use names that are defined later."""
        if checked_name(name).split() != [name]:
            raise InputError(f"{quoted(name)} cannot name a move: a name is one word, with no white space")
        if name in self._definitions:
            raise InputError(f"the move {quoted(name)} is defined twice")
        within_limit(len(self._definitions) + 1, MAX_RULES, "rules")
        self._effort.spend(1)
        self._definitions[name] = _Definition(body, "alias" if _WHOLE_PUZZLE.fullmatch(name) else role, line)

    def finish(self) -> None:
        """List the moves: every power of each turn, each derived one after those it is made of."""
        names = sorted(self._definitions, key=lambda name: isinstance(self._definitions[name].body, str))
        for name in names:
            with located(line=self._definitions[name].line, part=f"move {quoted(name)}"):
                self._turn(name, ())
        for name, turn in self._turns.items():
            _, role, line = self._definitions[name]
            if role == "move" or (role == "move if new" and turn not in self._names):
                with located(line=line, part=f"move {quoted(name)}"):
                    self._add_powers(name, line)
        if not self.moves:
            raise InputError("the puzzle has no moves; turns of the whole puzzle, like x or Rv, do not count")

    def product(self, text: str) -> Turn:
        """What a sequence of moves does. It may turn the whole puzzle."""
        return self._product(text, (), _Effort(len(self._still.sources)))

    def move_names(self, text: str) -> list[str]:
        """The moves in a sequence, under their own names. An unknown word is left for the replay to name."""
        alg, effort = self._read(text), _Effort(len(self._still.sources))
        names = {step: self._move_name(*step, effort) for step in dict.fromkeys(alg)}
        return [name for step in alg if (name := names[step])]

    def _move_name(self, word: str, sign: int, effort: _Effort) -> str | None:
        """None for a word that changes nothing, like R4."""
        if (parsed := self._parse(word)) is None:
            return word
        base, amount = parsed[0], parsed[1] * sign
        if base in self._powers:
            cycle = [None, *self._powers[base]]
            return cycle[amount % len(cycle)]
        effort.spend(2 * amount.bit_length())
        turn = self._turns[base].power(amount)
        if turn not in self._names and turn != self._still:
            raise InputError(f"{quoted(word)} turns the whole puzzle, which only a scramble may do")
        return self._names.get(turn)

    def _read(self, text: str) -> Alg:
        """Where a name such as `UF` exists, `UB` is more likely a slip than two moves."""
        has_long_names = any(map(_TWO_CAPITALS.fullmatch, self._definitions))
        return read_alg(text, lambda word: self._parse(word) is not None, may_run_together=not has_long_names)

    def _parse(self, word: str) -> tuple[str, int] | None:
        """The base and amount of a word. A base may itself end in digits, and the longest wins."""
        if word in self._definitions:
            return word, 1
        if word in self._spellings:
            return self._spellings[word]
        stem = word.removesuffix("'")
        digits = min(len(stem) - len(stem.rstrip("0123456789")), _MAX_AMOUNT_DIGITS)
        for cut in range(len(stem), len(stem) - digits - 1, -1):
            if stem[:cut] in self._definitions:
                return stem[:cut], int(stem[cut:] or 1) * (1 if stem == word else -1)
        return self._parse(word[0].lower() + word[2:]) if _WIDE.match(word) else None

    def _turn(self, name: str, waiting: tuple[str, ...]) -> Turn:
        """What a name does; `waiting` are the definitions that need it."""
        if name not in self._turns:
            if name in waiting:
                raise InputError(f"{quoted(name)} is defined in terms of itself")
            within_limit(len(waiting), MAX_NESTING, "levels of nesting")
            body, _, line = self._definitions[name]
            with located(line=line):
                turn = self._product(body, (*waiting, name), self._effort) if isinstance(body, str) else body
            self._turns[name] = turn
        return self._turns[name]

    def _product(self, text: str, waiting: tuple[str, ...], effort: _Effort) -> Turn:
        alg, turns = self._read(text), {}
        effort.spend(len(alg))
        for word, sign in dict.fromkeys(alg):
            if (parsed := self._parse(word)) is None:
                raise unknown("move", word, self._definitions)
            base, amount = parsed
            effort.spend(2 * amount.bit_length())
            turns[word, sign] = self._turn(base, waiting).power(amount * sign)
        product = self._still
        for step in alg:
            product = product.then(turns[step])
        return product

    def _add_powers(self, base: str, line: int | None) -> None:
        turn = self._turns[base]
        order = max(turn.order(), 2)  # a turn that changes nothing is still a move
        if order > MAX_ORDER:
            raise InputError(f"its order is too high, as every power is a move: the limit is {MAX_ORDER:,}")
        count = len(self.moves) + order - 1
        within_limit(count, MAX_RULES, "rules")
        within_limit(count * len(turn.sources), MAX_RULE_PARTS, "slots in all powers of all moves together")
        self._powers[base] = []
        for amount, power in _powers_of(turn, order):
            name = self._power_name(base, amount, power)
            self._powers[base].append(name)
            self._spellings.setdefault(name, (base, amount))
            self._names.setdefault(power, name)
            self.moves.append(Power(name, base, power, abs(amount) == 1, line))

    def _power_name(self, base: str, amount: int, power: Turn) -> str:
        """`R2`, or `(R)2` where `R2` already means something else."""
        suffix = (str(abs(amount)) if abs(amount) > 1 else "") + "'" * (amount < 0)
        name = base + suffix
        taken = self._turns[name] != power if name in self._turns else name in self._spellings
        return f"({base}){suffix}" if taken else name


def _powers_of(turn: Turn, order: int) -> Iterator[tuple[int, Turn]]:
    """Each power, with its amount counted the shorter way round."""
    power = turn
    for amount in range(1, order):
        yield (amount if 2 * amount <= order else amount - order), power
        power = power.then(turn)
