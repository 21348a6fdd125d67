"""All that one pass over a program shares."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from .code import Code
from .constants import Constants, Spend
from .flow import ControlFlow, Site
from .kinds import Cell
from .memory import Memory
from .reads import Reads
from .values import Value, known

PARAMETERS = "i64 %constants, i64 %arena, i64 %state, i64 %states, i64 %numbers, i64 %room"
_MOST_TURNS = 1 << 28  # of while loops in one call. Machine code cannot be interrupted, so it must end


class Lessons:
    """What is kept from one pass to the next."""

    def __init__(self, spend: Spend, baked: frozenset[str]) -> None:
        self.root, self.preparing, self.cells, self.spend = Site(), Site(), list[Cell](), spend
        self.reads = Reads()
        self.constants = Constants(self.cells, self.reads, spend)
        self.baked = baked  # whose numbers go into the code: "globals", "closures"


class Walkers(NamedTuple):
    """The ways back up the syntax tree's recursion: an operator may call a function, which has statements."""

    call: Callable[..., Value]
    execute: Callable[..., None]
    assign: Callable[..., None]


class Translation(ControlFlow):
    def __init__(self, lessons: Lessons, walkers: Walkers) -> None:
        self.walkers = walkers
        code = Code()
        super().__init__(code, Memory(code, "%arena"), lessons.root, lessons.cells)
        for cell in lessons.cells:
            cell.forget_reads()
        lessons.constants.loaded.clear()
        self.lessons, self.reads, self.has_learned = lessons, lessons.reads, False
        self.calls: tuple[object, ...] = ()  # those in progress
        self.has_costs = self.has_floats = self.takes_sets_in_order = False
        self.turns, self.given = code.scratch(1), code.scratch(1)
        code.store(0, self.turns)
        code.store(0, self.given)
        self.bits = ""  # scratch for a packed state

    @property
    def is_stale(self) -> bool:
        return self.has_learned or any(cell.is_stale for cell in self.lessons.cells)

    def constant(self, thing: Any) -> Value:
        return self.lessons.constants.value(self.code, thing, is_baked=True)

    def outside(self, thing: Any, source: str) -> Value:
        """Something that the user may change between searches. The caller watches where it was found."""
        return self.lessons.constants.value(self.code, thing, is_baked=source in self.lessons.baked)

    def library(self, function: Any, *arguments: Value) -> Value:
        """Write out a call of a function from `library`."""
        return self.walkers.call(self, known(function), list(arguments))

    def count_a_turn(self, *, may_be_endless: bool) -> None:
        code = self.code
        code.store(turns := code.apply("add", code.load(self.turns), 1), self.turns)
        if may_be_endless:
            code.require(code.compare("slt", turns, _MOST_TURNS), code.limit("a loop goes on too long"))
