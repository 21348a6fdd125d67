"""`max_cost` against the same question with no limit, and against NetworkX and the oracles."""

import math
from decimal import Decimal
from fractions import Fraction
from itertools import islice

import networkx as nx
import pytest
from oracles.random_games import as_toml, random_game, random_piece_game
from oracles.random_graphs import COSTS, Case
from oracles.random_puzzles import random_case

import fewest
from fewest import Step

METHODS = ["auto", "bidirectional", "table", "heuristic"]
LEVEL = "####### / #--.--# / #-$#$-# / #.-@--# / #######"


def assert_limits_hold(puzzle, *ends, cost, **options):
    """Around the true cost, which is None if no goal can be reached. Gives the lower bounds past them."""
    whole, bounds = fewest.solve(puzzle, *ends, **options), []
    assert whole.cost == cost
    near = [2] if cost is None else [cost, cost + 1, cost - 1, math.nextafter(cost, -1), math.floor(cost)]
    for most in dict.fromkeys([0, *(each for each in near if each >= 0)]):
        result = fewest.solve(puzzle, *ends, max_cost=most, **options)
        if cost is not None and cost <= most:
            assert result == whole or (options.get("first") is False and result.cost == cost)
        elif cost is not None or result.status != "unreachable":
            assert (result.status, result.reason) == ("beyond_limit", f"no solution costs {most} or less")
            assert most < result.lower_bound <= (math.inf if cost is None else cost)
            bounds.append((most, result.lower_bound))
    return bounds


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("how", ["one-sided", "two-sided", "bound", "idastar"])
def test_functions(costs, how):
    for seed in range(8):
        case = Case(costs, seed, compiled=False)
        puzzle = case.puzzle(two_sided=how == "two-sided", has_bound=how in ("bound", "idastar"))
        cost, method = min(map(case.cost, case.paths), default=None), METHODS[3 * (how == "idastar")]
        for options in {"count": True}, {}, {"first": False}:
            assert_limits_hold(puzzle, case.start, case.goal, cost=cost, method=method, **options)


@pytest.mark.parametrize("costs", ["unit", "free", "float"])
@pytest.mark.parametrize("method", ["auto", "heuristic"])
def test_compiled_functions(costs, method, caplog):
    case = Case(costs, 1, compiled=True)
    puzzle, totals = case.puzzle(two_sided=True), nx.single_source_dijkstra_path_length(case.graph, 0)
    for goal in case.graph:
        assert_limits_hold(puzzle, 0, goal, cost=totals.get(goal), method=method)
    assert not caplog.text


@pytest.mark.parametrize("odd", [0, Fraction(1, 2), Decimal("0.25"), 3])
@pytest.mark.parametrize("reversible", [False, True])
@pytest.mark.parametrize("method", METHODS)
def test_a_step_may_bring_its_cost_at_any_depth_of_an_endless_line(odd, reversible, method):
    for place in range(4):

        def moves(n, place=place):
            return [Step(other, cost=odd if min(n, other) == place else 1) for other in (n + 1, n - 1)]

        puzzle = fewest.from_function(moves, reversible=reversible)
        assert_limits_hold(puzzle, 0, 4, cost=3 + odd, method=method)
        assert fewest.solve(puzzle, 0, 0.5, max_cost=6.5, method=method).status == "beyond_limit"


@pytest.mark.parametrize("method", ["auto", "table"])
@pytest.mark.parametrize("most", [3, 3.5])
def test_a_move_may_cost_less_than_its_undoing(method, most):
    """Dead ends beside the start keep the forward side from growing."""
    graph = {0: [1, "a", "b"], "a": [0], "b": [0], 1: [0, Step(2, cost=0)], 2: [1, 3], 3: [2, 4], 4: [3]}
    puzzle = fewest.from_function(graph, reversible=True)
    assert fewest.solve(puzzle, 0, 4, max_cost=most, method=method).cost == 3


def test_a_cut_off_table_does_not_vouch_for_the_moves_past_it():
    puzzle = fewest.from_function(
        lambda n: [Step(other, cost=int(min(n, other) != 2)) for other in (n + 1, n - 1)], reversible=True
    )
    table = fewest.table(puzzle, 0, max_moves=2)
    assert fewest.solve(puzzle, 3, 0, table=table, max_cost=2).cost == 2
    assert fewest.solve(puzzle, 3, 0, table=table, max_cost=1).lower_bound == 2


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("most_mapped", [0, 1000])
def test_slack_stops_at_the_limit(costs, most_mapped, thresholds):
    thresholds(MOST_MAPPED=most_mapped)
    for seed in range(8):
        case = Case(costs, seed, compiled=False)
        puzzle, ends = case.puzzle(two_sided=True, has_bound=seed % 2), (case.start, case.goal)
        for most in 1, 3.5:
            found = fewest.solutions(puzzle, *ends, slack=math.inf, max_cost=most)
            expected = sorted((path for path in case.paths if case.cost(path) <= most), key=case.cost)
            assert [each.path for each in found] == expected
            assert bool(fewest.solution_graph(puzzle, *ends, max_cost=most)) == bool(expected)


