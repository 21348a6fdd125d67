"""The `fewest` command, and how errors become exit codes. Exit 1 is a proof, so no error may get past."""

from __future__ import annotations

import gc
import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn, TextIO

from .._model.errors import (
    FailureError,
    FewestError,
    InputError,
    InputWarning,
    OutOfBudgetError,
    in_brief,
    why_stopped,
)
from .output import BAD_INPUT, CLOSED_PIPE, FAILURE, OUT_OF_BUDGET, complain


def run(arguments: list[str]) -> int:
    try:
        from .commands import dispatch

        with _warnings_as_lines():
            code = dispatch(arguments)
        sys.stdout.flush()
    except BaseException as error:
        code, message = _verdict(error)
        _flush_or_abandon(sys.stdout)
        if message:
            with suppress(OSError):
                complain(message)
        _flush_or_abandon(sys.stderr)
    return code


@contextmanager
def _warnings_as_lines() -> Iterator[None]:
    """Each doubt about the input once, however many times that is read."""
    usual, said = warnings.showwarning, set[str]()

    def show(warning: Any, *details: Any) -> None:
        if not isinstance(warning, InputWarning):
            usual(warning, *details)
        elif (line := warning.args[0].with_flags) not in said:
            said.add(line)
            complain(f"warning: {line}")

    with warnings.catch_warnings(action="always", category=InputWarning):
        warnings.showwarning = show  # type: ignore[assignment]
        yield


def _verdict(error: BaseException) -> tuple[int, str | None]:
    if isinstance(error, BrokenPipeError):
        return CLOSED_PIPE, None
    if isinstance(error, KeyboardInterrupt):
        return OUT_OF_BUDGET, "interrupted"
    if isinstance(error, OutOfBudgetError | MemoryError):
        return OUT_OF_BUDGET, why_stopped(error)
    if isinstance(error, InputError):
        return BAD_INPUT, error.with_flags
    if isinstance(error, FewestError):
        return FAILURE if isinstance(error, FailureError) else BAD_INPUT, str(error)
    if isinstance(error, OSError) and error.strerror:
        return FAILURE, f"{error.filename or 'input or output'} failed: {error.strerror}"
    return FAILURE, f"failed with {in_brief(error)}"


def _flush_or_abandon(stream: TextIO) -> None:
    """Else Python would try again on its way out, and change the exit code."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def main() -> NoReturn:
    sys.stderr = sys.stderr or io.StringIO()  # None if the shell closed it
    if sys.stdout is None:
        print("fewest: standard output is closed", file=sys.stderr)
        sys.exit(FAILURE)
    sys.set_int_max_str_digits(0)  # counts are exact at any size
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no search uses its threads, which are slow to start
    gc.set_threshold(200_000)  # batches and imports make many objects and almost no garbage
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # What is redirected must read back, whatever the system's code page.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    code = run(sys.argv[1:])
    gc.freeze()  # spares the interpreter a last collection over all that was made
    sys.exit(code)
