"""A sample that no table can give, as a task for the generator. The level's walls and marks stay."""

from __future__ import annotations

from collections import Counter
from functools import partial

from .._analysis.rearrangements import Rearrangements
from .._model.design import Brief, Span, Template
from .._model.guards import State
from .._model.levels import Opened
from .._model.rule_question import RuleQuestion
from .._runtime.run import Run
from .._search.variations import Playing, Rearranging
from .context import analysis_of
from .generator import Generator, open_graders


def generator_for(
    question: RuleQuestion, opened: Opened, brief: Brief, seed: int, run: Run, is_from_start: bool
) -> Generator | None:
    """Among what the start reaches, or else with its pieces anywhere. None if nothing shows the pieces."""
    game, ground = opened.game, opened.game.ground
    if (like := question.start or question.goal_state) is None:
        return None
    first, board = _written(question, like), opened.spelling.board
    if is_from_start:
        everywhere = Template(ground, game.wall, board, first, tuple(range(game.sites)), {})
        variations = Playing(everywhere, partial(_successors, question, opened))
        return Generator(open_graders(game, (), everywhere, brief, run), variations, brief, seed, run, bytes)

    rearrangements, symbols = Rearrangements(analysis_of(question.rules), like), bytearray(first)
    parts = [part for part in rearrangements.parts if any(like[site] != ground.floor for site in part)]
    open_sites = tuple(sorted(site for part in parts for site in part))
    pieces = Counter(like[site] for site in open_sites if like[site] != ground.floor)
    for site in open_sites:
        symbols[site] = (
            game.wall if ground.floor is None else ground.spellings[ground.mark_of[first[site]]][ground.floor]
        )
    amounts = {piece: Span(count, count) for piece, count in pieces.items()}
    template = Template(ground, game.wall, board, bytes(symbols), open_sites, amounts)

    def identity(level: bytes) -> bytes | None:
        return level if _state(opened, level) in rearrangements else None

    return Generator(
        open_graders(game, (), template, brief, run), Rearranging(template), brief, seed, run, identity
    )


def _written(question: RuleQuestion, state: State) -> bytes:
    return bytes(map(question.spelling.alphabet.numbers.__getitem__, question.spelling.names(state)))


def _state(opened: Opened, level: bytes) -> State:
    return tuple(map(opened.game.ground.piece_of.__getitem__, level))


def _successors(question: RuleQuestion, opened: Opened, level: bytes) -> list[bytes]:
    return [_written(question, step.state) for step in question.steps(_state(opened, level))]
