"""Operators as what each does to each variable alone; and which variables bear on which.

An operator may then combine what it does to one with anything that it does to another. That only adds ways.
"""

from __future__ import annotations

from functools import cache
from itertools import chain

import numpy as np

from ..._analysis.operators import Operator, Operators, Strand
from ..._analysis.state_variables import Count, StateVariables, as_counts
from ..._model.checkpoints import with_checks
from ..._model.goal import Goal, Pattern
from ..._model.guards import Guard, State, holds
from ..._native.arrays import offsets
from ..._native.projection import Relations

Pairs = frozenset[tuple[int, int]]  # of a variable's values, before and after
Touches = dict[int, int]  # a relation for each variable that is tested or changed


class VariableRelations:
    def __init__(self, operators: Operators, goal: Goal, start: State) -> None:
        listed, domains = operators.moves + operators.free, operators.domains
        whens = {id(each.when): each.when for each in listed if each.when}
        conditions = {key: as_counts(when, domains) for key, when in whens.items()}
        goals = [as_counts(pattern, domains) for pattern in with_checks(goal.as_patterns)]
        counts = (count for _, counts in chain(conditions.values(), goals) for count in counts)
        self._seen = StateVariables(operators, start, counts)
        self.variables = self._seen.all
        self._at = [list[int]() for _ in domains]  # by site: the variables that read it
        self._numbers: dict[tuple[int, Pairs], int] = {}
        self._pairs: list[Pairs] = []  # by relation
        for number, variable in enumerate(self.variables):
            self._number(number, frozenset((value, value) for value in range(variable.size)))
            for site in variable.codes:
                self._at[site].append(number)
        self._relation, self._after_test = cache(self._relation_for), cache(self._relation_after)

        tests = {key: self._tests(*condition) for key, condition in conditions.items()}
        rules = [self._of_operator(each, tests.get(id(each.when), {})) for each in with_checks(listed)]
        # The start is taken as it is, so a guard that holds there says nothing.
        known = (each for each in operators.restless if self._seen.can_tell(each) and not holds(each, start))
        restless = self._possible([as_counts(Pattern(guard), domains) for guard in known])
        targets = self._possible(goals)
        self.costs = np.array([each.cost for each in listed], np.int64)
        self.goal_variables = sorted(set[int]().union(*targets))
        self.arrays = self._as_arrays(rules, len(operators.moves), restless, targets, start)
        self._find_causes(rules)
        del self._relation, self._after_test, self._numbers  # they refer back to this object

    def _of_operator(self, operator: Operator, tests: Touches) -> Touches:
        """One that never applies touches nothing."""
        touches = self._touches(operator.strands)
        for variable, test in tests.items():
            touches[variable] = self._after_test(variable, test, touches.get(variable, variable))
        return touches if all(map(self._pairs.__getitem__, touches.values())) else {}

    def _possible(self, conditions: list[tuple[Guard, list[Count]]]) -> list[Touches]:
        each_tests = (self._tests(*condition) for condition in with_checks(conditions))
        return [tests for tests in each_tests if all(map(self._pairs.__getitem__, tests.values()))]

    def _tests(self, guard: Guard, counts: list[Count]) -> Touches:
        tests = self._touches([Strand(site, allowed) for site, allowed in guard])
        for counted, least, most in counts:
            tally = self._seen.tallies[counted]
            pairs = self._pairs[tests.get(tally, tally)]
            tests[tally] = self._number(tally, frozenset(pair for pair in pairs if least <= pair[0] <= most))
        return tests

    def _touches(self, strands: list[Strand]) -> Touches:
        parts: dict[int, tuple[Strand, ...]] = {}
        for strand in strands:
            readers = self._at[strand.site]
            if strand.carries:
                readers = list(set(readers).union(*(self._at[carry.site] for carry in strand.carries)))
            for variable in readers:
                parts[variable] = (*parts.get(variable, ()), strand)
        relations = zip(parts, map(self._relation, parts, parts.values()), strict=True)
        return {variable: relation for variable, relation in relations if relation != variable}

    def _relation_for(self, number: int, strands: tuple[Strand, ...]) -> int:
        """A value is the sum of each strand's share, and of what the untouched sites hold."""
        variable, sites = self.variables[number], {strand.site for strand in strands}
        pairs = {(0, 0)}

        def add(shares: set[tuple[int, int]]) -> set[tuple[int, int]]:
            return {
                (before + old, after + new)
                for before, after in pairs
                for old, new in shares
                if variable.is_tally or not (before and old)
            }

        for strand in strands:
            pairs = add(strand.sums(variable.code))
        if variable.is_tally:
            pairs = add({(value, value) for value in range(len(variable.codes.keys() - sites) + 1)})
        elif (0, 0) in pairs:
            elsewhere = (codes.values() for site, codes in variable.codes.items() if site not in sites)
            pairs |= {(code, code) for code in chain(*elsewhere)}
        return self._number(number, frozenset(pair for pair in pairs if max(pair) < variable.size))

    def _relation_after(self, variable: int, test: int, relation: int) -> int:
        allowed = dict(self._pairs[test])
        return self._number(variable, frozenset(pair for pair in self._pairs[relation] if pair[0] in allowed))

    def _number(self, variable: int, pairs: Pairs) -> int:
        if (variable, pairs) not in self._numbers:
            self._numbers[variable, pairs] = len(self._pairs)
            self._pairs.append(pairs)
        return self._numbers[variable, pairs]

    def _changing(self) -> list[bool]:
        """By relation."""
        return [any(before != after for before, after in pairs) for pairs in self._pairs]

    def _find_causes(self, rules: list[Touches]) -> None:
        """For each variable: what the operators that change it test, and what else they change."""
        is_change, sizes = self._changing(), [variable.size for variable in self.variables]
        allowed = [len(dict(pairs)) for pairs in self._pairs]
        self.causes, self.companions = ([set[int]() for _ in sizes] for _ in range(2))
        for touches in with_checks(rules):
            tested = [
                variable for variable, relation in touches.items() if allowed[relation] < sizes[variable]
            ]
            changed = [variable for variable, relation in touches.items() if is_change[relation]]
            for variable in changed:
                self.causes[variable].update(tested)
                self.companions[variable].update(changed)

    def _as_arrays(
        self, rules: list[Touches], moves: int, restless: list[Touches], goals: list[Touches], start: State
    ) -> Relations:
        parties, count = rules + restless + goals, len(self.variables)
        first_use = offsets(list(map(len, parties)))
        variables = np.fromiter(chain(*parties), np.int32)
        relations = np.fromiter(chain(*map(dict.values, parties)), np.int32)
        of_rules = slice(first_use[len(rules)])
        is_change = np.array(self._changing(), bool)[relations[of_rules]]
        order = np.lexsort((~is_change, variables[of_rules]))
        pairs = np.array([*chain(*map(sorted, self._pairs))], np.uint16).reshape(-1, 2)
        return Relations(
            sizes=np.array([variable.size for variable in self.variables], np.int32),
            start=np.array([variable.value(start) for variable in self.variables], np.uint16),
            first_pair=offsets(list(map(len, self._pairs))),
            before=pairs[:, 0].copy(),
            after=pairs[:, 1].copy(),
            first_free=moves,
            first_restless=len(rules),
            first_goal=len(rules) + len(restless),
            first_use=first_use,
            used=variables,
            use_relations=relations,
            first_touch=offsets(np.bincount(variables[of_rules], minlength=count).tolist()),
            touching=np.repeat(np.arange(len(parties), dtype=np.int32), np.diff(first_use))[order],
            touch_relations=relations[order],
            changing=np.bincount(variables[of_rules][is_change], minlength=count).astype(np.int32),
        )
