"""An error in a user's function reaches the user as it is, whichever call of the function raises it."""

from itertools import count

import pytest

import fewest
from fewest import any_of

SIZE, GOAL = 9, 5
RING = {
    "neighbors": lambda n: [(n + 1) % SIZE, (n + 2) % SIZE],
    "predecessors": lambda n: [(n - 1) % SIZE, (n - 2) % SIZE],
    "key": lambda n: n,
    "lower_bound": lambda n: int(n != GOAL),
    "goal": lambda n: n == GOAL,
    "avoid": lambda n: n == 7,
}
CALLS = {
    "solve": lambda p, **ask: fewest.solve(p, 0, **ask),
    "starts": lambda p, **ask: fewest.solve(p, any_of([0, 1]), **ask),
    "count": lambda p, **ask: fewest.solve(p, 0, count=True, **ask),
    "bidirectional": lambda p, **ask: fewest.solve(p, 0, method="bidirectional", **ask),
    "from the goal": lambda p, **ask: fewest.solve(p, 0, method="table", **ask),
    "heuristic": lambda p, **ask: fewest.solve(p, 0, method="heuristic", **ask),
    "solve_many": lambda p, **ask: fewest.solve_many(p, [0, 1], method="table", **ask),
    "solve_pairs": lambda p, **ask: fewest.solve_pairs(p, [(0, 4), (1, 6)], **ask),
    "solutions": lambda p, **ask: list(fewest.solutions(p, 0, **ask)),
    "slack": lambda p, **ask: list(fewest.solutions(p, 2, slack=1, **ask)),
    "solution_graph": lambda p, **ask: fewest.solution_graph(p, 0, **ask),
    "distances": lambda p, **ask: fewest.distances(p, 0, **ask)[3],
    "explore": lambda p, **ask: fewest.explore(p, 0, dead_ends=True, **ask),
    "sample": lambda p, **ask: fewest.sample(p, 0, distance=1, **ask),
    "table": lambda p, **ask: fewest.table(p, **ask).distance(3),
    "look-ups": lambda p, **ask: fewest.table(p, start=0, **ask).distances([1, 2]),
    "by table": lambda p, **ask: fewest.solve(p, 0, table=fewest.table(p, **ask), **ask),
    "check": lambda p, **ask: fewest.check(p, 0, "1 3 5", **ask),
    "neighbors": lambda p, **ask: p.neighbors(0),
}


class Saboteur:
    """Wraps functions so that one call among all of theirs raises, and notes the states of all."""

    def __init__(self, error, fatal_call):
        self.error, self.fatal_call, self.states = error, fatal_call, []

    def wrapped(self, function):
        def call(state):
            self.states.append(state)
            if len(self.states) == self.fatal_call:
                raise self.error
            return function(state)

        return call


@pytest.mark.parametrize("kind", [StopIteration, TypeError])
@pytest.mark.parametrize(
    "roles", ["goal", "goal key", "predecessors avoid", "predecessors key", "goal lower_bound key avoid"]
)
@pytest.mark.parametrize("call", CALLS)
def test_every_call_of_every_function_may_raise(call, roles, kind):
    for fatal_call in count(1):
        saboteur = Saboteur(kind("mine"), fatal_call)
        given = {role: saboteur.wrapped(RING[role]) for role in ["neighbors", *roles.split()]}
        avoid = given.pop("avoid", [7] if "key" in given else [])
        puzzle = fewest.from_function(**{"start": 0, "goal": GOAL, **given})
        try:
            CALLS[call](puzzle, avoid=avoid)
        except Exception as error:
            is_in_an_iterator = call in ("solutions", "slack") and isinstance(error, RuntimeError)
            assert (error.__cause__ if is_in_an_iterator else error) is saboteur.error
            assert saboteur.error.__context__ is None and len(saboteur.states) == fatal_call
        else:
            assert 0 < len(saboteur.states) < fatal_call and set(saboteur.states) <= set(range(SIZE))
            return


def test_a_runtime_error_from_the_users_own_generator_stays():
    def moves(n):
        yield next(iter([]))

    with pytest.raises(RuntimeError, match="generator raised StopIteration"):
        fewest.solve(fewest.from_function(moves), 0, 3)


def test_a_bound_that_cannot_be_called_is_not_blamed_on_the_moves():
    seen = []
    puzzle = fewest.from_function(seen.append, lower_bound=lambda state, goal: 0)
    with pytest.raises(TypeError, match="'goal'"):
        fewest.solve(puzzle, (0, 0), (3, 0))
    assert seen == []


@pytest.mark.parametrize("weighted", [False, True])
def test_a_state_whose_own_hash_fails_is_named(weighted):
    class Boxed:
        def __hash__(self):
            return hash([])

    puzzle = fewest.from_function(lambda _: [fewest.Step(Boxed())], weighted=weighted)
    with pytest.raises(fewest.FewestError, match="must be hashable"):
        fewest.solve(puzzle, 0, 3)


def test_stop_iteration_from_show(tmp_path):
    puzzle = fewest.from_function(RING["neighbors"], start=0, goal=GOAL, show=lambda _: next(iter([])))
    for picture in puzzle._repr_svg_, fewest.solve(puzzle)._repr_svg_:
        with pytest.raises(StopIteration):
            picture()
    with pytest.raises(StopIteration):
        fewest.solve(puzzle, html=tmp_path / "page.html")


def test_the_command_names_the_line_of_a_stop_iteration(cli, tmp_path):
    (tmp_path / "own.py").write_text("def step(n):\n    return [next(iter([]))]\n")
    failed = cli("solve", f"{tmp_path / 'own.py'}:step", "0", "--goal", "3")
    assert failed.code == 2 and "own.py, line 2: StopIteration" in failed.err
