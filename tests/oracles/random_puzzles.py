"""Seeded random puzzles, with an oracle that shares no code with the package."""

import heapq
import random
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import combinations, pairwise

import fewest

BALLAST = 70  # sites that change together, to push a state past one word


@dataclass
class Move:
    when: dict = field(default_factory=dict)
    put: dict = field(default_factory=dict)
    take: dict = field(default_factory=dict)
    change: dict = field(default_factory=dict)
    cost: int = 1

    def after(self, state):
        if any(state[site - 1] not in allowed for site, allowed in self.when.items()):
            return None
        moved = [state[self.take.get(site, site) - 1] for site in range(1, len(state) + 1)]
        return tuple(
            self.put.get(site) or self.change.get(site, {}).get(s, s) for site, s in enumerate(moved, 1)
        )


@dataclass
class Case:
    symbols: list
    moves: list
    start: tuple
    goals: list = field(default_factory=list)
    counts: dict | None = None
    avoid: list = field(default_factory=list)

    @cached_property
    def puzzle(self):
        builder = fewest.Builder("random", symbols=self.symbols, sites=len(self.start))
        for number, move in enumerate(self.moves):
            builder.move(f"m{number}", **vars(move))
        goal = {"count": self.counts} if self.counts else [" ".join(goal) for goal in self.goals]
        return builder.build(start=self.start, goal=goal, avoid=[" ".join(each) for each in self.avoid])

    def is_goal(self, state):
        if self.counts:
            return all(state.count(symbol) == count for symbol, count in self.counts.items())
        return any(fits(goal, state) for goal in self.goals)

    def is_allowed(self, state):
        return not any(fits(pattern, state) for pattern in self.avoid)

    def steps(self, state):
        found = ((f"m{number}", move.after(state), move.cost) for number, move in enumerate(self.moves))
        return [step for step in found if step[1] is not None and self.is_allowed(step[1])]

    @cached_property
    def layers(self):
        layers, seen = [[self.start]], {self.start}
        while layer := {after for state in layers[-1] for _, after, _ in self.steps(state)} - seen:
            seen |= layer
            layers.append(sorted(layer))
        return layers

    @cached_property
    def graph(self):
        return {state: self.steps(state) for layer in self.layers for state in layer}

    @cached_property
    def distances(self):
        """To a goal, for each reachable state that has a way to one."""
        arrivals = {state: [] for state in self.graph}
        for state, steps in self.graph.items():
            for _, after, cost in steps:
                arrivals[after].append((cost, state))
        distances, queue = {}, sorted((0, state) for state in self.graph if self.is_goal(state))
        while queue:
            distance, state = heapq.heappop(queue)
            if state not in distances:
                distances[state] = distance
                for cost, before in arrivals[state]:
                    heapq.heappush(queue, (distance + cost, before))
        return distances

    def onward(self, state):
        best = {}
        for name, after, cost in self.graph[state]:
            if self.distances.get(after) == self.distances[state] - cost:
                best.setdefault(after, name)
        return best

    def solutions(self, state):
        if not self.distances[state]:
            yield []
        for after, name in self.onward(state).items():
            yield from ([name, *rest] for rest in self.solutions(after))

    def count(self, start):
        ways = cache(lambda state: sum(map(ways, self.onward(state))) if self.distances[state] else 1)
        return ways(start)


def assert_agrees(case, result, start=None):
    start = start or case.start
    if start not in case.distances:
        assert result.status == "unreachable"
        return
    assert (result.status, result.cost) == ("solved", case.distances[start])
    assert result.moves == next(case.solutions(start))
    assert result.path[0] == start and case.is_goal(result.path[-1])
    assert result.solutions == case.count(start) and result.stats.start_bound <= result.cost


def fits(pattern, state):
    return all(wanted in ("?", held) for wanted, held in zip(pattern, state, strict=True))


def wild(rng):
    """Anything goes: one-way moves, copies, forgetting, and maps that are not one-to-one."""
    symbols, sites = list("abcd"[: rng.randint(2, 4)]), range(1, rng.randint(4, 6))
    moves = []
    for _ in range(rng.randint(3, 7)):
        move = Move({s: rng.sample(symbols, rng.randint(1, 2)) for s in rng.sample(sites, rng.randint(0, 2))})
        for site in rng.sample(sites, rng.randint(1, 3)):
            if (kind := rng.random()) < 0.3:
                move.put[site] = rng.choice(symbols)
            if kind > 0.5:
                move.take[site] = rng.choice(sites)
            if 0.3 < kind < 0.65:
                images = (
                    rng.sample(symbols, len(symbols)) if kind < 0.6 else rng.choices(symbols, k=len(symbols))
                )
                move.change[site] = dict(zip(symbols, images, strict=True))
        moves.append(move)
    return Case(symbols, moves, tuple(rng.choices(symbols, k=len(sites))))


def twisty(rng):
    """Cycles of pieces that may be identical and may twist."""
    twists = rng.choice([1, 1, 2, 3, 4])
    size = {1: 6, 2: 4}.get(twists, 3)
    pieces = rng.choice(["abcdef", "abcdef", "aabcde", "aabbcc"])[:size]
    symbols = [f"{piece}{twist}" for piece in sorted(set(pieces)) for twist in range(twists)]
    moves = []
    for _ in range(rng.randint(2, 3)):
        ring = rng.sample(range(1, size + 1), rng.randint(2, min(4, size)))
        turns = [rng.randrange(twists) for _ in ring]
        turns[0] -= sum(turns) * (rng.random() < 0.7)
        for sign in (1, -1)[: rng.randint(1, 2)]:
            move = Move()
            for (a, b), turn in zip(pairwise(ring + ring[:1]), turns, strict=True):
                source, site = (a, b)[::sign]
                move.take[site] = source
                move.change[site] = {s: f"{s[0]}{(int(s[1]) + sign * turn) % twists}" for s in symbols}
            moves.append(move)
    return Case(symbols, moves, tuple(f"{piece}0" for piece in pieces))


