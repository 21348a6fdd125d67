"""The variables of one call, which is always written out in place."""

from __future__ import annotations

from collections.abc import Callable
from types import FunctionType, GeneratorType
from typing import NamedTuple

from .classes import MISSING, is_library
from .code import Word
from .flow import Meeting, Site, Variable
from .refusal import ONLY_READ, RefusalError
from .source import Definition
from .translation import Translation
from .values import NONE, Value, present, record

Consumer = Callable[[Value], object]  # writes what is done with each item


class Loop(NamedTuple):
    following: Meeting  # where continue goes
    end: Meeting  # where break goes
    set_turn: Word | None  # as the loop began


class Frame:
    def __init__(
        self, t: Translation, site: Site, names: frozenset[str], function: FunctionType, outer: Frame | None
    ) -> None:
        """`function` is the real one, whose text holds this one's."""
        self.t, self.site, self.function, self.outer, self._names = t, site, function, outer, names
        self.is_users = not is_library(function)
        self.is_captured = False  # by a function or a generator that may outlive it
        self.returns, self.loops = Meeting(), list[Loop]()
        self.set_turn: Word | None = None  # as the call began
        self.on_yield: Consumer | None = None
        self.on_return: Consumer | None = None
        # A variable that may not be set yet is held as None, or as a tuple of one.
        self._unsure = frozenset(site.unsure)
        t.variables.update({self._variable(name): NONE for name in sorted(self._unsure)})

    def read(self, name: str) -> Value:
        t, owner = self.t, self._owner(name)
        if owner is None:
            return self._from_outside(name)
        value = t.variables.get(owner._variable(name))
        if value is None:
            t.has_learned |= name not in owner._unsure
            owner.site.unsure.add(name)
            value = NONE
        elif name not in owner._unsure:
            return value
        return present(t.code, value).parts[0]

    def write(self, name: str, value: Value) -> None:
        if (owner := self._owner(name)) is None:
            raise RefusalError(f"changing {name}, which is outside the function,", ONLY_READ)
        self.t.variables[owner._variable(name)] = record([value]) if name in owner._unsure else value

    def capture(self) -> Frame:
        self.is_captured = True
        if self.outer is not None:
            self.outer.capture()
        return self

    def close(self, variables: dict[Variable, Value]) -> None:
        for name in () if self.is_captured else self._names:
            variables.pop(self._variable(name), None)

    def _variable(self, name: str) -> Variable:
        return self.site, f"{name}?" if name in self._unsure else name

    def _owner(self, name: str) -> Frame | None:
        return self if name in self._names else self.outer and self.outer._owner(name)

    def _from_outside(self, name: str) -> Value:
        t, function, free = self.t, self.function, self.function.__code__.co_freevars
        if name in free:
            cell = (function.__closure__ or ())[free.index(name)]
            (thing,) = t.reads.watch(cell, "", lambda: [cell.cell_contents])
            return t.outside(thing, "closures")
        names, built_ins = function.__globals__, getattr(function, "__builtins__")  # noqa: B009
        if not self.is_users:
            return t.constant(names.get(name, built_ins.get(name)))
        (thing,) = t.reads.watch(names, name, lambda: [names.get(name, built_ins.get(name, MISSING))])
        # Python would raise NameError, if it got here.
        return present(t.code, NONE) if thing is MISSING else t.outside(thing, "globals")


class Closure:
    """A function that the program itself defines."""

    stands_for = FunctionType

    def __init__(self, node: Definition, outer: Frame, defaults: dict[str, Value]) -> None:
        self.node, self.outer, self.defaults = node, outer.capture(), defaults


class Generator:
    """Its code is written where it is used, with the consumer's code in the place of each yield."""

    stands_for = GeneratorType

    def __init__(
        self, t: Translation, site: Site, run: Callable[[Consumer], None], *, is_unordered: bool = False
    ) -> None:
        """A call `is_unordered` if all of it lies in a loop over a set."""
        self._t, self._run, self._is_fresh = t, run, (site, "is fresh")
        self.is_unordered = is_unordered
        t.variables[self._is_fresh] = t.constant(True)

    def feed(self, consumer: Consumer) -> None:
        t = self._t
        is_fresh = present(t.code, t.variables[self._is_fresh]).word
        t.code.require(is_fresh, t.code.limit("a generator is used twice"))
        t.variables[self._is_fresh] = t.constant(False)
        self._run(consumer)
