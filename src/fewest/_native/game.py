"""The moves of a game: ground rules, rays and moves made everywhere, each followed by its consequences.

A state's moves come piece by piece. Their numbers sort in move order:

    number    | action | the length of its run |
                       '-----run_bits----------'
"""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple

import numpy as np

from .arrays import U32, Array, States, Words
from .cells import (
    Board,
    GroundRules,
    Index,
    Layout,
    atom_of,
    clear,
    gather,
    holds,
    list_changes,
    site_of,
    spread,
)
from .conditions import Conditions, Verdicts, judge
from .jit import i64, inline, kernel, short_loop, u64
from .rays import DONE, Rays, next_match
from .settling import (
    EVERYWHERE,
    UNSETTLED,
    Consequences,
    Journal,
    begin_move,
    list_claims,
    settle,
    undo,
    write,
)

GROUND, RAY, REPEATED = range(3)
FULL = -2
#: `which` is the ground rule, the ray's shape, or the consequence. `when` is a condition.
ACTION = np.dtype([("kind", "u4"), ("which", "u4"), ("line", "u4"), ("when", "u4")])


class GameMachine(NamedTuple):
    layout: Layout
    actions: Annotated[Array, ACTION, 1]
    anchored: Index  # each action is listed under the pieces on one of its sites, or else under the outside
    ground: GroundRules
    rays: Rays
    consequences: Consequences
    when: Conditions
    avoid: Conditions
    run_bits: int


class Scratch(NamedTuple):
    board: Board
    journal: Journal
    when: Verdicts
    avoid: Verdicts


class Output(NamedTuple):
    states: States
    parents: U32
    numbers: U32


@inline
def _is_settled(machine: GameMachine, scratch: Scratch) -> bool:
    """Only a start may not be."""
    for which in range(machine.consequences.after):
        if list_claims(
            machine.layout, machine.consequences, which, i64(EVERYWHERE), scratch.board, scratch.journal
        ):
            return False
    return True


@inline
def _is_forbidden(machine: GameMachine, pieces: int, scratch: Scratch) -> bool:
    """For the board in the middle of a move. Its pieces are those that stayed, and whatever was touched."""
    layout, board, journal, count = machine.layout, scratch.board, scratch.journal, u64(0)
    for index in range(pieces):
        short_loop()
        atom = board.order[count] = board.pieces[index]
        count += u64(journal.changed_at[site_of(layout, atom)] < journal.clock[0].move_began)
    for index in range(journal.clock[0].touched):
        short_loop()
        site = journal.touched[index]
        board.order[count + u64(index)] = atom_of(layout, site, board.cells[site])
    return judge(
        machine.avoid, board.order[: i64(count) + journal.clock[0].touched], board.cells, scratch.avoid
    )


@inline
def _play_out(
    machine: GameMachine, action: Any, changes: int, pieces: int, is_settled: bool, scratch: Scratch
) -> int:
    """Replace a move's own changes by all that follows from it. 0 if it is not legal; or UNSETTLED."""
    layout, all_, board, journal = machine.layout, machine.consequences, scratch.board, scratch.journal
    began = begin_move(journal)
    write(layout, board.changes, changes, board, journal)
    if action.kind == REPEATED:
        changes = settle(
            layout, all_, i64(action.which), i64(action.which) + 1, i64(EVERYWHERE), board, journal
        )
        if changes <= 0:
            return changes
    if (
        settle(layout, all_, i64(0), all_.after, began if is_settled else EVERYWHERE, board, journal)
        == UNSETTLED
    ):
        return UNSETTLED
    is_forbidden = machine.avoid.length > 0 and _is_forbidden(machine, pieces, scratch)
    changes = undo(layout, board, journal)
    return 0 if is_forbidden else changes


@inline
def _next_move(machine: GameMachine, action: Any, repeats: int, board: Board) -> tuple[int, int, int]:
    """As a ray's `next_match`. Other actions have one move at most."""
    layout, rays = machine.layout, machine.rays
    if action.kind == RAY:
        return next_match(layout, rays, rays.shapes[action.which], rays.lines[action.line :], repeats, board)
    if action.kind == GROUND and holds(machine.ground, u64(action.which), board.cells):
        return list_changes(layout, machine.ground, u64(action.which), board), 0, DONE
    return 0, 0, DONE


@inline
def _list_moves(
    machine: GameMachine, state: Words, pieces: int, scratch: Scratch, out: Output, count: int
) -> int:
    """Append the moves of the state on the board. Returns the new count, or FULL or UNSETTLED."""
    board, anchored = scratch.board, machine.anchored
    has_more_to_it = machine.consequences.after > 0 or machine.avoid.length > 0
    is_settled = _is_settled(machine, scratch)
    if machine.when.length:
        judge(machine.when, board.pieces[:pieces], board.cells, scratch.when)
    for piece in range(pieces):
        atom = u64(board.pieces[piece])
        for member in range(anchored.first[atom], anchored.first[atom + u64(1)]):
            number = u64(anchored.members[member])
            action = machine.actions[number]
            following = i64(0) if scratch.when.holding[action.when] else DONE
            while following != DONE:
                changes, repeats, following = _next_move(machine, action, following, board)
                if action.kind == REPEATED or (changes and has_more_to_it):
                    changes = _play_out(machine, action, changes, pieces, is_settled, scratch)
                if changes == UNSETTLED or count == len(out.states):
                    return UNSETTLED if changes == UNSETTLED else FULL
                if changes:
                    gather(machine.layout, state, board, changes, out.states[u64(count)])
                    out.numbers[u64(count)] = number << u64(machine.run_bits) | u64(repeats)
                    count += 1
    return count


@kernel
def expand(
    machine: GameMachine, states: States, first: int, scratch: Scratch, out: Output
) -> tuple[int, int]:
    """List the moves from `states[first:]` until `out` is full. Returns where it stopped, and how many.

    If a move from that state never settles, the count is UNSETTLED.
    """
    count = i64(0)
    for index in range(first, len(states)):
        state = states[u64(index)]
        pieces = spread(machine.layout, state, scratch.board)
        listed = _list_moves(machine, state, pieces, scratch, out, count)
        clear(machine.layout, scratch.board, pieces)
        if listed < 0:
            return index, count if listed == FULL else UNSETTLED
        for move in range(count, listed):
            short_loop()
            out.parents[u64(move)] = index
        count = listed
    return len(states), count
