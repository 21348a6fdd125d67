"""A function gives Python's answer in every mode, or is not compiled."""

import pytest
from support.programs import program, solved

import fewest

COMPILED = {
    "extend reads its own list": """
        def rare(n):
            out = []
            out.extend(v for v in (n, 1, n) if v not in out)
            return len(out) == 2""",
    "+= reads its own list": """
        def rare(n):
            out = []
            out += (v for v in (n, 1, n) if v not in out)
            return len(out) == 2""",
    "a deque reads itself": """
        def rare(n):
            out = deque()
            out.extend(v for v in (n, 1, n) if v not in out)
            return len(out) == 2""",
    "a sentinel that may be None": """
        MARK = object()
        def rare(n): return (MARK if n % 2 else None) is MARK""",
    "a view is live": """
        def rare(n):
            table = {1: 1}
            pairs = table.items()
            table[n] = 2
            return len(list(pairs)) == 2""",
    "combinations take their items at once": """
        def rare(n):
            items = [n, 1]
            pairs = combinations(items, 2)
            items.append(2)
            return len(list(pairs)) == 1""",
    "reversed takes its length at once": """
        def rare(n):
            items = [n, 1]
            backward = reversed(items)
            items.append(2)
            return list(backward) == [1, n]""",
    "a list is empty while it is sorted": """
        def rare(n):
            items = [n, n, 1]
            items.sort(key=items.count)
            return items[0] == n""",
    "a Step's name is worked out": """
        def rare(n):
            names = ["a", "b"]
            fewest.Step(n, names.pop())
            return len(names) == 1""",
    "a subclass is another class": """
        @dataclass(frozen=True)
        class Walk:
            x: int
        class Ride(Walk): pass
        def rare(n): return Ride(n) != Walk(n) and isinstance(Ride(n), Walk)""",
    "a default's factory": """
        @dataclass(frozen=True)
        class Walk:
            held: frozenset = field(default_factory=frozenset)
        def rare(n): return not Walk().held""",
    "an operator is the class's": """
        class Row:
            def __getitem__(self, n): return True
        ROW = Row()
        ROW.__getitem__ = lambda n: False
        def rare(n): return ROW[n]""",
    "a tuple's own reflected product": """
        class Point(NamedTuple):
            x: int
            def __mul__(self, times): return Point(self.x * times)
        def rare(n): return len(2 * Point(n)) == 2""",
    "a set from outside has Python's order": """
        SET = {8, 1, 16}
        def rare(n): return next(iter(SET)) == FIRST
        FIRST = list(SET)[0]""",
    "a set in any order": """
        def rare(n):
            some = {n, 8, 1}
            return sum(some) == n + 9 and max(x % 9 for x in some) == 8 and any(x > 8 for x in some)""",
    "narrow ints within their range": """
        BYTES = np.array([200, 50], np.uint8)
        def rare(n): return BYTES[0] + BYTES[n % 2] == 250""",
    "a Counter's missing key": """
        TALLY = Counter([1])
        def rare(n): return TALLY[n] == 0 and len(TALLY) == 1""",
}
GIVEN_BACK = {
    "does not fit in NumPy's uint8": """
        BYTES = np.array([200, 100], np.uint8)
        def rare(n): return BYTES[0] + BYTES[n % 2] == 44""",
    "a key that a defaultdict lacks": """
        LINKS = defaultdict(int)
        def rare(n): return LINKS[n] == 0 and len(LINKS) == 1""",
    "a float is NaN": """
        def rare(n):
            gap = math.inf - n * math.inf
            return gap in [gap]""",
    "a loop over a set changes a collection": """
        def rare(n):
            out = []
            for x in {n, 1, 0}:
                out.append(x)
            return len(out) == 3""",
}
REFUSED = {
    "a loop over an Enum": """
        Tool = IntEnum("Tool", "A B")
        def rare(n):
            for tool in Tool: return True""",
    ".PORTAL of an Enum": """
        Tile = Enum("Tile", "PORTAL")
        def rare(n): return (Tile.PORTAL if n % 2 else None) is Tile.PORTAL""",
    "on a NumPy bool and a NumPy bool": """
        WALL = np.ones(2, bool)
        def rare(n): return WALL[0] + WALL[n % 2] < 2""",
    "comparing a NumPy int64 with a tuple": """
        ROW = np.arange(3)
        def rare(n): return len(ROW[1] == (1, n)) == 2""",
    ".copy of a defaultdict": """
        BASE = defaultdict(int)
        def rare(n): return (table := BASE.copy())[n] + len(table) == 1""",
    "an item of a Sparse (a subclass of dict)": """
        class Sparse(dict):
            def __missing__(self, key): return True
        TABLE = Sparse()
        def rare(n): return TABLE[n]""",
    "an item of an OrderedDict": """
        TABLE = OrderedDict({2999: True})
        def rare(n): return TABLE[n]""",
    ".width of a Maze": """
        class Maze:
            @cached_property
            def width(self): return 3
        MAZE = Maze()
        def rare(n): return MAZE.width""",
    ".width of a Proxy": """
        class Proxy:
            def __getattr__(self, name): return 3
        PROXY = Proxy()
        def rare(n): return PROXY.width""",
    "making a Loose": """
        @dataclass(frozen=True)
        class Loose:
            x: int
            def __eq__(self, other): return True
        def rare(n): return Loose(n) == Loose(0)""",
    "putting a Task and a Task in order": """
        class Task(NamedTuple):
            x: int
            def __lt__(self, other): return self.x > other.x
        def rare(n): return min(Task(n), Task(0)).x""",
    "asking the type of a value that may have several": """
        Point = namedtuple("Point", "x")
        def rare(n): return isinstance(Point(n) if n % 2 else (n,), Point)""",
    "a value that is now": """
        def rare(n): return (None if n % 2 else n if n % 3 else "a") is None""",
    "zip() with this after its first argument": """
        def rare(n):
            seen = []
            for _, x in zip((1, 2), (y for y in (n, n) if y not in seen)):
                seen.append(x)
            return len(seen) == 1""",
    "comparing a dict_keys": "def rare(n): return {n: 1}.keys() == {n}",
    "sorting sets": "def rare(n): return sorted([{n}, {1, 2}, {1}])",
    "leaving a loop over a set early": "def rare(n): return next(iter({n, 1}))",
    "a value that depends on a set's order": "def rare(n): return min({n, 1}, key=bool)",
    "a sum of more than ints over a set": "def rare(n): return sum(x / 10 for x in {n, 1, 2})",
    "a list or text in a set's own order": "def rare(n): return [x for x in {n, 1}]",
    ".__hidden of a Box": """
        class Box:
            def __init__(self): self.__hidden = 1
            def show(self): return self.__hidden
        BOX = Box()
        def rare(n): return BOX.show()""",
}