@pytest.mark.parametrize("costs", [False, True])
@pytest.mark.parametrize(("setting", "method"), [("plain", "auto"), *(("tuned", each) for each in METHODS)])
def test_rules(costs, setting, method, request):
    request.getfixturevalue(setting)
    for case in (random_case(seed, costs) for seed in range(1, 7)):
        if (cost := case.distances.get(case.start)) is not None:
            bounds = assert_limits_hold(case.puzzle, cost=cost, method=method)
            assert all(bound == math.floor(most) + 1 for most, bound in bounds)


@pytest.mark.parametrize("setting", ["plain", "tuned"])
def test_games_with_free_moves(setting, request):
    request.getfixturevalue(setting)
    for game in (make(seed, True) for make in (random_game, random_piece_game) for seed in range(2)):
        cost = sum(step[1] for step in game.first_solution()) if game.start in game.weights else None
        assert_limits_hold(fewest.loads(as_toml(game)), cost=cost)
    for first in True, False:
        assert_limits_hold(fewest.load("sokoban"), LEVEL, cost=4, metric="pushes", first=first)


@pytest.mark.parametrize("most", [2.5, 3, 4, 1e30])
def test_batches_and_tables_give_what_single_searches_give(most, thresholds):
    puzzle = fewest.load("pancake:5")
    starts = list(fewest.distances(puzzle, "1 2 3 4 5"))[::3]
    expected = [fewest.solve(puzzle, start, max_cost=most) for start in starts]
    assert [each.cost for each in expected if each] == [
        cost for cost in map(fewest.table(puzzle).distance, starts) if cost <= most
    ]
    for options in {}, {"method": "bidirectional"}, {"table": fewest.table(puzzle, max_moves=3)}:
        assert fewest.solve_many(puzzle, starts, max_cost=most, **options) == expected
    assert fewest.solve_pairs(puzzle, [(start, None) for start in starts], max_cost=most) == expected
    thresholds(MOST_MAPPED=0)
    near = [each.cost for each in fewest.solutions(puzzle, starts[1], slack=3)]
    limited = fewest.solutions(puzzle, starts[1], slack=3, max_cost=most)
    assert [each.cost for each in limited] == [cost for cost in near if cost <= most]


def test_the_tighter_limit_gives_the_reason():
    hanoi = fewest.load("hanoi:3")
    assert fewest.solve(hanoi, max_moves=3, max_cost=5).reason == "no solution within 3 moves"
    assert fewest.solve(hanoi, max_moves=5, max_cost=3).reason == "no solution costs 3 or less"
    assert len(list(islice(fewest.solutions(hanoi, max_moves=7, max_cost=math.inf), 2))) == 1


@pytest.mark.parametrize("most", [-1, math.nan, "3"])
def test_a_bad_limit_is_refused(most):
    with pytest.raises(fewest.FewestError, match="max_cost= must be a number that is not negative"):
        fewest.solve(fewest.load("hanoi:3"), max_cost=most)


def test_on_the_command_line(cli, tmp_path, thresholds):
    pushes = "solve", "sokoban", "--metric", "pushes", "--json"
    short = cli(*pushes, LEVEL, "--max-cost", "3.5")
    assert (short.code, short.object["lower_bound"]) == (1, 4)
    pack = LEVEL.replace(" / ", "\n") + "\n\n#####\n#@$.#\n#####\n"
    levels = cli(*pushes, "--levels", "-", "--max-cost", 3, "--html", tmp_path / "a.html", stdin=pack)
    assert [each["status"] for each in levels.objects] == ["beyond_limit", "solved"]
    thresholds(WORTH_PAIR_TABLES=2)
    lines = cli("solve", "pancake:3", "--batch", "-", "--max-cost", 2, stdin="132 -> 123\n123 -> 213\n")
    assert lines.out == "beyond_limit: no solution costs 2 or less\nsolved in 1 move: flip2\n"
    assert "--max-cost must be a number" in cli("solve", "hanoi:3", "--max-cost", "much").err
