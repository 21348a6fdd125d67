"""A game's boards as text. A cell is its character in the legend, or else its objects joined by `+`."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Any

from ..._model.board import Board
from ..._model.errors import InputError, quoted, warn
from ..._model.limits import MAX_SITES, within_limit
from ..._model.notation.legend import Artwork, Legend
from ..._model.notation.position import Position, as_text, position_on
from ..._model.turn_question import TurnState
from ..._model.turns import EMPTY, Values
from .names import Names, share_a_layer

Stack = tuple[int, ...]  # a cell's object on each layer, or EMPTY
_ROW_BREAK = "/"


class TurnPosition(Position):
    """A board in the middle of play. It also knows what no text shows: the checkpoint, and a win."""

    _state: TurnState


class Glyphs:
    def __init__(
        self, names: Names, artwork: Artwork, typed: dict[str, str], goal: str, keeps_checkpoint: bool
    ) -> None:
        """`typed` has each character of the legend in the case that it was typed in."""
        self._names, self.goal, self._keeps_checkpoint = names, goal, keeps_checkpoint
        self._legend, self._name_of = Legend(artwork=artwork), ["", *names.value_of]
        self.stacks = {each: self._stack(names[glyph].objects) for glyph, each in typed.items()}
        self._glyph_of = {stack: each for each, stack in reversed(self.stacks.items()) if each != _ROW_BREAK}
        background = names["background"]
        if background.kind == "aggregate":
            raise InputError("the background cannot be defined with `and`", line=background.line)
        if len(names.layers_of("background")) > 1:
            warn("the background's objects are in several layers", line=background.line)
        self.ground = names.layer_of[background.objects[0]]  # the layer
        self._usual_ground = names.value_of[background.objects[0]]

    def drawn(self, rows: Sequence[Sequence[str]]) -> Position:
        """As in the engine, the first row sets the width, and a short row repeats its last cell."""
        if not rows or not all(rows):
            raise InputError("the position is empty" if not rows else "the position has an empty row")
        within_limit(len(rows) * (width := len(rows[0])), MAX_SITES, "cells")
        for symbol in dict.fromkeys(symbol for row in rows for symbol in row):
            self.stack_of(symbol)
        cells = (row[min(column, len(row) - 1)] for row in rows for column in range(width))
        return position_on(Board("grid", len(rows) * width, width), cells, "sprites", self._legend)

    def rows_in(self, text: str) -> list[Sequence[str]]:
        """Rows end at line ends, or else at slashes. Where a row has spaces, they part its cells."""
        lines = (
            text.strip().split("\n")
            if "\n" in text.strip()
            else text.strip().rstrip(_ROW_BREAK).split(_ROW_BREAK)
        )
        has_words = any(len(line.split()) > 1 for line in lines) or " /" in text
        return [line.split() if has_words else line.strip() for line in lines]

    def read(self, position: Any) -> TurnState:
        if isinstance(position, TurnPosition) and position._legend == self._legend:
            return position._state
        is_drawn = isinstance(position, Position) and position._drawing == "sprites"
        drawn = (
            position
            if is_drawn
            else self.drawn(self.rows_in(position if isinstance(position, str) else as_text(position)))
        )
        rows, columns = len(drawn._rows), drawn._width
        symbols = [symbol for column in range(columns) for symbol in drawn[column::columns]]
        stacks = {symbol: self.stack_of(symbol) for symbol in dict.fromkeys(symbols)}
        ground = self._ground_among([stack for symbol, stack in stacks.items() if len(symbol) == 1])
        stacks = {symbol: self._on(stack, stack[self.ground] or ground) for symbol, stack in stacks.items()}
        layers = zip(*map(stacks.__getitem__, symbols), strict=True)
        cells = b"".join(array("H", layer).tobytes() for layer in layers)
        return TurnState(cells * (1 + self._keeps_checkpoint), rows, columns)

    def show(self, state: TurnState) -> Position:
        stacks = self._stacks_in(state)
        distinct = list(dict.fromkeys(stacks))
        ground = self._ground_among([stack for stack in distinct if stack in self._glyph_of])
        symbols = {stack: self._symbol(stack, ground) for stack in distinct}
        position = self._laid_out(TurnPosition, [symbols[stack] for stack in stacks], state)
        vars(position)["_state"] = state
        return position

    def picture(self, state: TurnState) -> Position:
        stacks = self._stacks_in(state)
        symbols = {stack: self._spelled_out(stack) for stack in set(stacks)}
        return self._laid_out(Position, [symbols[stack] for stack in stacks], state)

    def stack_of(self, symbol: str) -> Stack:
        words = [symbol.lower()] if len(symbol) == 1 else symbol.lower().split("+")
        for word in words:
            if word not in self._names.meanings:
                raise InputError(f"{quoted(word if len(symbol) > 1 else symbol)} is not in the legend")
            if self._names[word].kind == "property":
                raise InputError(f"{quoted(word)} is defined with `or`, so a level cannot hold it")
        return self._stack([each for word in words for each in self._names[word].objects])

    def objects_over_ground(self, symbol: str) -> Values:
        """Without the usual background."""
        return frozenset(self.stack_of(symbol)) - {EMPTY, self._usual_ground}

    def _stack(self, objects: Sequence[str]) -> Stack:
        stack = [EMPTY] * len(self._names.layers)
        for name in dict.fromkeys(objects):
            if other := stack[self._names.layer_of[name]]:
                raise InputError(share_a_layer(self._name_of[other], name))
            stack[self._names.layer_of[name]] = self._names.value_of[name]
        return tuple(stack)

    def _ground_among(self, stacks: list[Stack]) -> int:
        """What cells get that have no background: that of the first character that has one."""
        return next(filter(None, (stack[self.ground] for stack in stacks)), self._usual_ground)

    def _on(self, stack: Stack, ground: int) -> Stack:
        return (*stack[: self.ground], ground, *stack[self.ground + 1 :])

    def _symbol(self, stack: Stack, ground: int) -> str:
        bare = self._on(stack, EMPTY) if stack[self.ground] == ground else stack
        glyph = self._glyph_of.get(stack) or self._glyph_of.get(bare)
        return glyph or self._spelled_out(bare) or self._name_of[ground]

    def _spelled_out(self, stack: Stack) -> str:
        return "+".join(self._name_of[value] for value in stack if value != EMPTY)

    def _stacks_in(self, state: TurnState) -> list[Stack]:
        sites, values = state.rows * state.columns, state.values
        layers = (values[layer * sites : (layer + 1) * sites] for layer in range(len(self._names.layers)))
        return list(zip(*layers, strict=True))

    def _laid_out(self, kind: type[Position], by_site: list[str], state: TurnState) -> Position:
        position = kind(symbol for row in range(state.rows) for symbol in by_site[row :: state.rows])
        position._board = Board("grid", len(by_site), state.columns)
        position._drawing, position._legend = "sprites", self._legend
        return position
