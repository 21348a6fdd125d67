"""fewest show"""

from __future__ import annotations

from collections import Counter
from typing import Any

import click

from .._api.describe import describe
from .._frontends.puzzle import Variant
from .._model.errors import InputError
from .._view.story import Story
from .._view.wording import counted
from . import shared
from .output import is_colourful, say, say_json


@click.command("show", cls=shared.Command)
@shared.puzzle_argument
@shared.start_argument
@shared.level_options
@shared.goal_option
@shared.variant_options
@shared.json_option
def command(name: str, start: str | None, goal: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Show a puzzle's board and moves, and what was derived from them."""
    with shared.budgeted(given), shared.opened(name) as puzzle:
        variant = shared.variant(puzzle, given)
        origin = shared.start(puzzle, start, given)
        try:
            question = puzzle._pose(origin, shared.goal(puzzle, goal), variant)
        except InputError:
            if (
                not puzzle._has_levels
                or origin is not None
                or goal
                or (puzzle._own_levels and variant != Variant())
            ):
                raise
            question = None
        source = "a level; give --level" if puzzle._own_levels else "START; give one"
        found = describe(question) if question else {"board": f"taken from {source} to see more"}
    levels = {"levels": len(puzzle._own_levels)} if puzzle._own_levels else {}
    facts: dict[str, Any] = {"name": puzzle.name} | levels | found
    facts |= {"notes": list(puzzle._notes)} if puzzle._notes else {}
    if as_json:
        say_json(facts)
        return
    say(facts.pop("name"))
    if question and is_colourful() and (story := Story.of_question(question)):
        from .._view.terminal import print_story

        print_story(story)
    for line in _lines(facts):
        say(line)


def _lines(facts: dict[str, Any]) -> list[str]:
    lines = [f"{key}: {facts[key]}" for key in ("levels", "board", "start") if facts.get(key)]
    lines += [f"goal: {goal}" for goal in facts.get("goal", ())]
    if "moves" in facts:
        costs = {name.partition("@")[0]: f" (cost {cost})" for name, cost in facts["costs"].items()}
        places = Counter(name.partition("@")[0] for name in facts["moves"])
        moves = (f"{name}{f' in {n} places' * (n > 1)}{costs.get(name, '')}" for name, n in places.items())
        lines += [f"symbols: {' '.join(facts['symbols'])}"] * bool(facts["symbols"])
        lines.append(f"moves: {', '.join(moves)}")
    if facts.get("avoid"):
        lines.append(f"avoid: {counted(facts['avoid'], 'pattern')}")
    lines += facts.get("derived", ())
    for name, value in facts.get("bounds", {}).items():
        lines.append(
            f"bound: {name}, " + ("which finds the start dead" if value is None else f"{value} at the start")
        )
    return lines + [f"note: {note}" for note in facts.get("notes", ())]
