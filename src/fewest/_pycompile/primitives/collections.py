"""Primitives on tuples, strings and lists."""

from __future__ import annotations

from .. import numbers, operations, set_order
from ..code import Word
from ..kinds import INT, LETTER, NEVER, Cell, ListOf, Record, Run, is_sequence, item_kind, items_of
from ..memory import ADDRESS, CAPACITY, LENGTH, UNCHANGEABLE
from ..refusal import ONLY_READ, RefusalError
from ..translation import Translation
from ..values import Value, present, record, whole


def item(t: Translation, items: Value, place: Value) -> Value:
    return t.memory.item(present(t.code, items), present(t.code, place).word)


def joined(t: Translation, first: Value, *others: Value) -> Value:
    pieces = [present(t.code, each) for each in (first, *others)]
    if all(isinstance(each.kind, Record) for each in pieces) and pieces[0].kind.python_type is not list:
        return record(part for each in pieces for part in each.parts)
    return _copied(t, pieces[0], pieces)


def listed(t: Translation, items: Value) -> Value:
    return _copied(t, None, [present(t.code, items)])


def gathered(t: Translation, items: Value) -> Value:
    if is_sequence((items := present(t.code, items)).kind):
        return listed(t, items)
    made = listed(t, record([]))
    operations.each(t, items, lambda value: t.memory.append(made, value))
    return made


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
    t.memory.check_count(size)  # before the loop is written, since nothing may follow a certain failure
    before, loop = code.block, code.new_block()

    def fill(index: Word) -> None:
        value = t.walkers.call(t, function, [whole(index)])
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
    code, index = t.code, numbers.as_index(t.code, index)
    place = code.apply("add", index.word, code.select(code.compare("slt", index.word, 0), length.word, 0))
    place = code.select(code.compare("slt", place, low.word), low.word, place)
    return whole(code.select(code.compare("sgt", place, high.word), high.word, place))


# Lists


def changeable(t: Translation, items: Value) -> Value:
    if not isinstance(items.kind, ListOf) or items.kind.cell.is_constant:
        raise RefusalError("changing something that was made outside the function", ONLY_READ)
    is_own = t.code.compare("ne", t.code.load(items.word, CAPACITY), UNCHANGEABLE)
    t.code.require(is_own, t.code.limit("it changes something that was made outside it"))
    return items


def expect(t: Translation, items: Value, value: Value) -> None:
    assert isinstance(items.kind, ListOf)
    items.kind.cell.widen(value.kind)


def append(t: Translation, items: Value, value: Value) -> None:
    set_order.check_change(t, items)
    t.memory.append(items, value)


def put(t: Translation, items: Value, place: Value, value: Value) -> None:
    set_order.check_change(t, items)
    expect(t, items, value)
    t.memory.write(t.memory.address(items), place.word, items_of(items.kind), value)


def zero(t: Translation, items: Value, count: Value) -> None:
    set_order.check_change(t, items)
    code, address = t.code, t.memory.allocate(count.word, INT)
    expect(t, items, whole(0))
    with code.counting(count.word) as index:
        code.store(0, address, index)
    for field, word in (ADDRESS, address), (LENGTH, count.word), (CAPACITY, count.word):
        code.store(word, items.word, field)


def keep(t: Translation, items: Value, first: Value, count: Value) -> None:
    set_order.check_change(t, items)
    code, header = t.code, items.word
    skipped = code.apply("mul", first.word, 8 * items_of(items.kind).width)
    code.store(code.apply("add", code.load(header, ADDRESS), skipped), header, ADDRESS)
    code.store(code.apply("sub", code.load(header, CAPACITY), first.word), header, CAPACITY)
    code.store(count.word, header, LENGTH)


def address_of(t: Translation, items: Value) -> Value:
    return whole(t.memory.address(items))
