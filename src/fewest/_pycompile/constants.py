"""What a function reads from outside itself.

Numbers and short tuples go into the code. The rest is laid out in memory a column at a time, and the code
holds only its place in a table. So the size of a grid has no bearing on the time that LLVM takes.
"""

from __future__ import annotations

import math
import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, chain, repeat
from typing import Any, NamedTuple

from .._model.question import Step
from .classes import fields_of, is_library, is_number_class, is_record_class, is_text_class
from .code import Code
from .kinds import LETTER, NEVER, TEXT, Cell, Kind, Known, ListOf, Maybe, Number, Record, Run, item_kind
from .library import arrays, dicts, iterators, tables
from .library.entries import Move
from .memory import UNCHANGEABLE
from .reads import Reads, entries_of
from .refusal import RefusalError
from .values import NONE, Value, known, not_a_number, number, record, too_large

Spend = Callable[[int], None]  # hears of so many items beforehand, and may raise
Column = Sequence[int]
LONGEST_RECORD = 8  # a longer tuple of like items is a run


class Constants:
    def __init__(self, cells: list[Cell], reads: Reads, spend: Spend) -> None:
        self._cells, self._reads, self._spend = cells, reads, spend
        self._models: dict[int, tuple[Any, Any]] = {}  # by the id of an object, which is kept alive
        self._stored: dict[int, tuple[Any, Kind, int]] = {}  # each with its place in the table
        self._table_words = 0
        self._blocks: list[array[int]] = []
        self.loaded: dict[int, Value] = {}  # in this pass

    def value(self, code: Code, thing: Any, *, is_baked: bool) -> Value:
        if thing is None:
            return NONE
        cls = type(model := self._model(thing))
        if cls is str and len(model) == 1 and is_baked:
            return Value(LETTER, (ord(model),))
        if is_number_class(cls):
            return number(model) if is_baked or cls is bool else self._loaded(code, model)
        if cls not in (list, str) and not issubclass(cls, tables.Set | dicts.Table | arrays.Grid):
            if len(model) <= LONGEST_RECORD if cls is tuple else is_record_class(cls):
                return self._by_parts(code, model, is_baked)
            if cls is not tuple:
                return known(thing)
        try:
            return self._loaded(code, model)
        except RefusalError:
            if cls in (tuple, list) and len(model) <= LONGEST_RECORD**2:  # such as one of functions
                return self._by_parts(code, model, is_baked)
            raise

    def _by_parts(self, code: Code, model: Any, is_baked: bool) -> Value:
        parts = self._fields([model], type(model))
        return record((self.value(code, part, is_baked=is_baked) for (part,) in parts), type(model))

    def _fields(self, records: Sequence[Any], cls: type) -> list[list[Any]]:
        if cls is not tuple and not is_library(cls):
            self._reads.watch_class(cls)
            self._watch_column(records, lambda: chain(map(type, records), *fields_of(records, cls)))
        return fields_of(records, cls)

    def _watch_column(self, things: Sequence[Any], read: Callable[[], Iterable[Any]]) -> None:
        """One thing is watched once, however often it is met."""
        owner, what = (things[0], "(contents)") if len(things) == 1 else (things, "(contents of each)")
        self._reads.watch(owner, what, read)

    def _loaded(self, code: Code, model: Any) -> Value:
        if id(model) not in self._stored:
            kind = self._kind([model])
            self._stored[id(model)] = model, kind, self._table_words
            self._table_words += kind.width
        _, kind, first = self._stored[id(model)]
        with code.at_the_opening():
            words = [code.load("%constants", first + offset) for offset in range(kind.width)]
        value = Value(kind, (words[0], len(model)) if isinstance(kind, Run) else tuple(words))
        self.loaded[id(model)] = value
        return value

    # Kinds

    def _model(self, thing: Any) -> Any:
        """The thing in the library's terms."""
        if (modeller := _modeller(type(thing))) is None:
            return thing
        if id(thing) not in self._models:
            self._spend(
                len(thing) if isinstance(thing, dict | set | frozenset) else getattr(thing, "size", 1)
            )
            self._reads.watch(thing, "(contents)", lambda: modeller.contents(thing))
            self._models[id(thing)] = thing, modeller.model(thing)
        return self._models[id(thing)][1]

    def _modelled(self, things: Sequence[Any]) -> tuple[Sequence[Any], set[type]]:
        self._spend(len(things))
        if isinstance(things, array):
            return things, {float if things.typecode == "d" else int}
        types = set(map(type, things))
        if any(map(_modeller, types)):
            things = list(map(self._model, things))
            types = set(map(type, things))
        return things, types

    def _kind(self, things: Sequence[Any]) -> Kind:
        """One for a whole column."""
        things, types = self._modelled(things)
        if all(map(is_number_class, types)):
            return Number(frozenset(types)) if types else NEVER
        if len(types) > 1:
            by_type = ([each for each in things if type(each) is cls] for cls in sorted(types, key=repr))
            return item_kind(list(map(self._kind, by_type)))
        (cls,) = types
        if cls is type(None):
            return Maybe(NEVER)
        if cls is str:
            return LETTER if set(map(len, things)) == {1} else TEXT
        if cls is list:
            self._watch_column(things, lambda: chain(map(len, things), chain.from_iterable(things)))
            self._cells.append(Cell(self._kind(_end_to_end(things)), is_constant=True))
            return ListOf(self._cells[-1])
        if cls is array or (cls is tuple and _has_no_short_length(things)):
            return Run(tuple, self._kind(_end_to_end(things)))
        if cls is tuple or is_record_class(cls):
            return Record(cls, tuple(map(self._kind, self._fields(things, cls))))
        return item_kind([Known(things[0])])

    # Memory, once every kind has settled

    def laid_out(self) -> tuple[int, object]:
        """The table's address, and what must be kept alive."""
        try:
            columns = [self._columns([model], kind) for model, kind, _ in self._stored.values()]
        except OverflowError:
            raise too_large() from None
        return self._block(list(chain.from_iterable(columns))), self._blocks

    def _columns(self, things: Sequence[Any], kind: Kind) -> list[Column]:
        """One for each word of the kind."""
        things, types = self._modelled(things)
        if isinstance(kind, Maybe):
            inner = self._columns([each for each in things if each is not None], kind.inner)
            spread = ([0 if each is None else next(words) for each in things] for words in map(iter, inner))
            return [[each is not None for each in things], *spread]
        if isinstance(kind, Number):
            return [_words(things, types, kind)]
        if isinstance(kind, Record):
            parts = fields_of(things, kind.cls) if things else repeat(())
            return list(chain.from_iterable(map(self._columns, parts, kind.parts)))
        if isinstance(kind, Run):
            return self._spans(things, kind.item)
        if isinstance(kind, ListOf):
            first = self._block([*self._spans(things, kind.cell.kind), [UNCHANGEABLE] * len(things)])
            return [range(first, first + 24 * len(things), 24)]
        return [list(map(ord, things))] if kind is LETTER else []

    def _spans(self, sequences: Sequence[Any], kind: Kind) -> list[Column]:
        first, lengths = self._block(self._columns(_end_to_end(sequences), kind)), list(map(len, sequences))
        sizes = map(int.__mul__, lengths, repeat(8 * kind.width))
        return [list(accumulate(sizes, initial=first))[:-1], lengths]

    def _block(self, columns: list[Column]) -> int:
        """The address of the columns, row after row."""
        block = array("q", bytes(8 * sum(map(len, columns))))
        for index, column in enumerate(columns):
            block[index :: len(columns)] = array("q", column)
        self._blocks.append(block)
        return block.buffer_info()[0]


