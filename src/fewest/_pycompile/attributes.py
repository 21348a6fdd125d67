"""Attributes and methods. Those of numbers, text and collections are the library's."""

from __future__ import annotations

import itertools
from functools import partial
from types import BuiltinFunctionType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

from .classes import METACLASSES, MISSING, field_names, is_library, is_ordinary, may_be_written_out, member_of
from .kinds import Known, Number, Record
from .library import iterators, maths, sequences, text
from .library.core import Name, Primitive
from .refusal import ONLY_READ, WORK_OUT_BEFORE, RefusalError
from .translation import Translation
from .values import Value, known, present, record

_METHODS: dict[type, type] = {str: text.Text, list: sequences.List, tuple: sequences.Tuple}
_CALLABLES = FunctionType, BuiltinFunctionType, MethodType, partial
_USES = {"__iter__": "a loop over", "__getitem__": "an item of", "__len__": "the length of"}


class Bound:
    """The class of the record that a method is: its function, and then its object."""

    stands_for = MethodType


def is_opaque(value: Value) -> bool:
    """Whether it is an outside object that compiled code may only pass around."""
    cls = type(value.thing)
    return isinstance(value.kind, Known) and not (cls in _CALLABLES or is_ordinary(cls))


def method(t: Translation, owner: Value, name: str, *arguments: Value) -> Value:
    return t.walkers.call(t, special(t, owner, name), list(arguments))


def special(t: Translation, owner: Value, name: str) -> Value:
    """For an operator, Python asks only the class."""
    owner = present(t.code, owner)
    return _bound(t, owner, name, _member(t, owner, name))


def has_method(t: Translation, owner: Value, name: str) -> bool:
    return _member(t, owner, name) is not MISSING


def check_public(owner: Value, name: str) -> None:
    """A user's code sees nothing of the library's insides. In a class, Python would rename `__name`."""
    is_a_model = isinstance(owner.kind, Record) and is_library(owner.kind.cls)
    if name.startswith("__") or (is_a_model and not hasattr(owner.kind.python_type, name)):
        raise RefusalError(f".{name} of {owner.kind}", WORK_OUT_BEFORE)


def attribute(t: Translation, owner: Value, name: str) -> Value:
    owner = present(t.code, owner)
    kind, thing = owner.kind, owner.thing
    if isinstance(kind, Record) and name in (names := field_names(kind.cls)):
        return owner.parts[names.index(name)]
    if type(thing) in METACLASSES:
        return _of_class(t, owner, name)
    member = _member(t, owner, name)
    if isinstance(kind, Known) and (own := _own_attribute(t, owner, name, member)) is not MISSING:
        return t.constant(own) if is_library(type(thing)) else t.outside(own, "globals")
    if name == "_replace" and type(member) is FunctionType and not may_be_written_out(member):
        return record([known(Primitive("replaced")), owner], Bound)
    return _bound(t, owner, name, member)


def _own_attribute(t: Translation, owner: Value, name: str, member: Any) -> Any:
    """What the object itself holds, unless a property of its class comes first."""
    thing = owner.thing
    if type(thing) is ModuleType or type(member) is MemberDescriptorType:
        return t.reads.watch(thing, name, lambda: [getattr(thing, name, MISSING)])[0]
    comes_first = hasattr(member, "__set__") or hasattr(member, "__delete__")
    if comes_first or is_opaque(owner) or not type(thing).__dictoffset__:
        return MISSING
    return t.reads.watch(thing, name, lambda: [vars(thing).get(name, MISSING)])[0]


def _of_class(t: Translation, owner: Value, name: str) -> Value:
    cls = owner.thing
    if cls is itertools.chain and name == "from_iterable":
        return known(iterators.from_iterable)
    if cls is str:
        return record([known(text.method_of_text), known(Name(name))], Bound)
    t.reads.watch_class(cls)
    member = member_of(cls, name)
    return known(member) if type(member) is FunctionType else _of_any(t, owner, name, member, cls)


def _member(t: Translation, owner: Value, name: str) -> Any:
    """What its class defines, or else the library."""
    kind, thing = owner.kind, owner.thing
    if isinstance(kind, Number):
        return member_of(maths.Int, name) if owner.is_whole and not kind.is_numpys else MISSING
    if isinstance(kind, Known):
        t.reads.watch_class_of(thing)
        return member_of(type(thing), name) if is_ordinary(type(thing)) else MISSING
    cls = kind.cls if isinstance(kind, Record) else kind.python_type
    member = member_of(_METHODS.get(cls, cls), name)
    return member_of(sequences.Tuple, name) if member is MISSING and issubclass(cls, tuple) else member


def _bound(t: Translation, owner: Value, name: str, member: Any) -> Value:
    if type(member) is property and member.fget is not None:
        return t.library(member.fget, owner)
    if type(member) is FunctionType and may_be_written_out(member):
        return record([known(member), owner], Bound)
    return _of_any(t, owner, name, member, owner.kind.python_type)


def _of_any(t: Translation, owner: Value, name: str, member: Any, cls: type) -> Value:
    """A member that is the same through the class as through one of its objects."""
    if type(member) is staticmethod:
        return known(member.__func__)
    if type(member) is classmethod and type(member.__func__) is FunctionType:
        return record([known(member.__func__), known(cls)], Bound)
    if member is not MISSING and not hasattr(type(member), "__get__"):
        return t.outside(member, "globals")
    if name in ("__setitem__", "__delitem__"):
        raise RefusalError(f"changing {owner.kind}", ONLY_READ)
    use = _USES.get(name, "this use of" if name.startswith("__") else f".{name} of")
    raise RefusalError(f"{use} {owner.kind}", WORK_OUT_BEFORE)
