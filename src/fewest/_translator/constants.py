"""What a function reads from outside itself.

Numbers and short tuples go into the code. The rest is laid out in memory a column at a time, and the code
holds only its place in a table. So the size of a grid has no bearing on the time that LLVM takes.
"""

from __future__ import annotations

import dataclasses
import sys
from array import array
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, chain, repeat
from operator import attrgetter, itemgetter
from typing import Any

from .._model.question import Step
from .code import Code
from .kinds import (
    LETTER,
    NEVER,
    TEXT,
    Cell,
    Kind,
    Known,
    ListOf,
    Maybe,
    Number,
    Record,
    Run,
    field_names,
    is_record_class,
    item_kind,
)
from .library import arrays, iterators, tables
from .library.entries import Move
from .memory import UNCHANGEABLE
from .refusal import RefusalError
from .values import NONE, Value, known, number, record, too_large

Spend = Callable[[int], None]  # hears of so many items beforehand, and may raise
Column = Sequence[int]
LONGEST_RECORD = 8  # a longer tuple of like items is a run
_MAPPINGS = dict, defaultdict, Counter, OrderedDict


class Constants:
    def __init__(self, cells: list[Cell], spend: Spend) -> None:
        self._cells, self._spend = cells, spend
        self._models: dict[int, tuple[Any, Any]] = {}  # by the id of an object, which is kept alive
        self._stored: dict[int, tuple[Any, Kind, int]] = {}  # each with its place in the table
        self._table_words = 0
        self._blocks: list[array[int]] = []
        self.changeable: dict[int, Any] = {}  # all whose contents matter
        self.loaded: dict[int, Value] = {}  # in this pass

    def value(self, code: Code, thing: Any, *, is_baked: bool) -> Value:
        if thing is None:
            return NONE
        if type(thing) is str and len(thing) == 1 and is_baked:
            return Value(LETTER, (ord(thing),))
        if type(model := self._model(thing)) in (bool, int, float):
            return number(model) if is_baked or isinstance(model, bool) else self._loaded(code, model)
        if not isinstance(model, tables.Set | tables.Dict | arrays.Grid):
            if is_record_class(type(model)) or (type(model) is tuple and len(model) <= LONGEST_RECORD):
                return self._by_parts(code, model, is_baked)
            if type(model) not in (tuple, list, str):
                return known(thing)
        self.changeable[id(thing)] = thing
        try:
            return self._loaded(code, model)
        except RefusalError:
            if type(model) in (tuple, list) and len(model) <= LONGEST_RECORD**2:  # such as one of functions
                return self._by_parts(code, model, is_baked)
            raise

    def _by_parts(self, code: Code, model: Any, is_baked: bool) -> Value:
        parts = (
            model
            if isinstance(model, tuple | list)
            else [getattr(model, n) for n in field_names(type(model))]
        )
        return record((self.value(code, part, is_baked=is_baked) for part in parts), type(model))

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
                getattr(thing, "size", len(thing) if isinstance(thing, dict | set | frozenset) else 1)
            )
            self._models[id(thing)] = thing, modeller(thing)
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
        if types <= {bool, int, float}:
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
            self._cells.append(Cell(self._kind(_end_to_end(things)), is_constant=True))
            return ListOf(self._cells[-1])
        if cls is array or (cls is tuple and _has_no_short_length(things)):
            return Run(tuple, self._kind(_end_to_end(things)))
        if cls is tuple or is_record_class(cls):
            count = len(things[0]) if cls is tuple else len(field_names(cls))
            return Record(cls, tuple(map(self._kind, _columns(things, cls, count))))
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
            if (
                float in kind.types
                and int in types
                and any(each != float(each) for each in things if each == each)
            ):
                raise OverflowError
            return [array("q", array("d", things).tobytes()) if float in kind.types else array("q", things)]
        if isinstance(kind, Record):
            parts = _columns(things, kind.cls, len(kind.parts))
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


def _modeller(cls: type) -> Callable[[Any], Any] | None:
    if cls in _MAPPINGS:
        return tables.model_of_dict
    if cls in (set, frozenset):
        return tables.model_of_set
    if cls is range:
        return lambda numbers: iterators.Range(numbers.start, numbers.stop, numbers.step)
    if cls is Step:
        return lambda step: Move(step.state, step.cost)
    if (numpy := sys.modules.get("numpy")) is not None and cls is numpy.ndarray:
        return arrays.model_of
    if numpy is not None and issubclass(cls, numpy.integer | numpy.float64 | numpy.bool_ | numpy.str_):
        return cls.item  # type: ignore[attr-defined,no-any-return]
    return None


def _has_no_short_length(tuples: Sequence[tuple[Any, ...]]) -> bool:
    lengths = set(map(len, tuples))
    return len(lengths) > 1 or (max(lengths) > LONGEST_RECORD and len(set(map(type, tuples[0]))) == 1)


def _end_to_end(sequences: Sequence[Any]) -> Sequence[Any]:
    return sequences[0] if len(sequences) == 1 else list(chain.from_iterable(sequences))


def _columns(records: Sequence[Any], cls: type, count: int) -> list[list[Any]]:
    getters = (
        map(attrgetter, field_names(cls)) if dataclasses.is_dataclass(cls) else map(itemgetter, range(count))
    )
    return [list(map(getter, records)) for getter in getters]
