"""A long batch of `START -> GOAL` lines, read, solved and worded as arrays.

It takes the lines that are clean text and that the kernel for pairs settles outright. Any other line is
left to become a question of its own, so every message and every proof comes from the usual way.
"""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, pairwise

import numpy as np

from .._analysis.analysis import analysis_of
from .._compile.program import Program, program_of
from .._kernels.arrays import Array
from .._kernels.moves import apply_rules
from .._kernels.pairs import BEYOND_LIMIT
from .._model.errors import InputError
from .._model.notation.position import ANY
from .._model.notation.spelling import Spelling
from .._model.rule_question import RuleQuestion
from .._model.rules import Domains, Rules
from .._runtime.progress import NO_SEARCH, Stats
from .._search.outcome import none_within
from .._search.pairs import Answers, may_be_disproved, solve_pairs
from .._search.strategy import Strategy
from .results import Result


def answer_pairs(
    like: RuleQuestion, lines: Sequence[tuple[str, str]], strategy: Strategy, *, with_stats: bool
) -> dict[int, Result]:
    """Results by line, whose paths are text. `like` is one of the questions, and says what the rules are."""
    assert isinstance(like.rules, Rules)
    began, whole, limit = time.perf_counter(), analysis_of(like.rules), strategy.options.whole_limit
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
        program, packed, strategy.bulk.pair_bounds(len(ends)), limit, strategy.run, with_paths=True
    )
    seconds = (time.perf_counter() - began) / len(ends)

    def stats(row: int) -> Stats:
        return Stats(
            "pairs", int(answers.expanded[row]), int(answers.start_bounds[row]), seconds, answers.using
        )

    results = {}
    for row, moves, path in _narrated(program, like.spelling, packed[::2], answers):
        length, found = len(moves), stats(row) if with_stats else NO_SEARCH
        results[numbers[row]] = Result(
            status="solved", length=length, cost=length, moves=moves, path=path, stats=found
        )
    none = none_within(strategy.options)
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


def _narrated(
    program: Program, spelling: Spelling, starts: Array, answers: Answers
) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each solved row, with the names of its moves and the text of its positions."""
    rows = np.flatnonzero(answers.lengths >= 0)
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
    names = [rule.name for rule in program.rules.rules]
    for row, path, (first, stop) in zip(rows.tolist(), paths, pairwise(firsts.tolist()), strict=True):
        yield row, [names[rule] for rule in path[: stop - first - 1].tolist()], texts[first:stop]


def _texts(spelling: Spelling, symbols: Array) -> list[str]:
    """Every symbol is one character, so all positions have the layout of one of question marks."""
    layout = np.frombuffer(f"{spelling.position(ANY * symbols.shape[1])}\n".encode(), np.uint8)
    characters = np.frombuffer("".join(spelling.alphabet.names).encode(), np.uint8)
    text = np.tile(layout, (len(symbols), 1))
    text[:, layout == ord(ANY)] = characters.take(symbols)
    return text.tobytes().decode().splitlines()
