"""Moves that commute, against Dijkstra's search on the dials themselves and against published lengths."""

import heapq
import math
import os
import random
from collections import Counter
from itertools import islice, product

import pytest

import fewest
from fewest._analysis.modular import Span

SEEDS = range(int(os.environ.get("FEWEST_TEST_SEEDS", 24)))
# OEIS A075464: the fewest presses that put out a square of lit lamps.
ALL_LIT = [1, 4, 5, 4, 15, 28, 33, 40, 25, 44, 55, 72, 105, 56, 117, 104, 147, 188, 141]


@pytest.fixture(autouse=True)
def however_small(thresholds):
    thresholds(FEW_BITS=0)


class Dials:
    """Each site has symbols of its own, in a shuffled cycle."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.moduli = rng.choices(rng.choice([[2], [3], [4], [6], [2, 3, 4, 5]]), k=rng.randint(2, 4))
        self.moves = [[1] * len(self.moduli)]
        for _ in range(rng.randint(1, 5)):
            like, times = rng.choice(self.moves), rng.choice([-1, 1, 2])
            fresh = [rng.choice([0, rng.randrange(modulus)]) for modulus in self.moduli]
            self.moves.append(fresh if rng.random() < 0.7 else [times * each for each in like])
        self.moves = [
            move for move in rng.sample(self.moves, len(self.moves)) if any(self.turned(move, move, times=0))
        ]
        self.costs = rng.choices(rng.choice([[1], [1, 2, 3], [0, 1, 2]]), k=len(self.moves))
        self.names = [rng.sample("abcdef"[:modulus], modulus) for modulus in self.moduli]
        self.start = self.anywhere()
        self.goals = [self.anywhere(rng.choice([0, 0, 0.3])) for _ in range(rng.choice([1, 1, 2]))]

    def anywhere(self, left_open=0):
        return tuple(None if self.rng.random() < left_open else self.rng.randrange(m) for m in self.moduli)

    def turned(self, state, move, times=1):
        return tuple((at + times * by) % m for at, by, m in zip(state, move, self.moduli, strict=True))

    def text(self, state):
        return "".join("?" if at is None else own[at] for at, own in zip(state, self.names, strict=True))

    def puzzle(self, *, by_cases):
        """By cases, a move is a rule for each thing that its sites may hold, and those of all are mixed."""
        builder, rules = fewest.Builder("dials", symbols="abcdef", sites=len(self.moduli)), []
        for number, move in enumerate(self.moves):
            maps = {
                site: {own[at]: own[(at + by) % len(own)] for at in range(len(own))}
                for site, (own, by) in enumerate(zip(self.names, move, strict=True), 1)
                if by % len(own)
            }
            for held in product(*maps.values()) if by_cases else [None]:
                when = dict(zip(maps, held or (), strict=False))
                put = {site: maps[site][symbol] for site, symbol in when.items()}
                rules.append((number, when, {"when": when, "put": put} if by_cases else {"change": maps}))
        self.rules = self.rng.sample(rules, len(rules))
        for number, _, keywords in self.rules:
            builder.move(f"m{number}", cost=self.costs[number], **keywords)
        return builder.build(start=self.text(self.start), goal=list(map(self.text, self.goals)))

    def weight(self, number):
        return self.costs[number] * 1000 + 1 if 0 in self.costs else self.costs[number]

    def is_goal(self, state):
        return any(all(at in (own, None) for own, at in zip(state, goal, strict=True)) for goal in self.goals)

    def to_goal(self):
        states = product(*map(range, self.moduli))
        waiting, found = [(0, each) for each in states if self.is_goal(each)], {}
        while waiting:
            weight, state = heapq.heappop(waiting)
            if state not in found:
                found[state] = weight
                for number, move in enumerate(self.moves):
                    heapq.heappush(waiting, (weight + self.weight(number), self.turned(state, move, -1)))
        return found

    def solutions(self, state, to_goal):
        if not to_goal[state]:
            yield []
        seen = set()
        for number, when, _ in self.rules:
            after = self.turned(state, self.moves[number])
            is_on_way = to_goal.get(after) == to_goal[state] - self.weight(number) and after not in seen
            if is_on_way and all(self.text(state)[site - 1] == held for site, held in when.items()):
                seen.add(after)
                yield from ([number, *rest] for rest in self.solutions(after, to_goal))


@pytest.mark.parametrize("by_cases", [False, True])
def test_random_dials(by_cases):
    seen = Counter()
    for seed in SEEDS:
        dials = Dials(seed)
        if by_cases:  # which say nothing of the order of a dial's symbols
            dials.names = list(map(sorted, dials.names))
        puzzle, to_goal = dials.puzzle(by_cases=by_cases), dials.to_goal()
        counted, quick = fewest.solve(puzzle, count=True), fewest.solve(puzzle, first=False)
        seen[counted.stats.method, counted.status] += 1
        if dials.start not in to_goal:
            assert counted.status == quick.status == "unreachable"
            continue
        expected = list(islice(dials.solutions(dials.start, to_goal), 2000))
        names = [[f"m{number}" for number in each] for each in expected[:20]]
        assert counted.moves == names[0] and min(counted.solutions, 2000) == len(expected)
        assert [each.moves for each in islice(fewest.solutions(puzzle), 20)] == names
        assert counted.cost == quick.cost == sum(dials.costs[number] for number in expected[0])
        assert fewest.check(puzzle, None, quick.moves)
        assert not counted.cost or fewest.solve(puzzle, max_cost=counted.cost - 1).status == "beyond_limit"
    assert seen["elimination", "solved"] > len(SEEDS) / 3


@pytest.mark.parametrize("modulus", [2, 3, 4, 12, 35])
def test_a_span_has_each_sum_once(modulus):
    for seed in range(10):
        rng, span, sums = random.Random(seed), Span(3, modulus), {(0, 0, 0)}
        for _ in range(2):
            vector = [rng.choice([0, 2, rng.randrange(modulus)]) for _ in range(3)]
            span.add(span.vector(dict(enumerate(vector))))
            multiples = [[times * entry for entry in vector] for times in range(modulus)]
            sums = {
                tuple((a + b) % modulus for a, b in zip(*two, strict=True))
                for two in product(sums, multiples)
            }
        assert math.prod(modulus // span.lead(row)[1] for row in span.rows.values()) == len(sums)
        for vector in [*islice(sums, 20), *([rng.randrange(modulus) for _ in range(3)] for _ in range(20))]:
            assert (span.remainder(span.vector(dict(enumerate(vector)))) == 0) == (tuple(vector) in sums)


@pytest.mark.parametrize("side", [4, 5, 6, 9, 11, 17, 19])
def test_lights_out_all_lit(side):
    puzzle, start = fewest.load(f"lights-out:{side}x{side}"), "1" * side**2
    result = fewest.solve(puzzle, start, count=True)
    assert (result.length, result.stats.method) == (ALL_LIT[side - 1], "elimination")
    assert fewest.check(puzzle, start, result.moves) and result.solutions % math.factorial(result.length) == 0


def test_forty_dials_that_turn_either_way():
    places = [[site, site + 1] for site in range(1, 40)] + [[40]]
    builder = fewest.Builder("dials", symbols="0123", sites=40)
    for number, sites in enumerate(places):
        for name, images in ("up", "1230"), ("down", "3012"):
            turned = dict(zip("0123", images, strict=True))
            builder.move(f"{name}{number}", change=dict.fromkeys(sites, turned))
    # Each axis must turn by 2, which is twice up or twice down.
    result = fewest.solve(builder.build(goal="0" * 40), "2" + "0" * 39, count=True)
    assert (result.length, result.solutions) == (80, math.factorial(80))


def test_a_sum_modulo_four_that_no_move_changes():
    builder = fewest.Builder("gears", symbols="0123", sites=2)
    up, down = (dict(zip("0123", images, strict=True)) for images in ("1230", "3012"))
    builder.move("turn", change={1: up, 2: down})
    result = fewest.solve(builder.build(goal="00"), "20")
    assert (result.status, result.stats.method) == ("unreachable", "elimination")


def test_a_near_goal_is_found_beside_a_large_null_space():
    puzzle = fewest.load("lights-out:39x39")
    start = "11" + "0" * 37 + "1" + "0" * (39 * 38 - 1)
    assert fewest.solve(puzzle, start).moves == ["press@r1c1"]


def test_elimination_goes_on_beside_a_search(thresholds):
    thresholds(ELIMINATION_ALONE=0)
    result = fewest.solve(fewest.load("lights-out:9x9"), "1" * 81)
    assert (result.length, result.stats.method) == (ALL_LIT[8], "elimination")


def test_toggles_in_pddl():
    domain = """(define (domain lamps) (:predicates (on ?a) (wired ?a ?b))
      (:action press :parameters (?a) :effect (forall (?b) (and
        (when (and (wired ?a ?b) (on ?b)) (not (on ?b)))
        (when (and (wired ?a ?b) (not (on ?b))) (on ?b))))))"""
    cells = list(product(range(7), repeat=2))
    wired = [(a, b) for a in cells for b in cells if abs(a[0] - b[0]) + abs(a[1] - b[1]) < 2]
    problem = f"""(define (problem lit) (:domain lamps) (:objects {" ".join(f"c{r}{c}" for r, c in cells)})
      (:init {" ".join(f"(wired c{a[0]}{a[1]} c{b[0]}{b[1]})" for a, b in wired)})
      (:goal (forall (?a) (on ?a))))"""
    result = fewest.solve(fewest.loads(domain), problem)
    assert (result.length, result.stats.method) == (ALL_LIT[6], "elimination")


def test_dials_that_do_not_wrap_round_are_searched():
    builder = fewest.Builder("ratchet", symbols="012", sites=3)
    builder.rule("up", "0 -> 1")
    builder.rule("on", "1 -> 2")
    result = fewest.solve(builder.build(goal="222"), "012")
    assert result.length == 3 and result.stats.method != "elimination"
