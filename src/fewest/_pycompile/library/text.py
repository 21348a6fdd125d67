"""Strings. Where Python would consult Unicode's tables, only ASCII is compiled."""

from __future__ import annotations

from typing import Any

from .core import (
    append,
    as_index,
    built,
    code_of,
    frozen,
    give_up,
    is_float,
    is_letter,
    is_number,
    item,
    joined,
    letter_of,
    may_be_truth,
    stands_in_for,
    truncated,
    unusable,
    view,
)
from .sequences import Sequence, Slice

_NOT_ASCII = Exception("it asks about a character that is not ASCII")
_NOT_DIGITS = Exception("int() is given more than a sign and digits")
_NOT_AN_INT = Exception("str() of anything but an int", "use a tuple")
_FORMATTED = Exception("text made with % or format", "write an f-string of ints and text")
_BLANKS = " \t\n\r\v\f\x1c\x1d\x1e\x1f"


class Text(Sequence):
    def __add__(self, other: Any) -> Any:
        assert isinstance(other, str)
        return joined(self, other)

    def __mod__(self, values: Any) -> Any:
        return unusable(_FORMATTED)  # it may only name a move

    def format(self, *values: Any) -> Any:
        return unusable(_FORMATTED)

    def __contains__(self, part: Any) -> bool:
        return self.find(part) >= 0

    def find(self: Any, part: Any, start: Any = None, stop: Any = None, /) -> int:
        assert isinstance(part, str) and (part or start is None)  # "" is not found in a slice that ends early
        first, _, count = Slice(start, stop, None).within(len(self))
        for place in range(first, first + count - len(part) + 1):
            if _is_at(self, place, part):
                return place
        return -1

    def rfind(self: Any, part: Any, /) -> int:
        return next(
            (place for place in range(len(self) - len(part), -1, -1) if _is_at(self, place, part)), -1
        )

    def index(self, part: Any, start: Any = None, stop: Any = None, /) -> int:
        place = self.find(part, start, stop)
        assert place >= 0
        return place

    def count(self: Any, part: Any, /) -> int:
        found = place = 0
        while place + len(part) <= len(self):
            is_here = _is_at(self, place, part)
            found, place = found + is_here, place + (max(1, len(part)) if is_here else 1)
        return found

    def startswith(self: Any, part: Any, /) -> bool:
        assert isinstance(part, str)
        return len(part) <= len(self) and _is_at(self, 0, part)

    def endswith(self: Any, part: Any, /) -> bool:
        assert isinstance(part, str)
        return len(part) <= len(self) and _is_at(self, len(self) - len(part), part)

    def replace(self: Any, old: Any, new: Any, count: int = -1, /) -> Any:
        assert old and isinstance(new, str)
        letters: list[str] = []
        place, count = 0, as_index(count)
        while place < len(self):
            if count and place + len(old) <= len(self) and _is_at(self, place, old):
                letters.extend(new)
                place, count = place + len(old), count - 1
            else:
                append(letters, item(self, place))
                place += 1
        return frozen("", letters)

    def join(self: Any, parts: Any, /) -> Any:
        letters: list[str] = []
        for number, part in enumerate(parts):
            assert isinstance(part, str)
            for letter in self + part if number and self else part:
                append(letters, letter)
        return frozen("", letters)

    def lstrip(self: Any, blanks: Any = _BLANKS, /) -> Any:
        assert isinstance(blanks, str)
        first = 0
        while first < len(self) and _ascii(item(self, first)) in blanks:
            first += 1
        return view(self, first, len(self) - first)

    def rstrip(self: Any, blanks: Any = _BLANKS, /) -> Any:
        assert isinstance(blanks, str)
        stop = len(self)
        while stop and _ascii(item(self, stop - 1)) in blanks:
            stop -= 1
        return view(self, 0, stop)

    def strip(self, blanks: Any = _BLANKS, /) -> Any:
        return self.lstrip(blanks).rstrip(blanks)

    def lower(self) -> Any:
        return _recased(self, "A", "Z", 32)

    def upper(self) -> Any:
        return _recased(self, "a", "z", -32)

    def islower(self) -> bool:
        return _count_between(self, "a", "z") > 0 == _count_between(self, "A", "Z")

    def isupper(self) -> bool:
        return _count_between(self, "A", "Z") > 0 == _count_between(self, "a", "z")

    def isalpha(self: Any) -> bool:
        return _count_between(self, "a", "z") + _count_between(self, "A", "Z") == len(self) > 0

    def isdigit(self: Any) -> bool:
        return _count_between(self, "0", "9") == len(self) > 0


def method_of_text(name: str, text: Any, *arguments: Any) -> Any:
    """As in `map(str.lower, words)`."""
    assert isinstance(text, str)
    return getattr(text, name)(*arguments)


def _is_at(text: Any, place: int, part: Any) -> Any:
    assert isinstance(part, str)
    return item(text, place) == part if is_letter(part) else view(text, place, len(part)) == part


def _ascii(letter: Any) -> Any:
    if code_of(letter) > 127:
        give_up(_NOT_ASCII)
    return letter


def _count_between(text: Any, first: str, last: str) -> int:
    return sum(first <= _ascii(letter) <= last for letter in text)


def _recased(text: Any, first: str, last: str, shift: int) -> Any:
    if is_letter(text):
        return letter_of(code_of(text) + (shift if first <= _ascii(text) <= last else 0))
    return built("", len(text), lambda place: _recased(item(text, place), first, last, shift))


@stands_in_for(ord)
def ord_(text: Any, /) -> Any:
    assert isinstance(text, str) and len(text) == 1
    return code_of(item(text, 0))


@stands_in_for(chr)
def chr_(code: int, /) -> Any:
    assert 0 <= code <= 0x10FFFF
    return letter_of(as_index(code))


@stands_in_for(int)
def int_(value: Any = 0, /) -> Any:
    if not isinstance(value, str):
        return truncated(value)
    is_negative, number = value.startswith("-"), 0
    assert len(value) > is_negative
    for place in range(is_negative, len(value)):
        if not "0" <= item(value, place) <= "9":
            give_up(_NOT_DIGITS)
        number = 10 * number + (code_of(item(value, place)) - ord("0"))
    return -number if is_negative else number


@stands_in_for(str)
def str_(value: Any = "", /) -> Any:
    if isinstance(value, str):
        return value
    if not is_number(value) or is_float(value) or may_be_truth(value):
        return unusable(_NOT_AN_INT)
    return _digits(as_index(value), 10, "")


@stands_in_for(bin)
def bin_(number: int, /) -> Any:
    return _digits(as_index(number), 2, "b0")


def _digits(number: int, base: int, backward_prefix: str) -> Any:
    backward, rest = [letter_of(ord("0") + abs(number) % base)], abs(number) // base
    while rest:
        append(backward, letter_of(ord("0") + rest % base))
        rest //= base
    backward.extend(backward_prefix + "-" if number < 0 else backward_prefix)
    return frozen("", backward)[::-1]
