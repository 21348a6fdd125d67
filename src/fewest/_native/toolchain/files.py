"""Where compiled kernels are kept: bitcode in the package, and what is made from it in the cache.

A folder is named for all that its code depends on, so stale code is never found. A file is its contents
and then their CRC-32.
"""

from __future__ import annotations

import os
import platform
import sys
import time
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import llvmlite

from ..._runtime.atomic import atomically, clear_drafts
from ..._runtime.folders import cache_folder

SOURCES = Path(__file__).parent.parent
BUILT = SOURCES / "built"
_FOLDER_NAMES = "kernels-" + "[0-9a-f]" * 16 + "*"
_MOST_FOLDERS, _MOST_IDLE_SECONDS = 3, 7 * 24 * 3600


@cache
def version() -> str:
    """Of the bitcode: it covers the sources, the LLVM that reads it, and the kind of machine."""
    sources = [*sorted(SOURCES.glob("*.py")), *sorted(SOURCES.glob("toolchain/*.py"))]
    text = b"\0".join(map(Path.read_bytes, sources))
    llvm = ".".join(llvmlite.__version__.split(".")[:2])
    return (
        f"{zlib.crc32(text):08x}{zlib.adler32(text):08x}-llvmlite{llvm}-{sys.platform}-{platform.machine()}"
    )


def built_folder() -> Path:
    return BUILT / version()


@cache
def cached_folder() -> Path | None:
    """None if nothing can be cached."""
    if (folder := cache_folder(f"kernels-{version()}")) is not None:
        with suppress(OSError):
            os.utime(folder)
            _evict(folder.parent)
    return folder


def _evict(cache: Path) -> None:
    """A few stay, for other installs that share the cache."""
    folders = sorted(((path.stat().st_mtime, path) for path in cache.glob(_FOLDER_NAMES)), reverse=True)
    for rank, (last_used, path) in enumerate(folders):
        if rank >= _MOST_FOLDERS or last_used < time.time() - _MOST_IDLE_SECONDS:
            with suppress(OSError):
                _remove(path)


def _remove(folder: Path) -> None:
    """Only a file that ends in its own checksum is surely fewest's. Any other stays, with the folder."""
    clear_drafts(folder, "*")
    for path in folder.iterdir():
        if path.is_file() and read(folder, path.name) is not None:
            path.unlink()
    folder.rmdir()


def read(folder: Path | None, name: str) -> bytes | None:
    """None if the file is missing or damaged."""
    with suppress(OSError):
        if folder is not None and (data := (folder / name).read_bytes()) == sealed(data[:-4]) and data[:-4]:
            return data[:-4]
    return None


def write(folder: Path | None, name: str, contents: bytes) -> None:
    """If that fails, the kernel is only made again next time."""
    if folder is not None:
        with suppress(OSError), atomically(folder / name) as file:
            file.write(sealed(contents))


def sealed(contents: bytes) -> bytes:
    return contents + zlib.crc32(contents).to_bytes(4, "little")
