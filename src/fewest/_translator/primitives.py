"""The few operations that the library is built on. `library/core.py` names each, and says what it does."""

from __future__ import annotations

from collections.abc import Callable

from . import calls, numbers, operations
from .code import NO_ROOM, Word
from .frames import Consumer, Generator
from .kinds import (
    FLOAT,
    INT,
    LETTER,
    NEVER,
    Cell,
    Kind,
    ListOf,
    Maybe,
    Number,
    Record,
    Run,
    field_names,
    is_sequence,
    item_kind,
    items_of,
)
from .library import tables
from .library.core import Name
from .memory import ADDRESS, CAPACITY, LENGTH, UNCHANGEABLE
from .refusal import ONLY_READ, RefusalError
from .translation import Translation
from .values import Value, flag, known, present, record, whole

_ODD = 0x9E3779B97F4A7C15 - (1 << 64)

# Asking about kinds


def is_instance(t: Translation, value: Value, classes: Value) -> Value:
    wanted = tuple(each.thing for each in (classes.parts if isinstance(classes.kind, Record) else [classes]))
    if isinstance(value.kind, Maybe):
        is_none = flag(int(isinstance(None, wanted)))
        return t.either(value.word, lambda: is_instance(t, present(t.code, value), classes), lambda: is_none)
    kind = present(t.code, value).kind
    if isinstance(kind, Record) and kind.cls is tables.Set and (set in wanted) != (frozenset in wanted):
        is_frozen = calls.attribute(t, value, "is_frozen").word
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
    return calls.attribute(t, owner, name.thing)


# Sequences


def length(t: Translation, items: Value) -> Value:
    items = present(t.code, items)
    return whole(t.memory.length(items)) if is_sequence(items.kind) else calls.method(t, items, "__len__")


def item(t: Translation, items: Value, place: Value) -> Value:
    return t.memory.item(present(t.code, items), present(t.code, place).word)


place_in = operations.place_in


def joined(t: Translation, first: Value, *others: Value) -> Value:
    pieces = [present(t.code, each) for each in (first, *others)]
    if all(isinstance(each.kind, Record) for each in pieces) and pieces[0].kind.python_type is not list:
        return record(part for each in pieces for part in each.parts)
    return _copied(t, pieces[0], pieces)


def listed(t: Translation, items: Value) -> Value:
    return _copied(t, None, [present(t.code, items)])


def _copied(t: Translation, like: Value | None, pieces: list[Value]) -> Value:
    kind = item_kind([items_of(each.kind) for each in pieces])
    if like is not None and like.kind.python_type is not list:
        return Value(Run(_flavour(like), kind), t.memory.end_to_end(pieces, kind))
    cell = t.new_cell()
    cell.widen(kind)
    return t.memory.new_list(cell, *t.memory.end_to_end(pieces, kind if kind is NEVER else cell.kind))


def _flavour(like: Value) -> type:
    return str if like.kind.python_type is str else tuple


def frozen(t: Translation, like: Value, items: Value) -> Value:
    if like.kind.python_type is list:
        return items
    kind = LETTER if _flavour(like) is str else items_of(items.kind)
    return Value(Run(_flavour(like), kind), (t.memory.address(items), t.memory.length(items)))


def view(t: Translation, items: Value, first: Value, count: Value) -> Value:
    if not isinstance(items.kind, Run | ListOf):
        items = _copied(t, items, [items])
    kind = items_of(items.kind)
    address = t.code.apply("add", t.memory.address(items), t.code.apply("mul", first.word, 8 * kind.width))
    part = Value(Run(_flavour(items), kind), (address, count.word))
    return listed(t, part) if isinstance(items.kind, ListOf) else part


def built(t: Translation, like: Value, count: Value, function: Value) -> Value:
    """The loop is written first, since its items' kind decides how much memory they need."""
    code, size, address = t.code, present(t.code, count).word, t.code.register()
    cell = t.new_cell() if like.kind.python_type is list else Cell(NEVER, is_constant=False)
    before, loop = code.block, code.new_block()

    def fill(index: Word) -> None:
        value = calls.call(t, function, [whole(index)])
        cell.widen(value.kind)
        t.memory.write(address, index, cell.kind, value)

    code.block = loop
    t.counting(lambda: size, fill)
    after, code.block = code.block, before
    code.name(t.memory.allocate(size, cell.kind), address)
    code.jump(loop)
    code.block = after
    if like.kind.python_type is list:
        return t.memory.new_list(cell, address, size)
    return Value(Run(_flavour(like), LETTER if _flavour(like) is str else cell.kind), (address, size))


def clamped(t: Translation, index: Value, low: Value, high: Value, length: Value) -> Value:
    code, index = t.code, present(t.code, index)
    if not index.is_whole:
        raise RefusalError(f"a slice that may end at {index.kind}", "make it an int")
    place = code.apply("add", index.word, code.select(code.compare("slt", index.word, 0), length.word, 0))
    place = code.select(code.compare("slt", place, low.word), low.word, place)
    return whole(code.select(code.compare("sgt", place, high.word), high.word, place))


# Lists


def changeable(t: Translation, items: Value) -> Value:
    if not isinstance(items.kind, ListOf) or items.kind.cell.root.is_constant:
        raise RefusalError("changing something that was made outside the function", ONLY_READ)
    is_own = t.code.compare("ne", t.code.load(items.word, CAPACITY), UNCHANGEABLE)
    t.code.require(is_own, t.code.limit("it changes something that was made outside it"))
    return items


