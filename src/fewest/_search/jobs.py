"""Work that pauses now and then, so that the strategy can leave it, or come back to it."""

from __future__ import annotations

from collections.abc import Callable, Generator
from typing import Generic, TypeVar

T = TypeVar("T")
Work = Generator[None, None, T]


class Job(Generic[T]):
    result: T

    def __init__(self, work: Work[T]) -> None:
        self._work, self.is_done = work, False
        self._error: Exception | None = None

    def ends_in_a_step(self) -> bool:
        """An error is raised again at every later step, so no caller can lose it."""
        if self._error is not None:
            raise self._error
        try:
            next(self._work)
        except StopIteration as end:
            self.result, self.is_done = end.value, True
        except Exception as error:
            self._error = error
            raise
        return self.is_done

    def ends_while(self, may_go_on: Callable[[], bool]) -> bool:
        while not self.is_done and may_go_on():
            self.ends_in_a_step()
        return self.is_done


def finished(work: Work[T]) -> T:
    job = Job(work)
    job.ends_while(lambda: True)
    return job.result
