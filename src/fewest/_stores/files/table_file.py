"""Table files. Each holds its own packing or ranking, so it outlives the code that chose them."""

from __future__ import annotations

from itertools import starmap
from pathlib import Path
from typing import Any

from ..._encoding.packing import Packing
from ..._encoding.state_set import StateSet
from ..._model.errors import cannot_write
from ..._model.goal import Clause, Goal, Pattern
from ..._model.guards import Guard
from ..._runtime.outputs import TABLE
from .arrays import read_arrays, write_arrays
from .container import reading, writing
from .distances import ArrayDistances, ListedDistances, RankedDistances
from .rankings import ranking_arrays, ranking_from

_KIND = "table"


def write_table(path: Path, distances: ArrayDistances, subject: dict[str, Any]) -> None:
    """`subject` says which question the table answers."""
    about = {"subject": subject, "layers": distances.layers, "complete": distances.is_complete}
    if isinstance(distances, RankedDistances):
        arrays = ranking_arrays(distances.ranking)
    else:
        assert isinstance(distances, ListedDistances)
        about["domains"] = list(map(sorted, distances.packing.domains))
        arrays = {"states": distances.states.states}
    TABLE.check(path)
    try:
        with writing(path, _KIND, is_users=True) as writer:
            writer.about |= about
            write_arrays(writer, arrays | {"distances": distances.stored}, compress=True)
    except OSError as error:
        raise cannot_write(path, error) from None


def goal_as_json(goal: Goal) -> list[Any]:
    """A pattern is its guard, its counts, and then any clauses."""

    def tests(guard: Guard) -> list[Any]:
        return [(site, sorted(allowed)) for site, allowed in guard]

    patterns = [
        [tests(guard), counts, *([list(map(tests, each.guards)), each.least, each.most] for each in clauses)]
        for guard, counts, clauses in goal.patterns
    ]
    return [goal.states, patterns]


def goal_from_json(stored: list[Any]) -> Goal:
    def guard(tests: list[Any]) -> Guard:
        return tuple((site, frozenset(allowed)) for site, allowed in tests)

    def clause(guards: list[Any], least: int, most: int) -> Clause:
        return Clause(tuple(map(guard, guards)), least, most)

    patterns = (
        Pattern(guard(tests), tuple(map(tuple, counts)), tuple(starmap(clause, clauses)))
        for tests, counts, *clauses in stored[1]
    )
    return Goal(tuple(map(tuple, stored[0])), tuple(patterns))


def read_subject(path: Path) -> dict[str, Any]:
    with reading(path, _KIND) as reader:
        return dict(reader.about["subject"])


def read_distances(path: Path) -> ArrayDistances:
    with reading(path, _KIND) as reader:
        about, arrays = reader.about, read_arrays(reader)
    contents = arrays["distances"], about["layers"], about["complete"]
    if "domains" not in about:
        return RankedDistances(ranking_from(arrays), *contents)
    packing = Packing(tuple(map(frozenset, about["domains"])))
    return ListedDistances(packing, StateSet(arrays["states"], is_sorted=True), *contents)
