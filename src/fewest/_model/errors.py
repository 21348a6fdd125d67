"""The errors that fewest raises, and helpers that word them."""

from __future__ import annotations

import errno
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import takewhile

_FLAG = re.compile(
    r"(?<![^ ])--(metric|method|moves|without|avoid|goal|max-moves|max-cost|work-dir|cluster|dead-ends"
    r"|timeout-each|levels|level|batch|any|all|slack|html|plan|graph|same-pieces)"
    r"(?![\w'-])(?: (moves|table|heuristic)$)?"
)
_KEYWORDS = {"any": "first=False", "all": "solutions", "batch": "solve_many"}
# The file, line and part that are being read, for warnings.
_PLACE: ContextVar[tuple[str | None, int | None, str | None]] = ContextVar(
    "place", default=(None, None, None)
)


class FewestError(Exception):
    """The base of every error that fewest raises. Its text names the place and the cause.

    Example:
        >>> try:
        ...     fewest.load("pancakes:3")
        ... except fewest.FewestError as error:
        ...     print(error)
        unknown puzzle 'pancakes'; did you mean 'pancake'?
    """


class InputError(FewestError):
    """Bad input: its cause and, where known, the file and line."""

    def __init__(self, cause: str, *, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.line = line
        self.part: str | None = None  # of the puzzle or question, such as "start"

    def __str__(self) -> str:
        """In Python, an option is named by its keyword."""
        return _FLAG.sub(_as_keyword, self.with_flags)

    @property
    def with_flags(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else None]))
        return ": ".join(filter(None, [place, self.part, self.cause]))


def _as_keyword(flag: re.Match[str]) -> str:
    name, value = flag[1].replace("-", "_"), flag[2]
    if name in _KEYWORDS:
        return _KEYWORDS[name]
    return f'{name}="{value}"' if value else f"{name}="


class InputWarning(UserWarning):
    """Input that may be meant in another way than it was read. Its argument is what a refusal would be."""


def warn(cause: str, *, line: int | None = None) -> None:
    import traceback
    import warnings

    file, outer_line, part = _PLACE.get()
    doubt = InputError(cause, file=file, line=line or outer_line)
    doubt.part = part
    callers = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe()))
    own_frames = sum(1 for _ in takewhile(lambda module: module.startswith("fewest."), callers))
    warnings.warn(InputWarning(doubt), stacklevel=own_frames + 1)


class OutOfBudgetError(FewestError):
    """Memory or time ran out, or the user interrupted."""


class FailureError(FewestError):
    """Something around the search broke, such as a disk or a cluster."""


def cannot_write(path: object, error: OSError) -> FewestError:
    """A bad path is bad input; a disk that fails is not."""
    cause = f"cannot write it: {error.strerror or error}"
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO):
        return FailureError(f"{path}: {cause}")
    return InputError(cause, file=str(path))


def in_brief(error: BaseException) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"


def why_stopped(error: OutOfBudgetError | MemoryError) -> str:
    return str(error) if isinstance(error, OutOfBudgetError) else "memory ran out"


@contextmanager
def memory_as_budget() -> Iterator[None]:
    """For the calls that raise when their budget runs out."""
    try:
        yield
    except MemoryError as error:
        raise OutOfBudgetError(why_stopped(error)) from None


@contextmanager
def located(*, file: str | None = None, line: int | None = None, part: str | None = None) -> Iterator[None]:
    """Give the input errors raised inside a place, unless they have one."""
    outer_file, outer_line, _ = _PLACE.get()
    entered = _PLACE.set((file, line, part) if file else (outer_file, line or outer_line, part))
    try:
        yield
    except InputError as error:
        if error.file is None:
            error.file, error.line, error.part = file, error.line or line, error.part or part
        raise
    finally:
        _PLACE.reset(entered)


def quoted(text: object) -> str:
    """Users' text as a message shows it: short, with control characters escaped."""
    shown = str(text)
    return repr(shown if len(shown) <= 60 else shown[:57] + "...")


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a mistyped name, which offers the nearest known one."""
    import difflib

    names = list(dict.fromkeys(known))
    by_lower = {choice.lower(): choice for choice in names}
    nearest = difflib.get_close_matches(str(name)[:100].lower(), by_lower, n=1)
    if nearest:
        hint = f"; did you mean {quoted(by_lower[nearest[0]])}?"
    elif names:
        hint = f"; expected one of: {' '.join(names[:20])}{' ...' * (len(names) > 20)}"
    else:
        hint = ""
    return InputError(f"unknown {kind} {quoted(name)}{hint}")


def broken_promise() -> InputError:
    return InputError(
        "the search met a move that cannot be made as promised: "
        "reversible=True, predecessors= or key= does not match the neighbors function"
    )
