"""What the library is written with. `../primitives` defines each primitive, under the same name.

A stand-in takes just the keywords that its original does. If it is a generator, an argument named `items`
is taken hold of at the call, as Python's own iterators do.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F")
STAND_INS: dict[int, Any] = {}  # by the id of the original


def stands_in_for(*originals: Any) -> Callable[[F], F]:
    def register(function: F) -> F:
        STAND_INS.update(dict.fromkeys(map(id, originals), function))
        return function

    return register


class Primitive:
    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, *_: Any, **__: Any) -> Any:
        raise TypeError(f"{self.name} can only be used in compiled code")


class Name(str):
    """Text that the translator needs, and the program does not."""


stands_in_for(isinstance)(Primitive("is_instance"))
stands_in_for(getattr)(Primitive("attribute"))
stands_in_for(len)(Primitive("length"))
stands_in_for(dataclasses.replace)(Primitive("replaced_in_dataclass"))

# These are answered as the code is written, so a branch on one costs nothing.
is_number, is_float, is_letter = Primitive("is_number"), Primitive("is_float"), Primitive("is_letter")
is_only = Primitive("is_only")  # (value, cls): whether it is a number of this very class, and never another
may_be_truth = Primitive("may_be_truth")  # whether a number may be a bool, Python's or NumPy's
is_unordered = Primitive("is_unordered")  # whether an iterator is a loop over a set; see `../set_order.py`
has_parts = Primitive("has_parts")  # whether it is a record
has_tables = Primitive("has_tables")  # whether a set or a dict is anywhere in it
refuse = Primitive("refuse")  # (Exception(what, instead)), if this is so much as written out
unusable = Primitive("unusable")  # the same, if what this gives is used
give_up = Primitive("give_up")  # (Exception(why)), if this is run

each_part = Primitive("each_part")  # (function, *records): a tuple of its results, written out for each
as_record = Primitive("as_record")  # (cls, parts)

# Sequences. No place is checked. A result is a tuple, a string or a list, as `like` or the first is.
item = Primitive("item")  # (items, place)
place_in = Primitive("place_in")  # (items, index): checked, and counted from the start
clamped = Primitive("clamped")  # (index, low, high, length): the same for the end of a slice
joined = Primitive("joined")  # (*sequences)
listed = Primitive("listed")  # (sequence)
gathered = Primitive("gathered")  # (items): a list, for a caller to whom their order makes no difference
iterated = Primitive("iterated")  # (items): a sequence, a range or a generator
members_in_turn = Primitive("members_in_turn")  # (a set's list of members)
frozen = Primitive("frozen")  # (like, a list that is never used again)
view = Primitive("view")  # (items, first, count)
built = Primitive("built")  # (like, count, a function of the place)

changeable = Primitive("changeable")  # (list): the same, if it is the function's own
expect = Primitive("expect")  # (list, value): it is to hold such values, which saves a pass
append = Primitive("append")  # (list, value)
put = Primitive("put")  # (list, place, value)
zero = Primitive("zero")  # (list, count): it now holds so many zeros
keep = Primitive("keep")  # (list, first, count)
address_of = Primitive("address_of")  # (list): of its items, which `zero` moves to a new place

code_of, letter_of = Primitive("code_of"), Primitive("letter_of")
mixed = Primitive("mixed")  # (hash, int)
count_bits, truncated, as_float = Primitive("count_bits"), Primitive("truncated"), Primitive("as_float")
as_index = Primitive("as_index")  # (number): what `operator.index` gives
as_pythons = Primitive("as_pythons")  # (number): an int or a float in the place of a bool or of NumPy's
typed = Primitive("typed")  # (a number, or a shape of ints; number): the second, with the first one's types
from_c = Primitive("from_c")  # (Name, *floats)
count_a_turn = Primitive("count_a_turn")  # of a loop that may never end

results = Primitive("results")  # (function, argument): the items that it yields or returns
load_state, clear_state = Primitive("load_state"), Primitive("clear_state")  # (words)
get_bits = Primitive("get_bits")  # (at, count, least)
put_bits = Primitive("put_bits")  # (at, count, least, number)
is_int_for, is_a = Primitive("is_int_for"), Primitive("is_a")  # as in `layouts.Bits`
give = Primitive("give")  # (words, number): the state that was put together, and a cost or a bound
