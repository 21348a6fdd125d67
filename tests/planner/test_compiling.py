"""When functions are compiled, what is refused, and what happens when compiled code gives up."""

import functools
import heapq
import runpy
import subprocess
import sys

import pytest
from conftest import EXAMPLES

import fewest

LOG, CALLS, STRIDE, BLOCKED = [], 0, 2, {5}


def both(function, *ends, **options):
    """The compiled result, which is the plain one."""
    asked = {name: options.pop(name) for name in ("count", "method", "avoid", "max_moves") if name in options}
    plain, compiled = (
        fewest.solve(fewest.from_function(function, compiled=each, **options), *ends, **asked)
        for each in (False, True)
    )
    assert compiled == plain
    return compiled


@pytest.fixture
def eager(thresholds):
    """With "auto", the plain search gets one step before each try, and no more."""
    thresholds(
        FIRST_WAIT=0, WAIT_ONCE_LOADED=0, SEARCH_PER_SET_UP=0, LONGEST_WAIT=0, LLVM_START=0, LLVM_LINE=0
    )


def knight(square):
    for down, right in (1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1):
        yield square[0] + down, square[1] + right


# Refusals


def catches(n):
    yield n + 1
    try:
        yield 5 // n
    except ZeroDivisionError:
        yield 0


def prints(n):
    yield n + 1
    print(end="")


def logs(n):
    yield n + 1
    LOG.append(n)


def counts(n):
    global CALLS
    yield n + 1
    CALLS += 1


def depth(n):
    return 1 if n < 1 else depth(n - 1)


def mixes(n):
    yield n + 1
    yield len([n, "a"])


def heaps(n):
    yield n + 1
    heapq.heapify([{n}])


def orders(n):
    yield n + 1
    yield tuple({n, 7})[1]


@functools.cache
def remembered(n):
    return n + 1


def recalls(n):
    yield remembered(n)


REFUSED = [
    (catches, 2, "try and except cannot be compiled; test for the case with if"),
    (
        logs,
        2,
        "changing something that was made outside the function cannot be compiled; let the function only",
    ),
    (counts, 3, "changing CALLS, which is outside the function, cannot be compiled"),
    (mixes, 2, "a value that is now an int and now a str cannot be compiled; keep each variable and list to"),
    (heaps, 2, "a call of heapify cannot be compiled; "),
    (recalls, 1, "a call of remembered cannot be compiled; work it out before the search"),
    (depth, 1, "recursion cannot be compiled; write a loop"),
    (prints, 2, "a call of print cannot be compiled; leave it out"),
    (orders, 2, "in a set's own order cannot be compiled; write sorted() round the set"),
]


@pytest.mark.parametrize(("function", "line", "words"), REFUSED)
def test_a_refusal_has_the_line_the_construct_and_what_to_write(function, line, words):
    with pytest.raises(fewest.FewestError) as caught:
        fewest.solve(fewest.from_function(function, compiled=True), 1, 3)
    assert f"test_compiling.py, line {function.__code__.co_firstlineno + line}: " in str(caught.value)
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("start", "words"), [((0, 1.5), "holds a float"), ((0, 1j), "holds a complex"), ((0, 2**70), "64 bits")]
)
def test_states_that_cannot_be_packed(start, words):
    with pytest.raises(fewest.FewestError, match=words):
        fewest.solve(
            fewest.from_function(lambda s: [(s[0] + 1, s[1])], compiled=True), start, lambda s: s[0] == 3
        )


def test_a_large_grid_is_no_work_for_a_compiler():
    grid = [[(row * column) % 7 for column in range(700)] for row in range(700)]

    def moves(cell):
        yield (cell[0] + 1, cell[1] + 2), grid[cell[0]][cell[1]]

    def printing(cell):
        yield (cell[0] + 1, cell[1] + 2), grid[cell[0]][cell[1]]
        print(end="")

    assert both(moves, (0, 0), (300, 600), weighted=True).stats.using == ("compiled",)
    with pytest.raises(fewest.FewestError, match="print"):
        fewest.solve(fewest.from_function(printing, weighted=True, compiled=True), (0, 0), (3, 6))


# Exactness


