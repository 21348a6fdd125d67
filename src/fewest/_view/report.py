"""One self-contained web page on a pack, with a row for each level."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from .._model.costs import Cost
from .._model.pictured import Stuck
from .figures import figure_of
from .key import goal_words, legend_entries
from .page import filled, legend_list, page, replay_template, solution_summary, tag, terms_line
from .scene import Scene, scene_of
from .story import Story
from .svg import thumbnail
from .terms import USUAL_TERMS, Terms
from .wording import counted, escaped, listed

_HEADINGS = ("Level", "Start", "Length", "Shortest solutions", "Needed rules", "Needless rules", "Replay")
_VERDICTS = {
    "solved": "solved",
    "unreachable": "with no solution",
    "beyond_limit": "with none within the limit",
    "out_of_budget": "out of budget",
    "invalid": "invalid",
}


@dataclass(kw_only=True)
class ReportedLevel:
    """What is known of one. Where a figure is None, the budget ran out."""

    title: str
    status: str
    story: Story | None
    cost: Cost | None  # or, where the budget ran out, the lower bound
    reason: str | None
    solutions: int | None
    needs: dict[str, bool | None]  # by rule


def report_page(title: str, levels: Sequence[ReportedLevel], terms: Terms = USUAL_TERMS) -> str:
    scenes = [level.story and scene_of(level.story) for level in levels]
    rows, replays = [], []
    for number, (level, scene) in enumerate(zip(levels, scenes, strict=True), 1):
        rows.append(_row(f"level-{number}", level, scene, terms))
        if level.story and scene and level.status == "solved":
            summary = solution_summary(len(level.story.moves), level.cost, terms)
            replays.append(replay_template(f"level-{number}", level.title, summary, level.story, scene))
    body = filled(
        "report.html",
        title=escaped(title),
        summary=_summary(levels),
        terms=terms_line(terms),
        key=_key([scene for scene in scenes if scene]),
        headings="".join(tag("th", heading, scope="col") for heading in _HEADINGS),
        rows="\n".join(rows),
        player=filled("player.html", title="", summary="", terms=terms_line(terms)),
    )
    sheets = ["page.css", "replay.css", "report.css"]
    return page(title, body + "\n".join(replays), sheets, ["film.js", "replay.js"])


def _summary(levels: Sequence[ReportedLevel]) -> str:
    counts = Counter(level.status for level in levels)
    parts = (f"{counts[status]:,} {words}" for status, words in _VERDICTS.items() if counts[status])
    return f"{counted(len(levels), 'level')}: {', '.join(parts)}"


def _key(scenes: list[Scene]) -> str:
    goals = set(map(goal_words, scenes)) - {""}
    goal = tag("p", f"<b>Goal:</b> {escaped(min(goals))}", **{"class": "goal"}) if len(goals) == 1 else ""
    entries = {entry: scene for scene in scenes for entry in legend_entries(scene)}
    return goal + legend_list((scene, entry) for entry, scene in entries.items())


def _row(name: str, level: ReportedLevel, scene: Scene | None, terms: Terms) -> str:
    picture = ""
    if scene is not None:
        figure = figure_of(scene.unlabelled())
        if isinstance(level.reason, Stuck) and figure.points:
            figure.point_at(level.reason.site)
        picture = thumbnail(figure, most=0.45).as_document(f"The start of {level.title}")
    cells = tag("th", escaped(level.title), scope="row") + tag("td", picture)
    if level.status != "solved":
        return tag("tr", cells + tag("td", _why_unsolved(level), colspan="5"))
    figures = _length(level, terms), _solutions(level), *_needs(level)
    cells += "".join(
        tag("td", each, data_heading=heading) for heading, each in zip(_HEADINGS[2:], figures, strict=False)
    )
    button = tag("button", "Replay", data_replay=name, aria_label=f"Replay {level.title}")
    return tag("tr", cells + tag("td", button))


def _why_unsolved(level: ReportedLevel) -> str:
    reason = escaped(level.reason or "")
    if level.status == "out_of_budget":
        return _doubt("Out of budget") + tag("small", f"{reason}; the lower bound proved is {level.cost}")
    headline = {"unreachable": "No solution", "beyond_limit": "None within the limit", "invalid": "Invalid"}
    return tag("b", headline[level.status]) + tag("small", reason)


def _length(level: ReportedLevel, terms: Terms) -> str:
    assert level.story is not None
    length = len(level.story.moves)
    return counted(length, "move") + f", {terms.cost(level.cost)}" * (level.cost != length)


def _solutions(level: ReportedLevel) -> str:
    return _doubt("out of budget") if level.solutions is None else f"{level.solutions:,}"


def _needs(level: ReportedLevel) -> tuple[str, str]:
    """The rules that it cannot do without, and those that it can."""
    if not level.needs:
        return tag("small", "its moves cannot be left out"), ""
    needed, spare, unknown = (
        escaped(listed(rule for rule, is_needed in level.needs.items() if is_needed is verdict))
        for verdict in (True, False, None)
    )
    doubt = unknown and tag("small", _doubt(f"out of budget: {unknown}"))
    if unknown:
        return needed + doubt, spare and tag("b", spare)
    return needed or "no one rule", tag("b", spare) if spare else "none"


def _doubt(markup: str) -> str:
    return tag("span", markup, **{"class": "doubt"})
