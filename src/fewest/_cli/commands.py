"""The group of commands, and the parsing of a command line."""

from __future__ import annotations

import os
from importlib import import_module

import click

from .. import __version__
from .._model.errors import unknown
from .output import BAD_INPUT, SUCCESS

_COMMANDS = ("solve", "play", "explore", "table", "sample", "generate", "check", "judge", "list", "show")
_COMPLETION = "_FEWEST_COMPLETE"  # how a shell asks click for completions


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


def dispatch(arguments: list[str]) -> int:
    """Not through click's own `main`, which turns a closed pipe into exit 1."""
    if request := os.environ.get(_COMPLETION):
        from click.shell_completion import shell_complete

        return shell_complete(fewest, {}, "fewest", _COMPLETION, request) and BAD_INPUT
    try:
        with fewest.make_context("fewest", arguments) as context:
            return int(fewest.invoke(context) or SUCCESS)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
