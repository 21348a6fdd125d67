"""play."""

from __future__ import annotations

import sys
import threading
import webbrowser
from contextlib import suppress
from functools import partial
from typing import Any

from .._frontends.puzzle import Puzzle, Variant
from .._model.errors import InputError
from .._model.limits import whole_number
from .._model.question import OMITTED
from .._runtime.outputs import FileName
from .._runtime.run import Run
from .._search.options import Options
from .arguments import Avoid, Moves, ends_of, terms_of, variant_of
from .playing.desk import Desk
from .playing.server import PlayServer
from .playing.source import Source

_SWITCH_SECONDS = 0.0005  # so that a search in plain Python soon lets a key be answered


def play(
    puzzle: Puzzle | FileName,
    start: Any = None,
    *,
    levels: FileName | None = None,
    level: int | None = None,
    port: int = 0,
    no_browser: bool = False,
    goal: Any = OMITTED,
    scramble: Moves | None = None,
    metric: str | None = None,
    moves: Moves | None = None,
    avoid: Avoid = (),
    without: Moves = (),
    threads: int | None = None,
    memory: int | str | None = None,
) -> None:
    """Serve a page to play and paint levels on, with the solver beside them, until Ctrl-C.

    Args:
        puzzle: A `Puzzle`; or what `load` takes, and then its file is read again whenever it is saved.
        start: A position. By default the puzzle's own, or its levels.
        levels: In place of a start, the path of a pack.
        level: The number of the level to begin on.
        port: Of the loopback address. By default a free one. The address is printed.
        no_browser: Do not open a browser.
        goal: A position, `any_of` several, a condition or a predicate. By default the puzzle's own.
        scramble: In place of a start, the moves that make it from the goal.
        metric: What counts as one move; "moves" makes every cost 1.
        moves: The names of the only moves to use, for a rule puzzle.
        avoid: Positions never to touch. For a function's puzzle, also predicates, alone or in the list.
        without: The names of moves not to use, for a rule puzzle.
        threads: How many a search may use. By default one for each core.
        memory: The most to use, in bytes or like "2G". By default most of what is free.

    Raises:
        FewestError: The input is bad, or the port is taken.

    Example:
        >>> fewest.play("examples/acorns.txt", level=3, port=8000)  # doctest: +SKIP
        http://127.0.0.1:8000/
    """

    def asked(own: Puzzle) -> tuple[Any, Any, Variant]:
        return start, ends_of(own, OMITTED, goal)[1], variant_of(own, metric, moves, avoid, without)

    server = server_for(Source(puzzle, asked, levels, scramble), level, port, threads, memory)
    serve(server, opens_browser=not no_browser)


def server_for(
    source: Source,
    level: int | None = None,
    port: int = 0,
    threads: int | None = None,
    memory: int | str | None = None,
) -> PlayServer:
    """A lone start that cannot be played is refused. A pack's bad levels are shown as such."""
    new_run = partial(Run.within, threads, memory)
    new_run(None)  # so that a bad budget is refused now
    number = 0 if level is None else whole_number(level, "--level") - 1
    port = whole_number(port, "the port", 0)
    stamp, loaded = source.stamp(), source.load()
    desk = Desk(loaded, number, new_run)
    try:
        if len(desk.levels) == 1 and isinstance(desk.level.posed, str):
            raise InputError(desk.level.posed)
        terms = terms_of(loaded.rules.goal, loaded.rules.variant, Options())
        return PlayServer(desk, source, stamp, terms, port)
    except InputError:
        desk.close()
        raise


def serve(server: PlayServer, *, opens_browser: bool) -> None:
    usual = sys.getswitchinterval()
    with server, suppress(KeyboardInterrupt):
        print(server.address, flush=True)
        if opens_browser:  # on a thread, since a browser in the terminal does not return
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        sys.setswitchinterval(_SWITCH_SECONDS)
        try:
            server.serve_forever()
        finally:
            sys.setswitchinterval(usual)
