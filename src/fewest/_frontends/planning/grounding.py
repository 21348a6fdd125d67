"""From schemas to ground actions, for the atoms that could be reached if nothing were ever deleted.

That is Helmert's grounding (2009). No real state has another atom, so no action that can apply is missed.
Atoms are numbers, and `~atom` is a negation. A *term* is a set of those, all of which must hold.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import NamedTuple

from ..._model.checkpoints import with_checks
from ..._model.limits import MAX_RULES, within_limit
from .formulas import ALWAYS, EQUALS, Formula, Literal, Typed, required_literals, whole_cost
from .joins import Facts, Join, Row
from .pddl import Atom, Domain, Problem, Schema

Term = frozenset[int]
Terms = list[Term]  # of which any will do
Binding = dict[str, str]
TRUE: Term = frozenset()
_MOST_TERMS = 16  # of a product. Past that, a derived atom stands for one of its factors


class GroundAction(NamedTuple):
    name: str
    condition: Term
    effects: Term  # that always happen
    conditional: tuple[tuple[Term, int], ...]  # no two effects that happen together contradict each other
    cost: int


@dataclass
class GroundTask:
    atoms: list[Atom] = field(default_factory=list)  # an empty one only stands for a formula
    start: Term = TRUE
    goal: Terms = field(default_factory=list)
    actions: list[GroundAction] = field(default_factory=list)  # in the order of schemas, and then of objects
    axioms: dict[int, Terms] = field(default_factory=dict)  # by the atom that they derive


class Grounder:
    def __init__(self, domain: Domain, problem: Problem) -> None:
        self._domain, self._problem, self._task = domain, problem, GroundTask()
        schemas = domain.actions + domain.axioms
        self._fluent = {effect.literal.predicate for schema in schemas for effect in schema.effects}
        self._at_start = {*problem.atoms, *((EQUALS, name, name) for name in problem.types_of)}
        self._numbers: dict[Atom, int] = {}
        self._reached: set[int] = set()
        self._facts = Facts()
        self._objects = cache(self._objects_of)

    def grounded(self) -> GroundTask:
        task, problem, actions = self._task, self._problem, self._domain.actions
        for atom in with_checks([*problem.atoms, *((EQUALS, name, name) for name in problem.types_of)]):
            if atom[0] in self._fluent:
                self._reach(self._number(atom))
            else:
                self._facts[atom[0]].append(atom[1:])
        task.start = frozenset(self._reached)
        order = {name: number for number, name in enumerate(problem.types_of)}
        found: list[tuple[int, list[int], GroundAction]] = []
        for number, schema, objects in with_checks(self._matches(actions + self._domain.axioms)):
            if number < len(actions):
                place = list(map(order.__getitem__, objects))
                found += [(number, place, action) for action in self._actions(schema, objects)]
            else:
                self._derive(schema, objects)
            within_limit(len(found) + len(task.axioms), MAX_RULES, "ground actions")
        task.actions = [action for _, _, action in sorted(found, key=lambda each: each[:2])]
        task.goal = self._terms(problem.goal, {})
        return task

    def _matches(self, schemas: list[Schema]) -> Iterator[tuple[int, Schema, Row]]:
        """Until a round reaches no new atom."""
        joins, objects_of = [], cache(lambda kinds: frozenset(self._objects(kinds)))
        for schema in schemas:
            allowed = {name: objects_of(kinds) for name, kinds in schema.parameters}
            joins.append(Join(list(required_literals(schema.condition)), allowed, self._facts))
        before = -1
        while before < len(self._reached):
            before = len(self._reached)
            for number, join in enumerate(joins):
                yield from ((number, schemas[number], objects) for objects in join.new_matches())

    def _actions(self, schema: Schema, objects: Row) -> list[GroundAction]:
        """One for each way to meet its condition."""
        binding = dict(zip(dict(schema.parameters), objects, strict=True))
        if (
            not (terms := self._terms(schema.condition, binding))
            or (cost := self._cost(schema, binding)) is None
        ):
            return []
        always, sometimes = set[int](), defaultdict[int, Terms](list)
        for literal, condition, variables in schema.effects:
            for inner in self._bindings(variables, binding) if variables else [binding]:
                when = [TRUE] if condition is ALWAYS else self._terms(condition, inner)
                if when:
                    atom = self._number(_atom(literal, inner))
                    if literal.is_positive:
                        self._reach(atom)
                    effect = atom if literal.is_positive else ~atom
                    if when == [TRUE]:
                        always.add(effect)
                    else:
                        sometimes[effect] += when
        name = f"({' '.join((schema.name, *objects))})"
        return [GroundAction(name, term, *self._reconciled(always, sometimes, term), cost) for term in terms]

    def _reconciled(
        self, always: set[int], sometimes: dict[int, Terms], given: Term
    ) -> tuple[Term, tuple[tuple[Term, int], ...]]:
        """Where the `given` holds. An atom that is both added and deleted is added."""
        if not sometimes:
            return frozenset([each for each in always if each >= 0 or ~each not in always]), ()
        denied, when = {~literal for literal in given}, dict[int, Terms]()
        for effect, terms in (sometimes | {effect: [TRUE] for effect in always}).items():
            when[effect] = _any_of([term - given] for term in terms if denied.isdisjoint(term))
        for effect in [effect for effect in when if effect < 0 and ~effect in when]:
            unless = ([frozenset([~literal]) for literal in term] for term in when[~effect])
            when[effect] = self._all_of([when[effect], *unless])
        conditional = tuple((term, effect) for effect, terms in when.items() for term in terms if term)
        return frozenset(effect for effect, terms in when.items() if TRUE in terms), conditional

    def _derive(self, schema: Schema, objects: Row) -> None:
        if terms := self._terms(schema.condition, dict(zip(dict(schema.parameters), objects, strict=True))):
            self._reach(atom := self._number((schema.name, *objects)))
            self._task.axioms.setdefault(atom, []).extend(terms)

    def _cost(self, schema: Schema, binding: Binding) -> int | None:
        """None if a function has no value there, which in PDDL keeps the action from applying."""
        if not self._problem.has_costs:
            return 1
        total = 0
        for price in schema.prices:
            if isinstance(price, int):
                total += price
            elif (written := self._problem.values.get(_atom(price, binding))) is not None:
                total += whole_cost(*written)
            else:
                return None
        return total

    # Formulas

    def _terms(self, formula: Formula, binding: Binding) -> Terms:
        if isinstance(formula, Literal):
            atom = _atom(formula, binding)
            if formula.predicate not in self._fluent:
                return [TRUE] if (atom in self._at_start) == formula.is_positive else []
            number = self._number(atom)
            return [frozenset([number if formula.is_positive else ~number])]
        bindings = self._bindings(formula.variables, binding) if formula.variables else [binding]
        parts = (self._terms(part, inner) for inner in bindings for part in formula.parts)
        return self._all_of(parts) if formula.is_all else _any_of(parts)

    def _all_of(self, factors: Iterable[Terms]) -> Terms:
        common, choices = set[int](), [TRUE]
        for terms in factors:
            if not terms:
                return []
            if len(terms) == 1:
                common |= terms[0]
            elif len(choices) * len(terms) > _MOST_TERMS and len(choices) > 1:
                common.add(self._standing_for(terms))
            else:
                choices = [choice | term for choice in choices for term in terms]
        terms = list(dict.fromkeys(choice | common for choice in choices))
        return [term for term in terms if not any(~literal in term for literal in term if literal < 0)]

    def _standing_for(self, terms: Terms) -> int:
        self._task.atoms.append(())
        self._task.axioms[atom := len(self._task.atoms) - 1] = terms
        return atom

    def _bindings(self, variables: Typed, outer: Binding) -> Iterator[Binding]:
        names = [name for name, _ in variables]
        for objects in with_checks(product(*(self._objects(kinds) for _, kinds in variables))):
            yield outer | dict(zip(names, objects, strict=True))

    def _objects_of(self, kinds: tuple[str, ...]) -> list[str]:
        return [name for name, types in self._problem.types_of.items() if not types.isdisjoint(kinds)]

    def _number(self, atom: Atom) -> int:
        if (number := self._numbers.get(atom)) is None:
            number = self._numbers[atom] = len(self._task.atoms)
            self._task.atoms.append(atom)
        return number

    def _reach(self, number: int) -> None:
        if number not in self._reached:
            self._reached.add(number)
            atom = self._task.atoms[number]
            self._facts[atom[0]].append(atom[1:])


def _atom(literal: Literal, binding: Binding) -> Atom:
    return (literal.predicate, *map(binding.get, literal.terms, literal.terms))


def _any_of(alternatives: Iterable[Terms]) -> Terms:
    found: dict[Term, None] = {}
    for terms in alternatives:
        if TRUE in terms:
            return [TRUE]
        found.update(dict.fromkeys(terms))
    return list(found)
