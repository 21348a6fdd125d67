"""A stronger heuristic for a level that needs one: the distances with all but two counted pieces taken away.

Where a move shifts a piece that was taken away, its *ghost* does the same without that piece. So each real
move is a move of every pair's relaxed state, at the same weight, and the greatest of their distances is
consistent. That takes exact masks, each of which finds one counted piece or none, and leaves as many.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from .arrays import U64
from .jit import i64, inline, short_loop, u64
from .level_board import Board, field_in, first_field
from .level_graph import clear, node_of
from .level_masks import copy_mask
from .level_moves import DEAD, LevelRules
from .level_space import Workspace, explore, search_back

MOST_PIECES = 10  # that are counted. Each pair of them is looked up for every state


class Pairs(NamedTuple):
    space: Workspace  # with masks, a graph and counts of its own
    rest: U64  # a state without its counted pieces
    fields: U64  # [piece] -> its field, in place
    words: U64  # [piece] -> the word that has it


@inline
def _split_word(
    rules: LevelRules, word: int, fields: int, count: int, board: Board, pairs: Pairs
) -> tuple[int, int]:
    """List its counted pieces after `count` others. Returns the word without them, and the new count."""
    rest = fields = u64(fields)
    while fields:
        site, later = first_field(rules.stencils, board, word, fields)
        is_counted = u64(pairs.space.journeys.is_counted[field_in(rules.stencils, board, site, fields)])
        pairs.fields[u64(count)], pairs.words[u64(count)] = fields ^ later, word
        rest, count, fields = rest ^ (fields ^ later) * is_counted, count + i64(is_counted), later
    return rest, count


@inline
def _split(rules: LevelRules, states: U64, first: int, board: Board, pairs: Pairs) -> int:
    """Of the state that begins at `states[first]`. Returns how many pieces are counted."""
    count = i64(0)
    for word in range(board.now[0].words):
        short_loop()
        pairs.rest[word], count = _split_word(rules, word, states[u64(first + word)], count, board, pairs)
    return count


@inline
def _node_of_pair(one: int, other: int, may_add: bool, pairs: Pairs) -> int:
    pairs.rest[pairs.words[one]] ^= pairs.fields[one]
    pairs.rest[pairs.words[other]] ^= pairs.fields[other]
    number = node_of(pairs.space.graph, pairs.rest, 0, pairs.space.board, may_add)
    pairs.rest[pairs.words[one]] ^= pairs.fields[one]
    pairs.rest[pairs.words[other]] ^= pairs.fields[other]
    return number


@inline
def _make_ghost(rules: LevelRules, mask: Any, ghost: Any, board: Board, pairs: Pairs) -> int:
    """Returns how many counted pieces the move finds; or 2, if it leaves another number."""
    word = i64(mask.word)
    before, found = _split_word(rules, word, mask.value, i64(0), board, pairs)
    next_before, found = _split_word(rules, word + 1, mask.next_value, found, board, pairs)
    after, left = _split_word(rules, word, mask.value ^ mask.flips, i64(0), board, pairs)
    next_after, left = _split_word(rules, word + 1, mask.next_value ^ mask.next_flips, left, board, pairs)
    copy_mask(mask, ghost)
    ghost.value, ghost.flips = before, before ^ after
    ghost.next_value, ghost.next_flips, ghost.distances = next_before, next_before ^ next_after, 0
    return found if found == left else 2


@inline
def _add_ghosts(rules: LevelRules, key: int, count: int, space: Workspace, pairs: Pairs) -> int:
    """Those of the masks under one key, unless they do nothing. The new count; or -1, which stays."""
    for index in range(space.masks.first[key], space.masks.first[key + 1] if count >= 0 else 0):
        ghost = pairs.space.masks.each[count]
        shifted = _make_ghost(rules, space.masks.each[index], ghost, space.board, pairs)
        if shifted > 1:
            return -1
        count += shifted and (ghost.flips | ghost.next_flips) != 0
    return count


@inline
def _relax_masks(rules: LevelRules, space: Workspace, pairs: Pairs) -> bool:
    """A ghost is listed beside its move; or under the outside, if that is under a counted piece."""
    masks, relaxed, is_counted = space.masks, pairs.space.masks, space.journeys.is_counted
    codes, count = len(is_counted), i64(0)
    outside = (len(space.board.cells) - 1) * codes
    for key in range(outside + 1):
        relaxed.first[key] = count
        for index in range(masks.first[key], masks.first[key + 1]):
            copy_mask(masks.each[index], relaxed.each[count])
            count += 1
        if key == outside or not is_counted[key % codes]:
            count = _add_ghosts(rules, key, count, space, pairs)
        for other in range(outside if key == outside else 0):
            if is_counted[other % codes]:
                count = _add_ghosts(rules, other, count, space, pairs)
        if count < 0:
            return False
    relaxed.first[outside + 1] = count
    return True


@inline
def tabulate_pairs(rules: LevelRules, space: Workspace, pairs: Pairs) -> bool:
    """For all that the first node reaches. False if the level is of another kind, or they are too many."""
    now, relaxed = space.board.now[0], pairs.space
    if not now.are_exact or not _relax_masks(rules, space, pairs):
        return False
    count = _split(rules, space.graph.states, 0, space.board, pairs)
    if not 2 < count <= MOST_PIECES:
        return False
    own = relaxed.board.now[0]
    own.words, own.are_exact, own.made = now.words, True, 0
    clear(relaxed.graph, relaxed.board)
    for one in range(count):
        for other in range(one):
            _node_of_pair(one, other, True, pairs)
    return explore(rules, True, DEAD, relaxed) and search_back(rules, relaxed)


@inline
def farthest_pair(rules: LevelRules, states: U64, first: int, pairs: Pairs) -> int:
    """Its distance, or DEAD. No piece of the state that begins at `states[first]` is dead by itself."""
    farthest = i64(0)
    for one in range(_split(rules, states, first, pairs.space.board, pairs)):
        for other in range(one):
            short_loop()
            farthest = max(
                farthest, pairs.space.graph.nodes[u64(_node_of_pair(one, other, False, pairs))].total
            )
    return min(farthest, DEAD)
