"""JSON whose every value knows its key path, so that a message can say where the fault is."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from ..._model.errors import InputError, located, quoted, unknown

_MAX_DIGITS = 18
_CONTAINERS: dict[type, str] = {dict: "an object", list: "a list"}


class JsonNode(NamedTuple):
    value: Any
    path: str = ""

    def located(self) -> AbstractContextManager[None]:
        """Give the errors raised inside this node's path."""
        return located(part=self.path)

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.path}: {cause}" if self.path else cause)

    def members(self) -> dict[str, JsonNode]:
        if not isinstance(self.value, dict):
            raise self._expected("an object")
        return {key: JsonNode(value, self._path_to(key)) for key, value in self.value.items()}

    def fields(self, required: Collection[str], optional: Collection[str] = ()) -> dict[str, JsonNode]:
        """The members of an object with known keys. A null counts as left out."""
        members = self.members()
        for key in members:
            if key not in required and key not in optional:
                raise self.error(unknown("key", key, [*required, *optional]).cause)
        present = {key: member for key, member in members.items() if member.value is not None}
        for key in required:
            if key not in present:
                raise self.error(f"the key {quoted(key)} is missing")
        return present

    def items(self) -> Iterator[JsonNode]:
        if not isinstance(self.value, list):
            raise self._expected("a list")
        return (JsonNode(value, f"{self.path}[{index}]") for index, value in enumerate(self.value))

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self._expected("text")
        return self.value

    def number(self, least: int = 0, most: int | None = None) -> int:
        if type(self.value) is not int or self.value < least or (most is not None and self.value > most):
            span = f", {least} or more" if most is None else f" from {least} to {most}"
            raise self._expected(f"a whole number{span}")
        return self.value

    def numbers(self, count: int, least: int, most: int | None) -> list[int]:
        items = self.items()
        if len(self.value) != count:
            raise self.error(f"expected {count} numbers, found {len(self.value)}")
        return [item.number(least, most) for item in items]

    def _path_to(self, key: str) -> str:
        shown = key if key.isprintable() and 0 < len(key) <= 60 else quoted(key)
        return f"{self.path}.{shown}" if self.path else shown

    def _expected(self, kind: str) -> InputError:
        container = _CONTAINERS.get(type(self.value))
        return self.error(f"expected {kind}, found {container or json.dumps(self.value)[:60]}")


def read_json(text: str) -> JsonNode:
    try:
        return JsonNode(json.loads(text, object_pairs_hook=_without_repeats, parse_int=_modest_int))
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON: {error.msg} (column {error.colno})", line=error.lineno) from None
    except RecursionError:
        raise InputError("too many levels of nesting") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise InputError(f"the key {quoted(key)} is given twice in one object")
        members[key] = value
    return members


def _modest_int(digits: str) -> int | float:
    """A huge number becomes a float, which is then refused where its path is known."""
    return int(digits) if len(digits) <= _MAX_DIGITS else float(digits)
