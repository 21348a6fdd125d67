"""Applying a turn game's rules to its board.

A rule's matches are all found first, and then applied one at a time, each if it still holds. They are taken
along the rows for a horizontal rule and down the columns for a vertical one.
The first bracket's vary fastest.
"""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple

import numpy as np

from .arrays import I64, U16, U32, U64, Array
from .jit import i64, inline, lowest_bit, short_loop, u64
from .turn_board import EVERYWHERE, Board, Grid, has, log, put, sleep, window, word_of

CANCEL, RESTART, WIN, AGAIN, CHECKPOINT = 1, 2, 4, 8, 16
MOST_SEGMENTS = 3  # of a bracket
_MOST_PASSES = 200  # through a group, and through all loops together. Play then goes on
_FIRST_HORIZONTAL = 2  # of the directions


def _record(fields: str) -> np.dtype[Any]:
    return np.dtype([(name, "u4") for name in fields.split()])


BLOCK = _record("first_rule stop_rule is_loop")
#: It *needs* some planes not to be empty. `rigid_number` is its group's.
RULE = _record(
    "first_need stop_need first_bracket brackets direction commands line "
    "first_of_group stop_of_group rigid_number"
)
BRACKET = _record("first_segment segments")
#: Its tests that are not negated come first, and there is one at least.
SEGMENT = _record("length first_test first_negated stop_test first_write stop_write first_rigid stop_rigid")
TEST = _record("cell plane")
WRITE = _record("cell track value only_over")  # that plane
RIGID = _record("cell first_layer stop_layer")


class Rules(NamedTuple):
    blocks: Annotated[Array, BLOCK, 1]
    rules: Annotated[Array, RULE, 1]
    needs: U32
    brackets: Annotated[Array, BRACKET, 1]
    segments: Annotated[Array, SEGMENT, 1]
    tests: Annotated[Array, TEST, 1]
    writes: Annotated[Array, WRITE, 1]
    rigids: Annotated[Array, RIGID, 1]
    rigid_layers: U32
    layers: int


class Matches(NamedTuple):
    """Scratch, for one rule."""

    starts: U16  # of one bracket's first segment
    in_order: U64  # the same as a bit for each site in reading order, while they are sorted
    sites: U16  # [match * MOST_SEGMENTS + segment] -> where that begins
    first: I64  # [bracket] -> its first match
    picked: I64  # [bracket] -> the match in hand


# Matching


@inline
def _holds(rules: Rules, grid: Grid, board: Board, segment: Any, site: int, step: int) -> bool:
    for index in range(u64(segment.first_test), u64(segment.stop_test)):
        short_loop()
        test = rules.tests[index]
        if has(grid, board, test.plane, site + i64(test.cell) * step) != u64(
            index < u64(segment.first_negated)
        ):
            return False
    return True


@inline
def _rarest(rules: Rules, board: Board, segment: Any) -> Any:
    rarest = u64(segment.first_test)
    for index in range(rarest + u64(1), u64(segment.first_negated)):
        short_loop()
        if board.population[rules.tests[index].plane] < board.population[rules.tests[rarest].plane]:
            rarest = index
    return rules.tests[rarest]


@inline
def _find_starts(rules: Rules, grid: Grid, board: Board, segment: Any, direction: int, starts: U16) -> int:
    """Down the columns. The planes are lined up with the rarest, which rules out most words at a glance."""
    anchor, step, count = _rarest(rules, board, segment), grid.steps[direction], i64(0)
    for word in range(grid.words):
        bits, first = board.planes[word_of(grid, anchor.plane, word)], 64 * word - i64(anchor.cell) * step
        index = u64(segment.first_test)
        while bits and index < u64(segment.stop_test):
            short_loop()
            test = rules.tests[index]
            held = window(grid, board, test.plane, first + i64(test.cell) * step)
            bits &= held if index < u64(segment.first_negated) else ~held
            index += u64(1)
        while bits:
            site, bits = first + i64(lowest_bit(bits)), bits & (bits - u64(1))
            if 0 <= site < grid.sites and grid.room[u64(direction * grid.sites + site)] >= segment.length:
                starts[u64(count)], count = site, count + 1
    return count


@inline
def _sort_along_rows(grid: Grid, count: int, matches: Matches) -> None:
    for index in range(count):
        place = u64(grid.across[matches.starts[index]])
        matches.in_order[place >> u64(6)] |= u64(1) << (place & u64(63))
    index = i64(0)
    for word in range(grid.words):
        bits, matches.in_order[word] = matches.in_order[word], 0
        while bits:
            matches.starts[u64(index)] = grid.site_across[u64(64 * word) + u64(lowest_bit(bits))]
            index, bits = index + 1, bits & (bits - u64(1))


