"""Seeded random functions over every construct that compiles."""

import linecache
import random
import re
import textwrap
from itertools import product

OUTSIDE = """
import functools, itertools, math, operator
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass, field, replace
from typing import NamedTuple
import numpy as np
from fewest import Step

Pair = namedtuple("Pair", "left right", defaults=[7])

class Point(NamedTuple):
    row: int
    column: int
    def __add__(self, other): return Point(self.row + other[0], self.column + other[1])
    def __mul__(self, times): return Point(self.row * times, self.column * times)
    def __neg__(self): return Point(self.column, self.row)
    @property
    def size(self): return abs(self.row) + abs(self.column)
    @classmethod
    def both(cls, n): return cls(n, n)

@dataclass(frozen=True)
class Robot:
    place: int
    fuel: int = 3

@dataclass(frozen=True, kw_only=True)
class Drone(Robot):
    load: tuple = field(default_factory=tuple)

class Maze:
    WIDTH = 3
    def __init__(self): self.rows = ["#..", ".#."]
    def __getitem__(self, cell): return self.rows[cell[0] % 2][cell[1] % self.WIDTH]
    def __contains__(self, n): return n % 3 == 0
    def __len__(self): return 2
    def __iter__(self): yield from (4, 2)
    def __call__(self, n): return n - 1
    def is_open(self, row, column=1): return self[row, column] == "."
    @staticmethod
    def twice(n): return 2 * n

def around(n, by=1):
    if n > 5:
        return
    yield n - by
    yield from (n, n + by)

def first_even(items, otherwise=None):
    for item in items:
        if item % 2 == 0:
            return item
    return otherwise

MAZE, MARK, AT_LEAST = Maze(), object(), functools.partial(max, 3)
WORDS, RAGGED = ["north", "", "s e ", "Ab1", "-12"], [[3], [], [1, 4, 1], [5, 9]]
LONG = tuple(range(20, 0, -2))
ODD, WALLS, GROUPS = {9, 1, 17, 3}, {(0, 1), (2, -3)}, {n: frozenset(range(n)) for n in range(4)}
PRICES, LINKS, TALLY = {2: 5, 0: 1, -1: 4}, defaultdict(int, {0: 2, 1: 3, 2: 1}), Counter([1, 1, 2])
MAYBE, MIXED, ROBOTS = [None, 2, None, 0], [1, 2.5, True, -3], [Robot(1), Robot(2, 0)]
STEPS = [lambda n: n + 1, abs]
WIDE, NARROW = np.arange(-6, 6).reshape(3, 4), np.array([100, -3, 7], np.int8)
BYTES, FLAGS = np.array([200, 0, 3], np.uint8), np.array([True, False, True])
REALS, LETTERS = np.array([0.5, -2.0, 3.0]), np.array([list("ab"), list("c#")])
"""

