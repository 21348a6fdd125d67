"""One entry, translated: its LLVM text, its constants, and what it took for granted."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from . import calls, statements
from .code import FAILED, DeadEndError
from .constants import Spend
from .library import tables
from .reads import Reads
from .refusal import Place, RefusalError, as_refusal
from .translation import PARAMETERS, Lessons, Translation, Walkers

_MOST_PASSES = 40


@dataclass
class Draft:
    text: str
    constants: int  # their address
    kept_alive: object
    reads: Reads
    limits: list[tuple[Place, str]]
    has_costs: bool  # other than 1
    has_floats: bool
    takes_sets_in_order: bool
    address: int = 0  # once it is machine code
    is_prepared: bool = False
    is_checked: bool = False

    def why_it_failed(self, result: int) -> str | None:
        if result >= FAILED:
            return None
        (file, line), what = self.limits[FAILED - 1 - result]
        return f"{file}, line {line}: {what}" if file else what


def translated(entry: Any, arguments: tuple[Any, ...], baked: frozenset[str], spend: Spend) -> Draft:
    """A number that is not baked can change with no new machine code. Some code must know it, though."""
    everything = frozenset(["globals", "closures"])
    if baked != everything:
        with suppress(RefusalError):
            return _by_passes(entry, arguments, Lessons(spend, baked))
    return _by_passes(entry, arguments, Lessons(spend, everything))


def _by_passes(entry: Any, arguments: tuple[Any, ...], lessons: Lessons) -> Draft:
    """Each pass learns wider kinds, and the first that learns nothing is right."""
    for _ in range(_MOST_PASSES):
        t = Translation(lessons, Walkers(calls.call, statements.execute, statements.assign))
        try:
            _write(t, entry, arguments)
            if not t.is_stale:
                return _draft(t)
        except Exception as error:
            refusal = as_refusal(error)
            if not t.is_stale:
                raise refusal.at(t.code.place) from None
    raise RefusalError("a value that is nested without end", "use a flat list").at(t.code.place)


def _write(t: Translation, entry: Any, arguments: tuple[Any, ...]) -> None:
    """Called with a negative room, the entry fills in the indexes of its constant sets and dicts."""
    code, first = t.code, t.code.block
    usual = code.block = code.new_block()
    with suppress(DeadEndError):
        t.library(entry, *map(t.constant, arguments))
        code.store(code.load(t.turns), "%arena")  # which is free again
        code.finish(code.load(t.given))

    code.block, t.variables, t.site = first, {}, t.lessons.preparing
    t.site.visits.clear()
    code.branch(code.compare("slt", "%room", 0), preparing := code.new_block(), usual)
    code.block = preparing
    with suppress(DeadEndError):
        for constant in list(t.lessons.constants.loaded.values()):
            t.library(tables.fill_indexes, constant)
        code.finish(0)


def _draft(t: Translation) -> Draft:
    constants, blocks = t.lessons.constants.laid_out()
    traits = t.has_costs, t.has_floats, t.takes_sets_in_order
    return Draft(t.code.text(PARAMETERS), constants, blocks, t.reads, t.code.limits, *traits)
