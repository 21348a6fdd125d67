"""Fingerprints that tell whether stored work belongs to a question. Stored files depend on this recipe."""

from __future__ import annotations

import hashlib
import json

from .._model.checkpoints import with_checks
from .._model.game import AnyRules, Consequence, Game, Ray
from .._model.goal import Goal, Pattern
from .._model.guards import Guard
from .._model.rules import Rule, Rules
from .._model.stencil import Stencil


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=sorted).encode()).hexdigest()


def rules_fingerprint(rules: Rules) -> str:
    """Covers symbols, sites, effects, costs and forbidden positions; not the moves' names or order."""
    moves = sorted({digest(_plain(rule, rules)) for rule in with_checks(rules.rules)})
    return digest(
        [rules.symbols, rules.domains, moves, sorted({digest(sorted(guard)) for guard in rules.avoid})]
    )


def ordered_fingerprint(rules: Rules) -> str:
    """For work that refers to rules by their number."""
    return digest([rules_fingerprint(rules), [_plain(rule, rules) for rule in rules.rules]])


def goal_fingerprint(goal: Goal) -> str:
    return digest(sorted(set(map(_pattern, goal.as_patterns))))


def game_fingerprint(game: Game) -> str:
    """As for plain rules. The order of consequences, and of their places, is part of their meaning."""

    def consequence(whole: Consequence | None) -> object:
        return whole and [_plain(rule, game) for rule in whole.rules]

    stencils = {ray.stencil: _stencil(ray.stencil) for _, _, ray, _ in game.actions if ray}
    conditions = {id(when): _pattern(when) for _, when, _, _ in game.actions if when}
    moves = {
        digest(
            [
                _plain(rule, game),
                conditions.get(id(when)),
                ray and _ray(ray, stencils),
                consequence(everywhere),
            ]
        )
        for rule, when, ray, everywhere in with_checks(game.actions)
    }
    after, avoid = list(map(consequence, game.after)), sorted(set(map(_pattern, game.avoid)))
    return digest([game.symbols, game.domains, game.marks, sorted(moves), after, avoid])


def _ray(ray: Ray, stencils: dict[Stencil, str]) -> object:
    return stencils[ray.stencil], ray.origin.line[ray.origin.first :]


def _stencil(stencil: Stencil) -> str:
    return digest([stencil.tests, stencil.effects, stencil.runs])


def _pattern(pattern: Pattern) -> str:
    clauses = sorted([sorted(map(_sorted, each.guards)), each.least, each.most] for each in pattern.clauses)
    return digest([_sorted(pattern.guard), pattern.counts, *clauses])


def _sorted(guard: Guard) -> list[tuple[int, list[int]]]:
    return sorted((site, sorted(allowed)) for site, allowed in guard)


def _plain(rule: Rule, rules: AnyRules) -> object:
    carries = [
        [site, source, mapping and [mapping[symbol] for symbol in sorted(rules.domains[source])]]
        for site, source, mapping in rule.carries
    ]
    return [_sorted(rule.guard), rule.writes, carries, rule.cost]
