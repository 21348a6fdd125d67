"""Text as people save it: any usual encoding, line ending and typographic quote."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import InputError, located
from ..limits import MAX_FILE_BYTES

NOT_TEXT = "this is not text in a known encoding; save it as UTF-8"
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2018\u2019\u2032\u02b9\u02bc\u00b4", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u2212\u2013", "-")
    | dict.fromkeys("\u00a0\u202f\u200b\ufeff", " ")
)


def encoding_of(data: bytes) -> str:
    if data.isascii() and b"\0" not in data:
        return "utf-8"  # chardet takes a tenth of a second to load
    import chardet

    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data))
    return found["encoding"] or "utf-8"


def decode(data: bytes) -> str:
    """The text of a file, with no byte-order mark and plain line ends."""
    try:
        return plain_lines(data.decode(encoding_of(data)))
    except UnicodeDecodeError as error:
        raise InputError(NOT_TEXT, line=data.count(b"\n", 0, error.start) + 1) from None


def plain_lines(text: str) -> str:
    """A line that was converted for Windows twice ends in two returns."""
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    return re.sub(r"\r\r?\n|\r", "\n", text) if "\r" in text else text


def plain_typography(text: str) -> str:
    """Undo what word processors do to primes, quotes, minus signs and spaces."""
    return text if text.isascii() else text.translate(_TYPOGRAPHY)


def read_text(path: str | os.PathLike[str], limit: int = MAX_FILE_BYTES) -> str:
    with located(file=os.fspath(path)):
        return decode(read_bytes(path, limit))


def read_bytes(path: str | os.PathLike[str], limit: int = MAX_FILE_BYTES) -> bytes:
    with opened_within(path, limit) as file, located(file=os.fspath(path)):
        _check_size(len(data := file.read(limit + 1)), limit)  # a pipe has no size until it is read
        return data


@contextmanager
def opened_within(path: str | os.PathLike[str], limit: int) -> Iterator[io.BufferedReader]:
    with located(file=os.fspath(path)):
        try:
            _check_size(os.stat(path).st_size, limit)
            file = open(path, "rb")  # noqa: SIM115 (errors from its use are not this file's)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read it: {getattr(error, 'strerror', error)}") from None
    with file:
        yield file


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"the file is too large: the limit is {limit >> 20} MiB")
