"""Exploring a level back from its goals, which meets only the states that can be solved.

An exact mask is undone by the same flips, from the value that it leaves. Two moves between the same states
may be counted as two paths here, which at worst passes over a unique level.
"""

from __future__ import annotations

from typing import Any

from .arrays import I64
from .jit import i64, inline, u64
from .level_board import Board, field_in, first_field
from .level_graph import GOAL, add_arrival, has_room, node_of, prefetch_slots
from .level_masks import Masks, copy_mask
from .level_moves import GAVE_UP, LevelRules
from .level_space import Workspace, moves_from


@inline
def _tally(rules: LevelRules, word: int, fields: int, change: int, key: int, tally: I64, board: Board) -> int:
    """Count the word's pieces in or out. Returns the key of one that is like this key's, or else this key."""
    while fields:
        site, rest = first_field(rules.stencils, board, word, fields)
        code = i64(field_in(rules.stencils, board, site, fields))
        tally[code] += change
        key, fields = i64(site) * len(tally) + code if code == key % len(tally) else key, rest
    return key


@inline
def _key_after(rules: LevelRules, mask: Any, key: int, tally: I64, board: Board) -> int:
    """To list its undoing under. -1 if it leaves other pieces than it finds."""
    word, gained, lost = i64(mask.word), i64(1), i64(-1)
    _tally(rules, word, u64(mask.value), lost, key, tally, board)
    _tally(rules, word + 1, u64(mask.next_value), lost, key, tally, board)
    key = _tally(rules, word, mask.value ^ mask.flips, gained, key, tally, board)
    key = _tally(rules, word + 1, mask.next_value ^ mask.next_flips, gained, key, tally, board)
    for code in range(len(tally)):
        key, tally[code] = -1 if tally[code] else key, 0
    return key


@inline
def reverse_masks(rules: LevelRules, space: Workspace, undoings: Masks, tally: I64) -> bool:
    """By a counting sort. False unless every move is exact and keeps the same pieces."""
    masks, keys, first = space.masks, len(space.masks.first) - 1, undoings.first
    if not space.board.now[0].are_exact:
        return False
    for key in range(keys + 1):
        first[key] = tally[key % len(tally)] = 0
    for key in range(keys):
        for index in range(masks.first[key], masks.first[key + 1]):
            after = _key_after(rules, masks.each[index], key, tally, space.board)
            if after < 0:
                return False
            undoings.matching[index] = after
            first[after] += 1
    for key in range(keys):
        first[key + 1] += first[key]
    for index in range(masks.first[keys]):
        first[undoings.matching[index]] -= 1
        undoing = undoings.each[first[undoings.matching[index]]]
        copy_mask(masks.each[index], undoing)
        undoing.value ^= undoing.flips
        undoing.next_value ^= undoing.next_flips
    return True


@inline
def explore_back(rules: LevelRules, most_moves: int, space: Workspace, undoings: Masks) -> bool:
    """From the graph's nodes, which are all the goals. False if the states are too many."""
    graph, board, moves, now, number = space.graph, space.board, space.moves, space.board.now[0], i64(0)
    backward, goals = Workspace(space.journeys, board, moves, undoings, graph), now.nodes
    while number < now.nodes:
        graph.nodes[number].flags = GOAL * (number < goals)
        count = moves_from(rules, number, True, backward)
        if count == GAVE_UP or now.made > most_moves or not has_room(graph, board, moves):
            return False
        prefetch_slots(graph, count, board, moves)
        for index in range(count):
            before = node_of(graph, moves.states, index * now.words, board, True)
            if before >= goals:  # play ends at a goal
                add_arrival(graph, before, number, moves.made[index].action, board)
        number += 1
    return True
