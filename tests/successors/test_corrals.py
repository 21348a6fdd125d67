"""Corrals keep a cheapest way from every state, on seeded pushing games and on levels made to have them."""

import os
from collections import Counter

import numpy as np
import pytest
from oracles.random_games import as_toml, random_crowded_game

import fewest
from fewest._analysis.narrowing import is_within
from fewest._frontends.puzzle import Variant
from fewest._planner.context import task_of
from fewest._planner.few_pieces import FewPiecesView
from fewest._runtime.run import Run

SEEDS = range(int(os.environ.get("FEWEST_TEST_SEEDS", 12)))


def space_of(question):
    return FewPiecesView(task_of(question), Run.within(), takes_any=True).space


def moves_by_parent(space, batches):
    found = {}
    for moves in batches:
        costs = (moves.costs // space.cost_unit).tolist()
        for parent, after, cost in zip(
            moves.parents.tolist(), space.unpack(moves.states), costs, strict=True
        ):
            found.setdefault(parent, set()).add((after, cost))
    return found


def test_a_cheapest_way_is_kept_from_every_state():
    seen = Counter()
    for game in (random_crowded_game(seed) for seed in SEEDS):
        question = fewest.loads(as_toml(game))._pose(None, None, Variant())
        if "corrals" not in (space := space_of(question)).using:
            continue
        to_goal = {question.read(each): cost for each, cost in game.to_goal(lambda cost: cost).items()}
        states = [question.read(each) for each in game.graph if not game.is_goal(each)]
        states = [state for state in states if is_within(state, space.cells.domains)]
        every = moves_by_parent(space, space.forward(space.pack(states)))
        kept = moves_by_parent(space, space.promising(space.pack(states)))
        for parent, moves in every.items():
            state, left = states[parent], kept.get(parent, set())
            if state not in to_goal:
                seen["dead"] += not left
            elif left != moves:
                assert to_goal[state] == min(cost + to_goal.get(after, np.inf) for after, cost in left)
                seen["reordered"] += 1
    assert seen["dead"] and seen["reordered"] > len(SEEDS)


def test_a_frozen_square_has_no_moves():
    board = "########/#------#/#-{}-$-#/#-{}@-#/#------#/#.....-#/########"
    question = fewest.load("sokoban")._pose(board.format("$$", "$-$"), None, Variant(metric="pushes"))
    space = space_of(question)
    frozen = space.pack([question.read(board.format("$$", "$$-"))])
    counts = [sum(len(moves.states) for moves in way(frozen)) for way in (space.forward, space.promising)]
    assert counts[0] > counts[1] == 0


@pytest.mark.parametrize(
    ("level", "every", "kept"),
    [
        ("#########/#.-#----#/#--$-@$-#/#--#---.#/#########", 4, 1),  # the room must be opened some time
        ("#########/#--#----#/#--*-@$-#/#--#---.#/#########", 4, 4),  # this one need not be
    ],
)
def test_sokoban(level, every, kept):
    question = fewest.load("sokoban")._pose(level, None, Variant(metric="pushes"))
    space = space_of(question)
    start = space.pack([question.start])
    counts = [sum(len(moves.states) for moves in way(start)) for way in (space.forward, space.promising)]
    assert counts == [every, kept]
