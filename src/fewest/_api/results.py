"""The answers that the library gives."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from itertools import repeat
from typing import TYPE_CHECKING, Any, Literal, Self

from .._model.costs import Cost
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
        _question: Question | None
    _question = None

    def __bool__(self) -> bool:
        return bool(self.status == "solved")

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}  # type: ignore[arg-type]

    def _to(self, question: Question) -> Self:
        vars(self)["_question"] = question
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
class Result(_Answer):
    """The answer to one question. It is true only when solved."""

    status: Status
    length: int | None = None
    cost: Cost | None = None
    moves: list[str] = field(default_factory=list)
    path: list[Any] = field(default_factory=list)
    solutions: int | None = None
    lower_bound: Cost | None = None
    reason: str | None = None
    title: str | None = field(default=None, repr=False)  # of a level in a pack
    stats: Stats = field(default=NO_SEARCH, compare=False, repr=False)

    @classmethod
    def _many(
        cls, solutions: list[tuple[str, ...]], starts: Iterable[Any], narrate: _Narrate, stats: Stats
    ) -> list[Result]:
        """A field at a time, which is many times quicker. A path is left out until it is asked for."""
        lengths = list(map(len, solutions))
        columns: dict[str, Iterable[Any]] = {
            "status": repeat("solved"),
            "length": lengths,
            "cost": lengths,
            "moves": map(list, solutions),
            "stats": repeat(stats),
            "_narrate": repeat(narrate),
            "_start": starts,
            "_solution": solutions,
        }
        # Objects are made with room for the names that earlier ones have had.
        first = object.__new__(cls)
        for name in columns:
            object.__setattr__(first, name, None)
        results = list(map(object.__new__, repeat(cls, len(solutions))))
        for name, column in columns.items():
            deque(map(object.__setattr__, results, repeat(name), column), maxlen=0)
        return results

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
class Exploration:
    """How many positions lie at each distance. `reason` is set if the budget cut the search short."""

    layers: list[int]
    complete: bool
    farthest: list[Any]
    dead_ends: int | None = None
    reason: str | None = None
    stats: Stats = field(default=NO_SEARCH, compare=False, repr=False)

    @property
    def states(self) -> int:
        return sum(self.layers)

    def _repr_svg_(self) -> str | None:
        return layers_picture(self.layers)


@dataclass(frozen=True, kw_only=True)
class Replay(_Answer):
    """What became of a sequence of moves: the legal ones, and their path. It is true only when solved."""

    status: Literal["solved", "illegal", "unfinished"]
    length: int
    cost: Cost
    moves: list[str]
    path: list[Any]
    reason: str | None = None


def layers_picture(layers: list[int]) -> str | None:
    from .._view.chart import layers_svg

    return layers_svg(layers) if layers else None
