"""Calls. Each is written out in place, for the kinds of its arguments."""

from __future__ import annotations

import dataclasses
import operator
from collections.abc import Hashable, Sequence
from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodType, MethodWrapperType
from typing import Any

from . import attributes, expressions, operations, primitives, statements
from .frames import Closure, Consumer, Frame, Generator
from .kinds import Record, field_names, is_record_class
from .library.core import STAND_INS, Primitive
from .refusal import WORK_OUT_BEFORE, RefusalError
from .source import (
    Definition,
    body_of,
    definition_of,
    is_generator,
    is_library,
    local_names,
    may_be_written_out,
)
from .translation import Translation
from .values import NONE, Value, flag, known, present, record

Keywords = dict[str, Value]
_DEEPEST_LIBRARY_CALL = 60
_ADVICE = {
    "print": "leave it out",
    "heappush": "keep a list, and take its min()",
    "heappop": "keep a list, and take its min()",
    "deepcopy": "copy each row with list(row)",
}


def library(t: Translation, function: Any, *arguments: Value) -> Value:
    return call(t, known(function), list(arguments))


def call(
    t: Translation,
    function: Value,
    arguments: list[Value],
    keywords: Keywords | None = None,
    on_return: Consumer | None = None,
) -> Value:
    """With `on_return`, each result is consumed where it is returned, so they need not be alike."""
    function, keywords = present(t.code, function), keywords or {}
    thing = function.thing
    if isinstance(thing, Hashable):
        thing = STAND_INS.get(thing, thing)
    if isinstance(thing, Closure) or (isinstance(thing, FunctionType) and may_be_written_out(thing)):
        return _written_out(t, thing, arguments, keywords, on_return)
    if isinstance(thing, partial):
        given = {name: t.constant(value) for name, value in thing.keywords.items()}
        return call(
            t, known(thing.func), [*map(t.constant, thing.args), *arguments], given | keywords, on_return
        )
    if (method_of_it := _as_method(t, function)) is not None:
        inner, owner = method_of_it.parts
        return call(t, inner, [owner, *arguments], keywords, on_return)
    result = _built_in(t, function if thing is None else known(thing), arguments, keywords)
    if on_return is not None:
        on_return(result)
    return result


def _as_method(t: Translation, function: Value) -> Value | None:
    thing = function.thing
    if isinstance(function.kind, Record) and function.kind.cls is attributes.Bound:
        return function
    if isinstance(thing, MethodType) and isinstance(thing.__func__, FunctionType):
        is_open = may_be_written_out(thing.__func__)
        return (
            record([known(thing.__func__), t.constant(thing.__self__)], attributes.Bound) if is_open else None
        )
    if isinstance(thing, BuiltinFunctionType | MethodWrapperType) and thing.__self__ is not None:
        owner = t.constant(thing.__self__)
        return (
            attributes.attribute(t, owner, thing.__name__)
            if attributes.has_method(owner, thing.__name__)
            else None
        )
    is_object = not isinstance(thing, type | Primitive) and attributes.has_method(function, "__call__")
    return attributes.attribute(t, function, "__call__") if is_object else None


def _built_in(t: Translation, function: Value, arguments: list[Value], keywords: Keywords) -> Value:
    thing = function.thing
    if isinstance(thing, Primitive):
        return primitives.named(thing.name)(t, *arguments, **keywords) or NONE
    if isinstance(thing, type) and is_record_class(thing):
        return _new_record(t, thing, arguments, keywords)
    if thing in operations.RELATIONS and len(arguments) == 2:
        return flag(operations.compared(t, thing, *arguments))
    if thing in expressions.OPERATORS.values() and len(arguments) == 2:
        return operations.binary(t, thing, *arguments)
    if thing is operator.getitem and len(arguments) == 2:
        return operations.subscript(t, *arguments)
    if isinstance(thing, type) and thing.__module__ != "builtins" and hasattr(thing, "__dict__"):
        raise RefusalError(f"making {Record(thing, ())}", "use tuples, named tuples, lists, sets and dicts")
    name = getattr(thing, "__name__", str(function.kind))
    raise RefusalError(f"a call of {name}", _ADVICE.get(name, WORK_OUT_BEFORE))


