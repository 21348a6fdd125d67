"""The few machine instructions that kernels need and Numba does not offer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic as _intrinsic

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = _intrinsic
u64, i64 = numba.uint64, numba.int64


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Of element `arguments[1]` of a contiguous array, counted as if it were flat."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [context.cast(builder, arguments[1], signature.args[1], types.intp)])


@intrinsic
def prefetch(_typing: Any, array: Any, flat_index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        read, keep_close, data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(function, [address, read, keep_close, data])

    return types.void(array, flat_index), generate


@intrinsic
def short_loop(_typing: Any) -> Any:
    """Put in a loop of a few turns. It does nothing, but stops the vectorising that would slow it down."""

    def generate(_context: Any, builder: Any, _signature: Any, _arguments: Any) -> None:
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True).attributes.add(
            "nounwind"
        )

    return types.void(), generate


@intrinsic
def lowest_bit(_typing: Any, _word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return types.uint64(types.uint64), generate


@intrinsic
def count_bits(_typing: Any, _word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


@intrinsic
def equal_cells(_typing: Any, array: Any, index: Any, _even: Any, _odd: Any) -> Any:
    """Compare eight words at once with (even, odd, even, odd, ...). Bit n is set if word n is equal."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(64), 8)
        address = builder.bitcast(_address(context, builder, signature, arguments), vector.as_pointer())
        wanted = vector(None)
        for lane in range(8):
            wanted = builder.insert_element(wanted, arguments[2 + lane % 2], cgutils.int32_t(lane))
        equal = builder.icmp_unsigned("==", builder.load(address, align=8), wanted)
        return builder.zext(builder.bitcast(equal, ir.IntType(8)), ir.IntType(64))

    return types.uint64(array, index, types.uint64, types.uint64), generate


@intrinsic
def call_entry(
    _typing: Any, entry: Any, arena: Any, state: Any, states: Any, numbers: Any, _room: Any
) -> Any:
    """Call a user's compiled function, as `entries.py` describes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, constants = cgutils.unpack_tuple(builder, arguments[0])
        arrays = zip(signature.args[1:5], arguments[1:5], strict=True)
        data = [context.make_array(kind)(context, builder, array).data for kind, array in arrays]
        words = [constants, *(builder.ptrtoint(each, address.type) for each in data), arguments[5]]
        function = builder.inttoptr(address, ir.FunctionType(address.type, [address.type] * 6).as_pointer())
        return builder.call(function, words, attrs=("nounwind",))

    return types.int64(entry, arena, state, states, numbers, types.int64), generate


def _atomic(operation: str) -> Callable[..., Any]:
    def typed(_typing: Any, array: Any, index: Any, _value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            address = _address(context, builder, signature, arguments)
            return builder.atomic_rmw(operation, address, arguments[2], "monotonic")

        return types.int64(array, index, types.int64), generate

    return intrinsic(typed)


fetch_add = _atomic("add")
fetch_min = _atomic("min")


@intrinsic
def load_shared(_typing: Any, array: Any, index: Any) -> Any:
    """Read a value that another thread may change, so that the compiler cannot keep an old copy."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(_address(context, builder, signature, arguments), "monotonic", 8)

    return types.int64(array, index), generate
