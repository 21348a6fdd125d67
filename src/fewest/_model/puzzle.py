"""What every kind of puzzle offers: it turns what a user asks into a question for the search."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, ClassVar, NamedTuple

from .errors import InputError, unknown
from .limits import whole_number

COUNT_MOVES = "moves"  # the metric that makes every cost 1


class Step:
    """A move to `state`, with an optional name and a positive whole cost."""

    __slots__ = ("cost", "name", "state")

    def __init__(self, state: Any, name: str | None = None, cost: int = 1) -> None:
        if isinstance(name, int | float):
            raise InputError(f"a Step's name is text; for a cost, write Step(state, cost={name})")
        self.state = state
        self.name = name
        self.cost = cost if type(cost) is int and cost > 0 else whole_number(cost, "a cost")

    def __repr__(self) -> str:
        return f"Step({self.state!r}, name={self.name!r}, cost={self.cost})"


class Variant(NamedTuple):
    """The options that change the rules."""

    metric: str | None = None
    moves: tuple[str, ...] | None = None
    avoid: tuple[Hashable, ...] = ()

    def chosen_metric(self, metrics: tuple[str, ...]) -> str | None:
        """Which of a puzzle's own metrics applies."""
        if self.metric in (None, COUNT_MOVES):
            return metrics[0] if metrics else None
        if self.metric not in metrics:
            raise unknown("metric", self.metric, (*metrics, COUNT_MOVES))
        return self.metric


class Question(ABC):
    """A state space with a start and a goal, either of which may be None, and the notation for answers."""

    start: Any
    goal: Any

    @property
    @abstractmethod
    def has_costs(self) -> bool: ...

    @property
    @abstractmethod
    def goal_state(self) -> Any:
        """The goal if it is a single state, else None."""

    @abstractmethod
    def is_goal(self, state: Any) -> bool: ...

    @abstractmethod
    def forbids(self, state: Any) -> bool: ...

    @abstractmethod
    def steps(self, state: Any) -> Iterator[Step]:
        """The legal moves from a state, in move order."""

    @abstractmethod
    def read(self, position: Any) -> Any:
        """The state of a position as a user gives it."""

    @abstractmethod
    def show(self, state: Any) -> Any:
        """The position of a state as a user gets it."""

    @abstractmethod
    def follow(self, shown: Any, step: Step) -> tuple[str, Any]:
        """The name to show for a step made from the position `shown`, and the position it leads to."""

    @abstractmethod
    def read_moves(self, text: str) -> list[str]: ...

    @abstractmethod
    def starting_at(self, state: Any) -> Question: ...

    def narrate(self, steps: Iterable[Step]) -> tuple[list[str], list[Any]]:
        """The names of the steps from the start, and the positions along them."""
        moves, path = [], [self.show(self.start)]
        for step in steps:
            move, position = self.follow(path[-1], step)
            moves.append(move)
            path.append(position)
        return moves, path


class Drawable:
    """Shows as a picture in notebooks. The package supplies the painter, which lives above the model."""

    _painter: ClassVar[Callable[[Any], str | None]]

    def _repr_svg_(self) -> str | None:
        return Drawable._painter(self)


class Puzzle(Drawable, ABC):
    """A puzzle from `load`, `loads`, `from_function` or a `Builder`."""

    name: str
    symbols: tuple[str, ...] = ()

    @abstractmethod
    def _pose(self, start: Any, goal: Any, variant: Variant) -> Question:
        """The question for this start and goal, each of which defaults to the puzzle's own."""

    def __repr__(self) -> str:
        return f"<Puzzle {self.name!r}>"
