"""Symmetries of a board and its rules, mirrors and relabellings included.

The puzzle is written as a graph over sites, atoms (a symbol on a site), rules and goals. Its automorphisms
are the symmetries, so one search finds turns of a grid, renamings of pegs and reflections of a cube alike.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .._model.checkpoints import with_checks
from .._model.goal import Goal
from .._model.guards import Guard, State
from .._model.rules import Carry, Rule, Rules
from .._native.arrays import Array
from .automorphisms import automorphisms, generators
from .narrowing import guard_within, is_within

_MOST_SYMMETRIES = 48
_MOST_LINKS = 200_000
_ON, _TESTS, _WRITES, _CARRIES, _COUNTS, _OWNS = range(6)


class Symmetry(NamedTuple):
    action: Rule  # takes a state to its image
    rule_as: Array  # the image of each rule, by number


def symmetries_of(rules: Rules, fixed: tuple[Goal, ...]) -> list[Symmetry]:
    """A group, identity first, that keeps the rules, the forbidden positions and each of `fixed`."""
    if (graph := _graph_of(rules, fixed)) is None:
        return [Symmetry(Rule((), (), ()), np.arange(len(rules.rules)))]
    return list(map(graph.symmetry, automorphisms(*graph.arrays(), len(graph.atoms), _MOST_SYMMETRIES)))


def generators_of(rules: Rules, fixed: tuple[Goal, ...]) -> list[Symmetry]:
    """Of a group of any size that keeps the same. Each action carries only what it changes."""
    if (graph := _graph_of(rules, fixed)) is None:
        return []
    found = (graph.symmetry(mapping, is_sparse=True) for mapping in with_checks(generators(*graph.arrays())))
    return [each for each in found if each.action.carries]


def time_reversal(
    rules: Rules, backward: Rules, ends: tuple[State, State], group: Sequence[Rule]
) -> Rule | None:
    """A symmetry that swaps the rules with their reverses, and the two ends, and keeps orbits whole.

    It takes each path from one end to a path back from the other, so both ends have the same layers.
    """
    if not all(is_within(end, rules.domains) for end in ends) or len(rules.rules) != len(backward.rules):
        return None
    if (graph := _graph_of(replace(rules, rules=(*rules.rules, *backward.rules)), ())) is None:
        return None
    count = len(rules.rules)
    ahead, behind = (graph.add_side(end, range(n * count, (n + 1) * count)) for n, end in enumerate(ends))
    mapping = next((each for each in generators(*graph.arrays()) if each[ahead] == behind), None)
    if mapping is None:
        return None
    action = graph.symmetry(mapping).action
    mirror, *others = (graph.atom_mapping(each) for each in (action, *group))
    is_normal = {mirror[each].tobytes() for each in others} == {each[mirror].tobytes() for each in others}
    return action if is_normal else None


def _graph_of(rules: Rules, fixed: tuple[Goal, ...]) -> _Graph | None:
    """None if it is too large."""
    graph = _Graph(rules)
    for index, rule in enumerate(with_checks(rules.rules)):
        graph.add_rule(index, rule)
        if len(graph.links) > _MOST_LINKS:
            return None
    for guard in set(rules.avoid):
        graph.add_pattern("avoid", guard, ())
    for index, goal in enumerate(fixed):
        assert not goal.has_clauses, "only a game's engine reads clauses"
        for simple, counts in {(guard_within(g, rules.domains), counts) for g, counts, _ in goal.as_patterns}:
            if simple is not None:
                graph.add_pattern(("goal", index), simple, counts)
    return graph


class _Graph:
    """Nodes are numbered atoms first, then sites, then rules."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._palette: dict[Hashable, int] = {}
        self.colours: list[int] = []
        self.links: list[tuple[int, int, int, int]] = []
        changing = [site for site, domain in enumerate(rules.domains) if len(domain) > 1]
        self.atoms = [(site, symbol) for site in changing for symbol in sorted(rules.domains[site])]
        self._atom = {atom: self._node("atom") for atom in self.atoms}
        sites = {site: self._node("site") for site in changing}
        self.links += [(_ON, node, sites[site], sites[site]) for (site, _), node in self._atom.items()]
        self._first_rule = len(self.colours)
        for rule in with_checks(rules.rules):
            self._node(("rule", rule.cost))

    def _node(self, colour: Hashable) -> int:
        self.colours.append(self._palette.setdefault(colour, len(self._palette)))
        return len(self.colours) - 1

    def _link(self, kind: int, node: int, atoms: Sequence[tuple[int, int]]) -> None:
        self.links += [
            (kind, node, self._atom[atom], self._atom[atom]) for atom in atoms if atom in self._atom
        ]

    def _link_guard(self, node: int, guard: Guard) -> None:
        self._link(_TESTS, node, [(site, symbol) for site, allowed in guard for symbol in allowed])

    def add_rule(self, index: int, rule: Rule) -> None:
        node, guard = self._first_rule + index, dict(rule.guard)
        self._link_guard(node, rule.guard)
        self._link(_WRITES, node, rule.writes)
        for carry in rule.carries:
            for symbol in guard.get(carry.source, self._rules.domains[carry.source]):
                ends = self._atom[carry.source, symbol], self._atom[carry.site, carry.image(symbol)]
                self.links.append((_CARRIES, node, *ends))

    def add_pattern(self, colour: Hashable, guard: Guard, counts: Sequence[tuple[int, int]]) -> None:
        node = self._node(colour)
        self._link_guard(node, guard)
        for symbol, count in counts:
            counter = self._node(("count", count - self._rules.domains.count(frozenset([symbol]))))
            self.links.append((_COUNTS, node, counter, counter))
            self._link(_COUNTS, counter, [atom for atom in self.atoms if atom[1] == symbol])

    def add_side(self, end: State, rules: range) -> int:
        """A node for a search from this state by these rules."""
        node = self._node("side")
        self._link(_TESTS, node, list(enumerate(end)))
        self.links += [(_OWNS, node, self._first_rule + rule, self._first_rule + rule) for rule in rules]
        return node

    def atom_mapping(self, action: Rule) -> Array:
        mapping = np.arange(len(self.atoms))
        for carry in action.carries:
            for symbol in self._rules.domains[carry.source]:
                mapping[self._atom[carry.source, symbol]] = self._atom[carry.site, carry.image(symbol)]
        return mapping

    def arrays(self) -> tuple[Array, Array]:
        return np.array(self.colours, np.uint64), np.array(self.links, np.int64).reshape(-1, 4)

    def symmetry(self, mapping: Array, *, is_sparse: bool = False) -> Symmetry:
        maps: dict[tuple[int, int], list[int]] = {}
        pairs = [(atom, self.atoms[node]) for atom, node in zip(self.atoms, mapping.tolist(), strict=False)]
        changed = {atom[0] for atom, image in pairs if atom != image or not is_sparse}
        for (source, symbol), (site, image) in (pair for pair in pairs if pair[0][0] in changed):
            if (site, source) not in maps:
                maps[site, source] = list(range(len(self._rules.symbols)))
            maps[site, source][symbol] = image
        carries = tuple(Carry(site, source, tuple(images)) for (site, source), images in maps.items())
        rule_as = mapping[self._first_rule :][: len(self._rules.rules)] - self._first_rule
        return Symmetry(Rule((), (), carries), rule_as)
