"""Other solvers' text files as numbered lines of words, and the names and numbers among them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from .._model.errors import InputError, quoted

MAX_NAME_LENGTH = 100  # a name is copied into every symbol, power or goal made from it
_MAX_DIGITS = 18


class Line(NamedTuple):
    number: int
    words: list[str]


def word_lines(text: str, comment_marks: str = "#") -> Iterator[Line]:
    """The lines that hold words. A word that begins with one of the marks starts a comment."""
    comment = re.compile(rf"(?<!\S)[{comment_marks}].*")
    for number, line in enumerate(comment.sub("", text).split("\n"), 1):
        if words := line.split():
            yield Line(number, words)


def checked_name(name: str) -> str:
    if not name.isprintable():
        raise InputError(f"{quoted(name)} cannot be a name: it holds a control character")
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"the name {quoted(name)} is too long: the limit is {MAX_NAME_LENGTH} characters")
    return name


def is_number(word: str) -> bool:
    return word.isascii() and word.isdigit()


def number(word: str, what: str, least: int = 0, most: int | None = None) -> int:
    if is_number(word) and len(word) > _MAX_DIGITS:
        raise InputError(f"{what} is too large: {quoted(word)}")
    if not is_number(word) or int(word) < least or (most is not None and int(word) > most):
        span = f", {least} or more" if most is None else f" from {least} to {most}"
        raise InputError(f"{what} must be a whole number{span}, not {quoted(word)}")
    return int(word)
