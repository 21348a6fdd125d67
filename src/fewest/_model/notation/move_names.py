"""The names of moves that depend on where they are made, and moves named by letters that run together."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from ..board import Board
from ..limits import MAX_SCRAMBLE_MOVES, within_limit
from ..places import OUTSIDE
from ..rules import Rule, State

_REPEATED = re.compile(r"([0-9]{0,9})(.)")


class Letter(str):
    """The name of a move that is printed with no space between it and another."""

    __slots__ = ()


def in_a_row(moves: Iterable[str]) -> str:
    runs = groupby(moves, lambda move: isinstance(move, Letter))
    return " ".join(("" if are_letters else " ").join(run) for are_letters, run in runs)


def spelled_out(word: str, letters: Collection[str]) -> list[str]:
    """`rrU`, or `2rU`, as three moves. Any other word stays whole."""
    if set(word).issubset(letters):
        return list(word)
    parts = [(int(count or 1), letter) for count, letter in _REPEATED.findall(word)]
    if not any(letter in letters for _, letter in parts) or "@" in word[1:]:
        return [word]
    within_limit(sum(count for count, _ in parts), MAX_SCRAMBLE_MOVES, "moves in one word")
    return [letter for count, letter in parts for _ in range(count)]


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
