"""A written rule as the concrete rules that it stands for, in the order that the engine applies them.

The order decides what happens where matches overlap: by direction, then by movement, then by object.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from math import prod
from typing import NamedTuple

from ..._model.checkpoints import with_checks
from ..._model.errors import InputError, quoted
from ..._model.limits import MAX_RULES, within_limit
from ..._model.turns import KEYS
from .names import Names
from .rule_syntax import DIRECTIONS, GAP, RELATIVE, Side, Term, Terms, Written, each_cell, terms_in

#: What `^ v < >` are in each direction.
_TURNED = {
    "up": ("left", "right", "down", "up"),
    "down": ("right", "left", "up", "down"),
    "left": ("down", "up", "right", "left"),
    "right": ("up", "down", "left", "right"),
}
_TURNED_ROUND = {"up": "down", "left": "right"}
_Spot = tuple[int, int]  # a bracket, and a cell in it


class Concrete(NamedTuple):
    """Each movement is one key or `stationary`, and each name an object or a property of one layer."""

    direction: str
    left: Side
    right: Side


class _Choice(NamedTuple):
    """A term on the left that stands for several."""

    spot: _Spot
    term: Term
    options: Sequence[str]


def expanded(rule: Written, names: Names) -> list[Concrete]:
    """Of duplicates, the last is kept. Without neighbouring cells, their directions may differ."""
    has_neighbours = any(len(bracket) > 1 for bracket in rule.left)
    is_relative = any(word in RELATIVE for word, _ in terms_in(rule.left + rule.right))
    right = _without_repeated_nos(rule.left, rule.right)
    sides = [each_cell(side, partial(_in_objects, names)) for side in (rule.left, right)]
    kept: dict[object, Concrete] = {}
    for direction in rule.directions if has_neighbours or is_relative else rule.directions[:1]:
        for moving in _with_each_movement(_facing(direction, *sides), direction):
            for each in with_checks(_with_each_object(moving, names)):
                key = each if has_neighbours else each[1:]
                kept.pop(key, None)
                kept[key] = each
                within_limit(len(kept), MAX_RULES, "cases of one rule")
    return list(kept.values())


def _without_repeated_nos(left: Side, right: Side) -> Side:
    """A `no` that the left has too removes nothing. But the engine overlooks the term after each such one."""

    def trimmed(before: Terms, after: Terms) -> Iterator[Term]:
        was_dropped = False
        for term in after:
            was_dropped = not was_dropped and term.word == "no" and term in before
            if not was_dropped:
                yield term

    brackets = zip(left, right, strict=False)
    return tuple(tuple(tuple(trimmed(*cells)) for cells in zip(*pair, strict=True)) for pair in brackets)


def _in_objects(names: Names, cell: Terms) -> Terms:
    """Only a property that must be there keeps its name."""
    if cell == GAP:
        return cell
    terms, later = list[Term](), list[Term]()
    for word, name in cell:
        kind, objects, _ = names[name]
        if kind == "aggregate" and word == "no":
            raise InputError(f"{quoted(name)} is defined with `and`, so it cannot follow `no`")
        if kind == "property":
            terms += [Term(word, each) for each in (objects if word == "no" else [name])]
        else:
            terms.append(Term(word, objects[0]))
            later += [Term(word, each) for each in objects[1:]]
    return (*terms, *later)


def _facing(direction: str, left: Side, right: Side) -> Concrete:
    """A rule that runs up or left is turned round, unless it has an ellipsis."""
    turned = dict(zip(RELATIVE, _TURNED[direction], strict=False))

    def absolute(cell: Terms) -> Terms:
        return tuple(Term(turned.get(word, word), name) for word, name in cell)

    left, right = each_cell(left, absolute), each_cell(right, absolute)
    if direction in _TURNED_ROUND and not any(GAP in bracket for bracket in left):
        left, right = (tuple(bracket[::-1] for bracket in side) for side in (left, right))
        direction = _TURNED_ROUND[direction]
    return Concrete(direction, left, right)


def _with_each_movement(rule: Concrete, direction: str) -> Iterator[Concrete]:
    """A word on the right follows that of its cell, or else the one with its name, or the only one."""
    along, across = sorted([KEYS[:2], KEYS[2:4]], key=lambda axis: direction not in axis)
    several = {word: each for word, each in DIRECTIONS.items() if len(each) > 1}
    several |= {"moving": KEYS, "parallel": along, "perpendicular": across}
    choices = [
        _Choice(spot, term, several[term.word])
        for spot, cell in reversed(list(_cells(rule.left)))
        for term in dict.fromkeys(cell)
        if term.word in several
    ]

    def source(spot: _Spot, term: Term) -> int | None:
        if term.word not in several:
            return None
        alike = [number for number, choice in enumerate(choices) if choice.term.word == term.word]
        named = [number for number in alike if choices[number].term == term]
        own = [number for number in named if choices[number].spot == spot]
        return _the_one(term.word, own, named, alike)

    return _chosen(rule, choices, source, lambda term, word: Term(word, term.name))


def _with_each_object(rule: Concrete, names: Names) -> Iterator[Concrete]:
    """A property of one layer can stay, unless another cell is to get the object that it matches."""
    properties = {
        name
        for _, name in terms_in(rule.left + rule.right)
        if name != GAP[0].name and names[name].kind == "property"
    }
    before = {spot: {name for _, name in cell} for spot, cell in _cells(rule.left)}
    carried = {name for spot, cell in _cells(rule.right) for _, name in cell if name not in before[spot]}
    spelled_out = {name for name in properties if name in carried or len(names.layers_of(name)) > 1}
    choices = [
        _Choice(spot, term, names[term.name].objects)
        for spot, cell in _cells(rule.left)
        for term in cell
        if term.name in spelled_out
    ]

    def source(spot: _Spot, term: Term) -> int | None:
        if term.name not in spelled_out:
            return None
        named = [number for number, choice in enumerate(choices) if choice.term.name == term.name]
        return _the_one(term.name, [number for number in named if choices[number].spot == spot], named)

    return _chosen(rule, choices, source, lambda term, name: Term(term.word, name))


def _the_one(word: str, *candidates: list[int]) -> int:
    for each in candidates:
        if len(each) == 1:
            return each[0]
    raise InputError(f"{quoted(word)} on the right must be on the left too: in the same cell, or just once")


def _chosen(
    rule: Concrete,
    choices: list[_Choice],
    source: Callable[[_Spot, Term], int | None],
    taking: Callable[[Term, str], Term],
) -> Iterator[Concrete]:
    """With each option of each choice. `source` says which choice a term follows, if any."""
    within_limit(prod(len(choice.options) for choice in choices), MAX_RULES, "cases of one rule")
    sources = {
        (spot, term): source(spot, term) for side in rule[1:] for spot, cell in _cells(side) for term in cell
    }

    def filled(side: Side, options: tuple[str, ...]) -> Side:
        def term_at(spot: _Spot, term: Term) -> Term:
            return term if (number := sources[spot, term]) is None else taking(term, options[number])

        return tuple(
            tuple(tuple(term_at((row, column), term) for term in cell) for column, cell in enumerate(bracket))
            for row, bracket in enumerate(side)
        )

    for options in product(*(choice.options for choice in choices)):
        yield (
            Concrete(rule.direction, filled(rule.left, options), filled(rule.right, options))
            if choices
            else rule
        )


def _cells(side: Side) -> Iterator[tuple[_Spot, Terms]]:
    return (((row, column), cell) for row, bracket in enumerate(side) for column, cell in enumerate(bracket))
