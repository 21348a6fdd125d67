"""What is known of a value before the program runs. A value of each kind is so many 64-bit words:

Number   | an int, or a float's bits |
Letter   | code point |                       a string of one character
Record   | first part ... | second ... |      a tuple of a fixed length, a named tuple, a frozen dataclass
Run      | address | length |                 a tuple or a string of any length
ListOf   | header | ──> | address | length | capacity |
Maybe    | 1 | the value ... |  or  | 0 | 0 ... |  for None
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import EnumType
from functools import cached_property, reduce
from typing import Any

from .classes import described, is_bare_tuple, is_library
from .refusal import RefusalError


class Kind:
    width = 0

    @property
    def python_type(self) -> type:
        return object

    @property
    def can_be_stored(self) -> bool:
        return True

    def __str__(self) -> str:
        return described(self.python_type)


class Never(Kind):
    """Of the items of a list that is always empty."""


@dataclass(frozen=True)
class Number(Kind):
    types: frozenset[type]  # all that Python may have here, NumPy's included
    width = 1

    @cached_property
    def is_float(self) -> bool:
        """With a float among the types, all are held as floats."""
        return any(issubclass(each, float) for each in self.types)

    @property
    def may_be_whole(self) -> bool:
        return not all(issubclass(each, float) for each in self.types)

    @property
    def is_numpys(self) -> bool:
        return not self.types <= {bool, int, float}

    @property
    def python_type(self) -> type:
        return max(self.types, key=lambda each: (each.__module__, each is float, each.__name__))


class Letter(Kind):
    width = 1
    python_type = str


@dataclass(frozen=True)
class Maybe(Kind):
    inner: Kind

    @cached_property
    def width(self) -> int:  # type: ignore[override]
        return 1 + self.inner.width

    @property
    def can_be_stored(self) -> bool:
        return self.inner.can_be_stored

    def __str__(self) -> str:
        return "None" if self.inner is NEVER else f"{self.inner} or None"


@dataclass(frozen=True)
class Record(Kind):
    cls: type
    parts: tuple[Kind, ...]

    @cached_property
    def width(self) -> int:  # type: ignore[override]
        return sum(part.width for part in self.parts)

    @property
    def python_type(self) -> type:
        return self.cls.stands_for if is_library(self.cls) else self.cls  # type: ignore[attr-defined]

    @property
    def can_be_stored(self) -> bool:
        return all(part.can_be_stored for part in self.parts)


@dataclass(frozen=True)
class Run(Kind):
    cls: type
    item: Kind
    width = 2

    @property
    def python_type(self) -> type:
        return self.cls


class Cell:
    """The kind of a list's items, shared by all lists that may be one and the same (a union-find).

    It only widens. Code that was written for a narrower kind is stale, and is written again.
    """

    def __init__(self, kind: Kind, *, is_constant: bool) -> None:
        self._kind, self._parent, self._was_read = kind, self, False
        self.is_stale, self._is_constant = False, is_constant

    @property
    def root(self) -> Cell:
        return self if self._parent is self else self._parent.root

    @property
    def kind(self) -> Kind:
        self.root._was_read = True
        return self.root._kind

    @property
    def is_constant(self) -> bool:
        """Whether all these lists were made outside the function."""
        self.root._was_read = True
        return self.root._is_constant

    def forget_reads(self) -> None:
        self._was_read = self.is_stale = False

    def widen(self, kind: Kind) -> None:
        root = self.root
        wider = item_kind([root._kind, kind])
        root.is_stale |= root._was_read and wider != root._kind
        root._kind = wider

    def merge(self, other: Cell) -> None:
        if self.root is not other.root:
            self.widen(other.root._kind)
            other.widen(self.root._kind)
            is_constant = self.root._is_constant and other.root._is_constant
            for root in self.root, other.root:
                root.is_stale |= root._was_read and root._is_constant != is_constant
                root._is_constant = is_constant
            self.root._was_read |= other.root._was_read
            other.root._parent = self.root


@dataclass(frozen=True, eq=False)
class ListOf(Kind):
    cell: Cell
    width = 1
    python_type = list

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ListOf) and self.cell.root is other.cell.root


@dataclass(frozen=True, eq=False)
class Known(Kind):
    """One object that needs no words, such as a function, a class or a module."""

    thing: Any
    can_be_stored = False

    @property
    def python_type(self) -> type:
        cls = type(self.thing)
        return getattr(cls, "stands_for", cls) if is_library(cls) else cls

    def __str__(self) -> str:
        is_a_class = isinstance(self.thing, type) and not isinstance(self.thing, EnumType)
        if is_a_class:
            return f"the class {self.thing.__name__}"
        return described(self.thing if isinstance(self.thing, EnumType) else self.python_type)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Known) and self.thing is other.thing


@dataclass(frozen=True, eq=False)
class Unusable(Kind):
    """A value that may be passed around, and is refused only if it is used."""

    refusal: RefusalError
    can_be_stored = False


NEVER, LETTER = Never(), Letter()
BOOL, INT, FLOAT = (Number(frozenset([each])) for each in (bool, int, float))
NOTHING, TEXT = Maybe(NEVER), Run(str, LETTER)


def inner_kind(kind: Kind) -> Kind:
    """What a value is where it is not None."""
    return kind.inner if isinstance(kind, Maybe) else kind


def is_sequence(kind: Kind) -> bool:
    return not isinstance(kind, Known) and issubclass(kind.python_type, tuple | list | str)


def items_of(kind: Kind) -> Kind:
    """Of a sequence."""
    if isinstance(kind, Record):
        return item_kind(kind.parts)
    if isinstance(kind, ListOf):
        return kind.cell.kind
    return kind.item if isinstance(kind, Run) else LETTER


def item_kind(kinds: list[Kind] | tuple[Kind, ...]) -> Kind:
    """One kind for all, which can be kept in memory."""
    kind: Kind = reduce(join, [NEVER, *kinds])
    if isinstance(kind, Unusable):
        raise kind.refusal
    if not kind.can_be_stored:
        raise RefusalError(f"a collection that holds {kind}", "keep only numbers, text and collections in it")
    return kind


def join(a: Kind, b: Kind) -> Kind:
    """The narrowest kind that covers both."""
    if a == b or b is NEVER or isinstance(a, Unusable):
        return a
    if a is NEVER or isinstance(b, Unusable):
        return b
    if isinstance(a, Maybe) or isinstance(b, Maybe):
        return Maybe(join(inner_kind(a), inner_kind(b)))
    if isinstance(a, Number) and isinstance(b, Number):
        return Number(a.types | b.types)
    if isinstance(a, ListOf) and isinstance(b, ListOf):
        a.cell.merge(b.cell)
        return a
    is_one_class = a.python_type is b.python_type
    are_tuples = not is_one_class and all(
        is_sequence(each) and is_bare_tuple(each.python_type) for each in (a, b)
    )
    if isinstance(a, Record) and isinstance(b, Record) and len(a.parts) == len(b.parts):
        if a.cls is b.cls or are_tuples:
            return Record(tuple if are_tuples else a.cls, tuple(map(join, a.parts, b.parts)))
    elif are_tuples or (is_one_class and a.python_type in (tuple, str)):
        return Run(tuple if are_tuples else a.python_type, item_kind([items_of(a), items_of(b)]))
    instead = "keep each variable and list to one type, and unpack a mixed tuple into variables"
    raise RefusalError(f"a value that is now {a} and now {b}", instead)


def loose_join(a: Kind, b: Kind) -> Kind:
    try:
        return join(a, b)
    except RefusalError as refusal:
        return Unusable(refusal)
