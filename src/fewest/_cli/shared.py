"""What the commands share: their common options, their inputs, and Ctrl-C."""

from __future__ import annotations

import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

import click

from .._api.arguments import variant_of
from .._api.levels import drawn_in, is_level_file, start_of
from .._api.load import PYTHON_PUZZLE, load
from .._frontends.puzzle import Puzzle, Variant
from .._model.errors import OutOfBudgetError
from .._model.notation.text import decode, opened_within, read_text
from .._model.question import any_of
from .._model.user_errors import as_first_raised
from .._runtime.budget import INTERRUPTED
from .._runtime.progress import WATCHER
from .._runtime.run import Run
from .._view.progress import ProgressLine
from .output import say_json
from .watchdog import watched

F = TypeVar("F", bound=Callable[..., Any])
_MOST_BATCH_BYTES = 1 << 30
_CONDITION = re.compile(r"\s*\{\s*(some|none|count|directions)\s*=")


class Command(click.Command):
    """A START may begin with a minus sign, as a burnt pancake's does."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        valued = {
            name for option in self.params if not getattr(option, "is_flag", True) for name in option.opts
        }
        guarded = [
            f" {word}" if _is_negative(word) and before not in valued else word
            for before, word in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, guarded)


def _is_negative(word: str) -> bool:
    return (
        word.startswith("-")
        and word not in ("-", "--")
        and not re.fullmatch(r"-h|--[a-z][a-z_-]*(=.*)?", word, re.S)
    )


def _together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


puzzle_argument = click.argument("name", metavar="PUZZLE")
start_argument = click.argument("start", required=False)
goal_option = click.option(
    "--goal", multiple=True, metavar="POS", help="The goal; ? is any symbol. If it is repeated, any will do."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
stats_option = click.option("--stats", "with_stats", is_flag=True, help="Also say how the answer was found.")
limit_option = click.option("--max-moves", type=int, metavar="N", help="Look no farther than N moves.")
scramble_option = click.option(
    "--scramble", metavar="MOVES", help="Start from what these moves make of the goal."
)
level_option = click.option("--level", type=int, metavar="N", help="One level of the pack or game, from 1.")
level_options = _together(
    click.option("--levels", metavar="FILE", help="The pack to take --level from."), level_option
)
variant_options = _together(
    click.option("--metric", metavar="NAME", help="What counts as one move; `moves` makes every cost 1."),
    click.option("--moves", metavar="U,F,R", help="Use only these moves."),
    click.option("--without", multiple=True, metavar="RULE", help="Use all moves but these. Repeatable."),
    click.option("--avoid", multiple=True, metavar="POS", help="Never touch this position. Repeatable."),
)
threads_and_memory_options = _together(
    click.option("--threads", type=int, metavar="N", help="Default: every core."),
    click.option("--memory", metavar="SIZE", help="Such as 2G. Default: most of what is free."),
)
budget_options = _together(
    threads_and_memory_options,
    click.option("--timeout", type=float, metavar="SECONDS", help="Stop after this long."),
)
timeout_each_option = click.option(
    "--timeout-each", type=float, metavar="SECONDS", help="The same for each line or level."
)
disk_options = _together(
    click.option("--work-dir", metavar="DIR", help="Keep the layers on disk here, and resume from here."),
    click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler, or on `local`."),
)


@contextmanager
def opened(name: str) -> Iterator[Puzzle]:
    """The puzzle. An error that a user's own function raises becomes a message that names its line."""
    puzzle = load(name)
    try:
        yield puzzle
    except (Exception, SystemExit) as error:
        if (match := PYTHON_PUZZLE.fullmatch(name)) and getattr(error, "file", None) is None:
            from .._frontends.functions.python_file import blame

            raise blame(as_first_raised(error), match[1]) or error from None
        raise


@contextmanager
def searching() -> Iterator[ProgressLine]:
    """Show progress, and let Ctrl-C end the search cleanly. A second Ctrl-C stops at once."""

    def interrupt(_signal: int, _frame: object) -> None:
        INTERRUPTED.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    is_main = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGINT, interrupt) if is_main else None
    try:
        with ProgressLine() as progress:
            WATCHER.set(progress.update)
            yield progress
    finally:
        WATCHER.set(None)
        INTERRUPTED.clear()
        if is_main:
            signal.signal(signal.SIGINT, before)


@contextmanager
def budgeted(given: dict[str, Any], as_json: bool = False, **unknowns: Any) -> Iterator[Run]:
    """For all of a command's work. In JSON, a budget that ends it is reported with the `unknowns`."""
    run = Run.within(*(given.get(name) for name in ("threads", "memory", "timeout", "timeout_each")))
    try:
        with watched(run.budget):
            yield run
    except OutOfBudgetError as error:
        if as_json:
            say_json({"status": "out_of_budget", **unknowns, "reason": str(error)})
        raise


def position(puzzle: Puzzle, text: str | None) -> Any:
    """A position or a condition as typed, or a position as a level, scramble or pattern file holds it."""
    if text is None:
        return None
    if _CONDITION.match(text) and puzzle._has_drawings:
        from .._frontends.toml.lines import parse_toml

        return parse_toml(f"condition = {text}")["condition"]
    return drawn_in(puzzle, text) if is_level_file(text) and puzzle._has_drawings else puzzle._argument(text)


def start(puzzle: Puzzle, text: str | None, given: dict[str, Any]) -> Any:
    """START, or else the level that --level and --levels choose."""
    levels = given["levels"]
    return start_of(puzzle, position(puzzle, text), levels, given["level"], levels and read_input(levels))


def goal(puzzle: Puzzle, texts: tuple[str, ...]) -> Any:
    goals = tuple(position(puzzle, text) for text in dict.fromkeys(texts))
    return any_of(goals) if len(goals) > 1 else next(iter(goals), None)


def variant(puzzle: Puzzle, given: dict[str, Any]) -> Variant:
    avoid = [position(puzzle, text) for text in given["avoid"]]
    return variant_of(puzzle, given["metric"], given["moves"], avoid, " ".join(given["without"]))


def read_input(path: str) -> str:
    """A file's text, or that of standard input for `-`."""
    return decode(sys.stdin.buffer.read()) if path == "-" else read_text(path, _MOST_BATCH_BYTES)


def input_file(path: str) -> AbstractContextManager[Any]:
    """The same, to be read a part at a time."""
    return nullcontext(sys.stdin.buffer) if path == "-" else opened_within(path, _MOST_BATCH_BYTES)
