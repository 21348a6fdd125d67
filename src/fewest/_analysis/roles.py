"""Who is who among the symbols: the background, a lone mover if there is one, and the pieces that count."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from .._model.checkpoints import with_checks
from .._model.goal import Goal
from .._model.guards import State
from .._model.rules import Rule
from .piece_moves import Atom
from .pieces import Flow, Structure


class Roles(NamedTuple):
    background: int
    mover: int | None  # there is one of it, and every rule needs it on some site
    atoms: tuple[Atom, ...]  # of the other conserved pieces
    bare_sites: int  # how many hold the background
    is_sparse: bool  # that is most of the board


def roles_of(structure: Structure, start: State) -> Roles:
    changing = [site for site, domain in enumerate(structure.rules.domains) if len(domain) > 1]
    held = Counter(start[site] for site in changing)
    mover = _mover(structure, [(site, start[site]) for site in changing if held[start[site]] == 1])
    # What the mover most often steps onto; or else what most sites hold.
    stepped_on = Counter(step[2] for flow in structure.flows if (step := step_of(flow, mover)))
    others = [symbol for symbol in held if symbol != mover] or [0]
    background = max(others, key=lambda symbol: (held[symbol] > 1 and stepped_on[symbol], held[symbol]))
    atoms = tuple(
        (site, symbol)
        for site in with_checks(changing)
        for symbol in sorted(structure.rules.domains[site] - {mover})
        if _is_counted(structure, site, symbol, background if held[background] > 1 else None)
    )
    return Roles(background, mover, atoms, held[background], 2 * held[background] > len(changing))


def _is_counted(structure: Structure, site: int, symbol: int, background: int | None) -> bool:
    piece = structure.piece_at[site][symbol]
    return piece in structure.conserved and background not in structure.pieces[piece].symbols


def _mover(structure: Structure, lone: list[Atom]) -> int | None:
    for site, symbol in lone:
        piece = structure.piece_at[site][symbol]
        is_plain = piece in structure.conserved and len(structure.pieces[piece].symbols) == 1
        is_only = all(symbol not in orbit.piece_of or site in orbit.sites for orbit in structure.orbits)
        if is_plain and is_only and all(symbol in flow.pinned.values() for flow in structure.flows):
            return symbol
    return None


def step_of(flow: Flow, mover: int | None) -> tuple[int, int, int] | None:
    """If the mover swaps with one named symbol, and no third site is named: from, to, and that symbol."""
    if len(flow.pinned) != 2 or len(flow.moves) != 2 or flow.lost or flow.made:
        return None
    (here, own), (there, other) = sorted(flow.pinned.items(), key=lambda test: test[1] != mover)
    is_swap = {(move.site, move.source, move.mapping) for move in flow.moves} == {
        (here, there, None),
        (there, here, None),
    }
    return (here, there, other) if is_swap and own == mover != other else None


class Walks(NamedTuple):
    """The mover's steps over the background, which all cost the same, and its other moves."""

    steps: dict[int, list[tuple[int, int]]]  # [site] -> (rule, site), in move order
    cost: int
    exits: list[int]  # rules
    stops: frozenset[int]  # the sites where some goal wants the mover

    @property
    def can_be_undone(self) -> bool:
        links = {(site, onward) for site, steps in self.steps.items() for _, onward in steps}
        return all((onward, site) in links for site, onward in links)


def walks_of(structure: Structure, roles: Roles, goal: Goal) -> Walks | None:
    """None unless a shortest solution can be had by taking a shortest walk to each other move.

    That holds where nothing else looks at a walk: no position is forbidden, and each goal either wants the
    mover on one site or cannot tell it from the background.
    """
    rules = structure.rules
    if roles.mover is None or roles.bare_sites < 2 or rules.avoid:
        return None
    if (stops := _stops(structure, roles, goal)) is None:
        return None
    found = {
        number: step[:2]
        for number, (rule, flow) in enumerate(zip(rules.rules, structure.flows, strict=True))
        if (step := step_of(flow, roles.mover))
        and step[2] == roles.background
        and _is_unconditional(rule, step)
    }
    if not found:
        return None
    ((cost, _),) = Counter(rules.rules[number].cost for number in found).most_common(1)
    steps: dict[int, list[tuple[int, int]]] = {}
    exits = []
    for number, rule in enumerate(rules.rules):
        if number in found and rule.cost == cost:
            steps.setdefault(found[number][0], []).append((number, found[number][1]))
        else:
            exits.append(number)
    return Walks(steps, cost, exits, stops)


def _is_unconditional(rule: Rule, step: tuple[int, int, int]) -> bool:
    return all(site in step[:2] for site, _ in rule.guard)


def _stops(structure: Structure, roles: Roles, goal: Goal) -> frozenset[int] | None:
    domains, stops = structure.rules.domains, set()
    for guard, _, clauses in goal.as_patterns:  # a walk changes no count
        walked = [(site, allowed & domains[site]) for site, allowed in guard if roles.mover in domains[site]]
        pinned = [site for site, allowed in walked if allowed == {roles.mover}]
        tests = [*walked, *(test for clause in clauses for each in clause.guards for test in each)]
        if pinned:
            stops.add(pinned[0])
        elif any(
            (roles.mover in allowed) != (roles.background in allowed)
            for site, allowed in tests
            if roles.mover in domains[site]
        ):
            return None
    return frozenset(stops)
