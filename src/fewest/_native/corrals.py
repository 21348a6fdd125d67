"""Corrals: sites that a mover cannot get at, and that can only be opened by exits which it could take now.

An exit *touches* the sites that it tests or changes, or lands on. A set of sites is *sealed* if

    no step leads from the other sites onto a background site of it, and
    each exit that touches it begins inside it, or fails a test inside it, or is one of its *doors*.

A door begins where the mover can walk now, touches only the set, and lands at most a step away. Nothing
touches a sealed set before a door does. If the set holds something that no goal has there, every solution
takes a door; so with no door the state is dead. Walking is free, so the first door can be taken at once,
and the mover can step back and do the rest as before. That is a stubborn set; in Sokoban, a PI-corral or a
frozen box.

Sealed sets are closed under union. So the greatest is found first, and then the best of the small ones in it.
"""

from __future__ import annotations

from typing import NamedTuple

from . import walking
from .arrays import I64, U8, U32, Bools, States
from .cells import GroundRules, Index, atom_of, clear
from .jit import i64, inline, kernel, short_loop, u64
from .walking import Walker, stamp_of, walk_everywhere

_NO_SITE, _ALL_EXITS = -1, 1 << 30


class Corrals(NamedTuple):
    walker: Walker
    sites: U32  # that can change
    touched: GroundRules  # [exit]: a test for each site that it touches
    touching: Index  # [atom] -> the exits that touch its site, and pass their test there
    lands_near: U8  # [exit]
    is_unfinished: U8  # [atom]: no goal has it


class Scratch(NamedTuple):
    walk: walking.Scratch
    zone: U32  # the sites of the greatest sealed set
    in_zone: U8  # [site]
    members: U32  # the sites of the small set in hand
    member_of: I64  # [site] -> the last small set that had it
    door_of: I64  # [exit] -> the same, for its doors


@inline
def _fails(touched: GroundRules, index: int, cells: U32) -> bool:
    test = touched.tests[index]
    return not touched.accepts[u64(test.offset) + u64(cells[test.site])]


@inline
def _blocker(corrals: Corrals, exit_: int, scratch: Scratch) -> int:
    """A site of the zone that keeps the exit from being taken: where it fails a test, or else begins."""
    touched = corrals.touched
    for index in range(touched.rules[exit_].first_test, touched.rules[exit_ + u64(1)].first_test):
        if scratch.in_zone[touched.tests[index].site] and _fails(touched, index, scratch.walk.board.cells):
            return i64(touched.tests[index].site)
    origin = corrals.walker.exits[exit_].site
    return i64(origin) if scratch.in_zone[origin] else _NO_SITE


@inline
def _is_door(corrals: Corrals, exit_: int, stamp: int, scratch: Scratch) -> bool:
    """Of the zone, for an exit with no blocker."""
    touched, origin = corrals.touched, corrals.walker.exits[exit_].site
    is_door = (scratch.walk.stamps[origin] >= stamp) & (corrals.lands_near[exit_] != 0)
    for index in range(touched.rules[exit_].first_test, touched.rules[exit_ + u64(1)].first_test):
        short_loop()
        is_door &= scratch.in_zone[touched.tests[index].site] != 0
    return is_door


@inline
def _drop(walker: Walker, site: int, scratch: Scratch) -> None:
    """From the zone, with all of the background that steps lead to from there."""
    scratch.members[0], scratch.in_zone[site], waiting = site, 0, u64(1)
    while waiting:
        waiting -= u64(1)
        here = scratch.members[waiting]
        for way in range(walker.steps.shape[1]):
            short_loop()
            onward = scratch.members[waiting] = walker.steps[here, way]
            leaks = scratch.in_zone[onward] & (scratch.walk.board.cells[onward] == walker.layout.background)
            scratch.in_zone[onward] ^= leaks
            waiting += u64(leaks)


@inline
def _is_sealed_at(corrals: Corrals, site: int, stamp: int, scratch: Scratch) -> bool:
    """Against exits."""
    atom = atom_of(corrals.walker.layout, site, scratch.walk.board.cells[site])
    for member in range(corrals.touching.first[atom], corrals.touching.first[atom + u64(1)]):
        exit_ = u64(corrals.touching.members[member])
        if _blocker(corrals, exit_, scratch) == _NO_SITE and not _is_door(corrals, exit_, stamp, scratch):
            return False
    return True


