"""An open game as the arrays that `_native/level_board.py` and `_native/level_moves.py` read."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate

import numpy as np

from .._model.board import ThinWalls
from .._model.checkpoints import with_checks
from .._model.levels import OpenGame, Placed
from .._model.places import OUTSIDE
from .._model.question import weight
from .._model.stencil import Effect, Stencil, Take, Test
from .._native import level_board as board
from .._native.level_moves import ACTION, CLAUSE, LevelRules

_NOTHING = Placed(Stencil((), ()), ())


class Codes:
    """The floor's is 0, and the wall's the last, so that a field needs no room for it."""

    def __init__(self, game: OpenGame) -> None:
        ground = self.ground = game.ground
        pieces = [piece for piece in ground.spellings[0] if piece != game.wall]
        self.pieces = [*sorted(pieces, key=lambda piece: piece != ground.floor), game.wall]
        self.of_piece = {piece: code for code, piece in enumerate(self.pieces)}
        self.outside = len(ground.piece_of)  # the symbol
        self.of_symbol = [*map(self.of_piece.__getitem__, ground.piece_of), 0]
        self.spelled = np.full((self.outside + 1, len(self.pieces)), board.NO_SYMBOL, np.uint8)
        for symbol, mark in enumerate(ground.mark_of):
            for piece, written in ground.spellings[mark].items():
                if (piece == game.wall) == (symbol == game.wall):
                    self.spelled[symbol, self.of_piece[piece]] = written

    def taken_by(self, test: Test) -> list[bool]:
        """By symbol, and then the outside."""
        ground = self.ground
        taken = [
            piece in test.by_mark[mark] for piece, mark in zip(ground.piece_of, ground.mark_of, strict=True)
        ]
        return [*taken, test.takes_outside]

    def of_test(self, test: Test) -> list[int]:
        return sorted(map(self.of_piece.__getitem__, test.anywhere & self.of_piece.keys()))

    def made_by(self, effect: int | Take) -> list[int]:
        """By the symbol on its source, and then the outside."""
        pieces = self.ground.piece_of
        if not isinstance(effect, Take):
            return [self.of_piece[effect]] * (len(pieces) + 1)
        return [*(self.of_piece[pieces[effect.image(piece)]] for piece in pieces), 0]


def compile_open_game(game: OpenGame, codes: Codes) -> LevelRules:
    tables = _StencilTables(game, codes)
    whens = list(
        {id(action.when): action.when for action in game.actions if action.when is not None}.values()
    )
    repeated = [action.everywhere for action in game.actions if action.placed is None]
    for action in with_checks(game.actions):
        tables.add_anchored(board.MOVES, action.placed or _NOTHING)

    clauses, first_clause, first_condition = list[tuple[int, int, int]](), [0, 0], [0, 0]
    for which, conditions in (
        (board.GOALS, game.goals),
        (board.AVOIDED, game.avoid),
        (board.CONDITIONS, whens),
    ):
        for number, condition in enumerate(conditions, first_condition[-1]):
            for patterns, least, most in condition:
                for placed in with_checks(patterns):
                    tables.add_anchored(which, placed, owner=len(clauses))
                clauses.append((min(least, len(patterns) + 1), min(most, len(patterns)), number))
        first_clause.append(len(clauses))
        first_condition.append(first_condition[-1] + len(conditions))
    for number, consequence in enumerate([*game.after, *repeated]):
        for placed in with_checks(consequence):
            tables.add_watched(board.CONSEQUENCES + number, placed)

    condition_of = {id(when): number for number, when in enumerate([*whens, None], first_condition[-2])}
    names = {name: number for number, name in enumerate(dict.fromkeys(each.name for each in game.actions))}
    consequences = accumulate((action.placed is None for action in game.actions), initial=len(game.after))
    actions = [
        (
            weight(action.cost, game.has_free_moves),
            condition_of[id(action.when)],
            consequence if action.placed is None else -1,
            *tables.run_of((action.placed or _NOTHING).stencil),
            names[action.name],
            -1 if action.landing is None else action.landing,
        )
        for action, consequence in zip(game.actions, consequences, strict=False)
    ]
    return LevelRules(
        stencils=tables.compiled(lists=board.CONSEQUENCES + len(game.after) + len(repeated)),
        actions=np.array(actions, ACTION),
        clauses=np.array(clauses, CLAUSE),
        first_clause=np.array(first_clause, np.int64),
        first_condition=np.array(first_condition, np.int64),
        after=len(game.after),
    )


def thin_walls_by_site(thin_walls: ThinWalls | None, sites: int, columns: int) -> bytearray:
    by_site = bytearray(sites)
    for site, other in thin_walls or ():
        by_site[site] |= board.WALL_BELOW if other - site == columns else board.WALL_ON_RIGHT
    return by_site


class _StencilTables:
    def __init__(self, game: OpenGame, codes: Codes) -> None:
        self._codes, self._outside, self._columns = codes, game.sites, game.columns
        self._lines = list[tuple[int, int, int]]()
        self._placed, self._sites = list[tuple[int, ...]](), list[int]()
        self._links, self._listings = list[tuple[int, int, int]](), list[tuple[int, int, int, int]]()
        self._tables, self._table_at = [0], dict[Hashable, int]()  # no table is at 0, which stands for none
        self._spans: dict[Stencil, tuple[int, ...]] = {}
        self._anchors: dict[Stencil, tuple[int | None, list[int]]] = {}

    def add_anchored(self, which: int, placed: Placed, owner: int = 0) -> None:
        """Listed under the pieces on one of its sites, or else under the outside."""
        term, codes = self._anchor(placed.stencil)
        site = self._outside if term is None else placed.sites[term]
        self._listings += [(which, site, code, len(self._placed)) for code in codes]
        self._add(placed, owner)

    def add_watched(self, which: int, placed: Placed) -> None:
        """Listed under all that each of its sites may hold."""
        for site, test in zip(placed.sites, placed.stencil.tests, strict=True):
            codes = [] if site == OUTSIDE else self._codes.of_test(test)
            self._listings += [(which, site, code, len(self._placed)) for code in codes]
        self._add(placed, 0)

    def run_of(self, stencil: Stencil) -> tuple[int, int, int, int]:
        """Its test's table, the terms before it on each side, and the code that it writes."""
        if stencil.runs is None:
            return 0, 0, 0, -1
        left, right = stencil.runs
        table = self._table(self._codes.taken_by(stencil.tests[left]._replace(takes_outside=False)))
        written = stencil.effects[right]
        return table, left, right, self._codes.of_piece[written] if isinstance(written, int) else -1

    def compiled(self, lists: int) -> board.Stencils:
        codes, cells = len(self._codes.pieces), self._outside + 1
        which, sites, held, numbers = np.array(self._listings, np.int64).reshape(-1, 4).T
        keys = (which * cells + sites) * codes + held
        uncut = np.array([self._outside if site == OUTSIDE else site for site in self._sites], np.uint16)
        return board.Stencils(
            placed=np.array(self._placed, board.PLACED),
            links=np.array(self._links, board.LINK),
            sites=uncut,
            lines=np.array(self._lines, board.LINE),
            uncut_sites=uncut,
            tables=np.array(self._tables, np.uint8),
            code_of=np.array(self._codes.of_symbol, np.uint8),
            spelled=self._codes.spelled,
            first_listed=np.cumsum(
                np.bincount(keys + 1, minlength=lists * cells * codes + 1), dtype=np.uint32
            ),
            listed=numbers[np.argsort(keys, kind="stable")].astype(np.uint32),
            bits=max(1, (codes - 2).bit_length()),
            columns=self._columns,
        )

    def _add(self, placed: Placed, owner: int) -> None:
        first = len(self._sites)
        self._placed.append((first, *self._span(placed.stencil), owner))
        if placed.hub is not None and placed.hub < len(placed.sites):
            self._lines.append((first, first + placed.hub, first + len(placed.sites)))
        self._sites += placed.sites
        if placed.stencil.runs is not None or not placed.sites:  # the terms may reach past the line's end
            self._sites += [OUTSIDE] * (len(placed.stencil.tests) + 1)

    def _anchor(self, stencil: Stencil) -> tuple[int | None, list[int]]:
        """A term before any run that takes only pieces, and the fewest; and their codes."""
        if stencil not in self._anchors:
            fixed = stencil.tests if stencil.runs is None else stencil.tests[: stencil.runs.left]
            no_pieces = {0, len(self._codes.pieces) - 1}
            choices: list[tuple[int | None, list[int]]] = [
                (term, codes)
                for term, test in enumerate(fixed)
                if no_pieces.isdisjoint(codes := self._codes.of_test(test)) and not test.takes_outside
            ]
            self._anchors[stencil] = min(choices, key=lambda choice: len(choice[1]), default=(None, [0]))
        return self._anchors[stencil]

    def _span(self, stencil: Stencil) -> tuple[int, ...]:
        """Where its tests, its ties and its effects begin among the links, and where those stop."""
        if stencil not in self._spans:
            fixed, (anchor, _) = stencil.stretched(0), self._anchor(stencil)
            # The anchor is all but sure to pass, so it goes last.
            terms = sorted(range(len(fixed.tests)), key=lambda term: term == anchor)
            tests = [(term, term, self._table(self._codes.taken_by(fixed.tests[term]))) for term in terms]
            parts = tests, self._linked([test.tie for test in fixed.tests]), self._linked(fixed.effects)
            self._spans[stencil] = tuple(accumulate(map(len, parts), initial=len(self._links)))
            self._links += [link for part in parts for link in part]
        return self._spans[stencil]

    def _linked(self, effects: Sequence[Effect]) -> list[tuple[int, int, int]]:
        return [
            (term, effect.source if isinstance(effect, Take) else 0, self._table(self._codes.made_by(effect)))
            for term, effect in enumerate(effects)
            if effect is not None
        ]

    def _table(self, entries: Iterable[int]) -> int:
        if (key := tuple(entries)) not in self._table_at:
            self._table_at[key] = len(self._tables)
            self._tables += key
        return self._table_at[key]
