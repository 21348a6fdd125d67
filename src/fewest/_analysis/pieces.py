"""Pieces and orbits: what the rules move about, and where it can go.

An orbit is a set of sites between which symbols travel. A piece is a set of an orbit's symbols that the
effects' maps turn into one another, such as a corner's three twists.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from math import factorial, prod
from typing import NamedTuple, TypeVar

from .._model.checkpoints import with_checks
from .._model.guards import State
from .._model.rules import Carry, Domains, Rule, Rules, only

T = TypeVar("T", bound=Hashable)
Census = frozenset[tuple[int, int]]  # (piece, count)
_MOST_TWISTS = 512


class Flow(NamedTuple):
    """A rule seen as pieces that move, and (site, symbol) pairs that it may destroy or create."""

    moves: tuple[Carry, ...]
    pinned: dict[int, int]  # the symbol on each site where the guard leaves no choice
    lost: tuple[tuple[int, int], ...]
    made: tuple[tuple[int, int], ...]


class Piece(NamedTuple):
    orbit: int
    symbols: tuple[int, ...]  # by twist, where the orbit has twists


class Orbit(NamedTuple):
    sites: tuple[int, ...]
    piece_of: dict[int, int]  # by symbol
    twists: int  # every map adds a constant twist, modulo this; 0 if the maps are not of that kind


@dataclass(frozen=True, eq=False)
class Structure:
    rules: Rules
    flows: tuple[Flow, ...]
    orbits: tuple[Orbit, ...]
    pieces: tuple[Piece, ...]
    orbit_of: tuple[int, ...]  # by site

    @cached_property
    def piece_at(self) -> list[dict[int, int]]:
        """By site, then by symbol."""
        return [self.orbits[orbit].piece_of for orbit in self.orbit_of]

    @cached_property
    def may_shrink(self) -> frozenset[int]:
        return frozenset(self.piece_at[site][symbol] for flow in self.flows for site, symbol in flow.lost)

    @cached_property
    def may_grow(self) -> frozenset[int]:
        return frozenset(self.piece_at[site][symbol] for flow in self.flows for site, symbol in flow.made)

    @cached_property
    def conserved(self) -> frozenset[int]:
        return frozenset(range(len(self.pieces))) - self.may_shrink - self.may_grow

    @cached_property
    def filler(self) -> int | None:
        """A symbol that every rule moves, like a blank. If there are several, the rarest in guards."""
        moved = [{flow.pinned.get(move.source) for move in flow.moves} for flow in self.flows]
        candidates = {symbol for symbol in set.intersection(*moved) if symbol is not None} if moved else set()
        tested = Counter(symbol for flow in self.flows for symbol in flow.pinned.values())
        return min(candidates, key=lambda symbol: (tested[symbol], symbol), default=None)

    def twist(self, site: int, symbol: int) -> int:
        return self.pieces[self.piece_at[site][symbol]].symbols.index(symbol)

    def census(self, state: State) -> Counter[int]:
        """How many of each piece the state holds."""
        return Counter(map(dict.__getitem__, self.piece_at, state))

    def conserved_census(self, state: State) -> Census:
        """The counts that every state reachable from this one shares."""
        return frozenset(item for item in self.census(state).items() if item[0] in self.conserved)

    def permutes(self, orbit: Orbit) -> bool:
        return self.conserved.issuperset(orbit.piece_of.values())

    @property
    def only_permutes(self) -> bool:
        return len(self.conserved) == len(self.pieces)

    @property
    def has_only_variables(self) -> bool:
        """Whether each site has values of its own, as opposed to pieces that travel among the sites."""
        return len(self.orbits) == len(self.orbit_of)

    def arrangements(self, census: Counter[int], told_apart: Collection[int] | None = None) -> int:
        """An upper bound on the number of states, if only the pieces `told_apart` are seen (default: all)."""
        seen = range(len(self.pieces)) if told_apart is None else told_apart
        return prod(self._orbit_arrangements(orbit, census, seen) for orbit in self.orbits)

    def _orbit_arrangements(self, orbit: Orbit, census: Counter[int], seen: Collection[int]) -> int:
        if not self.permutes(orbit):
            domains = (self.rules.domains[site] for site in orbit.sites)
            return prod(len({s if orbit.piece_of[s] in seen else -1 for s in domain}) for domain in domains)
        counts = {piece: census[piece] for piece in set(orbit.piece_of.values()) if piece in seen}
        unseen = len(orbit.sites) - sum(counts.values())
        placements = factorial(len(orbit.sites)) // prod(map(factorial, [unseen, *counts.values()]))
        return placements * prod(len(self.pieces[piece].symbols) ** n for piece, n in counts.items())


def structure_of(rules: Rules) -> Structure:
    flows = tuple(_flow(rule, rules.domains) for rule in with_checks(rules.rules))
    carries = [
        carry for rule, flow in zip(rules.rules, flows, strict=True) for carry in rule.carries + flow.moves
    ]
    groups = components(range(len(rules.domains)), ((carry.site, carry.source) for carry in carries))
    orbit_of = {site: orbit for orbit, sites in enumerate(groups) for site in sites}
    maps: list[set[tuple[int, ...]]] = [set() for _ in groups]
    for carry in carries:
        if carry.mapping is not None:
            maps[orbit_of[carry.site]].add(carry.mapping)

    orbits: list[Orbit] = []
    pieces: list[Piece] = []
    for sites, orbit_maps in zip(with_checks(groups), maps, strict=True):
        symbols = sorted(frozenset().union(*{rules.domains[site] for site in sites}))
        classes, twists = _twist_classes(symbols, sorted(orbit_maps))
        piece_of = {symbol: len(pieces) + index for index, each in enumerate(classes) for symbol in each}
        pieces += [Piece(len(orbits), tuple(each)) for each in classes]
        orbits.append(Orbit(tuple(sites), piece_of, twists))
    return Structure(
        rules, flows, tuple(orbits), tuple(pieces), tuple(map(orbit_of.__getitem__, sorted(orbit_of)))
    )


def components(items: Iterable[T], links: Iterable[tuple[T, T]]) -> list[list[T]]:
    """The items grouped by the links between them, in their own order."""
    leader = {item: item for item in items}

    def find(item: T) -> T:
        while leader[item] != item:
            leader[item] = leader[leader[item]]
            item = leader[item]
        return item

    for a, b in links:
        leader[find(a)] = find(b)
    groups: dict[T, list[T]] = {}
    for item in leader:
        groups.setdefault(find(item), []).append(item)
    return list(groups.values())


def _flow(rule: Rule, domains: Domains) -> Flow:
    guard = dict(rule.guard)
    held = {site: guard.get(site, domains[site]) for site in rule.touched_sites}
    pinned = {site: only(symbols) for site, symbols in held.items() if len(symbols) == 1}
    vacated, moves, made = dict.fromkeys(rule.changed_sites), [], []
    for carry in rule.carries:
        if carry.source in vacated:
            del vacated[carry.source]
            moves.append(carry)
        else:
            made += [(carry.site, symbol) for symbol in carry.images(held[carry.source])]
    for site, symbol in rule.writes:
        source = next((source for source in vacated if pinned.get(source) == symbol), None)
        if source is None:
            made.append((site, symbol))
        else:
            del vacated[source]
            moves.append(Carry(site, source))
    lost = tuple((site, symbol) for site in vacated for symbol in held[site])
    return Flow(tuple(moves), pinned, lost, tuple(made))


def _twist_classes(symbols: list[int], maps: list[tuple[int, ...]]) -> tuple[list[list[int]], int]:
    """The symbols grouped into pieces, each in order of twist if one twist generates all the maps."""
    present = set(symbols)
    links = [(s, mapping[s]) for mapping in maps for s in symbols if mapping[s] in present]
    classes = components(symbols, links)
    if not maps:
        return classes, 1
    actions = [{symbol: mapping[symbol] for symbol in symbols} for mapping in maps]
    if all(set(action.values()) == present for action in actions):
        # Twists by 2 and by 3 of 6 generate all six, though neither does alone.
        pairs = ({s: a[b[s]] for s in symbols} for a in actions[:8] for b in actions[:8])
        for twist in (*actions, *pairs):
            powers = _powers(twist)
            if all(action in powers for action in actions):
                return [list(dict.fromkeys(power[each[0]] for power in powers)) for each in classes], len(
                    powers
                )
    return classes, 0


def _powers(twist: dict[int, int]) -> list[dict[int, int]]:
    powers = [{symbol: symbol for symbol in twist}]
    while (following := {symbol: twist[image] for symbol, image in powers[-1].items()}) != powers[0]:
        if len(powers) == _MOST_TWISTS:
            return []
        powers.append(following)
    return powers
