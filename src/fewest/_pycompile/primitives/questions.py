"""Primitives that ask about kinds, take records apart, or say how the code is to end."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping

from ..._model.question import Step
from .. import attributes, set_order
from ..classes import field_names, is_ordinary, is_record_class
from ..kinds import LETTER, Kind, ListOf, Maybe, Number, Record, Run, Unusable, inner_kind, items_of
from ..library import tables
from ..library.core import Name
from ..numbers import is_truth_class
from ..refusal import WORK_OUT_BEFORE, RefusalError
from ..translation import Translation
from ..values import Value, flag, present, record

_BUILT_IN = bool, int, float, str, tuple, list, set, frozenset, dict, range, Mapping, Iterator, Step

# Asking about kinds


def is_instance(t: Translation, value: Value, classes: Value) -> Value:
    listed = classes.parts if classes.kind.python_type is tuple else [classes]
    wanted = tuple(each.thing for each in listed)
    for cls, each in zip(wanted, listed, strict=True):
        if not isinstance(cls, type) or not (cls in _BUILT_IN or is_ordinary(cls) or is_record_class(cls)):
            raise RefusalError(f"isinstance with {each.kind}", "name a built-in class, or one of your own")
    if isinstance(value.kind, Maybe):
        is_none = flag(int(isinstance(None, wanted)))
        return t.either(value.word, lambda: is_instance(t, present(t.code, value), classes), lambda: is_none)
    if attributes.is_opaque(value := present(t.code, value)):
        raise RefusalError(f"this use of {value.kind}", WORK_OUT_BEFORE)
    kind = value.kind
    if kind.python_type is set and (set in wanted) != (frozenset in wanted):
        is_frozen = attributes.attribute(t, value, "is_frozen").word
        return flag(is_frozen if frozenset in wanted else t.code.negated(is_frozen))
    if value.thing is not None:
        t.reads.watch_class_of(value.thing)
    types = kind.types if isinstance(kind, Number) else [kind.python_type]
    answers = {issubclass(each, wanted) or issubclass(getattr(kind, "cls", each), wanted) for each in types}
    # A plain tuple's kind covers named tuples too.
    may_be_named = kind.python_type is tuple and any(issubclass(cls, tuple) for cls in wanted)
    if len(answers) > 1 or (may_be_named and answers == {False}):
        raise RefusalError(
            "asking the type of a value that may have several", "keep each variable to one type"
        )
    return flag(int(answers.pop()))


def is_number(t: Translation, value: Value) -> Value:
    """Where it is not None."""
    return flag(int(isinstance(inner_kind(value.kind), Number)))


def is_only(t: Translation, value: Value, cls: Value) -> Value:
    return flag(int(value.kind == Number(frozenset([cls.thing]))))


def may_be_truth(t: Translation, number: Value) -> Value:
    kind = inner_kind(number.kind)
    return flag(int(isinstance(kind, Number) and any(map(is_truth_class, kind.types))))


def is_unordered(t: Translation, iterator: Value) -> Value:
    return flag(int(set_order.is_unordered(iterator)))


def is_float(t: Translation, value: Value) -> Value:
    return flag(int(present(t.code, value).is_float))


def is_letter(t: Translation, value: Value) -> Value:
    return flag(int(present(t.code, value).kind is LETTER))


def has_parts(t: Translation, value: Value) -> Value:
    return flag(int(isinstance(present(t.code, value).kind, Record)))


def has_tables(t: Translation, value: Value) -> Value:
    return flag(int(_has_tables(value.kind)))


def _has_tables(kind: Kind) -> bool:
    if isinstance(kind, Record):
        return kind.cls is tables.Index or any(map(_has_tables, kind.parts))
    if isinstance(kind, Run | ListOf):
        return _has_tables(items_of(kind))
    return isinstance(kind, Maybe) and _has_tables(kind.inner)


def refuse(t: Translation, words: Value) -> None:
    raise RefusalError(*words.thing.args)


def unusable(t: Translation, words: Value) -> Value:
    return Value(Unusable(RefusalError(*words.thing.args)))


def give_up(t: Translation, words: Value) -> None:
    raise t.code.finish(t.code.limit(words.thing.args[0]))


# Records


def each_part(t: Translation, function: Value, *records: Value) -> Value:
    columns = zip(*(present(t.code, each).parts for each in records), strict=False)
    return record(t.walkers.call(t, function, list(column)) for column in columns)


def as_record(t: Translation, cls: Value, parts: Value) -> Value:
    if cls.thing is not tuple:
        t.reads.watch_class(cls.thing)
    return record(parts.parts, cls.thing)


def replaced_in_dataclass(t: Translation, original: Value, /, **changes: Value) -> Value:
    t.code.require(int(dataclasses.is_dataclass(present(t.code, original).kind.python_type)))
    return replaced(t, original, **changes)


def replaced(t: Translation, original: Value, /, **changes: Value) -> Value:
    original = present(t.code, original)
    assert isinstance(original.kind, Record)
    names = field_names(original.kind.cls)
    t.code.require(int(changes.keys() <= set(names)))
    return record(map(changes.get, names, original.parts), original.kind.cls)


def attribute(t: Translation, owner: Value, name: Value) -> Value:
    if not isinstance(name.thing, Name):
        raise RefusalError("getattr", "write the attribute after a dot")
    return attributes.attribute(t, owner, name.thing)


def count_a_turn(t: Translation) -> None:
    t.count_a_turn(may_be_endless=True)
