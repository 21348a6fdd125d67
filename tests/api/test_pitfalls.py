"""Inputs that other solvers got wrong. The rest are beside their features."""

import numpy as np
import pytest

import fewest

METHODS = ["auto", "bidirectional", "table", "heuristic"]
SOLVED = "".join(face * 9 for face in "URFDLB")


def facelets(**changes):
    return "".join(changes.get(f"at{index}", colour) for index, colour in enumerate(SOLVED))


def test_sides_do_not_stop_mid_layer():
    words = ["abo", "hco", "hbw", "ado", "abq", "hcd", "hcj", "hww", "qbq", "qby", "qbz", "qbx", "qbw", "hbo"]

    def ladder(word):
        return [other for other in words if sum(a != b for a, b in zip(word, other, strict=True)) == 1]

    assert fewest.solve(fewest.from_function(ladder, reversible=True), "hbo", "qbx").length == 3


@pytest.mark.parametrize("method", METHODS)
def test_start_equals_goal(method):
    result = fewest.solve(fewest.load("cube:3"), SOLVED, method=method, count=True)
    assert (result.length, result.solutions, list(map(str, result.path))) == (0, 1, [SOLVED])


@pytest.mark.parametrize(
    ("name", "start", "words"),
    [
        ("tiles:4x4", "1 2 3 7 / 12 8 15 4 / 13 10 11 5 / 9 6 14 0", "parity"),
        ("tiles:5x5", [2, 1, *range(3, 25), 0], "parity"),
        ("cube:3", facelets(at8="F", at9="U", at20="R"), "twists"),
        ("cube:3", facelets(at7="F", at19="U"), "twists"),
        ("cube:3", facelets(at10="F", at19="R"), "parity"),
        ("lights-out:5x5", "1" + "0" * 24, "twists"),
        ("alices-cube", "1" * 7 + "0" * 9, "count"),
    ],
)
def test_unsolvable_positions_get_a_proof(name, start, words):
    result = fewest.solve(fewest.load(name), start, max_moves=2)
    assert result.status == "unreachable" and words in result.reason


def test_a_disconnected_board():
    puzzle = fewest.loads(
        'goal = "1 2 3 4"\n[board]\nsites = 4\nedges = [[3, 4]]\n[moves]\nswap = "$a $b -> $b $a"'
    )
    assert fewest.solve(puzzle, "2 1 3 4").status == "unreachable"


def test_one_answer_whatever_the_threads_or_method(patterns):
    cube, options = fewest.load("cube:3"), {"moves": "R2,U2,D2,L2", "scramble": "R2 U2 R2 U2 D2 R2 U2 L2"}
    answers = {
        tuple(fewest.solve(cube, method=m, threads=n, **options).moves) for m in METHODS for n in (1, 2, 5)
    }
    assert len(answers) == 1 and 0 < len(answers.pop()) <= 8


def test_an_open_twist_absorbs_a_twisted_corner():
    goal = facelets(at8="F", at9="U", at20="R", at6="?", at18="?", at38="?")
    result = fewest.solve(fewest.load("cube:3"), SOLVED, goal, max_moves=3)
    assert result.status == "beyond_limit"
    corners = "UU?FURRR?RFFDDDDL?LLBBBB"
    assert fewest.solve(fewest.load("cube:2"), "UUUURRRRFFFFDDDDLLLLBBBB", corners)


@pytest.mark.parametrize("setting", ["tuned", "patterns"])
def test_the_blank_is_not_counted_in_the_bound(setting, request):
    request.getfixturevalue(setting)
    result = fewest.solve(fewest.load("tiles:3x3"), "102/345/678", "012/345/678", method="heuristic")
    assert result.length == result.stats.start_bound == 1
    assert result.stats.using == ("travel" if setting == "tuned" else "patterns",)


def test_depths_past_a_byte(ranked):
    hanoi = fewest.load("hanoi:9")
    table = fewest.table(hanoi)
    assert fewest.solve(hanoi).length == table.distance("1" * 9) == 511 and table.stats.using == ("bitmap",)


def test_a_layer_past_2_to_the_31():
    from fewest._native.sweep import Layer
    from fewest._runtime.run import Run
    from fewest._stores.layers.bitmap import Sweep
    from fewest._stores.layers.row_graph import RowGraph

    # Every row leads, unshuffled, to row 0, whose columns are all seeds.
    width, height = 50_000, 43_000
    rows, zeros = np.arange(height, dtype=np.int32), np.zeros(height, np.int32)
    graph = RowGraph(rows, zeros, zeros, zeros, np.arange(width, dtype=np.uint16)[None])
    sweep = Sweep(graph, height, np.arange(width), Run.within())
    sweep.frontier = Layer(sweep.frontier.bits[:1].copy(), sweep.frontier.counts)
    assert sweep.advance() == width * (height - 1) > 2**31


@pytest.mark.parametrize("method", METHODS)
def test_backward_search_uses_backward_moves(method):
    assert fewest.solve(fewest.load("cube:3"), scramble="U", moves="U1", method=method).moves == ["U"] * 3


def test_wide_states_are_compared_whole(tuned):
    builder = fewest.Builder("long corridor", symbols=".o", grid=(1, 200))
    builder.rule("step", "o . -> . o")
    found = fewest.explore(builder.build(), "oo" + "." * 198)
    assert found.states == 200 * 199 // 2 and "hashed" in found.stats.using


@pytest.mark.parametrize("method", METHODS)
def test_an_open_goal_is_not_written_out(method):
    builder = fewest.Builder("dials", symbols="abc", sites=20)
    builder.rule("turn", "$x -> $x+")
    assert fewest.solve(builder.build(), "a" * 20, "bbbb" + "?" * 16, method=method, timeout=60).length == 4
