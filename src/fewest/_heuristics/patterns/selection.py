"""Choosing abstractions for pattern databases: which pieces each tells apart, and whether they add up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, product
from math import factorial
from typing import NamedTuple

from ..._analysis.analysis import Analysis
from ..._analysis.pieces import Flow
from ..._analysis.symmetry import Symmetry
from ..._encoding.ranking import can_be_ranked
from ..._model.goal import Goal
from ..._model.guards import State
from ..._runtime import thresholds
from ..heuristic import HeuristicTask
from .splits import compact_split

Pieces = frozenset[int]
_MOST_ADDED, _MOST_COMPARED = 16, 4  # tables
_MOST_VIEWS = 8  # symmetric look-ups in each table
_MOST_REGIONS, _REGIONS_PER_CROWDING = 3, 30  # that tracked pieces leave the blank: a fit to sliding tiles
_MOST_IN_COLUMNS = 7  # pieces
_LAST_MOVE_PULL = 4  # steps


class Lookup(NamedTuple):
    table: int
    symmetry: int


class PatternPlan(NamedTuple):
    tables: tuple[Pieces, ...]
    groups: tuple[tuple[Lookup, ...], ...]  # each adds up its look-ups
    entries: int  # an estimate


def can_be_tabled(task: HeuristicTask) -> bool:
    return task.cells is None and not task.is_over_variables and can_be_ranked(task.analysis.rules)


def table_sizes(most_entries: float) -> list[int]:
    """Only a few are ever tried, so that the cache can serve a later run."""
    return [size for size in thresholds.TABLE_SIZES if size <= most_entries] or [int(most_entries)]


class PatternSelector:
    def __init__(self, analysis: Analysis, goal: Goal, start: State) -> None:
        self.structure = structure = analysis.structure
        self._analysis, self._rules, self._goal, self._start = analysis, analysis.rules, goal, start
        self._census = structure.census(start)
        paying = [self._paying_site(flow) for flow in structure.flows]
        #: For each rule, the site whose piece pays for it; None if some rule has no single one.
        self.paying_sites = None if None in paying else [site for site in paying if site is not None]
        fillers = {p for p in structure.conserved if structure.filler in structure.pieces[p].symbols}
        self._fillers = frozenset(fillers)
        #: A lone blank is always told apart, so a piece can only move when the blank can get to it.
        self.blank = self._fillers if sum(self._census[piece] for piece in fillers) == 1 else frozenset[int]()

    def _paying_site(self, flow: Flow) -> int | None:
        structure = self.structure
        sites = {move.source for move in flow.moves if flow.pinned.get(move.source, -1) != structure.filler}
        sites.update(site for site, _ in flow.lost)
        if len(sites) != 1:
            return None
        alone = not flow.moves and len(structure.orbits[structure.orbit_of[min(sites)]].sites) == 1
        return min(sites) if alone or not flow.lost else None

    @cached_property
    def symmetries(self) -> list[Symmetry]:
        census = self.structure.conserved_census
        found = self._analysis.symmetries((self._goal,))
        return [each for each in found if census(each.action.apply(self._start)) == census(self._start)]

    def plan(self, most_entries: int, most_groups: int | None) -> PatternPlan:
        """Tables of at most so many entries each."""
        tables = list(self._tables(most_entries))
        groups = self._compared(tables) if self.paying_sites is None else self._added(tables)
        chosen = tuple(islice(groups, most_groups))
        tables = tables[: len({lookup.table for group in chosen for lookup in group})]
        return PatternPlan(tuple(tables), chosen, sum(map(self._entries, tables)))

    def row_moves(self, plan: PatternPlan) -> float:
        """About how many moves its rows have without a guard. Twists are in the rows, so it may be many."""
        rows = 0.0
        for table in plan.tables:
            sizes = Counter(self.structure.pieces[piece].orbit for piece in table)
            rows += self._entries(table) / factorial(min(_MOST_IN_COLUMNS, max(sizes.values())))
        return rows * sum(not rule.guard for rule in self._rules.rules)

    def split_anew(self, plan: PatternPlan, count: int, most_groups: int | None) -> PatternPlan:
        """Where tables add up: so many ways to share out the same pieces, each as compact as was found."""
        if self.paying_sites is None or len(plan.tables) == 1:
            return plan
        tables, groups = list[Pieces](), list[tuple[Lookup, ...]]()
        together = set[tuple[int, ...]]()  # in an earlier split, which a later one gains little by repeating

        def strain(piece: int, other: int) -> int:
            pull = _LAST_MOVE_PULL * self._move_last.issuperset([piece, other])
            return self._apart(piece, other) + ((piece, other) in together) - pull

        for _ in range(count):
            split = compact_split(plan.tables, strain, self._kind)
            tables += [table for table in split if table not in tables]
            for view in self._views(split):
                groups.append(tuple(Lookup(tables.index(table), view) for table in split))
                for table in split:
                    together.update(product(self._seen_through(view, table), repeat=2))
        chosen = tuple(dict.fromkeys(groups))[:most_groups]
        return PatternPlan(tuple(tables), chosen, sum(map(self._entries, tables)))

    @cached_property
    def _move_last(self) -> Pieces:
        """One of the blank's neighbours must, and only a table that has them all can know that."""
        return frozenset(
            piece for piece in self._homes for blank in self.blank if self._apart(piece, blank) == 1
        )

    def _kind(self, piece: int) -> object:
        """Pieces of one kind can change places without changing any table's size."""
        orbit, symbols = self.structure.pieces[piece]
        return (orbit, len(symbols), self._census[piece]) if frozenset([piece]) in self._units else piece

    def clusters(self, pieces: list[int], size: int) -> list[tuple[int, ...]]:
        """Groups of so many, each grown by the piece whose home is nearest to those it has."""
        waiting, groups = list(pieces), list[tuple[int, ...]]()
        while waiting:
            group = [waiting.pop()]
            while waiting and len(group) < size:
                group.append(
                    min(reversed(waiting), key=lambda piece: sum(self._apart(piece, each) for each in group))
                )
                waiting.remove(group[-1])
            groups.append(tuple(group))
        return groups

    def _added(self, tables: list[Pieces]) -> Iterator[tuple[Lookup, ...]]:
        for view in self._views(tables):
            yield tuple(Lookup(table, view) for table in range(len(tables)))

    def _compared(self, tables: list[Pieces]) -> Iterator[tuple[Lookup, ...]]:
        """Each look-up alone. The tables take turns, since unlike ones rule out most between them."""
        views = [self._views([table]) for table in tables]
        for turn in range(_MOST_VIEWS):
            yield from ((Lookup(table, own[turn]),) for table, own in enumerate(views) if turn < len(own))

    def _tables(self, most_entries: int) -> Iterator[Pieces]:
        waiting = self._units
        for _ in range(_MOST_COMPARED if self.paying_sites is None else _MOST_ADDED):
            table = self._grown(frozenset(), waiting, most_entries)
            if not table:
                return
            covered = table
            if self.paying_sites is None:
                table = self._grown(table, [unit for unit in self._units if not unit <= table], most_entries)
                covered = frozenset().union(
                    *(self._seen_through(view, table) for view in self._views([table]))
                )
            waiting = [unit for unit in waiting if not unit <= covered]
            yield table

    def _grown(self, table: Pieces, units: list[Pieces], most_entries: int) -> Pieces:
        """Add the nearest unit while it fits: pieces that get in each other's way belong together."""
        units = list(units)
        while units:
            unit = min(units, key=lambda unit: sum(self._apart(min(unit), piece) for piece in table))
            units.remove(unit)
            if self._entries(table | unit) <= most_entries:
                table |= unit
            elif table:
                break
        return table

    def _entries(self, table: Pieces) -> int:
        for orbit in self.structure.orbits:
            held = {piece for piece in orbit.piece_of.values() if self._census[piece]}
            if len(held) == len(orbit.sites) > 1 and held <= table and self.structure.permutes(orbit):
                # The last piece goes where the others leave room, its twist likely settled.
                table -= {max(held)}
        if self.paying_sites is None:
            return self.structure.arrangements(self._census, table | self.blank)
        crowding = (sum(self._census[piece] for piece in table) / len(self._start)) ** 3
        regions = min(_MOST_REGIONS, 1 + _REGIONS_PER_CROWDING * crowding) if self.blank else 1
        return self.structure.arrangements(self._census, table) * round(100 * regions) // 100

    @cached_property
    def _units(self) -> list[Pieces]:
        """What can be told apart alone: a conserved piece, or else an orbit. Far from the blank first."""
        units = []
        for orbit in self.structure.orbits:
            pieces = sorted(set(orbit.piece_of.values()) - self._fillers)
            if not pieces or all(len(self._rules.domains[site]) == 1 for site in orbit.sites):
                continue
            if len(orbit.sites) == 1 or not self.structure.conserved.issuperset(pieces):
                units.append(frozenset(pieces))
            else:
                units += [frozenset([piece]) for piece in pieces if self._census[piece]]
        named = [unit for unit in units if not unit.isdisjoint(self._homes)] or units
        return sorted(named, key=lambda unit: -sum(self._apart(min(unit), blank) for blank in self.blank))

    @cached_property
    def _homes(self) -> dict[int, int]:
        """A site that the goal names for each piece."""
        homes: dict[int, int] = {}
        for site, allowed in (test for pattern in self._goal.as_patterns[:8] for test in pattern.guard):
            for symbol in allowed & self._rules.domains[site]:
                homes.setdefault(self.structure.piece_at[site][symbol], site)
        return homes

    def _apart(self, piece: int, other: int) -> int:
        far = len(self._rules.domains)
        return self._steps_apart.get(self._homes.get(piece, -1), {}).get(self._homes.get(other, -1), far)

    @cached_property
    def _steps_apart(self) -> dict[int, dict[int, int]]:
        near: dict[int, set[int]] = {site: set() for site in range(len(self._rules.domains))}
        for move in (move for flow in self.structure.flows for move in flow.moves):
            near[move.source].add(move.site)
        apart = {home: {home: 0} for home in self._homes.values()}
        for home, steps in apart.items():
            for site in (queue := [home]):
                queue += (fresh := near[site] - steps.keys())
                steps.update(dict.fromkeys(fresh, steps[site] + 1))
        return apart

    def _views(self, tables: list[Pieces]) -> list[int]:
        """Symmetries through which the tables see other pieces, each as unlike the earlier as can be."""
        seen = {
            frozenset(self._seen_through(view, t) for t in tables): view
            for view in reversed(range(len(self.symmetries)))
        }
        waiting = {
            view: frozenset().union(*sets) for sets, view in sorted(seen.items(), key=lambda item: item[1])
        }
        views, uses = list[int](), Counter[int]()
        while waiting and len(views) < _MOST_VIEWS:
            views.append(min(waiting, key=lambda view: sum(uses[piece] for piece in waiting[view])))
            uses.update(waiting.pop(views[-1]))
        return views

    def _seen_through(self, view: int, table: Pieces) -> Pieces:
        return frozenset(piece for piece, image in self._piece_images[view].items() if image in table)

    @cached_property
    def _piece_images(self) -> list[dict[int, int]]:
        piece_at, domains = self.structure.piece_at, self._rules.domains
        unmoved = {piece: piece for piece in range(len(self.structure.pieces))}
        return [
            unmoved
            | {
                piece_at[carry.source][symbol]: piece_at[carry.site][carry.image(symbol)]
                for carry in symmetry.action.carries
                for symbol in domains[carry.source]
            }
            for symmetry in self.symmetries
        ]
