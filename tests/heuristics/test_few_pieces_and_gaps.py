"""Piece distances, deadlocks, macro moves, gaps and dives, against oracles on seeded rules."""

import heapq
import math
import os
import random
from collections import Counter
from functools import cache

import pytest
from conftest import EXAMPLES
from oracles.random_games import as_toml, assert_solves, random_crowded_game, random_piece_game
from oracles.tasks import each_heuristic, for_heuristics

import fewest
from fewest._analysis.narrowing import is_within
from fewest._frontends.puzzle import Variant
from fewest._heuristics import kinds
from fewest._heuristics.costed_patterns import costed_patterns
from fewest._heuristics.gaps import gap_heuristic
from fewest._native.heuristics import DEAD_END
from fewest._planner.context import task_of
from fewest._planner.few_pieces import FewPiecesView
from fewest._runtime.run import Run

COUNT = int(os.environ.get("FEWEST_TEST_SEEDS", 20))


@pytest.fixture
def eager(tuned, thresholds, free_tables):
    """Every table at once, one state at a time, and dives wherever a tie is left."""
    thresholds(LARGE=0, LEAST_USEFUL_DISTANCE=0, SMALL_GOALS=0, TABLE_SIZES=(400,))
    thresholds(LEAST_BATCH=1, FEW_TIES=0, TIES_PER_STATE=0)


def checked_piece_bounds(game, puzzle):
    """The kinds that said something. None exceeds a true cost, and the domains keep every live position."""
    question = puzzle._pose(None, None, Variant())
    view, costs = (
        FewPiecesView(task_of(question), Run.within(), takes_any=False),
        game.to_goal(lambda cost: cost),
    )
    space = view.space
    states = {position: question.read(position) for position in game.graph}
    kept = [position for position, state in states.items() if is_within(state, space.cells.domains)]
    assert costs.keys() <= set(kept)
    found = {"dead sites"} if len(kept) < len(states) else set()
    said = {}
    for kind in [*kinds.WITHOUT_TABLES, *kinds.WITH_TABLES]:
        for heuristic in each_heuristic(kind, view.heuristic_task):
            estimates = said[heuristic.name] = heuristic.estimates(space.pack(map(states.get, kept)))
            assert (estimates <= [costs.get(position, DEAD_END) for position in kept]).all()
            found |= {heuristic.name} if estimates.any() else set()
    if (
        "dead_sets" in said
        and ((said["matching"] < said["dead_sets"]) & (said["dead_sets"] < DEAD_END)).any()
    ):
        found.add("conflicts")
    return found


def checked_solutions(game, puzzle, thresholds):
    """All that took part in an answer."""
    used = set()
    for large, share, most_goals in [(math.inf, 0, 0), (0, 0, 0), (0, 1e9, 20_000)]:
        thresholds(LARGE_FOR_FEW_PIECES=large, BESIDE_ASTAR=share, LARGE_GOALS=most_goals)
        counted = assert_solves(game, puzzle)
        first, any_ = fewest.solve(puzzle), fewest.solve(puzzle, first=False)
        assert (first.status, first.moves, first.path) == (counted.status, counted.moves, counted.path)
        used |= {word for each in (first, any_) for word in each.stats.using}
    return used


@pytest.mark.parametrize("has_costs", [False, True])
def test_pushing_and_sliding(has_costs, eager, thresholds, own_pattern_cache):
    used = Counter()
    for seed in range(COUNT):
        game = random_piece_game(seed, has_costs)
        puzzle = fewest.loads(as_toml(game))
        used.update(checked_piece_bounds(game, puzzle) | checked_solutions(game, puzzle, thresholds))
    wanted = ["matching", "dead_sets", "dead sites", "walks", "dives", "conflicts"]
    assert [word for word in wanted + ["regions", "symmetry"] * has_costs if not used[word]] == []


@cache
def reversing_case(seed):
    """A puzzle, its start, each move's cost and effect, and every position's cost to the goal."""
    rng = random.Random(seed)
    is_burnt, has_costs = seed % 4 == 0, seed % 3 == 0
    size = 4 if is_burnt else 6
    goal = tuple(sorted(rng.choices(range(1, size + 1), k=size)) if seed % 5 == 1 else range(1, size + 1))
    spans = {
        "top": [range(length) for length in range(2 - is_burnt, size + 1)],
        "bottom": [range(first, size) for first in range(size - 1)],
        "any": [range(first, stop) for first in range(size) for stop in range(first + 2, size + 1)],
        "ring": [[(first + n) % size for n in range(4)] for first in range(size)],
    }["top" if is_burnt else rng.choice(["top", "bottom", "any", "ring"])]
    moves = [
        (f"m{number}", rng.randint(1, 4) if has_costs else 1, list(span)) for number, span in enumerate(spans)
    ]

    builder = fewest.Builder(
        "reversals", symbols=sorted({*goal, *(-n for n in goal)} if is_burnt else set(goal)), sites=size
    )
    for name, cost, span in moves:
        turned = {str(side * n): str(-side * n) for side in (1, -1) for n in goal}
        change = {site + 1: turned for site in span if is_burnt}
        builder.move(
            name, take={a + 1: b + 1 for a, b in zip(span, span[::-1], strict=True)}, change=change, cost=cost
        )

    def after(position, span):
        source = dict(zip(span, span[::-1], strict=True))
        return tuple(
            -position[source[s]] if is_burnt and s in source else position[source.get(s, s)]
            for s in range(size)
        )

    costs, queue = {}, [(0, goal)]
    while queue:  # every move undoes itself
        total, position = heapq.heappop(queue)
        if position not in costs:
            costs[position] = total
            for _, cost, span in moves:
                heapq.heappush(queue, (total + cost, after(position, span)))

    def solutions(position):
        onward = {}
        for name, cost, span in moves:
            if costs[following := after(position, span)] == costs[position] - cost:
                onward.setdefault(following, name)
        return [[name, *rest] for following, name in onward.items() for rest in solutions(following)] or [[]]

    start = max(rng.sample(sorted(costs), min(5, len(costs))), key=costs.get)
    return builder.build(start=start, goal=goal), costs, solutions(start)


