"""A story made ready to draw: what all its frames share, so that they are drawn alike."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, count
from operator import ne
from textwrap import wrap
from typing import Any, Literal

from .._model.board import Board
from .._model.notation.drawing import WALL
from .._model.notation.legend import Legend
from .._model.notation.position import ANY, Position
from .._model.pictured import OFF_THE_BOARD, GoalDescription
from .._model.rule_question import RuleQuestion
from .looks import Cells, Looks, artwork_looks, block_looks, cube_looks, disc_looks, set_looks, site_looks
from .story import Still, Story
from .wording import printable

Style = Literal["sites", "blocks", "cube", "stack", "pegs", "sets", "sprites", "text"]

TEXT_COLUMNS = 48
CUBE_SIDES = {24: 2, 54: 3}
_NAMES_A_CELL = re.compile(r"r[0-9]+c[0-9]+")
_NAMES_A_SITE = re.compile(r"[0-9@]")
_NAMES_A_LINE = re.compile(r"[0-9]")


@dataclass(frozen=True)
class Scene:
    """The position of each frame and goal is its cells or, in the style "text", its lines."""

    style: Style
    board: Board
    frames: list[Still]
    moves: Sequence[str] = ()
    goals: list[GoalDescription] = field(default_factory=list)
    looks: Looks = field(default_factory=dict)
    legend: Legend = Legend()  # noqa: RUF009
    site_name: Callable[[int], str] | None = None  # None if sites go unlabelled
    is_solved: bool = False

    def cells(self, index: int) -> Cells:
        cells: Cells = self.frames[index].position
        return cells

    def since(self, index: int) -> int:
        """The frame that a still picture shows before this one."""
        return next((each for each in range(index - 1, 0, -1) if not self.frames[each].is_passing), 0)

    def changed(self, index: int) -> list[int]:
        """The sites that changed since then."""
        before, after = self.cells(self.since(index)), self.cells(index)
        return [*compress(count(), map(ne, before, after)), *range(len(before), len(after))]

    def own_move(self, index: int) -> int:
        """The frame that shows this one's move before any consequence."""
        while self.frames[index].consequence and self.frames[index - 1].step == self.frames[index].step:
            index -= 1
        return index

    @property
    def stills(self) -> list[int]:
        return [index for index, frame in enumerate(self.frames) if not frame.is_passing]

    def caption(self, index: int) -> str:
        _, step, consequence, _ = self.frames[index]
        return (
            f"then {consequence}" if consequence else f"{step}. {self.moves[step - 1]}" if step else "start"
        )

    @cached_property
    def wanted(self) -> dict[int, str]:
        """The sites to mark on the board: targets that will be gone, or else the goal's few pieces."""
        if self.style not in ("sites", "blocks") or len(self.goals) != 1 or self.board.kind == "row":
            return {}
        (goal,) = self.goals
        if goal.phrase or goal.position is None:
            passing = {symbol for symbol in goal.targets if not self.legend.is_mark(symbol)}
            return {site: cell for site, cell in enumerate(self.cells(0)) if cell in passing}
        pieces = {site: cell for site, cell in enumerate(goal.position) if self.looks[cell].piece}
        is_shown_by_ground = all(self.looks[cell].mark for cell in pieces.values())
        is_sparse = 2 * len(pieces) <= self.board.sites - goal.position.count(WALL)
        return pieces if is_sparse and not is_shown_by_ground else {}

    def of_goal(self, goal: GoalDescription) -> Scene:
        """Its position alone, with the same looks."""
        board = goal.position._board if goal.fits_anywhere else self.board
        return Scene(self.style, board, [Still(goal.position)], looks=self.looks, legend=self.legend)

    def unlabelled(self) -> Scene:
        return replace(self, site_name=None)


def scene_of(story: Story) -> Scene:
    frames, goals = list(story.frames()), story.goal_descriptions()
    positions = [frame.position for frame in frames]
    positions += [goal.position for goal in goals if goal.position is not None and not goal.fits_anywhere]
    style, board, cells_of = _staging(positions)
    scene = Scene(
        style=style,
        board=board,
        frames=[frame._replace(position=cells_of(frame.position)) for frame in frames],
        moves=story.names,
        goals=[_with_cells(goal, cells_of) for goal in goals],
        legend=getattr(positions[0], "_legend", None) or Legend(),
        site_name=_site_names(story, board),
        is_solved=story.is_solved,
    )
    if style == "blocks" and story.is_solved:
        scene = replace(scene, goals=[_relettered(goal, scene.cells(-1)) for goal in scene.goals])
    return replace(scene, looks=_looks(scene))


