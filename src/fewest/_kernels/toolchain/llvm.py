"""Finishing bitcode for this very CPU. Importing this file loads LLVM."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from llvmlite import binding

binding.initialize_native_target()
binding.initialize_native_asmprinter()
binding.initialize_native_asmparser()

_LONG_TEXT = 80_000  # characters. Unrolling the loops of more would take longer than it saves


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
    return bytes(_target(jit=True).emit_object(_parsed(bitcode)))


def link(name: str, code: bytes) -> int:
    """Load object code, and return the address of its function."""
    _linker().add_object_file(binding.ObjectFileRef.from_data(code))
    _linker().finalize_object()
    return int(_linker().get_function_address(name))


def flat_code(bitcode: bytes) -> bytes | None:
    """For x86-64 Linux: code that begins with its entry, and runs at any address with no linker.

    All its sections are assembled as one, so the assembler resolves every reference. None if one is left.
    """
    target = _target(reloc="pic", codemodel="small")
    assembly = target.emit_assembly(_parsed(bitcode))
    (entry,) = re.findall(r"\.globl\s+(\S+)", assembly)
    local = re.sub(r"\.(globl|type|size)\s.*", "", assembly).replace(f"\n{entry}:", "\n.Lentry:")
    one_section = "jmp .Lentry\n" + re.sub(r"\.section\s.*", ".text", local)
    quoted = one_section.translate({ord(mark): f"\\{ord(mark):02X}" for mark in '"\\\n'})
    module = binding.parse_assembly(f'module asm "{quoted}"', binding.create_context())
    object_file = binding.ObjectFileRef.from_data(target.emit_object(module))
    sections = {section.name(): section.data() for section in object_file.sections()}
    return None if b".rela.text" in sections else bytes(sections[b".text"])


def _parsed(bitcode: bytes) -> Any:
    return binding.parse_bitcode(bitcode, binding.create_context())


def _target(**settings: Any) -> Any:
    return binding.Target.from_triple(binding.get_process_triple()).create_target_machine(
        *host(), 3, **settings
    )


@cache
def _linker() -> Any:
    return binding.create_mcjit_compiler(binding.parse_assembly(""), _target(jit=True))
