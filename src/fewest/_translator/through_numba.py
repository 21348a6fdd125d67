"""A second way to an entry, for what only Numba compiles: NumPy's functions, and helpers under `njit`.

States are an int or a tuple of ints, each one word with its sign bit flipped. Numba's ints wrap round.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable
from types import CellType, FunctionType
from typing import Any

import numba
from numba import carray, types
from numba.core import cgutils, errors
from numba.cpython.unsafe.tuple import tuple_setitem

from .._kernels.toolchain.instructions import intrinsic
from .code import FAILED, NO_ROOM
from .drafts import Draft

_SIGN = 1 << 63
_MOST_ITEMS = 2500  # in a constant list. Numba takes minutes over a larger one
_WHOLE = (types.Integer, types.Boolean)


def _compiled(function: Any, length: int | None) -> Any:
    """Numba has no `tuple(items)`, as it cannot know the length. A state's length is known."""
    blank = (0,) * (length or 1)

    def as_state(items: Any) -> Any:
        if len(items) != len(blank):
            raise ValueError("tuple() can only make a state")
        state = blank
        for index in range(len(blank)):
            state = tuple_setitem(state, index, items[index])
        return state

    return _copy(function, {tuple: numba.njit(as_state)})


def _copy(function: Any, copies: dict[Any, Any]) -> Any:
    """Compile a function, the plain helpers that it calls, and its constant lists as tuples."""
    if isinstance(function, list | tuple) and not hasattr(function, "_fields"):
        if _size(function) > _MOST_ITEMS:
            raise ValueError("a constant is too large")
        return tuple(_copy(item, copies) for item in function)
    if not isinstance(function, FunctionType) or (function.__module__ or "").partition(".")[0] == "numpy":
        return function
    if function not in copies:
        names = {"tuple": copies[tuple], **function.__globals__}
        cells = tuple(CellType() for _ in function.__closure__ or ())
        copy = FunctionType(function.__code__, names, function.__name__, function.__defaults__, cells)
        copies[function] = numba.njit(boundscheck=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)(copy)
        for name in _names_used(function.__code__) & names.keys():
            names[name] = _copy(names[name], copies)
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = _copy(original.cell_contents, copies)
    return copies[function]


def _size(constant: Any) -> int:
    return 1 + sum(map(_size, constant)) if isinstance(constant, list | tuple) else 1


def _names_used(code: Any) -> set[str]:
    return set(code.co_names).union(
        *(_names_used(inner) for inner in code.co_consts if hasattr(inner, "co_names"))
    )


def _accessors(length: int | None) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """Instructions that load and store a state: an int if `length` is None, else a tuple of that length."""
    state_type = types.int64 if length is None else types.UniTuple(types.int64, length)
    words = length or 1

    def cells(builder: Any, arguments: Any) -> list[Any]:
        row = builder.gep(arguments[0], [builder.mul(arguments[1], arguments[1].type(words))])
        return [builder.gep(row, [cgutils.intp_t(word)]) for word in range(words)]

    @intrinsic
    def load(_typing: Any, states: Any, _row: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            values = [
                builder.xor(value, value.type(_SIGN))
                for value in map(builder.load, cells(builder, arguments))
            ]
            return values[0] if length is None else context.make_tuple(builder, state_type, values)

        return state_type(states, types.intp), generate

    @intrinsic
    def store(_typing: Any, states: Any, _row: Any, state: Any) -> Any:
        kinds = list(state) if length is not None and isinstance(state, types.BaseTuple) else [state]
        if len(kinds) != words or not all(isinstance(kind, _WHOLE) for kind in kinds):
            raise errors.TypingError("every state must be like the start")

        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
            values = cgutils.unpack_tuple(builder, arguments[2]) if kinds != [state] else [arguments[2]]
            for cell, value, kind in zip(cells(builder, arguments), values, kinds, strict=True):
                value = context.cast(builder, value, kind, types.int64)
                builder.store(builder.xor(value, value.type(_SIGN)), cell)

        return types.void(states, types.intp, state), generate

    return load, store


def moves(function: Any, length: int | None, gives_pairs: bool, has_costs: bool) -> Draft:
    load, store = _accessors(length)
    neighbors = _compiled(function, length)

    def give(state: Any, states: Any, numbers: Any, room: int) -> int:
        count, costs = 0, carray(numbers, room)
        for found in neighbors(load(state, 0)):
            if count == room:
                return NO_ROOM
            if gives_pairs:
                store(states, count, found[0])
                if not 0 <= found[1] < 2**53:
                    return FAILED
                costs[count] = found[1] if has_costs else 1
            else:
                store(states, count, found)
                costs[count] = 1
            count += 1
        return count

    return _draft(give, has_costs=has_costs)


def number(function: Any, length: int | None, is_truth: bool) -> Draft:
    """For a goal or a bound."""
    load, _ = _accessors(length)
    evaluate = _compiled(function, length)

    def give(state: Any, _states: Any, numbers: Any, _room: int) -> int:
        value = evaluate(load(state, 0))
        numbers[0] = value != 0 if is_truth else max(value, 0)
        return 1

    return _draft(give, has_costs=False)


def _draft(give: Any, *, has_costs: bool) -> Draft:
    inner, words = numba.njit(give), types.CPointer(types.int64)

    def entry(_constants: int, _arena: int, state: Any, states: Any, numbers: Any, room: int) -> int:
        try:
            return inner(state, states, numbers, room)  # type: ignore[no-any-return]
        except Exception:
            return FAILED

    signature = types.int64(
        types.int64, types.int64, words, words, types.CPointer(types.float64), types.int64
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        compiled = numba.cfunc(signature)(entry)
    return Draft("", address=compiled.address, has_costs=has_costs, kept_alive=compiled)
