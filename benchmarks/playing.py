"""`fewest play` in Chromium: the time from a key until the page shows the moves left."""

from __future__ import annotations

import importlib
import os
import random
import subprocess
from collections.abc import Iterator
from statistics import median, quantiles
from typing import Any

from .timing import FEWEST, Bench, Row, Run

_LEVELS, _KEYS_EACH, _TARGET_SECONDS = 50, 12, 0.1

# It resolves, in milliseconds from the key, on the first frame that has the new position's verdict.
_STOPWATCH = """void (window.stopwatch = new Promise((done) => {
    const before = found.boardVersion;
    addEventListener("keydown", ({ timeStamp }) => {
        const look = () => found.boardVersion !== before && found.status !== "searching"
            ? done(performance.now() - timeStamp) : requestAnimationFrame(look);
        look();
    }, { once: true, capture: true });
}))"""


def _timed_key(page: Any, key: str) -> float:
    page.evaluate(_STOPWATCH)
    page.press(key)
    return float(page.evaluate("stopwatch")) / 1000


def _wander(page: Any, dice: random.Random) -> Iterator[tuple[float, bool]]:
    """Random keys, each with whether it left the solution that was known. A dead end is undone."""
    for _ in range(_KEYS_EACH):
        keys, hint = page.evaluate("[board.moves.map((move) => move.gestures[0].key), found.hint]")
        move = dice.randrange(len(keys))
        yield _timed_key(page, f"Arrow{keys[move].title()}"), move != hint
        if page.evaluate("found.status") != "alive":
            _timed_key(page, "z")


def playing(bench: Bench) -> Iterator[Row]:
    """The pars of the other levels are being found meanwhile, as they are for a user."""
    chromium = importlib.import_module("tests.support.browser").Chromium
    command = [*FEWEST, "play", "sokoban", "--levels", str(bench.path("microban")), "--no-browser"]
    environment = os.environ | {"FEWEST_CACHE": str(bench.cache)}
    timed, dice = list[tuple[float, bool]](), random.Random(1)
    with (
        chromium(chromium.find(), bench.folder) as page,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server,
    ):
        try:
            page.open(server.stdout and server.stdout.readline().strip())
            page.wait_until('found.status === "alive"')
            for _ in range(_LEVELS):
                timed += _wander(page, dice)
                _timed_key(page, "n")
        finally:
            server.terminate()
    times = [seconds for seconds, _ in timed]
    astray = median(seconds for seconds, is_astray in timed if is_astray)
    note = f"off the known solution: {astray:.3f} s; 95th percentile: {quantiles(times, n=20)[-1]:.3f} s"
    own = Run(median(times), 0, "", median_of=len(times))
    yield Row("`play`: from a key to the moves left", own, "the target", Run(_TARGET_SECONDS, 0, ""), note)
