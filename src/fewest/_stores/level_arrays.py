"""The arrays that the kernels for small levels work on. They take memory only as far as they are used."""

from __future__ import annotations

import numpy as np

from .._encoding.journeys import compile_journeys
from .._encoding.open_game import Codes, compile_open_game
from .._model.levels import OpenGame
from .._model.question import COST_UNIT
from .._native import level_graph as graph
from .._native.arrays import Array
from .._native.level_board import CHANGE, NO_SYMBOL, NOW, Board
from .._native.level_masks import MASK, Masks
from .._native.level_moves import MOVE, LevelRules, Moves
from .._native.level_pairs import Pairs
from .._native.level_space import Workspace
from .._native.level_survey import Placings

_MOST_MOVES_OF_A_STATE = 2048
_ARRIVALS_PER_STATE, _SLOTS_PER_STATE = 4, 8
_STATES_PER_RELAXED_STATE = 4
_MOST_WEIGHT = 1 << 59


class CompiledGame:
    def __init__(self, game: OpenGame) -> None:
        codes = Codes(game)
        self.sites, self.codes, self.outside = game.sites, len(codes.pieces), codes.outside
        self.rules, self.journeys = compile_open_game(game, codes), compile_journeys(game, codes)
        self.columns, self.unit = game.columns, COST_UNIT if game.has_free_moves else 1
        self.words = 1 + game.sites // (64 // self.rules.stencils.bits)

    def bytes_per_state(self) -> int:
        node_and_arrivals = graph.NODE.itemsize + _ARRIVALS_PER_STATE * graph.ARRIVAL.itemsize
        return node_and_arrivals + 8 * (self.words + _SLOTS_PER_STATE // 2)

    def heaviest(self, cost: float) -> int:
        """The greatest weight of a path within that cost, however many of its moves are free."""
        return _MOST_WEIGHT if cost * self.unit >= _MOST_WEIGHT else (int(cost) + 1) * self.unit - 1


def own_rules(game: CompiledGame) -> LevelRules:
    """For one thread, whose levels cut the stencils' sites at their thin walls."""
    stencils = game.rules.stencils
    return game.rules._replace(stencils=stencils._replace(sites=stencils.sites.copy()))


def new_workspace(game: CompiledGame, most_states: int) -> Workspace:
    journeys = game.journeys._replace(each=game.journeys.each.copy())
    return Workspace(journeys, _board(game), _moves(game), _masks(game, 1), _graph(game, most_states))


def new_pairs(game: CompiledGame, space: Workspace, most_states: int) -> Pairs:
    relaxed = space._replace(
        board=space.board._replace(now=np.zeros(1, NOW)),
        masks=_masks(game, 2),
        graph=_graph(game, most_states // _STATES_PER_RELAXED_STATE),
    )
    fields, words = np.empty((2, game.sites + 1), np.uint64)
    return Pairs(relaxed, np.empty(game.words, np.uint64), fields, words)


def new_placings(game: CompiledGame) -> Placings:
    census, tally = np.empty((2, game.codes), np.int64)
    codes, sites = np.empty(game.sites, np.uint8), np.empty(game.sites, np.uint16)
    return Placings(codes, sites, census, tally, np.empty(game.words, np.uint64), _masks(game, 1))


def _states(game: CompiledGame, count: int) -> Array:
    """With a spare word, since a mask always reads two."""
    return np.empty(count * game.words + 1, np.uint64)


def _board(game: CompiledGame) -> Board:
    cells = game.sites + 1
    return Board(
        now=np.zeros(1, NOW),
        cells=np.full(cells, game.outside, np.uint8),
        state=_states(game, 1),
        bit_of=np.zeros(cells, np.uint16),
        site_at=np.zeros(64 * game.words, np.uint16),
        changes=np.empty(cells + 1, CHANGE),
        shares=np.zeros(cells * game.codes, np.int64),
    )


def _moves(game: CompiledGame) -> Moves:
    cells, rules = game.sites + 1, game.rules
    pieces, later_pieces, claims = np.empty((3, cells + 1), np.uint16)
    return Moves(
        made=np.empty(_MOST_MOVES_OF_A_STATE, MOVE),
        states=_states(game, _MOST_MOVES_OF_A_STATE),
        pieces=pieces,
        later_pieces=later_pieces,
        tallies=np.zeros(len(rules.clauses), np.uint32),
        holding=np.ones(rules.first_condition[-1] + 1, np.uint8),
        touched=np.empty(cells, CHANGE),
        touched_in=np.zeros(cells, np.int64),
        found=np.empty(len(rules.stencils.placed) + 1, np.uint32),
        claimed=np.full(cells, NO_SYMBOL, np.uint8),
        claims=claims,
    )


def _masks(game: CompiledGame, per_listing: int) -> Masks:
    cells, most = game.sites + 1, per_listing * len(game.rules.stencils.listed) + 1
    return Masks(
        each=np.empty(most, MASK),
        first=np.empty(cells * game.codes + 1, np.uint32),
        keys=np.empty(cells + 1, np.uint32),
        matching=np.empty(most, np.uint32),
    )


def _graph(game: CompiledGame, most_states: int) -> graph.Graph:
    nodes = most_states + _MOST_MOVES_OF_A_STATE + 1
    return graph.Graph(
        nodes=np.empty(nodes, graph.NODE),
        states=_states(game, nodes),
        slots=np.empty(_SLOTS_PER_STATE * nodes, np.uint64),
        arrivals=np.empty(_ARRIVALS_PER_STATE * nodes, graph.ARRIVAL),
        keys=np.empty(2 * _MOST_MOVES_OF_A_STATE, np.int64),
        tops=np.empty(2 * _MOST_MOVES_OF_A_STATE, np.uint32),
        order=np.empty(nodes + 1, np.uint32),
    )
