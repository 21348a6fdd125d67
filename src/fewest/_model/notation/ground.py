"""Marks on the floor. They never change, so states hold only pieces, and a mark shows in the spelling."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ..guards import SymbolSet

BARE = 0  # the mark of a cell that has none


class Ground:
    """A *written* symbol stands for a piece, or the floor, on a mark. On bare ground that is itself."""

    def __init__(self, symbols: int, floor: int | None, marks: Mapping[int, Mapping[int, int]]) -> None:
        """`marks` gives, for each mark's own symbol, the spelling of each piece on it."""
        self.floor = floor
        marked = [{floor: mark, **spellings} for mark, spellings in marks.items() if floor is not None]
        self.piece_of, self.mark_of = list(range(symbols)), [BARE] * symbols  # by written symbol
        for mark, spellings in enumerate(marked, BARE + 1):
            for piece, written in spellings.items():
                self.piece_of[written], self.mark_of[written] = piece, mark
        #: [mark][piece] -> the written symbol. A piece that a mark lacks cannot enter it.
        self.spellings = [{piece: piece for piece in self.piece_of}, *marked]

    @property
    def has_marks(self) -> bool:
        return len(self.spellings) > 1

    def in_rules(self, symbols: Iterable[int]) -> SymbolSet:
        """The written symbols that these match in a rule, where a plain one is its piece on any ground."""
        named = frozenset(symbols)
        if not self.has_marks:
            return named
        return named | {written for written, piece in enumerate(self.piece_of) if piece in named}

    def pieces(self, written: SymbolSet, mark: int) -> SymbolSet:
        """What a cell with this mark holds, if it is written as one of these."""
        if not self.has_marks:
            return written
        return frozenset(self.piece_of[symbol] for symbol in written if self.mark_of[symbol] == mark)
