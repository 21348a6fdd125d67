"""From atoms to variables: atoms of which no two can hold together share one (Helmert, 2009).

A variable's last value says that none of its atoms holds.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from functools import cache

from ..._model.checkpoints import with_checks
from ..._model.guards import Guard
from ..._model.limits import MAX_ATOMS, MAX_SITES, within_limit
from .grounding import GroundAction, GroundTask, Term
from .mutexes import Mutexes, as_bits, members, mutex_groups
from .task import Effect, FiniteTask, Operator

_NEVER = "state that meets the goal"  # so that the proof reads "the start has no ..."


def finite_task(task: GroundTask, goal_text: str) -> FiniteTask:
    within_limit(len(task.atoms), MAX_ATOMS, "ground atoms")
    mutexes = Mutexes(task)
    possible = [(action, mutexes.beside_all(action.condition)) for action in with_checks(task.actions)]
    actions = [(action, beside) for action, beside in possible if beside is not None]
    groups = _chosen_groups(mutexes, actions) + [[atom] for atom in task.axioms]
    within_limit(len(groups) + 2, MAX_SITES, "variables")
    variables = _Variables(task, groups, mutexes)
    operators = (variables.operator(action, beside) for action, beside in with_checks(actions))
    finite = FiniteTask(
        symbols=variables.symbols,
        domains=tuple(variables.domains),
        start=tuple(map(variables.value_at_start, range(len(groups)))),
        goals=[guard for guard in map(variables.guard, task.goal) if guard is not None],
        goal_text=goal_text,
        operators=[operator for operator in operators if operator is not None],
        strata=[list(variables.derivations(atoms)) for atoms in _strata(task)],
    )
    if not finite.goals or not groups:  # a site that never changes
        never = len(finite.symbols)
        finite.goals = finite.goals or [((len(groups), frozenset([never])),)]
        finite.symbols += [_NEVER, f"no {_NEVER}"]
        finite.domains += (frozenset([never, never + 1]),)
        finite.start += (never + 1,)
    return finite


def _chosen_groups(mutexes: Mutexes, actions: list[tuple[GroundAction, int]]) -> list[list[int]]:
    """Each atom that can hold is in one. The largest are taken first."""
    conditional = (effect for action, _ in actions for _, effect in action.conditional)
    eligible = mutexes.reached & ~as_bits(max(effect, ~effect) for effect in conditional)
    blind: dict[
        int, set[int]
    ] = {}  # by atom: the adds of each action that deletes it, whether it holds or not
    for action, beside in with_checks(actions):
        for atom in (~effect for effect in action.effects if effect < 0 and ~effect not in action.condition):
            if beside >> atom & 1:
                blind.setdefault(atom, set()).add(as_bits(action.effects))
    groups = mutex_groups(mutexes, [action for action, _ in actions], eligible)
    waiting, left, chosen = sorted((-group.bit_count(), group) for group in groups), mutexes.reached, []
    while waiting:
        _, group = heapq.heappop(waiting)
        # A blind delete would have to look at the variable, unless the action gives it another value anyway.
        unfit = (atom for atom in members(group) if not all(adds & group for adds in blind.get(atom, ())))
        if (rest := group & left & ~as_bits(unfit)) == group:
            chosen.append(list(members(group)))
            left &= ~group
        elif rest.bit_count() > 1:
            heapq.heappush(waiting, (-rest.bit_count(), rest))
    return chosen + [[atom] for atom in members(left)]


def _strata(task: GroundTask) -> list[list[int]]:
    """Derived atoms, each after those whose negation it needs. The reader made sure that they can be."""
    levels, has_risen = dict.fromkeys(task.axioms, 0), True
    while has_risen:
        has_risen = False
        for atom, terms in with_checks(task.axioms.items()):
            needs = (
                levels.get(each, 0) if each >= 0 else levels.get(~each, -1) + 1 for t in terms for each in t
            )
            if (level := max(needs, default=0)) > levels[atom]:
                levels[atom], has_risen = level, True
    return [[atom for atom in levels if levels[atom] == level] for level in sorted(set(levels.values()))]


class _Variables:
    def __init__(self, task: GroundTask, groups: list[list[int]], mutexes: Mutexes) -> None:
        self._task, self._groups, self._mutexes = task, groups, mutexes
        self.symbols: list[str] = []
        self.domains: list[frozenset[int]] = []
        self._place: dict[int, tuple[int, int]] = {}  # of each atom: its site and its symbol
        self._none: list[int] = []
        for site, atoms in enumerate(groups):
            first = len(self.symbols)
            self._place |= {atom: (site, symbol) for symbol, atom in enumerate(atoms, first)}
            self.symbols += [
                f"({' '.join(task.atoms[atom])})" if task.atoms[atom] else "or" for atom in atoms
            ]
            self._none.append(len(self.symbols))
            self.symbols.append(f"lack of {self.symbols[first]}" + " and the like" * (len(atoms) > 1))
            self.domains.append(frozenset(range(first, len(self.symbols))))
        self._bits = list(map(as_bits, groups))
        self._test, self._possible = cache(self._test_for), cache(self._possible_values)

    def value_at_start(self, site: int) -> int:
        held = (self._place[atom][1] for atom in self._groups[site] if atom in self._task.start)
        return next(held, self._none[site])

    def guard(self, term: Term) -> Guard | None:
        """None if it never holds."""
        tests = None if self._mutexes.beside_all(term) is None else self._tests(term)
        return None if tests is None else tuple(sorted(tests.items()))

    def operator(self, action: GroundAction, beside: int) -> Operator | None:
        """`beside` has the atoms that can hold where it applies, so deleting any other does nothing."""
        if (tests := self._tests(action.condition)) is None:
            return None
        deleted = (~effect for effect in action.effects if effect < 0 and beside >> ~effect & 1)
        writes = dict(self._write(~atom) for atom in deleted)
        writes.update(self._write(effect) for effect in action.effects if effect >= 0)
        for site in writes.keys() - tests.keys():  # abstractions gain by knowing what it can overwrite
            if self._bits[site] & ~beside:
                tests[site] = self._possible(site, self._bits[site] & beside)
        guarded = ((self.guard(term), effect) for term, effect in action.conditional)
        conditional = tuple(
            Effect(guard, *self._write(effect))
            for guard, effect in guarded
            if guard is not None and max(effect, ~effect) in self._place
        )
        guard = tuple(sorted(tests.items()))
        return Operator(action.name, guard, tuple(sorted(writes.items())), conditional, action.cost)

    def derivations(self, atoms: list[int]) -> Iterator[Effect]:
        for atom in with_checks(atoms):
            guards = map(self.guard, self._task.axioms[atom])
            yield from (Effect(guard, *self._place[atom]) for guard in guards if guard is not None)

    def _tests(self, term: Term) -> dict[int, frozenset[int]] | None:
        tests: dict[int, frozenset[int]] = {}
        for literal in term:
            if (test := self._test(literal)) is not None:
                site, allowed = test
                tests[site] = tests[site] & allowed if site in tests else allowed
            elif literal >= 0:
                return None
        return tests if all(tests.values()) else None

    def _test_for(self, literal: int) -> tuple[int, frozenset[int]] | None:
        """None for an atom that never holds, and for its negation."""
        if (place := self._place.get(max(literal, ~literal))) is None:
            return None
        site, symbol = place
        return site, frozenset([symbol]) if literal >= 0 else self.domains[site] - {symbol}

    def _possible_values(self, site: int, atoms: int) -> frozenset[int]:
        return frozenset([self._none[site], *(self._place[atom][1] for atom in members(atoms))])

    def _write(self, effect: int) -> tuple[int, int]:
        site, symbol = self._place[max(effect, ~effect)]
        return site, symbol if effect >= 0 else self._none[site]
