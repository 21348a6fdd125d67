"""The public table of distances to a goal."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .._frontends.puzzle import Puzzle, Variant
from .._model.errors import InputError
from .._model.pickling import by_value, from_value
from .._model.rule_question import RuleQuestion
from .._native.arrays import Array
from .._planner.context import analysis_of
from .._planner.distances import FARTHEST
from .._planner.tables import NOT_COVERED, PAST_LIMIT, UNREACHABLE, DistanceTable
from .._runtime.progress import NO_SEARCH, Stats
from .._stores.files.distances import DEAD_END, ArrayDistances
from .._stores.files.table_file import goal_as_json, goal_from_json, read_distances, read_subject, write_table
from .results import layers_picture


class Table:
    """Distances to a goal, from `fewest.table` or `Table.open`.

    Attributes:
        stats: How it was built.

    Example:
        >>> puzzle = fewest.load("pancake:3")
        >>> table = fewest.table(puzzle)
        >>> table.layers, table.states, table.complete, table.farthest
        ([1, 2, 2, 1], 6, True, [Position('1 3 2')])
        >>> fewest.solve(puzzle, "3 1 2", table=table).length
        2
    """

    def __init__(self, table: DistanceTable, variant: Variant, stats: Stats = NO_SEARCH) -> None:
        self._table, self._question, self._distances = table, table.question, table.distances
        self._variant, self.stats = variant, stats

    @property
    def layers(self) -> list[int]:
        """How many positions lie at each distance."""
        return list(self._distances.layers)

    @property
    def states(self) -> int:
        """How many positions have a distance."""
        return sum(self._distances.layers)

    @property
    def complete(self) -> bool:
        """False if `max_moves` cut the table off."""
        return self._distances.is_complete

    @property
    def farthest(self) -> list[Any]:
        """Up to ten positions at the greatest distance."""
        return list(map(self._question.show, self._distances.least(max(0, len(self.layers) - 1), FARTHEST)))

    def distance(self, position: Any) -> int | None:
        """Look up one position.

        Args:
            position: The position, written as a start is.

        Returns:
            Its fewest moves to a goal, or None if it can reach none.

        Raises:
            FewestError: The position is bad, past the table's `max_moves`, or not one that it covers.

        Example:
            >>> fewest.table(fewest.load("pancake:3")).distance("3 1 2")
            2
        """
        (found,) = self._table.look_up([self._question.read(position)])
        if found == PAST_LIMIT:
            raise InputError(f"the position is past the table's limit of {len(self.layers) - 1} moves")
        if found == NOT_COVERED:
            raise InputError("the table covers the positions like its own start, and this is not one of them")
        return None if found == UNREACHABLE else found

    def distances(self, positions: Any) -> Array:
        """Look up many positions at once.

        Args:
            positions: Rows of indices into `puzzle.symbols`; or a function's states.

        Returns:
            An array of their distances: -1 if unreachable, and -2 where the table cannot tell.

        Raises:
            FewestError: The rows have the wrong length, or hold what is no such index.

        Example:
            >>> fewest.table(fewest.load("pancake:3")).distances([[0, 1, 2], [2, 0, 1]]).tolist()
            [0, 2]
        """
        if not isinstance(self._question, RuleQuestion):
            return np.array(self._table.look_up(list(positions)), np.int64).clip(PAST_LIMIT)
        rules, rows = self._question.rules, np.asarray(positions)
        if rows.size and (
            rows.dtype.kind not in "iub" or rows.ndim != 2 or rows.shape[1] != len(rules.domains)
        ):
            raise InputError(f"expected whole numbers in rows of {len(rules.domains)}, one for each site")
        symbols = len(self._question.spelling.alphabet.listed)
        if rows.size and not 0 <= rows.min() <= rows.max() < symbols:
            raise InputError(f"an index into the symbols lies from 0 to {symbols - 1}")
        rows, spelling = rows.reshape(-1, len(rules.domains)).astype(np.int16), self._question.spelling
        if not spelling.marks:
            return self._of_states(rows)
        ground = spelling.alphabet.ground
        has_this_ground = (np.take(ground.mark_of, rows) == spelling.marks).all(axis=1)
        return np.where(has_this_ground, self._of_states(np.take(ground.piece_of, rows)), PAST_LIMIT)

    def _of_states(self, rows: Array) -> Array:
        assert isinstance(self._distances, ArrayDistances)
        found = self._distances.distances(rows)
        if self._table.coverage == "goal" and self._question.goal_state is not None:
            return np.where(found < 0, UNREACHABLE if self.complete else PAST_LIMIT, found)
        for row in np.flatnonzero(found < 0):
            found[row] = self._table.explain(tuple(rows[row].tolist()), found[row])
        return found.clip(PAST_LIMIT)

    def items(self) -> Iterator[tuple[Any, int | None]]:
        """List the table, nearest first.

        Yields:
            Each position with its distance. A start's dead ends come last, with None.

        Example:
            >>> next(fewest.table(fewest.load("pancake:3")).items())
            (Position('1 2 3'), 0)
        """
        for distance in range(len(self.layers)):
            yield from ((self._question.show(state), distance) for state in self._distances.at(distance))
        if self._table.dead_ends:
            yield from ((self._question.show(state), None) for state in self._distances.at(DEAD_END))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the table to a file, for `Table.open` and for `table=`.

        Args:
            path: The file.

        Raises:
            FewestError: The puzzle is a function's, or the file cannot be written.

        Example:
            >>> fewest.table(fewest.load("pancake:3")).save("three.table")
            >>> fewest.solve(fewest.load("pancake:3"), "3 1 2", table="three.table").length
            2
        """
        question = self._question
        if not isinstance(question, RuleQuestion) or not isinstance(self._distances, ArrayDistances):
            raise InputError("a function's table cannot be saved: it has no rules to be checked against")
        if question.is_planning_task:  # its positions cannot be read back from text
            raise InputError("a planning task's table cannot be saved")
        assert question.goal is not None
        subject = {
            "rules": analysis_of(question.rules).fingerprint,
            "start": None if question.start is None else str(question.show(question.start)),
            "like": None if question.goal_state is None else str(question.show(question.goal_state)),
            "goal": goal_as_json(question.goal),
            "variant": self._variant,
            "coverage": self._table.coverage,
        }
        write_table(Path(path), self._distances, subject)

    @classmethod
    def open(cls, path: str | os.PathLike[str], puzzle: Puzzle) -> Table:
        """Read a saved table. It remembers its goal, metric, moves and avoided positions.

        Args:
            path: The file that `save` wrote.
            puzzle: The puzzle that it was made for.

        Returns:
            The `Table`.

        Raises:
            FewestError: The file cannot be read, is damaged, or was made for other rules.

        Example:
            >>> puzzle = fewest.load("pancake:3")
            >>> fewest.table(puzzle).save("three.table")
            >>> fewest.Table.open("three.table", puzzle).states
            6
        """
        subject = read_subject(Path(path))
        metric, moves, *others = subject["variant"]
        variant = Variant(metric, moves and tuple(moves), *map(tuple, others))
        try:
            question = puzzle._pose(subject["start"], subject["like"], variant)
        except InputError:
            question = None
        if (
            not isinstance(question, RuleQuestion)
            or analysis_of(question.rules).fingerprint != subject["rules"]
        ):
            raise InputError("the table was made for other rules", file=os.fspath(path))
        question = replace(question, goal=goal_from_json(subject["goal"]))
        return cls(DistanceTable(question, read_distances(Path(path)), subject["coverage"]), variant)

    def __getstate__(self) -> bytes:
        return by_value((self._table, self._variant, self.stats))

    def __setstate__(self, state: bytes) -> None:
        Table.__init__(self, *from_value(state))

    def _repr_svg_(self) -> str | None:
        return layers_picture(self.layers)
