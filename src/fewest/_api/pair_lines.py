"""Many questions with goals of their own, read and solved as arrays: a batch file's lines, or `solve_pairs`.

It takes those that are clean text and that the kernel for pairs settles outright. Any other is left to become
a question of its own, so every message and every proof comes from the usual way.
"""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, pairwise, repeat

import numpy as np

from .._encoding.program import Program, program_of
from .._model.errors import InputError
from .._model.goal import Goal
from .._model.notation.position import ANY
from .._model.notation.spelling import Spelling
from .._model.rule_question import RulePath, RuleQuestion
from .._model.rules import Domains
from .._native.arrays import Array
from .._native.moves import apply_rules
from .._native.pairs import BEYOND_LIMIT
from .._planner.context import relaxation_of
from .._planner.planner import Planner
from .._runtime.progress import NO_SEARCH, Stats
from .._search.outcome import none_within
from .._search.pairs import PairAnswers, may_be_disproved, solve_pairs
from .results import Result


def answer_pairs(
    like: RuleQuestion,
    lines: Sequence[tuple[str, str]],
    planner: Planner,
    *,
    to_print: bool,
    with_stats: bool,
) -> dict[int, Result]:
    """Results by line. `like` is one of the questions. Paths that are only to be printed are made as text."""
    began, whole, limit = time.perf_counter(), relaxation_of(like.rules), planner.options.whole_limit
    numbers, ends = _read(like.spelling, lines)
    numbers, ends = _fitting(program_of(whole), numbers, ends)  # this leaves out lines with other walls
    if not len(numbers):
        return {}
    program = program_of(whole.narrowed_from(_domains(ends[:, 0])))
    numbers, ends = _fitting(program, numbers, ends)
    if not len(numbers) or program.backward is None:
        return {}
    packed = program.packing.pack_array(ends.reshape(2 * len(ends), -1))
    answers = solve_pairs(
        program, packed, planner.bulk.pair_heuristics(len(ends)), limit, planner.run, with_paths=True
    )
    seconds = (time.perf_counter() - began) / len(ends)

    def stats(row: int) -> Stats:
        return Stats(
            "pairs", int(answers.expanded[row]), int(answers.start_bounds[row]), seconds, answers.using
        )

    results, rules = {}, program.rules.rules
    rows = np.flatnonzero(answers.lengths >= 0)
    texts = _paths_as_text(program, like.spelling, packed[::2], answers, rows) if to_print else repeat([])
    for row, length, text in zip(rows.tolist(), answers.lengths[rows].tolist(), texts, strict=False):
        taken = [rules[number] for number in answers.paths[row, :length].tolist()]
        moves, found = [rule.name for rule in taken], stats(row) if with_stats else NO_SEARCH
        result = Result(status="solved", length=length, cost=length, moves=moves, path=text, stats=found)
        if not to_print:
            start, goal = map(tuple, ends[row].tolist())
            question = replace(like, start=start, goal=Goal((goal,)))
            result._to(question)._with_path_to_come(question.positions, start, RulePath(start, taken))
        results[numbers[row]] = result
    none = none_within(planner.options)
    unsolved = Result(status=none.status, lower_bound=none.lower_bound, reason=none.reason)
    rows = np.flatnonzero(answers.lengths == BEYOND_LIMIT)
    for row in rows[~may_be_disproved(program.analysis, ends[rows])].tolist():
        results[numbers[row]] = replace(unsolved, stats=stats(row)) if with_stats else unsolved
    return results


def _read(spelling: Spelling, lines: Sequence[tuple[str, str]]) -> tuple[list[int], Array]:
    """The numbers of the clean lines, and [line, end, site] -> symbol."""

    def read(text: str) -> bytes:
        try:
            usual = spelling.notation.read(text)
        except InputError:
            return b""
        return spelling.clean_symbols(usual) if isinstance(usual, str) else b""

    pairs = enumerate((read(start), read(goal)) for start, goal in lines)
    clean = {number: start + goal for number, (start, goal) in pairs if start and goal}
    return list(clean), np.frombuffer(b"".join(clean.values()), np.uint8).reshape(-1, 2, spelling.board.sites)


def _fitting(program: Program, numbers: list[int], ends: Array) -> tuple[list[int], Array]:
    fits = program.packing.fits(ends[:, 0]) & program.packing.fits(ends[:, 1])
    return list(compress(numbers, fits.tolist())), ends[fits]


def _domains(symbols: Array) -> Domains:
    return tuple(frozenset(np.flatnonzero(np.bincount(column)).tolist()) for column in symbols.T)


def _paths_as_text(
    program: Program, spelling: Spelling, starts: Array, answers: PairAnswers, rows: Array
) -> Iterator[list[str]]:
    lengths, paths = answers.lengths[rows], answers.paths[rows]
    firsts = np.concatenate([[0], np.cumsum(lengths + 1)])  # of each path, among all positions
    states = np.empty((firsts[-1], starts.shape[1]), np.uint64)
    states[firsts[:-1]] = starts[rows]
    for step in range(lengths.max(initial=0)):
        going = np.flatnonzero(lengths > step)
        before, after = states[firsts[going] + step], np.empty((len(going), starts.shape[1]), np.uint64)
        apply_rules(program.machine.effects, before, paths[going, step], after)
        states[firsts[going] + step + 1] = after

    texts = _texts(spelling, program.packing.unpack_array(states))
    return (texts[first:stop] for first, stop in pairwise(firsts.tolist()))


def _texts(spelling: Spelling, symbols: Array) -> list[str]:
    """Every symbol is one character, so all positions have the layout of one of question marks."""
    layout = np.frombuffer(f"{spelling.position(ANY * symbols.shape[1])}\n".encode(), np.uint8)
    characters = np.frombuffer("".join(spelling.alphabet.names).encode(), np.uint8)
    text = np.tile(layout, (len(symbols), 1))
    text[:, layout == ord(ANY)] = characters.take(symbols)
    return text.tobytes().decode().splitlines()
