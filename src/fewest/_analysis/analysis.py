"""One set of rules, and all that has been worked out from them. Each thing is worked out once, on demand."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, partial
from math import prod
from typing import TYPE_CHECKING, Any, Self, TypeVar

from .._model.goal import Goal
from .._model.guards import State
from .._model.rules import Domains, Rules
from .goal_states import written_out
from .invariants import Invariant, invariants_of
from .narrowing import closure, domains_of, is_within, restricted
from .piece_moves import PieceMoves
from .pieces import Structure, structure_of
from .redundancy import useful_successors
from .relevance import relevant_rules
from .reversal import reversed_rules, undoes_itself
from .shifts import Shifts, shifts_of

if TYPE_CHECKING:
    from .symmetry import Symmetry

T = TypeVar("T")
_remembered = lru_cache(maxsize=32)


class Extensible:
    def __init__(self) -> None:
        self._extensions: dict[object, Any] = {}

    def extension(self, make: Callable[[Self], T]) -> T:
        """What a higher layer derives from these rules, kept for as long as the rest."""
        if make not in self._extensions:
            self._extensions[make] = make(self)
        made: T = self._extensions[make]
        return made


class Analysis(Extensible):
    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self.rules = rules
        self._closure = _remembered(partial(closure, rules.rules))
        self.within: Callable[[Domains], Analysis] = _remembered(self._within)
        #: A group, identity first, that keeps the rules, the forbidden positions and each of some goals.
        self.symmetries: Callable[[tuple[Goal, ...]], list[Symmetry]] = _remembered(self._symmetries)
        #: The same domains, with only the rules that a shortest way to a goal may use.
        self.relevant_to: Callable[[Goal], Analysis] = _remembered(self._relevant_to)
        self._invariants = _remembered(lambda census: invariants_of(self.structure, census))
        self._written_out = _remembered(lambda *question: written_out(self.structure, *question))

    def narrowed(self, starts: Iterable[State]) -> Analysis:
        """The same rules, with each site's domain cut to what these starts can ever bring there."""
        return self.narrowed_from(domains_of(starts))

    def narrowed_from(self, at_first: Domains) -> Analysis:
        return self.within(self._closure(at_first))

    @cached_property
    def structure(self) -> Structure:
        return structure_of(self.rules)

    @cached_property
    def backward(self) -> Analysis | None:
        """The rules in reverse; None where they forget too much."""
        rules = reversed_rules(self.rules)
        return None if rules is None else Analysis(rules)

    @cached_property
    def is_reversible(self) -> bool:
        return self.backward is not None and undoes_itself(self.rules, self.backward.rules)

    @cached_property
    def useful_successors(self) -> list[int]:
        return useful_successors(self.rules)

    @cached_property
    def shifts(self) -> Shifts | None:
        """Where the moves commute."""
        return shifts_of(self.rules)

    @cached_property
    def piece_moves(self) -> PieceMoves:
        return PieceMoves(self.structure)

    @cached_property
    def fingerprint(self) -> str:
        from .fingerprint import rules_fingerprint  # hashlib is slow to import

        return rules_fingerprint(self.rules)

    def invariants(self, like: State) -> tuple[Invariant, ...]:
        return self._invariants(self.structure.conserved_census(like))

    def goal_states(self, goal: Goal, like: State | None, cap: int) -> list[State] | None:
        """The goal's allowed states that hold the same conserved pieces as `like`; None past the cap."""
        states = [state for state in goal.states if is_within(state, self.rules.domains)]
        for pattern in goal.patterns:
            census = None if like is None else self.structure.conserved_census(like)
            if (more := self._written_out(pattern, census, cap)) is None or len(states) > cap:
                return None
            states += filter(pattern.matches, more) if pattern.clauses else more
        return [state for state in dict.fromkeys(states) if not self.rules.forbids(state)]

    def rank_count(self, like: State) -> int:
        """About how many ranks the states with these pieces need. A twist sum saves its modulus."""
        lone = [each for each in self.invariants(like) if len(each.terms) == 1]
        saved = prod(each.modulus for each in lone for feature, _ in each.terms if feature.kind == "twist")
        return self.structure.arrangements(self.structure.census(like)) // saved

    def _within(self, domains: Domains) -> Analysis:
        return Analysis(restricted(self.rules, domains))

    def _relevant_to(self, goal: Goal) -> Analysis:
        rules = relevant_rules(self.rules, goal)
        return self if rules is self.rules else Analysis(rules)

    def _symmetries(self, fixed: tuple[Goal, ...]) -> list[Symmetry]:
        from .symmetry import symmetries_of  # it needs NumPy

        return symmetries_of(self.rules, fixed)
