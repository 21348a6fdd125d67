"""A definition as an open game, which serves all its levels on one board."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache, partial

from ..._model.board import Board, ThinWalls
from ..._model.goal import exactly
from ..._model.guards import Guard, SymbolSet
from ..._model.levels import AllOf, Count, OpenAction, Opened, OpenGame, OpenLevel, Placed, Played
from ..._model.notation.move_names import MoveLetter, ends, label
from ..._model.notation.notation import Notation
from ..._model.notation.position import Position
from ..._model.notation.spelling import Spelling
from ..._model.places import OUTSIDE, Direction, Place
from ..._model.question import weight
from ..._model.rules import Rule
from ..._model.stencil import Effect, Stencil, Take, Test
from ..puzzle import Variant
from .conditions import Condition
from .definition import Definition, Stated
from .moves import Move, Rewriting
from .placement import Placement

MOST_SITES, MOST_SYMBOLS = 1024, 250
_GREATEST_WEIGHT = 1 << 38  # so that no sum in a kernel overflows


def can_be_opened(definition: Definition) -> bool:
    """Any site may hold any symbol, and positions are written as just their symbols."""
    spelling = definition.spelling
    is_small = spelling.board.sites <= MOST_SITES and len(spelling.alphabet.names) <= MOST_SYMBOLS
    is_free = all(domain >= spelling.alphabet.movable for domain in spelling.domains)
    return spelling.board.kind == "grid" and type(spelling.notation) is Notation and is_small and is_free


def opened(definition: Definition, goal: Stated, variant: Variant) -> Opened | None:
    """None if some move costs too much for it, or if a thin wall would put a pattern in two places."""
    spelling = definition.spelling
    opener, priced = _Opener(spelling), list(definition.priced_moves(variant))
    has_free_moves = any(cost == 0 for _, cost in priced)
    if any(weight(cost, has_free_moves) > _GREATEST_WEIGHT for _, cost in priced):
        return None
    actions = (action for move, cost in priced for action in opener.actions(move, cost))
    ground = spelling.alphabet.ground
    game = OpenGame(
        sites=spelling.board.sites,
        ground=ground,
        wall=spelling.alphabet.wall,
        actions=tuple(action for action in actions if variant.keeps(action.group, action.name)),
        goals=opener.any_of(goal),
        after=tuple(opener.placed(placement, placement.directions) for _, placement in definition.after),
        avoid=tuple(each for stated in definition.avoided(variant) for each in opener.any_of(stated)),
        has_free_moves=has_free_moves,
        columns=spelling.board.columns,
    )
    has_cycles = any(isinstance(move.body, Rule) and not move.body.guard for move in definition.moves)
    return None if opener.lacks_a_hub else Opened(game, spelling, not has_cycles)


class _Opener:
    def __init__(self, spelling: Spelling) -> None:
        self._board, self._ground = spelling.board, spelling.alphabet.ground
        self._everything = frozenset(range(len(spelling.alphabet.names)))
        self._test = cache(self._test_of)
        self.lacks_a_hub = False

    def actions(self, move: Move, cost: int) -> Iterator[OpenAction]:
        when = None if move.when is None else self._all_of(move.when)
        if not isinstance(move.body, Rewriting):
            yield OpenAction(move.body.name, move.group, cost, self._by_number(move.body), (), when)
            return
        body, placement = move.body, move.body.placement
        labels = lru_cache(1)(body.labels)
        for direction, like, place in body.placings(move.group, cost, self._board):
            action = OpenAction(like.name, move.group, cost, None, (), when, like.naming)
            if body.is_everywhere:
                yield action._replace(everywhere=self.placed(placement, (direction,)))
            elif place is not None:
                renamed = partial(_named_on, body, body.unplaced(move.group, cost, direction), labels)
                placed = self._placed(placement, placement.stencil_for(place), place)
                yield action._replace(placed=placed, renamed=renamed)
            else:
                for _, (line, first) in placement.rays(self._board, direction):
                    yield action._replace(placed=self._placed(placement, placement.stencil, line[first:]))

    def placed(self, placement: Placement, directions: tuple[Direction, ...]) -> tuple[Placed, ...]:
        """Each length of a run apart."""
        places = placement.every_place(self._board, None, directions)
        inside = (place for place in places if set(place) - {OUTSIDE})
        return tuple(self._placed(placement, placement.stencil_for(place), place) for place in inside)

    def _placed(self, placement: Placement, stencil: Stencil, place: Place) -> Placed:
        if self._board.thin_walls is None or placement.listed is not None:
            return Placed(stencil, place)
        hub, _ = stencil.overhang
        last_steady = stencil.runs.left if stencil.runs else len(stencil.tests)
        self.lacks_a_hub |= hub > min(last_steady, stencil.shortest - 1)
        return Placed(stencil, place, hub)

    def any_of(self, stated: Stated) -> tuple[AllOf, ...]:
        guards = [*map(exactly, stated.positions.states), *(each.guard for each in stated.positions.patterns)]
        positions = tuple(map(self._guarded, guards))
        return (
            *[(Count(positions, 1, len(positions)),)] * bool(positions),
            *map(self._all_of, stated.conditions),
        )

    def _all_of(self, condition: Condition) -> AllOf:
        counts = [Count(self._each_site(symbol), count, count) for symbol, count in condition.counts]
        somewhere = [self.placed(each, each.directions) for each in condition.some]
        nowhere = [self.placed(each, each.directions) for each in condition.none]
        return (
            *counts,
            *(Count(each, 1, len(each)) for each in somewhere),
            *(Count(each, 0, 0) for each in nowhere),
        )

    def _each_site(self, symbol: int) -> tuple[Placed, ...]:
        stencil = Stencil((self._test(frozenset([symbol])),), (None,))
        return tuple(Placed(stencil, (site,)) for site in range(self._board.sites))

    def _guarded(self, written: Guard) -> Placed:
        tests = tuple(self._test(symbols) for _, symbols in written)
        return Placed(Stencil(tests, (None,) * len(tests)), tuple(site for site, _ in written))

    def _by_number(self, rule: Rule) -> Placed:
        sites, guard = sorted(rule.touched_sites), dict(rule.guard)
        effects: dict[int, Effect] = {site: self._ground.piece_of[symbol] for site, symbol in rule.writes}
        effects |= {site: Take(sites.index(source), mapping) for site, source, mapping in rule.carries}
        tests = (self._test(self._ground.in_rules(guard.get(site, self._everything))) for site in sites)
        return Placed(Stencil(tuple(tests), tuple(map(effects.get, sites))), tuple(sites))

    def _test_of(self, written: SymbolSet) -> Test:
        return Test(tuple(self._ground.pieces(written, mark) for mark in range(len(self._ground.spellings))))


def _named_on(
    body: Rewriting, like: Rule, labels: Callable[[Board], Mapping[Place, str]], board: Board, place: Place
) -> Rule:
    return body.named_at(like, place, labels(board))


def with_thin_walls(of_board: Opened, thin_walls: ThinWalls | None) -> Opened:
    if not thin_walls:
        return of_board
    board = replace(of_board.spelling.board, thin_walls=thin_walls)
    return of_board._replace(spelling=replace(of_board.spelling, board=board))


class RuleLevel(OpenLevel):
    def __init__(self, of_board: Opened, symbols: bytes) -> None:
        self._opened, self.game, self.symbols = of_board, of_board.game, symbols
        self.thin_walls = of_board.spelling.board.thin_walls

    @property
    def terrain(self) -> Hashable | None:
        if not self.game.is_plain:
            return None
        return self.game, self.symbols.translate(self.game.terrain_of), self.thin_walls

    def names(self, played: Played) -> list[str]:
        names: list[str] = []
        for step, (number, run, has_namesake) in enumerate(played.moves):
            action = self._action(number)
            if action.naming is not None and action.naming.is_letter and not has_namesake:
                names.append(MoveLetter(action.name))
            else:
                names.append(self._placed_name(action, run, played.positions, step * self.game.sites))
        return names

    def positions(self, played: Played) -> Iterable[Position]:
        cells, sites = played.positions, self.game.sites
        return (self._opened.position(cells[first : first + sites]) for first in range(0, len(cells), sites))

    def _action(self, number: int) -> OpenAction:
        """As the level's thin walls leave it."""
        action = self.game.actions[number]
        if not self.thin_walls or action.placed is None:
            return action
        placed = action.placed.within(self.thin_walls)
        if action.renamed is None:
            return action._replace(placed=placed)
        like = action.renamed(self._opened.spelling.board, placed.sites)
        return action._replace(placed=placed, name=like.name, naming=like.naming)

    def _placed_name(self, action: OpenAction, run: int, positions: bytes, first: int) -> str:
        """As `placed_name` gives it. The position before the move begins at `positions[first]`."""
        if action.naming is None or action.placed is None:
            return action.name
        stencil = action.placed.stencil.stretched(run)
        if action.placed.stencil.runs is None and not action.naming.place:
            return action.name
        sites = action.placed.sites[: len(stencil.tests)]
        if action.naming.by_changes:
            held = [
                None if site == OUTSIDE else self.game.ground.piece_of[positions[first + site]]
                for site in sites
            ]
            made = (
                each.image(held[each.source] or 0) if isinstance(each, Take) else each
                for each in stencil.effects
            )
            sites = tuple(
                site for site, old, new in zip(sites, held, made, strict=True) if new not in (None, old)
            )
        return action.name + label(ends(sites), self._opened.spelling.board)
