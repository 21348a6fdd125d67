"""The symbols of a puzzle file that does not list them: those in its positions, rules and conditions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ..._model.errors import InputError, quoted
from ..._model.notation.alphabet import checked_symbol, natural_order
from ..._model.notation.drawing import Style
from ..._model.notation.position import ANY, as_text, split_rows, split_words
from ..builder.conditions import patterns_in
from ..builder.rewrite import Rewrite
from ..builder.terms import RUN, looks_like_a_set, split_side


class SymbolFinder:
    """Give it the positions, then call `weigh`, and then give it the rules and conditions."""

    def __init__(self, sites: int | None, style: Style, implied: tuple[str, ...]) -> None:
        self._sites, self._style = sites, style
        self._found = set(implied)
        self._own = frozenset[str]()  # words that are symbols whatever they look like
        self._runs_together = style.is_drawn  # some position needs every symbol to be one character

    def symbols(self) -> list[str]:
        return sorted(self._found, key=natural_order)

    def add_positions(self, value: object) -> None:
        self._found.update(map(checked_symbol, set(self._symbols_in(value)) - {ANY}))

    def weigh(self, rules: list[Any]) -> None:
        """A word such as `on|off` is a symbol if a rule makes it, unless that looks like a set's slip."""
        self._own = frozenset(self._found)
        texts = [rule.split("->") for rule in rules if isinstance(rule, str) and rule.count("->") == 1]
        sides = [[set(split_side(side, self._own)) for side in text] for text in texts]
        read = set[str]().union(*(left for left, _ in sides))
        plain = self._found.union(*(left | right for left, right in sides))
        for left, right in () if self._runs_together else sides:
            for word in filter(looks_like_a_set, right - left - {"|", "!"}):
                if word in read or plain.isdisjoint(word.removeprefix("!").split("|")):
                    self._own |= {word}

    def add_rule(self, text: object) -> None:
        self._add(Rewrite.parse(text, self._own))

    def add_conditions(self, value: object) -> None:
        for condition in value if isinstance(value, list) else [value]:
            if isinstance(condition, Mapping):
                self.add_positions(condition)
                for text in patterns_in(condition, "some") + patterns_in(condition, "none"):
                    self._add(Rewrite.pattern(text, self._own))

    def _add(self, rewrite: Rewrite) -> None:
        if rewrite.counts_up:
            raise InputError("`+` means the next in `symbols`, so the file must list them")
        for name in rewrite.symbols:
            is_slip = self._runs_together and any(mark in name for mark in (RUN, "!", "\u2026"))
            if is_slip and name not in self._own:
                raise InputError(f"{quoted(name)} is no symbol; put spaces between terms, as in `a . ... !.`")
            self._found.add(checked_symbol(name))

    def _symbols_in(self, value: object) -> Iterator[str]:
        """The symbols in a position, a list of positions or a count."""
        if isinstance(value, dict):
            counts = value.get("count")
            yield from counts if isinstance(counts, dict) else ()
        elif isinstance(value, list) and value and all(isinstance(item, str | dict) for item in value):
            whole = len(value) == self._sites and all(_is_word(item) for item in value)
            one_position = whole and any(len(item) != self._sites for item in value)
            for item in [" ".join(value)] if one_position else value:
                yield from self._symbols_in(item)
        elif isinstance(value, list) and value and all(isinstance(item, list) for item in value):
            yield from split_words(as_text(value))
        elif isinstance(value, str | list):
            yield from self._guess_symbols(as_text(value))
        else:
            raise InputError(f"a position is text in quotes, not {quoted(value)}")

    def _guess_symbols(self, text: str) -> list[str]:
        """Words or characters: whichever comes nearer to filling the board."""
        if drawing := self._style.drawing_in(text, None):
            return list("".join(drawing.rows))
        keep = "" if "[" in text else "'\""
        words = split_words(text, keep)
        characters = list("".join(words))
        if self._sites is None:
            is_characters = all(len(row) == 1 for row in split_rows(text, keep))
        else:
            is_characters = abs(len(characters) - self._sites) < abs(len(words) - self._sites)
        self._runs_together |= is_characters and len(characters) > len(words)
        return characters if is_characters else words


def _is_word(item: object) -> bool:
    return isinstance(item, str) and len(split_words(item)) == 1