def sliding(rng):
    """Tiles and one or two blanks on a grid or a random graph."""
    tiles = rng.choice([".abcde", ".abcde", "..abcd", ".aabbc"])
    edges = [(1, 2), (2, 3), (4, 5), (5, 6), (1, 4), (2, 5), (3, 6)]
    if rng.random() < 0.5:
        edges = rng.sample(list(combinations(range(1, 7), 2)), 7)
    ways = edges + [(b, a) for a, b in edges if rng.random() < 0.97]
    moves = [Move({b: ["."]}, {a: "."}, {b: a}) for a, b in ways]
    return Case(sorted(set(tiles)), moves, tuple(rng.sample(tiles, 6)))


def ring(rng):
    """The same rewrites all round a ring, both ways, so that there is symmetry to find."""
    symbols, size, moves = list("abc"[: rng.randint(2, 3)]), rng.randint(5, 6), []
    for _ in range(rng.randint(2, 3)):
        left = rng.choices(symbols, k=rng.randint(2, 3))
        right = rng.sample(left, len(left)) if rng.random() < 0.6 else rng.choices(symbols, k=len(left))
        for first in range(size):
            for way in (1, -1):
                sites = [(first + way * step) % size + 1 for step in range(len(left))]
                moves.append(Move(dict(zip(sites, left, strict=True)), dict(zip(sites, right, strict=True))))
    half = rng.choices(symbols, k=3)
    return Case(symbols, moves, tuple(half + half[::-1][6 - size :]))


def dials(rng):
    """Sites that change only in place, as in Hanoi or Lights Out."""
    symbols, sites = list("abc"[: rng.randint(2, 3)]), range(1, 7)
    turn, moves = dict(pairwise(symbols + symbols[:1])), []
    for _ in range(rng.randint(4, 8)):
        when = {site: rng.sample(symbols, len(symbols) - 1) for site in rng.sample(sites, rng.randint(0, 1))}
        moves.append(Move(when, change=dict.fromkeys(rng.sample(sites, rng.choice([1, 1, 1, 2])), turn)))
    return Case(symbols, moves, tuple(rng.choices(symbols, k=6)))


@cache
def board_case(seed):
    """A few pieces of one or two kinds that step, jump or leap on a small grid, perhaps only one way."""
    rng = random.Random(f"board {seed}")
    rows, columns = rng.choice([(3, 3), (3, 4), (4, 3)])
    pieces, moves = rng.choice(["aaa", "aab", "ab", "aa", "aaaa"]), []
    cells = {(row, column): row * columns + column + 1 for row in range(rows) for column in range(columns)}
    steps = [step for step in [(0, 1), (1, 0), (0, -1), (-1, 0)] if rng.random() < 0.9]
    jumps, kinds = rng.random() < 0.7, sorted(set(pieces))
    for down, right in steps + [(1, 1), (-1, -1)] * (rng.random() < 0.2):
        for (row, column), site in cells.items():
            near, far = (cells.get((row + n * down, column + n * right)) for n in (1, 2))
            if near:
                moves.append(Move({site: kinds, near: ["."]}, {site: "."}, {near: site}))
            if far and jumps:
                moves.append(Move({site: kinds, near: ["a"], far: ["."]}, {site: "."}, {far: site}))
    start = tuple(rng.sample(pieces.ljust(len(cells), "."), len(cells)))
    return Case([".", *kinds], moves, start, [start])


def _widened(case):
    """Put ballast in the middle, so that the real sites lie in different words."""
    a, b = case.symbols[0], case.symbols[-1]

    def spread(mapping):
        return {site + BALLAST * (site > 2): value for site, value in mapping.items()}

    moves = [
        Move(
            spread(m.when),
            spread(m.put),
            spread({k: v + BALLAST * (v > 2) for k, v in m.take.items()}),
            spread(m.change),
        )
        for m in case.moves
    ]
    moves[0].change |= {site: {a: b, b: a} for site in range(3, 3 + BALLAST)}
    return Case(case.symbols, moves, case.start[:2] + (a,) * BALLAST + case.start[2:])


@cache
def random_case(seed, costs=False):
    rng = random.Random(seed)
    case = [wild, twisty, sliding, ring, dials][seed % 5](rng)
    if seed % 7 == 0:
        case = _widened(case)
    if costs:
        for move in case.moves:
            move.cost = rng.choice([1, 1, 2, 3, 5])
    reachable = list(case.graph)

    def blurred(state, chance):
        return tuple("?" if rng.random() < chance else symbol for symbol in state)

    def some_goal():
        state = rng.choice(reachable[len(reachable) // 2 :])
        if rng.random() < 0.2:
            state = tuple(rng.sample(state, len(state)))
        return blurred(state, rng.choice([0, 0, 0, 0.3]))

    goals = [some_goal() for _ in range(rng.choice([1, 1, 1, 2]))]
    counts = {case.symbols[0]: reachable[-1].count(case.symbols[0])} if rng.random() < 0.1 else None
    avoid = [blurred(rng.choice(reachable), 0.3) for _ in range(rng.choice([0, 0, 0, 1, 3]))]
    return Case(
        case.symbols, case.moves, case.start, goals, counts, [p for p in avoid if not fits(p, case.start)]
    )
