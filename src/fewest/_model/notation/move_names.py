"""The names of moves that depend on where they are made, and moves named by letters that run together."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby

from ..board import Board
from ..errors import InputError, quoted
from ..guards import State
from ..limits import MAX_SCRAMBLE_MOVES, within_limit
from ..places import OUTSIDE
from ..rules import Rule
from .algs import read_alg
from .run_lengths import expanded

_REPEATED = re.compile(r"([0-9]{0,9})(.)")
_SAVED_MOVES = re.compile(r"[\w()]+")
_GROUPING = re.compile(r"[\])][0-9']|\[[^\[\]]*:\s|(?<!\S)//")
_TWO_IN_BRACKETS = re.compile(r"""\[[^\[\],"]+,[^\[\],"]+\]""")


class MoveLetter(str):
    """The name of a move that is printed with no space between it and another."""

    __slots__ = ()


def in_a_row(moves: Iterable[str]) -> str:
    runs = groupby(moves, lambda move: isinstance(move, MoveLetter))
    return " ".join(("" if are_letters else " ").join(run) for are_letters, run in runs)


def letters_in(text: str, letters: Collection[str]) -> list[str] | None:
    """Moves as Sokoban programs save them, such as `2(dR) l*u`. None for any other text."""
    moves = "".join(text.split()).replace("*", "")  # a star marks where the player stands
    if not _SAVED_MOVES.fullmatch(moves) or any(letter.isdecimal() for letter in letters):
        return None
    moves = expanded(moves, 10 * MAX_SCRAMBLE_MOVES, "moves")
    return list(moves) if set(moves.lower()) <= set(map(str.lower, letters)) else None


def spelled_out(word: str, letters: Collection[str]) -> list[str]:
    """`rrU`, or `2rU`, as three moves. Any other word stays whole."""
    if set(word).issubset(letters):
        return list(word)
    parts = [(int(count or 1), letter) for count, letter in _REPEATED.findall(word)]
    if not any(letter in letters for _, letter in parts) or "@" in word[1:]:
        return [word]
    within_limit(sum(count for count, _ in parts), MAX_SCRAMBLE_MOVES, "moves in one word")
    return [letter for count, letter in parts for _ in range(count)]


def grouped_moves(text: str, rules: Sequence[Rule]) -> list[str] | None:
    """A sequence with groups or comments, for any rules. None if its brackets only separate."""
    by_name = {rule.name: rule for rule in rules}
    is_twisty = any(name + "'" in by_name for name in by_name)
    if not _GROUPING.search(text) and not (is_twisty and _TWO_IN_BRACKETS.search(text)):
        if _TWO_IN_BRACKETS.search(text) and not any(rule.guard for rule in rules):
            raise InputError("`[A, B]` may be a list or a commutator; write the moves out, without brackets")
        return None
    alg = read_alg(text, by_name.__contains__)
    return [word if sign > 0 or word not in by_name else _undoing(word, by_name) for word, sign in alg]


def _undoing(name: str, by_name: Mapping[str, Rule]) -> str:
    if (primed := name[:-1] if name.endswith("'") else name + "'") in by_name:
        return primed
    rule = by_name[name]
    swaps = {(site, source) for site, source, mapping in rule.carries if mapping is None}
    if rule.guard or rule.writes or not all((source, site) in swaps for site, source, _ in rule.carries):
        raise InputError(f"the sequence undoes {quoted(name)}, but there is no move {quoted(primed)}")
    return name


def label(sites: Sequence[int], board: Board) -> str:
    return "@" + "-".join(map(board.site_name, sites))


def ends(sites: Sequence[int]) -> tuple[int, ...]:
    inside = [site for site in sites if site != OUTSIDE]
    return (inside[0], inside[-1])[: len(inside)]


def placed_name(rule: Rule, before: State, board: Board) -> str:
    """The rule's name with its place, where the name does not have it already."""
    if rule.naming is None or not rule.naming.place:
        return rule.name
    sites = rule.naming.place
    if rule.naming.by_changes:
        changes = rule.changes(before)
        sites = tuple(site for site in sites if site in changes) or sites
    return rule.name + label(ends(sites), board)
