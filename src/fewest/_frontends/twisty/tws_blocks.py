"""The blocks of `.tws` and `.scr` files: for each set, a row of pieces and perhaps a row of twists."""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.errors import InputError, located, quoted
from ..word_lines import Line, number
from .pieces import Arrangement, PieceSet, SetLayout, Turn, TwistedPiece, check_permutation

_IGNORED = "?"


def body_of(header: Line, lines: Iterator[Line]) -> Iterator[Line]:
    """The lines after `header`, up to its `End`."""
    for line in lines:
        if line.words == ["End"]:
            return
        yield line
    raise InputError(f"this {header.words[0]} has no End", line=header.number)


def read_position(layout: SetLayout, body: Iterator[Line], first: int) -> Arrangement:
    """A position whose pieces count from `first` in the file. They count from 1 in the result."""
    position = {}
    for each, rows in _rows_by_set(layout, body).items():
        with located(line=rows[0].number):
            numbers = [number(word, "a piece", first) + 1 - first for word in rows[0].words]
        with located(line=rows[-1].number):
            position[each] = [
                TwistedPiece(piece, 0, 1)
                if word == _IGNORED
                else TwistedPiece(piece, _twist(each, word), each.twists)
                for piece, word in zip(numbers, _twist_words(rows), strict=True)
            ]
    return position


def read_turn(layout: SetLayout, body: Iterator[Line], first: int) -> Turn:
    """A `Move` counts from 1, with twists by source; a `MoveTransformation` from 0, by destination."""
    parts = {}
    for each, rows in _rows_by_set(layout, body).items():
        with located(line=rows[0].number):
            last = len(each.slots) - 1 + first
            sources = [number(word, "a slot", first, last) - first for word in rows[0].words]
            check_permutation(sources)
        with located(line=rows[-1].number):
            twists = [_twist(each, word) for word in _twist_words(rows)]
        parts[each] = sources, [twists[source] for source in sources] if first else twists
    return layout.turn(parts)


def _twist_words(rows: list[Line]) -> list[str]:
    return rows[1].words if len(rows) > 1 else ["0"] * len(rows[0].words)


def _twist(each: PieceSet, word: str) -> int:
    return number(word, "a twist", 0, each.twists - 1)


def _rows_by_set(layout: SetLayout, body: Iterator[Line]) -> dict[PieceSet, list[Line]]:
    """One or two rows of the right length for each set that the block names."""
    blocks: dict[PieceSet, list[Line]] = {}  # the line with the set's name, then its rows
    each = None
    for line in body:
        with located(line=line.number):
            if line.words[0][0] in "0123456789-?":
                if each is None:
                    raise InputError("expected the name of a set before these numbers")
                _check_row(each, line, len(blocks[each]))
                blocks[each].append(line)
                continue
            if len(line.words) > 1:
                raise InputError(f"expected the name of a set or End, found {quoted(' '.join(line.words))}")
            each = layout.named(line.words[0])
            if each in blocks:
                raise InputError(f"the set {quoted(each.name)} is given twice")
            blocks[each] = [line]
    for each, (name, *rows) in blocks.items():
        if not rows:
            raise InputError(f"the set {quoted(each.name)} has no row of pieces", line=name.number)
    return {each: block[1:] for each, block in blocks.items()}


def _check_row(each: PieceSet, row: Line, ordinal: int) -> None:
    name = quoted(each.name)
    if ordinal > 2:
        raise InputError(f"the set {name} already has its two rows, of pieces and of twists")
    if len(row.words) != len(each.slots):
        raise InputError(f"the row has {len(row.words)} numbers, but {name} has {len(each.slots)} slots")
