"""NumPy arrays from outside the function, whose items can be read."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from ..refusal import RefusalError
from .core import item, refuse

_WHOLE_ARRAYS = Exception("this use of a NumPy array", "read one item at a time")


@dataclass(frozen=True, eq=False)
class Grid:
    stands_for: ClassVar[type] = type("NumPy array", (), {})
    items: Any  # in a row
    first: int
    shape: Any
    strides: Any

    def __len__(self) -> Any:
        return self.shape[0]

    def __bool__(self) -> Any:
        return refuse(_WHOLE_ARRAYS)

    def __eq__(self, other: Any) -> Any:
        return refuse(_WHOLE_ARRAYS)

    def __contains__(self, wanted: Any) -> bool:
        return any(each == wanted for each in self)

    def __iter__(self) -> Iterator[Any]:
        for place in range(len(self)):
            yield self[place]

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, tuple):
            return self[index[0]] if len(index) == 1 else self[index[0]][index[1:]]
        if isinstance(index, bool) or not isinstance(index, int):
            refuse(_WHOLE_ARRAYS)
        assert -len(self) <= index < len(self)
        first = self.first + self.strides[0] * (index + len(self) if index < 0 else index)
        if len(self.shape) == 1:
            return item(self.items, first)
        return Grid(self.items, first, self.shape[1:], self.strides[1:])


def model_of(grid: Any) -> Grid:
    items: Any
    if not grid.ndim or (grid.dtype.kind == "f" and grid.itemsize != 8) or grid.dtype.kind not in "iufbU":
        raise RefusalError(f"an array of {grid.dtype}", "use an array of ints or of float64")
    if grid.dtype.kind in "bU" or grid.dtype == "uint64":
        items = grid.ravel().tolist()
    else:
        code = "d" if grid.dtype.kind == "f" else "q"
        items = array(code, grid.astype(code).tobytes())
    strides = [1]
    for length in reversed(grid.shape[1:]):
        strides.insert(0, strides[0] * length)
    return Grid(items, 0, grid.shape, tuple(strides))
