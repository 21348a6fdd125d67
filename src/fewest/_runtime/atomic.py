"""Writing a file so that no reader sees a part of it."""

from __future__ import annotations

import glob
import os
import stat
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

DRAFT_SUFFIX = ".draft"
_TAG_DIGITS = 12
_SECONDS_TO_LOCK = 2


@contextmanager
def atomically(path: Path) -> Iterator[BinaryIO]:
    """Readers see the old file or the whole new one, never a part."""
    draft = path.with_name(f"{path.name}.{uuid.uuid4().hex[:_TAG_DIGITS]}{DRAFT_SUFFIX}")
    try:
        with draft.open("wb") as file:
            with suppress(OSError):  # not every file system has locks
                _lock(file)
            yield file
        os.replace(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)


@contextmanager
def users_file(path: Path) -> Iterator[BinaryIO]:
    """The same for a path that a user names. A link is followed, and a pipe or a device is written to."""
    if is_stream(path):
        with path.open("ab") as file:
            yield file
        return
    target = Path(os.path.realpath(path))
    clear_drafts(target.parent, glob.escape(target.name))
    with atomically(target) as file:
        with suppress(OSError):
            os.chmod(file.name, stat.S_IMODE(target.stat().st_mode))
        yield file


def is_stream(path: Path) -> bool:
    """Standard output counts even where it goes to a file, which a new one could not replace."""
    with suppress(OSError):
        status = path.stat()
        return not stat.S_ISREG(status.st_mode) or (
            path.is_symlink() and os.path.samestat(status, os.fstat(1))
        )
    return False


def clear_drafts(folder: Path, pattern: str) -> None:
    """Of files that match, where the writer was killed and so holds no lock. It locks before it writes."""
    for draft in folder.glob(f"{pattern}.{'[0-9a-f]' * _TAG_DIGITS}{DRAFT_SUFFIX}"):
        with suppress(OSError):
            with draft.open("rb") as file:
                _lock(file)
            if (status := draft.stat()).st_size or time.time() - status.st_mtime > _SECONDS_TO_LOCK:
                draft.unlink()


def _lock(file: BinaryIO) -> None:
    if os.name == "posix":  # elsewhere an open file cannot be deleted
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
