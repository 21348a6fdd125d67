"""Primitives that ask about kinds, take records apart, or say how the code is to end."""

from __future__ import annotations

from .. import attributes, calls
from ..kinds import (
    LETTER,
    Kind,
    ListOf,
    Maybe,
    Number,
    Record,
    Run,
    field_names,
    items_of,
)
from ..library import tables
from ..library.core import Name
from ..refusal import RefusalError
from ..translation import Translation
from ..values import Value, flag, present, record

# Asking about kinds


def is_instance(t: Translation, value: Value, classes: Value) -> Value:
    wanted = tuple(each.thing for each in (classes.parts if isinstance(classes.kind, Record) else [classes]))
    if isinstance(value.kind, Maybe):
        is_none = flag(int(isinstance(None, wanted)))
        return t.either(value.word, lambda: is_instance(t, present(t.code, value), classes), lambda: is_none)
    kind = present(t.code, value).kind
    if isinstance(kind, Record) and kind.cls is tables.Set and (set in wanted) != (frozenset in wanted):
        is_frozen = attributes.attribute(t, value, "is_frozen").word
        return flag(is_frozen if frozenset in wanted else t.code.negated(is_frozen))
    types = kind.types if isinstance(kind, Number) else [kind.python_type]
    answers = {issubclass(each, wanted) or issubclass(getattr(kind, "cls", each), wanted) for each in types}
    if len(answers) > 1:
        raise RefusalError("asking the type of a number that has several", "keep each variable to one type")
    return flag(int(answers.pop()))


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


def give_up(t: Translation, words: Value) -> None:
    raise t.code.finish(t.code.limit(words.thing.args[0]))


# Records


def each_part(t: Translation, function: Value, *records: Value) -> Value:
    columns = zip(*(present(t.code, each).parts for each in records), strict=False)
    return record(calls.call(t, function, list(column)) for column in columns)


def as_record(t: Translation, cls: Value, parts: Value) -> Value:
    return record(parts.parts, cls.thing)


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
    t.count_a_turn()


def note_set_order(t: Translation, members: Value) -> None:
    assert isinstance(members.kind, ListOf)
    t.takes_sets_in_order |= not members.kind.cell.root.is_constant
