"""The variables of one call, which is always written out in place."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from types import FunctionType, GeneratorType

from .flow import Meeting, Site, Variable
from .refusal import ONLY_READ, RefusalError
from .source import Definition, is_library
from .translation import Translation
from .values import NONE, Value, present, record

Consumer = Callable[[Value], object]  # writes what is done with each item


class Frame:
    def __init__(
        self, t: Translation, site: Site, names: frozenset[str], function: FunctionType, outer: Frame | None
    ) -> None:
        """`function` is the real one, whose text holds this one's."""
        self.t, self.site, self.function, self.outer, self._names = t, site, function, outer, names
        self.is_users = not is_library(function)
        self.is_captured = False  # by a function or a generator that may outlive it
        self.returns = Meeting()
        self.loops: list[tuple[Meeting, Meeting]] = []  # where continue and break go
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
        function, free = self.function, self.function.__code__.co_freevars
        try:
            if name in free:
                cell = (function.__closure__ or ())[free.index(name)]
                return self.t.outside(lambda: cell.cell_contents, "closures")
            if not self.is_users:
                return self.t.constant(function.__globals__.get(name, vars(builtins).get(name)))
            names = function.__globals__
            return self.t.outside(lambda: names[name] if name in names else vars(builtins)[name], "globals")
        except (KeyError, ValueError):  # Python would raise NameError, if it got here
            return present(self.t.code, NONE)


class Closure:
    """A function that the program itself defines."""

    stands_for = FunctionType

    def __init__(self, node: Definition, outer: Frame, defaults: dict[str, Value]) -> None:
        self.node, self.outer, self.defaults = node, outer.capture(), defaults


class Generator:
    """Its code is written where it is used, with the consumer's code in the place of each yield."""

    stands_for = GeneratorType

    def __init__(self, t: Translation, site: Site, run: Callable[[Consumer], None]) -> None:
        self._t, self._run, self._is_fresh = t, run, (site, "is fresh")
        t.variables[self._is_fresh] = t.constant(True)

    def feed(self, consumer: Consumer) -> None:
        t = self._t
        is_fresh = t.variables[self._is_fresh].word
        t.code.require(is_fresh, t.code.limit("a generator is used twice"))
        t.variables[self._is_fresh] = t.constant(False)
        self._run(consumer)
