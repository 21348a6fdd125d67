"""Compiled code against Python itself, a construct at a time and in random functions."""

import functools
import itertools
import math
import operator
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pytest
from compare_functions import compare_all

import fewest

WORDS = ["north", "", "south east", "Ab1"]
RAGGED = [[3], [], [1, 4, 1], [5, 9]]
WALLS = {(row, column) for row in range(-9, 9) for column in range(-9, 9) if row * column % 5 == 1}
ROOMS = {(0, 1): "ab", (2, -3): "c", (4, 4): ""}
DOORS = {"U": (-1, 0), "D": (1, 0)}
LINKS = defaultdict(list, {1: [(2, 0.5)], 2: [(1, 3), (4, 1)]})
GROUPS = {n: frozenset(range(n)) for n in range(12)}
TALLY = Counter("banana")
MAYBE = [None, (1, 2), None, (3, 4)]
GRID = np.arange(24, dtype=np.int32).reshape(2, 3, 4)
FLAGS = np.eye(3, dtype=bool)
LONG = tuple(range(40, 0, -2))
OPERATIONS = [lambda n: n + 1, lambda n: (n, n)]
AT_LEAST_THREE = functools.partial(max, 3)
Pair = namedtuple("Pair", "left right", defaults=[7])


class Point(NamedTuple):
    row: int
    column: int

    def __add__(self, other):
        return Point(self.row + other.row, self.column + other.column)

    @property
    def size(self):
        return abs(self.row) + abs(self.column)


@dataclass(frozen=True)
class Robot:
    place: int
    fuel: int = 3


class Maze:
    def __init__(self):
        self.rows, self.width = ["#..", ".#."], 3

    def is_open(self, row, column):
        return self.rows[row % 2][column % self.width] == "."


MAZE = Maze()


def arithmetic(a, b):
    c = b or 1
    return (
        a + b,
        a - b,
        a * b,
        a // c,
        a % c,
        a // 4,
        a % 8,
        a % 7,
        -a,
        ~a,
        a << b % 9,
        a >> b % 70,
        a & b ^ 5 | 64,
    )


def more_arithmetic(a, b):
    powers = a**2, a ** (b % 5), pow(a, b % 9, 7)
    return powers, divmod(a, 3), math.gcd(a, b), math.isqrt(a * a + 5), a.bit_count(), a.bit_length(), abs(a)


def floats(a, b):
    best = float("inf")
    for each in a, b:
        best = min(best, each)
    rounded = (
        round(a / 2),
        math.floor(a / 3),
        math.ceil(a / 3),
        int(a / 1.5),
    )
    roots = int(1e9 * math.hypot(a, b)), int(1e9 * abs(a) ** 0.5), int(1e9 * math.log(b * b + 1))
    return int(best + 1), rounded, roots, a / 2 < b, int(1e15 * sum(each / 10 for each in (a, b, a)))


def logic(a, b):
    return (
        a and b,
        a or b,
        not a,
        a < b <= 3,
        a if a > b else -b,
        (a > 0) + (b > 0),
        a in (1, 2),
        b not in [0, a],
    )


def slices(a, b):
    items = (a, b, 3, 4, 5)
    return (
        items[a:b],
        items[::-1],
        items[a:],
        items[b::-2],
        LONG[a:b:3],
        "abcdef"[a:b],
        items[1:3],
        items[a % 5],
    )


def tuples(a, b):
    first, *middle, last = a, b, a + b, 1
    grown = (*middle, first) + (last,) * (a % 3)
    return grown, grown < (b, a), (a, (b, 1)) <= (b, (a, 1)), grown.count(1), grown.index(first), len(grown)


def lists(a, b):
    items = [a, b] + [0] * 3
    same = items
    items.append(7)
    items[1], items[-1] = items[-1], items[1]
    items.insert(a, 9)
    same.remove(0)
    items += (1, 2)
    items[1:3] = [5]
    del items[0]
    items[2] -= items.pop(1)
    items.reverse()
    return tuple(same), items == [a], tuple(sorted(items, key=abs, reverse=a > 0))


def nested_lists(a, b):
    rows = [list(row) for row in RAGGED]
    rows[a % 4].append(b)
    rows.sort(key=len)
    return tuple(map(tuple, rows)), tuple(sorted((n, -n) for row in rows for n in row if n != 1))


def loops(a, b):
    total = 0
    for n in range(a, b, 2 if a < b else -1):
        if n == 3:
            continue
        if n == -4:
            break
        total += n
        last = n
    else:
        total -= 100
    while total % 7:
        total += 1
    return total, last if a != b and a not in (3, -4) else None, len(range(a, b, 3)), a in range(0, b, 2)


def iterators(a, b):
    numbers = [a, b, 3]
    pairs = tuple(zip(numbers, "xyzw", range(9), strict=False)), tuple(enumerate(reversed(numbers), 1))
    bests = (
        min(numbers, key=abs),
        max(numbers),
        max((n for n in numbers if n > 3), default=None),
        min(a, b, 0),
    )
    truths = any(n > 5 for n in numbers), all(numbers), next((n for n in numbers if n < 0), 99)
    return pairs, bests, truths, tuple(filter(None, map(operator.add, numbers, LONG)))


