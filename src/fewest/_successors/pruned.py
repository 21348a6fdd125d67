"""Rules with fewer moves and states, but from every state still one of its cheapest ways to the goal.

Strong stubborn sets (Wehrle and Helmert, 2014): the set has an action that every plan needs, and all that
could enable or clash with its own. So the first of them in any plan can be made at once, at no further cost.

Orbit search (Domshlak, Katz and Shleyfman, 2015): a move leads to an image of its result under symmetries
that keep the goal, which is as far from it. Descending by generators may miss the least image, but it serves
a group of any size.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from .._analysis.analysis import Analysis
from .._analysis.symmetry import Symmetry, generators_of
from .._encoding.dependencies import compile_dependencies
from .._encoding.machine import compile_effects
from .._model.goal import Goal, Pattern, exactly
from .._model.guards import State
from .._model.rule_question import RulePath
from .._native import pruning as kernels
from .._native.arrays import Array
from .._native.jit import fixed
from .._runtime import thresholds
from .packed import PackedMoves
from .rules import RuleSpace


class PrunedSpace(RuleSpace):
    def __init__(self, analysis: Analysis, goal: Goal, start: State, samples: Array) -> None:
        """Stubborn sets take time, so they are used only if they spare enough of the samples' moves."""
        super().__init__(analysis, goal)
        self._dependencies = compile_dependencies(analysis.rules, goal, self.packing)
        is_kept = [self._is_stubborn(samples, moves) for moves in super().forward(samples)]
        if sum(map(np.sum, is_kept)) >= thresholds.MOST_STUBBORN * sum(map(len, is_kept)):
            self._dependencies = None
        self._generators = _generators(analysis, goal, start)
        self._descents = fixed(compile_effects([each.action for each in self._generators], self.packing))
        self.using = ("stubborn_sets",) * bool(self._dependencies) + ("symmetry",) * bool(self._generators)

    @property
    def goes_backward(self) -> bool:
        return False

    @property
    def move_price(self) -> float:
        return super().move_price + thresholds.SYMMETRIC_IMAGE * 2 * len(self._generators)

    def forward(self, states: Array) -> Iterator[PackedMoves]:
        for moves in super().forward(states):
            kept = moves.where(self._is_stubborn(states, moves))
            if self._generators:
                kernels.descend(self._descents, kept.states, np.empty(self.words, np.uint64))
            yield kept

    def steps(self, start: State, labels: Sequence[int]) -> RulePath:
        """Each label is a rule as the image sees it, so the symmetries on the way are undone."""
        rules, state, path = self.analysis.rules.rules, start, []
        real = np.arange(len(rules))
        for label in labels:
            path.append(rules[real[label]])
            state, turn, idle = rules[label].apply(state), 0, 0
            while idle < len(self._generators):  # as the kernel does
                action, rule_as = self._generators[turn % len(self._generators)]
                if (image := action.apply(state)) < state:
                    state, real, idle = image, real[np.argsort(rule_as)], 0
                else:
                    turn, idle = turn + 1, idle + 1
        return RulePath(start, path)

    def _is_stubborn(self, states: Array, moves: PackedMoves) -> Array:
        marks = np.ones(len(moves.states), bool)
        if (known := self._dependencies) is not None:
            parties, words = known.parties.shape
            scratch = kernels.Scratch(np.empty(parties, bool), *np.empty((2, words), np.uint64))
            kernels.mark_stubborn(known, states, moves.parents, moves.numbers, scratch, marks)
        return marks


def _generators(analysis: Analysis, goal: Goal, start: State) -> list[Symmetry]:
    """They keep what no move changes, since a heuristic holds only for the start's conserved pieces."""
    changing = {site for rule in analysis.rules.rules for site in rule.changed_sites}
    constant = Pattern(tuple(test for test in exactly(start) if test[0] not in changing))
    census = analysis.structure.conserved_census
    found = generators_of(analysis.rules, (goal, Goal(patterns=(constant,))))
    return [each for each in found if census(each.action.apply(start)) == census(start)]
