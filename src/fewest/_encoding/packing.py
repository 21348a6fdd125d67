"""States as rows of 64-bit words.

Each site has a field just wide enough for its domain, holding the symbol's index in it. Fields fill each
word from the top and never straddle two, so rows sort as their states do. Stored files depend on this.

    word 0                                word 1
    | site 0 | site 1 | ... | site 20 |0|   | site 21 | ... |000000|
    63                                 0
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from .._model.checkpoints import with_checks
from .._model.guards import State
from .._model.rules import Domains
from .._native.arrays import Array

_SYMBOLS_AT_ONCE = 1 << 16  # so that the working arrays stay in the cache
_ABSENT = 0xFFFF


class Field(NamedTuple):
    word: int
    shift: int
    bits: int
    symbols: tuple[int, ...]  # by code

    @property
    def mask(self) -> int:
        return (1 << self.bits) - 1


class Packing:
    def __init__(self, domains: Domains) -> None:
        self.domains = domains
        self.fields: list[Field] = []
        word, free = 0, 64
        for domain in with_checks(domains):
            bits = (len(domain) - 1).bit_length()
            if bits > free:
                word, free = word + 1, 64
            free -= bits
            self.fields.append(Field(word, free if bits else 0, bits, tuple(sorted(domain))))
        self.words = word + 1

        self._words = np.array([field.word for field in self.fields])
        self._first_sites = np.searchsorted(self._words, np.arange(self.words))
        self._shifts = np.array([field.shift for field in self.fields], np.uint64)
        self._masks = np.array([field.mask for field in self.fields], np.uint64)
        # Sites with one domain share a row in each of two tables: symbol -> code, and code -> symbol.
        rows = {symbols: row for row, symbols in enumerate({field.symbols for field in self.fields})}
        self._width = max(symbols[-1] for symbols in rows) + 2
        self._offsets = np.array([rows[field.symbols] * self._width for field in self.fields])
        self._codes = np.full((len(rows), self._width), _ABSENT, np.uint64)
        self._symbols = np.zeros((len(rows), self._width), np.uint16)
        for symbols, row in rows.items():
            self._codes[row, list(symbols)] = range(len(symbols))
            self._symbols[row, : len(symbols)] = symbols

    def pack(self, states: Iterable[State]) -> Array:
        return self.pack_array(self.as_array(states))

    def unpack(self, packed: Array) -> list[State]:
        return list(map(tuple, self.unpack_array(packed).tolist()))

    def as_array(self, states: Iterable[State]) -> Array:
        """Rows of symbols."""
        states = list(states)
        try:
            symbols = np.frombuffer(b"".join(map(bytes, states)), np.uint8)  # far quicker, where they fit
        except ValueError:
            return np.array(states, np.uint16)
        return symbols.reshape(-1, len(self.fields))

    def pack_array(self, symbols: Array) -> Array:
        """Pack rows of symbols, all of which must lie in the domains."""
        packed = np.empty((len(symbols), self.words), np.uint64)
        for rows in self._slices(len(symbols)):
            fields = self._codes.take(symbols[rows] + self._offsets) << self._shifts
            packed[rows] = np.bitwise_or.reduceat(fields, self._first_sites, axis=1)
        return packed

    def unpack_array(self, packed: Array) -> Array:
        symbols = np.empty((len(packed), len(self.fields)), np.uint16)
        for rows in self._slices(len(packed)):
            codes = packed[rows].take(self._words, axis=1) >> self._shifts & self._masks
            symbols[rows] = self._symbols.take(codes.view(np.int64) + self._offsets)
        return symbols

    def holding(self, packed: Array, wanted: Array) -> Array:
        """[site, state] -> whether its symbol there is one of `wanted[site, symbol]`"""
        held = np.empty((len(self.fields), len(packed)), bool)
        by_code = [wanted[site, list(field.symbols)] for site, field in enumerate(self.fields)]
        for first in range(0, len(packed), _SYMBOLS_AT_ONCE):
            some = slice(first, first + _SYMBOLS_AT_ONCE)
            for site, field in enumerate(self.fields):
                codes = packed[some, field.word] >> self._shifts[site] & self._masks[site]
                held[site, some] = by_code[site].take(codes.view(np.int64))
        return held

    def fits(self, symbols: Array) -> Array:
        """Which rows of symbols lie in the domains."""
        fitting = np.empty(len(symbols), bool)
        for rows in self._slices(len(symbols)):
            entries = np.minimum(symbols[rows], np.int64(self._width - 1)) + self._offsets
            fitting[rows] = (self._codes.take(entries) != _ABSENT).all(axis=1)
        return fitting

    def _slices(self, count: int) -> Iterator[slice]:
        length = 1 + _SYMBOLS_AT_ONCE // len(self.fields)
        return (slice(first, first + length) for first in range(0, count, length))
