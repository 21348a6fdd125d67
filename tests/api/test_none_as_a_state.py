"""None is a state like any other: renaming a node to None changes no answer."""

import pickle
import random

import pytest

import fewest
from fewest import any_of

NODES = 6


def is_99(state):
    return state == 99


CALLS = [
    *(
        lambda p, a, b, c, method=method, count=count: fewest.solve(p, a, b, method=method, count=count).path
        for method in ("auto", "table", "heuristic")
        for count in (False, True)
    ),
    lambda p, a, b, c: fewest.solve(p, any_of([a, c]), any_of([b, is_99])).path,
    lambda p, a, b, c: fewest.solve(p, a, any_of([b, c])).path,
    lambda p, a, b, c: fewest.solve(p, a, b, avoid=[c]).path,
    lambda p, a, b, c: [each.path for each in fewest.solve_many(p, [a, c], b)],
    lambda p, a, b, c: [each.path for each in fewest.solve_pairs(p, [(a, b), (b, c)])],
    lambda p, a, b, c: [each.path for each in fewest.solutions(p, a, b, slack=1)],
    lambda p, a, b, c: list(fewest.solution_graph(p, a, b)),
    lambda p, a, b, c: list(fewest.distances(p, a).items()),
    lambda p, a, b, c: fewest.explore(p, a, goal=b, dead_ends=True).layers,
    lambda p, a, b, c: fewest.explore(p, goal=b).layers,
    lambda p, a, b, c: fewest.table(p, b, start=a).distances([a, b, c]).tolist(),
    lambda p, a, b, c: fewest.solve(p, a, b, table=fewest.table(p, b, start=a)).path,
    lambda p, a, b, c: fewest.sample(p, a, goal=b, distance=0),
    lambda p, a, b, c: fewest.check(p, a, fewest.solve(p, a, b).moves, goal=b).path,
    lambda p, a, b, c: fewest.solve(p, goal=b, scramble=[p.neighbors(b)[0].name]).path,
]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("two_sided", [False, True])
def test_every_call(seed, two_sided):
    chance = random.Random(seed)
    edges = {(n, (n + 1) % NODES) for n in range(NODES)} | {(chance.randrange(3), 3 + n) for n in range(3)}
    rows = [[b for edge in sorted(edges) for a, b in (edge, edge[::-1]) if a == n] for n in range(NODES)]
    ends = chance.sample(range(NODES), 3)

    def answers(name, node):
        names = [name if n == node else n for n in range(NODES)]
        graph = {names[n]: [names[other] for other in row] for n, row in enumerate(rows)}
        puzzle = fewest.from_function(graph.__getitem__, reversible=two_sided)
        return [repr(call(puzzle, *(names[end] for end in ends))) for call in CALLS]

    for node in range(NODES):
        assert answers(None, node) == [each.replace("'x'", "None") for each in answers("x", node)]


def test_the_first_way_back_may_lead_to_none():
    graph = {"s": ["a", "b", "c", "d"], "a": ["s", "m"], "m": ["a", None, "y"], "g": ["y", None]}
    graph |= {None: ["m", "g"], "y": ["m", "g"], "b": ["s"], "c": ["s"], "d": ["s"]}
    puzzle = fewest.from_function(graph.get, reversible=True)
    assert fewest.solve(puzzle, "s", "g").path == ["s", "a", "m", None, "g"]


def test_no_start_is_not_the_start_none():
    seen = []
    puzzle = fewest.from_function(seen.append, key=seen.append, start=None)
    for call in fewest.solve, fewest.solutions, fewest.check:
        with pytest.raises(fewest.FewestError, match="no start of its own"):
            call(puzzle, goal=5)
    with pytest.raises(fewest.FewestError, match="no goal of its own"):
        fewest.solve(puzzle, 5)
    assert seen == []


def test_none_still_means_the_puzzles_own():
    puzzle = fewest.from_function({0: [None], None: [1], 1: [2]}, start=0, goal=2)
    assert fewest.solve(puzzle, None, None).path == [0, None, 1, 2]
    assert fewest.solve(puzzle, any_of([None])).path == [None, 1, 2]
    assert fewest.solve(puzzle, None, any_of([None])).path == [0, None]
    assert fewest.explore(puzzle, any_of([None])).states == 3
    assert [step.state for step in puzzle.neighbors(None)] == [1]
    assert fewest.solve(fewest.load("hanoi:3"), None, None).length == 7
    assert fewest.solve(fewest.from_function({0: [1], 1: [0]}), None, 0, scramble="1").path == [1, 0]


def test_none_as_the_puzzles_own_in_pictures_and_pickles(tmp_path):
    puzzle = fewest.from_function({0: [None], None: [0]}, reversible=True, goal=any_of([None]))
    assert "None" in puzzle._repr_svg_() and "None" in fewest.solve(puzzle, None)._repr_svg_()
    assert fewest.solve(puzzle, 0, html=tmp_path / "page.html").moves == ["None"]
    table = pickle.loads(pickle.dumps(fewest.table(puzzle)))
    assert (table.distance(None), fewest.solve(puzzle, 0, table=table).length) == (0, 1)


def test_on_the_command_line(cli, tmp_path):
    file = tmp_path / "own.py"
    file.write_text(
        "import fewest\np = fewest.from_function({0: [None], None: [1], 1: [2]}, start=0, goal=2)"
    )
    solve = "solve", f"{file}:p", "--json"
    assert cli(*solve, "None").object["path"] == ["None", "1", "2"]
    assert cli(*solve, "--goal", "2", "--goal", "None").object["path"] == ["0", "None"]
    assert cli(*solve, "--avoid", "None").object["status"] == "unreachable"
    assert [each["length"] for each in cli(*solve, "--batch", "-", stdin="0 -> None\nNone\n").objects] == [
        1,
        2,
    ]
    assert "start: None" in cli("show", f"{file}:p", "None").out


@pytest.mark.parametrize("compiled", [False, True])
def test_the_states_among_mixed_goals_go_by_their_key(compiled):
    puzzle = fewest.from_function(lambda n: [n + 1], key=lambda n: n % 10, compiled=compiled)
    assert fewest.solve(puzzle, 0, any_of([13, lambda n: n == 8])).length == 3
    assert fewest.solve(puzzle, 0, any_of([lambda n: n == 2, 13, lambda n: n == 8])).length == 2
