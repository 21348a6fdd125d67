"""Calls. Each is written out in place, for the kinds of its arguments."""

from __future__ import annotations

import dataclasses
import inspect
import operator
from collections.abc import Sequence
from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodType, MethodWrapperType
from typing import Any

from . import attributes, operations, primitives
from .classes import described, field_names, is_library, is_record_class, may_be_written_out
from .frames import Closure, Consumer, Frame, Generator
from .kinds import Known, Record
from .library.core import STAND_INS, Primitive
from .reads import entries_of
from .refusal import WORK_OUT_BEFORE, RefusalError
from .source import Definition, body_of, definition_of, is_generator, local_names
from .translation import Translation
from .values import NONE, Value, known, present, record

Keywords = dict[str, Value]
_DEEPEST_LIBRARY_CALL = 60
_ADVICE = {
    "print": "leave it out",
    "heappush": "keep a list, and take its min()",
    "heappop": "keep a list, and take its min()",
    "deepcopy": "copy each row with list(row)",
}


def call(
    t: Translation,
    function: Value,
    arguments: list[Value],
    keywords: Keywords | None = None,
    on_return: Consumer | None = None,
) -> Value:
    """With `on_return`, each result is consumed where it is returned, so they need not be alike."""
    function, keywords = present(t.code, function), keywords or {}
    thing = STAND_INS.get(id(function.thing), function.thing)
    if type(thing) is Closure or (type(thing) is FunctionType and may_be_written_out(thing)):
        return _written_out(t, thing, arguments, keywords, on_return)
    if isinstance(function.kind, Record) and function.kind.cls is attributes.Bound:
        inner, owner = function.parts
        return call(t, inner, [owner, *arguments], keywords, on_return)
    if type(thing) is partial:
        t.reads.watch(thing, "(parts)", lambda: [thing.func, thing.args, *entries_of(thing.keywords)])
        given = {name: t.constant(value) for name, value in thing.keywords.items()}
        earlier = map(t.constant, thing.args)
        return call(t, t.constant(thing.func), [*earlier, *arguments], given | keywords, on_return)
    if type(thing) is Primitive:
        result = primitives.named(thing.name)(t, *arguments, **keywords) or NONE
    elif (method_of_it := _as_method(t, function)) is not None:
        return call(t, method_of_it, arguments, keywords, on_return)
    else:
        result = _built_in(t, function, arguments, keywords)
    if on_return is not None:
        on_return(result)
    return result


def _as_method(t: Translation, function: Value) -> Value | None:
    thing = function.thing
    if type(thing) is MethodType:
        return record([t.constant(thing.__func__), t.constant(thing.__self__)], attributes.Bound)
    if type(thing) in (BuiltinFunctionType, MethodWrapperType) and thing.__self__ is not None:
        owner = t.constant(thing.__self__)
        return None if isinstance(owner.kind, Known) else attributes.attribute(t, owner, thing.__name__)
    if attributes.has_method(t, function, "__call__"):
        return attributes.special(t, function, "__call__")
    return None


def _built_in(t: Translation, function: Value, arguments: list[Value], keywords: Keywords) -> Value:
    thing = function.thing
    if isinstance(thing, type) and is_record_class(thing):
        return _new_record(t, thing, arguments, keywords)
    if type(thing) is BuiltinFunctionType and len(arguments) == 2 and not keywords:
        if thing in operations.RELATIONS:
            return operations.compared(t, thing, *arguments)
        if thing in operations.OPERATORS.values():
            return operations.binary(t, thing, *arguments)
        if thing is operator.getitem:
            return operations.subscript(t, *arguments)
    if isinstance(thing, type) and thing.__module__ != "builtins":
        raise RefusalError(f"making {described(thing)}", "use tuples, named tuples, lists, sets and dicts")
    name = getattr(thing, "__name__", str(function.kind))
    raise RefusalError(f"a call of {name}", _ADVICE.get(name, WORK_OUT_BEFORE))


def _new_record(t: Translation, cls: Any, arguments: list[Value], keywords: Keywords) -> Value:
    maker = cls.__new__ if issubclass(cls, tuple) else cls.__init__
    t.reads.watch_class(cls)
    t.reads.watch_function(maker)
    signature = inspect.signature(maker)
    given = signature.bind(None, *arguments, **keywords).arguments
    for name in (name for name in field_names(cls) if name not in given):
        field = getattr(cls, "__dataclass_fields__", {}).get(name)
        if field is not None and field.default_factory is not dataclasses.MISSING:
            given[name] = t.library(field.default_factory)
        else:
            given[name] = t.constant(signature.parameters[name].default)
    return record((given[name] for name in field_names(cls)), cls)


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
        t.reads.watch_function(function)
        node, defaults, outer = definition_of(function), _defaults(t, function), None
        real = function
    if t.calls.count(node) > (_DEEPEST_LIBRARY_CALL if is_library(real) else 0):
        raise RefusalError("recursion", "write a loop, with a list for what is still to do")
    frame = Frame(t, t.new_site(node), local_names(node), real, outer)
    for name, value in _matched(node, arguments, keywords, defaults).items():
        # Python's own iterators take hold of their items as they are made, and not at the first turn.
        is_taken_now = name == "items" and not frame.is_users and is_generator(node)
        frame.write(name, operations.iterated(t, value) if is_taken_now else value)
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
        t.walkers.execute(frame, body_of(node))
        if frame.on_return is not None:
            frame.on_return(NONE)

    calls, t.calls, frame.returns = t.calls, (*t.calls, node), []
    frame.set_turn = t.set_turn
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
    by_name = [each.arg for each in wanted.args + wanted.kwonlyargs]
    given = dict(zip(in_order, arguments, strict=False))
    matched = defaults | given | keywords
    has_too_many = len(arguments) > len(in_order) and not wanted.vararg
    are_keywords_free = keywords.keys() <= set(by_name) - given.keys()
    if has_too_many or wanted.kwarg or not are_keywords_free or matched.keys() != {*in_order, *by_name}:
        name = getattr(node, "name", "a lambda").rstrip("_")
        raise RefusalError(f"a call of {name} with these arguments", "use its simplest form")
    return matched | ({wanted.vararg.arg: record(arguments[len(in_order) :])} if wanted.vararg else {})