def combining(a, b):
    items = a, b, 3, 4
    return (
        tuple(itertools.combinations(items, a % 6)),
        tuple(itertools.permutations(items[:3], b % 4)),
        tuple(itertools.product((a, b), repeat=2)),
        tuple(itertools.chain(items, range(2), itertools.accumulate(items))),
        tuple(itertools.pairwise(itertools.takewhile(lambda n: n < 3, itertools.count(a)))),
        functools.reduce(operator.xor, items),
    )


def strings(a, b):
    word = WORDS[a % 4]
    changed = (
        word.replace("th", "T").upper(),
        word[::-1].lower().strip("hb"),
        "-".join([word, str(b)]),
        f"{a}:{word}",
    )
    found = (
        word.find("th"),
        word.count("t"),
        "out" in word,
        word.startswith("n"),
        word.isalpha(),
        word.islower(),
    )
    return changed, found, word < "o", chr(ord("a") + b % 26), int(str(a)), bin(b).count("1"), word * (b % 3)


def sets(a, b):
    seen = {a, b, 1}
    same = seen
    seen.add(a + b)
    seen.discard(1)
    seen |= {n * n for n in range(b)}
    frozen = frozenset(same) - {4}
    algebra = frozen & GROUPS[9], frozen ^ GROUPS[3], frozen | {0}, frozen.symmetric_difference([1, 2])
    return (
        algebra,
        frozen <= GROUPS[11],
        seen == {a},
        (a, b) in WALLS,
        frozen in set(GROUPS.values()),
        len(same),
    )


def dicts(a, b):
    counts = {"a": 0}
    for letter in WORDS[a % 4]:
        counts[letter] = counts.get(letter, 0) + 1
    counts.pop("t", None)
    squares = {n: n * n for n in range(b)}
    outside = (
        ROOMS.get((a, b)),
        DOORS["UD"[a % 2]],
        len(LINKS[1 + a % 2]),
        TALLY["abc"[b % 3]],
        tuple(DOORS.items()),
    )
    return tuple(counts.items()), sum(squares.values()), a in squares, set(squares.keys()) == {0, 1}, outside


def flood(a, b):
    seen, queue = {(a, b)}, deque([(a, b)])
    while queue:
        row, column = queue.popleft()
        for near in (row + 1, column), (row, column + 1):
            if max(near) < 9 and near not in WALLS and near not in seen:
                seen.add(near)
                queue.append(near)
    return len(seen), min(seen), max(seen)


def records(a, b):
    point, robot = Point(a, b) + Point(column=1, row=2), replace(Robot(a), fuel=b)
    return (
        point._replace(row=0),
        point.size,
        point == (2, 1),
        Pair(a),
        robot,
        robot == Robot(1),
        MAZE.is_open(a, b),
    )


def nothing(a, b):
    found = MAYBE[a % 4]
    held = None if b < 0 else b
    return found, found is None, found[0] if found else -1, held == 2, held or 5, isinstance(held, int)


def arrays(a, b):
    return (
        GRID[a % 2, b % 3, -1],
        GRID[1][a % 3][b % 4],
        GRID.shape[2],
        sum(GRID[0, a % 3]),
        not FLAGS[a % 3, 1],
    )


def functions(a, b):
    count = 0

    def near(n, by=1):
        nonlocal count
        count += 1
        if n > 5:
            return
        yield n - by
        yield from (n + by, n + b)

    moved = tuple(m for n in near(a, by=2) for m in near(n))
    results = OPERATIONS[0](a), OPERATIONS[1](b), AT_LEAST_THREE(a), max(*(a, b))
    return moved, count, results, (c := a + 1) * c


CONSTRUCTS = [
    arithmetic,
    more_arithmetic,
    floats,
    logic,
    slices,
    tuples,
    lists,
    nested_lists,
    loops,
    iterators,
    combining,
    strings,
    sets,
    dicts,
    flood,
    records,
    nothing,
    arrays,
    functions,
]


@pytest.mark.parametrize("construct", CONSTRUCTS, ids=lambda construct: construct.__name__)
def test_each_construct_gives_what_python_gives(construct, caplog):
    def moves(state):
        a, b, result = state
        if result is None:
            yield a, b, construct(a, b)

    starts = [(a, b, None) for a in range(-8, 9) for b in range(-8, 9)]
    found = fewest.distances(fewest.from_function(moves, compiled=True), fewest.any_of(starts))
    assert not caplog.text  # it would warn of going on in plain Python
    assert found.keys() == {*starts, *(after for start in starts for after in moves(start))}


@pytest.mark.parametrize("first", range(0, 60, 20))
def test_random_functions_give_what_python_gives(first):
    verdicts = compare_all(range(first, first + 20))
    assert verdicts["compiled"] >= 12 and verdicts["states that agree"] > 5 * verdicts["states given back"]
