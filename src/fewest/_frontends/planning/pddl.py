"""Reading a PDDL domain and a problem: STRIPS, types, equality, ADL, action costs and derived predicates."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..._model.checkpoints import with_checks
from ..._model.errors import InputError, located, quoted, unknown
from ..._model.flood import flood
from .expressions import Expression, expressions_in
from .formulas import (
    ALWAYS,
    EQUALS,
    OBJECT,
    TOTAL_COST,
    Effect,
    Formula,
    Literal,
    Price,
    Typed,
    Vocabulary,
    literals_in,
    typed_names,
    whole_cost,
)

Atom = tuple[str, ...]  # a predicate and its objects
_DOMAIN_SECTIONS = (":requirements", ":types", ":constants", ":predicates", ":functions")
_RULE_SECTIONS = (":action", ":derived")
_PROBLEM_SECTIONS = (":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length")
_ACTION_KEYS = (":parameters", ":precondition", ":effect")
_UNSUPPORTED = {
    ":durative-action": "time is not supported, so neither are durative actions",
    ":process": "time is not supported, so neither are processes",
    ":event": "time is not supported, so neither are events",
    ":constraints": "constraints on whole plans are not supported",
}


class Schema(NamedTuple):
    """An action; or an axiom, whose one effect is the atom that it derives."""

    name: str
    parameters: Typed
    condition: Formula
    effects: tuple[Effect, ...]
    prices: tuple[Price, ...] = ()
    line: int = 0


@dataclass
class Domain:
    name: str
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    constants: Typed = ()
    actions: list[Schema] = field(default_factory=list)
    axioms: list[Schema] = field(default_factory=list)

    @property
    def derived(self) -> set[str]:
        return {axiom.name for axiom in self.axioms}


@dataclass
class Problem:
    types_of: dict[str, set[str]]  # by object, in order; with all their supertypes
    goal: Formula = ALWAYS
    goal_text: str = ""
    atoms: dict[Atom, None] = field(default_factory=dict)  # that hold at the start
    values: dict[Atom, tuple[object, Expression]] = field(default_factory=dict)  # of functions, as written
    has_costs: bool = False


def read_domain(text: str) -> Domain:
    name, sections = _definition(text, "domain", _DOMAIN_SECTIONS + _RULE_SECTIONS)
    domain = Domain(name)
    words = domain.vocabulary
    for section in sections[":types"]:
        for kind, supertypes in typed_names(section, 1):
            for each in (kind, *supertypes):
                words.supertypes.setdefault(each, {OBJECT})
            words.supertypes[kind].update(supertypes)
    domain.constants = tuple(each for section in sections[":constants"] for each in words.typed(section, 1))
    for declared in (each for section in sections[":predicates"] for each in section.parts(1, "a predicate")):
        arity = len(words.typed(declared, 1))
        if words.arities.setdefault(declared.head, arity) != arity:
            raise declared.mistake(f"the predicate {quoted(declared.head)} is declared twice")
    for declared in (each for section in sections[":functions"] for each in section[1:]):
        if isinstance(declared, Expression):
            words.functions[declared.head] = len(words.typed(declared, 1))
    domain.axioms = [_axiom(section, words) for section in sections[":derived"]]
    domain.actions = [_action(section, words) for section in with_checks(sections[":action"])]
    _check_derived(domain)
    return domain


def read_problem(text: str, domain: Domain) -> Problem:
    _, sections = _definition(text, "problem", _PROBLEM_SECTIONS)
    words = replace(domain.vocabulary, named={})
    for section in sections[":domain"]:
        if section[1:] != [domain.name]:
            raise section.mistake(f"it is for {quoted(section)}, but the domain is {quoted(domain.name)}")
    problem = Problem({})
    objects = [each for section in sections[":objects"] for each in words.typed(section, 1)]
    for name, kinds in with_checks([*domain.constants, *objects]):
        problem.types_of.setdefault(name, set()).update(flood(kinds, words.supertypes.__getitem__))
    for section in sections[":init"]:
        _read_start(section, words, domain.derived, problem)
    if len(sections[":goal"]) != 1:
        raise InputError(f"a problem has one `:goal`, but this has {len(sections[':goal'])}")
    (goal,) = sections[":goal"]
    goal.expect(2)
    problem.goal, problem.goal_text = words.condition(goal.part(1, "a condition"), ()), str(goal[1])
    for section in sections[":metric"]:
        problem.has_costs = _is_by_cost(section)
    for name, line in words.named.items():
        if name not in problem.types_of:
            with located(line=line):
                raise unknown("object", name, problem.types_of)
    for name, line in domain.vocabulary.named.items():
        if name not in problem.types_of:
            raise InputError(f"line {line} of the domain names {quoted(name)}, which neither file declares")
    return problem


def _definition(text: str, kind: str, known: tuple[str, ...]) -> tuple[str, dict[str, list[Expression]]]:
    """Its name, and its sections by their keyword."""
    found = [each for each in expressions_in(text) if getattr(each, "head", "") != "in-package"]
    if not found or getattr(found[0], "head", "") != "define":
        raise InputError(f"a PDDL {kind} begins with `(define ({kind} NAME)`")
    definition, title = found[0], found[0].part(1, f"`{kind} NAME`")
    if title.head != kind or len(title) != 2:
        raise title.mistake(f"this is {quoted(title)}, where a {kind} belongs; give the domain first")
    if len(found) > 1:
        line = getattr(found[1], "line", None)
        raise InputError(f"{quoted(found[1])} follows the {kind}'s end; is there a `)` too many?", line=line)
    sections: dict[str, list[Expression]] = {keyword: [] for keyword in known}
    for section in definition.parts(2, "a section"):
        if section.head not in sections:
            with located(line=section.line):
                refusal = _UNSUPPORTED.get(section.head)
                raise InputError(refusal) if refusal else unknown("section", section.head, known)
        sections[section.head].append(section)
    return title.words(1)[0], sections


def _action(section: Expression, words: Vocabulary) -> Schema:
    if len(section) % 2 or not isinstance(section[1], str):
        raise section.mistake("an action has a name, and then each keyword with one part in brackets")
    given: dict[str, Expression] = {}
    for index in range(2, len(section), 2):
        if (key := str(section[index])) not in _ACTION_KEYS or key in given:
            raise section.mistake(f"an action has {', '.join(_ACTION_KEYS)} once each, not {quoted(key)}")
        given[key] = section.part(index + 1, key)
    parameters = words.variables(given[":parameters"]) if ":parameters" in given else ()
    scope = dict(parameters)
    condition = words.condition(given[":precondition"], scope) if ":precondition" in given else ALWAYS
    outcomes = list(words.effects(given[":effect"], scope)) if ":effect" in given else []
    effects = tuple(each for each in outcomes if isinstance(each, Effect))
    prices = tuple(each for each in outcomes if not isinstance(each, Effect))
    return Schema(section[1], parameters, condition, effects, prices, section.line)


def _axiom(section: Expression, words: Vocabulary) -> Schema:
    section.expect(3)
    head, body = section.parts(1, "a formula")
    parameters = words.variables(head, 1)
    if words.arities.setdefault(head.head, len(parameters)) != len(parameters):
        raise head.mistake(f"{quoted(head.head)} is declared with {words.arities[head.head]} parameters")
    effect = Effect(Literal(head.head, tuple(dict(parameters))))
    return Schema(head.head, parameters, words.condition(body, dict(parameters)), (effect,), (), section.line)


def _check_derived(domain: Domain) -> None:
    derived = domain.derived
    for action in domain.actions:
        for name in {effect.literal.predicate for effect in action.effects} & {*derived, EQUALS}:
            raise InputError(f"no action may change {quoted(name)}, which is derived", line=action.line)
    reads: dict[str, set[str]] = {name: set() for name in derived}
    for axiom in domain.axioms:
        reads[axiom.name] |= {literal.predicate for literal in literals_in(axiom.condition)} & derived
    for axiom in domain.axioms:
        negated = {each.predicate for each in literals_in(axiom.condition) if not each.is_positive} & derived
        if axiom.name in flood(negated, reads.__getitem__):
            raise InputError(f"{quoted(axiom.name)} is derived from its own negation", line=axiom.line)


def _read_start(section: Expression, words: Vocabulary, derived: set[str], problem: Problem) -> None:
    denied = []
    for fact in with_checks(section.parts(1, "an atom")):
        if fact.head == EQUALS:
            _read_value(fact, words, problem)
        elif fact.head == "not":
            fact.expect(2)
            denied.append(fact.part(1, "an atom"))
            words.atom(fact[1], ())
        elif fact.head == "at" and isinstance(fact[-1], Expression):
            raise fact.mistake("time is not supported, so neither are timed literals")
        elif words.atom(fact, ()).predicate in derived:
            raise fact.mistake(f"{quoted(fact.head)} is derived, so the start cannot state it")
        else:
            problem.atoms[tuple(fact)] = None
    for fact in (fact for fact in denied if tuple(fact) in problem.atoms):
        raise fact.mistake(f"the start says both that {quoted(fact)} holds and that it does not")


def _read_value(fact: Expression, words: Vocabulary, problem: Problem) -> None:
    fact.expect(3)
    function, value = fact.part(1, "a function"), fact[2]
    if function == [TOTAL_COST]:
        if whole_cost(value, fact):
            raise fact.mistake("the total cost must begin at 0")
        return
    words.atom(function, (), is_function=True)
    if problem.values.setdefault(tuple(function), (value, fact))[0] != value:
        raise fact.mistake(f"{quoted(function)} has two values")


def _is_by_cost(metric: Expression) -> bool:
    """Without durative actions, a plan's time is its length."""
    for name in (TOTAL_COST, "total-time"):
        if metric[1:] in (["minimize", name], ["minimize", [name]]):
            return name == TOTAL_COST
    raise metric.mistake(f"the only metric is `minimize ({TOTAL_COST})`, not {quoted(metric)}")
