"""Consequences: rules that apply at all their places at once, until none changes anything.

A place can only come to match, or to change something, when one of its cells changes. So each cell is stamped
with the time of its last change, and a consequence looks only around those that changed since it last looked.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import I64, U32, Array
from .cells import Board, GroundRules, Index, Layout, atom_of, holds, list_changes, site_of, symbol_of
from .jit import i64, inline, short_loop, u64

UNSETTLED = -1
EVERYWHERE = 0  # the time before all stamps
CLOCK = np.dtype([("now", "i8"), ("move_began", "i8"), ("touched", "i8")])


class Consequences(NamedTuple):
    ground: GroundRules
    watchers: Index  # [consequence * atoms + atom] -> the rules that may match with that atom in them
    atoms: int
    sites: U32  # those that can change
    after: int  # so many follow every move, and come first
    most_rounds: int


class Journal(NamedTuple):
    """What one move has done to the board so far."""

    clock: Annotated[Array, CLOCK, 1]  # just one
    touched: U32  # sites
    before: U32  # [site] -> its symbol before the move
    changed_at: I64  # [site]
    looked_at: I64  # [consequence]
    found_at: I64  # [rule]
    found: U32  # rules, in order
    claimed_at: I64  # [site]
    claimed: U32  # [site] -> atom
    claims: U32  # atoms


@inline
def _tick(journal: Journal) -> int:
    journal.clock[0].now += 1
    return journal.clock[0].now


@inline
def begin_move(journal: Journal) -> int:
    journal.clock[0].move_began, journal.clock[0].touched = _tick(journal), 0
    return journal.clock[0].move_began


@inline
def write(layout: Layout, atoms: U32, count: int, board: Board, journal: Journal) -> None:
    clock = journal.clock[0]
    for index in range(count):
        short_loop()
        site = site_of(layout, atoms[index])
        if journal.changed_at[site] < clock.move_began:
            journal.touched[u64(clock.touched)], journal.before[site] = site, board.cells[site]
            clock.touched += 1
        board.cells[site], journal.changed_at[site] = symbol_of(layout, atoms[index]), clock.now


@inline
def undo(layout: Layout, board: Board, journal: Journal) -> int:
    """Put the board back, with all that the move changed as its list of changes. Returns how many."""
    count = u64(0)
    for index in range(journal.clock[0].touched):
        short_loop()
        site = journal.touched[index]
        board.changes[count] = atom_of(layout, site, board.cells[site])
        count += u64(board.cells[site] != journal.before[site])
        board.cells[site] = journal.before[site]
    return i64(count)


@inline
def _sort_in(found: U32, count: int, rule: int) -> None:
    while count and found[u64(count - 1)] > rule:
        found[u64(count)] = found[u64(count - 1)]
        count -= 1
    found[u64(count)] = rule


@inline
def _find(layout: Layout, all_: Consequences, which: int, since: int, board: Board, journal: Journal) -> int:
    """List the rules that match around the cells that changed at that time or later."""
    count, now = i64(0), journal.clock[0].now
    sites = all_.sites if since == EVERYWHERE else journal.touched[: journal.clock[0].touched]
    for index in range(len(sites)):
        site = sites[index]
        if journal.changed_at[site] < since:
            continue
        key = u64(which * all_.atoms) + atom_of(layout, site, board.cells[site])
        for member in range(all_.watchers.first[key], all_.watchers.first[key + u64(1)]):
            rule = all_.watchers.members[member]
            if holds(all_.ground, u64(rule), board.cells) and journal.found_at[rule] != now:
                journal.found_at[rule] = now
                _sort_in(journal.found, count, rule)
                count += 1
    return count


@inline
def _clashes(layout: Layout, changes: int, board: Board, journal: Journal) -> bool:
    for index in range(changes):
        site = site_of(layout, board.changes[index])
        if journal.claimed_at[site] == journal.clock[0].now and journal.claimed[site] != board.changes[index]:
            return True
    return False


@inline
def list_claims(
    layout: Layout, all_: Consequences, which: int, since: int, board: Board, journal: Journal
) -> int:
    """What one round of a consequence changes. A place that clashes with an earlier one is left out."""
    count, now = i64(0), _tick(journal)
    for index in range(_find(layout, all_, which, since, board, journal)):
        changes = list_changes(layout, all_.ground, u64(journal.found[index]), board)
        for change in range(0 if _clashes(layout, changes, board, journal) else changes):
            short_loop()
            atom = journal.claims[u64(count)] = board.changes[change]
            site = site_of(layout, atom)
            count += journal.claimed_at[site] != now
            journal.claimed_at[site], journal.claimed[site] = now, atom
    return count


@inline
def settle(
    layout: Layout, all_: Consequences, first: int, stop: int, since: int, board: Board, journal: Journal
) -> int:
    """Apply the first of these that changes anything, until none does. Returns the rounds, or UNSETTLED."""
    for which in range(first, stop):
        short_loop()
        journal.looked_at[which] = since
    rounds, which = i64(0), first
    while which < stop:
        claims = list_claims(layout, all_, which, journal.looked_at[u64(which)], board, journal)
        journal.looked_at[u64(which)] = journal.clock[0].now
        if not claims:
            which += 1
        elif rounds == all_.most_rounds:
            return UNSETTLED
        else:
            write(layout, journal.claims, claims, board, journal)
            rounds, which = rounds + 1, first
    return rounds
