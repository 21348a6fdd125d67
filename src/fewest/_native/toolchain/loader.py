"""The one way into machine code: find it or make it, load it, check the arguments, and call."""

from __future__ import annotations

import ctypes
import struct
import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any

from . import files
from .signature import Signature, signature_of

_RESULTS = ctypes.c_int64 * 4
# Numba's own convention: where to put the results, where an exception would go, and the argument block.
_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int, _RESULTS, ctypes.c_void_p, ctypes.c_char_p)
_LOCK = threading.Lock()
_made_here: dict[str, bytes] = {}  # bitcode that the package lacked


class Kernel:
    def __init__(self, function: Callable[..., Any], *, is_vectorised: bool) -> None:
        self.is_vectorised = is_vectorised
        self.function, self.module = function, function.__module__.rpartition(".")[2]
        self.name = f"fewest.{self.module}.{function.__name__}"
        self._entry: Callable[..., int] | None = None

    @cached_property
    def signature(self) -> Signature:
        return signature_of(self.function)

    def __call__(self, *arguments: Any) -> Any:
        cells, results = list[int](), _RESULTS()
        try:
            self.signature.parameters.add_cells(arguments, cells)
        except (TypeError, AttributeError) as error:
            raise TypeError(f"{self.name}: {error}") from None
        (self._entry or self._load())(results, None, struct.pack(f"{len(cells)}q", *cells))
        count = self.signature.results
        return None if not count else results[0] if count == 1 else tuple(results[:count])

    def _load(self) -> Callable[..., int]:
        from . import llvm

        with _LOCK:
            if self._entry is None:
                folder, file = files.cached_folder(), f"{self.name}.{llvm.cpu_name()}.code"
                if (code := files.read(folder, file)) is None:
                    bitcode = self._bitcode()
                    code = llvm.object_code(llvm.vectorised(bitcode) if self.is_vectorised else bitcode)
                    files.write(folder, file, code)
                self._entry = _ENTRY(llvm.link(self.name, code))
        return self._entry

    def _bitcode(self) -> bytes:
        name, cache = f"{self.name}.bc", files.cached_folder()
        if found := files.read(files.built_folder(), name) or files.read(cache, name) or _made_here.get(name):
            return found
        import logging

        from .building import compile_modules

        if not _made_here:
            logging.getLogger("fewest").warning(
                "the installed kernels do not match these sources or versions, so Numba compiles them once"
            )
        for made, bitcode in compile_modules([self.module]).items():
            _made_here[made] = bitcode
            files.write(cache, made, bitcode)
        return _made_here[name]