@inline
def _add_match(first: int, second: int, third: int, count: int, matches: Matches) -> int:
    at = u64(count * MOST_SEGMENTS)
    matches.sites[at], matches.sites[at + u64(1)], matches.sites[at + u64(2)] = first, second, third
    return count + 1


@inline
def _add_with_gaps(
    rules: Rules,
    grid: Grid,
    board: Board,
    bracket: Any,
    direction: int,
    start: int,
    count: int,
    matches: Matches,
) -> int:
    """Every way to place the segments after the first, the shortest gaps first."""
    step, room = grid.steps[direction], i64(grid.room[u64(direction * grid.sites + start)])
    first, second = rules.segments[bracket.first_segment], rules.segments[bracket.first_segment + 1]
    for far in range(i64(first.length), room - i64(second.length) + 1):
        if not _holds(rules, grid, board, second, start + far * step, step):
            continue
        if bracket.segments == 2:
            count = _add_match(start, start + far * step, 0, count, matches)
            continue
        third = rules.segments[bracket.first_segment + 2]
        for farther in range(far + i64(second.length), room - i64(third.length) + 1):
            if _holds(rules, grid, board, third, start + farther * step, step):
                count = _add_match(start, start + far * step, start + farther * step, count, matches)
    return count


@inline
def _find_matches(rules: Rules, grid: Grid, board: Board, rule: Any, matches: Matches) -> bool:
    """False unless every bracket has one."""
    count, direction = i64(0), i64(rule.direction)
    for index in range(i64(rule.brackets)):
        bracket = rules.brackets[u64(rule.first_bracket + index)]
        matches.first[index] = matches.picked[index] = count
        found = _find_starts(
            rules, grid, board, rules.segments[bracket.first_segment], direction, matches.starts
        )
        if found > 1 and direction >= _FIRST_HORIZONTAL:
            _sort_along_rows(grid, found, matches)
        for each in range(found):
            short_loop()
            start = i64(matches.starts[each])
            if bracket.segments == 1:
                count = _add_match(start, 0, 0, count, matches)
            else:
                count = _add_with_gaps(rules, grid, board, bracket, direction, start, count, matches)
        if count == matches.first[index]:
            return False
    matches.first[rule.brackets] = count
    return True


# Replacing


@inline
def _mark_rigid(rules: Rules, grid: Grid, board: Board, rigid: Any, site: int, number: int) -> bool:
    """Unless all the cell's layers have a mark. Two marks on one layer run together, as in the engine."""
    has_all_marks = True
    for index in range(rigid.first_layer, rigid.stop_layer):
        has_all_marks &= board.rigid[rules.rigid_layers[index] * grid.sites + site] > 0
    for index in range(rigid.first_layer, rigid.first_layer if has_all_marks else rigid.stop_layer):
        cell, now = rules.rigid_layers[index] * grid.sites + site, board.now[0]
        board.marked[now.marked], now.marked = cell, now.marked + (board.rigid[cell] == 0)
        board.rigid[cell] |= number
    return not has_all_marks


@inline
def _replace(rules: Rules, grid: Grid, board: Board, rule: Any, segment: Any, start: int) -> bool:
    """True if that changed anything."""
    step, has_changed = grid.steps[rule.direction], False
    for index in range(u64(segment.first_write), u64(segment.stop_write)):
        short_loop()
        write = rules.writes[index]
        site = start + i64(write.cell) * step
        cell = u64(i64(write.track) * grid.sites + site)
        if board.cells[cell] == write.value:
            continue
        if write.only_over == EVERYWHERE or has(grid, board, write.only_over, site):
            if write.track < rules.layers:
                log(board, cell, site)
            put(grid, board, cell, site, write.value)
            has_changed = True
    for index in range(segment.first_rigid, segment.stop_rigid):
        rigid = rules.rigids[index]
        has_changed |= _mark_rigid(
            rules, grid, board, rigid, start + i64(rigid.cell) * step, rule.rigid_number
        )
    return has_changed


