"""Compiled code is never stale, and compiling changes nothing of the process."""

import functools
import gc
import runpy
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from oracles import random_functions
from support.programs import program

import fewest

# Currency

WORLD = """
    import types
    tools = types.ModuleType("tools")
    tools.check = lambda n: True
    class Base:
        LIMIT = 1
        def holds(self, n): return True
    class Maze(Base):
        __slots__ = ("slot",)
        @property
        def size(self): return 1
    class Other(Maze):
        __slots__ = ()
        def holds(self, n): return False
    Point = namedtuple("Point", "x y", defaults=[1])
    @dataclass(frozen=True)
    class Rules:
        depth: int
    def helper(n, usual=1, *, named=1): return usual and named
    def closed(flag): return lambda n: flag
    maze, rules, inner, part = Maze(), Rules(1), closed(True), partial(helper, named=1)
    maze.slot, maze.rows, links, grid = 1, [[1], [0]], {1: [1]}, np.ones(2, int)
    def rare(n):
        return (maze.holds(n) and maze.LIMIT and maze.size and maze.slot and maze.rows[0][0] and helper(n)
            and tools.check(n) and Point(n).y and rules.depth and inner(n) and part(n) and links[1][0]
            and grid[0] and abs(n))"""
CHANGES = [
    "maze.holds = lambda n: False",
    "Maze.holds = lambda self, n: False",
    "Base.holds.__code__ = Other.holds.__code__",
    "maze.__class__ = Other",
    "Base.LIMIT = 0",
    "Maze.size = property(lambda self: 0)",
    "maze.slot = 0",
    "maze.rows.reverse()",
    "maze.rows[0][0] = 0",
    "helper.__defaults__ = (0,)",
    "helper.__kwdefaults__['named'] = 0",
    "tools.check = lambda n: False",
    "Point.__new__.__defaults__ = (0,)",
    "object.__setattr__(rules, 'depth', 0)",
    "inner.__closure__[0].cell_contents = False",
    "part.keywords['named'] = 0",
    "links[1][0] = 0",
    "grid[0] = 0",
    "abs = lambda n: 0",
]


@pytest.mark.parametrize("change", CHANGES)
def test_each_search_sees_what_has_changed(change):
    names = program(WORLD)
    puzzle = fewest.from_function(names["moves"], compiled=True)
    assert fewest.solve(puzzle, 2990, -1)
    random_functions.defined(change, f"<{change}>", names)
    result = fewest.solve(puzzle, 2990, -1)
    assert (result.status, result.stats.using) == ("unreachable", ("compiled",))


def test_a_search_that_sees_no_change_translates_nothing(monkeypatch):
    puzzle = fewest.from_function(program(WORLD)["moves"], compiled=True)
    fewest.solve(puzzle, 2990, -1)
    monkeypatch.setattr("fewest._pycompile.compilation.translated", None)
    assert fewest.solve(puzzle, 2991, -1).stats.using == ("compiled",)


def test_a_file_that_is_reloaded_in_place(tmp_path):
    """As IPython's %autoreload does it, which compiles the function from a text of its own."""
    (file := tmp_path / "own.py").write_text("def moves(n):\n    return [n + 1]\n")
    moves = runpy.run_path(str(file))["moves"]
    puzzle = fewest.from_function(moves, compiled=True)
    assert fewest.solve(puzzle, 0, 12).length == 12
    file.write_text("def moves(n):\n    return [n + 1, n + 4]\n")
    moves.__code__ = compile("def moves(n): return [n + 1, n + 4]", str(file), "exec").co_consts[0]
    result = fewest.solve(puzzle, 0, 12)
    assert (result.length, result.stats.using) == (3, ("compiled",))


# The translator's own faults


@pytest.mark.parametrize(
    "part",
    [
        "layouts.StateLayout.fitting",
        "expressions.evaluate",
        "constants.Constants.laid_out",
        "program.CompiledProgram.check",
    ],
)
def test_a_fault_in_the_translator_is_a_refusal(part, monkeypatch):
    monkeypatch.setattr(f"fewest._pycompile.{part}", lambda *_: 1 / 0)
    with pytest.raises(fewest.FewestError, match=r"ZeroDivisionError.* cannot be compiled"):
        fewest.solve(fewest.from_function(lambda n: [n + 1], compiled=True), 0, 5)


def test_threads_share_a_puzzle_and_change_nothing_of_the_process():
    walls = {(x, 7) for x in range(30)}

    def moves(cell):
        x, y = cell
        return [near for near in ((x + 1, y), (x, y + 1)) if max(near) <= 30 and near not in walls]

    def settings():
        return sys.getrecursionlimit(), gc.isenabled(), warnings.filters[:], warnings.showwarning

    puzzle, together = fewest.from_function(moves, compiled=True), threading.Barrier(4)
    fewest.solve(fewest.from_function(functools.partial(moves), compiled=True), (0, 0), (1, 1))
    before = settings()

    def length(y):
        together.wait()
        result = fewest.solve(puzzle, (0, 0), (30, y))
        return result.length, result.stats.using, settings()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(length, range(8, 16))) == [(30 + y, ("compiled",), before) for y in range(8, 16)]
