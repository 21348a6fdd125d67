"""Branches and loops: following the variables along each way, and merging them where ways meet."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import NamedTuple

from .code import Block, Code, DeadEndError, Word
from .kinds import INT, NEVER, Cell, Kind, Unusable, loose_join
from .memory import Memory
from .refusal import SORT_IT, RefusalError
from .values import NONE, Value, whole

Work = Callable[[], Value | None]
_MOST_TRIES = 30  # of one loop, before the kinds of its variables are taken to grow for ever
_MOST_BLOCKS = 12_000  # LLVM takes several seconds over so many


class Site:
    """A place in the program with every call written out. It keeps what earlier passes learned there."""

    def __init__(self) -> None:
        self.cell: Cell | None = None  # of the lists that are made here
        self.carried: dict[Variable, Kind] = {}  # what a loop changes
        self.unsure: set[str] = set()  # a call's variables that may be read before they are set
        self.children: dict[Hashable, Site] = {}
        self.visits = Counter[Hashable]()


Variable = tuple[Site, str]


class Way(NamedTuple):
    block: Block  # still open
    variables: dict[Variable, Value]
    value: Value


Meeting = list[Way]


class ControlFlow:
    def __init__(self, code: Code, memory: Memory, root: Site, cells: list[Cell]) -> None:
        self.code, self.memory, self.site, self._cells = code, memory, root, cells
        self.variables: dict[Variable, Value] = {}
        self.node: Hashable = None  # the syntax in hand
        self.set_turn: Word | None = None  # in a loop over a set: the arena's mark as this turn began
        root.visits.clear()

    def new_site(self, what: Hashable) -> Site:
        if self.code.size > _MOST_BLOCKS:
            raise RefusalError(
                "so much code, with every call written out,", "call each helper from fewer places"
            )
        label = self.node, what
        self.site.visits[label] += 1
        if (key := (label, self.site.visits[label])) not in self.site.children:
            self.site.children[key] = Site()
        self.site.children[key].visits.clear()
        return self.site.children[key]

    @contextmanager
    def inside(self, site: Site) -> Iterator[None]:
        outer, self.site = self.site, site
        yield
        self.site = outer

    def new_cell(self) -> Cell:
        site = self.new_site("list")
        if site.cell is None:
            site.cell = Cell(NEVER, is_constant=False)
            self._cells.append(site.cell)
        return site.cell

    def leave(self, meeting: Meeting, value: Value = NONE) -> DeadEndError:
        meeting.append(Way(self.code.block, self.variables, value))
        return DeadEndError()

    def follow(self, work: Work, meeting: Meeting) -> None:
        """If control comes back from the work, it goes on to the meeting."""
        before = self.site, self.node, self.code.place, self.set_turn
        try:
            self.leave(meeting, work() or NONE)
        except DeadEndError:
            self.site, self.node, self.code.place, self.set_turn = before

    def either(self, truth: Word, then: Work, otherwise: Work = lambda: None) -> Value:
        if isinstance(truth, int):
            return (then() if truth else otherwise()) or NONE
        yes, no, variables, meeting = self.code.new_block(), self.code.new_block(), self.variables, Meeting()
        self.code.branch(truth, yes, no)
        for block, work in (yes, then), (no, otherwise):
            self.code.block, self.variables = block, dict(variables)
            self.follow(work, meeting)
        return self.meet(meeting)

    def meet(self, meeting: Meeting) -> Value:
        """Only the variables that every way has set are left."""
        ways = [way for way in meeting if not way.block.is_discarded]
        if not ways:
            raise DeadEndError
        if len(ways) == 1:
            self.code.block, self.variables, value = ways[0]
            return value
        target, ends = self.code.new_block(), [way.block for way in ways]
        merges: list[tuple[str, tuple[Word, ...]]] = []

        def merged(values: list[Value]) -> Value:
            if values.count(values[0]) == len(values):
                return values[0]
            kind = reduce(loose_join, (value.kind for value in values))
            words = []
            for column in zip(*self._on_each(ends, values, kind), strict=True):
                words.append(column[0] if len(set(column)) == 1 else self.code.register())
                if len(set(column)) > 1:
                    merges.append((str(words[-1]), column))
            return Value(kind, tuple(words))

        self.variables = dict(ways[0].variables)
        changed = {
            name: None
            for way in ways[1:]
            for name, was in self.variables.items()
            if way.variables.get(name) is not was
        }
        for name in changed:
            if all(name in way.variables for way in ways):
                self.variables[name] = merged([way.variables[name] for way in ways])
            else:
                del self.variables[name]
        value = merged([way.value for way in ways])
        self._join_up(ends, target, merges)
        self.code.block = target
        return value

    def loop(
        self,
        body: Callable[[Meeting, Meeting], None],
        counter: Variable | None = None,
        *,
        forgets: bool = False,
    ) -> None:
        """The body is given where to go again, and where to go when done.

        Which variables it changes, and into what kinds, is learned by writing it until nothing is new.
        If it `forgets`, what one turn puts in a variable cannot be used in another, or after the loop.
        """
        site, entry, before = self.new_site("loop"), self.code.block, self.variables
        if counter is not None:  # which saves a try
            site.carried[counter] = INT
        size, lines = self.code.size, len(entry.lines)
        for _ in range(_MOST_TRIES):
            for name in site.carried.keys() - {counter} if forgets else ():
                site.carried[name] = Unusable(RefusalError("a value that depends on a set's order", SORT_IT))
            if (done := self._tried(body, site, before)) is not None:
                self.meet(done)
                return
            self.code.discard_from(size)
            del entry.lines[lines:]
            self.code.block = entry
        raise RefusalError("a value that is nested deeper at each turn of a loop", "use a list")

    def counting(
        self,
        stop: Callable[[], Word],
        body: Callable[[Word], object],
        start: Word = 0,
        *,
        forgets: bool = False,
    ) -> None:
        counter = self.new_site("counter"), "index"
        self.variables[counter] = whole(start)

        def turn(_again: Meeting, done: Meeting) -> None:
            index = self.variables[counter].word
            self.only_while(self.code.compare("slt", index, stop()), done)
            self.variables[counter] = whole(self.code.apply("add", index, 1))
            body(index)

        self.loop(turn, counter, forgets=forgets)
        del self.variables[counter]

    def only_while(self, truth: Word, done: Meeting) -> None:
        def stop() -> None:
            raise self.leave(done)

        self.either(truth, lambda: None, stop)

    def _tried(
        self, body: Callable[[Meeting, Meeting], None], site: Site, before: dict[Variable, Value]
    ) -> Meeting | None:
        """The ways out; None if the body must be written again."""
        code, entry, carried = self.code, self.code.block, site.carried
        names = [name for name in before if name in carried]
        at_head = dict(before)
        for name in names:
            kind = carried[name] = loose_join(carried[name], before[name].kind)
            at_head[name] = Value(kind, tuple(code.register() for _ in range(kind.width)))
        head, again, done = code.new_block(), Meeting(), Meeting()
        code.block, self.variables = head, dict(at_head)
        site.visits.clear()
        with self.inside(site):
            self.follow(lambda: body(again, done), again)

        ways = [way for way in again if not way.block.is_discarded]
        if _learns(carried, at_head, names, ways):
            return None
        ends, merges = [entry, *(way.block for way in ways)], list[tuple[str, tuple[Word, ...]]]()
        for name in names:
            values = [before[name], *(way.variables[name] for way in ways)]
            columns = zip(*self._on_each(ends, values, carried[name]), strict=True)
            merges += zip(map(str, at_head[name].words), columns, strict=True)
        self._join_up(ends, head, merges)
        return done

    def _on_each(self, ends: list[Block], values: list[Value], kind: Kind) -> Iterator[tuple[Word, ...]]:
        """Each value is converted at the end of its own way, which may move that end."""
        for index, value in enumerate(values):
            self.code.block = ends[index]
            yield self.memory.converted(value, kind).words
            ends[index] = self.code.block

    def _join_up(self, ends: list[Block], target: Block, merges: list[tuple[str, tuple[Word, ...]]]) -> None:
        for end in ends:
            self.code.block = end
            self.code.jump(target)
        for register, column in merges:
            arrivals = ", ".join(f"[{word}, %{end.label}]" for word, end in zip(column, ends, strict=True))
            target.lines.insert(0, f"{register} = phi i64 {arrivals}")


def _learns(
    carried: dict[Variable, Kind], at_head: dict[Variable, Value], names: list[Variable], ways: Meeting
) -> bool:
    has_learned = False
    for name, value in at_head.items():
        for way in ways:
            if way.variables[name] != value and not (name in names and isinstance(value.kind, Unusable)):
                carried[name] = loose_join(carried.get(name, value.kind), way.variables[name].kind)
                has_learned |= name not in names or carried[name] != value.kind
    return has_learned
