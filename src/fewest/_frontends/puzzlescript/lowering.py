"""Concrete rules as tests and writes on tracks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from ..._model.errors import InputError, quoted
from ..._model.turns import EMPTY, KEYS, Bracket, Cell, Test, TurnGame, TurnRule, Values, Write
from .expansion import Concrete
from .names import Names, share_a_layer
from .rule_syntax import GAP, Term, Terms, Written


class Lowering:
    def __init__(self, names: Names, game: TurnGame) -> None:
        """The game need not have its rules yet."""
        self._names, self._game = names, game
        self._cell, self._clash = cache(self._cell_of), cache(self._clash_in)

    def rules(self, line: int, written: Written, cases: list[Concrete]) -> list[TurnRule]:
        """Without the cases that can never match."""
        clashes = [self._first_clash(case) for case in cases]
        if all(clashes):
            raise InputError(f"{clashes[0]}, and this rule can never apply")
        rules = []
        for direction, left, right in (case for case, clash in zip(cases, clashes, strict=True) if not clash):
            sides = zip(left, right or [None] * len(left), strict=True)
            brackets = tuple(self._bracket(*each, "rigid" in written.modes) for each in sides)
            rule = TurnRule(line, KEYS.index(direction), brackets, written.commands)
            if all(test.values for cell in rule.cells for test in cell.tests):
                rules.append(rule)
        return rules

    def check(self, written: Written) -> None:
        """That no cell on the right both gets an object and loses it."""
        for cell in (cell for bracket in written.right for cell in bracket if cell != GAP):
            removed = {each for word, name in cell if word == "no" for each in self._names[name].objects}
            for word, name in cell:
                if word != "no" and name in removed:
                    raise InputError(
                        f"a cell on the right has both {quoted(name)} and a `no` that removes it"
                    )

    def _first_clash(self, case: Concrete) -> str | None:
        return next(filter(None, (self._clash(cell) for bracket in case.left for cell in bracket)), None)

    def _clash_in(self, cell: Terms) -> str | None:
        seen: dict[int, str] = {}
        for word, name in () if cell == GAP else cell:
            if word != "no" and (layer := self._layer(name)) in seen:
                return share_a_layer(seen[layer], name)
            if word != "no":
                seen[self._layer(name)] = name
        return None

    def _bracket(self, left: tuple[Terms, ...], right: tuple[Terms, ...] | None, is_rigid: bool) -> Bracket:
        pairs = zip(left, right or [None] * len(left), strict=True)
        return tuple(
            tuple(self._cell(before, after, is_rigid) for before, after in cells)
            for is_gap, cells in groupby(pairs, key=lambda pair: pair[0] == GAP)
            if not is_gap
        )

    def _cell_of(self, left: Terms, right: Terms | None, is_rigid: bool) -> Cell:
        needed, barred = self._by_layer(left)
        tests = [test for layer, term in needed.items() for test in self._tests(layer, term, barred[layer])]
        tests += [Test(layer, each, is_negated=True) for layer, each in barred.items() if layer not in needed]
        if right is None:
            return Cell(tuple(tests), ())
        if clash := self._clash(right):
            raise InputError(clash)
        given, removed = self._by_layer(right)
        writes, settled = list[Write](), list[int]()
        for layer in sorted({*needed, *given, *removed}):
            before, after = needed.get(layer), given.get(layer)
            writes += self._object_writes(layer, before, after, removed[layer])
            if movement := self._movement_write(layer, before, after, is_mentioned=layer in barred):
                writes.append(movement)
                settled += [layer] * (movement.only_over is None)
        return Cell(tuple(tests), tuple(writes), tuple(settled) if is_rigid else ())

    def _by_layer(self, cell: Terms) -> tuple[dict[int, Term], defaultdict[int, Values]]:
        """The terms that are there, and the objects that follow `no`."""
        absent = defaultdict[int, Values](frozenset)
        for name in (name for word, name in cell if word == "no"):
            absent[self._layer(name)] |= self._values(name)
        return {self._layer(term.name): term for term in cell if term.word != "no"}, absent

    def _tests(self, layer: int, term: Term, barred: Values) -> Iterator[Test]:
        yield Test(layer, self._values(term.name) - barred)
        if term.word == "stationary":
            yield Test(self._game.movement_track(layer), self._game.movements(layer), is_negated=True)
        elif term.word:
            yield Test(self._game.movement_track(layer), frozenset([self._movement(layer, term.word)]))

    def _object_writes(
        self, layer: int, before: Term | None, after: Term | None, removed: Values
    ) -> list[Write]:
        if after is not None and self._is_object(after):
            return [Write(layer, self._names.value_of[after.name])]
        if before is not None and after is None:
            return [Write(layer, EMPTY)]
        return [Write(layer, EMPTY, only_over=removed)] if removed else []

    def _movement_write(
        self, layer: int, before: Term | None, after: Term | None, *, is_mentioned: bool
    ) -> Write | None:
        """A movement belongs to the layer, so an object that takes another's place may inherit it."""
        track = self._game.movement_track(layer)
        if after is None:
            return before and Write(track, EMPTY)
        if after.word:
            return Write(track, EMPTY if after.word == "stationary" else self._movement(layer, after.word))
        if before is None:
            return None if is_mentioned else Write(track, EMPTY)
        if before.word in KEYS:
            return Write(track, EMPTY, only_over=frozenset([self._movement(layer, before.word)]))
        return None

    def _is_object(self, term: Term) -> bool:
        return self._names[term.name].kind == "object"

    def _layer(self, name: str) -> int:
        return self._names.layer_of[self._names[name].objects[0]]

    def _values(self, name: str) -> Values:
        return self._names.values(self._names[name].objects)

    def _movement(self, layer: int, word: str) -> int:
        return self._game.movement(layer, KEYS.index(word))