# By type: the leaves, and then the other expressions, in which <type> stands for one of that type.
# A `num` may be any kind of number, and an `iter` anything that gives ints.
GRAMMAR = {
    "int": """a | b | n | m | 0 | 1 | 2 | 3 | -2 | 5 ||
        (<int> + <int>) | (<int> - <int>) | (<int> * <int>) | (<int> // <int>) | (<int> % <int>)
        (<int> // 4) | (<int> % 3) | (<int> & <int>) | (<int> ^ <int>) | operator.or_(<int>, <int>)
        (<int> << <int> % 70) | (<int> >> <int>) | (<int> ** 2) | (<int> ** (<int> % 5))
        pow(<int>, <int> % 9, <int>) | (-<int>) | (~<int>) | (+<bool>) | abs(<int>)
        (<int> * 2**60 // 2**59) | divmod(<int>, <int>)[<bool>] | (<int>).bit_count()
        (<int>).bit_length() | math.gcd(<int>, <int>) | math.lcm(<int>, <int>) | math.isqrt(<int>)
        int(<num>) | round(<num>) | math.floor(<num>) | math.ceil(<num>) | int(<num> * 4096)
        (<int> if <bool> else <int>) | (<int> and <int>) | (<bool> or <int>) | (<bool> + <bool>)
        (<bool> & <int>) | (<maybe> or <int>) | (n := <int>) | len(<tuple>) | len(<list>) | len(<str>)
        len(<set>) | len(<dict>) | len(<range>) | len(MAZE) | len(queue) | <tuple>[<int>] | <list>[<int>]
        <range>[<int>] | <dict>[<int>] | <pair>[<bool>] | operator.getitem(LONG, <int>)
        <dict>.get(<int>, <int>) | <dict>.get(<num>, 0) | table.pop(<int>, 0)
        table.setdefault(<int>, <int>) | LINKS[<int> % 4] | TALLY[<int>] | items.pop() | items.pop(<int>)
        queue.popleft() | queue.pop() | queue[<int>] | <tuple>.count(<num>) | <list>.index(<int>)
        <tuple>.index(<int>, <int>, <int>) | <str>.find(<str>) | <str>.find(<str>, <int>, <int>)
        <str>.rfind(<str>) | <str>.count(<str>) | <str>.index(<str>) | ord(<str>[0]) | int(<str>)
        sum(<iter>) | sum(<iter>, start=<int>) | math.prod(<iter>) | min(<iter>)
        max(<iter>, default=<int>) | min(<int>, <int>) | max(<int>, <int>, <int>) | min(<iter>, key=abs)
        max(<iter>, key=lambda x: x % 3) | next(iter(<iter>), <int>)
        next(x for x in <iter> if x > <int>) | functools.reduce(operator.sub, <iter>)
        functools.reduce(lambda x, y: x * 2 + y, <iter>, <int>) | <point>.row | <point>.size
        <robot>.fuel | Pair(<int>).right | Pair(right=<int>, left=<int>)[<bool>]
        Drone(<int>, load=<tuple>).fuel | len(Drone(a).load) | MAZE(<int>) | MAZE.twice(<int>)
        Maze.WIDTH | AT_LEAST(<int>) | STEPS[0](<int>) | STEPS[1](<int>) | bump(<int>)
        (lambda x, y=<int>: x - y)(<int>) | max(*<pair>) | Step(a, cost=<num>).state | operator.neg(<int>)""",
    "num": """a | b | 0.5 | -1.25 | 2.0 | True | math.inf | real ||
        <int> | <bool> | (<num> + <num>) | (<num> - <num>) | (<num> * <num>) | (<num> / <num>) | (-<num>)
        abs(<num>) | (<num> ** 2) | (abs(<num>) ** 0.5) | min(<num>, <num>) | (<num> if <bool> else <num>)
        float(<num>) | float(<str>) | math.sqrt(<num>) | math.hypot(<int>, <int>)
        math.dist(<pair>, <pair>) | math.log(<num>) | math.exp(<num>) | math.sin(<num>) | math.cos(<num>)
        math.tan(<num>) | math.atan(<num>) | math.log2(<num>) | math.log10(<num>) | math.fabs(<num>)
        MIXED[<int>] | sum(x / 10 for x in <iter>) | <numpy> | REALS[<int>]""",
    "numpy": """WIDE[1, 2] | NARROW[0] | BYTES[a % 3] ||
        WIDE[<int>, <int>] | WIDE[<int>][<numpy>] | WIDE[<pair>] | NARROW[<int>] | BYTES[<int>]
        sum(NARROW) | (<numpy> + <numpy>) | (<int> - <numpy>) | (<numpy> * <int>) | (<numpy> // <int>)
        (<int> % <numpy>) | (~<numpy>) | (-<numpy>) | (<numpy> << <int>) | (<numpy> & <int>)
        (<truth> + <int>) | max(<numpy>, <int>) | abs(<numpy>) | LONG[<numpy>] | WIDE.shape[<int>]
        sum(<truth> for x in <tuple>) | (<truth> + <truth>)""",
    "truth": """FLAGS[0] | FLAGS[b % 3] ||
        (<numpy> < <num>) | (<numpy> == <int>) | (<truth> & <bool>) | ((<numpy>, 1) <= <pair>) | <bool>""",
    "bool": """True | False | (a < b) | (a > 0) | flag ||
        (<num> < <num>) | (<num> == <num>) | (<int> <= <int> < <int>) | (<int> != <maybe>) | (not <any>)
        bool(<any>) | (<bool> and <bool>) | (<bool> or <bool>) | (<bool> ^ <bool>) | (<maybe> is None)
        (<bool> is True) | ((MARK if <bool> else None) is MARK) | (<any> == <any>) | (<str> < <str>)
        (<tuple> >= <tuple>) | (<list> < <list>) | (<pair> > <point>) | (<set> <= <set>) | (<set> > <set>)
        (<set> == <set>) | (<dict> == <dict>) | (<robot> == <robot>) | (Robot(a) == Drone(a))
        (<num> in <list>) | (<int> in <iter>) | (<num> in <set>) | (<int> not in <dict>)
        (<int> in <range>) | (<str> in <str>) | (<pair> in WALLS) | (<any> in {1, 2})
        (<int> in [<int>, <int>]) | (<int> in MAZE) | (frozenset(<iter>) in set(GROUPS.values()))
        (<robot> in {Robot(1), Robot(b)}) | any(x > <int> for x in <iter>) | all(<iter>)
        all(6 // x for x in <set>) | isinstance(<any>, int) | isinstance(<any>, bool)
        isinstance(<any>, (tuple, str)) | isinstance(<any>, Point) | isinstance(<set>, frozenset)
        isinstance(<pair>, Pair) | <str>.startswith(<str>) | <str>.endswith(<str>) | <str>.isupper()
        <str>.islower() | <str>.isalpha() | <str>.isdigit() | <set>.isdisjoint(<iter>)
        <set>.issubset(<list>) | <set>.issuperset(<tuple>) | MAZE.is_open(<int>) | bool(<truth>)
        operator.lt(<int>, b)""",
    "maybe": """None | held | a ||
        <int> | MAYBE[<int>] | <dict>.get(<int>) | (<int> if <bool> else None) | first_even(<iter>)""",
    "str": """word | "" | "t" | "th" | "Ab" | WORDS[a % 5] ||
        (<str> + <str>) | (<str> * <int>) | <str>[<int>] | <str>[<maybe>:<maybe>] | <str>[::<int>]
        str(<int>) | str(<bool> or <int>) | bin(<int>) | chr(97 + <int>) | f"{a}:{word}" | f"{flag}"
        <str>.upper() | <str>.lower() | <str>.strip() | <str>.lstrip(<str>) | <str>.rstrip(<str>)
        <str>.replace(<str>, <str>) | max(<str>) | <str>.replace("t", <str>, <int>)
        <str>.join(str(x) for x in <iter>) | "".join(sorted(<str>)) | "".join(map(str.upper, <str>))
        MAZE[<pair>] | LETTERS[<int>, <int>] | (<str> or <str>) | str(<numpy>)""",
    "pair": """(a, b) | (0, 1) ||
        (<int>, <int>) | Pair(<int>, <int>) | divmod(<int>, 3) | (<pair> if <bool> else <pair>)""",
    "point": """Point(a, b) | Point(1, 0) ||
        Point(*<pair>) | (<point> + <pair>) | (<point> * <int>) | (-<point>) | <point>._replace(row=<int>)
        Point.both(<int>) | (<point> if <bool> else <point>)""",
    "robot": "Robot(a) || Robot(<int>, <int>) | replace(<robot>, fuel=<int>) | ROBOTS[<int>]",
    "tuple": """row | () | LONG | (b,) ||
        <pair> | (<int>, <int>, <int>) | (<tuple> + <tuple>) | (<tuple> * <int>) | (2 * <point>)
        tuple(<iter>) | (*<iter>, <int>) | <tuple>[<maybe>:<maybe>] | <tuple>[<maybe>:<maybe>:<int>]
        <tuple>[1:] | <point>[::-1] | (<tuple> if <bool> else <tuple>) | min(<tuple>, <tuple>)
        sum(itertools.combinations(<iter>, <int>), ())
        sum(itertools.permutations(<tuple>[:3], <maybe>), ()) | sum(itertools.product(<iter>, <pair>), ())
        sum(itertools.product(<pair>, repeat=2), ()) | sum(sorted(<dict>.items()), ()) | tuple(<point>)""",
    "list": """items | alias | [] | [a, b] ||
        [<int>, <int>] | list(<iter>) | sorted(<iter>) | sorted(<iter>, reverse=<bool>)
        sorted(<iter>, key=abs) | [<int> + x for x in <iter> if <bool>]
        [x * y for x in <iter> for y in <pair>] | (<list> + <list>) | (<int> * <list>)
        <list>[<maybe>:<maybe>] | <list>[::-1] | <list>.copy() | RAGGED[<int>] | rows[<int>]
        (<list> if <bool> else <list>)""",
    "set": """seen | bag | ODD | {a, b, 8} ||
        set(<iter>) | frozenset(<iter>) | {x % 5 * 8 for x in <iter>} | {<int>, <int>, <int>}
        (<set> - <set>) | (<set> & <set>) | (<set> ^ <set>) | operator.or_(<set>, <set>)
        <set>.union(<iter>) | <set>.copy() | <set>.intersection(<list>) | <set>.difference(<tuple>)
        <set>.symmetric_difference(<list>) | GROUPS[<int> % 4] | (<set> if <bool> else <set>)""",
    "dict": """table | PRICES | {a: b} ||
        {<int>: <int>, <int>: <int>} | {x: <int> for x in <iter>} | dict(enumerate(<iter>)) | dict(<dict>)
        <dict>.copy() | {**<dict>, 1: 2} | dict(TALLY) | dict(zip(<iter>, <tuple>))""",
    "range": "range(3) || range(<int> % 9) | range(<int> % 9, <int> % 9, <int>) | <range>[<maybe>:<maybe>]",
    "iter": """row | items | range(3) ||
        <tuple> | <list> | <set> | <range> | <dict> | <dict>.keys() | <dict>.values() | queue | MAZE
        WIDE[<int>] | (k - v for k, v in <dict>.items()) | (x + <int> for x in <iter> if x != <int>)
        (x for x in <iter> if x not in items) | (x for x in <iter> if x + 1 not in seen)
        map(abs, <iter>) | map(operator.sub, <iter>, <list>) | filter(None, <iter>)
        filter(MAZE.is_open, <iter>) | reversed(<list>) | reversed(<range>)
        (i * x for i, x in enumerate(<iter>, <int>)) | (x - y for x, y in zip(<iter>, <list>))
        (x * y for x, y in zip(<iter>, <tuple>, strict=True)) | iter(<iter>) | around(<int>, by=<int>)
        itertools.chain(<iter>, <iter>) | itertools.chain.from_iterable(rows) | lazy
        itertools.accumulate(<iter>) | (x - y for x, y in itertools.pairwise(<iter>)) | map(ord, <str>)
        itertools.takewhile(lambda x: x < 6, itertools.count(<int> % 9))
        (x for y in <iter> for x in around(y))""",
    "any": "a || <num> | <bool> | <maybe> | <str> | <tuple> | <list> | <set> | <dict> | <point> | <robot>",
    "statement": """n += 1 ||
        n = <int> | m -= <int> | n, m = m, <int> | real = <num> | real += <num> | flag = <bool>
        held = <maybe> | word += <str> | row = <tuple> | n, *items = <iter>
        (n, m), flag = <pair>, <bool> | items = <list> | items.append(<int>) | alias.extend(<iter>)
        items += <iter> | items *= <int> % 3 | items.insert(<int>, <int>) | items[<int>] = <int>
        items[<int>] += <int> | items[<maybe>:<maybe>] = <iter> | del items[<int>]
        del items[<maybe>:<maybe>] | items.remove(<int>) | items.reverse() | items.sort() | alias.clear()
        items.sort(key=items.count) | items.sort(key=abs, reverse=True) | rows[<int>].append(<int>)
        rows.append(<list>) | seen.add(<int>) | seen.discard(<int>) | seen.remove(<int>)
        seen.update(<iter>) | seen -= <set> | bag ^= <set> | seen &= <set> | seen = set(<iter>)
        table[<int>] = <int> | table[<int>] += 1 | del table[<int>] | table.update(<dict>)
        queue.append(<int>) | queue.appendleft(<int>) | queue.extend(<iter>) | assert <bool>
        lazy = (x * n for x in <iter>); <statement> | lazy = reversed(items); <statement>
        lazy = iter(table)""",
}
BLOCKS = [
    "if <any>:\n    <block>",
    "if <bool>:\n    <block>\nelif <bool>:\n    <block>\nelse:\n    <block>",
    "for n in <iter>:\n    <block>",
    "for m in <iter>:\n    if <bool>:\n        continue\n    <block>\n    yield <result>",
    "for n in <iter>:\n    if <bool>:\n        break\n    <block>\nelse:\n    <block>",
    "for n in <set>:\n    m = <int>\n    yield <result>",
    "for n in <set>:\n    <block>",
    "turns = 0\nwhile turns < 4 and <bool>:\n    turns += 1\n    <statement>",
    "if <bool>:\n    late = <int>\nif <bool>:\n    n = late",
    "if <bool>:\n    return",
    "if a == <int>:\n    raise ValueError",
]
MOVE_NAMES = ["None", "str(b)", 'f"{a:2}"', '"%d" % a', 'name="{}".format(b)', '"ab"[a % 2]']
VARIABLES = {
    "bump": "def bump(by):\n    nonlocal m\n    m += by\n    return m",
    "n": "n = a + b",
    "m": "m = a - 1",
    "real": "real = a / 4",
    "flag": "flag = b > 1",
    "held": "held = None if b < 0 else b",
    "word": "word = WORDS[b % 5]",
    "row": "row = (a, 2, b)[: a % 4]",
    "alias": "alias = items",
    "lazy": "lazy = (x + 1 for x in items)",
    "items": "items = [b, 1, a]",
    "rows": "rows = [[a], [b, 2]] * 2",
    "seen": "seen = {8, a, b}",
    "bag": "bag = frozenset((a, 16, 1))",
    "table": "table = {a: 1, 2: b}",
    "queue": "queue = deque([a, b, 1])",
}
# What a state holds beside `a` and `b`: a variable, and its type. Its first value is as above.
HELD = {
    "flag": "bool",
    "held": "maybe",
    "word": "str",
    "row": "tuple",
    "bag": "set",
    "n": "int",
    "m": "numpy",
}
SHOWN = {  # how a function gives away a value of each type
    "int": "yield <with {}>",
    "numpy": "yield <with {}>",
    "truth": "yield <with {}>",
    "bool": "yield <with {}>",
    "maybe": "yield <with -99 if (shown := {}) is None else shown>",
    "num": "yield <with int(max(-1e6, min(1e6, float({}))) * 2**40)>",
    "str": "for shown in {}:\n    yield <with ord(shown)>",
    "robot": "yield <with {}.place>",
    "dict": "for key, value in {}.items():\n    yield <with key * 1000 + value>",
    "any": "yield <with bool({})>",
    "statement": "{}",
}
LEAVES, FORMS = (
    {kind: re.split(r" \| |\n +", text.split(" ||")[side].strip()) for kind, text in GRAMMAR.items()}
    for side in (0, 1)
)
EVERY_FORM = [(kind, form) for kind, forms in FORMS.items() for form in forms]
random.Random(0).shuffle(EVERY_FORM)
FORMS_A_FUNCTION = 2
ARGUMENTS = list(product([-3, -1, 0, 1, 2, 3, 6], [-2, 0, 1, 2, 4]))