def _in_lines(phrases: Cells) -> Cells:
    """No line ends inside one."""
    text = " ".join(printable(phrase).replace(" ", "\0") for phrase in phrases)
    return tuple(line.replace("\0", " ") for line in wrap(text, TEXT_COLUMNS, break_on_hyphens=False))


def _staging(positions: list[Any]) -> tuple[Style, Board, Callable[[Any], Cells]]:
    """How they are drawn, on what, and the cells of each."""
    if getattr(positions[0], "_drawing", None) == "phrases":
        return "text", Board("row", 1), _in_lines
    if not (all(isinstance(position, tuple) for position in positions) and any(positions)):
        return "text", Board("row", 1), lambda position: tuple(map(printable, str(position).splitlines()))
    first, row = positions[0], Board("row", max(map(len, positions)))
    if not all(isinstance(position, Position) for position in positions):
        return "sites", row, lambda position: tuple(map(str, position))
    if first._drawing == "shown":
        width = max(position._board.columns for position in positions)
        board = Board("grid", width * max(position._board.rows for position in positions), width)
        return "sites", board, lambda position: _padded(position, board)
    if first._legend and first._legend.sets and first._drawing is None:
        return "sets", row, lambda position: position
    board = first._board if first._board and first._board.sites == row.sites else row
    fits = {"cube": board.sites in CUBE_SIDES, "blocks": board.kind == "grid"}
    fits |= dict.fromkeys(["stack", "pegs", "sprites"], True)
    return first._drawing if fits.get(first._drawing) else "sites", board, lambda position: position


def _padded(position: Position, board: Board) -> Cells:
    cells = [cell for row in position._rows for cell in row + (OFF_THE_BOARD,) * (board.columns - len(row))]
    return (*cells, *[OFF_THE_BOARD] * (board.sites - len(cells)))


def _with_cells(goal: GoalDescription, cells_of: Callable[[Any], Cells]) -> GoalDescription:
    return (
        goal
        if goal.position is None or goal.fits_anywhere
        else goal._replace(position=cells_of(goal.position))
    )


def _relettered(goal: GoalDescription, last: Cells) -> GoalDescription:
    """Blocks of one shape are alike to a goal, so it gets the letters of those that reached it."""
    if goal.position is None or goal.fits_anywhere or not _is_same_outline(goal.position, last):
        return goal
    return goal._replace(
        position=tuple(ANY if a == ANY else b for a, b in zip(goal.position, last, strict=True))
    )


def _is_same_outline(goal: Cells, cells: Cells) -> bool:
    pairs = {pair for pair in zip(goal, cells, strict=True) if pair[0] != ANY}
    return len(pairs) == len(dict(pairs)) == len({letter for _, letter in pairs})


def _site_names(story: Story, board: Board) -> Callable[[int], str] | None:
    """A puzzle's sites are labelled unless its moves do without them, as LURD does."""
    if not isinstance(story.path[0], Position):
        return board.site_name if any(map(_NAMES_A_CELL.search, story.names)) else None
    if story.path[0]._drawing == "sprites":
        return None
    if (legend := story.path[0]._legend) and legend.site_labels:
        return legend.site_labels.__getitem__
    naming = _NAMES_A_LINE if board.kind == "grid" else _NAMES_A_SITE
    if story.names and not any(map(naming.search, story.names)):
        return None
    return story.question.spelling.site_name if isinstance(story.question, RuleQuestion) else board.site_name


def _looks(scene: Scene) -> Looks:
    if scene.style == "text":
        return {}
    if scene.style == "pegs":
        return disc_looks([str(site + 1) for site in range(scene.board.sites)])
    goals = [goal.position for goal in scene.goals if goal.position is not None]
    symbols = set[str]().union(*(frame.position for frame in scene.frames), *goals)
    if scene.style == "cube":
        return cube_looks(symbols)
    if scene.legend.artwork is not None:
        return artwork_looks(symbols | {*scene.legend.artwork.glyphs}, scene.legend.artwork)
    if scene.style == "sets":
        return set_looks({*symbols, *scene.legend.symbols})
    if scene.style == "blocks":
        return block_looks(symbols, scene.legend, {cell for goal in goals if ANY in goal for cell in goal})
    targets = set[str]().union(*(goal.targets for goal in scene.goals))
    is_shuffled = sorted(scene.cells(0)) == sorted(scene.cells(-1))
    return site_looks(symbols, scene.cells(0) if is_shuffled else (), scene.legend, targets)
