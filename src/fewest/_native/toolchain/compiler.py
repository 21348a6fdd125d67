"""Kernels to LLVM bitcode, through Numba. It runs as a process: module names in, JSON out."""

from __future__ import annotations

import gc
import json
import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import count
from typing import Any

import numba
from llvmlite import binding
from numba.core import cgutils
from numba.np.arrayobj import populate_array

from .. import jit
from . import instructions
from .llvm import optimise
from .loader import Kernel
from .signature import Contiguous, Kind, Number

types: Any = numba.types
# Without Numba's runtime, passing an array costs no reference counting. Nothing is wrapped for Python.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


@cache
def _inlined(function: Any) -> Any:
    """Numba would compile it again for each constant argument. LLVM puts those in anyway."""
    dispatcher: Any = numba.njit(**_OPTIONS)(function)
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: template(tuple(map(types.unliteral, args)), kws)
    return dispatcher


def _put_in_the_real_things() -> None:
    for name, module in list(sys.modules.items()):
        for key, value in list(vars(module).items()) if name.startswith(str(jit.__package__)) else ():
            if isinstance(value, jit.Inline):
                setattr(module, key, _inlined(value.function))
            elif isinstance(value, jit.Instruction):
                setattr(module, key, getattr(instructions, value.name))


def _numba_type(kind: Kind) -> Any:
    if isinstance(kind, Number):
        return types.int64
    if isinstance(kind, Contiguous):
        return types.Array(numba.from_dtype(kind.dtype), kind.ndim, "C")
    return types.BaseTuple.from_types(list(map(_numba_type, kind.fields)), kind.cls)


def _read(kind: Kind, cells: Iterator[Any], context: Any, builder: Any) -> Any:
    """The reverse of `add_cells`."""
    if isinstance(kind, Number):
        return next(cells)
    if not isinstance(kind, Contiguous):
        fields = [_read(field, cells, context, builder) for field in kind.fields]
        return context.make_tuple(builder, _numba_type(kind), fields)
    array = context.make_array(_numba_type(kind))(context, builder)
    data, shape = builder.inttoptr(next(cells), array.data.type), [next(cells) for _ in range(kind.ndim)]
    strides = [cgutils.intp_t(kind.dtype.itemsize)]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    populate_array(array, data, shape, strides, kind.dtype.itemsize, meminfo=None)
    return array._getvalue()


def _with_one_argument(kernel: Kernel) -> Any:
    (parameters, results), function = kernel.signature, _inlined(kernel.function)

    @instructions.intrinsic
    def unpacked(_typing: Any, block: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            cells = (builder.load(builder.gep(arguments[0], [cgutils.intp_t(index)])) for index in count())
            return _read(parameters, cells, context, builder)

        return _numba_type(parameters)(block), generate

    def entry(block: Any) -> Any:
        return function(*unpacked(block))

    returned = types.UniTuple(types.int64, results) if results > 1 else types.int64 if results else types.none
    return numba.njit(returned(types.CPointer(types.int64)), **_OPTIONS)(entry)


def _bitcode(kernel: Kernel) -> bytes:
    (compiled,) = _with_one_argument(kernel).overloads.values()
    # Without this attribute, LLVM turns some loops into calls of the C library.
    text = re.sub(r"(?m)^(define .*) \{$", r'\1 "no-builtins" {', compiled.library.get_llvm_str())
    module = binding.parse_assembly(text)
    for value in (*module.functions, *module.global_variables):
        if value.name == compiled.fndesc.mangled_name:
            value.name = kernel.name
        elif not value.is_declaration:
            value.linkage = "internal"
            if value.is_function:  # only now, since Numba would copy each into every level above it
                value.add_function_attribute("alwaysinline")
    any_cpu = binding.Target.from_default_triple().create_target_machine()
    # A loop that is unrolled now would not be vectorised later.
    optimise(module, any_cpu, unroll=not kernel.is_vectorised, vectorise=False)
    for value in (*module.functions, *module.global_variables):
        if value.is_declaration and not value.name.startswith("llvm."):
            raise TypeError(f"{kernel.name} needs {value.name}, but a kernel may link to nothing")
        if "pickle" in value.name:  # how Numba holds an exception
            raise TypeError(f"{kernel.name} may raise an exception, but no kernel can report one")
    return bytes(module.as_bitcode())


def main(names: list[str]) -> None:
    gc.disable()  # Numba makes millions of objects, and the process is soon over
    modules = [import_module(f"{jit.__package__}.{name}") for name in names]
    _put_in_the_real_things()
    kernels = [value for module in modules for value in vars(module).values() if isinstance(value, Kernel)]
    json.dump({f"{kernel.name}.bc": _bitcode(kernel).hex() for kernel in kernels}, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1:])