@pytest.mark.parametrize("text", COMPILED.values(), ids=COMPILED)
def test_what_compiles_is_python_s(text):
    result = solved(program(text), True)
    assert (result.length, result.stats.using) == (3000, ("compiled",))


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(("words", "text"), GIVEN_BACK.items(), ids=GIVEN_BACK)
def test_what_would_differ_is_left_to_python(words, text):
    result = solved(program(text), True)
    assert result.length == 3000 and words in result.stats.reason


@pytest.mark.parametrize(("words", "text"), REFUSED.items(), ids=REFUSED)
def test_what_is_not_known_is_refused_in_the_user_s_terms(words, text):
    with pytest.raises(fewest.FewestError, match="cannot be compiled") as caught:
        solved(program(text), True)
    assert words in str(caught.value)


# States


def states(text, compiled):
    names = program(text)
    return fewest.solve(fewest.from_function(names["step"], compiled=compiled), names["START"], names["GOAL"])


ONWARD = "\n        def step(s):\n            "
STATES = {
    "keyword only": f"""
        @dataclass(frozen=True, kw_only=True)
        class At:
            x: int
        START, GOAL = At(x=0), At(x=3000){ONWARD}yield At(x=s.x + 1)""",
    "a goal that is only equal": f"""
        At = namedtuple("At", "x y")
        START, GOAL = At(0, 1), (3000, True){ONWARD}yield s._replace(x=s.x + 1)""",
    "a plain start": f"""
        At = namedtuple("At", "x y")
        START, GOAL = (0, 1), (3000, 1){ONWARD}yield At(s[0] + 1, 1)""",
    "NumPy's ints": f"""
        NEXT = np.arange(1, 4000, dtype=np.int16)
        START, GOAL = 0, 3000{ONWARD}yield NEXT[s]""",
}
LATE_STATES = {
    "a Ride or a Walk": f"""
        @dataclass(frozen=True)
        class Walk:
            x: int
        class Ride(Walk): pass
        START, GOAL = Walk(0), Walk(-1){ONWARD}if s.x < 2999: yield Walk(s.x + 1)
            if s.x == 2998: yield Ride(2999)
            if isinstance(s, Ride): yield Walk(-1)""",
    "`is` between": f"""
        START, GOAL = (0, 0), (-1, 0){ONWARD}if s[0] < 2999: yield s[0] + 1, (s[0] == 2998 or 0)
            if s[1] is True: yield -1, 0""",
    "a state that holds a float": f"START, GOAL = 0, 6000 / 2{ONWARD}yield s + 1".replace("\n        ", "\n"),
}


@pytest.mark.parametrize("text", STATES.values(), ids=STATES)
def test_states_of_each_class(text):
    result = states(text, True)
    assert (result.length, result.stats.using) == (3000, ("compiled",))


@pytest.mark.parametrize(("words", "text"), LATE_STATES.items(), ids=LATE_STATES)
def test_a_state_is_never_stored_as_another_class(words, text):
    assert states(text, False).length == 3000
    with pytest.raises(fewest.FewestError, match=words):
        states(text, True)


def test_an_error_where_plain_python_never_looks_is_no_error():
    def moves(n):
        return [n + 1, n + 2] if n < 9 else [1 // 0]

    assert fewest.solve(fewest.from_function(moves, compiled=True), 0, 10).length == 5


def test_a_function_without_source_is_not_called_beforehand():
    names = {"seen": set()}
    exec("def moves(n):\n  if n not in seen:\n    seen.add(n)\n    yield n + 1", names)
    assert fewest.solve(fewest.from_function(names["moves"], compiled=True), 0, 50).length == 50
