"""Random PuzzleScript games, against what its own engine said, and against a search of whole boards."""

import hashlib
import json
import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from oracles.random_turn_games import digest, random_keys, random_pushing_game, random_turn_game

import fewest
from fewest._frontends.puzzle import Variant

RECORDS = os.environ.get("FEWEST_TURN_RECORDS", Path(__file__).parent.parent / "fixtures/turn_games.json")
COUNT = int(os.environ.get("FEWEST_TEST_SEEDS", 40))
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def boards_under(game, keys):
    question = game._pose(None, None, Variant())
    states = [] if question.never_opens else [question.start]
    for key in keys:
        states += [step.state for step in question.steps_named(states[-1], key)]
    for state in states:
        rows = question.notation.picture(state)._rows
        board = [[sorted(filter(None, cell.split("+"))) for cell in row] for row in rows]
        yield hashlib.md5(json.dumps(board, separators=(",", ":")).encode()).hexdigest()


def test_boards_and_first_solutions_are_the_engines():
    seen = Counter()
    for seed, record in enumerate(json.loads(Path(RECORDS).read_text())):
        if record == "no game":
            with pytest.raises(fewest.FewestError, match=r"^line \d+: "):
                fewest.loads(random_turn_game(seed))
        if isinstance(record, str):
            continue
        game, (keys, boards, status, moves) = fewest.loads(random_turn_game(seed)), record
        assert digest(boards_under(game, random_keys(keys))) == boards, seed
        if status != "ran_out":
            result = fewest.solve(game)
            assert ("".join(move[0] for move in result.moves) if result else None) == moves, seed
        seen[status] += 1
    assert seen["solved"] > 30 and seen["unsolvable"] > 30


def by_whole_boards(game, most=400):
    """The first shortest solution, or None; False if there are too many boards."""
    question = game._pose(None, None, Variant())
    queue, seen = [(question.start, [])] * (not question.never_opens), {(question.start.cells, False)}
    for state, moves in queue:
        if state.is_won:
            return moves
        if len(seen) > most:
            return False
        for key in ("up", "down", "left", "right", "action"):
            for step in question.steps_named(state, key):
                if (step.state.cells, step.state.is_won) not in seen:
                    seen.add((step.state.cells, step.state.is_won))
                    queue.append((step.state, [*moves, key]))
    return None


def test_a_pushing_game_is_solved_as_plain_rules():
    methods = Counter()
    for seed in range(COUNT):
        game = fewest.loads(random_pushing_game(seed))
        result, expected = fewest.solve(game, count=True), by_whole_boards(game)
        assert expected is False or (result.moves if result else None) == expected, seed
        assert not result or fewest.check(game, moves=result.moves)
        methods["turns" in result.stats.using] += 1
        if result:
            game._pose = lambda *asked, pose=game._pose: replace(pose(*asked), twin_of=lambda _: None)
            assert (blind := fewest.solve(game, count=True)) == result and "turns" in blind.stats.using
    assert methods[False] > 0.7 * COUNT
