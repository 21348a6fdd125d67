"""The best start on one level's walls and marks: one search back from the goals values all of them at once.

Where moves can be undone, the states are those that reach a goal. Else they are those that some starts reach:
every placing of the pieces if those are few, or else the one that is given. Either way no move leads out of
them but to a dead end, so their distances are exact.
"""

from __future__ import annotations

from typing import NamedTuple

from .arrays import I64, U8, U16, U64, U8x2
from .jit import i64, inline, kernel, u64
from .level_backward import explore_back, reverse_masks
from .level_board import AVOIDED, GOALS, NO_SYMBOL, flip, lay_out, list_pieces, show
from .level_distances import summed_shares
from .level_graph import CLOSED, GOAL, MARKED, MOST_WAYS, NONE, clear, node_of
from .level_masks import Masks
from .level_moves import (
    DEAD,
    GAVE_UP,
    LevelRules,
    begin_move,
    has_conditions,
    is_among,
    pack_changes,
    settle,
    undo,
)
from .level_solve import OUTGROWN, SOLVED, UNREACHABLE
from .level_space import Workspace, explore, search_back, set_up

_SPREADER = 0x9E3779B1


class Wanted(NamedTuple):
    is_unique: int
    needs: U8x2  # [rule, action]: it belongs to that rule
    is_open: U8  # [site]: its piece may be moved
    thin_walls: U8  # [site]
    most_placings: int
    most_moves: int  # to make


class Aim(NamedTuple):
    least: int  # weights
    most: int
    salt: int  # which breaks ties


class Placings(NamedTuple):
    """Scratch."""

    codes: U8  # of the open pieces, in order
    sites: U16  # of each
    census: I64  # [code] -> how many of them have it
    tally: I64  # the same, for another state
    fixed: U64  # the state without them
    undoings: Masks


@inline
def _take_open_pieces(rules: LevelRules, wanted: Wanted, space: Workspace, placings: Placings) -> int:
    """List them, and return how many there are."""
    stencils, board, count = rules.stencils, space.board, 0
    for word in range(board.now[0].words):
        placings.fixed[word] = board.state[word]
    for code in range(1, len(placings.census)):
        placings.census[code] = 0
        for site in range(len(wanted.is_open)):
            symbol = board.cells[site]
            if _is_free(rules, site, wanted, space) and stencils.code_of[symbol] == code:
                placings.codes[count], count = code, count + 1
                placings.census[code] += 1
                flip(stencils, board, site, symbol, stencils.spelled[symbol, 0], placings.fixed, 0)
    return count


@inline
def _is_free(rules: LevelRules, site: int, wanted: Wanted, space: Workspace) -> bool:
    """Open, and no wall."""
    return wanted.is_open[site] and space.board.shares[site * rules.stencils.spelled.shape[1]] != DEAD


@inline
def _may_stand(
    rules: LevelRules, site: int, code: int, in_goal: bool, wanted: Wanted, space: Workspace
) -> bool:
    share = space.board.shares[site * rules.stencils.spelled.shape[1] + code]
    return wanted.is_open[site] and (share == 0 if in_goal else share != DEAD)


@inline
def _are_few(rules: LevelRules, in_goal: bool, wanted: Wanted, space: Workspace, placings: Placings) -> bool:
    ways = 1.0
    for code in range(1, len(placings.census)):
        sites = 0
        for site in range(len(wanted.is_open) if placings.census[code] else 0):
            sites += _may_stand(rules, site, code, in_goal, wanted, space)
        for taken in range(placings.census[code]):
            ways = ways * (sites - taken) / (taken + 1)
    return ways <= min(wanted.most_placings, len(space.graph.nodes) - 1)


@inline
def _add_start(rules: LevelRules, state: U64, may_settle: bool, space: Workspace) -> None:
    """The state; or, if consequences would change it, what it settles in, or nothing."""
    board, moves = space.board, space.moves
    if not rules.after and not has_conditions(rules, AVOIDED):
        node_of(space.graph, state, 0, board, True)
        return
    show(rules.stencils, state, 0, board)
    begin_move(board)
    rounds = settle(rules, i64(0), rules.after, False, board, moves)
    changes = undo(board, moves)
    if rounds == GAVE_UP or (rounds and not may_settle):
        return
    pack_changes(rules, changes, board, moves.states, 0)
    show(rules.stencils, moves.states, 0, board)
    if not is_among(rules, AVOIDED, board.state, 0, board, moves):
        node_of(space.graph, board.state, 0, board, True)


@inline
def _add_if_goal(rules: LevelRules, state: U64, space: Workspace) -> None:
    show(rules.stencils, state, 0, space.board)
    if is_among(rules, GOALS, space.board.state, 0, space.board, space.moves):
        node_of(space.graph, state, 0, space.board, True)


@inline
def _can_begin_at_goals(rules: LevelRules, wanted: Wanted, space: Workspace, placings: Placings) -> bool:
    """Whether every goal that a start can reach is itself a placing of the same pieces."""
    for site in range(len(wanted.is_open)):
        if not wanted.is_open[site] and rules.stencils.spelled[space.board.cells[site], 0] != NO_SYMBOL:
            return False
    are_few = _are_few(rules, True, wanted, space, placings)
    return are_few and reverse_masks(rules, space, placings.undoings, placings.tally)


@inline
def _toggle(rules: LevelRules, piece: int, space: Workspace, placings: Placings) -> None:
    bit = u64(space.board.bit_of[placings.sites[piece]])
    placings.fixed[bit >> u64(6)] ^= u64(placings.codes[piece]) << (bit & u64(63))


@inline
def _is_taken(site: int, piece: int, placings: Placings) -> bool:
    for earlier in range(piece):  # noqa: SIM110
        if placings.sites[earlier] == site:
            return True
    return False