def _new_record(t: Translation, cls: Any, arguments: list[Value], keywords: Keywords) -> Value:
    names = field_names(cls)
    if dataclasses.is_dataclass(cls):
        defaults = {each.name: each.default for each in dataclasses.fields(cls)}
    else:
        defaults = cls._field_defaults
    given = {name: t.constant(value) for name, value in defaults.items() if value is not dataclasses.MISSING}
    given |= dict(zip(names, arguments, strict=False)) | keywords
    t.code.require(int(len(arguments) <= len(names) and given.keys() == set(names)))
    return record((given[name] for name in names), cls)


def _written_out(
    t: Translation,
    function: Closure | FunctionType,
    arguments: list[Value],
    keywords: Keywords,
    on_return: Consumer | None,
) -> Value:
    t.lessons.spend(0)
    if isinstance(function, Closure):
        node, defaults, outer = function.node, function.defaults, function.outer
        real = outer.function
    else:
        node, defaults, outer = definition_of(function), _defaults(t, function), None
        real = function
    if t.calls.count(node) > (_DEEPEST_LIBRARY_CALL if is_library(real) else 0):
        raise RefusalError("recursion", "write a loop, with a list for what is still to do")
    frame = Frame(t, t.new_site(node), local_names(node), real, outer)
    for name, value in _matched(node, arguments, keywords, defaults).items():
        frame.write(name, value)
    if not is_generator(node):
        frame.on_return = on_return and _outside_calls(t, on_return)
        return _run(frame, node)

    def run(consumer: Consumer) -> None:
        frame.on_yield = _outside_calls(t, consumer)
        _run(frame, node)

    generator = known(Generator(t, frame.capture().site, run))
    if on_return is not None:
        on_return(generator)
    return generator


def _outside_calls(t: Translation, consumer: Consumer) -> Consumer:
    """The consumer's code stands inside a function's, but that function does not call it."""
    calls, place = t.calls, t.code.place

    def consume(value: Value) -> None:
        inner = t.calls, t.code.place
        t.calls, t.code.place = calls, place if place.file else t.code.place
        try:
            with t.inside(t.new_site("yield")):
                consumer(value)
        finally:
            t.calls = inner[0]
        t.code.place = inner[1]

    return consume


def _run(frame: Frame, node: Definition) -> Value:
    t = frame.t

    def body() -> None:
        statements.execute(frame, body_of(node))
        if frame.on_return is not None:
            frame.on_return(NONE)

    calls, t.calls, frame.returns = t.calls, (*t.calls, node), []
    frame.site.visits.clear()
    with t.inside(frame.site):
        t.follow(body, frame.returns)
    t.calls = calls
    for way in frame.returns:
        frame.close(way.variables)
    return t.meet(frame.returns)


def _defaults(t: Translation, function: FunctionType) -> Keywords:
    code = function.__code__
    last = zip(
        reversed(code.co_varnames[: code.co_argcount]), reversed(function.__defaults__ or ()), strict=False
    )
    return {name: t.constant(value) for name, value in [*last, *(function.__kwdefaults__ or {}).items()]}


def _matched(
    node: Definition, arguments: Sequence[Value], keywords: Keywords, defaults: Keywords
) -> Keywords:
    wanted = node.args
    in_order = [each.arg for each in wanted.posonlyargs + wanted.args]
    matched = defaults | dict(zip(in_order, arguments, strict=False)) | keywords
    has_too_many = len(arguments) > len(in_order) and not wanted.vararg
    names = {*in_order, *(each.arg for each in wanted.kwonlyargs)}
    if has_too_many or wanted.kwarg or matched.keys() != names:
        name = getattr(node, "name", "a lambda").rstrip("_")
        raise RefusalError(f"a call of {name} with these arguments", "use its simplest form")
    return matched | ({wanted.vararg.arg: record(arguments[len(in_order) :])} if wanted.vararg else {})