@inline
def _still_hold(rules: Rules, grid: Grid, board: Board, rule: Any, matches: Matches) -> bool:
    for index in range(i64(rule.brackets)):
        short_loop()
        bracket = rules.brackets[u64(rule.first_bracket + index)]
        for part in range(i64(bracket.segments)):
            short_loop()
            site = i64(matches.sites[u64(matches.picked[index] * MOST_SEGMENTS + part)])
            segment = rules.segments[u64(bracket.first_segment + part)]
            if not _holds(rules, grid, board, segment, site, grid.steps[rule.direction]):
                return False
    return True


@inline
def _replace_picked(rules: Rules, grid: Grid, board: Board, rule: Any, matches: Matches) -> bool:
    has_changed = False
    for index in range(i64(rule.brackets)):
        short_loop()
        bracket = rules.brackets[u64(rule.first_bracket + index)]
        for part in range(i64(bracket.segments)):
            short_loop()
            site = i64(matches.sites[u64(matches.picked[index] * MOST_SEGMENTS + part)])
            has_changed |= _replace(
                rules, grid, board, rule, rules.segments[u64(bracket.first_segment + part)], site
            )
    return has_changed


@inline
def _pick_next(rule: Any, matches: Matches) -> bool:
    """Like an odometer. False once it has gone round."""
    for index in range(i64(rule.brackets)):
        short_loop()
        matches.picked[index] += 1
        if matches.picked[index] < matches.first[index + 1]:
            return True
        matches.picked[index] = matches.first[index]
    return False


@inline
def _give_commands(board: Board, rule: Any) -> None:
    """`cancel` beats `restart`, which beats the rest. The winner keeps those of its own rule."""
    now = board.now[0]
    if now.commands & CANCEL or (now.commands & RESTART and not rule.commands & CANCEL):
        return
    now.commands = rule.commands if rule.commands & (CANCEL | RESTART) else now.commands | rule.commands
    if rule.commands & AGAIN:
        now.again_line = rule.line


@inline
def _apply(rules: Rules, grid: Grid, board: Board, number: int, matches: Matches) -> bool:
    """True if it changed anything. Its commands are given on any match."""
    rule = rules.rules[u64(number)]
    for index in range(u64(rule.first_need), u64(rule.stop_need)):
        short_loop()
        if not board.population[rules.needs[index]]:
            sleep(board, number, rules.needs[index])
            return False
    if not _find_matches(rules, grid, board, rule, matches):
        return False
    has_changed, has_more = False, True
    while has_more:
        if not has_changed or _still_hold(rules, grid, board, rule, matches):
            has_changed |= _replace_picked(rules, grid, board, rule, matches)
        has_more = _pick_next(rule, matches)
    if rule.commands:
        _give_commands(board, rule)
    return has_changed


# Groups and loops


@inline
def _next_awake(board: Board, number: int) -> int:
    """From this one on. One past the last rule is always awake."""
    word = u64(number) >> u64(6)
    bits = board.awake[word] & (~u64(0) << (u64(number) & u64(63)))
    while not bits:
        short_loop()
        word += u64(1)
        bits = board.awake[word]
    return i64(word << u64(6)) + i64(lowest_bit(bits))


@inline
def _apply_group(rules: Rules, grid: Grid, board: Board, member: Any, matches: Matches) -> bool:
    """A pass ends early at the rule after the last change, since the rest failed on this same board."""
    first, stop, last_change = i64(member.first_of_group), i64(member.stop_of_group), i64(-1)
    for _ in range(_MOST_PASSES):
        number, end, has_changed = (
            _next_awake(board, first),
            stop if last_change < 0 else last_change + 1,
            False,
        )
        while number < end:
            if _apply(rules, grid, board, number, matches):
                last_change, end, has_changed = number, stop, True
            number = _next_awake(board, number + 1)
        if not has_changed:
            break
    return last_change >= 0


@inline
def apply_blocks(rules: Rules, grid: Grid, board: Board, first: int, stop: int, matches: Matches) -> None:
    """As in the engine, a change before a loop counts as inside it, and a loop that is cut off ends all."""
    index, loops, has_changed = first, 0, False
    while index < stop and loops <= _MOST_PASSES:
        block = rules.blocks[u64(index)]
        number = _next_awake(board, block.first_rule)
        while number < block.stop_rule:
            rule = rules.rules[u64(number)]
            if not board.now[0].banned >> rule.rigid_number & 1:
                has_changed |= _apply_group(rules, grid, board, rule, matches)
            number = _next_awake(board, rule.stop_of_group)
        if block.is_loop and has_changed:
            loops, has_changed = loops + 1, False
        else:
            index += 1
