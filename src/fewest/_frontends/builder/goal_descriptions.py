"""A stated goal as words and sketches, for `show` and for pictures."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..._model.board import Board
from ..._model.goal import Pattern
from ..._model.notation.legend import Legend
from ..._model.notation.position import Position, position_on
from ..._model.pictured import GoalDescription
from ..._model.places import NOWHERE
from ..._model.rules import Rule
from .conditions import Condition
from .definition import Definition, Stated
from .moves import Rewriting
from .placement import Placement
from .terms import Side

_RIGHT = (0, 1)


def describe_goal(stated: Stated, definition: Definition) -> list[GoalDescription]:
    positions = map(definition.spelling.show, stated.positions.states)
    return [
        *(GoalDescription(str(position), position=position) for position in positions),
        *(_open_position(pattern, stated, definition) for pattern in stated.positions.patterns),
        *(_condition(condition, definition) for condition in stated.conditions),
    ]


def _open_position(pattern: Pattern, stated: Stated, definition: Definition) -> GoalDescription:
    spelling = definition.spelling
    sketch = spelling.sketch(pattern.guard)
    if sketch is not None and not spelling.has_own_text:
        return GoalDescription(str(sketch), position=sketch)
    text = stated.text or "a position that leaves some sites open"
    return GoalDescription(text, "" if sketch else text, sketch)


def _condition(condition: Condition, definition: Definition) -> GoalDescription:
    legend, names = definition.spelling.legend, definition.spelling.alphabet.names
    sides = [pattern.left for pattern in condition.patterns]
    some, none = sides[: len(condition.some)], sides[len(condition.some) :]
    counts = {names[symbol]: count for symbol, count in condition.counts}
    phrases = [_so_many(symbol, count, legend) for symbol, count in counts.items()]
    phrases += [_somewhere(side, each, legend) for side, each in zip(some, condition.some, strict=True)]
    phrases += [phrase for side in none for phrase in _nowhere(side, legend)]

    unwanted = {symbol for symbol, count in counts.items() if not count}
    unwanted.update(symbol for side in none for symbol in _lone_symbols(side))
    named = {*counts, *unwanted, *(symbol for side in some for symbol in _lone_symbols(side))}
    targets = {mark for symbol in named for mark in legend.marks_of(symbol)}
    targets |= unwanted - legend.on_marks.keys() - {names[symbol] for symbol in _movable(definition)}
    sketch = _sketch(some[0], condition.some[0], legend) if len(some) == 1 else None
    return GoalDescription(condition.words, ", and ".join(phrases), sketch, True, frozenset(targets))


def _so_many(symbol: str, count: int, legend: Legend) -> str:
    name = legend.name_of(symbol)
    if count:
        return f"exactly {count} \N{MULTIPLICATION SIGN} {name}"
    if legend.is_mark(symbol):
        return f"every {name} covered"
    if symbol not in legend.on_marks and (marks := legend.marks_of(symbol)):
        return f"every {name} on {_either(_a(legend.name_of(mark)) for mark in marks)}"
    return f"no {name} left"


def _somewhere(side: Side, placement: Placement, legend: Legend) -> str:
    if symbols := _lone_symbols(side):
        return _either(map(legend.name_of, symbols)) + " somewhere" * (symbols[0] not in legend.on_marks)
    return f"{side.text} somewhere" + ", in any direction" * (len(placement.directions) >= 4)


def _nowhere(side: Side, legend: Legend) -> list[str]:
    symbols = _lone_symbols(side)
    if any(map(legend.marks_of, symbols)):
        return [_so_many(symbol, 0, legend) for symbol in symbols]
    return [f"no {_either(map(legend.name_of, symbols))} left" if symbols else f"{side.text} nowhere"]


def _lone_symbols(side: Side) -> tuple[str, ...]:
    """What a pattern of one cell names."""
    (first, *others) = side.terms
    return () if others or first.is_negated else first.names


def _sketch(side: Side, placement: Placement, legend: Legend) -> Position | None:
    """A pattern of plain symbols, if it may lie as it is written."""
    is_plain = side.run is None and not any(term.is_set or term.variable for term in side.terms)
    if not is_plain or len(side.terms) == 1 or {_RIGHT, NOWHERE}.isdisjoint(placement.directions):
        return None
    board = Board("grid", len(side.terms), len(side.terms) // side.rows)
    return position_on(board, (term.word for term in side.terms), legend=legend)


def _movable(definition: Definition) -> set[int]:
    """The symbols that some rule may bring to a site."""
    movable = set[int]()
    for rule in _general_rules(definition):
        guard = dict(rule.guard)
        movable.update(symbol for _, symbol in rule.writes)
        for carry in rule.carries:
            movable |= carry.images(guard.get(carry.source, definition.spelling.alphabet.movable))
    return movable


def _general_rules(definition: Definition) -> Iterator[Rule]:
    bodies = [move.body for move in definition.moves]
    yield from (body for body in bodies if not isinstance(body, Rewriting))
    placements = [body.placement for body in bodies if isinstance(body, Rewriting)]
    for placement in placements + [placement for _, placement in definition.after]:
        yield placement.stencil.stretched(1).in_general()


def _either(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} or {last}" if others else last


def _a(name: str) -> str:
    """A role gets its article, and a bare symbol none."""
    return name if len(name) == 1 else f"a{'n' * (name[0] in 'aeiou')} {name}"
