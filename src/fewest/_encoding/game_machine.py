"""A game as the arrays that `_native/game.py` reads."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from .._model.checkpoints import with_checks
from .._model.game import Game
from .._model.limits import MAX_ROUNDS
from .._model.places import OUTSIDE, Place
from .._model.rules import Rule
from .._model.stencil import Stencil, Take
from .._native import game as kernels
from .._native.arrays import Array
from .._native.cells import Board
from .._native.rays import LINK, RUN_BIT, SHAPE, Rays
from .._native.settling import CLOCK, Consequences, Journal
from .cells import Cells, SymbolTables, verdicts_for


def compile_game(game: Game, cells: Cells) -> kernels.GameMachine:
    rays, ground = _RayTables(game, cells), list[Rule]()
    conditions = list({id(action.when): action.when for action in game.actions if action.when}.values())
    condition_of = {id(when): number for number, when in enumerate([*conditions, None])}
    actions, listings = [], list[tuple[int, int]]()
    for number, (rule, when, ray, everywhere) in enumerate(with_checks(game.actions)):
        if ray is not None:
            kind, which = kernels.RAY, rays.shape(ray.stencil)
        elif everywhere is not None:
            kind, which = kernels.REPEATED, game.consequences.index(everywhere)
        else:
            kind, which = kernels.GROUND, len(ground)
            ground.append(rule)
        line = rays.line(ray.origin.line, ray.stencil) + ray.origin.first if ray else 0
        actions.append((kind, which, line, condition_of[id(when)]))
        anchors = cells.anchors(ray.head(game.surface) if ray else rule.guard)
        # Every state would try a ray that needs no piece, and most of those begin on a wall and never apply.
        is_idle = ray and anchors == [cells.outside] and not any(game.written_out(game.actions[number]))
        listings += [] if is_idle else [(atom, number) for atom in anchors]
    return kernels.GameMachine(
        layout=cells.layout,
        actions=np.array(actions, kernels.ACTION),
        anchored=cells.index(listings),
        ground=cells.ground_rules(ground),
        rays=rays.compiled(),
        consequences=_consequences(game, cells),
        when=cells.conditions(conditions),
        avoid=cells.any_of(game.avoid),
        run_bits=rays.longest.bit_length(),
    )


def scratch_for(machine: kernels.GameMachine, blank: Board) -> kernels.Scratch:
    all_ = machine.consequences
    touched, before, claimed, claims = np.empty((4, len(blank.cells)), np.uint32)
    changed_at, claimed_at = np.zeros((2, len(blank.cells)), np.int64)
    journal = Journal(
        clock=np.zeros(1, CLOCK),
        touched=touched,
        before=before,
        changed_at=changed_at,
        looked_at=np.zeros(len(all_.watchers.first) // all_.atoms, np.int64),
        found_at=np.zeros(len(all_.ground.rules), np.int64),
        found=np.empty(len(all_.ground.rules), np.uint32),
        claimed_at=claimed_at,
        claimed=claimed,
        claims=claims,
    )
    board = Board(*(array.copy() for array in blank))
    return kernels.Scratch(board, journal, verdicts_for(machine.when), verdicts_for(machine.avoid))


def _consequences(game: Game, cells: Cells) -> Consequences:
    rules = [(which, rule) for which, each in enumerate(game.consequences) for rule in each.rules]
    listings = [
        (which * cells.atoms + cells.atom(site, symbol), number)
        for number, (which, rule) in enumerate(rules)
        for site in rule.touched_sites
        for symbol in dict(rule.guard).get(site, game.domains[site])
    ]
    return Consequences(
        ground=cells.ground_rules(rule for _, rule in rules),
        watchers=cells.index(listings, len(game.consequences)),
        atoms=cells.atoms,
        sites=np.array(cells.changing, np.uint32),
        after=len(game.after),
        most_rounds=MAX_ROUNDS,
    )


class _RayTables:
    def __init__(self, game: Game, cells: Cells) -> None:
        self._game, self._cells, self._images = game, cells, SymbolTables(cells.symbols)
        self._shape_of, self._line_at = dict[Stencil, int](), dict[tuple[Place, int], int]()
        self._shapes, self._links = list[tuple[int, ...]](), list[tuple[int, int, int]]()
        self._lines, self._fits = list[int](), [np.zeros(0, np.uint64)]
        self.longest = 0

    def line(self, sites: Place, stencil: Stencil) -> int:
        """With enough of the outside after it for every term."""
        if (key := (sites, len(stencil.tests))) not in self._line_at:
            self._line_at[key], self.longest = len(self._lines), max(self.longest, len(sites))
            padded = sites + (OUTSIDE,) * len(stencil.tests)
            self._lines += [self._cells.outside_site if site == OUTSIDE else site for site in padded]
        return self._line_at[key]

    def shape(self, stencil: Stencil) -> int:
        if stencil not in self._shape_of:
            self._shape_of[stencil] = len(self._shapes)
            self._add_shape(stencil)
        return self._shape_of[stencil]

    def compiled(self) -> Rays:
        is_possible = np.zeros(self._cells.atoms, np.uint8)
        atoms = (self._cells.atom(site, s) for site, domain in enumerate(self._game.domains) for s in domain)
        is_possible[list(atoms) if self._shapes else []] = 1
        return Rays(
            shapes=np.array(self._shapes, SHAPE),
            lines=np.array(self._lines, np.uint32),
            fits=np.concatenate(self._fits),
            links=np.array(self._links, LINK),
            images=self._images.joined(np.uint32),
            is_possible=is_possible,
        )

    def _add_shape(self, stencil: Stencil) -> None:
        assert stencil.runs is not None
        fixed, (left, right) = stencil.stretched(0), stencil.runs
        written = stencil.effects[right]
        run_symbol = written if isinstance(written, int) else -1
        is_clear = stencil.tests[left].anywhere <= {run_symbol}

        first_tie = len(self._links)
        self._links += self._linked([test.tie for test in fixed.tests])
        first_effect = len(self._links)
        self._links += self._linked(fixed.effects)
        first_fit = sum(map(len, self._fits))
        self._fits.append(self._fit_table(stencil))
        spans = first_tie, first_effect, len(self._links)
        self._shapes.append((first_fit, len(fixed.tests), left, right, run_symbol, is_clear, *spans))

    def _linked(self, effects: Sequence[int | Take | None]) -> Iterator[tuple[int, int, int]]:
        for term, effect in enumerate(effects):
            if isinstance(effect, Take):
                yield term, effect.source, self._images.of_map(effect.mapping)
            elif effect is not None:
                yield term, term, self._images.of_constant(effect)

    def _fit_table(self, stencil: Stencil) -> Array:
        assert stencil.runs is not None
        fixed, run = stencil.stretched(0).tests, stencil.tests[stencil.runs.left]
        outside = len(run.by_mark)  # as if it were one more mark
        by_mark = np.full((outside + 1, 1 << self._cells.shift), 1 << len(fixed), np.uint64)
        for bit, test in [*enumerate(fixed), (RUN_BIT, run._replace(takes_outside=False))]:
            for mark, symbols in enumerate(test.by_mark):
                by_mark[mark, list(symbols)] |= np.uint64(1 << bit)
            by_mark[outside] |= np.uint64(test.takes_outside << bit)
        return by_mark[[*self._game.marks, outside, outside]].ravel()
