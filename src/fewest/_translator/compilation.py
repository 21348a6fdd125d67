"""What is kept for one puzzle's functions from search to search: the layouts, and the drafts for them."""

from __future__ import annotations

import random
import time
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from .._model.function_question import FunctionQuestion
from .constants import Spend
from .drafts import Draft, translated
from .layouts import Fixed, Layout, Whole, shape_of
from .library import entries
from .refusal import Place, RefusalError, Role

_WALKED_STATES, _WALK_LENGTH, _WALK_SECONDS = 600, 200, 0.03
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
    layout: Layout
    key_layout: Layout
    drafts: dict[Role, Draft]
    samples: list[Any]  # to check new drafts on


class Compilation:
    def __init__(self) -> None:
        self._samples: list[Any] = []
        self._layouts: tuple[Layout, Layout] | None = None
        self._drafts: dict[Role, tuple[tuple[Any, ...], Draft]] = {}  # the last, with what it was made from
        self._misfits = 0

    def plan(self, request: Request, seen: Callable[[], list[Any]], spend: Spend) -> Plan:
        """`seen` gives the states that a search has met so far, if any."""
        if not self._fits(request, request.seeds):
            self._samples = _spread(seen()) or _walked(request, request.seeds, spend)
            self._samples += request.seeds
            self._misfits = 0
            self._lay_out(request)
        assert self._layouts is not None
        self._check_ends(request)
        drafts = {role: self._draft(request, role, spend) for role in request.roles}
        return Plan(request, *self._layouts, drafts, self._samples)

    def makes_room_for(self, request: Request, states: list[Any], spend: Spend) -> bool:
        """False if they fit already, so that lack of room was not the trouble."""
        if self._fits(request, states) or self._misfits == _MOST_MISFITS:
            return False
        self._samples += states + _walked(request, states, spend)
        self._misfits += 1
        self._lay_out(request)
        return True

    def plan_through_numba(self, request: Request) -> Plan | None:
        model, functions = request.seeds[0], request.question.functions
        length = len(model) if isinstance(model, tuple) else None
        word = Whole(int, 0, 0, 64)
        layout = Layout(word if length is None else Fixed(tuple, [word] * length))
        if "key" in request.roles or not all(map(layout.packed, request.seeds)):
            return None
        from . import through_numba

        has_costs = request.question.has_costs
        for role in request.roles:
            made_from: tuple[Any, ...] = through_numba.number, request.function(role), length, role == "goal"
            if role in ("moves", "predecessors"):
                made_from = through_numba.moves, request.function(role), length, functions.weighted, has_costs
            try:
                if self._drafts.get(role, [None])[0] != made_from:
                    self._drafts[role] = made_from, made_from[0](*made_from[1:])
            except Exception:  # its reports are long, and the translator's own refusal says more
                return None
        drafts = {role: self._drafts[role][1] for role in request.roles}
        return Plan(request, layout, layout, drafts, list(request.seeds))

    def _fits(self, request: Request, states: Sequence[Any]) -> bool:
        if self._layouts is None:
            return False
        layout, key_layout = self._layouts
        keys = map(request.question.functions.key_of, states)
        return all(map(layout.packed, states)) and (key_layout is layout or all(map(key_layout.packed, keys)))

    def _check_ends(self, request: Request) -> None:
        """A goal that does not fit is never met, unless it only looks different, as 1.0 does from 1."""
        question = request.question
        try:
            for end in *map(question.functions.key_of, question.goal_states or ()), *question.avoid:
                shape_of([end])
            if not self._fits(request, request.seeds):
                raise RefusalError("a frozenset whose members have no order", "keep it to one type")
        except RefusalError as refusal:
            raise refusal.at(_place_of(request.function("moves"))) from None

    def _lay_out(self, request: Request) -> None:
        self._layouts, key = None, request.question.functions.key
        try:
            layout = Layout.fitting(self._samples, self._misfits)
            key_layout = Layout.fitting(list(map(key, self._samples)), self._misfits) if key else layout
        except RefusalError as refusal:
            raise refusal.at(_place_of(request.function("moves"))) from None
        self._layouts = layout, key_layout

    def _draft(self, request: Request, role: Role, spend: Spend) -> Draft:
        assert self._layouts is not None
        (layout, key_layout), question, function = self._layouts, request.question, request.function(role)
        costs = question.functions.weighted, question.counts_moves, request.allows_costs
        made_from: tuple[Any, ...] = {
            "key": (entries.key, function, layout, key_layout),
            "goal": (entries.goal, function, layout),
            "bound": (entries.bound, function, layout),
        }.get(role, (entries.moves, function, layout, *costs))
        for earlier, draft in self._drafts.values():
            if earlier == made_from and draft.is_current():
                return draft
        # A closure's numbers, and all of a goal's, tend to differ from one search to the next.
        baked = frozenset([] if role == "goal" else ["globals"])
        try:
            draft = translated(made_from[0], made_from[1:], baked, spend)
        except RefusalError as refusal:
            raise refusal.at(_place_of(function)) from None
        self._drafts[role] = made_from, draft
        return draft


def _place_of(function: Any) -> Place:
    code = getattr(function, "__code__", None)
    return Place(code.co_filename, code.co_firstlineno) if code else Place()


def _spread(states: list[Any]) -> list[Any]:
    return states[:: -1 - len(states) // _MOST_SAMPLES]


def _walked(request: Request, seeds: Sequence[Any], spend: Spend) -> list[Any]:
    """The states along random walks. They may go where no search will, so what fails there is passed over."""
    question, chance, found = request.question, random.Random(0), list[Any]()
    state, deadline = None, time.monotonic() + _WALK_SECONDS
    for step in range(_WALKED_STATES):
        spend(0)
        state = chance.choice(seeds) if state is None or step % _WALK_LENGTH == 0 else state
        following = _usable_moves(question, state)
        found += following
        state = chance.choice(following) if following else None
        if time.monotonic() > deadline:
            break
    return _spread(list(dict.fromkeys(found)))


def _usable_moves(question: FunctionQuestion, state: Any) -> list[Any]:
    try:
        states = [step.state for step in islice(question.steps(state), _MOST_MOVES)]
        shape_of(states)
    except Exception:
        return []
    return states
