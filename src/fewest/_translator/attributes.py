"""Attributes and methods. Those of numbers, text and collections are the library's."""

from __future__ import annotations

from types import FunctionType, MethodType, ModuleType
from typing import Any

from . import calls
from .frames import Closure, Generator
from .kinds import Known, Number, Record, field_names, is_generated, is_sequence
from .library import maths, sequences, text
from .library.core import Primitive
from .refusal import ONLY_READ, WORK_OUT_BEFORE, RefusalError
from .source import (
    is_library,
    may_be_written_out,
)
from .translation import Translation
from .values import Value, known, present, record

_METHODS: dict[type, type] = {str: text.Text, list: sequences.List, tuple: sequences.Tuple, int: maths.Int}


class Bound:
    """The class of the record that a method is: its function, and then its object."""

    stands_for = MethodType


def method(t: Translation, owner: Value, name: str, *arguments: Value) -> Value:
    return calls.call(t, attribute(t, owner, name), list(arguments))


def has_method(owner: Value, name: str) -> bool:
    return _member(owner, name) is not None


def attribute(t: Translation, owner: Value, name: str) -> Value:
    owner = present(t.code, owner)
    kind, thing = owner.kind, owner.thing
    if isinstance(kind, Record) and name in (names := field_names(kind.cls)):
        return owner.parts[names.index(name)]
    if isinstance(thing, type) and (of_class := getattr(_METHODS.get(thing), name, None)) is not None:
        return known(of_class)
    if (member := _member(owner, name)) is not None:
        if isinstance(member, property):
            return calls.library(t, member.fget, owner)
        return record([known(member), owner], Bound)
    if isinstance(kind, Known) and hasattr(thing, name):
        if is_library(type(thing)) or (isinstance(thing, ModuleType) and callable(getattr(thing, name))):
            return t.constant(getattr(thing, name))
        return t.outside(lambda: getattr(thing, name), "globals")
    if isinstance(kind, Record) and name == "_replace" and field_names(kind.cls):
        return record([known(Primitive("replaced")), owner], Bound)
    if isinstance(kind, Record) and hasattr(kind.cls, name) and not callable(getattr(kind.cls, name)):
        return t.outside(lambda: getattr(kind.cls, name), "globals")
    raise _no_such(owner, name)


def _member(owner: Value, name: str) -> Any:
    """A method or a property, written in Python: the class's own, or else the library's."""
    kind = owner.kind
    if isinstance(kind, Known):
        is_own = name in getattr(kind.thing, "__dict__", ()) or isinstance(kind.thing, Closure | Generator)
        classes = [] if is_own else list(type(kind.thing).__mro__)
    elif isinstance(kind, Record) and kind.cls is not list:
        classes = [*kind.cls.__mro__, *([sequences.Tuple, sequences.Sequence] if is_sequence(kind) else [])]
    else:
        cls = int if isinstance(kind, Number) and owner.is_whole else kind.python_type
        classes = list(_METHODS[cls].__mro__) if cls in _METHODS else []
    for member in (vars(cls).get(name) for cls in classes):
        function = member.fget if isinstance(member, property) else member
        if isinstance(function, FunctionType) and may_be_written_out(function) and not is_generated(function):
            return member
    return None


def _no_such(owner: Value, name: str) -> RefusalError:
    if name in ("__setitem__", "__delitem__"):
        return RefusalError(f"changing {owner.kind}", ONLY_READ)
    uses = {"__iter__": "a loop over", "__getitem__": "an item of", "__len__": "the length of"}
    return RefusalError(f"{uses.get(name, f'.{name} of')} {owner.kind}", WORK_OUT_BEFORE)
