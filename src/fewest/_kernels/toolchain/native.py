"""From bitcode to machine code for this CPU, and from that to an address. Neither needs NumPy."""

from __future__ import annotations

import ctypes
import mmap
import platform
import sys
import zlib
from contextlib import suppress
from functools import cache
from itertools import takewhile

_FLAT = b"flat code\n"  # marks machine code that needs no linker
_mapped: list[mmap.mmap] = []  # kept for as long as the process lives


def machine_code(bitcode: bytes, is_vectorised: bool) -> bytes:
    from . import llvm

    if is_vectorised:
        bitcode = llvm.vectorised(bitcode)
    flat = llvm.flat_code(bitcode) if _linux_x86_cpu() else None
    return llvm.object_code(bitcode) if flat is None else _FLAT + flat


def address(name: str, code: bytes) -> int:
    """Loading LLVM takes half as long as importing NumPy, and flat code is spared that."""
    if not code.startswith(_FLAT):
        from . import llvm

        return llvm.link(name, code)
    memory = mmap.mmap(-1, len(code), mmap.MAP_PRIVATE, mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
    memory.write(code.removeprefix(_FLAT))
    _mapped.append(memory)
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


@cache
def cpu_name() -> str:
    """Machines that share a cache may differ in their instructions."""
    if not (description := _linux_x86_cpu()):
        from . import llvm

        description = " ".join(llvm.host())
    return f"{zlib.crc32(description.encode()):08x}"


@cache
def _linux_x86_cpu() -> str:
    """Its model and features; empty on any other kind of machine."""
    if (sys.platform, platform.machine()) == ("linux", "x86_64"):
        with suppress(OSError), open("/proc/cpuinfo") as lines:
            first_core = takewhile(str.strip, lines)
            return "".join(line for line in first_core if line.startswith(("model", "flags")))
    return ""