def test_states_that_outgrow_their_layout(caplog):
    def moves(state):
        count, word, (low, high), *_ = state
        more = "ab"[count % 2] * (count > 1500 and count % 100 == 0)
        yield (
            count + 1,
            word + more,
            (low - count // 900, high + count // 900 * 10**9),
            None if count < 2000 else count,
        )

    assert both(moves, (0, "", (1, 2), None), lambda state: state[0] == 2500).length == 2500
    assert not caplog.text


def test_a_number_that_overflows_on_the_way_is_left_to_python(caplog):
    result = both(lambda n: [n * 3**38 * 5 % 1009], 1, 1008, max_moves=2000)
    assert "does not fit in 64 bits" in result.stats.reason and result.stats.reason in caplog.text


def test_a_function_s_own_error_is_raised_as_it_is():
    with pytest.raises(ZeroDivisionError):
        fewest.solve(fewest.from_function(lambda n: [n + 1 + 0 // (5000 - n)], compiled=True), 0, -1)


def test_constants_that_change_between_searches(monkeypatch):
    puzzle = fewest.from_function(
        lambda n: [m for m in (n + STRIDE, n + 1) if m not in BLOCKED], compiled=True
    )
    assert fewest.solve(puzzle, 1, 7).path == [1, 3, 4, 6, 7]
    monkeypatch.setitem(globals(), "STRIDE", 3)
    assert fewest.solve(puzzle, 1, 7).path == [1, 4, 7]
    BLOCKED.add(4)
    assert fewest.solve(puzzle, 1, 7).path == [1, 2, 3, 6, 7]
    BLOCKED.remove(4)


def test_a_file_that_was_edited_since_is_not_trusted(tmp_path, caplog):
    (file := tmp_path / "own.py").write_text("def moves(word):\n    return [word + 'a']\n")
    moves = runpy.run_path(str(file))["moves"]
    file.write_text("def moves(word):\n    return [word + 'b']\n")
    assert both(moves, "", "aaa").length == 3 and "source is not at hand" in caplog.text


@pytest.mark.parametrize("options", [{}, {"reversible": True}, {"method": "heuristic"}, {"count": True}])
def test_moves_in_a_set_s_order_give_the_same_first_solution(options):
    def moves(lit):
        for lamp in {(7 * each + 40) % 50 for each in range(5)} | lit:
            yield lit ^ {lamp}

    assert "compiled" in both(moves, frozenset(), frozenset([40, 47, 11, 4]), **options).stats.using


@pytest.mark.parametrize(
    "options", [{"reversible": True}, {"count": True}, {"avoid": [(1, 2)]}, {"max_moves": 9}]
)
def test_a_long_narrow_search(options):
    def moves(cell):
        return [each for each in knight(cell) if 0 <= each[0] < 4 and 0 <= each[1] < 900]

    assert "compiled" in both(moves, (0, 0), (3, 899), **options).stats.using


def test_a_state_with_thousands_of_moves():
    for method in "auto", "heuristic":
        assert both(lambda n: range(n + 1, n + 3000), 0, 2500, method=method).stats.using == ("compiled",)


@pytest.mark.parametrize(("name", "length"), [("chase", 12), ("water_sort", 17)])
def test_the_examples_compile(name, length):
    example = runpy.run_path(str(EXAMPLES / f"{name}.py"))["puzzle"]
    given = example._functions
    assert both(given.neighbors, example._start, example._goal, key=given.key).length == length


def test_a_program_given_with_dash_c():
    puzzle = "fewest.from_function(lambda s: [s + 'a'], compiled=True)"
    program = f"import fewest; print(fewest.solve({puzzle}, '', 'aa').stats.using)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("('compiled',)\n", "")


# auto


def test_auto_leaves_a_short_search_plain():
    stats = fewest.solve(fewest.from_function(knight, compiled="auto"), (0, 0), (3, 3)).stats
    assert (stats.using, stats.reason) == (("plain",), None)


def test_auto_compiles_a_search_that_plain_python_would_never_finish():
    result = fewest.solve(fewest.from_function(knight, compiled="auto"), (0, 0), lambda s: s == (900, 900))
    assert result.length == 600 and result.stats.using == ("compiled",)


def test_auto_says_why_it_stayed_plain_and_calls_the_function_no_more(eager, caplog):
    LOG.clear()
    result = fewest.solve(fewest.from_function(logs, compiled="auto"), 0, 1000)
    assert f"line {logs.__code__.co_firstlineno + 2}: changing something" in result.stats.reason
    assert list(range(1000)) == LOG and not caplog.text


def test_auto_goes_on_plain_where_compiled_code_gives_up(eager):
    puzzle = fewest.from_function(lambda n: [(n << 54 >> 54) + 1], compiled="auto")
    result = fewest.solve(puzzle, 0, 1000)
    assert result.length == 1000 and "64 bits" in result.stats.reason


def test_auto_stays_plain_where_that_is_quicker(eager):
    falling = list(range(3000, 0, -1))
    result = fewest.solve(fewest.from_function(lambda n: [n + sorted(falling)[0]], compiled="auto"), 0, 1000)
    assert result.stats.reason == "compiled, the function is no quicker"


def test_an_error_in_the_plain_search_is_not_lost_in_the_translator(eager, thresholds):
    thresholds(SEARCH_PER_SET_UP=1e9, LEAST_SET_UP=0, TRANSLATED_CALL=0, FREE_SET_UP=0)
    onward = {n: [n + 1] for n in range(1000)}
    with pytest.raises(KeyError):
        fewest.solve(fewest.from_function(lambda n: onward[n], compiled="auto"), 0, -1)


def test_a_goal_that_only_looks_different_is_not_lost():
    with pytest.raises(fewest.FewestError, match="float"):
        fewest.solve(fewest.from_function(lambda s: [(s[0] + 1, "a")], compiled=True), (0, "a"), (3.0, "a"))


def test_auto_keeps_to_the_memory_budget(eager):
    result = fewest.solve(fewest.from_function(lambda n: [n + 7], compiled="auto"), 0, 7000, memory="150M")
    assert result.length == 1000 and "no room for the compiler" in result.stats.reason


@pytest.mark.parametrize("compiled", [True, "auto"])
def test_time_that_runs_out_stops_the_compiler(compiled, eager, monkeypatch):
    started, popen = [], subprocess.Popen

    def slow(_command, **settings):
        started.append(popen([sys.executable, "-c", "import time; time.sleep(60)"], **settings))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", slow)
    result = fewest.solve(
        fewest.from_function(lambda n: [n + 11, n + 13], compiled=compiled), 0, -1, timeout=1
    )
    assert result.status == "out_of_budget" and started[0].wait(10) != 0