@inline
def _find_zone(corrals: Corrals, stamp: int, scratch: Scratch) -> int:
    """Begin with all that the mover cannot reach, and drop the sites where that leaks. Returns its size.

    Pieces go first, since it is mostly they that leak, and they take the background beside them along.
    """
    cells, background = scratch.walk.board.cells, corrals.walker.layout.background
    size = u64(0)
    for kind in range(2):
        for index in range(len(corrals.sites)):
            short_loop()
            site = scratch.zone[size] = corrals.sites[index]
            scratch.in_zone[site] = scratch.walk.stamps[site] < stamp
            size += u64(scratch.in_zone[site] & ((cells[site] == background) == kind))
    has_leaked = True
    while has_leaked:
        kept, has_leaked = u64(0), False
        for index in range(i64(size)):
            site = scratch.zone[kept] = scratch.zone[index]
            if scratch.in_zone[site] and not _is_sealed_at(corrals, u64(site), stamp, scratch):
                _drop(corrals.walker, u64(site), scratch)
                has_leaked = True
            kept += u64(scratch.in_zone[site])
        size = kept
    return i64(size)


@inline
def _join(site: int, corral: int, size: int, scratch: Scratch) -> int:
    scratch.members[u64(size)] = site
    is_new = scratch.member_of[site] != corral
    scratch.member_of[site] = corral
    return size + i64(is_new)


@inline
def _is_blocked_within(corrals: Corrals, exit_: int, corral: int, scratch: Scratch) -> bool:
    touched, cells = corrals.touched, scratch.walk.board.cells
    for index in range(touched.rules[exit_].first_test, touched.rules[exit_ + u64(1)].first_test):
        if scratch.member_of[touched.tests[index].site] == corral and _fails(touched, index, cells):
            return True
    return scratch.member_of[corrals.walker.exits[exit_].site] == corral


@inline
def _grow(corrals: Corrals, seed: int, corral: int, to_beat: int, scratch: Scratch) -> int:
    """Seal a small set round one site of the zone. Returns how many doors it has, or `to_beat` if as many."""
    walker, touched, touching = corrals.walker, corrals.touched, corrals.touching
    done, doors, size = i64(0), i64(0), _join(seed, corral, i64(0), scratch)
    while done < size and doors < to_beat:
        site, done = u64(scratch.members[u64(done)]), done + 1
        held = scratch.walk.board.cells[site]
        for way in range(walker.steps.shape[1] if held == walker.layout.background else 0):
            if walker.steps[site, way] < len(walker.steps):
                size = _join(u64(walker.steps[site, way]), corral, size, scratch)
        atom = atom_of(walker.layout, site, held)
        for member in range(touching.first[atom], touching.first[atom + u64(1)]):
            exit_ = u64(touching.members[member])
            if scratch.door_of[exit_] == corral or _is_blocked_within(corrals, exit_, corral, scratch):
                continue
            blocker = _blocker(corrals, exit_, scratch)
            if blocker != _NO_SITE:
                size = _join(u64(blocker), corral, size, scratch)
                continue
            scratch.door_of[exit_], doors = corral, doors + 1
            for index in range(touched.rules[exit_].first_test, touched.rules[exit_ + u64(1)].first_test):
                size = _join(u64(touched.tests[index].site), corral, size, scratch)
    return min(doors, to_beat)


@inline
def _fewest_doors(corrals: Corrals, stamp: int, scratch: Scratch) -> tuple[int, int]:
    """The seed of the best unfinished corral, and its doors. Corrals are numbered on from the stamp."""
    layout, best, fewest = corrals.walker.layout, i64(_NO_SITE), i64(_ALL_EXITS)
    for index in range(_find_zone(corrals, stamp, scratch)):
        site = u64(scratch.zone[index])
        held = scratch.walk.board.cells[site]
        is_repeat = held == layout.background and scratch.member_of[site] > stamp
        if fewest and corrals.is_unfinished[atom_of(layout, site, held)] and not is_repeat:
            doors = _grow(corrals, site, stamp + 1 + index, fewest, scratch)
            best, fewest = (i64(site), doors) if doors < fewest else (best, fewest)
    return best, fewest


@kernel
def mark_doors(
    corrals: Corrals, states: States, parents: U32, exits: U32, scratch: Scratch, out: Bools
) -> None:
    """Whether each move is needed: it is a door of its parent's best corral, or there is no such corral."""
    walker, move = corrals.walker, i64(0)
    while move < len(parents):
        parent = i64(parents[move])
        stamp = stamp_of(parent)
        pieces = walk_everywhere(walker, states[parent], stamp, scratch.walk)
        seed, doors = _fewest_doors(corrals, stamp, scratch)
        if seed != _NO_SITE and doors:
            _grow(corrals, u64(seed), stamp, i64(_ALL_EXITS), scratch)
        while move < len(parents) and parents[move] == parent:
            out[move] = seed == _NO_SITE or scratch.door_of[exits[move]] == stamp
            move += 1
        clear(walker.layout, scratch.walk.board, pieces)
