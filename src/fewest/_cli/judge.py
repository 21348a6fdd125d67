"""fewest judge"""

from __future__ import annotations

import sys
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace

import click

from .._api.loading import load
from .._formats import contest
from .._model.errors import located
from .._model.goal import Goal
from .._model.puzzle import Variant
from .._model.rule_puzzle import RuleQuestion
from .._search.budget import Budget
from .._search.options import Options
from .._search.outcome import Solutions
from .._search.solver import Solver
from . import shared

_SOLITAIRE_MOVES, _LAMP_MOVES = 8, 3
_FEW_CASES = 3


@click.command("judge")
@click.argument("problem", type=click.Choice(["solitaire", "alices-cube"]))
@shared.budget_options
def command(problem: str, threads: int | None, memory: str | None, timeout: float | None) -> None:
    """Answer a contest problem in its own format, on standard input and output."""
    budget, data = Budget(threads, memory, timeout), sys.stdin.buffer.read()
    with located(file="standard input"), shared.searching():
        output = _solitaire(data, budget) if problem == "solitaire" else _alices_cube(data, budget)
    sys.stdout.buffer.writelines(output)


def _solitaire(data: bytes, budget: Budget) -> Iterable[bytes]:
    cells, sites = contest.read_solitaire(data), contest.SIDE**2
    question = load("solitaire")._pose(None, None, Variant())
    assert isinstance(question, RuleQuestion)
    empty, piece = map(question.rules.symbols.index, ".o")
    solver = Solver(Options(max_moves=_SOLITAIRE_MOVES), budget, ExitStack())
    if len(cells) <= _FEW_CASES * 2 * contest.PIECES:
        positions = (cells[first : first + contest.PIECES] for first in range(0, len(cells), contest.PIECES))
        states = [tuple(piece if site in held else empty for site in range(sites)) for held in positions]
        cases = (
            replace(question, start=a, goal=Goal((b,)))
            for a, b in zip(states[::2], states[1::2], strict=True)
        )
        verdicts = [isinstance(solver.solve(case), Solutions) for case in cases]
    else:
        import numpy as np

        from .._search.batch import within_moves

        held = np.frombuffer(cells, np.uint8).reshape(-1, contest.PIECES)
        boards = np.full((len(held), sites), empty, np.uint8, order="F")
        np.put_along_axis(boards, held, piece, axis=1)
        verdicts = within_moves(question, boards, solver).tolist()
    return [b"".join(b"YES\n" if verdict else b"NO\n" for verdict in verdicts)]


def _alices_cube(data: bytes, budget: Budget) -> Iterable[bytes]:
    import numpy as np

    from .._api.table_building import build_table

    cases = contest.read_lamps(data)
    table = build_table(load("alices-cube"), None, None, Variant(), _LAMP_MOVES, budget)
    distances = np.full(1 << contest.LAMPS, -1, np.int8)
    for position, distance in table.items():
        distances[int("".join(position), 2)] = distance or 0
    return contest.write_lamp_answers(distances.take(cases))
