"""Reading and writing the positions of one puzzle. What it reads is as written, marks and all."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any

from ..board import Board, ThinWalls
from ..errors import InputError, quoted
from ..goal import Goal, Pattern
from ..guards import Guard, State
from ..question import AnyOf
from ..rules import Domains
from .alphabet import NO_SYMBOL, ROW_END, Alphabet
from .drawing import Drawing, Style
from .legend import Legend
from .notation import Notation, SiteText
from .position import ANY, Position, as_text, position_on, split_words


@dataclass(frozen=True)
class Spelling:
    board: Board
    alphabet: Alphabet
    domains: Domains
    notation: Notation
    style: Style
    legend: Legend
    marks: tuple[int, ...] = ()  # by site, once a level has settled them; empty if the puzzle has none

    def show(self, state: State) -> Position:
        return self.position(self.notation.write(self.names(state)))

    def site_name(self, site: int) -> str:
        return self.notation._site_names[site] if self.notation._site_names else self.board.site_name(site)

    def follow(self, shown: Position, move: str, state: State) -> tuple[str, Position]:
        move, symbols = self.notation.follow(shown, move, self.names(state))
        return move, self.position(symbols)

    def position(self, shown: Sequence[str]) -> Position:
        board = self.board if self.shows_sites else Board("grid", len(shown), self.notation.columns or 0)
        return position_on(board, shown, self.notation.drawing, self.legend)

    def sketch(self, guard: Guard) -> Position | None:
        """With `?` where the guard leaves a choice. Its symbols are as written."""
        allowed = [*self.domains]
        for site, symbols in guard:
            allowed[site] = symbols
        named = {symbols: [self.alphabet.names[symbol] for symbol in symbols] for symbols in set(allowed)}
        cells = self.notation._sketch([named[symbols] for symbols in allowed])
        return None if cells is None else self.position(cells)

    @property
    def shows_sites(self) -> bool:
        """False where users see other cells than the sites, whose names then mean nothing to them."""
        return not self.notation.columns

    @property
    def shows_symbols(self) -> bool:
        """False where blocks are lettered as they are played, and the symbols are only their parts."""
        return self.shows_sites and self.notation.drawing != "blocks"

    @property
    def has_own_text(self) -> bool:
        """Whether positions are lettered blocks or facelets, not a symbol for each site."""
        return self.notation.drawing in ("blocks", "cube")

    @property
    def names_moves_as_played(self) -> bool:
        return type(self.notation).follow is not Notation.follow

    @property
    def writes_symbols(self) -> bool:
        """Whether a position is written as just its symbols, and a move as just its rule's name."""
        is_usual = type(self.notation).write is Notation.write and not self.names_moves_as_played
        is_bare = not self.alphabet.ground.has_marks and not self.style.has_thin_walls
        return is_usual and is_bare and self.shows_sites and not self.has_own_text

    def names(self, state: State) -> list[str]:
        names, spellings = self.alphabet.names, self.alphabet.ground.spellings
        if self.marks:
            return [names[spellings[mark][piece]] for mark, piece in zip(self.marks, state, strict=True)]
        return list(itemgetter(*state)(names)) if len(state) > 1 else [names[state[0]]]

    def state(self, position: Any) -> State:
        """Of a position of this level."""
        written = self.written(position)
        if self.style.has_thin_walls and self.thin_walls(position) not in (None, self.board.thin_walls):
            raise InputError("the position has other thin walls than this level")
        if not self.marks:
            return written
        ground = self.alphabet.ground
        for site, (symbol, mark) in enumerate(zip(written, self.marks, strict=True)):
            if ground.mark_of[symbol] != mark:
                raise InputError(f"site {self.board.site_name(site)} has other ground than in this level")
        return tuple(ground.piece_of[symbol] for symbol in written)

    def written(self, position: Any) -> State:
        read = self._state_or_pattern(position)
        if isinstance(read, Pattern):
            raise InputError("`?` belongs in goals; a start names the symbol on every site")
        return read

    def thin_walls(self, position: Any) -> ThinWalls | None:
        """None unless it is drawn with them."""
        drawing = self._drawing(as_text(position))
        return drawing and drawing.thin_walls

    def goal(self, positions: Sequence[Any]) -> Goal:
        read = [self._state_or_pattern(position) for position in positions]
        return Goal(
            tuple(dict.fromkeys(each for each in read if not isinstance(each, Pattern))),
            tuple(each for each in read if isinstance(each, Pattern)),
        )

    def several(self, given: Any) -> list[Any]:
        """The positions in `given`, which is one position or a list of them."""
        if isinstance(given, AnyOf):
            return list(given.positions)
        if isinstance(given, str | Position | Mapping) or not hasattr(given, "__iter__"):
            return [given]
        items = list(given)
        if not items or any(isinstance(item, Position | Mapping) or self._is_drawing(item) for item in items):
            return items
        if self.board.sites == 1:
            return [[item] for item in items]
        try:
            self._entries(self.notation.read(as_text(items)))
        except InputError:
            return [items] if all(str(item) in self.alphabet.numbers for item in items) else items
        return [items]

    def _is_drawing(self, item: object) -> bool:
        return self.style.is_drawn and isinstance(item, str) and "\n" in item.strip()

    def _entries(self, read: str | Sequence[SiteText]) -> Sequence[SiteText]:
        entries = self.alphabet.split(read) if isinstance(read, str) else read
        if len(entries) != self.board.sites:
            for entry in entries:
                self._allowed(entry)  # a mistyped symbol explains a wrong length best
            raise InputError(
                f"the position has {len(entries)} symbols, but the board has {self.board.sites} sites"
            )
        if self.board.columns and isinstance(read, str) and ("/" in read or "\n" in read or "]" in read):
            self._check_rows([len(row) for row in self.alphabet.split_rows(read)])
        return entries

    def _check_rows(self, widths: list[int]) -> None:
        """A line may hold several rows, but rows that contradict the grid are a mistake."""
        columns = self.board.columns
        rows = self.board.sites // columns
        is_turned = rows != columns > 1 and widths == [rows] * columns
        if max(widths) > 1 and (is_turned or any(width % columns for width in widths)):
            number, width = next((n, width) for n, width in enumerate(widths, 1) if width != columns)
            raise InputError(f"row {number} has {width} symbols, but the grid has {rows} rows of {columns}")

    def _state_or_pattern(self, position: Any) -> State | Pattern:
        text = self._without_size(as_text(position))
        if self.style.is_drawn and (drawing := self._drawing(text)):
            text = Drawing(drawing.rows, None).text
        read = self.notation.read(text)
        clean = self.clean_symbols(read) if isinstance(read, str) else b""
        state = tuple(clean) or self._numbered(self._entries(read))
        if isinstance(state, Pattern):
            return state
        for site in self._restricted_sites:
            if (symbol := state[site]) not in self.domains[site]:
                name = self.alphabet.names[symbol]
                raise InputError(f"site {self.site_name(site)} cannot hold {quoted(name)}")
        return state

    def _without_size(self, text: str) -> str:
        """Courses and contests give a board's size on a line above it."""
        top, _, rest = text.strip().partition("\n")
        if not rest or self.has_own_text:
            return text
        columns = self.board.columns or self.board.sites
        rows = self.board.sites // columns
        sizes = [[rows, columns], [columns]] if rows in (1, columns) else [[rows, columns]]
        is_size = split_words(top) in ([str(side) for side in size] for size in sizes)
        return rest if is_size and len(self.alphabet.split(rest)) == self.board.sites else text

    def _drawing(self, text: str) -> Drawing | None:
        return self.style.drawing_in(text, (*self.alphabet.names, ANY), self.board.columns)

    def clean_symbols(self, text: str) -> bytes:
        """A quick reading of one-character symbols, spaces, and `/` between rows. Empty for other text."""
        if self.alphabet.numbering is None or not text.isascii():
            return b""
        symbols = text.encode().translate(self.alphabet.numbering, b" ")
        if ROW_END in symbols:
            rows = symbols.split(bytes([ROW_END]))
            symbols = b"".join(rows) if set(map(len, rows)) == {self.board.columns} else b""
        return symbols if len(symbols) == self.board.sites and NO_SYMBOL not in symbols else b""

    def _numbered(self, entries: Sequence[SiteText]) -> State | Pattern:
        try:
            return tuple(map(self.alphabet.numbers.__getitem__, entries))  # type: ignore[arg-type]
        except (KeyError, TypeError):
            tests = [
                (site, allowed) for site, entry in enumerate(entries) if (allowed := self._allowed(entry))
            ]
        if len(tests) < len(entries) or any(len(allowed) > 1 for _, allowed in tests):
            return Pattern(tuple(tests))
        return tuple(min(allowed) for _, allowed in tests)

    def _allowed(self, entry: SiteText) -> frozenset[int] | None:
        if entry == ANY:
            return None
        if not entry:
            raise InputError("no symbol fits one of the position's sites")
        return frozenset(map(self.alphabet.number, [entry] if isinstance(entry, str) else entry))

    @cached_property
    def _restricted_sites(self) -> list[int]:
        return [site for site, domain in enumerate(self.domains) if domain is not self.alphabet.movable]
