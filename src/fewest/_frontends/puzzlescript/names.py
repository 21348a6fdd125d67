"""What a game's names stand for, from its objects and its legend; and the objects' layers."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import combinations
from typing import Literal, NamedTuple

from ..._model.errors import InputError, located, quoted, unknown, warn
from ..._model.limits import MAX_SYMBOLS, within_limit
from ..._model.turns import Presence, Values
from .objects import Drawn
from .sections import Line

_DEFINITION = re.compile(r"([^=\s]*)\s*=\s*(\w+(?:\s+\w+)*)")
_FORMS = "a line of the legend is `A = B`, `A = B or C` or `A = B and C`"


class Meaning(NamedTuple):
    """A property is any of its objects, and an aggregate is all of them."""

    kind: Literal["object", "property", "aggregate"]
    objects: tuple[str, ...]
    line: int


class Names:
    def __init__(self, objects: list[Drawn], legend: list[Line], layers: list[Line]) -> None:
        within_limit(len(objects), MAX_SYMBOLS, "objects")
        self.meanings: dict[str, Meaning] = {}
        for each in objects:
            for name in (each.name, *each.aliases):
                if name in self.meanings:
                    raise self._in_use(name, each.line)
                self.meanings[name] = Meaning("object", (each.name,), each.line)
        for line in (line for line in legend if line.text):
            with located(line=line.number):
                self._define(line)
        listed = [self._layer(line) for line in layers if line.text]
        # An object that is in several layers counts as in the last.
        self.layer_of = {name: layer for layer, names in enumerate(listed) for name in names}
        for each in objects:
            if each.name not in self.layer_of:
                raise InputError(f"the object {quoted(each.name)} is in no collision layer", line=each.line)
        ordered = sorted(self.layer_of, key=self.layer_of.__getitem__)
        self.value_of = {name: value for value, name in enumerate(ordered, 1)}
        self.layers = tuple(
            self.values(name for name in names if self.layer_of[name] == layer)
            for layer, names in enumerate(listed)
        )
        self._check_aggregates()

    def __getitem__(self, name: str) -> Meaning:
        if name not in self.meanings:
            raise unknown("name", name, (known for known in self.meanings if len(known) > 1))
        return self.meanings[name]

    def values(self, objects: Iterable[str]) -> Values:
        return frozenset(map(self.value_of.__getitem__, objects))

    def presence(self, name: str) -> Presence:
        return Presence(self.values(self[name].objects), self[name].kind == "aggregate")

    def layers_of(self, name: str) -> set[int]:
        return {self.layer_of[each] for each in self[name].objects}

    def _define(self, line: Line) -> None:
        if not (match := _DEFINITION.fullmatch(line.text)):
            raise InputError(_FORMS)
        name, words = match[1], match[2].split()
        joints, parts = set(words[1::2]), words[::2]
        if len(words) % 2 == 0 or joints not in (set(), {"and"}, {"or"}):
            raise InputError(_FORMS)
        meaning = self._joined(parts, "and" in joints) if joints else self[parts[0]][:2]
        if name in self.meanings and self[name][:2] != meaning:
            raise self._in_use(name, line.number)
        if name in self.meanings:
            warn(self._in_use(name, line.number).cause)
        self.meanings.setdefault(name, Meaning(*meaning, line.number))

    def _joined(
        self, parts: list[str], is_and: bool
    ) -> tuple[Literal["property", "aggregate"], tuple[str, ...]]:
        for part in parts:
            if self[part].kind == ("property" if is_and else "aggregate"):
                joint, other = ("and", "or") if is_and else ("or", "and")
                raise InputError(
                    f"{quoted(part)} is defined with `{other}`, so it cannot be joined with `{joint}`"
                )
        objects = tuple(each for part in parts for each in self[part].objects)
        if is_and and len(set(objects)) < len(objects):
            warn("this names an object twice")
        return ("aggregate", tuple(dict.fromkeys(objects))) if is_and else ("property", objects)

    def _layer(self, line: Line) -> list[str]:
        with located(line=line.number):
            words = line.text.replace(",", " ").split()
            if "background" in words and len(words) > 1:
                raise InputError("the background must be in a layer by itself")
            for word in words:
                if self[word].kind == "aggregate":
                    raise InputError(f"{quoted(word)} is defined with `and`, so it cannot be in one layer")
            return [each for word in words for each in self[word].objects]

    def _check_aggregates(self) -> None:
        for kind, objects, line in self.meanings.values():
            for one, other in combinations(objects if kind == "aggregate" else (), 2):
                if self.layer_of[one] == self.layer_of[other]:
                    raise InputError(share_a_layer(one, other), line=line)

    def _in_use(self, name: str, line: int) -> InputError:
        return InputError(f"{quoted(name)} is already defined, on line {self[name].line}", line=line)


def share_a_layer(one: str, other: str) -> str:
    return f"{quoted(one)} and {quoted(other)} are in one layer, so they cannot be in one cell"
