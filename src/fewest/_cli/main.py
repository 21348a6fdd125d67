"""The `fewest` command, and how errors become exit codes."""

from __future__ import annotations

import gc
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from .. import __version__
from .._model.errors import FewestError, OutOfBudgetError, unknown
from .output import BAD_INPUT, OUT_OF_BUDGET, complain

_COMMANDS = ("solve", "explore", "table", "sample", "check", "judge", "list", "show")
_BROKEN_PIPE = 141


class _Commands(click.Group):
    """Imports a command only when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _COMMANDS:
            raise unknown("command", cmd_name, _COMMANDS)
        command: click.Command = import_module(f".{cmd_name}", __package__).command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="fewest", message="%(prog)s %(version)s")
def fewest() -> None:
    """Find the provably fewest moves for a puzzle.

    PUZZLE is a name from `fewest list`, a puzzle file, or file.py:name.
    """


def run(arguments: list[str]) -> int:
    try:
        code = fewest.main(arguments, prog_name="fewest", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except (OutOfBudgetError, MemoryError, click.Abort) as error:
        complain("interrupted" if isinstance(error, click.Abort) else str(error) or "memory ran out")
        return OUT_OF_BUDGET
    except FewestError as error:
        complain(str(error))
        return BAD_INPUT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    return int(code or 0)


def main() -> NoReturn:
    sys.set_int_max_str_digits(0)  # counts are exact at any size
    gc.set_threshold(200_000)  # batches and imports make many objects and almost no garbage
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    code = run(sys.argv[1:])
    gc.freeze()  # spares the interpreter a last collection over all of Numba
    sys.exit(code)
