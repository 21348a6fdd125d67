"""fewest play"""

from __future__ import annotations

from typing import Any

import click

from .._api.play import serve, server_for
from .._api.playing.source import Source
from .._frontends.puzzle import Puzzle, Variant
from .._model.errors import InputError
from . import shared


@click.command("play", cls=shared.Command)
@shared.puzzle_argument
@shared.start_argument
@click.option("--levels", metavar="FILE", help="Play the levels of this pack.")
@click.option("--level", type=int, metavar="N", help="Begin on this level, from 1.")
@click.option("--port", type=int, default=0, metavar="N", help="Default: a free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@shared.goal_option
@shared.scramble_option
@shared.variant_options
@shared.threads_and_memory_options
def command(name: str, start: str | None, goal: tuple[str, ...], no_browser: bool, **given: Any) -> None:
    """Play and paint levels in a local page, with the solver at your side. Ctrl-C ends it."""
    if given["levels"] == "-":
        raise InputError("--levels needs a file here, to read again when it is saved")

    def asked(puzzle: Puzzle) -> tuple[Any, Any, Variant]:
        return shared.position(puzzle, start), shared.goal(puzzle, goal), shared.variant(puzzle, given)

    source = Source(name, asked, given["levels"], given["scramble"])
    server = server_for(source, given["level"], given["port"], given["threads"], given["memory"])
    serve(server, opens_browser=not no_browser)
