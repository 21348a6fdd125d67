"""Seeded puzzles with the structure that tables and symmetries feed on, and can trip over.

Two or three regions, perhaps mirror images, are joined by doors that only some pieces pass. Pieces may be
identical or may twist, and the goal may leave sites open.
"""

import random
from dataclasses import replace
from functools import cache
from itertools import pairwise

from oracles.random_puzzles import Case, Move, fits

STARTS = 5


def _turn(symbols, by, twists):
    return {
        symbol: f"{symbol[0]}{(int(symbol[1]) + by) % twists}" if symbol[0] not in "xy." else symbol
        for symbol in symbols
    }


def _region_moves(rng, size, symbols, twists, has_blank):
    """Moves on sites 0, 1, ..., as (when, take, change)."""
    if has_blank:
        edges = [*pairwise(range(size)), *[(0, size - 1)] * (rng.random() < 0.7)]
        return [({b: [".0"]}, {a: b, b: a}, {}) for edge in edges for a, b in (edge, edge[::-1])]
    moves = []
    if rng.random() < 0.5:
        rings = [[(a, top - a) for a in range((top + 1) // 2)] for top in range(1, size)]
    else:
        rings = [[rng.sample(range(size), rng.randint(2, size))] for _ in range(2)]
    for cycles in rings:
        take = {b: a for cycle in cycles for a, b in pairwise([*cycle, cycle[0]])}
        turned = {site: rng.randrange(twists) for site in take}
        moves.append(({}, take, {site: _turn(symbols, by, twists) for site, by in turned.items() if by}))
        if max(map(len, cycles)) > 2 and rng.random() < 0.7:
            undone = {take[site]: _turn(symbols, -by, twists) for site, by in turned.items() if by}
            moves.append(({}, {a: b for b, a in take.items()}, undone))
    return moves


def _placed(move, sites):
    when, take, change = move
    return Move(
        when={sites[site]: allowed for site, allowed in when.items()},
        take={sites[site]: sites[source] for site, source in take.items()},
        change={sites[site]: mapping for site, mapping in change.items()},
    )


def _doors(rng, here, there, has_blank):
    """Only x and y pass, by changing places; so merging them closes the door."""
    pair = ["x0", ".0"] if has_blank else ["x0", "y0"]
    ways = [pair, pair[::-1]][: 1 if rng.random() < 0.15 else 2]
    return [Move({here: [a], there: [b]}, {here: b, there: a}) for a, b in ways]


def _puzzle(rng):
    """The solved case, each region's sites, and the indices of the pieces that belong nowhere."""
    regions, twists, has_blank = rng.choice([2, 2, 2, 3]), rng.choice([1, 1, 1, 2]), rng.random() < 0.2
    size = 3 if regions == 3 or twists > 1 else 4
    is_mirrored, travellers = rng.random() < 0.7, "x." if has_blank else "xy"
    named = rng.choice(["ab", "aa", "Aa", "Aa", "Aa"])[: size - 2]  # every region has an A of its own
    own = [named.translate(str.maketrans("ab", letters)) for letters in ("ab", "cd", "ef")[:regions]]
    loose = rng.sample(travellers * regions, 2 * regions)
    if "A" in named and rng.random() < 0.8:  # a stray, which no door lets through
        loose[rng.randrange(len(loose))] = "A"
    pieces = [[*letters, *loose[2 * region : 2 * region + 2]] for region, letters in enumerate(own)]
    symbols = [f"{piece}{twist}" for piece in sorted({*"".join(own)}) for twist in range(twists)]
    symbols += [f"{piece}0" for piece in travellers]

    # The second region runs backward, so that a mirror takes it to the first.
    sites = [list(range(region * size + 1, (region + 1) * size + 1)) for region in range(regions)]
    sites[1].reverse()
    inside, moves = _region_moves(rng, size, symbols, twists, has_blank), []
    for region in sites:
        moves += [_placed(move, region) for move in inside]
        inside = inside if is_mirrored else _region_moves(rng, size, symbols, twists, has_blank)
    for here, there in pairwise(sites):
        moves += _doors(rng, here[-1], there[-1], has_blank)

    solved = [""] * (regions * size)
    for region, held in zip(sites, pieces, strict=True):
        for site, piece in zip(region, held, strict=True):
            solved[site - 1] = f"{piece}0"
    return Case(symbols, moves, tuple(solved)), sites, [site - 1 for region in sites for site in region[-2:]]


def _shuffled(rng, solved, sites, loose):
    """The same pieces, mostly each in its own region. That may be another component, or a hopeless one."""
    state = list(solved)
    groups = [loose, *([site - 1 for site in region] for region in sites)]
    for group in groups if rng.random() < 0.9 else [range(len(solved))]:
        for index, symbol in zip(group, rng.sample([state[i] for i in group], len(group)), strict=True):
            state[index] = symbol
    return tuple(state)


@cache
def structured_cases(seed, costs=False):
    """One puzzle, as a case for each of several starts."""
    rng = random.Random(f"structured {seed}")
    case, sites, loose = _puzzle(rng)
    solved, kind = case.start, rng.random()
    if costs:
        prices = [rng.choice([1, 3, 3, 4, 4]) for _ in range(3)]
        for move in case.moves:  # by shape, so that mirror images cost the same
            move.cost = prices[len(move.take) % 3]
    if kind < 0.6:
        case.goals = [tuple("?" if index in loose else symbol for index, symbol in enumerate(solved))]
    elif kind < 0.8:
        case.goals = [tuple("?" if rng.random() < 0.3 else symbol for symbol in solved)]
    else:
        case.goals = [solved]
    if rng.random() < 0.1:
        case.avoid = [tuple("?" if rng.random() < 0.6 else s for s in _shuffled(rng, solved, sites, loose))]

    def scrambled():
        state = solved
        for _ in range(rng.randint(5, 40)):
            state = rng.choice(case.steps(state) or [(None, state)])[1]
        return state

    starts = [_shuffled(rng, solved, sites, loose) if n % 2 else scrambled() for n in range(STARTS)]
    return [
        replace(case, start=start) for start in starts if not any(fits(each, start) for each in case.avoid)
    ]
