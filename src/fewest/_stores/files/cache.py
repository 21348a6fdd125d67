"""The cache of pattern databases. A bad entry is a miss, and a failed write is ignored."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from ..._model.limits import parse_size
from ..._native.arrays import Array
from ..._runtime.atomic import clear_drafts
from ..._runtime.folders import cache_folder
from ..._runtime.threads import Threads
from .arrays import map_arrays, write_arrays
from .container import DamagedFileError, is_a_container, reading, writing

_KIND = "pattern database"
_ENTRY_NAMES = "[0-9a-f]" * 32 + ".patterns"
_USUAL_CAP = "4G"
_INDEX_BYTES = 192  # for each array, with its padding


def _path(key: str) -> Path | None:
    folder = cache_folder("patterns")
    return folder and folder / f"{key[:32]}.patterns"


def size_of(key: str) -> int:
    """0 if there is no such entry."""
    with suppress(OSError):
        if path := _path(key):
            return path.stat().st_size
    return 0


def load(key: str, threads: Threads) -> dict[str, Array] | None:
    if path := _path(key):
        with suppress(DamagedFileError), reading(path, _KIND) as reader:
            if reader.about["key"] == key:
                with suppress(OSError):
                    os.utime(path)
                return map_arrays(reader, threads)
    return None


def capacity() -> int:
    return parse_size(os.environ.get("FEWEST_CACHE_LIMIT") or _USUAL_CAP)


def store(key: str, arrays: dict[str, Array]) -> None:
    room = capacity() - sum(array.nbytes + _INDEX_BYTES for array in arrays.values())
    if room > 0 and (path := _path(key)):
        with suppress(OSError):
            clear_drafts(path.parent, _ENTRY_NAMES)
            _evict(path.parent, room)
            with writing(path, _KIND) as writer:
                writer.about["key"] = key
                write_arrays(writer, arrays, compress=False)


def _evict(folder: Path, room: int) -> None:
    """Keep the most recently used entries that fit. The folder may hold a user's files too."""
    entries = [(path.stat(), path) for path in folder.glob(_ENTRY_NAMES) if is_a_container(path)]
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        if (room := room - status.st_size) < 0:
            path.unlink(missing_ok=True)