class _Modeller(NamedTuple):
    model: Callable[[Any], Any]  # in the library's terms
    contents: Callable[[Any], Iterable[Any]] = lambda _: ()  # all that may change


_MODELLERS: dict[type, _Modeller] = {
    dict: _Modeller(dicts.Dict.model, entries_of),
    defaultdict: _Modeller(dicts.DefaultDict.model, entries_of),
    Counter: _Modeller(dicts.Tally.model, entries_of),
    set: _Modeller(tables.Set.model, iter),
    frozenset: _Modeller(tables.Set.model),
    range: _Modeller(lambda numbers: iterators.Range(numbers.start, numbers.stop, numbers.step)),
    Step: _Modeller(lambda step: Move(step.state, step.cost), lambda step: (step.state, step.cost)),
}


def _modeller(cls: type) -> _Modeller | None:
    if cls.__module__ != "numpy":
        return _MODELLERS.get(cls)
    if cls is sys.modules["numpy"].ndarray:
        return _Modeller(arrays.model_of, lambda grid: (*grid.shape, grid.dtype.str, grid.tobytes()))
    return _Modeller(str.__str__) if is_text_class(cls) else None


def _words(numbers: Sequence[Any], types: set[type], kind: Number) -> Column:
    if not kind.is_float:
        return array("q", map(int, numbers) if kind.is_numpys else numbers)
    if any(map(math.isnan, numbers)):
        raise not_a_number()
    if types != {float} and any(abs(int(each)) > 2**53 for each in numbers if not isinstance(each, float)):
        raise RefusalError("an int past 2**53 beside floats", "keep each collection to one type")
    return array("q", array("d", numbers).tobytes())


def _has_no_short_length(tuples: Sequence[tuple[Any, ...]]) -> bool:
    lengths = set(map(len, tuples))
    return len(lengths) > 1 or (max(lengths) > LONGEST_RECORD and len(set(map(type, tuples[0]))) == 1)


def _end_to_end(sequences: Sequence[Any]) -> Sequence[Any]:
    return sequences[0] if len(sequences) == 1 else list(chain.from_iterable(sequences))
