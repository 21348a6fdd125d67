"""Finishing bitcode for this very CPU. Importing this file loads LLVM."""

from __future__ import annotations

import threading
import zlib
from functools import cache
from typing import Any

from llvmlite import binding

from ..._model.errors import FailureError

binding.initialize_native_target()
binding.initialize_native_asmprinter()
binding.initialize_native_asmparser()  # for `short_loop`

_LONG_TEXT = 80_000  # characters. Unrolling the loops of more would take longer than it saves
_LOCK = threading.Lock()


@cache
def cpu_name() -> str:
    """Machines that share a cache may differ in their instructions."""
    return f"{zlib.crc32(' '.join(host()).encode()):08x}"


def host() -> tuple[str, str]:
    """The CPU's name and its features."""
    try:
        return binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    except RuntimeError:  # the system does not tell
        return binding.get_host_cpu_name(), ""


def optimise(module: Any, target: Any, *, unroll: bool, vectorise: bool) -> None:
    tuning = binding.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_unrolling = unroll
    tuning.loop_vectorization = tuning.loop_interleaving = vectorise
    builder = binding.create_pass_builder(target, tuning)
    builder.getModulePassManager().run(module, builder)


def vectorised(bitcode: bytes) -> bytes:
    """Bitcode comes optimised already, but for vector instructions, which differ from CPU to CPU."""
    module = _parsed(bitcode)
    optimise(module, _target(), unroll=True, vectorise=True)
    return bytes(module.as_bitcode())


def from_text(text: str) -> bytes:
    """The optimised bitcode of a user's function. Its loops are too short to gain from vectors."""
    module, target = binding.parse_assembly(text, binding.create_context()), _target()
    module.triple, module.data_layout = target.triple, str(target.target_data)
    module.verify()
    optimise(module, target, unroll=len(text) < _LONG_TEXT, vectorise=False)
    return bytes(module.as_bitcode())


def object_code(bitcode: bytes) -> bytes:
    return bytes(_target().emit_object(_parsed(bitcode)))


def link(name: str, code: bytes) -> int:
    """Load object code, and return the address of its function."""
    with _LOCK:
        _linker().add_object_file(binding.ObjectFileRef.from_data(code))
        _linker().finalize_object()
        return int(_linker().get_function_address(name))


def _parsed(bitcode: bytes) -> Any:
    return binding.parse_bitcode(bitcode, binding.create_context())


def _target() -> Any:
    target = binding.Target.from_triple(binding.get_process_triple())
    return target.create_target_machine(*host(), 3, jit=True)


@cache
def _linker() -> Any:
    try:
        binding.check_jit_execution()  # the linker itself would go on, and crash the process
    except OSError as error:
        raise FailureError(
            "this search needs machine code, but the system forbids making memory executable, "
            f"as MemoryDenyWriteExecute or SELinux does ({error.strerror})"
        ) from None
    return binding.create_mcjit_compiler(binding.parse_assembly(""), _target())
