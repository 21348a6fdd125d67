"""Conditions and effects, read against a domain's declarations. Negations are pushed down to the atoms."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..._model.errors import InputError, located, quoted, unknown
from .expressions import Expression

OBJECT, EQUALS, TOTAL_COST = "object", "=", "total-cost"
Typed = tuple[tuple[str, tuple[str, ...]], ...]  # names, each with the types of which any will do
_NUMERIC = ("<", ">", "<=", ">=", "assign", "decrease", "scale-up", "scale-down")


class Literal(NamedTuple):
    predicate: str
    terms: tuple[str, ...]
    is_positive: bool = True


class Junction(NamedTuple):
    """All of its parts hold, for all values of its variables; or else some part does, for some values."""

    is_all: bool
    parts: tuple[Literal | Junction, ...] = ()
    variables: Typed = ()


Formula = Literal | Junction
ALWAYS = Junction(True)


class Effect(NamedTuple):
    literal: Literal
    condition: Formula = ALWAYS
    variables: Typed = ()  # for all of whose values it happens


Price = int | Literal  # a number, or a function that the problem gives the values of


@dataclass
class Vocabulary:
    supertypes: dict[str, set[str]] = field(default_factory=lambda: {OBJECT: set()})
    arities: dict[str, int] = field(default_factory=lambda: {EQUALS: 2})  # of predicates
    functions: dict[str, int] = field(default_factory=dict)
    #: The line where each object is first named. A domain may name those that its problems declare.
    named: dict[str, int] = field(default_factory=dict)

    def typed(self, expression: Expression, first: int = 0) -> Typed:
        names = typed_names(expression, first)
        for kind in (kind for _, kinds in names for kind in kinds if kind not in self.supertypes):
            with located(line=expression.line):
                raise unknown("type", kind, self.supertypes)
        return names

    def variables(self, expression: Expression, first: int = 0) -> Typed:
        variables = self.typed(expression, first)
        names = [name for name, _ in variables]
        if len(set(names)) < len(names) or not all(name.startswith("?") for name in names):
            raise expression.mistake(f"different variables, like ?x, belong in {quoted(expression)}")
        return variables

    def atom(self, expression: Expression, scope: Collection[str], *, is_function: bool = False) -> Literal:
        name, known = expression.head, self.functions if is_function else self.arities
        is_numeric = name == EQUALS and not all(isinstance(term, str) for term in expression)
        if is_numeric or name in _NUMERIC:
            raise numeric(expression)
        if name not in known:
            with located(line=expression.line):
                raise unknown("function" if is_function else "predicate", name, known)
        expression.expect(known[name] + 1)
        for term in expression.words(1):
            if not term.startswith("?"):
                self.named.setdefault(term, expression.line)
            elif term not in scope:
                raise expression.mistake(f"the variable {quoted(term)} is not declared")
        return Literal(name, tuple(expression[1:]))

    def condition(self, expression: Expression, scope: Collection[str], is_positive: bool = True) -> Formula:
        match expression.head:
            case "" if not expression:
                return Junction(is_positive)
            case "and" | "or" as word:
                parts = expression.parts(1, "a condition")
                read = tuple(self.condition(part, scope, is_positive) for part in parts)
                return Junction((word == "and") == is_positive, read)
            case "not":
                expression.expect(2)
                return self.condition(expression.part(1, "a condition"), scope, not is_positive)
            case "imply":
                expression.expect(3)
                given, then = expression.parts(1, "a condition")
                read = self.condition(given, scope, not is_positive), self.condition(then, scope, is_positive)
                return Junction(not is_positive, read)
            case "forall" | "exists" as word:
                expression.expect(3)
                variables = self.variables(expression.part(1, "a list of variables"))
                inner = {*scope, *dict(variables)}
                body = self.condition(expression.part(2, "a condition"), inner, is_positive)
                return Junction((word == "forall") == is_positive, (body,), variables)
            case "preference" if "preference" not in self.arities:
                raise expression.mistake("preferences are not supported")
        return self.atom(expression, scope)._replace(is_positive=is_positive)

    def effects(self, expression: Expression, scope: Collection[str]) -> Iterator[Effect | Price]:
        match expression.head:
            case "" if not expression:
                return
            case "and":
                for part in expression.parts(1, "an effect"):
                    yield from self.effects(part, scope)
            case "forall":
                expression.expect(3)
                variables = self.variables(expression.part(1, "a list of variables"))
                for name in (name for name, _ in variables if name in scope):
                    raise expression.mistake(f"the variable {quoted(name)} is in use already")
                for effect in self._unpriced(expression.part(2, "an effect"), {*scope, *dict(variables)}):
                    yield effect._replace(variables=variables + effect.variables)
            case "when":
                expression.expect(3)
                condition = self.condition(expression.part(1, "a condition"), scope)
                for effect in self._unpriced(expression.part(2, "an effect"), scope):
                    yield effect._replace(condition=Junction(True, (condition, effect.condition)))
            case "increase":
                yield self._price(expression, scope)
            case "not":
                expression.expect(2)
                yield Effect(self.atom(expression.part(1, "an atom"), scope)._replace(is_positive=False))
            case _:
                yield Effect(self.atom(expression, scope))

    def _unpriced(self, expression: Expression, scope: Collection[str]) -> Iterator[Effect]:
        for effect in self.effects(expression, scope):
            if not isinstance(effect, Effect):
                raise expression.mistake("a cost inside `when` or `forall` is not supported")
            yield effect

    def _price(self, expression: Expression, scope: Collection[str]) -> Price:
        expression.expect(3)
        _, target, amount = expression
        if target not in (TOTAL_COST, [TOTAL_COST]):
            raise numeric(expression)
        if isinstance(amount, str):
            return whole_cost(amount, expression)
        if amount.head in ("+", "-", "*", "/", TOTAL_COST):
            raise numeric(expression)
        return self.atom(amount, scope, is_function=True)


def numeric(expression: Expression) -> InputError:
    return expression.mistake(
        f"numeric fluents are not supported, but for action costs: {quoted(expression)}"
    )


def whole_cost(word: object, expression: Expression) -> int:
    if not isinstance(word, str) or not (match := re.fullmatch(r"([0-9]{1,18})(\.0*)?", word)):
        raise expression.mistake(f"a cost is a whole number that is not negative, not {quoted(word)}")
    return int(match[1])


def typed_names(expression: Expression, first: int = 0) -> Typed:
    """Of a list like `a b - block c`."""
    typed, waiting, parts = list[tuple[str, tuple[str, ...]]](), list[str](), iter(expression[first:])
    for part in parts:
        if not isinstance(part, str):
            raise expression.mistake(f"a name belongs in place of {quoted(part)}")
        if not part.startswith("-"):
            waiting.append(part)
            continue
        kind = part[1:] or next(parts, None)
        if not isinstance(kind, str) and not (isinstance(kind, Expression) and kind.head == "either"):
            raise expression.mistake(f"a type should follow `-` in {quoted(expression)}")
        kinds = (kind,) if isinstance(kind, str) else tuple(kind.words(1))
        typed, waiting = typed + [(name, kinds) for name in waiting], []
    return (*typed, *((name, (OBJECT,)) for name in waiting))


def literals_in(formula: Formula) -> Iterator[Literal]:
    if isinstance(formula, Literal):
        yield formula
    else:
        for part in formula.parts:
            yield from literals_in(part)


def required_literals(formula: Formula) -> Iterator[Literal]:
    """Those that hold wherever it does, outside any quantifier."""
    if isinstance(formula, Literal):
        yield formula
    elif formula.is_all and not formula.variables:
        for part in formula.parts:
            yield from required_literals(part)
