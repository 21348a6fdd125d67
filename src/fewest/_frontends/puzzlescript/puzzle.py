"""A PuzzleScript game as a puzzle: it opens levels, and poses them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from ..._model.design import Template
from ..._model.errors import InputError, located, unknown, warn
from ..._model.notation.position import Position
from ..._model.notation.text import read_text
from ..._model.pickling import Remembered
from ..._model.turn_question import TurnQuestion
from ..._model.turn_reduction import Reduced, reduced
from ..._model.turns import KEYS, OPENING, TurnGame, Values
from ..puzzle import Puzzle, Start, Variant
from .glyphs import Glyphs, TurnPosition
from .levels import pack_levels
from .pushing import twin_of
from .template import read_template


class TurnPuzzle(Puzzle):
    _has_levels = True

    def __init__(
        self, name: str, game: TurnGame, glyphs: Glyphs, objects: list[str], levels: list[Start]
    ) -> None:
        """`objects` has their names, by value."""
        self.name, self.symbols, self._own_levels = name, tuple(glyphs.stacks), levels
        self._game, self._glyphs, self._objects = game, glyphs, objects
        self._reduced = Remembered(partial(_reduced, game), 64)
        self._was_unsettled = False

    def _pose(self, start: Any, goal: Any, variant: Variant) -> TurnQuestion:
        # A turn is played in one place only, which is a kernel. So this front end alone calls on the engine.
        from ..._successors.turns import TurnPlayer

        variant.chosen_metric(())
        if goal is not None or variant.avoid:
            raise InputError(
                f"a PuzzleScript game takes no {'--avoid' if variant.avoid else '--goal'}; its rules say that"
            )
        start = self._only_level() if start is None else start
        with located(part="start"):
            state = self._glyphs.read(start)
        rules = self._reduced((variant, state.objects))
        state = replace(state, alike=rules.alike)
        player = TurnPlayer(rules.game, state, self._report_unsettled)
        is_new = rules.game.opens_with_rules and not isinstance(start, TurnPosition)
        opened = player.after(state, OPENING) if is_new else state
        return TurnQuestion(
            rules=rules,
            start=opened or state,
            player=player,
            notation=self._glyphs,
            on_unsettled=self._report_unsettled,
            twin_of=partial(twin_of, self._objects),
            typed_start=start,
            never_opens=opened is None,
        )

    def _only_level(self) -> Any:
        if len(self._own_levels) > 1:
            raise InputError(f"{self.name} has {len(self._own_levels)} levels; choose one with --level")
        return self._own_levels[0].position

    def _report_unsettled(self, line: int) -> None:
        if not self._was_unsettled:
            self._was_unsettled = True
            warn("this `again` keeps some turn from ever settling; such a turn is no move", line=line)

    def _levels_in(self, text: str, name: str, extra: str = "") -> list[Start]:
        return pack_levels(text, self._glyphs)

    def _template(self, text: str, place: Mapping[str, Any]) -> Template:
        return read_template(self._glyphs, text, place)

    def _level_of(self, template: Template, symbols: bytes) -> Position:
        cells, width = [self.symbols[symbol] for symbol in symbols], template.board.columns
        return self._glyphs.drawn([cells[first : first + width] for first in range(0, len(cells), width)])

    def _argument(self, text: str) -> Any:
        return read_text(text) if text.lower().endswith(".txt") else text

    def _avoided(self, position: Any) -> Hashable:
        return str(position)

    def _paints(self, drawing: Position) -> dict[str, str]:
        stacks = self._glyphs.stacks.items()
        return {glyph: "+".join(self._objects[value] for value in stack if value) for glyph, stack in stacks}

    def _blank(self) -> Any:
        return self._glyphs.picture(self._glyphs.read(self._own_levels[0].position))


def _reduced(game: TurnGame, asked: tuple[Variant, Values]) -> Reduced:
    variant, objects = asked
    return reduced(_as_asked(game, variant), objects)


def _as_asked(game: TurnGame, variant: Variant) -> TurnGame:
    """`--moves` and `--without` name keys; and `--without` also rules, by line, as `line 57` or `57`."""
    without = {word.lower().removeprefix("line").strip() for word in variant.without} - {""}
    keys, lines = [KEYS[key] for key in game.keys], {str(rule.line) for rule in game.rules}
    for word in sorted(without - lines - {*KEYS}):
        if word.isdecimal():
            raise InputError(f"--without: line {word} has no rule")
        raise unknown("key or line", word, keys)
    for word in (word for word in variant.moves or () if word not in KEYS):
        raise unknown("key", word, keys)
    kept = tuple(
        key for key in game.keys if KEYS[key] not in without and KEYS[key] in (variant.moves or KEYS)
    )
    return replace(game, keys=kept).with_rules(lambda rule: None if str(rule.line) in without else rule)