@inline
def _add_every_placing(
    rules: LevelRules, count: int, in_goal: bool, wanted: Wanted, space: Workspace, placings: Placings
) -> None:
    """Like an odometer. Pieces that look alike stand in order."""
    piece, site = i64(0), i64(0)
    while piece >= 0:
        if piece == count and in_goal:
            _add_if_goal(rules, placings.fixed, space)
        elif piece == count:
            _add_start(rules, placings.fixed, False, space)
        elif site < len(wanted.is_open):
            if _may_stand(rules, site, placings.codes[piece], in_goal, wanted, space) and not _is_taken(
                site, piece, placings
            ):
                placings.sites[piece] = site
                _toggle(rules, piece, space, placings)
                piece += 1
                site = site if piece < count and placings.codes[piece] == placings.codes[piece - 1] else -1
            site += 1
            continue
        piece -= 1
        if piece >= 0:
            _toggle(rules, piece, space, placings)
            site = i64(placings.sites[piece]) + 1


@inline
def _rule_out_without(is_left_out: U8, space: Workspace) -> None:
    """Take the ways from each state that has a solution without these actions."""
    graph, count, taken = space.graph, 0, 0
    for number in range(space.board.now[0].nodes):
        node = graph.nodes[number]
        node.flags = node.flags | MARKED if node.flags & GOAL else node.flags & ~MARKED
        graph.order[count], count = number, count + (node.flags & GOAL > 0)
    while taken < count:
        node, taken = graph.nodes[graph.order[taken]], taken + 1
        node.ways, index = 0, node.arrival
        while index != NONE:
            arrival = graph.arrivals[index]
            parent, index = graph.nodes[arrival.parent], arrival.earlier
            if not is_left_out[arrival.action] and not parent.flags & MARKED:
                parent.flags |= MARKED
                graph.order[count], count = arrival.parent, count + 1


@inline
def _is_a_start(rules: LevelRules, number: int, wanted: Wanted, space: Workspace, placings: Placings) -> bool:
    """Whether it has the same open pieces, and the same on all other sites. The cells then hold it."""
    stencils, board, pieces = rules.stencils, space.board, space.moves.pieces
    show(stencils, space.graph.states, number * board.now[0].words, board)
    for word in range(board.now[0].words):
        space.moves.states[word] = board.state[word]
    for code in range(len(placings.census)):
        placings.tally[code] = 0
    for piece in range(1, list_pieces(stencils, board.state, 0, board, pieces)):
        site, symbol = pieces[piece], board.cells[pieces[piece]]
        if wanted.is_open[site]:
            placings.tally[stencils.code_of[symbol]] += 1
            flip(stencils, board, site, symbol, stencils.spelled[symbol, 0], space.moves.states, 0)
    is_alike = True
    for code in range(1, len(placings.census)):
        is_alike &= placings.tally[code] == placings.census[code]
    for word in range(board.now[0].words):
        is_alike &= space.moves.states[word] == placings.fixed[word]
    return is_alike


@inline
def _best_start(
    rules: LevelRules, wanted: Wanted, aim: Aim, space: Workspace, placings: Placings
) -> tuple[int, bool]:
    """The nearest to the wanted distances, if possible among those that are as wanted otherwise."""
    best, best_key = i64(NONE), (False, -i64(MOST_WAYS), i64(0))
    for number in range(space.board.now[0].nodes):
        node = space.graph.nodes[number]
        if node.flags & CLOSED:
            suits = node.ways == 1 if wanted.is_unique else node.ways > 0
            miss = max(aim.least - node.total, node.total - aim.most, 0)
            key = suits, -miss, ((number + aim.salt) * _SPREADER) & NONE
            if key > best_key and _is_a_start(rules, number, wanted, space, placings):
                best, best_key = number, key
    return best, best_key[0]


@kernel
def survey(
    rules: LevelRules, wanted: Wanted, aim: Aim, symbols: U8, space: Workspace, placings: Placings
) -> tuple[int, int, int, int]:
    """Put the best start into `symbols`; or, if the states are too many, the given one, settled.

    Returns the status, the weight, whether it is as wanted otherwise, and whether every placing was tried.
    """
    graph, board = space.graph, space.board
    set_up(rules, symbols, wanted.thin_walls, space)
    count = _take_open_pieces(rules, wanted, space, placings)
    in_goal = _can_begin_at_goals(rules, wanted, space, placings)
    are_few = in_goal or _are_few(rules, False, wanted, space, placings)
    if not are_few and summed_shares(rules, board.state, 0, board) != DEAD:
        _add_start(rules, board.state, True, space)
    if are_few:
        _add_every_placing(rules, count, in_goal, wanted, space, placings)
    if in_goal:
        is_whole = explore_back(rules, wanted.most_moves, space, placings.undoings)
    else:
        is_whole = explore(rules, False, wanted.most_moves, space)

    if is_whole and search_back(rules, space):
        for rule in range(len(wanted.needs)):
            _rule_out_without(wanted.needs[rule], space)
        status, (best, suits) = SOLVED, _best_start(rules, wanted, aim, space, placings)
    else:
        lay_out(rules.stencils, symbols, board)
        clear(graph, board)
        _add_start(rules, board.state, True, space)
        status, best, suits = OUTGROWN, i64(0) if board.now[0].nodes else i64(NONE), False
    if best == NONE or not _is_a_start(rules, best, wanted, space, placings):
        return UNREACHABLE, 0, 0, i64(are_few)
    for site in range(len(symbols)):
        symbols[site] = board.cells[site]
    return status, graph.nodes[best].total, i64(suits), i64(are_few and status == SOLVED)
