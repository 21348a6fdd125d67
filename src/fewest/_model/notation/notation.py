"""Notation: how a puzzle's positions and moves are written. Search never sees it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType

from .position import ANY, split_words

SiteText = str | Collection[str]


class Notation:
    """How positions and moves are written. Override what differs from one symbol for each site.

    Example:
        >>> class Capitals(fewest.Notation):
        ...     def read(self, text):
        ...         return text.lower()
        ...     def write(self, symbols):
        ...         return [symbol.upper() for symbol in symbols]
        >>> builder = fewest.Builder("Ring", symbols="abc", sites=3)
        >>> builder.cycles("turn", [[1, 2, 3]])
        >>> fewest.solve(builder.build(goal="ABC", notation=Capitals()), "BCA").path
        [Position('B C A'), Position('A B C')]
    """

    #: For pictures. "blocks" joins neighbouring cells of one letter; "cube" draws facelets in URFDLB order;
    #: "stack" piles up numbers, the first on top; "pegs" has a disc for each site, on the peg that it names.
    drawing: str | None = None
    #: Set this where `write` gives the cells of a grid that are not the puzzle's sites.
    columns: int | None = None
    _site_names: Sequence[str] = ()  # for messages, where a site's number would mean nothing
    _sets: Sequence[tuple[str, int]] = ()  # in pictures, the name and the size of each row of sites
    _roles: Mapping[str, str] = MappingProxyType({})  # in pictures, of what `write` gives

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

    def _metric_in(self, start: str) -> str | None:
        """The metric that a start's text asks for."""
        return None

    def _goal_beside(self, goal: str, start: str | None) -> str:
        """A goal's text, where its meaning depends on its being the goal, or on the start."""
        return goal

    def _scrambled(self, symbols: Sequence[str], moves: str) -> str | None:
        """The text of what moves make of these symbols. None leaves that to a replay of the rules."""
        return None

    def _sketch(self, allowed: Sequence[Collection[str]]) -> Sequence[str] | None:
        """What `write` would give, with `?` where these choices of symbols leave it open. None if unknown."""
        if type(self).write is not Notation.write:
            return None
        return [min(symbols) if len(symbols) == 1 else ANY for symbols in allowed]

    def _passing(self, shown: Sequence[str], move: str) -> Sequence[Sequence[str]]:
        """What to show on the way from `shown`, for a move as `follow` names it."""
        return ()

    def _colours_as_typed(self, start: str) -> Mapping[str, str]:
        """For what `write` gives, the user's own word, where reading the start renamed it."""
        return {}
