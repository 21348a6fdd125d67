"""One entry, translated: its LLVM text, its constants, and what it took for granted."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from .._model.errors import in_brief
from .._model.pickling import by_value
from . import calls
from .code import FAILED, DeadEndError
from .constants import Spend
from .library import tables
from .refusal import Place, RefusalError
from .translation import PARAMETERS, Lessons, Read, Translation

_MOST_PASSES = 40
_DEEPEST_PYTHON = 6000  # frames, since each level of the user's code takes a dozen


@dataclass
class Draft:
    text: str  # empty if Numba made it
    constants: int = 0
    address: int = 0  # once it is machine code
    is_prepared: bool = False
    has_costs: bool = False  # other than 1
    has_floats: bool = False
    takes_sets_in_order: bool = False
    limits: list[tuple[Place, str]] = field(default_factory=list)
    kept_alive: object = None
    is_current: Callable[[], bool] = lambda: True

    def why_it_failed(self, result: int) -> str | None:
        if result >= FAILED:
            return None
        (file, line), what = self.limits[FAILED - 1 - result]
        return f"{file}, line {line}: {what}" if file else what


def translated(entry: Any, arguments: tuple[Any, ...], baked: frozenset[str], spend: Spend) -> Draft:
    """A number that is not baked can change with no new machine code. Some code must know it, though."""
    everything = frozenset(["globals", "closures"])
    with _deep_stack():
        if baked != everything:
            with suppress(RefusalError):
                return _by_passes(entry, arguments, Lessons(spend, baked))
        return _by_passes(entry, arguments, Lessons(spend, everything))


def _by_passes(entry: Any, arguments: tuple[Any, ...], lessons: Lessons) -> Draft:
    """Each pass learns wider kinds, and the first that learns nothing is right."""
    for _ in range(_MOST_PASSES):
        t = Translation(lessons)
        try:
            _write(t, entry, arguments)
            if not t.is_stale:
                return _draft(t)
        except RefusalError as refusal:
            if not t.is_stale:
                raise refusal.at(t.code.place) from None
        except RecursionError:
            break
        except (AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
            # Most often a built-in was given what it does not take. No search may fail for that.
            what = f"this line ({in_brief(error)})"
            raise RefusalError(what, "write it in simpler steps").at(t.code.place) from error
    raise RefusalError("a value that is nested without end", "use a flat list").at(t.code.place)


def _write(t: Translation, entry: Any, arguments: tuple[Any, ...]) -> None:
    """Called with a negative room, the entry fills in the indexes of its constant sets and dicts."""
    code, first = t.code, t.code.block
    usual = code.block = code.new_block()
    with suppress(DeadEndError):
        calls.library(t, entry, *map(t.constant, arguments))
        code.finish(code.load(t.given))

    code.block, t.variables, t.site = first, {}, t.lessons.preparing
    t.site.visits.clear()
    code.branch(code.compare("slt", "%room", 0), preparing := code.new_block(), usual)
    code.block = preparing
    with suppress(DeadEndError):
        for constant in list(t.lessons.constants.loaded.values()):
            calls.library(t, tables.fill_indexes, constant)
        code.finish(0)


def _draft(t: Translation) -> Draft:
    constants, blocks = t.lessons.constants.laid_out()
    reads, changeable = t.reads, list(t.lessons.constants.changeable.values())
    contents = _contents(changeable)
    return Draft(
        t.code.text(PARAMETERS),
        constants,
        has_costs=t.has_costs,
        has_floats=t.has_floats,
        takes_sets_in_order=t.takes_sets_in_order,
        limits=t.code.limits,
        kept_alive=blocks,
        is_current=lambda: all(map(_is_unchanged, reads)) and _contents(changeable) == contents,
    )


def _contents(things: list[Any]) -> object:
    try:
        return by_value(things)
    except Exception:  # it holds something that cannot be compared, so it is never the same
        return object()


def _is_unchanged(read: Read) -> bool:
    again, before = read
    try:
        now = again()
    except (KeyError, ValueError, AttributeError):
        return False
    return now is before or (type(now) is type(before) and type(now) in (int, float) and now == before)


@contextmanager
def _deep_stack() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _DEEPEST_PYTHON)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
