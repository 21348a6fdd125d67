"""Two contest problems, asked of the general engine."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from .._frontends import contest
from .._frontends.puzzle import Variant
from .._model.goal import Goal
from .._model.guards import State
from .._model.rule_question import RuleQuestion
from .._model.rules import Rules
from .._planner.context import relaxation_of
from .._planner.planner import Planner
from .._runtime import thresholds
from .._runtime.run import Run
from .._search.options import Options
from .._search.outcome import NoSolution, settled
from .load import load
from .table import build_table

_SOLITAIRE_MOVES, _LAMP_MOVES = 8, 3


def solitaire(data: bytes, run: Run) -> Iterable[bytes]:
    cells, sites = contest.read_solitaire(data), contest.SIDE**2
    question = load("solitaire")._pose(None, None, Variant())
    assert isinstance(question, RuleQuestion)
    empty, piece = map(question.rules.symbols.index, ".o")
    planner = Planner(Options(max_moves=_SOLITAIRE_MOVES), run)
    if len(cells) <= thresholds.FEW_CASES * 2 * contest.PIECES:
        positions = (cells[first : first + contest.PIECES] for first in range(0, len(cells), contest.PIECES))
        states = [tuple(piece if site in held else empty for site in range(sites)) for held in positions]
        pairs = zip(states[::2], states[1::2], strict=True)
        verdicts = [_is_near(question, start, goal, planner) for start, goal in pairs]
    else:
        verdicts = _are_near(question, cells, empty, piece, planner)
    return [b"".join(b"YES\n" if verdict else b"NO\n" for verdict in verdicts)]


def _is_near(question: RuleQuestion, start: State, goal: State, planner: Planner) -> bool:
    outcome = planner.solve(replace(question, start=start, goal=Goal((goal,))))
    return not isinstance(settled(outcome), NoSolution)


def _are_near(question: RuleQuestion, cells: bytes, empty: int, piece: int, planner: Planner) -> list[bool]:
    import numpy as np

    from .._encoding.program import program_of
    from .._native.pairs import UNDECIDED
    from .._search.pairs import solve_pairs

    # Each site has a field of its own, so a board is the bare one with each piece's bits put in.
    assert isinstance(question.rules, Rules)
    program, sites = program_of(relaxation_of(question.rules)), len(question.rules.domains)
    bare = program.packing.pack([(empty,) * sites])
    one_piece = program.packing.pack_array(np.where(np.eye(sites, dtype=bool), piece, empty)) ^ bare
    ends = bare
    for held in np.frombuffer(cells, np.uint8).reshape(-1, contest.PIECES).T:
        ends = ends ^ one_piece.take(held, axis=0)

    kinds = planner.bulk.pair_heuristics(len(ends) // 2)
    lengths = solve_pairs(program, ends, kinds, _SOLITAIRE_MOVES, planner.run, with_paths=False).lengths
    verdicts: list[bool] = (lengths >= 0).tolist()
    for case in (lengths == UNDECIDED).nonzero()[0]:
        start, goal = program.packing.unpack(ends[2 * case : 2 * case + 2])
        verdicts[case] = _is_near(question, start, goal, planner)
    return verdicts


def alices_cube(data: bytes, run: Run) -> Iterable[bytes]:
    import numpy as np

    cases = contest.read_lamps(data)
    table = build_table(load("alices-cube"), None, None, Variant(), _LAMP_MOVES, run)
    distances = np.full(1 << contest.LAMPS, -1, np.int8)
    for position, distance in table.items():
        distances[int("".join(position), 2)] = distance or 0
    return contest.write_lamp_answers(distances.take(cases))
