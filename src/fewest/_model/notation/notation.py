"""Notation: how a puzzle's positions and moves are written. Search never sees it."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from .position import split_words

SiteText = str | Collection[str]


class Notation:
    """Override what differs from the usual notation, which is one symbol for each site."""

    #: "blocks" joins neighbouring cells of one letter in pictures; "cube" draws facelets in URFDLB order.
    drawing: str | None = None
    #: Set this where `write` gives the cells of a grid that are not the puzzle's sites.
    columns: int | None = None
    _site_names: Sequence[str] = ()  # for messages, where a site's number would mean nothing

    def read(self, text: str) -> str | Sequence[SiteText]:
        """Translate a position into the usual notation, or into an entry for each site.

        In a goal an entry may be `?`, or a collection of symbols of which any will do.
        """
        return text

    def write(self, symbols: Sequence[str]) -> Sequence[str]:
        """What to show for the position whose sites hold these symbols."""
        return symbols

    def follow(self, shown: Sequence[str], move: str, symbols: Sequence[str]) -> tuple[str, Sequence[str]]:
        """The name to show for a move made from `shown`, and what to show for the `symbols` it leads to."""
        return move, self.write(symbols)

    def read_moves(self, text: str) -> list[str]:
        """The names in a sequence of moves."""
        return split_words(text, keep="'/")

    def _goal_beside(self, goal: str, start: str | None) -> str:
        """A goal's text, where its meaning depends on its being the goal, or on the start."""
        return goal

    def _scrambled(self, symbols: Sequence[str], moves: str) -> str | None:
        """The text of what moves make of these symbols. None leaves that to a replay of the rules."""
        return None
