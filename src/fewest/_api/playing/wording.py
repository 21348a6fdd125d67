"""The desk as the page shows it, ready for JSON."""

from __future__ import annotations

from typing import Any

from ..._frontends.packs.writer import level_lines
from ..._model.question import Question, Step
from ..._view.play_page import board_of, brushes
from ..._view.story import Story
from ..._view.terms import Terms
from ..._view.wording import counted, grouped, listed, printable
from ..pars import stated_par
from .desk import Desk, drawing_of
from .level import Outlook, PlayedLevel, message_of

_WAITING = "\N{HORIZONTAL ELLIPSIS}"


def board(desk: Desk) -> dict[str, Any]:
    """What changes only when the player acts, or the rules do."""
    question, drawing, walk = desk.level.posed, desk.drawing, desk.walk
    if isinstance(question, Question) and not (desk.is_painting and drawing):
        last = walk[-2:] if desk.has_advanced else walk[-1:]
        options = [Step(each.shown, each.move) for each in desk.options]
        story = Story(
            [each.move for each in last[1:]], [each.shown for each in last], question, options=options
        )
    else:
        posed = question if isinstance(question, Question) else None
        story = Story([], [drawing or "no picture"], posed)
    try:
        found = board_of(story) | {"brushes": brushes(story, desk.paints) if desk.is_painting else []}
    except Exception as error:  # a user's own `show` may raise anything
        found = board_of(Story([], [message_of(error)])) | {"brushes": []}
    can_paint = bool(desk.paints and found["cells"])
    return found | {
        "canPaint": can_paint,
        "isPainting": desk.is_painting,
        "made": [printable(each.move) for each in walk[1:]],
    }


def findings(desk: Desk, terms: Terms) -> dict[str, Any]:
    """What the solvers add to as they go."""
    return {
        "version": desk.version,
        "boardVersion": desk.board_version,
        "title": desk.rules.puzzle.name,
        "mistake": desk.mistake,
        "number": desk.number,
        "levels": [_entry(level, number) for number, level in enumerate(desk.levels, 1)],
        "facts": _facts(desk.level, terms),
        "isPainted": desk.level.draft is not None,
        **_verdict(desk, terms),
    }


def _verdict(desk: Desk, terms: Terms) -> dict[str, Any]:
    if desk.trouble:
        return {"status": "invalid", "verdict": desk.trouble}
    known = desk.outlook(len(desk.walk) - 1)
    if known is None:
        bound = f": at least {grouped(desk.lower_bound)} left" * bool(desk.lower_bound)
        return {"status": "searching", "verdict": f"Searching{bound}{_WAITING}"}
    if known.status == "unreachable":
        return {"status": "dead", "verdict": _death(desk), "fatal": desk.fatal_step}
    if known.status != "solved":
        return {"status": known.status, "verdict": _in_words(known, terms)}
    if known.moves == 0:
        return {"status": "won", "verdict": _victory(desk, terms)}
    onward = [(each.cost, index) for index, each in enumerate(desk.options) if each.state == known.onward]
    return {
        "status": "alive",
        "verdict": f"{_in_words(known, terms)} left",
        "hint": min(onward)[1] if onward else None,
    }


def _victory(desk: Desk, terms: Terms) -> str:
    spent, par = Outlook("solved", desk.walk[-1].cost, len(desk.walk) - 1), desk.level.par
    words = f"Solved in {_in_words(spent, terms)}"
    if par is None or par.status != "solved":
        return words
    return words + (", which is par" if par.cost == spent.cost else f"; par is {grouped(par.cost)}")


def _death(desk: Desk) -> str:
    if (step := desk.fatal_step) is None:
        return "Dead end"
    if step == 0:
        return f"This level has no solution: {(desk.outlook(0) or Outlook('')).reason}"
    return f"Dead end: move {step}, {printable(desk.walk[step].move)}, killed it"


def _in_words(known: Outlook, terms: Terms) -> str:
    if known.status == "solved":
        return counted(known.moves or 0, "move") + f", {terms.cost(known.cost)}" * (known.cost != known.moves)
    if known.status == "out_of_budget":
        return f"At least {grouped(known.cost)}; {known.reason}"
    return "No solution" if known.status == "unreachable" else f"Invalid: {known.reason}"


def _short(par: Outlook | None) -> str:
    if par is None:
        return _WAITING
    if par.status == "out_of_budget":
        return f"\N{GREATER-THAN OR EQUAL TO} {grouped(par.cost)}"
    return {"solved": grouped(par.cost), "unreachable": "none"}.get(par.status, "invalid")


def _entry(level: PlayedLevel, number: int) -> dict[str, Any]:
    """Its par has changed only if both the old and the new are proved."""
    par, was = level.par, level.earlier.par if level.earlier else None
    are_proved = par and was and "out_of_budget" not in (par.status, was.status)
    has_changed = are_proved and _short(par) != _short(was)
    return {
        "title": printable(level.source.title or str(number)),
        "par": _short(par),
        "was": _short(was) if has_changed else None,
    }


def _facts(level: PlayedLevel, terms: Terms) -> dict[str, str]:
    par, facts = level.par, level.facts
    if par is None:
        return dict.fromkeys(("par", "solutions", "needless"), _WAITING)
    if par.status != "solved":
        return {"par": _in_words(par, terms), "solutions": "", "needless": ""}
    stated = stated_par(level.source) if level.draft is None else None
    words = _in_words(par, terms) + f" (its file says {stated})" * (stated not in (None, par.cost))
    if facts is None:
        return {"par": words, "solutions": _WAITING, "needless": _WAITING}
    spare, unknown = (
        listed(rule for rule, is_needed in facts.needs.items() if is_needed is verdict)
        for verdict in (False, None)
    )
    needless = "; ".join(filter(None, [spare, unknown and f"not known in time: {unknown}"])) or "none"
    solutions = "not known in time" if facts.solutions is None else f"{facts.solutions:,}"
    return {"par": words, "solutions": solutions, "needless": needless}


def level_text(level: PlayedLevel, *, with_notes: bool) -> str:
    """As a pack holds it. Empty for a level that has no drawing."""
    if (drawing := drawing_of(level)) is None:
        return ""
    par = level.par.cost if with_notes and level.par and level.par.status == "solved" else None
    title = level.source.title if with_notes and not level.source.title.isdecimal() else None
    return "\n".join(level_lines(drawing, par, title))
