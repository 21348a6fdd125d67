"""Batches of small questions that each have their own goal, answered inside one kernel."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._analysis.analysis import Analysis
from .._encoding.program import Program
from .._heuristics.between_pairs import pair_terms
from .._native import pairs as kernels
from .._native.arrays import Array
from .._native.heuristics import PairTerms, Strides
from .._native.moves import SPARE_ENTRIES
from .._native.pair_heuristics import Scratch
from .._runtime.run import Run

if TYPE_CHECKING:
    from .._heuristics.kinds import PairMaker

_NODES = (1 << 12, 1 << 16)  # most questions fit in the first, which stays in the fastest cache
_SLOTS_PER_NODE = 4
_NODES_PER_CALL = 1 << 23
_LONGEST = 128
_TRIALS = 8


class PairAnswers(NamedTuple):
    lengths: Array  # or UNDECIDED; or BEYOND_LIMIT, which without a limit means unreachable
    expanded: Array
    start_bounds: Array
    paths: Array  # [question, step] -> rule
    using: tuple[str, ...]


def solve_pairs(
    program: Program,
    ends: Array,
    kinds: Mapping[str, PairMaker],
    limit: int | None,
    run: Run,
    *,
    with_paths: bool,
) -> PairAnswers:
    """In `ends`, starts and goals alternate. The rules must have a reverse."""
    like = program.packing.unpack(ends[:1])[0] if kinds else ()
    forms = {name: form for name, make in kinds.items() if (form := make(program, like, run)) is not None}
    terms, ends = pair_terms(program, list(forms.values())), ends.reshape(-1, 2, program.packing.words)
    deepest = _NODES[-1] if limit is None else min(_NODES[-1], limit)
    answers = np.zeros(len(ends), kernels.ANSWER)
    answers["length"] = kernels.UNDECIDED
    paths = np.zeros((len(ends), min(deepest, _LONGEST) if with_paths else 0), np.uint32)
    assert program.backward is not None
    sides = [_side(program, terms.forward), _side(program.backward, terms.backward)]

    def solve(nodes: int, rows: Array) -> None:
        atoms, found, routes = len(terms.journeys.counted), answers[rows], paths[rows]
        forward, backward = (side(np.zeros(atoms, np.int64), np.zeros(1, kernels.EXTENT)) for side in sides)
        most_rules = max(forward.machine.rule_count, backward.machine.rule_count)
        workspace = _workspace(terms, nodes, program.packing.words, most_rules)
        kernels.solve_pairs(terms, forward, backward, workspace, ends[rows], deepest, found, routes)
        answers[rows], paths[rows] = found, routes

    for nodes in _NODES:
        rows, length = np.flatnonzero(answers["length"] == kernels.UNDECIDED), _NODES_PER_CALL // nodes
        if not len(rows):
            break
        run.budget.reserve(run.threads.count * nodes * (8 * program.packing.words + 32))
        if nodes > _NODES[0]:  # if a few from all over are too large for this too, leave the rest
            is_trial = np.arange(len(rows)) % max(1, len(rows) // _TRIALS) == 0
            solve(nodes, rows[is_trial])
            if (answers["length"][rows] == kernels.UNDECIDED).all():
                break
            rows = rows[~is_trial]
        shares = (rows[first : first + length] for first in range(0, len(rows), length))
        run.threads.share(partial(solve, nodes), shares)
    return PairAnswers(answers["length"], answers["expanded"], answers["bound"], paths, tuple(forms))


def may_be_disproved(analysis: Analysis, ends: Array) -> Array:
    """For [question, end, site] -> symbol. Only other pieces or an invariant can prove a goal unreachable."""
    if not len(ends) or analysis.invariants(tuple(ends[0, 0].tolist())):
        return np.ones(len(ends), bool)
    structure = analysis.structure
    piece_of = np.zeros((len(structure.orbits), len(analysis.rules.symbols)), np.int32)
    for orbit, by_symbol in zip(piece_of, (orbit.piece_of for orbit in structure.orbits), strict=True):
        orbit[list(by_symbol)] = list(by_symbol.values())
    pieces = np.sort(piece_of.take(ends + np.array(structure.orbit_of, np.int32) * piece_of.shape[1]))
    return np.asarray((pieces != pieces[0, 0]).any(axis=(1, 2)))


def _side(program: Program, strides: Strides) -> Callable[[Array, Array], kernels.Side]:
    """All of a side but the parts that each thread needs for itself."""
    return partial(kernels.Side, program.machine, program.ordered_successors, strides)


def _workspace(terms: PairTerms, nodes: int, words: int, most_rules: int) -> kernels.Workspace:
    moves, sites = kernels.MOVES_AT_ONCE + most_rules + SPARE_ENTRIES, len(terms.journeys.fields)
    return kernels.Workspace(
        table=np.zeros(_SLOTS_PER_NODE * nodes, np.uint16),
        states=np.empty((nodes, words), np.uint64),
        nodes=np.empty(nodes, kernels.NODE),
        moves=np.empty(moves, np.uint64),
        keys=np.empty(moves, np.int64),
        scratch=Scratch(
            atoms=np.empty((2, sites + 1), np.uint32),
            nearest=np.empty(sites, np.int32),
            shares=np.empty(len(terms.journeys.counted), np.int32),
        ),
    )
