"""Making bitcode: for all kernels when the package is built, and for a few when it lacks them.

The compiler runs in a process of its own, so that a host program's Numba settings neither shape the code nor
are changed.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from ..._model.errors import FailureError, OutOfBudgetError
from ..._runtime.budget import INTERRUPTED
from ..._runtime.host import usable_cores
from . import files

# LLVM does little inside Numba, and then optimises each whole kernel once.
_SETTINGS = {
    "NUMBA_OPT": "0",
    "NUMBA_CPU_NAME": "generic",
    "NUMBA_DISABLE_JIT": "0",
    "NUMBA_BOUNDSCHECK": "0",
}
_MOST_PROCESSES = 4


def compile_modules(modules: Sequence[str]) -> dict[str, bytes]:
    """The bitcode of these modules' kernels, by file name."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    paths = [str(files.SOURCES.parent.parent), *filter(None, sys.path)]
    environment |= _SETTINGS | {"PYTHONPATH": os.pathsep.join(paths)}
    command = [sys.executable, "-P", "-m", f"{__package__}.compiler", *modules]
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode and INTERRUPTED.is_set():
        raise OutOfBudgetError("interrupted")
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2]
        raise FailureError(f"the kernels could not be compiled: {last_line or f'exit {done.returncode}'}")
    return {name: bytes.fromhex(bitcode) for name, bitcode in json.loads(done.stdout).items()}


def _shared_out(sources: dict[str, str], processes: int) -> list[list[str]]:
    """The modules that have kernels. Each takes about as long as its text, with all that it inlines."""

    def length(module: str) -> int:
        return sum(
            len(text)
            for name, text in sources.items()
            if name == module or f"from .{name} " in sources[module]
        )

    shares: list[list[str]] = [[] for _ in range(processes)]
    for module in sorted(
        (name for name, text in sources.items() if "kernel\ndef " in text), key=length, reverse=True
    ):
        min(shares, key=lambda share: sum(length(each) ** 2 for each in share)).append(module)
    return shares


def build() -> None:
    """Put every kernel's bitcode in the package, unless the current version is there."""
    if files.built_folder().exists():
        return
    sources = {path.stem: path.read_text("utf-8") for path in files.SOURCES.glob("*.py")}
    processes = min(usable_cores(), _MOST_PROCESSES)
    with ThreadPoolExecutor(processes) as pool:
        shares = list(pool.map(compile_modules, _shared_out(sources, processes)))

    shutil.rmtree(files.BUILT, ignore_errors=True)
    (draft := files.BUILT / "draft").mkdir(parents=True)
    for share in shares:
        for name, bitcode in share.items():
            (draft / name).write_bytes(files.sealed(bitcode))
    draft.rename(files.built_folder())


if __name__ == "__main__":
    try:
        build()
    except FailureError as error:
        sys.exit(str(error))
