"""The answers that the library gives."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, Self

from .._model.costs import Cost
from .._model.type_hints import MaybeNone, StateT
from .._model.user_errors import keeps_user_errors
from .._runtime.progress import NO_SEARCH, Stats

if TYPE_CHECKING:
    from .._model.question import Question
    from .._view.story import Story

Status = Literal["solved", "unreachable", "beyond_limit", "out_of_budget", "invalid"]
_Narrate = Callable[[Any, Any], Iterable[Any]]  # from a start and its moves, to the path


class _Answer:
    """Moves and their path. It keeps its question for pictures, but that is no part of its value."""

    if TYPE_CHECKING:
        status: Any
        moves: list[str]
        path: list[Any]

    @cached_property
    def _question(self) -> Question | None:
        pose: Callable[[], Question] | None = vars(self).get("_pose")
        return pose() if pose else None

    def __bool__(self) -> bool:
        return bool(self.status == "solved")

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}  # type: ignore[arg-type]

    def _to(self, question: Question) -> Self:
        vars(self)["_question"] = question
        return self

    def _to_be_posed(self, pose: Callable[[], Question]) -> Self:
        vars(self)["_pose"] = pose
        return self

    def _story(self) -> Story:
        from .._view.story import Story

        if not self.path:
            return Story([], [self.status.replace("_", " ")])
        return Story(self.moves, self.path, self._question, bool(self))

    @keeps_user_errors
    def _repr_svg_(self) -> str:
        from .._view.svg import story_svg

        return story_svg(self._story())


@dataclass(frozen=True, kw_only=True)
class Result(_Answer, Generic[StateT]):
    """The answer to one question. It is true only when solved.

    Attributes:
        status: "solved", "unreachable", "beyond_limit", "out_of_budget", or "invalid" for a bad level.
        length: How many moves the solution has. None unless solved.
        cost: What they cost together. None unless solved.
        moves: Their names.
        path: The positions, from the start to the goal.
        solutions: How many shortest solutions there are. None unless they were counted.
        lower_bound: Past a limit or out of budget: no solution costs less. Else None.
        reason: Why it is not solved.
        title: The level's, in a pack.
        stats: How it was found, which plays no part in equality.

    Example:
        >>> result = fewest.solve(fewest.load("pancake:3"), "3 1 2")
        >>> bool(result), result.length, result.moves
        (True, 2, ['flip3', 'flip2'])
    """

    status: Status
    length: int | MaybeNone = None
    cost: Cost | MaybeNone = None
    moves: list[str] = field(default_factory=list)
    path: list[StateT] = field(default_factory=list)
    solutions: int | MaybeNone = None
    lower_bound: Cost | MaybeNone = None
    reason: str | None = None
    title: str | None = field(default=None, repr=False)  # of a level in a pack
    stats: Stats = field(default=NO_SEARCH, compare=False, repr=False)

    def _with_path_to_come(self, narrate: _Narrate, start: Any, solution: Any) -> Result:
        del vars(self)["path"]
        vars(self).update(_narrate=narrate, _start=start, _solution=solution)
        return self

    def _positions(self) -> Iterable[Any]:
        """The path, without keeping it."""
        held = vars(self)
        if "path" in held:
            return self.path
        narrate: _Narrate = held["_narrate"]
        return narrate(held["_start"], held["_solution"])

    if not TYPE_CHECKING:  # which would then allow any attribute

        def __getattr__(self, name: str) -> Any:
            if name != "path" or "_narrate" not in vars(self):
                raise AttributeError(f"'Result' object has no attribute {name!r}")
            return vars(self).setdefault("path", list(self._positions()))


@dataclass(frozen=True, kw_only=True)
class Exploration(Generic[StateT]):
    """How many positions lie at each distance from a start.

    Attributes:
        layers: The number at each distance, from 0.
        complete: Whether the layers hold every position within reach.
        farthest: Up to ten positions of the last layer.
        dead_ends: How many can reach no goal. None unless they were counted.
        reason: Why the budget cut the search short, if it did.
        stats: How it was found, which plays no part in equality.

    Example:
        >>> found = fewest.explore(fewest.load("pancake:3"))
        >>> found.states, found.complete, found.farthest
        (6, True, [Position('1 3 2')])
    """

    layers: list[int]
    complete: bool
    farthest: list[StateT]
    dead_ends: int | None = None
    reason: str | None = None
    stats: Stats = field(default=NO_SEARCH, compare=False, repr=False)

    @property
    def states(self) -> int:
        """How many positions the layers hold."""
        return sum(self.layers)

    def _repr_svg_(self) -> str | None:
        return layers_picture(self.layers)


@dataclass(frozen=True, kw_only=True)
class Replay(_Answer, Generic[StateT]):
    """What became of a sequence of moves. It is true only when solved.

    Attributes:
        status: "solved", "illegal" or "unfinished".
        length: How many moves were made, before any illegal one.
        cost: What they cost together.
        moves: Their names.
        path: The start, and the position after each.
        reason: Why it is not solved.
        objects: For a PuzzleScript game, the last board: rows of cells, each the sorted names of its objects.

    Example:
        >>> replay = fewest.check(fewest.load("pancake:3"), "3 1 2", "flip3")
        >>> replay.status, replay.path[-1]
        ('unfinished', Position('2 1 3'))
    """

    status: Literal["solved", "illegal", "unfinished"]
    length: int
    cost: Cost
    moves: list[str]
    path: list[StateT]
    reason: str | None = None
    objects: list[list[list[str]]] | None = field(default=None, repr=False)


def layers_picture(layers: list[int]) -> str | None:
    from .._view.chart import layers_svg

    return layers_svg(layers) if layers else None