def test_reversing(eager, thresholds, own_pattern_cache):
    used = Counter()
    thresholds(MANY_GAPS=2)
    for seed in range(COUNT):
        puzzle, costs, solutions = reversing_case(seed)
        task = task_of(puzzle._pose(None, None, Variant()))
        states = task.packed_space().pack(task.question.read(position) for position in costs)
        for kind in gap_heuristic, costed_patterns:
            for heuristic in each_heuristic(kind, for_heuristics(task)):
                assert (heuristic.estimates(states) <= list(costs.values())).all()
                used[heuristic.name] += bool(heuristic.estimates(states).any())
        for method in ("auto", "bidirectional", "heuristic"):
            result = fewest.solve(puzzle, count=True, method=method)
            assert (result.moves, result.solutions) == (solutions[0], len(solutions))
            assert fewest.solve(puzzle, method=method).moves == solutions[0]
            assert fewest.solve(puzzle, method=method, first=False).moves in solutions
            used.update((result.stats.method, word) for word in result.stats.using)
    assert min(used["bonds"], used["costed_patterns"], used["idastar", "bonds"], used["astar", "bonds"]) >= 2


def test_thirty_pancakes_need_only_their_gaps():
    stack = random.Random(1).sample(range(1, 31), 30)
    gaps = sum(abs(a - b) > 1 for a, b in zip(stack, [*stack[1:], 31], strict=True))
    result = fewest.solve(fewest.load("pancake:30"), stack)
    assert (result.stats.using, result.stats.start_bound) == (("bonds",), gaps)
    assert result.length - gaps in (0, 1, 2)
    assert fewest.check(fewest.load("pancake:30"), stack, result.moves)


def test_dear_moves_do_not_pass_for_many_gaps(thresholds, free_tables):
    thresholds(TABLE_SIZES=(2000,), CLASS_SIZES=())
    builder = fewest.Builder("dear flips", symbols=range(1, 9), sites=8)
    for size in range(2, 9):
        builder.move(f"flip{size}", take={site: size + 1 - site for site in range(1, size + 1)}, cost=20)
    found = fewest.solve(builder.build(), "2 4 6 8 1 3 5 7", range(1, 9), method="heuristic")
    assert found.cost == 160 and "patterns" in found.stats.using


def test_top_spin():
    assert fewest.solve(fewest.load("topspin:8"), "4 3 2 1 5 6 7 8").moves == ["spin1"]
    assert fewest.explore(fewest.load("topspin:6,k=2")).states == math.factorial(6)
    assert fewest.solve(fewest.load("topspin:9"), "2 1 3 4 5 6 7 8 9").status == "unreachable"
    with pytest.raises(fewest.FewestError, match="from 2 to"):
        fewest.load("topspin:3")


def test_counted_walks_under_symmetry(tuned, thresholds):
    thresholds(LARGE_FOR_FEW_PIECES=0, BESIDE_ASTAR=0)
    puzzle, level = fewest.load("sokoban"), "#######/#.---.#/#-$---#/#-@-$-#/#-----#/#######"
    result = fewest.solve(puzzle, level, count=True)
    assert {"walks", "symmetry"} <= set(result.stats.using)
    assert result and result == fewest.solve(puzzle, level, count=True, method="bidirectional")


def test_an_open_room(thresholds):
    thresholds(BESIDE_ASTAR=0)
    rows = ["-----------", "@$-------.-", "--------$--", "--.--------", "---$--.----", "-" * 11, "-" * 11]
    level = "/".join([*rows, "--$--------", "-.-----$---", "--------.--", "-" * 11])
    result = fewest.solve(fewest.load("sokoban"), level)
    assert result.length == 28 and "walks" in result.stats.using and result.stats.expanded < 500_000


def test_crowded_pushing(eager):
    used = Counter()
    for game in map(random_crowded_game, range(COUNT // 5)):
        used.update(checked_piece_bounds(game, puzzle := fewest.loads(as_toml(game))))
        assert_solves(game, puzzle)
    assert used["conflicts"] > COUNT / 30


def test_targets_are_filled_from_the_far_end_of_a_dead_end():
    level = "#########/#...----#/####-$$-#/####-$@-#/####----#/#########"
    question = fewest.load("sokoban")._pose(level, None, Variant(metric="pushes"))
    view = FewPiecesView(task_of(question), run := Run.within(), takes_any=True)
    rows = ["#...$$$@#", "#..*-$$@#", "#*..-$$@#", "#*.*--$@#", "#**.--$@#", "#***---@#"]
    states = [question.read(f"#########/{row}/{'####----#/' * 3}#########") for row in rows]
    assert view.fill_ranks(run)(view.space.pack(states)).tolist() == [3, 3, 2, 2, 1, 0]


def test_show_lists_the_bounds(cli):
    assert cli("show", "pancake:6", "3 5 1 6 2 4", "--json").object["bounds"]["bonds"] == 6
    rook_moves = {"matching": 5}
    assert cli("show", EXAMPLES / "ricochet.toml", "--json").object["bounds"] == rook_moves
    assert "bound: matching, 2 at the start" in cli("show", "sokoban", "#@$-.#").out
    frozen = "#@$-$-..#"  # the far box can never be reached
    assert "bound: dead_sets, which finds the start dead" in cli("show", "sokoban", frozen).out
