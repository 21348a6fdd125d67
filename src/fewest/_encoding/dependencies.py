"""Which rules enable, disable or contradict which, as stubborn sets need it."""

from __future__ import annotations

from collections import defaultdict
from functools import reduce
from itertools import chain
from operator import or_

import numpy as np

from .._analysis.narrowing import guard_within
from .._model.checkpoints import with_checks
from .._model.goal import Goal
from .._model.guards import SymbolSet
from .._model.rules import Rules
from .._native.arrays import offsets
from .._native.moves import PROBE
from .._native.pruning import Dependencies
from .machine import probe_of
from .packing import Packing

_MOST_BITS = 1 << 28  # of all parties


def compile_dependencies(rules: Rules, goal: Goal, packing: Packing) -> Dependencies | None:
    """None unless the rules only test and write, nothing is forbidden, and the goal is one guard."""
    (pattern, *others), count = goal.as_patterns, len(rules.rules)
    wanted = guard_within(pattern.guard, rules.domains)
    if others or pattern.counts or wanted is None or rules.avoid or any(rule.carries for rule in rules.rules):
        return None
    guards = [*(rule.guard for rule in rules.rules), wanted]
    tests = {test: number for number, test in enumerate(dict.fromkeys(chain(*guards)))}
    writes = dict.fromkeys(write for rule in rules.rules for write in rule.writes)
    if (2 * len(tests) + len(writes)) * count > _MOST_BITS:
        return None

    writers: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))  # by site and symbol
    testers: dict[int, dict[SymbolSet, int]] = defaultdict(lambda: defaultdict(int))
    for number, rule in with_checks(enumerate(rules.rules)):
        for site, symbol in rule.writes:
            writers[site][symbol] |= 1 << number
        for site, allowed in rule.guard:
            testers[site][allowed] |= 1 << number

    def writing(site: int, symbols: SymbolSet) -> int:
        return reduce(or_, (bits for symbol, bits in writers[site].items() if symbol in symbols), 0)

    parties = [writing(site, allowed) for site, allowed in with_checks(tests)]
    parties += [writing(site, rules.domains[site] - allowed) for site, allowed in with_checks(tests)]
    harmed = {write: number for number, write in enumerate(writes, len(parties))}
    for site, symbol in with_checks(writes):
        disabled = (bits for allowed, bits in testers[site].items() if symbol not in allowed)
        parties.append(reduce(or_, disabled, writing(site, rules.domains[site] - {symbol})))
    clashes = [
        [*(len(tests) + tests[test] for test in rule.guard), *map(harmed.__getitem__, rule.writes)]
        for rule in rules.rules
    ]
    passes = [[symbol in allowed for symbol in packing.fields[site].symbols] for site, allowed in tests]
    places = zip(tests, offsets(list(map(len, passes))).tolist(), strict=False)
    words = count // 64 + 1
    packed = b"".join(party.to_bytes(8 * words, "little") for party in parties)
    return Dependencies(
        parties=np.frombuffer(packed, "<u8").astype(np.uint64).reshape(-1, words),
        first_test=offsets(list(map(len, guards))),
        tests=np.array([tests[test] for test in chain(*guards)], np.int32),
        probes=np.array([probe_of(packing.fields[site], offset) for (site, _), offset in places], PROBE),
        passes=np.array([*chain(*passes)], bool),
        first_clash=offsets(list(map(len, clashes))),
        clashes=np.array([*chain(*clashes)], np.int32),
    )
