"""What a search for a goal comes back with."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator

from .._model.errors import InputError
from .._model.puzzle import Step
from .._model.result import Result


class Solutions(ABC):
    """The shortest solutions of one question, worked out on demand."""

    @abstractmethod
    def every(self) -> Iterator[list[Step]]:
        """In move order; two that pass through the same positions are one."""

    @abstractmethod
    def count(self) -> int: ...

    def first(self) -> list[Step]:
        return next(self.every())


Outcome = Solutions | Result


class TooLargeError(Exception):
    """This search cannot hold the question, and another must take it."""


def unreachable(reason: str = "the search ran out of positions without meeting a goal") -> Result:
    return Result(status="unreachable", reason=reason)


def beyond(limit: int) -> Result:
    return Result(status="beyond_limit", lower_bound=limit + 1, reason=f"no solution within {limit} moves")


def false_way_back() -> InputError:
    return InputError(
        "the search met a move that cannot be made as promised: "
        "reversible=True or predecessors= does not match the neighbors function"
    )
