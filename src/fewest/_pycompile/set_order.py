"""Loops over a set that the program made, or that a state holds.

Python's order for such a set depends on its history, so compiled code cannot match it. A loop over one is
compiled only where no order can make a difference, which three rules see to:

- what a turn puts in a variable cannot be used in another turn, or after the loop (`Flow.loop`);
- a turn changes no list, set or dict that is older than itself (`check_change`);
- nothing leaves the loop early (`check_exit`).

So a turn can only hand items to the search, which then breaks ties in plain Python, or to `gathered`.
"""

from __future__ import annotations

from .code import Word
from .frames import Consumer, Generator
from .kinds import ListOf
from .refusal import SORT_IT, RefusalError
from .translation import Translation
from .values import Value, known


def members_in_turn(t: Translation, members: Value) -> Value:
    """A set from outside was laid out in Python's order, so its list of members will do."""
    assert isinstance(members.kind, ListOf)
    if members.kind.cell.is_constant:
        return members
    count, read = t.memory.length(members), t.memory.reader(members)

    def run(consumer: Consumer) -> None:
        def turn(place: Word) -> None:
            outer, t.set_turn = t.set_turn, t.memory.mark()
            consumer(read(place))
            t.set_turn = outer

        t.code.require(t.code.compare("eq", t.memory.length(members), count))  # or Python raises an error
        t.counting(lambda: count, turn, forgets=True)

    return known(Generator(t, t.new_site("set"), run, is_unordered=True))


def is_unordered(iterator: Value) -> bool:
    return isinstance(iterator.thing, Generator) and iterator.thing.is_unordered


def check_change(t: Translation, items: Value) -> None:
    if t.set_turn is not None:
        why = (
            f"a loop over a set changes a collection, whose contents may then depend on its order; {SORT_IT}"
        )
        t.code.require(t.code.compare("ule", t.set_turn, items.word), t.code.limit(why))


def check_exit(t: Translation, set_turn: Word | None) -> None:
    """For a jump to where that was the turn in hand."""
    if t.set_turn != set_turn:
        raise RefusalError("leaving a loop over a set early", f"{SORT_IT}, or use any() or all()")
