"""Printing: results to standard output, as JSON or text, and everything else to standard error."""

from __future__ import annotations

import json
import sys
from dataclasses import asdict
from typing import Any

from .._runtime.progress import Stats
from .._view.progress import takes_escape_codes
from .._view.wording import counted, printable

SUCCESS, NO_SOLUTION, BAD_INPUT, OUT_OF_BUDGET, FAILURE = range(5)
CLOSED_PIPE = 141  # what a shell reports for SIGPIPE


def is_colourful() -> bool:
    return takes_escape_codes(sys.stdout)


def text_line(text: str) -> str:
    return printable(text) + "\n"


def json_line(fields: dict[str, Any]) -> str:
    return json.dumps(fields, default=float) + "\n"  # a function's cost may be a Fraction


def say(text: str) -> None:
    sys.stdout.write(text_line(text))


def say_json(fields: dict[str, Any]) -> None:
    sys.stdout.write(json_line(fields))


def complain(message: str) -> None:
    sys.stdout.flush()
    print(f"fewest: {printable(message)}", file=sys.stderr)


def stats_fields(stats: Stats | None) -> dict[str, Any]:
    if stats is None:
        return {}
    return {"stats": {name: value for name, value in asdict(stats).items() if value is not None}}


def stats_line(stats: Stats | None) -> str:
    if stats is None:
        return ""
    using = f" ({', '.join(stats.using)})" if stats.using else ""
    work = f"{stats.expanded:,} expanded, start bound {stats.start_bound}, {stats.seconds:.3f} s"
    reason = "" if stats.reason is None else f"; not compiled: {stats.reason}"
    return text_line(f"method: {stats.method}{using}; {work}{reason}")


def say_stats(stats: Stats | None) -> None:
    sys.stdout.write(stats_line(stats))


def say_layers(
    layers: list[int],
    complete: bool,
    farthest: list[Any],
    dead_ends: int | None,
    stats: Stats | None,
    as_json: bool,
    **more: Any,
) -> None:
    if as_json:
        fields = {
            "layers": layers,
            "states": sum(layers),
            "complete": complete,
            "farthest": list(map(str, farthest)),
        }
        say_json(
            fields | ({} if dead_ends is None else {"dead_ends": dead_ends}) | more | stats_fields(stats)
        )
        return
    if is_colourful() and layers:
        from .._view.terminal import print_layers

        print_layers(layers)
    else:
        width = max(9, len(f"{max(layers, default=0):,}"))
        say(f"distance  {'positions':>{width}}")
        for distance, size in enumerate(layers):
            say(f"{distance:8}  {size:{width},}")
    say(f"{counted(sum(layers), 'position')}, {'complete' if complete else 'not complete'}")
    if dead_ends is not None:
        say(counted(dead_ends, "dead end"))
    for position in farthest:
        say(f"farthest: {position}")
    say_stats(stats)
