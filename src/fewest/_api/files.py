"""The files that a user asks for: pages and graphs."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from .._model.errors import InputError, cannot_write, located
from .results import Result

FileName = str | os.PathLike[str]


def check_writable(path: FileName, *inputs: object) -> None:
    """Before a long search, not after it. Some of the `inputs` may name files."""
    from .._runtime.atomic import is_stream

    changed = path if is_stream(Path(path)) else os.path.join(os.path.dirname(os.path.realpath(path)), ".")
    read = [name for name in inputs if isinstance(name, str | os.PathLike) and os.path.exists(name)]
    with located(file=os.fspath(path)):
        if os.path.isdir(path) or not os.access(changed, os.W_OK):
            raise InputError("cannot write a file there")
        if os.path.exists(path) and any(os.path.samefile(path, name) for name in read):
            raise InputError("that would overwrite one of the inputs")


def write_text(path: FileName, pieces: Iterable[str]) -> None:
    from .._runtime.atomic import users_file

    try:
        with users_file(Path(path)) as file:
            file.writelines(piece.encode() for piece in pieces)
    except OSError as error:
        raise cannot_write(os.fspath(path), error) from None


def write_replay(path: FileName, title: str, result: Result) -> None:
    from .._view.page import replay_page

    write_text(path, [replay_page(title, result._story(), result.cost)])
