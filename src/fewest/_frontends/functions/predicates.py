"""Making one predicate of the several that a user gives as goals, or as what to avoid."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..._model.function_question import Functions, Predicate


@dataclass(frozen=True)
class _AnyTrue:
    """Unlike a closure it equals another of the same parts, so a table can tell that it fits a question."""

    predicates: tuple[Predicate, ...]

    def __call__(self, state: Any) -> bool:
        return any(test(state) for test in self.predicates)


def any_true(predicates: Sequence[Predicate]) -> Predicate:
    return predicates[0] if len(predicates) == 1 else _AnyTrue(tuple(predicates))


def is_among(states: Sequence[Any], functions: Functions) -> Predicate:
    """True of a state that has the key of one of these."""
    key, keys = functions.key, frozenset(functions.keys_of(states))
    if key is None:
        return lambda state: state in keys
    return lambda state: key(state) in keys
