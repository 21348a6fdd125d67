"""Conditions such as `{ some = "a b" }`: their text, and the patterns that they stand for on one level."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..._model.board import Board, as_list
from ..._model.errors import InputError, quoted, unknown
from ..._model.goal import Clause, Pattern
from ..._model.guards import Guard, SymbolSet
from ..._model.limits import whole_number
from ..._model.notation.alphabet import Alphabet
from ..._model.stencil import Surface
from .placement import Placement
from .rewrite import Rewrite

KEYS = ("some", "none", "count", "directions")
_MOST_SPREAD = 100_000  # tests, in all the alternatives that one `some` is written out as


def patterns_in(given: Mapping[str, Any], key: str) -> list[Any]:
    patterns = given.get(key, [])
    return [patterns] if isinstance(patterns, str) else as_list(patterns, "a pattern in quotes, or a list")


@dataclass(frozen=True, eq=False)
class Condition:
    """All of its parts must hold."""

    some: tuple[Placement, ...]
    none: tuple[Placement, ...]
    counts: tuple[tuple[int, int], ...]  # of written symbols
    words: str
    patterns: tuple[Rewrite, ...]

    @classmethod
    def read(cls, given: object, board: Board, alphabet: Alphabet) -> Condition:
        _check_keys(given)
        assert isinstance(given, Mapping)
        counts = {name: whole_number(n, "a count", 0) for name, n in given.get("count", {}).items()}
        some, none = (patterns_in(given, key) for key in ("some", "none"))
        if not (some or none or counts):
            raise InputError('a condition needs `some`, `none` or `count`, like { none = "a" }')
        patterns = tuple(Rewrite.pattern(text, alphabet.names) for text in some + none)
        placed = tuple(
            Placement.checked(pattern.stencil(alphabet), board, given.get("directions"), None)
            for pattern in patterns
        )
        parts = [f"{n} of {name}" for name, n in counts.items()]
        parts += [f"{quoted(text)} somewhere" for text in some] + [f"{quoted(text)} nowhere" for text in none]
        return cls(
            some=placed[: len(some)],
            none=placed[len(some) :],
            counts=tuple(sorted((alphabet.number(name), n) for name, n in counts.items())),
            words="any position with " + ", ".join(parts),
            patterns=patterns,
        )

    def pattern(self, board: Board, surface: Surface, alphabet: Alphabet) -> Pattern | None:
        """With as much as possible in its guard, which every analysis reads. None if it can never hold."""
        tests: dict[int, SymbolSet] = {}
        counts, clauses = [], []
        for symbol, count in self.counts:
            piece, sites = _counted(symbol, surface, alphabet)
            if sites is None:
                counts.append((piece, count))
            else:
                clauses.append(Clause(tuple(((site, frozenset([piece])),) for site in sites), count, count))
        clauses += [Clause(guards, 1, len(guards)) for guards in _fits(self.some, board, surface)]
        clauses += [Clause(guards, 0, 0) for guards in _fits(self.none, board, surface)]
        if any(clause.least > len(clause.guards) for clause in clauses):
            return None
        left = [rest for clause in clauses if (rest := _folded(clause, tests, surface)).guards]
        if not all(tests.values()):
            return None
        return Pattern(tuple(sorted(tests.items())), tuple(counts), tuple(left))

    def alternatives(self, board: Board, surface: Surface, alphabet: Alphabet) -> list[Pattern]:
        """The same as patterns of which any will do: a lone `some` becomes one for each of its places."""
        pattern = self.pattern(board, surface, alphabet)
        if pattern is None or len(pattern.clauses) != 1:
            return [] if pattern is None else [pattern]
        (clause,) = pattern.clauses
        is_some = clause.least == 1 and clause.most == len(clause.guards)
        if not is_some or len(clause.guards) * len(pattern.guard) > _MOST_SPREAD:
            return [pattern]
        joined = (_narrowed(dict(pattern.guard), guard) for guard in clause.guards)
        return [
            Pattern(tuple(sorted(tests.items())), pattern.counts) for tests in joined if all(tests.values())
        ]


def _check_keys(given: object) -> None:
    if not isinstance(given, Mapping):
        raise InputError(
            f'a condition is a table like {{ some = "a b" }} or {{ none = "a" }}, not {quoted(given)}'
        )
    for key in given.keys() - set(KEYS):
        raise unknown("key", key, KEYS)
    if "count" in given and not (isinstance(given["count"], Mapping) and given["count"]):
        raise InputError("a goal by counts is written { count = { SYMBOL = N } }")


def _counted(symbol: int, surface: Surface, alphabet: Alphabet) -> tuple[int, list[int] | None]:
    """A written symbol's piece, and the sites where it is written so; None if those are all that hold it."""
    piece, mark = alphabet.ground.piece_of[symbol], alphabet.ground.mark_of[symbol]
    holding = [site for site, domain in enumerate(surface.domains) if piece in domain]
    sites = [site for site in holding if surface.marks[site] == mark]
    return piece, None if sites == holding else sites


def _fits(placements: Iterable[Placement], board: Board, surface: Surface) -> Iterator[tuple[Guard, ...]]:
    for placement in placements:
        rules = placement.written_out(board, surface, placement.directions)
        yield tuple(dict.fromkeys(rule.guard for rule in rules))


def _folded(clause: Clause, tests: dict[int, SymbolSet], surface: Surface) -> Clause:
    """Move to `tests` whatever the clause says of single sites, and return the rest."""
    if clause.least == len(clause.guards):  # all must hold
        for guard in clause.guards:
            _narrowed(tests, guard)
        return Clause((), 0, 0)
    if clause.most:
        return clause
    for guard in clause.guards:
        if len(guard) == 1:
            _narrowed(tests, tuple((site, surface.domains[site] - held) for site, held in guard))
    return Clause(tuple(guard for guard in clause.guards if len(guard) != 1), 0, 0)


def _narrowed(tests: dict[int, SymbolSet], guard: Guard) -> dict[int, SymbolSet]:
    tests.update((site, allowed & tests.get(site, allowed)) for site, allowed in guard)
    return tests
