"""Whose title, par and solutions are whose, in the text between a pack's boards.

By the Sokoban File Format 0.17, a board is followed by its notes, where `Title:` may name it, and then by its
saved solutions. The last text line before a board is its title if it is a paragraph of its own. Two habits of
`.xsb` files are read too, where the layout shows them:

    a heading: it touches only the board below      a caption: it touches only the board above

    Title: First                                    #####
    Author: Nobody                                  #@$.#
    #####                                           #####
    #@$.#                                           ; First
    #####
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

FIELD = re.compile(r"\s*([A-Za-z][\w -]{0,30}):(.*)")
_USUAL_KEY = re.compile(
    r"(title|author|comment|date|collection|copyright|set|e-?mail|url|home ?page|game|variant|type"
    r"|par|solution)\b.*",
    re.IGNORECASE,
)
_GAME = re.compile(r"[;\s]*(?:game|variant|type)\s*[:=]\s*(.+)", re.IGNORECASE)
_MOVES = re.compile(r"(?=.*[udlrUDLR])[udlrUDLR0-9()\[\]{}* ]+")
_AS_GOOD_AS_BLANK = re.compile(r"::.*|[;/]*[-=_*~#.+` ]*|```\w+")
_UNFINISHED = re.compile(r"\b(save|saved|snapshot)\b", re.IGNORECASE)  # in the title of saved moves
_COMMENT_MARKS = (";", "//")
_COMMENT_END = re.compile(r"\s*comment[-_ ]?end:?\s*", re.IGNORECASE)


class Notes(NamedTuple):
    title: str = ""
    game: str = ""
    par: str | None = None
    solutions: tuple[str, ...] = ()


class _Gap:
    """The text between two boards, or between a board and an end of the file."""

    def __init__(self, lines: list[str], *, is_first: bool, is_last: bool) -> None:
        lines = ["" if _AS_GOOD_AS_BLANK.fullmatch(line) else line for line in map(str.strip, lines)]
        moves = [] if is_first else _saved_moves(lines, is_last)
        self.lines = lines
        self.notes = lines[: moves[0]] if moves else lines  # of the board above
        self.solutions = tuple(_solutions(lines, moves))
        self._has_moves, rest = bool(moves), lines[moves[-1] + 1 :] if moves else lines
        self._paragraphs = [list(run) for is_text, run in groupby(rest, bool) if is_text]
        self._is_first, self._is_last = is_first, is_last
        self._last = self._paragraphs[-1] if self._paragraphs else []
        self._touches_above = bool(self._last) and not is_first and rest[: len(self._last)] == self._last
        self._touches_above &= len(self._paragraphs) == 1
        self.touches_below = bool(self._last) and not is_last and bool(rest[-1])

    @property
    def heading(self) -> list[str]:
        return self._last if self.touches_below and not self._touches_above else []

    @property
    def caption(self) -> list[str]:
        is_alone = self._is_last or (self._touches_above and not self.touches_below)
        if self._has_moves or not is_alone or not self.notes or not self.notes[0]:
            return []
        return self._paragraphs[0]

    @property
    def title_line(self) -> str:
        """For the board below."""
        last, texts = self._last, _texts(self._last)
        if _is_comment(last):
            is_file_header = self._is_first and len(last) > 1 and not self.touches_below
            return "" if is_file_header or self.caption or not texts else texts[-1]
        if len(last) == 1 and not texts and not self._touches_above and not _has_usual_key(last[0]):
            return last[0]  # such as `Part one: the cellar`
        return texts[0] if len(texts) == 1 and (len(last) == 1 or self.heading) else ""


def notes_of(lines_between: list[list[str]]) -> list[Notes]:
    """For each board, from the lines before the first, between each two, and after the last."""
    last = len(lines_between) - 1
    gaps = [_Gap(lines, is_first=not n, is_last=n == last) for n, lines in enumerate(lines_between)]
    usual_game, notes, had_caption = _game(gaps[0].notes), [], False
    pars, solutions = (_stated(gaps, key, may_be_the_packs=False) for key in ("par", "solution"))
    for index, stated in enumerate(_stated(gaps, "title", may_be_the_packs=True)):
        above, below = gaps[index : index + 2]
        title, caption = stated or ("" if had_caption else above.title_line), below.caption
        if _is_comment(caption):
            # The line above the first board may name the pack, if captions name its levels.
            takes_caption = not title or (index == 0 and last > 1 and not stated and not above.touches_below)
        else:
            takes_caption = not title and len(caption) == 1 and (index == 0 or had_caption)
        if had_caption := takes_caption and bool(_texts(caption)):
            title = _texts(caption)[0]
        game = _game(below.notes) or _game(above.heading) or usual_game
        saved = (*filter(None, [solutions[index]]), *below.solutions)
        notes.append(Notes(title, game, pars[index] or None, saved))
    return notes


def _stated(gaps: list[_Gap], key: str, *, may_be_the_packs: bool) -> list[str]:
    """A heading is in the notes of the board above, unless the board below has no other such field."""
    values, uses_heading = list[str](), list[bool]()
    for above, below in zip(gaps[-2::-1], gaps[:0:-1], strict=True):
        lends_heading = bool(uses_heading) and uses_heading[-1]
        lines = below.notes if may_be_the_packs else below.lines
        own = _field([line for line in lines if not (lends_heading and line in below.heading)], key)
        values.append(own or _field(above.heading, key))
        uses_heading.append(bool(values[-1]) and not own)
    if may_be_the_packs and uses_heading[-2:] == [False, True]:
        values[-1] = ""  # only the first board has such a heading
    return values[::-1]


def _solutions(lines: list[str], moves: list[int]) -> Iterator[str]:
    """Each run of saved moves, unless its title says that it is only a game in progress."""
    for _, run in groupby(enumerate(moves), lambda each: each[1] - each[0]):
        indexes = [index for _, index in run]
        if not (indexes[0] and _UNFINISHED.search(lines[indexes[0] - 1])):
            yield "".join(lines[index] for index in indexes)


def comment_blocks(lines: list[str]) -> Iterator[range]:
    """From a `Comment:` to its `Comment-End:`. One that is not ended before the next title is one line."""
    opening = None
    for index, line in enumerate(lines):
        key = field[1].lower() if (field := FIELD.match(line)) else None
        if _COMMENT_END.fullmatch(line) and opening is not None:
            yield range(opening, index + 1)
        if key in ("comment", "title") or _COMMENT_END.fullmatch(line):
            opening = index if key == "comment" else None


def _saved_moves(lines: list[str], is_last: bool) -> list[int]:
    """Their indexes. A word like `Lulu`, alone above a board, is a title."""
    is_title = not is_last and bool(lines) and not any(lines[-2:-1])
    return [index for index, line in enumerate(lines[: len(lines) - is_title]) if _MOVES.fullmatch(line)]


def _is_comment(paragraph: list[str]) -> bool:
    return bool(paragraph) and paragraph[0].startswith(_COMMENT_MARKS)


def _texts(lines: list[str]) -> list[str]:
    """Less comment marks and quotes, and without fields such as `Author:`."""
    texts = (line.lstrip(";/").strip() for line in lines)
    unquoted = (text[1:-1] if text[:1] == text[-1:] == "'" else text for text in texts)
    return [text for text in unquoted if text and not _is_field(text)]


def _is_field(text: str) -> bool:
    if _GAME.fullmatch(text):
        return True
    found = FIELD.match(text)
    return found is not None and not re.search("[0-9]", found[1])  # `Level 3: the cellar` is a title


def _has_usual_key(line: str) -> bool:
    return bool(_USUAL_KEY.fullmatch(line))


def _field(lines: list[str], key: str) -> str:
    fields = filter(None, (FIELD.match(line.lstrip("; \t")) for line in lines))
    return next((found[2].strip() for found in fields if found[1].strip().lower() == key), "")


def _game(lines: list[str]) -> str:
    return next((found[1] for found in map(_GAME.fullmatch, lines) if found), "")
