"""The one binary layout, shared by tables, shards and cached pattern databases.

    | "FEWEST" | version, 2 bytes | blobs ... | index, JSON | its length, 4 bytes | its CRC-32, 4 bytes |

The index is {"kind": ..., "about": ..., "blobs": [[length, CRC-32], ...]}. Numbers are little-endian.
"""

from __future__ import annotations

import json
import mmap
import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any, BinaryIO

from ..._model.errors import InputError
from ..._runtime.atomic import atomically, is_stream, users_file

VERSION = 1
_MAGIC = b"FEWEST"
_HEAD, _TAIL = struct.Struct("<6sH"), struct.Struct("<II")


class DamagedFileError(InputError):
    def __reduce__(self) -> tuple[Any, ...]:
        return _damaged, (self.cause, self.file)  # it travels back from workers


def _damaged(cause: str, path: object) -> DamagedFileError:
    return DamagedFileError(cause, file=str(path))


class Writer:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.blobs: list[tuple[int, int]] = []
        self.about: dict[str, Any] = {}

    def add(self, blob: Any) -> int:
        """Append bytes, and return their number."""
        self._file.write(blob)
        self.blobs.append((len(blob), zlib.crc32(blob)))
        return len(self.blobs) - 1

    def align(self, size: int) -> None:
        """Append a blob of zeros, so that the next begins at a multiple of the size."""
        self.add(bytes(-self._file.tell() % size))


@contextmanager
def writing(path: Path, kind: str, *, is_users: bool = False) -> Iterator[Writer]:
    """A file that a user names is also made to outlast a crash."""
    with (users_file if is_users else atomically)(path) as file:
        file.write(_HEAD.pack(_MAGIC, VERSION))
        yield (writer := Writer(file))
        index = json.dumps({"kind": kind, "about": writer.about, "blobs": writer.blobs}).encode()
        file.write(index + _TAIL.pack(len(index), zlib.crc32(index)))
        if is_users and not is_stream(path):
            file.flush()
            os.fsync(file.fileno())


class Reader:
    def __init__(self, file: BinaryIO, path: Path, kind: str) -> None:
        self._file, self._path = file, path
        head, size = file.read(_HEAD.size), os.fstat(file.fileno()).st_size
        if not head.startswith(_MAGIC) or size < _HEAD.size + _TAIL.size:
            raise self.damaged(f"this is not a fewest {kind}, or it is damaged or cut short")
        if (version := _HEAD.unpack(head)[1]) != VERSION:
            raise self.damaged(
                f"its format is version {version}, not {VERSION}: it is damaged, or from a later fewest"
            )
        file.seek(size - _TAIL.size)
        length, checksum = _TAIL.unpack(file.read(_TAIL.size))
        file.seek(max(0, end := size - _TAIL.size - length))
        if end < _HEAD.size or zlib.crc32(text := file.read(length)) != checksum or not text:
            raise self.damaged("it is damaged or cut short")
        index = json.loads(text)
        self.about: dict[str, Any] = index["about"]
        self._blobs: list[list[int]] = index["blobs"]
        self._starts = list(accumulate((length for length, _ in self._blobs), initial=_HEAD.size))
        if index["kind"] != kind or self._starts[-1] != end:
            raise self.damaged(f"this is not a fewest {kind}, or it is damaged")

    def __len__(self) -> int:
        return len(self._blobs)

    def blob(self, number: int) -> bytes:
        self._file.seek(self._starts[number])
        self.check(number, blob := self._file.read(self._blobs[number][0]))
        return blob

    def mapped(self, first: int, stop: int) -> memoryview:
        """A run of blobs, not yet checked. It stays valid when the file is closed or replaced."""
        return memoryview(self._mapping)[self._starts[first] : self._starts[stop]]

    def check(self, number: int, blob: bytes | memoryview) -> None:
        if [len(blob), zlib.crc32(blob)] != self._blobs[number]:
            raise self.damaged("it is damaged: a checksum does not match")

    @cached_property
    def _mapping(self) -> mmap.mmap:
        mapping = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_COPY)
        with suppress(AttributeError, OSError):  # not every system has huge pages
            mapping.madvise(mmap.MADV_HUGEPAGE)
        return mapping

    def damaged(self, cause: str) -> DamagedFileError:
        return _damaged(cause, self._path)


def is_a_container(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC
    return False


@contextmanager
def reading(path: Path, kind: str) -> Iterator[Reader]:
    try:
        with path.open("rb") as file:
            yield Reader(file, path, kind)
    except OSError as error:
        raise _damaged(f"cannot read it: {error.strerror}", path) from None
