"""What is known of a value before the program runs. A value of each kind is so many 64-bit words:

Number   | an int, or a float's bits |
Letter   | code point |                       a string of one character
Record   | first part ... | second ... |      a tuple of a fixed length, a named tuple, a frozen dataclass
Run      | address | length |                 a tuple or a string of any length
ListOf   | header | ──> | address | length | capacity |
Maybe    | 1 | the value ... |  or  | 0 | 0 ... |  for None
"""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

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
        name = self.python_type.__name__
        return f"an {name}" if name[0] in "aeiouAEIOU" else f"a {name}"


class Never(Kind):
    """Of the items of a list that is always empty."""


@dataclass(frozen=True)
class Number(Kind):
    types: frozenset[type]  # that Python may have here. With float among them, all are held as floats
    width = 1

    @property
    def python_type(self) -> type:
        return next(each for each in (float, int, bool) if each in self.types)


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
        return getattr(self.cls, "stands_for", self.cls)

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
        self.is_stale, self.is_constant = False, is_constant

    @property
    def root(self) -> Cell:
        return self if self._parent is self else self._parent.root

    @property
    def kind(self) -> Kind:
        self.root._was_read = True
        return self.root._kind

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
            self.root._was_read |= other.root._was_read
            self.root.is_constant &= other.root.is_constant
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
        return getattr(type(self.thing), "stands_for", type(self.thing))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Known) and self.thing is other.thing


@dataclass(frozen=True, eq=False)
class Unusable(Kind):
    """It may be passed around, and is refused only if it is used."""

    refusal: RefusalError
    can_be_stored = False


NEVER, LETTER = Never(), Letter()
BOOL, INT, FLOAT = (Number(frozenset([each])) for each in (bool, int, float))
NOTHING, TEXT = Maybe(NEVER), Run(str, LETTER)


_ASSUMED = "__eq__", "__ne__", "__hash__", "__getitem__", "__iter__", "__len__"


def field_names(cls: type) -> tuple[str, ...]:
    if dataclasses.is_dataclass(cls):
        return tuple(each.name for each in dataclasses.fields(cls))
    return tuple(getattr(cls, "_fields", ()))


def is_record_class(cls: type) -> bool:
    """Whether its objects are no more than their fields, and are made and compared in the usual way."""
    if not dataclasses.is_dataclass(cls):
        is_named_tuple = issubclass(cls, tuple) and hasattr(cls, "_fields")
        return is_named_tuple and _own_methods(cls).isdisjoint(_ASSUMED) and is_generated(cls.__new__)
    if hasattr(cls, "stands_for"):
        return True
    if hasattr(cls, "__post_init__") or not all(
        each.compare and each.init for each in dataclasses.fields(cls)
    ):
        return False
    is_frozen: bool = cls.__dataclass_params__.frozen  # type: ignore[attr-defined]
    return is_frozen and is_generated(cls.__eq__) and is_generated(cls.__init__)


def _own_methods(cls: type) -> set[str]:
    """Those that a user wrote for Python's operators and built-ins."""
    members = ((name, member) for base in cls.__mro__ for name, member in vars(base).items())
    written = {name for name, member in members if name.startswith("__") and hasattr(member, "__code__")}
    return written - {"__new__", "__repr__", "__str__", "__getnewargs__", "__replace__", "__annotate_func__"}


def is_generated(method: Any) -> bool:
    """By `dataclass` or `namedtuple`."""
    return hasattr(method, "__code__") and bool(method.__code__.co_filename == "<string>")


def is_sequence(kind: Kind) -> bool:
    return not isinstance(kind, Known) and issubclass(
        getattr(kind, "cls", kind.python_type), tuple | list | str
    )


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
        return Maybe(join(a.inner if isinstance(a, Maybe) else a, b.inner if isinstance(b, Maybe) else b))
    if isinstance(a, Number) and isinstance(b, Number):
        return Number(a.types | b.types)
    if isinstance(a, ListOf) and isinstance(b, ListOf):
        a.cell.merge(b.cell)
        return a
    classes = {each.python_type for each in (a, b)}
    if len(classes) > 1 and any(map(_own_methods, classes)):  # as plain tuples, they would add up another way
        raise _mixture(a, b)
    if isinstance(a, Record) and isinstance(b, Record) and len(a.parts) == len(b.parts):
        cls = a.cls if issubclass(b.cls, a.cls) else b.cls
        if issubclass(a.cls, cls):
            return Record(cls, tuple(map(join, a.parts, b.parts)))
    for cls in (tuple, str):
        if (
            is_sequence(a)
            and is_sequence(b)
            and issubclass(a.python_type, cls)
            and issubclass(b.python_type, cls)
        ):
            return Run(cls, item_kind([items_of(a), items_of(b)]))
    raise _mixture(a, b)


def _mixture(a: Kind, b: Kind) -> RefusalError:
    instead = "keep each variable and list to one type, and unpack a mixed tuple into variables"
    return RefusalError(f"a value that is now {a} and now {b}", instead)


def loose_join(a: Kind, b: Kind) -> Kind:
    try:
        return join(a, b)
    except RefusalError as refusal:
        return Unusable(refusal)
