"""Reading a task in SAS+, as version 3 of the output of Fast Downward's translator has it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ..._model.checkpoints import with_checks
from ..._model.errors import InputError, located, quoted
from ..._model.guards import Guard
from ..._model.limits import MAX_ATOMS, MAX_RULES, MAX_SITES, within_limit
from .task import Effect, FiniteTask, Operator

_ATOM = re.compile(r"Atom ([^(@]+)\((.*)\)")
_ANY, _NOT_DERIVED = -1, -1


def read_task(text: str) -> FiniteTask:
    reader = _Reader(text)
    try:
        return reader.task()
    except InputError:
        with located(line=reader.line):
            raise


class _Reader:
    def __init__(self, text: str) -> None:
        self._lines = (
            (number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()
        )
        self.line = 1
        self._symbols: list[str] = []
        self._values: list[range] = []  # by variable: its symbols
        self._layers: list[int] = []

    def task(self) -> FiniteTask:
        for _ in self._blocks("version", 1):
            if self._number() != 3:
                raise InputError("only version 3 of SAS+ is read")
        (has_costs,) = (self._number() for _ in self._blocks("metric", 1))
        for _ in self._blocks("variable", self._count(MAX_SITES - 1, "variables", least=1)):
            self._variable()
        for _ in self._blocks("mutex_group", self._number()):
            self._facts()
        (start,) = (self._state() for _ in self._blocks("state", 1))
        (goal,) = (self._facts() for _ in self._blocks("goal", 1))
        count = self._count(MAX_RULES, "operators")
        operators = [self._operator(bool(has_costs)) for _ in self._blocks("operator", count)]
        strata: dict[int, list[Effect]] = {}
        for axiom in (self._axiom(start) for _ in self._blocks("rule", self._number())):
            strata.setdefault(self._layers[axiom.site], []).append(axiom)
        for number, line in self._lines:
            raise InputError(f"{quoted(line)} follows the task's end", line=number)
        return FiniteTask(
            symbols=self._symbols,
            domains=tuple(map(frozenset, self._values)),
            start=start,
            goals=[_guard(goal)],
            goal_text=" ".join(self._symbols[symbol] for _, symbol in goal),
            operators=operators,
            strata=[strata[layer] for layer in sorted(strata)],
        )

    def _variable(self) -> None:
        name, first = self._text(), len(self._symbols)
        self._layers.append(self._number(least=_NOT_DERIVED))
        for _ in range(self._count(MAX_ATOMS - first, "values", least=1)):
            if atom := _ATOM.fullmatch(value := self._text()):
                self._symbols.append(f"({' '.join([atom[1], *atom[2].replace(',', ' ').split()])})")
            else:
                is_named = not value.startswith(("Atom ", "NegatedAtom ", "<none"))
                self._symbols.append(f"({name} {value})" if is_named else value)
        self._values.append(range(first, len(self._symbols)))

    def _state(self) -> tuple[int, ...]:
        return tuple(self._fact(site, self._number())[1] for site in range(len(self._values)))

    def _operator(self, has_costs: bool) -> Operator:
        name, needs, effects = self._text().lower().strip("()"), self._facts(), []
        for _ in range(self._number()):
            count, *numbers = self._numbers()
            if len(numbers) != 2 * count + 3:
                raise InputError("an effect is a count, so many conditions, a variable, and two values")
            *conditions, site, before, after = numbers
            needs += [self._fact(site, before)] if before != _ANY else []
            guard = _guard(map(self._fact, conditions[::2], conditions[1::2]))
            effects.append(Effect(guard, *self._fact(site, after)))
            if self._layers[site] != _NOT_DERIVED:
                raise InputError(f"no operator may change variable {site}, which is derived")
        cost, writes = self._number(), {site: symbol for guard, site, symbol in effects if not guard}
        conditional = tuple(effect for effect in effects if effect.guard)
        name = f"({' '.join(name.split())})"
        return Operator(
            name, _guard(needs), tuple(sorted(writes.items())), conditional, cost if has_costs else 1
        )

    def _axiom(self, start: tuple[int, ...]) -> Effect:
        guard, (site, _, after) = _guard(self._facts()), self._numbers(3)
        axiom = Effect(guard, *self._fact(site, after))
        if self._layers[site] == _NOT_DERIVED or len(self._values[site]) != 2 or axiom.symbol == start[site]:
            raise InputError(
                "an axiom gives a derived variable of two values the one that the start does not"
            )
        return axiom

    def _facts(self) -> list[tuple[int, int]]:
        return [self._fact(*self._numbers(2)) for _ in range(self._number())]

    def _fact(self, site: int, value: int) -> tuple[int, int]:
        if not 0 <= site < len(self._values) or not 0 <= value < len(self._values[site]):
            raise InputError(f"there is no variable {site} with a value {value}")
        return site, self._values[site][value]

    def _blocks(self, name: str, count: int) -> Iterator[None]:
        for _ in with_checks(range(count)):
            self._expect(f"begin_{name}")
            yield
            self._expect(f"end_{name}")

    def _expect(self, word: str) -> None:
        if (line := self._text()) != word:
            raise InputError(f"`{word}` belongs here, not {quoted(line)}")

    def _count(self, limit: int, things: str, least: int = 0) -> int:
        within_limit(count := self._number(least), limit, things)
        return count

    def _number(self, least: int = 0) -> int:
        if (number := self._numbers(1)[0]) < least:
            raise InputError(f"this number must be at least {least}")
        return number

    def _numbers(self, count: int | None = None) -> list[int]:
        words = (line := self._text()).split()
        if count not in (None, len(words)) or not re.fullmatch(r"(-?[0-9]{1,18}(\s+|$))+", line):
            raise InputError(
                f"{'a number belongs' if count == 1 else 'numbers belong'} here, not {quoted(line)}"
            )
        return list(map(int, words))

    def _text(self) -> str:
        self.line, line = next(self._lines, (self.line, ""))
        if not line:
            raise InputError("the file ends too soon")
        return line


def _guard(facts: Iterable[tuple[int, int]]) -> Guard:
    tests: dict[int, frozenset[int]] = {}
    for site, symbol in facts:
        tests[site] = tests.get(site, frozenset([symbol])) & {symbol}
    return tuple(sorted(tests.items()))
