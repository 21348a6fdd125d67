"""NumPy arrays from outside the function, whose items can be read."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from ..classes import is_number_class
from ..refusal import RefusalError
from .core import as_index, is_number, item, may_be_truth, refuse, typed

_WHOLE_ARRAYS = Exception("this use of a NumPy array", "read one item at a time")


@dataclass(frozen=True, eq=False)
class Grid:
    stands_for: ClassVar[type] = type("NumPy array", (), {"shape": None})
    items: Any  # in a row
    like: Any  # a value of their type
    first: int
    shape: Any
    steps: Any  # along each axis, in items

    def __len__(self) -> Any:
        return self.shape[0]

    __bool__ = __radd__ = None  # an array has its own, so these are refused

    def __iter__(self) -> Iterator[Any]:
        return (self._at(place) for place in range(len(self)))

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, tuple):
            return self._at(index)
        if len(index) > len(self.shape):
            raise IndexError
        return self._at(index[0]) if len(index) == 1 else self._at(index[0])[index[1:]]

    def _at(self, index: Any) -> Any:
        if not is_number(index) or may_be_truth(index):
            refuse(_WHOLE_ARRAYS)
        place = as_index(index)
        assert -len(self) <= place < len(self)
        first = self.first + self.steps[0] * (place + len(self) if place < 0 else place)
        if len(self.shape) > 1:
            return Grid(self.items, self.like, first, self.shape[1:], self.steps[1:])
        return typed(self.like, item(self.items, first)) if is_number(self.like) else item(self.items, first)


def model_of(grid: Any) -> Grid:
    is_text, code = grid.dtype.kind == "U", "d" if grid.dtype.kind == "f" else "q"
    if not grid.ndim or not (is_text or is_number_class(grid.dtype.type)):
        raise RefusalError(f"this array of {grid.dtype}", "use an array of int64 or of float64")
    items = grid.ravel().tolist() if is_text else array(code, grid.astype(code).tobytes())
    steps = tuple(math.prod(grid.shape[axis + 1 :]) for axis in range(grid.ndim))
    return Grid(items, grid.dtype.type(), 0, grid.shape, steps)
