"""A question for the search: a state space with a start and a goal, and the words for its answer."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any, Generic, Protocol

from .costs import Cost, checked_cost
from .errors import InputError, quoted
from .pictured import GoalDescription, Stage
from .type_hints import StateT

COUNT_MOVES = "moves"  # the metric that makes every cost 1
#: Where some move is free, a search weighs each move as its cost times this, plus 1. That orders paths by
#: cost and then by length, and no cycle is free. No search could hold a path of so many positions.
COST_UNIT = 1 << 32


class _Omitted(Enum):
    """An enum, so that its one member is the same in another process."""

    OMITTED = "omitted"

    def __repr__(self) -> str:
        return "<omitted>"


#: In place of a start or a goal that is not given, where None would be a function's state.
OMITTED = _Omitted.OMITTED


def weight(cost: int, has_free_moves: bool) -> int:
    return cost * COST_UNIT + 1 if has_free_moves else cost


def costs_in_the_way(what: str) -> InputError:
    return InputError(f"the moves have costs, but {what} counts moves; add --metric {COUNT_MOVES}")


class Step(Generic[StateT]):
    """A move: what a function gives to name or price one, and what `Puzzle.neighbors` lists.

    Args:
        state: The state that it leads to.
        name: What a solution calls it. By default the text of that state.
        cost: A number that is not negative. An infinite one is no move.

    Raises:
        FewestError: The cost is no such number, or the name is a number.

    Example:
        >>> puzzle = fewest.from_function(lambda n: [fewest.Step(n + 1, "add", cost=2)])
        >>> result = fewest.solve(puzzle, 0, 2)
        >>> result.moves, result.cost
        (['add', 'add'], 4)
    """

    __slots__ = ("cost", "name", "state")

    def __init__(self, state: StateT, name: str | None = None, cost: Cost = 1) -> None:
        if name is not None and isinstance(name, int | float):
            raise InputError(f"a Step's name is text; for a cost, write Step(state, cost={name})")
        self.state = state
        self.name = name
        self.cost = cost if type(cost) is int and cost >= 0 else checked_cost(cost)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Step):
            return NotImplemented
        return (self.state, self.name, self.cost) == (other.state, other.name, other.cost)

    def __hash__(self) -> int:
        return hash((self.state, self.name, self.cost))

    def __repr__(self) -> str:
        return f"Step({self.state!r}, name={self.name!r}, cost={self.cost})"


class Steps(Protocol):
    """A path, which can be gone through more than once."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Step]: ...


@dataclass(frozen=True)
class AnyOf:
    """Several starts or goals, of which any will do."""

    positions: tuple[Any, ...]


def any_of(positions: Iterable[Any]) -> AnyOf:
    """Several starts or goals, of which any will do. Of starts that tie, the first is taken.

    Args:
        positions: The starts or goals. A function's goals may be predicates too.

    Returns:
        What to give as the start or the goal.

    Raises:
        FewestError: There are no positions, or they are not in a list or the like.

    Example:
        >>> fewest.solve(fewest.from_function(lambda n: [n + 1]), fewest.any_of([1, 5]), 7).path
        [5, 6, 7]
    """
    if isinstance(positions, str) or not isinstance(positions, Iterable):
        raise InputError(f"any_of takes a list of positions, not {quoted(positions)}")
    if not (each := unnested(positions)):
        raise InputError("any_of needs at least one position")
    return AnyOf(tuple(each))


def unnested(positions: Iterable[Any]) -> list[Any]:
    return [one for given in positions for one in (given.positions if isinstance(given, AnyOf) else [given])]


class Question(ABC):
    """The goal is None if there is none. For the start, ask `has_start`: None may be a function's state."""

    start: Any
    goal: Any

    @property
    def has_start(self) -> bool:
        return self.start is not None

    @property
    def has_goal_state(self) -> bool:
        """Whether the goal is a single state."""
        return self.goal_state is not None

    @property
    def starts(self) -> tuple[Any, ...]:
        """The start, and any others that a solution may begin at."""
        return (self.start,)

    @property
    @abstractmethod
    def kin(self) -> Hashable:
        """Equal for questions whose moves are the same, names and order included."""

    @property
    @abstractmethod
    def has_costs(self) -> bool: ...

    @property
    def has_free_moves(self) -> bool:
        """Whether any is known beforehand."""
        return False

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

    def steps_named(self, state: Any, name: str) -> Iterator[Step]:
        """At least those that may be meant by that word."""
        return self.steps(state)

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

    @abstractmethod
    def goal_descriptions(self) -> list[GoalDescription]: ...

    @abstractmethod
    def painter(self) -> Callable[[Any], Any]:
        """From a position to what pictures draw for it."""

    def stages(self, before: Any, move: str, after: Any) -> list[Stage]:
        """What a move shows between two positions, the second included."""
        return [Stage(after)]

    def own_stage(self, before: Any, move: str, after: Any) -> Any:
        """The position after the move, but before any consequence."""
        return [stage for stage in self.stages(before, move, after) if not stage.consequence][-1].position

    def shown_steps(self, shown: Any, steps: Iterable[Step]) -> list[Step]:
        """Steps from one position as a user gets them: named, and leading to positions."""
        followed = ((self.follow(shown, step), step.cost) for step in steps)
        return [Step(position, name, cost) for (name, position), cost in followed]

    def names(self, start: Any, steps: Steps) -> list[str]:
        return [name for name, _ in self._followed(self.show(start), steps)]

    def positions(self, start: Any, steps: Steps) -> Iterator[Any]:
        yield (shown := self.show(start))
        yield from (position for _, position in self._followed(shown, steps))

    def _followed(self, shown: Any, steps: Steps) -> Iterator[tuple[str, Any]]:
        for step in steps:
            name, shown = self.follow(shown, step)
            yield name, shown
