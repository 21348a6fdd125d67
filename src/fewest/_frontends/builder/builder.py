"""The builder, through which the catalogue and every file format make their puzzles."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..._model.board import as_list, make_board
from ..._model.errors import InputError, located, quoted, unknown
from ..._model.goal import Pattern
from ..._model.guards import Guard, SymbolSet
from ..._model.limits import check_rule_sizes
from ..._model.notation.alphabet import Alphabet
from ..._model.notation.drawing import WALL, Style
from ..._model.notation.legend import legend_of, site_labels
from ..._model.notation.notation import Notation
from ..._model.notation.spelling import Spelling
from ..._model.places import Directions
from ..._model.rules import Carry, Rule
from ..puzzle import Puzzle
from .conditions import Condition
from .definition import Definition, Stated
from .moves import Cost, Move, Rewriting, checked_letters
from .placement import Placement
from .rewrite import Rewrite
from .rule_puzzle import PuzzleFamily, RulePuzzle

AFTER_KEYS = ("rule", "directions", "at")
Costs = int | Mapping[str, int]
Table = Mapping[str, Any]
Symbols = str | Collection[str]


class Builder:
    """Makes a rule puzzle that is easier to write with loops than in TOML.

    The board is one of `grid`, `hypercube`, or `edges` and `sites`. Sites count from 1, row by row.

    Args:
        name: What messages and pictures call the puzzle.
        symbols: What a site may hold.
        grid: The numbers of rows and columns.
        hypercube: The number of dimensions.
        edges: The pairs of sites that are neighbours.
        sites: The number of sites.
        metrics: The names of the ways to count moves. The first is the default.
        floor: The symbol of an empty cell.
        ground: For each mark on the floor, how each piece is written when it stands there.
        walls: "between" if drawings have walls between their cells.

    Raises:
        FewestError: The board or the symbols are bad.

    Example:
        >>> builder = fewest.Builder("Ring", symbols="abc", sites=3)
        >>> builder.cycles("turn", [[1, 2, 3]])
        >>> fewest.solve(builder.build(start="bca", goal="abc")).moves
        ['turn']
    """

    def __init__(
        self,
        name: str,
        *,
        symbols: Iterable[str | int],
        grid: Sequence[int] | None = None,
        hypercube: int | None = None,
        edges: Iterable[Sequence[int]] | None = None,
        sites: int | None = None,
        metrics: Sequence[str] = (),
        floor: str | None = None,
        ground: Mapping[str, Mapping[str, str]] | None = None,
        walls: str | None = None,
    ) -> None:
        self._name = name
        self._metrics = tuple(metrics)
        self._board = make_board(grid, hypercube, edges, sites)
        self._alphabet = Alphabet(symbols, floor, ground)
        self._style = Style.read_keys(self._alphabet.floor, floor, walls)
        if self._style.has_thin_walls:
            if self._board.kind != "grid" or not self._alphabet.runs_together:
                raise InputError("thin walls need a grid, and symbols of one character")
            self._board = replace(self._board, thin_walls=frozenset())
        self._domains = [self._alphabet.movable] * self._board.sites
        self._moves: list[Move] = []
        self._avoid: list[Pattern] = []
        self._avoided_conditions: list[Condition] = []
        self._notes: list[str] = []
        self._rules = self._parts = 0

    def rule(
        self,
        name: str,
        rule: str,
        *,
        directions: Directions | None = None,
        at: Iterable[Sequence[int]] | None = None,
        cost: Costs = 1,
        when: Table | None = None,
        letters: str | None = None,
        everywhere: bool = False,
    ) -> None:
        """Add a move that rewrites a pattern, wherever that fits on the board.

        Args:
            name: The move's name, one word.
            rule: The rewrite, such as "o o . -> . o o".
            directions: The ways that the pattern may lie, as in a puzzle file.
            at: In place of directions, the lists of sites where it applies.
            cost: A whole number that is not negative, or a dict of them by metric.
            when: A condition that must hold for the move to be legal.
            letters: A letter for each direction, which names its moves.
            everywhere: One move for each direction, which applies the rule until nothing changes.

        Raises:
            FewestError: The rule cannot be read, or does not fit the board.

        Example:
            >>> builder = fewest.Builder("Row", symbols="o.", grid=[1, 3])
            >>> builder.rule("step", "o . -> . o")
            >>> fewest.solve(builder.build(start="o..", goal="..o")).length
            2
        """
        rewrite, placement = self._placed(_checked_name(name), rule, directions, at)
        if not isinstance(everywhere, bool):
            raise InputError("`everywhere` is true or false")
        body = Rewriting(
            placement,
            letters=None if letters is None else checked_letters(letters, placement),
            is_everywhere=everywhere,
            by_changes=rewrite.has_set_or_run,
        )
        self._moves.append(Move(name, body, Cost.read(cost), self._condition(when, name)))

    def cycles(
        self,
        name: str,
        cycles: Iterable[Sequence[int]],
        *,
        inverse: bool = False,
        cost: Costs = 1,
        when: Table | None = None,
    ) -> None:
        """Add a move that takes what is on each site of a cycle to the next.

        Args:
            name: The move's name, one word.
            cycles: Lists of sites, which all turn at once.
            inverse: Also add the move back, whose name ends in a prime.
            cost: A whole number that is not negative, or a dict of them by metric.
            when: A condition that must hold for the move to be legal.

        Raises:
            FewestError: A site is not on the board, or is named twice.

        Example:
            >>> builder = fewest.Builder("Ring", symbols="abc", sites=3)
            >>> builder.cycles("turn", [[1, 2, 3]], inverse=True)
            >>> fewest.solve(builder.build(start="cab", goal="abc")).moves
            ["turn'"]
        """
        rings = [as_list(ring, "a list of cycles, like [[1, 2, 3]]") for ring in as_list(cycles, "cycles")]
        if not self._board.place([site for ring in rings for site in ring]):
            raise InputError("the move has no cycle")
        carry = {source: ring[(i + 1) % len(ring)] for ring in rings for i, source in enumerate(ring)}
        self.move(name, when=when, take={site: source for source, site in carry.items()}, cost=cost)
        if inverse:
            self.move(name + "'", when=when, take=carry, cost=cost, group=name)

    def move(
        self,
        name: str,
        *,
        when: Mapping[int, Symbols] | Table | None = None,
        put: Mapping[int, str] | None = None,
        take: Mapping[int, int] | None = None,
        change: Mapping[int, Mapping[str, str]] | None = None,
        cost: Costs = 1,
        group: str | None = None,
        metrics: Collection[str] | None = None,
    ) -> None:
        """Add any move. Its effects happen all at once. Calls that share a name add alternatives to it.

        Args:
            name: The move's name, one word.
            when: By site, the symbol or symbols that make it legal; or a condition.
            put: By site, the symbol that it gets.
            take: By site, the other site whose symbol it gets.
            change: By site, a dict that changes the symbol that it ends up with.
            cost: A whole number that is not negative, or a dict of them by metric.
            group: Another name by which `moves=` selects it.
            metrics: Those in which it exists. By default all.

        Raises:
            FewestError: A site or a symbol is unknown, or a site is given two effects.

        Example:
            >>> builder = fewest.Builder("Ring", symbols="abc", sites=3)
            >>> builder.move("copy", when={1: "a"}, put={1: "c"}, take={2: 1})
            >>> builder.build().neighbors("abb")[0].state
            Position('c a b')
        """
        condition = self._condition(when, name) if _is_condition(when) else None
        tests, put, take, change = map(_by_site, (None if condition else when, put, take, change))
        site, alphabet = self._board.site, self._alphabet
        if both := put.keys() & (take.keys() | change.keys()):
            raise InputError(f"site {min(both)} is given two effects")
        if WALL in put.values():
            raise InputError("a move never makes a wall (#)")
        writes = tuple((site(number), alphabet.number(symbol)) for number, symbol in put.items())
        carries = tuple(
            Carry(site(to), site(take.get(to, to)), alphabet.mapping(change[to]) if to in change else None)
            for to in {**take, **change}
        )
        rule = Rule(self._guard(tests), writes, carries, name=_checked_name(name))
        self._count(1, sum(map(len, rule.behaviour)))
        exists_in = None if metrics is None else frozenset(metrics)
        self._moves.append(Move(group or name, rule, Cost.read(cost), condition, exists_in))

    def restrict(self, sites: Iterable[int], symbols: Collection[str]) -> None:
        """Let some sites hold only some symbols.

        Args:
            sites: The sites.
            symbols: What they may hold.

        Raises:
            FewestError: A site or a symbol is unknown.

        Example:
            >>> builder = fewest.Builder("Ring", symbols="abc", sites=3)
            >>> builder.restrict([3], ["c"])
            >>> builder.cycles("swap", [[1, 2]])
            >>> fewest.solve(builder.build(start="bac", goal="ab?")).moves
            ['swap']
        """
        domain = self._symbol_set(symbols)
        for number in sites:
            self._domains[self._board.site(number)] = domain

    def forbid(self, when: Mapping[int, Symbols] | Table) -> None:
        """Let no path touch some positions.

        Args:
            when: By site, the symbol or symbols that they hold; or a condition.

        Raises:
            FewestError: A site or a symbol is unknown, or the condition is bad.

        Example:
            >>> builder = fewest.Builder("Row", symbols="o.", grid=[1, 3])
            >>> builder.rule("step", "o . -> . o")
            >>> builder.forbid({2: "o"})
            >>> fewest.solve(builder.build(start="o..", goal="..o")).status
            'unreachable'
        """
        if _is_condition(when):
            self._avoided_conditions.append(Condition.read(when, self._board, self._alphabet))
        else:
            guard = self._guard(_by_site(when))
            self._avoid.append(
                Pattern(tuple((site, self._alphabet.ground.in_rules(held)) for site, held in guard))
            )

    def build(
        self,
        *,
        start: Any = None,
        goal: Any = None,
        avoid: Any = (),
        notation: Notation | None = None,
        after: Table | None = None,
        look: Table | None = None,
    ) -> Puzzle:
        """Finish the puzzle.

        Args:
            start: The default start.
            goal: The default goal: a position, a condition, or a list of them.
            avoid: Positions and conditions that no path may touch.
            notation: A `Notation`, if positions or moves are written in a way of their own.
            after: By name, the consequences that follow each move, as in a puzzle file.
            look: By symbol, how pictures draw it, as in a puzzle file.

        Returns:
            The `Puzzle`.

        Raises:
            FewestError: One of these does not suit the board or its symbols.

        Example:
            >>> builder = fewest.Builder("Ring", symbols="abc", sites=3)
            >>> builder.cycles("turn", [[1, 2, 3]])
            >>> fewest.explore(builder.build(start="abc")).states
            3
        """
        notation = notation or Notation()
        looks = dict(_by_name(look, "look"))
        labels = site_labels(looks.pop("sites"), self._board) if isinstance(looks.get("sites"), list) else ()
        legend = legend_of(self._alphabet.names, self._alphabet.ground, looks, notation._roles)
        legend = legend._replace(sets=notation._sets, site_labels=labels)
        spelling = Spelling(self._board, self._alphabet, tuple(self._domains), notation, self._style, legend)
        consequences = tuple(
            (name, self._consequence(name, each)) for name, each in _by_name(after, "after").items()
        )
        with located(part="avoid"):
            avoided = Stated.read(avoid, spelling).joined(tuple(self._avoid), tuple(self._avoided_conditions))
        notes = tuple(dict.fromkeys(self._notes))
        definition = Definition(spelling, tuple(self._moves), consequences, avoided, self._metrics, notes)
        return RulePuzzle(self._name, definition, start, goal)

    @staticmethod
    def family(
        name: str,
        member: Callable[[str, str | None], Puzzle],
        *,
        metrics: Sequence[str] = (),
        start: Any = None,
        symbols: Iterable[str] = (),
    ) -> Puzzle:
        """Make a puzzle whose rules depend on its start, as when a level gives the board its shape.

        Args:
            name: What messages and pictures call the puzzle.
            member: Builds a puzzle from `(text, metric)`. The text is the start's, else the goal's, or empty.
            metrics: The names of the ways to count moves. The first is the default.
            start: The default start.
            symbols: What a site may hold, by which a pack's levels are told from its text.

        Returns:
            The `Puzzle`.

        Example:
            >>> def row(text, metric):
            ...     builder = fewest.Builder("Row", symbols="o.", grid=[1, len(text)])
            ...     builder.rule("step", "o . -> . o")
            ...     return builder.build(goal=text[::-1])
            >>> fewest.solve(fewest.Builder.family("Rows", row), "o....").length
            4
        """
        return PuzzleFamily(name, member, tuple(metrics), start, tuple(symbols))

    def _placed(self, name: str, rule: object, directions: Any, at: object) -> tuple[Rewrite, Placement]:
        rewrite = Rewrite.parse(rule, self._alphabet.names)
        placement = Placement.checked(rewrite.stencil(self._alphabet), self._board, directions, at)
        rules = placement.count(self._board) * (1 if placement.has_rays else rewrite.variants(self._alphabet))
        self._count(rules, rules * len(rewrite.terms))
        self._notes += rewrite.slips(name, self._alphabet)
        return rewrite, placement

    def _consequence(self, name: str, given: object) -> Placement:
        with located(part=f"after {name}"):
            table = {"rule": given} if isinstance(given, str) else given
            if not isinstance(table, Mapping) or "rule" not in table:
                raise InputError('a consequence is a rule like "o . -> . o", or a table with `rule`')
            for key in table.keys() - set(AFTER_KEYS):
                raise unknown("key", key, AFTER_KEYS)
            return self._placed(name, table["rule"], table.get("directions"), table.get("at"))[1]

    def _condition(self, given: object, owner: str) -> Condition | None:
        if given is None:
            return None
        condition = Condition.read(given, self._board, self._alphabet)
        self._notes += [slip for each in condition.patterns for slip in each.slips(owner, self._alphabet)]
        return condition

    def _count(self, rules: int, parts: int) -> None:
        self._rules, self._parts = self._rules + rules, self._parts + parts
        check_rule_sizes(self._rules, self._parts)

    def _guard(self, when: Mapping[int, Symbols]) -> Guard:
        return tuple(
            (self._board.site(number), self._symbol_set(symbols)) for number, symbols in when.items()
        )

    def _symbol_set(self, symbols: Symbols) -> SymbolSet:
        return frozenset(map(self._alphabet.number, [symbols] if isinstance(symbols, str | int) else symbols))


def _is_condition(when: object) -> bool:
    return isinstance(when, Mapping) and any(isinstance(key, str) and not key.isdecimal() for key in when)


def _by_name(given: object, what: str) -> Table:
    if given is not None and not isinstance(given, Mapping):
        with located(part=what):
            raise InputError(f"expected a table, found {quoted(given)}")
    return given or {}


def _by_site(given: Any) -> Mapping[int, Any]:
    if given is not None and not isinstance(given, Mapping):
        raise InputError(f"expected a dict by site, like {{1: 'a'}}, found {quoted(given)}")
    return given or {}


def _checked_name(name: object) -> str:
    if not isinstance(name, str) or not name.isprintable() or name.split() != [name]:
        raise InputError(f"{quoted(name)} cannot name a move: a name is one word, with no white space")
    return name