class Writer:
    def __init__(self, seed):
        self.seed, self.chance = seed, random.Random(seed)
        self.held = self.chance.choice([None, None, self.chance.choice(list(HELD))])

    def filled(self, form, depth):
        return re.sub(r"<([a-z]+)>", lambda hole: self.part(hole[1], depth), form)

    def part(self, kind, depth):
        if kind == "block":
            return self.filled("<statement>", depth + 1)
        if kind == "result":
            return f"<with {self.part('int', depth)}>"
        is_leaf = depth <= 0 or (kind not in ("any", "statement", "iter") and self.chance.random() < 0.4)
        return self.filled(self.chance.choice((LEAVES if is_leaf else FORMS)[kind]), depth - 1)

    def shown(self, kind, text):
        return SHOWN.get(kind, "for shown in {}:\n    yield <with shown>").replace("{}", text)

    def source(self):
        """Consecutive seeds take the forms in turn, so that none is left to chance."""
        chance, first = self.chance, self.seed * FORMS_A_FUNCTION
        forms = [EVERY_FORM[(first + place) % len(EVERY_FORM)] for place in range(FORMS_A_FUNCTION)]
        lines = [self.shown(kind, self.filled(form, chance.choice([0, 1, 1, 2]))) for kind, form in forms]
        if chance.random() < 0.5:
            lines.insert(chance.randrange(len(lines)), self.filled(chance.choice(BLOCKS), 1))
        body = "\n".join(lines)
        changed = {"n": "int", "m": "int", "real": "num", "held": "maybe", "word": "str", "row": "tuple"}
        changed |= {
            "items": "list",
            "alias": "list",
            "seen": "set",
            "bag": "set",
            "table": "dict",
            "queue": "iter",
        }
        used = [name for name in changed if re.search(rf"\b{name}\b", body)]
        body += "".join(
            f"\n{self.shown(changed[name], name)}" for name in chance.sample(used, min(2, len(used)))
        )
        body += f"\nyield Step(<with 0>, {chance.choice(MOVE_NAMES)})"

        held = f", {self.part(HELD[self.held], 0)}" if self.held else ""
        held = f", frozenset({held[2:]})" if self.held == "bag" else held
        body = re.sub(r"<with (.*)>", lambda found: f"(a, b, ({found[1]}){held})", body)
        for name, line in VARIABLES.items():
            if name != self.held and re.search(rf"\b{name}\b", body):
                body = f"{line}\n{body}"
        names = "a, b, _" + (f", {self.held}" if self.held else "")
        return f"def moves(state):\n    {names} = state\n{textwrap.indent(body, '    ')}\n"


def defined(text, name, names):
    linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name
    exec(compile(text, name, "exec"), names)
    return names


NAMES = defined(OUTSIDE, "<outside>", {"__name__": __name__})
CHANGEABLE = "RAGGED", "ODD", "PRICES", "GROUPS"
