"""A game's text as sections of lines, in lower case and without comments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..._model.errors import InputError

PRELUDE = "prelude"
SECTIONS = (PRELUDE, "objects", "legend", "sounds", "collisionlayers", "rules", "winconditions", "levels")
_HEADING = re.compile(rf"({'|'.join(SECTIONS[1:])})(?!\w)\s*(.*)")
_PARENTHESIS = re.compile(r"[()]")
#: The rest of the line is then a message, in which a parenthesis opens no comment.
_MESSAGE = {"rules": re.compile(r".*[\s\]|>]message\b"), "levels": re.compile(r"\s*message")}
_CUT_AT_A_COMMENT = (PRELUDE, "rules", "winconditions", "levels")


class Line(NamedTuple):
    number: int
    text: str  # empty for a blank line, which ends an object or a level
    as_typed: str


def sections_of(text: str) -> dict[str, list[Line]]:
    sections: dict[str, list[Line]] = {PRELUDE: []}
    scanner = Scanner(PRELUDE)
    for line in scanner.lines(text):
        heading = None if scanner.section == "levels" else _HEADING.fullmatch(line.text)
        if heading is None:
            sections[scanner.section].append(line)
            continue
        name, expected = heading[1], SECTIONS[len(sections)]
        if heading[2]:
            raise InputError(f"only a comment may follow the heading {name.upper()}", line=line.number)
        if name != expected:
            cause = (
                "comes twice"
                if name in sections
                else f"must follow {expected.upper()}, even if that is empty"
            )
            raise InputError(f"the section {name.upper()} {cause}", line=line.number)
        sections[name], scanner.section = [], name
    if len(sections) == 1:
        raise InputError("a .txt puzzle is a PuzzleScript game, but this has no OBJECTS section")
    if len(sections) < len(SECTIONS):
        comment = "; the comment that opens here is never closed" * bool(scanner.depth)
        last = scanner.opened_at if comment else text.rstrip().count("\n") + 1
        raise InputError(
            f"the game ends with no {SECTIONS[len(sections)].upper()} section{comment}", line=last
        )
    return sections


class Scanner:
    """Comments are in parentheses, and nest."""

    def __init__(self, section: str) -> None:
        self.section, self.depth, self.opened_at = section, 0, 0

    def lines(self, text: str) -> Iterator[Line]:
        """Without those that hold only a comment, or a rule of equals signs."""
        for number, as_typed in enumerate(text.split("\n"), 1):
            pieces = self._outside_comments(as_typed.lower(), number)
            said = [piece.strip() for piece in pieces if piece.strip()]
            if not said:
                # To the engine, a space after a comment makes a blank line of it.
                if not self.depth and (pieces[-1] or len(pieces) == 1):
                    yield Line(number, "", as_typed)
            elif not self._is_ruled_off(said, number):
                is_cut = self.section in _CUT_AT_A_COMMENT
                if words := self._without_strays(said[0] if is_cut else " ".join(said)):
                    yield Line(number, words, as_typed)

    def _outside_comments(self, line: str, number: int) -> list[str]:
        pieces, first, message = [""] * bool(self.depth), 0, _MESSAGE.get(self.section)
        for mark in _PARENTHESIS.finditer(line):
            if mark[0] == ")":
                first = mark.end() if self.depth else first
                self.depth = max(0, self.depth - 1)
                continue
            if not self.depth:
                if message and message.match(line[first : mark.start()]):
                    break
                pieces.append(line[first : mark.start()])
                self.opened_at = number
            self.depth += 1
        return pieces if self.depth else [*pieces, line[first:]]

    def _is_ruled_off(self, said: list[str], number: int) -> bool:
        """Among levels, a row may begin with an equals sign."""
        if not said[0].startswith("="):
            return False
        is_bare = not "".join(said).strip("= \t")
        if not is_bare and self.section != "levels":
            raise InputError("only a comment may follow a row of equals signs", line=number)
        return is_bare

    def _without_strays(self, text: str) -> str:
        """The engine passes over a parenthesis that closes nothing, and over a rule or row after one."""
        if self.section in _CUT_AT_A_COMMENT:
            return "" if text.startswith(")") else text
        return text.replace(")", " ").strip()