def expect(t: Translation, items: Value, value: Value) -> None:
    assert isinstance(items.kind, ListOf)
    items.kind.cell.widen(value.kind)


def append(t: Translation, items: Value, value: Value) -> None:
    t.memory.append(items, value)


def put(t: Translation, items: Value, place: Value, value: Value) -> None:
    expect(t, items, value)
    t.memory.write(t.memory.address(items), place.word, items_of(items.kind), value)


def zero(t: Translation, items: Value, count: Value) -> None:
    code, address = t.code, t.memory.allocate(count.word, INT)
    expect(t, items, whole(0))
    with code.counting(count.word) as index:
        code.store(0, address, index)
    for field, word in (ADDRESS, address), (LENGTH, count.word), (CAPACITY, count.word):
        code.store(word, items.word, field)


def keep(t: Translation, items: Value, first: Value, count: Value) -> None:
    code, header = t.code, items.word
    skipped = code.apply("mul", first.word, 8 * items_of(items.kind).width)
    code.store(code.apply("add", code.load(header, ADDRESS), skipped), header, ADDRESS)
    code.store(code.apply("sub", code.load(header, CAPACITY), first.word), header, CAPACITY)
    code.store(count.word, header, LENGTH)


# Numbers and letters


def code_of(t: Translation, letter: Value) -> Value:
    return whole(letter.word)


def letter_of(t: Translation, code: Value) -> Value:
    return Value(LETTER, present(t.code, code).words)


def mixed(t: Translation, seed: Value, number: Value) -> Value:
    product = t.code.apply("mul", t.code.apply("xor", seed.word, present(t.code, number).word), _ODD)
    return whole(t.code.apply("xor", product, t.code.apply("lshr", product, 32)))


def count_bits(t: Translation, number: Value) -> Value:
    return whole(t.code.call("i64", "llvm.ctpop.i64", "i64", number.word))


def truncated(t: Translation, number: Value) -> Value:
    return numbers.truncated(t.code, _number(t, number))


def as_float(t: Translation, number: Value) -> Value:
    return t.memory.converted(_number(t, number), FLOAT)


def from_c(t: Translation, function: Value, *arguments: Value) -> Value:
    doubles = [numbers.double(t.code, _number(t, each)) for each in arguments]
    return numbers.real(t.code, t.code.call("double", function.thing, "double", *doubles))


def _number(t: Translation, value: Value) -> Value:
    if not isinstance((value := present(t.code, value)).kind, Number):
        raise RefusalError(f"{value.kind} in the place of a number", "use ints and floats")
    return value


def count_a_turn(t: Translation) -> None:
    t.count_a_turn()


def note_set_order(t: Translation, members: Value) -> None:
    assert isinstance(members.kind, ListOf)
    t.takes_sets_in_order |= not members.kind.cell.root.is_constant


# What an entry takes and gives


def results(t: Translation, function: Value, argument: Value) -> Value:
    def run(consumer: Consumer) -> None:
        calls.call(t, function, [argument], on_return=lambda items: operations.each(t, items, consumer))

    return known(Generator(t, t.new_site("results"), run))


def load_state(t: Translation, words: Value) -> None:
    _fill_bits(t, words, lambda index: t.code.load("%state", index))


def clear_state(t: Translation, words: Value) -> None:
    _fill_bits(t, words, lambda _: 0)


def _fill_bits(t: Translation, words: Value, word_at: Callable[[int], Word]) -> None:
    """A field may straddle two words, so two are always taken, and there is a spare one at the end."""
    count = int(words.word)
    t.bits = t.code.scratch(count + 1)
    for index in range(count + 1):
        t.code.store(word_at(index) if index < count else 0, t.bits, index)


def get_bits(t: Translation, at: Value, count: Value, least: Value) -> Value:
    code, (word, offset) = t.code, _bit_place(t, at)
    upper = code.call(
        "i64",
        "llvm.fshl.i64",
        "i64",
        code.load(t.bits, word),
        code.load(t.bits, code.apply("add", word, 1)),
        offset,
    )
    return whole(code.apply("add", code.apply("lshr", upper, 64 - int(count.word)), least.word))


def put_bits(t: Translation, at: Value, count: Value, least: Value, number: Value) -> None:
    code, (word, offset), spare = t.code, _bit_place(t, at), 64 - int(count.word)
    field = code.apply("sub", present(code, number).word, least.word)
    if spare:
        code.require(code.compare("ule", field, (1 << 64 - spare) - 1))
    upper = code.apply("shl", field, spare)
    halves = code.apply("lshr", upper, offset), code.call("i64", "llvm.fshr.i64", "i64", upper, 0, offset)
    for index, half in zip((word, code.apply("add", word, 1)), halves, strict=True):
        code.store(code.apply("or", code.load(t.bits, index), half), t.bits, index)


def _bit_place(t: Translation, at: Value) -> tuple[Word, Word]:
    if isinstance(at.word, int):
        return divmod(at.word, 64)
    return t.code.apply("lshr", at.word, 6), t.code.apply("and", at.word, 63)


def give(t: Translation, words: Value, number: Value) -> None:
    code, count, number = t.code, int(words.word), _number(t, number)
    t.has_costs |= number.fixed_int != 1
    t.has_floats |= number.is_float
    row = code.load(t.given)
    code.require(code.compare("slt", row, "%room"), NO_ROOM)
    for index in range(count):
        code.store(
            code.load(t.bits, index), "%states", code.apply("add", code.apply("mul", row, count), index)
        )
    code.store(as_float(t, number).word, "%numbers", row)
    code.store(code.apply("add", row, 1), t.given)
