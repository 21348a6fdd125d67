"""A guard says what some sites must hold. Sites and symbols are numbers from 0."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from .checkpoints import with_checks

State = tuple[int, ...]
SymbolSet = frozenset[int]
Guard = tuple[tuple[int, SymbolSet], ...]


def holds(guard: Guard, state: Sequence[int]) -> bool:
    for site, allowed in guard:  # noqa: SIM110 (thrice as quick as `all`)
        if state[site] not in allowed:
            return False
    return True


class Matcher:
    """Finds which of many guards hold. Each is filed under one test, and tried only where that passes."""

    def __init__(self, guards: Iterable[Guard]) -> None:
        self._guards, self._empty = list(guards), list[int]()
        self._by_site: list[tuple[int, _Filed]] | None = None

    def passing(self, state: State) -> list[int]:
        """Their numbers, in order."""
        if self._by_site is None:
            self._by_site = self._filed(state)
        guards, numbers = self._guards, self._empty.copy()
        for site, by_symbol in self._by_site:
            for number in by_symbol[state[site]]:
                if holds(guards[number], state):
                    numbers.append(number)
        numbers.sort()
        return numbers

    def _filed(self, sample: State) -> list[tuple[int, _Filed]]:
        """Under the test that the fewest of the sample's symbols pass, such as the one for a blank."""
        held, by_site = Counter(sample), defaultdict[int, _Filed](_Filed)
        tested = {allowed for guard in self._guards for _, allowed in guard}
        passes = {allowed: sum(map(held.__getitem__, allowed)) for allowed in tested}
        for number, guard in with_checks(enumerate(self._guards)):
            if guard:
                site, allowed = min(guard, key=lambda test: passes[test[1]])
                by_site[site].add(allowed, number)
        self._empty = [number for number, guard in enumerate(self._guards) if not guard]
        return list(by_site.items())


class _Filed(dict[int, list[int]]):
    """For one site, by symbol: the guards whose test it passes. A symbol's list is made when it is met."""

    def __init__(self) -> None:
        self._by_only_symbol: dict[int, list[int]] = {}
        self._by_set: dict[SymbolSet, list[int]] = {}

    def add(self, allowed: SymbolSet, number: int) -> None:
        if len(allowed) == 1:
            self._by_only_symbol.setdefault(min(allowed), []).append(number)
        else:
            self._by_set.setdefault(allowed, []).append(number)

    def __missing__(self, symbol: int) -> list[int]:
        in_sets = [number for allowed, each in self._by_set.items() if symbol in allowed for number in each]
        self[symbol] = self._by_only_symbol.get(symbol, []) + in_sets
        return self[symbol]
