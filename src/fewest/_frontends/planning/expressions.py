"""PDDL's brackets as nested lists of lower-case words, each list with its line."""

from __future__ import annotations

from typing import Any

from ..._model.checkpoints import with_checks
from ..._model.errors import InputError, quoted
from ..._model.limits import MAX_NESTING


class Expression(list[Any]):
    __slots__ = ("line",)
    line: int

    @property
    def head(self) -> str:
        return self[0] if self and isinstance(self[0], str) else ""

    def __str__(self) -> str:
        return f"({' '.join(map(str, self))})"

    def mistake(self, cause: str) -> InputError:
        return InputError(cause, line=self.line)

    def part(self, index: int, what: str) -> Expression:
        """The one that must be in brackets there."""
        if index >= len(self) or not isinstance(found := self[index], Expression):
            raise self.mistake(f"{what} in brackets should be part {index + 1} of {quoted(self)}")
        return found

    def parts(self, first: int, what: str) -> list[Expression]:
        return [self.part(index, what) for index in range(first, len(self))]

    def words(self, first: int = 0) -> list[str]:
        if not all(isinstance(word, str) for word in self[first:]):
            raise self.mistake(f"only names belong in {quoted(self)}")
        return self[first:]

    def expect(self, length: int) -> None:
        if len(self) != length:
            raise self.mistake(f"`{self.head}` takes {length - 1}, not {len(self) - 1} parts: {quoted(self)}")


def expressions_in(text: str) -> Expression:
    """One that holds all those of the text."""
    open_now = [_opened(1)]
    for number, line in with_checks(enumerate(text.lower().split("\n"), 1)):
        for word in line.partition(";")[0].replace("(", " ( ").replace(")", " ) ").replace("?", " ?").split():
            if word == "(":
                open_now[-1].append(inner := _opened(number))
                open_now.append(inner)
                if len(open_now) > MAX_NESTING:
                    raise InputError(f"too many levels of nesting: the limit is {MAX_NESTING}", line=number)
            elif word != ")":
                open_now[-1].append(word)
            elif len(open_now) == 1:
                raise InputError("this `)` closes nothing", line=number)
            else:
                open_now.pop()
    if len(open_now) > 1:
        raise _left_open(open_now[1:])
    return open_now[0]


def _left_open(unclosed: list[Expression]) -> InputError:
    """Each later `)` closed the wrong bracket, so the likely place is the section that swallowed the next."""
    sections = [each for each in unclosed[1:2] + unclosed[0][1:] if isinstance(each, Expression)]
    swallowing = (each for each in sections if any(_is_a_section(part) for part in each))
    culprit = next(swallowing, unclosed[-1])
    return culprit.mistake(f"a `)` is missing in this `({culprit.head}`")


def _is_a_section(part: object) -> bool:
    return isinstance(part, Expression) and part.head.startswith(":")


def _opened(line: int) -> Expression:
    expression = Expression()
    expression.line = line
    return expression
