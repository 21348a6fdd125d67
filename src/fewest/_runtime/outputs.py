"""The kinds of file that fewest writes for a user. Each replaces only another of its kind."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from .._model.errors import InputError, cannot_write, located
from .atomic import is_stream, users_file

FileName = str | os.PathLike[str]
_OPENING_BYTES = 1024


class OutputKind(NamedTuple):
    name: str
    opening: bytes  # a pattern for a file's first bytes

    def check(self, path: FileName, *inputs: object) -> None:
        """Call it before a long search too. Some of the `inputs` may name files."""
        folder = path if is_stream(Path(path)) else os.path.join(os.path.dirname(os.path.realpath(path)), ".")
        read = [name for name in inputs if isinstance(name, str | os.PathLike) and os.path.isfile(name)]
        with located(file=os.fspath(path)):
            if os.path.isdir(path) or not os.access(folder, os.W_OK):
                raise InputError("cannot write a file there")
            if os.path.exists(path) and any(os.path.samefile(path, name) for name in read):
                raise InputError("that would overwrite one of the inputs")
            if not is_stream(Path(path)) and not self._may_replace(path):
                raise InputError(f"that would overwrite a file that is not {self.name}; choose another name")

    @contextmanager
    def writing(self, path: FileName) -> Iterator[BinaryIO]:
        self.check(path)
        try:
            with users_file(Path(path)) as file:
                yield file
        except OSError as error:
            raise cannot_write(os.fspath(path), error) from None

    def write_text(self, path: FileName, pieces: Iterable[str]) -> None:
        with self.writing(path) as file:
            file.writelines(piece.encode() for piece in pieces)

    def _may_replace(self, path: FileName) -> bool:
        try:
            with open(path, "rb") as file:
                opening = file.read(_OPENING_BYTES)
        except FileNotFoundError:
            return True
        except OSError as error:
            raise cannot_write(os.fspath(path), error) from None
        return not opening or re.match(self.opening, opening, re.DOTALL) is not None


TABLE = OutputKind("a table", rb"FEWEST.\0")
PAGE = OutputKind("a page", rb"(?i)\s*<(!doctype )?html")
PLAN = OutputKind("a plan", rb"(?i)\s*(\((?!in-package)[^()]*\)\s*\n|; cost =)")
GRAPHS = {
    ".dot": OutputKind("a DOT graph", rb"\s*digraph\b"),
    ".gv": OutputKind("a DOT graph", rb"\s*digraph\b"),
    ".graphml": OutputKind("a GraphML graph", rb"(<\?xml[^>]*>)?\s*<graphml"),
}
PLOTS = {
    ".png": OutputKind("a PNG picture", rb"\x89PNG"),
    ".svg": OutputKind("an SVG picture", rb"(<[?!][^>]*>\s*)*<svg"),
    ".pdf": OutputKind("a PDF", rb"%PDF"),
    ".jpg": OutputKind("a JPEG picture", rb"\xff\xd8"),
    ".jpeg": OutputKind("a JPEG picture", rb"\xff\xd8"),
    ".webp": OutputKind("a WebP picture", rb"RIFF....WEBP"),
}


def checked_suffix(path: FileName, kinds: dict[str, OutputKind], what: str) -> str:
    """The suffix, which says which of the kinds to write."""
    if (suffix := Path(path).suffix.lower()) not in kinds:
        raise InputError(f"{what}'s file name ends in one of: {' '.join(kinds)}", file=os.fspath(path))
    kinds[suffix].check(path)
    return suffix
