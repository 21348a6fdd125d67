"""The rule language against the same games written by hand, and against an earlier release."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .functions import ONE_CORE_SEARCH
from .release import earlier_release
from .timing import ADVENTURES, EXAMPLES, Bench, Row, expect, in_turns, memory
from .user_games import RICOCHET, RICOCHET_MOVES, VEXED_LEVEL, VEXED_MOVES

SCRIPT = Path(__file__).with_name("user_games.py")


def rays(bench: Bench) -> Iterator[Row]:
    command, rules, function = in_turns(
        partial(bench.cold, "explore", RICOCHET, "--max-moves", RICOCHET_MOVES, "--json"),
        partial(bench.once, [sys.executable, SCRIPT, "ricochet-by-rules"]),
        partial(bench.once, [sys.executable, SCRIPT, "ricochet"]),
    )
    states, compiling_too, search = map(json.loads, function.output.split())
    expect(command.objects[0]["states"] == states == int(rules.output.split()[0]), "Ricochet Robots")
    work = f"`explore ricochet.toml --max-moves {RICOCHET_MOVES}`, {states:,} positions"
    note = f"the calls alone: {search / float(rules.output.split()[2]):.2f}"
    less_compiling = function.taking(function.seconds - compiling_too)
    yield Row(work, command, "a compiled function, less its compiling", less_compiling, note)


def consequences(bench: Bench) -> Iterator[Row]:
    file = bench.file(
        "vexed.toml", 'symbols = [".", "a", "b", "c", "d"]\n' + (EXAMPLES / "vexed.toml").read_text()
    )
    run, usual = in_turns(
        partial(bench.cold, "explore", file, VEXED_LEVEL, "--max-moves", VEXED_MOVES, "--json"),
        partial(bench.once, [sys.executable, SCRIPT, "vexed"]),
    )
    expect(run.objects[0]["states"] == int(usual.output), "Vexed")
    yield Row(f"`explore` of Vexed, {int(usual.output):,} positions", run, ONE_CORE_SEARCH, usual)


def adventures(bench: Bench) -> Iterator[Row]:
    """Games with keys, switches and consequences. The earlier release takes long, so each runs once."""
    earlier = earlier_release(bench)
    for file in sorted(ADVENTURES.glob("*.toml")):
        now, then = (side.cold("solve", file, "--json", "--stats") for side in (bench, earlier))
        expect(now.objects[0]["moves"] == then.objects[0]["moves"], file.name)
        own, other = (run.objects[0]["stats"]["expanded"] for run in (now, then))
        note = f"{own:,} expansions against {other:,}; {memory(now, then)}"
        yield Row(f"`{file.name}`, {now.objects[0]['length']} moves", now, "the release", then, note)
