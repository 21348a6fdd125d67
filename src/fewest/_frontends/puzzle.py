"""What every kind of puzzle offers: it turns what a user asks into a question for the search."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from string import ascii_uppercase
from typing import Any, Generic, NamedTuple

from .._model.errors import InputError, unknown
from .._model.levels import Opened, OpenLevel
from .._model.notation.alphabet import FLOOR
from .._model.notation.drawing import USUAL_STYLE, WALL, Style
from .._model.notation.position import Position, as_text
from .._model.notation.text import read_text
from .._model.pickling import by_value, from_value
from .._model.question import COUNT_MOVES, OMITTED, AnyOf, Question, Step
from .._model.type_hints import StateT
from .._model.user_errors import keeps_user_errors

_POSITION_FILES = (".scr", ".json", ".txt")
_CONDITION = "\0"  # begins a condition, as JSON, among a variant's positions. No position can hold it


class Variant(NamedTuple):
    """The options that change the rules. A table file keeps them as JSON."""

    metric: str | None = None
    moves: tuple[str, ...] | None = None
    avoid: tuple[Hashable, ...] = ()
    without: tuple[str, ...] = ()

    def chosen_metric(self, metrics: tuple[str, ...], others: Iterable[str] = ()) -> str | None:
        """Which of a puzzle's own metrics applies. The first is the default, which `others` never are."""
        if self.metric in (None, COUNT_MOVES):
            return metrics[0] if metrics else None
        if self.metric not in (known := (*metrics, *others)):
            raise unknown("metric", self.metric, (*known, COUNT_MOVES))
        return self.metric

    def with_usual_metric(self, metric: str | None) -> Variant:
        """A file may ask for one, but the user's own choice comes first."""
        return self if metric is None or self.metric is not None else self._replace(metric=metric)

    def leaving_out(self, rule: str) -> Variant:
        return self._replace(without=(*self.without, rule))

    def keeps(self, group: str, name: str) -> bool:
        """`U1` is the move `U` alone, without the rest of its group."""
        if self.moves is None and not self.without:
            return True
        called = {group, name, name + "1"}
        return called.isdisjoint(self.without) and (self.moves is None or not called.isdisjoint(self.moves))

    def avoided(self) -> list[Any]:
        texts = map(str, self.avoid)
        return [json.loads(text[1:]) if text.startswith(_CONDITION) else text for text in texts]


class Start(NamedTuple):
    """A level of a pack."""

    line: int
    title: str
    position: Any  # or the error that keeps it from being one
    par: str | None = None  # as its notes state it
    solutions: tuple[str, ...] = ()  # that are saved with it

    def posed(self, pose: Callable[[Any], Question]) -> Question | InputError:
        try:
            return self.position if isinstance(self.position, InputError) else pose(self.position)
        except InputError as error:
            return error


class Puzzle(ABC, Generic[StateT]):
    """A puzzle from `load`, `loads`, `from_function` or a `Builder`. `Puzzle[int]` has ints for states.

    Attributes:
        name: What messages and pictures call it.
        symbols: What a rule puzzle's sites may hold. A function's puzzle has none.

    Example:
        >>> fewest.load("pancake:3").symbols
        ('1', '2', '3')
    """

    name: str
    symbols: tuple[str, ...] = ()
    _has_levels = False  # each start brings a board of its own
    _has_drawings = True
    _has_plans = False  # its moves are a planning task's actions
    _own_levels: Sequence[Start] = ()  # where its file holds a pack
    _style: Style = USUAL_STYLE
    _notes: tuple[str, ...] = ()  # of likely slips in its rules

    @abstractmethod
    def _pose(self, start: Any, goal: Any, variant: Variant) -> Question:
        """The question for this start and goal, where None means the puzzle's own."""

    def _open_level(self, start: Any, goal: Any, variant: Variant) -> OpenLevel | None:
        """The same as data for a game that other starts share. None if it has no such form."""
        return None

    def _open_game(self, position: Any, goal: Any, variant: Variant) -> Opened | None:
        """The rules for every level on this position's board. None if they cannot be stated so."""
        return None

    def _ends(self, start: Any, goal: Any) -> tuple[Any, Any]:
        """A public call's start and goal, as `_pose` takes them."""
        return None if start is OMITTED else start, None if goal is OMITTED else goal

    def _position(self, position: Any) -> Any:
        """A position as `_pose` takes it, where it cannot mean the puzzle's own."""
        return position

    @keeps_user_errors
    def neighbors(self, position: Any) -> list[Step[StateT]]:
        """List the legal moves from a position.

        Args:
            position: The position, written as a start is.

        Returns:
            A `Step` for each, in move order.

        Raises:
            FewestError: That is not one position of this puzzle.

        Example:
            >>> fewest.load("pancake:3").neighbors("1 2 3")[0]
            Step(Position('2 1 3'), name='flip2', cost=1)
        """
        if isinstance(position, AnyOf) or (start := self._position(position)) is None:
            raise InputError("neighbors takes one position")
        question = self._pose(start, None, Variant())
        return question.shown_steps(question.show(question.start), question.steps(question.start))

    def _typed(self, text: str) -> Any:
        """The position that a line of text stands for."""
        return text

    def _argument(self, text: str) -> Any:
        """The same on a command line, where it may name a file."""
        return read_text(text) if text.lower().endswith(_POSITION_FILES) else text

    def _avoided(self, position: Any) -> Hashable:
        """A position as a variant holds it."""
        if callable(position):
            raise InputError(
                "--avoid takes a predicate only for a function's puzzle; give positions or a condition"
            )
        return (
            _CONDITION + json.dumps(position, default=list)
            if isinstance(position, Mapping)
            else as_text(position)
        )

    def _levels_in(self, text: str, name: str, extra: str = "") -> list[Start]:
        """Those of a pack with that text and file name. The drawings may also have the `extra` symbols."""
        from .packs.pack import read_pack

        starts = []
        symbols = self.symbols and (*self.symbols, *extra)
        for line, notes, drawing, is_one_line in read_pack(text, name, symbols, self._style.has_thin_walls):
            try:
                is_as_read = is_one_line or isinstance(drawing, InputError)
                position = drawing if is_as_read else self._drawn(str(drawing), extra)
            except InputError as error:
                position = error
            starts.append(Start(line, notes.title, position, notes.par, notes.solutions))
        return starts

    def _drawn(self, text: str, extra: str = "") -> Any:
        """The position that a drawing stands for."""
        return self._style.read(text, (*self.symbols, WALL, *extra) if self.symbols else None).text

    def _paints(self, drawing: Position) -> dict[str, str]:
        """The symbols that its cells may be given, each with what pictures call it."""
        board, legend = drawing._board, drawing._legend
        extra = [WALL] * bool(board and board.kind == "grid")
        if drawing._drawing == "blocks":
            extra += [FLOOR, *[letter for letter in ascii_uppercase if letter not in drawing][:1]]
        own = legend.symbols if legend and drawing._drawing != "blocks" else ()
        return {symbol: symbol for symbol in (*own, *sorted(drawing), *extra)}

    def _blank(self) -> Any:
        """What to draw where there is no start or goal."""
        return self.name

    @keeps_user_errors
    def _repr_svg_(self) -> str:
        from .._view.story import Story
        from .._view.svg import story_svg

        try:
            story = Story.of_question(self._pose(None, None, Variant()))
        except InputError:
            story = None
        return story_svg(story or Story([], [self._blank()]))

    def __getstate__(self) -> bytes:
        return by_value(vars(self))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(from_value(state))

    def __repr__(self) -> str:
        return f"<Puzzle {self.name!r}>"
