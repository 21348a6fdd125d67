"""What is kept for one puzzle's functions from search to search: the layouts, and the drafts for them."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from .._model.function_question import FunctionQuestion
from .constants import Spend
from .drafts import Draft, translated
from .layouts import OtherTypesError, StateLayout, shape_of
from .library import entries
from .reads import are_same
from .refusal import Place, RefusalError, Role, as_refusal
from .source import check_source

_WALKED_STATES, _WALK_LENGTH, _MOST_FOUND = 600, 200, 3000
_MOST_SAMPLES, _MOST_MOVES = 1500, 200
_MOST_MISFITS = 7


class Request(NamedTuple):
    question: FunctionQuestion
    roles: tuple[Role, ...]
    seeds: Sequence[Any]  # states that must fit
    allows_costs: bool  # if not, a move with one is left to plain Python, which names the fault

    def function(self, role: Role) -> Any:
        question, functions = self.question, self.question.functions
        return {
            "moves": functions.neighbors,
            "predecessors": functions.predecessors,
            "key": functions.key,
            "goal": question.goal,
            "bound": question.lower_bound,
        }[role]


class Plan(NamedTuple):
    request: Request
    layout: StateLayout
    key_layout: StateLayout
    drafts: dict[Role, Draft]
    samples: list[Any]  # to check new drafts on


class Compilation:
    def __init__(self) -> None:
        self._samples: list[Any] = []
        self._layouts: tuple[StateLayout, StateLayout] | None = None
        self._drafts: dict[Role, tuple[tuple[Any, ...], Draft]] = {}  # the last, with what it was made from
        self._misfits = 0
        self._int_types = frozenset[type]()  # that any int of a state may have, beside those of the samples

    def plan(self, request: Request, seen: Callable[[], list[Any]], spend: Spend) -> Plan:
        """`seen` gives the states that a search has met so far, if any."""
        with refusing(request.function("moves")):
            for function in map(request.function, request.roles):
                check_source(function)  # before any call, since without it the search is left to plain Python
            if not self._fits(request, request.seeds):
                self._samples = _spread(seen()) or _walked(request, request.seeds, spend)
                self._samples += request.seeds
                self._misfits = 0
                self._lay_out(request)
            self._check_ends(request)
            while True:
                try:
                    drafts = {role: self._draft(request, role, spend) for role in request.roles}
                except OtherTypesError as other:
                    self._int_types |= other.types
                    self._lay_out(request)
                else:
                    assert self._layouts is not None
                    return Plan(request, *self._layouts, drafts, self._samples)

    def makes_room_for(self, request: Request, states: list[Any], spend: Spend) -> bool:
        """False if they fit already, so that lack of room was not the trouble."""
        with refusing(request.function("moves")):
            if self._fits(request, states) or self._misfits == _MOST_MISFITS:
                return False
            self._samples += states + _walked(request, states, spend)
            self._misfits += 1
            self._lay_out(request)
        return True

    def _fits(self, request: Request, states: Sequence[Any]) -> bool:
        if self._layouts is None:
            return False
        (layout, key_layout), functions = self._layouts, request.question.functions
        return layout.holds(states) and (key_layout is layout or key_layout.holds(functions.keys_of(states)))

    def _check_ends(self, request: Request) -> None:
        """A goal that does not fit is never met, unless it only looks different, as 1.0 does from 1."""
        question = request.question
        for end in *question.functions.keys_of(question.goal_states or ()), *question.avoid:
            shape_of([end])
        if not self._fits(request, request.seeds):
            raise RefusalError("a frozenset whose members have no order", "keep it to one type")

    def _lay_out(self, request: Request) -> None:
        self._layouts, functions = None, request.question.functions
        layout = key_layout = StateLayout.fitting(self._samples, self._misfits, self._int_types)
        if functions.key is not None:
            key_layout = StateLayout.fitting(functions.keys_of(self._samples), self._misfits, self._int_types)
        self._layouts = layout, key_layout

    def _draft(self, request: Request, role: Role, spend: Spend) -> Draft:
        assert self._layouts is not None
        (layout, key_layout), question, function = self._layouts, request.question, request.function(role)
        costs = question.functions.weighted, question.counts_moves, request.allows_costs
        made_from: tuple[Any, ...] = {
            "key": (entries.key, function, layout, key_layout),
            "goal": (entries.goal, function, layout),
            "bound": (entries.bound, function, layout),
        }.get(role, (entries.moves, function, layout, question.avoid_test, *costs))
        for earlier, draft in self._drafts.values():
            if are_same(earlier, made_from) and draft.reads.are_current():
                return draft
        # A closure's numbers, and all of a goal's, tend to differ from one search to the next.
        baked = frozenset([] if role == "goal" else ["globals"])
        with refusing(function):
            draft = translated(made_from[0], made_from[1:], baked, spend)
        self._drafts[role] = made_from, draft
        return draft


@contextmanager
def refusing(function: Any) -> Iterator[None]:
    """Whatever goes wrong inside is a refusal, at the function's first line unless it has its own."""
    try:
        yield
    except Exception as error:
        code = getattr(function, "__code__", None)
        raise as_refusal(error).at(
            Place(code.co_filename, code.co_firstlineno) if code else Place()
        ) from None


def _spread(states: list[Any]) -> list[Any]:
    return states[:: -1 - len(states) // _MOST_SAMPLES]


def _walked(request: Request, seeds: Sequence[Any], spend: Spend) -> list[Any]:
    """The states along random walks. They may go where no search will, so what fails there is passed over."""
    question, chance, found = request.question, random.Random(0), list[Any]()
    following: list[Any] = []
    for step in range(_WALKED_STATES):
        spend(0)
        following = _usable_moves(
            question, chance.choice(following if following and step % _WALK_LENGTH else seeds)
        )
        found += following
        if len(found) > _MOST_FOUND:
            break
    return _spread(list(dict.fromkeys(found)))


def _usable_moves(question: FunctionQuestion, state: Any) -> list[Any]:
    try:
        states = [step.state for step in islice(question.steps(state), _MOST_MOVES)]
        shape_of(states)
    except Exception:
        return []
    return states
