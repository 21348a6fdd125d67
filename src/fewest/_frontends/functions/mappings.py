"""A graph given as a mapping, turned into a function, so that no search has to know of mappings.

A state's *row* holds its neighbours, or maps each to a cost. The functions read the mapping afresh at every
call, since it may change between searches, and they keep to what can be compiled.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from numbers import Number
from typing import Any

from ..._model.errors import InputError, located, quoted
from ..._model.function_question import Neighbors
from ..._model.question import Step

Graph = Mapping[Any, Iterable[Any]]


def as_functions(
    neighbors: Neighbors | Graph, predecessors: Neighbors | Graph | None, weighted: bool
) -> tuple[Neighbors, Neighbors | None, bool]:
    """The moves forward and backward, and whether both give `(state, cost)` pairs."""
    with located(part="neighbors"):
        gives_pairs = _has_costs(neighbors, weighted) or weighted
    forward = _function(neighbors, weighted, gives_pairs)
    if predecessors is None:
        return forward, None, gives_pairs
    with located(part="predecessors"):
        if _has_costs(predecessors, weighted) and not gives_pairs:
            raise InputError("it has costs, but neighbors declares none; give both, with weighted=True")
    backward = forward if predecessors is neighbors else _function(predecessors, weighted, gives_pairs)
    return forward, backward, gives_pairs


def _has_costs(given: object, weighted: bool) -> bool:
    """Whether it is a mapping with costs in a row. Every row is checked on the way."""
    if callable(given):
        return False
    if not isinstance(given, Mapping):
        raise InputError(f"expected a function or a mapping, not {quoted(given)}")
    has_costs = False
    for state, row in given.items():
        if isinstance(row, Mapping):
            has_costs |= len(row) > 0
        elif not _is_a_list(row):
            raise _bad_row(state, row)
        elif not weighted and _is_like_a_pair(first := next(iter(row), None), given):
            raise InputError(
                f"{quoted(first)} may be a state and a cost; "
                "if so, give weighted=True, and if not, make it a key"
            )
    return has_costs


def _is_a_list(row: object) -> bool:
    """Or the like. An iterator is not, since it would be empty for the second search."""
    if isinstance(row, (list, tuple, set, frozenset)):  # this much compiles
        return True
    return isinstance(row, Collection) and not isinstance(row, (str, bytes))


def _bad_row(state: Any, row: object) -> InputError:
    return InputError(
        f"the key {quoted(state)} must map to a list of states or a dict of their costs, not {quoted(row)}"
    )


def _is_like_a_pair(entry: Any, graph: Graph) -> bool:
    if type(entry) is not tuple or len(entry) != 2 or not isinstance(entry[1], Number):
        return False
    try:
        return entry[0] in graph and entry not in graph
    except TypeError:  # the search will name the state that cannot be hashed
        return False


def _function(given: Neighbors | Graph, weighted: bool, gives_pairs: bool) -> Neighbors:
    """Only `weighted` says that a list or a function holds pairs. Else their moves each cost 1."""
    if callable(given):
        return _at_cost_one(given) if gives_pairs and not weighted else given
    if not gives_pairs:
        return _states_in(given)
    return _pairs_in(given, weighted)


def _states_in(graph: Graph) -> Neighbors:
    def neighbors(state: Any) -> Iterator[Any]:
        if state in graph:
            row = graph[state]
            if isinstance(row, (list, tuple)):  # the usual case, and much the quickest test
                yield from row
            elif isinstance(row, Mapping):  # it was put in later
                for after, cost in row.items():
                    yield Step(after, None, cost)
            elif _is_a_list(row):
                yield from row
            else:
                raise _bad_row(state, row)

    return neighbors


def _pairs_in(graph: Graph, lists_hold_pairs: bool) -> Neighbors:
    def neighbors(state: Any) -> Iterator[Any]:
        if state in graph:
            row = graph[state]
            if isinstance(row, (dict, Mapping)):  # the test for a dict is much the quicker
                yield from row.items()
            elif not _is_a_list(row):
                raise _bad_row(state, row)
            elif lists_hold_pairs:
                yield from row
            else:
                for move in row:
                    yield _as_step(move)

    return neighbors


def _at_cost_one(function: Neighbors) -> Neighbors:
    return lambda state: [_as_step(move) for move in function(state)]


def _as_step(move: Any) -> Step:
    return move if isinstance(move, Step) else Step(move)
