"""Seeded twisty puzzles with symmetry: a few random moves, and their images all round a ring."""

import random
from functools import cache
from itertools import pairwise

from oracles.random_puzzles import Case, Move

# For each ring: its sites, its twists, and how many unlike pieces the goal may have.
_SHAPES = [
    [(6, 1, [6, 6, 3])],
    [(4, 2, [4, 4, 2])],
    [(3, 3, [3]), (3, 1, [3, 1])],
    [(4, 3, [4, 2, 1])],
    [(4, 1, [4, 2]), (4, 2, [2, 1])],
    [(3, 2, [3]), (3, 2, [3, 1])],
]


@cache
def group_case(seed):
    """Its start is its goal. Some have mirrors, identical pieces, or moves that none undoes."""
    rng = random.Random(f"group {seed}")
    rings = [(size, twists, rng.choice(kinds)) for size, twists, kinds in _SHAPES[seed % len(_SHAPES)]]
    size = rings[0][0]
    goal = tuple(f"{'pq'[n]}{site % kinds}0" for n, (*_, kinds) in enumerate(rings) for site in range(size))
    symbols = sorted({f"{piece[:2]}{twist}" for piece in goal for twist in range(rings[piece[0] == "q"][1])})
    mirrors, ways = rng.choice([[1], [1, -1]]), rng.choice([[1], [1, -1], [1, -1]])
    moves = []
    for _ in range(rng.randint(1, 2)):
        cycles = [rng.sample(range(size), rng.randint(2, 3)) for _ in rings]
        turns = [[rng.randrange(ring[1]) for _ in cycle] for ring, cycle in zip(rings, cycles, strict=True)]
        for shift, mirror, way in ((s, m, w) for s in range(size) for m in mirrors for w in ways):
            move = Move()
            for n, (_, twists, _) in enumerate(rings):
                sites = [n * size + (shift + mirror * site) % size + 1 for site in cycles[n]]
                for pair, turn in zip(pairwise(sites + sites[:1]), turns[n], strict=True):
                    source, site = pair[::way]
                    move.take[site] = source
                    move.change[site] = _turned(symbols, "pq"[n], way * mirror * turn, twists)
            moves += [move] * (move not in moves)
    return Case(symbols, moves, goal, [goal])


def _turned(symbols, ring, turn, twists):
    return {s: f"{s[:2]}{(int(s[2]) + turn) % twists}" for s in symbols if s[0] == ring}
