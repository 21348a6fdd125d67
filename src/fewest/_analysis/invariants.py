"""Sums that no move changes: parities of arrangements, totals of twists, and colours of a piece's site."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import gcd
from typing import Literal, NamedTuple

from .._model.checkpoints import with_checks
from .._model.guards import State
from .modular import Span
from .pieces import Census, Flow, Structure, components

_MOST_FEATURES = 1024
Equation = dict[int, int]  # a coefficient for each feature


class Feature(NamedTuple):
    """A number read off a state: an orbit's parity or total twist, or 1 if a lone piece is on `site`."""

    kind: Literal["parity", "twist", "place"]
    subject: int  # an orbit, or for "place" a piece
    site: int = -1


class Invariant(NamedTuple):
    terms: tuple[tuple[Feature, int], ...]
    modulus: int

    def value(self, structure: Structure, state: State) -> int:
        return sum(weight * _read(feature, structure, state) for feature, weight in self.terms) % self.modulus


def _read(feature: Feature, structure: Structure, state: State) -> int:
    if feature.kind == "place":
        return structure.piece_at[feature.site][state[feature.site]] == feature.subject
    orbit = structure.orbits[feature.subject]
    if feature.kind == "twist":
        return sum(structure.twist(site, state[site]) for site in orbit.sites)
    pieces = [orbit.piece_of[state[site]] for site in orbit.sites]
    return _parity(dict(zip(sorted(pieces), pieces, strict=True)))


def _parity(permutation: dict[int, int]) -> int:
    return (len(permutation) - len(components(permutation, permutation.items()))) % 2


def invariants_of(structure: Structure, counts: Census) -> tuple[Invariant, ...]:
    """The invariants of states that hold these conserved pieces."""
    census = Counter(dict(counts))
    twists = _twist_moduli(structure, census)
    found, flows_in = [], defaultdict[int, list[Flow]](list)
    for flow in with_checks(structure.flows if twists else ()):
        for orbit in {structure.orbit_of[move.site] for move in flow.moves}:
            flows_in[orbit].append(flow)
    for feature, modulus in with_checks(twists.items()):
        changes = (_change(feature, structure, flow, modulus) for flow in flows_in[feature.subject])
        modulus = gcd(modulus, *changes)
        if modulus > 1:
            found.append(Invariant(((feature, 1),), modulus))
    primes = {prime for modulus in twists.values() for prime in _prime_factors(modulus)}
    for prime in sorted(primes | {2}):
        features = [feature for feature, modulus in twists.items() if modulus % prime == 0]
        if prime == 2 and (parities := list(_parity_features(structure, census))):
            features += parities + _place_features(structure, census)
        if 0 < len(features) <= _MOST_FEATURES:
            found += _combinations(structure, features, prime)
    return tuple(found)


def _twist_moduli(structure: Structure, census: Counter[int]) -> dict[Feature, int]:
    moduli = {}
    for index, orbit in enumerate(structure.orbits):
        if orbit.twists > 1 and structure.permutes(orbit):
            present = [piece for piece in orbit.piece_of.values() if census[piece]]
            moduli[Feature("twist", index)] = gcd(
                *(len(structure.pieces[piece].symbols) for piece in present)
            )
    return moduli


def _parity_features(structure: Structure, census: Counter[int]) -> Iterator[Feature]:
    for index, orbit in enumerate(structure.orbits):
        distinct = all(census[piece] <= 1 for piece in orbit.piece_of.values())
        if len(orbit.sites) > 1 and structure.permutes(orbit) and distinct:
            yield Feature("parity", index)


def _place_features(structure: Structure, census: Counter[int]) -> list[Feature]:
    """The sites of a lone blank, whose colour on a chequerboard goes with the parity."""
    return [
        Feature("place", piece, site)
        for orbit in structure.orbits
        if (piece := orbit.piece_of.get(-1 if structure.filler is None else structure.filler, -1)) in census
        and census[piece] == 1
        for site in orbit.sites
    ]


def _change(feature: Feature, structure: Structure, flow: Flow, modulus: int) -> int:
    """What a rule adds to an orbit's parity or total twist."""
    moves = [move for move in flow.moves if structure.orbit_of[move.site] == feature.subject]
    if feature.kind == "parity":
        return _parity({move.source: move.site for move in moves})
    pieces = (structure.pieces[piece] for piece in structure.orbits[feature.subject].piece_of.values())
    symbols = next(piece.symbols for piece in pieces if len(piece.symbols) % modulus == 0)
    return sum(symbols.index(move.image(symbols[0])) for move in moves)


def _equations(structure: Structure, features: Sequence[Feature], prime: int) -> Iterator[Equation]:
    """What the weights of the features must satisfy for no rule to change their sum."""
    place = {feature.site: index for index, feature in enumerate(features) if feature.kind == "place"}
    by_orbit: dict[int, list[int]] = {}
    for index, feature in enumerate(features):
        if feature.kind != "place":
            by_orbit.setdefault(feature.subject, []).append(index)
    for flow in with_checks(structure.flows):
        orbits = {structure.orbit_of[move.site] for move in flow.moves}
        equation = Counter(
            {
                i: _change(features[i], structure, flow, prime)
                for orbit in orbits
                for i in by_orbit.get(orbit, ())
            }
        )
        blank_seen = {
            structure.orbit_of[site] for site, held in flow.pinned.items() if held == structure.filler
        }
        for move in flow.moves:
            if move.source not in place or move.source == move.site:
                continue
            step = {place[move.site]: 1, place[move.source]: -1}
            if flow.pinned.get(move.source) == structure.filler:
                equation.update(step)
            elif structure.orbit_of[move.source] not in blank_seen:
                yield step  # the blank may or may not ride along, so that must not matter
        yield equation


def _combinations(structure: Structure, features: Sequence[Feature], prime: int) -> Iterator[Invariant]:
    for weights in _null_space(_equations(structure, features, prime), len(features), prime):
        terms = tuple((features[index], weight) for index, weight in sorted(weights.items()))
        lone_twist = len(terms) == 1 and terms[0][0].kind == "twist"
        if not lone_twist and any(feature.kind != "place" for feature, _ in terms):
            yield Invariant(terms, prime)


def _null_space(equations: Iterator[Equation], unknowns: int, prime: int) -> Iterator[Equation]:
    """A basis of the solutions modulo a prime."""
    span = Span(unknowns, prime)
    for equation in equations:
        span.add(span.vector(equation))
    rows = {pivot: span.entries(span.remainder(row, keeps_lead=True)) for pivot, row in span.rows.items()}
    for free in sorted(set(range(unknowns)) - rows.keys()):
        yield {free: 1} | {pivot: -row[free] % prime for pivot, row in rows.items() if free in row}


def _prime_factors(number: int) -> list[int]:
    return [p for p in range(2, number + 1) if number % p == 0 and all(p % d for d in range(2, p))]
