"""A kernel's arguments as one block of 64-bit cells, laid out by its annotations.

int      | value |
array    | address | length of each dimension ... |
record   | its fields, in order ... |
"""

from __future__ import annotations

from collections.abc import Callable
from ctypes import addressof, c_char
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np


class Number(NamedTuple):
    def add_cells(self, value: Any, cells: list[int]) -> None:
        cells.append(value.__index__())


class Contiguous(NamedTuple):
    dtype: np.dtype[Any]
    ndim: int

    def add_cells(self, value: Any, cells: list[int]) -> None:
        """Machine code takes the address on trust, so nothing else may get past here."""
        if not isinstance(value, np.ndarray) or value.dtype != self.dtype or value.ndim != self.ndim:
            found = f"{value.ndim}-d {value.dtype}" if isinstance(value, np.ndarray) else type(value).__name__
            raise TypeError(f"expected a {self.ndim}-d array of {self.dtype}, not {found}")
        flags = value.flags
        if not (flags.c_contiguous and flags.aligned):
            raise TypeError("expected an array that is contiguous and aligned")
        cells.append(_address(value) if flags.writeable and value.size else value.ctypes.data)
        cells += value.shape


def _address(array: Any) -> int:
    """In a third of the time that NumPy's own way takes."""
    return addressof(c_char.from_buffer(array))


class Fixed:
    """A record that is passed again and again. It is checked and laid out once."""

    def __init__(self, record: tuple[Any, ...]) -> None:
        self.record, self.cells = record, list[int]()  # the record keeps its arrays alive
        _kind(type(record)).add_cells(record, self.cells)


class Record(NamedTuple):
    cls: type
    fields: tuple[Kind, ...]

    def add_cells(self, value: Any, cells: list[int]) -> None:
        if type(value) is Fixed and type(value.record) is self.cls:
            cells += value.cells
            return
        if type(value) is not self.cls or len(value) != len(self.fields):  # type: ignore[arg-type]
            raise TypeError(f"expected {len(self.fields)} values in a {self.cls.__name__}")
        for kind, field in zip(self.fields, value, strict=False):  # type: ignore[call-overload]
            kind.add_cells(field, cells)


Kind = Number | Contiguous | Record


class Signature(NamedTuple):
    parameters: Record
    results: int  # how many ints it returns


def signature_of(function: Callable[..., Any]) -> Signature:
    hints = get_type_hints(function, include_extras=True)
    returned = hints.pop("return")
    results = 0 if returned is type(None) else len(get_args(returned)) or 1
    return Signature(Record(tuple, tuple(map(_kind, hints.values()))), results)


@cache
def _kind(hint: Any) -> Kind:
    if hint is int:
        return Number()
    if get_origin(hint) is Annotated:
        _, dtype, ndim = get_args(hint)
        return Contiguous(np.dtype(dtype), ndim)
    return Record(hint, tuple(map(_kind, get_type_hints(hint, include_extras=True).values())))
