"""The classes that compiled code knows. Each is judged exactly: a subclass is another class, and is refused
unless it passes these tests itself. Nothing here is cached, since a class may be changed between searches.
"""

from __future__ import annotations

import dataclasses
import sys
from abc import ABC, ABCMeta
from collections.abc import Sequence
from enum import Enum
from operator import attrgetter, itemgetter
from types import FunctionType, MemberDescriptorType, SimpleNamespace
from typing import Any, Generic

from .refusal import RefusalError

MISSING = object()
METACLASSES = type, ABCMeta
ORDERINGS = frozenset(["__lt__", "__le__", "__gt__", "__ge__"])
_BINARY = "add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift"
_OPERATORS = ORDERINGS.union(
    (f"__{side}{name}__" for side in ("", "r", "i") for name in (*_BINARY, "and", "or", "xor")),
    ["__neg__", "__pos__", "__abs__", "__invert__"],
)
# Compiled code never calls these, so they may do anything.
_IDLE = {"__doc__", "__dict__", "__weakref__", "__repr__", "__str__", "__format__", "__annotate_func__"}
_IDLE |= {"__getnewargs__", "__getstate__", "__setstate__", "__replace__", "__class_getitem__"}
_EMPTY_BASES = object, ABC, Generic


def _module_of(defined: FunctionType | type) -> str:
    """A function's `__module__` would not do, since `functools.wraps` copies it."""
    return str(defined.__module__ if isinstance(defined, type) else defined.__globals__.get("__name__"))


def is_library(defined: FunctionType | type) -> bool:
    return _module_of(defined).startswith(str(__package__))


def may_be_written_out(defined: FunctionType | type) -> bool:
    """Not the code of NumPy or of Python's own library, whose lines would mean nothing to the user."""
    package = _module_of(defined).partition(".")[0]
    return package not in sys.stdlib_module_names and package not in ("numpy", "numba")


def described(cls: type) -> str:
    """An object of the class, in a user's terms."""
    name = "Enum" if issubclass(cls, Enum) else cls.__name__
    if cls.__module__ == "numpy":
        name = f"NumPy {name}"
    elif name != "Enum" and cls.__mro__[1:-1] and cls.__mro__[-2] in (int, float, str, list, set, dict):
        name += f" (a subclass of {cls.__mro__[-2].__name__})" * may_be_written_out(cls)
    return f"an {name}" if name[0] in "aeiouAEIOU" else f"a {name}"


def member_of(cls: type, name: str) -> Any:
    """What the class defines under this name, with no descriptor run. Python's own bases are left out."""
    own = (vars(base) for base in cls.__mro__ if base not in (*_EMPTY_BASES, tuple))
    return next((members[name] for members in own if name in members), MISSING)


def is_ordinary(cls: type) -> bool:
    """Whether its objects are a user's own, and find their attributes in the usual way."""
    is_users = all(base in _EMPTY_BASES or may_be_written_out(base) for base in cls.__mro__)
    is_usual = member_of(cls, "__getattribute__") is MISSING and member_of(cls, "__class__") is MISSING
    return cls is SimpleNamespace or (is_users and is_usual and type(cls) in METACLASSES)


def is_number_class(cls: type) -> bool:
    """NumPy's uint64 is left out, since with a signed int it makes a float."""
    if cls.__module__ != "numpy":
        return cls in (bool, int, float)
    numpy = sys.modules["numpy"]
    return issubclass(
        cls, numpy.signedinteger | numpy.uint8 | numpy.uint16 | numpy.uint32 | numpy.float64 | numpy.bool_
    ) and not issubclass(cls, numpy.timedelta64)


def is_text_class(cls: type) -> bool:
    return cls is str or (cls.__module__ == "numpy" and issubclass(cls, str))


# Records: named tuples and frozen dataclasses


def field_names(cls: type) -> tuple[str, ...]:
    if dataclasses.is_dataclass(cls):
        return tuple(each.name for each in dataclasses.fields(cls))
    return tuple(getattr(cls, "_fields", ()))


def is_record_class(cls: Any) -> bool:
    """Whether its objects are no more than their fields, and are made, read and compared in the usual way."""
    if is_library(cls) or not (issubclass(cls, tuple) or dataclasses.is_dataclass(cls)):
        return dataclasses.is_dataclass(cls)
    if type(cls) not in METACLASSES or not special_methods(cls) <= _OPERATORS:
        return False
    members = [member_of(cls, name) for name in field_names(cls)]
    if not dataclasses.is_dataclass(cls):
        return _is_generated(cls.__new__) and all(type(each).__name__ == "_tuplegetter" for each in members)
    options, maker = cls.__dataclass_params__, cls.__init__  # type: ignore[union-attr,misc]
    if not (options.frozen and options.eq and options.init) or issubclass(cls, tuple):  # type: ignore[arg-type]
        return False
    parameters = maker.__code__.co_argcount + maker.__code__.co_kwonlyargcount - 1
    has_descriptors = any(
        hasattr(each, "__get__") and type(each) is not MemberDescriptorType for each in members
    )
    are_usual = all(each.compare and each.init for each in dataclasses.fields(cls))
    return are_usual and parameters == len(members) and not has_descriptors


def is_bare_tuple(cls: type) -> bool:
    """Whether a plain tuple can stand for one: all that a tuple does, it does alike."""
    if cls is tuple or not issubclass(cls, tuple):
        return cls is tuple
    keeps_methods = member_of(cls, "index") is MISSING and member_of(cls, "count") is MISSING
    return keeps_methods and not special_methods(cls) and is_record_class(cls)


def special_methods(cls: type) -> set[str]:
    """Those for Python's operators and built-ins, but not what `dataclass` or `namedtuple` wrote."""
    names = {name for base in cls.__mro__ for name in vars(base) if name[:2] == name[-2:] == "__"}
    members = {name: member_of(cls, name) for name in names - _IDLE}
    return {
        name
        for name, member in members.items()
        if (member is None or callable(member) or hasattr(member, "__get__")) and not _is_generated(member)
    }


def _is_generated(method: Any) -> bool:
    function = getattr(method, "__func__", method)
    if type(function) is not FunctionType:
        return False
    is_from_dataclass = function.__code__.co_qualname.startswith("__create_fn__")
    return is_from_dataclass or _module_of(function).startswith("namedtuple_")


def fields_of(records: Sequence[Any], cls: type) -> list[list[Any]]:
    """A column for each field. The records are all as long."""
    names = field_names(cls)
    if cls.__dictoffset__ and not all(vars(each).keys() <= set(names) for each in records):
        raise RefusalError(f"{described(cls)} with attributes beside its fields", "make them fields")
    getters = (
        map(itemgetter, range(len(records[0]))) if issubclass(cls, tuple | list) else map(attrgetter, names)
    )
    return [list(map(getter, records)) for getter in getters]
