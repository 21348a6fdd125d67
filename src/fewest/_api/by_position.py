"""A mapping whose keys are positions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from .._model.errors import InputError
from .._model.function_question import FunctionQuestion
from .._model.question import Question


class ByPosition(Mapping[Any, Any]):
    """Holds states, and makes a position only when asked. One is looked up however it is written."""

    def __init__(self, question: Question, by_state: dict[Any, Any]) -> None:
        self._question, self._by_state = question, by_state

    def __getitem__(self, position: Any) -> Any:
        try:
            return self._by_state[self._question.read(position)]
        except (InputError, KeyError):
            raise KeyError(position) from None

    def __iter__(self) -> Iterator[Any]:
        return map(self._question.show, self._by_state)

    def __len__(self) -> int:
        return len(self._by_state)

    def __repr__(self) -> str:
        return repr(dict(self))


class ByKey(dict[Any, Any]):
    """Lists one state of each key, and finds it by any other."""

    def __init__(self, key: Callable[[Any], Any], by_state: dict[Any, Any]) -> None:
        super().__init__(by_state)
        self._key, self._listed = key, {key(state): state for state in by_state}

    def __missing__(self, state: Any) -> Any:
        if state not in self:
            raise KeyError(state)
        return self[self._listed[self._key(state)]]

    def __contains__(self, state: object) -> bool:
        return super().__contains__(self._listed.get(self._key(state), state))

    def get(self, state: Any, default: Any = None) -> Any:
        return self[state] if state in self else default  # noqa: SIM401


def by_position(question: Question, by_state: dict[Any, Any]) -> Mapping[Any, Any]:
    if not isinstance(question, FunctionQuestion):
        return ByPosition(question, by_state)
    return by_state if question.functions.key is None else ByKey(question.functions.key, by_state)
