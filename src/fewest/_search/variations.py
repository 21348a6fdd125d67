"""Random levels, and random small changes to one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from random import Random

from .._model.design import Template
from .._model.notation.ground import BARE

_DEALS = 100  # tries to fit everything in
_ANOTHER_CHANGE, _NEARBY = 0.4, 0.6  # the chances of one more change at once, and of a move by one cell
_LONGEST_WALK = 12  # moves
_NICHE_SITES = 3


class Variations(ABC):
    def __init__(self, template: Template) -> None:
        self._template, pieces = template, template.ground.piece_of
        self._piece_of = bytes(pieces).ljust(256)
        marks = enumerate(template.ground.mark_of)
        self._mark_of = bytes(255 if symbol == template.wall else mark for symbol, mark in marks).ljust(256)
        self._prominence = [_prominence(symbol, template) for symbol in range(len(pieces))]

    def niche(self, level: bytearray) -> Hashable:
        """Where its first few marks are; or, failing those, its first walls, and then pieces."""
        by_prominence = sorted(self._template.open_sites, key=lambda site: self._prominence[level[site]])
        return tuple(by_prominence[:_NICHE_SITES])

    def however_placed(self, level: bytearray) -> Hashable:
        """The same for levels that differ only in where their pieces stand."""
        terrain = level.translate(self._mark_of)
        return bytes(terrain), bytes(sorted(level.translate(self._piece_of)))

    @abstractmethod
    def fresh(self, random: Random) -> bytearray | None:
        """None if there is no such level."""

    @abstractmethod
    def vary(self, level: bytearray, random: Random, *, only_terrain: bool) -> None:
        """With `only_terrain`, where the pieces stand makes no difference."""


def _prominence(symbol: int, template: Template) -> int:
    """Least for a mark that is to be placed, then a wall that is, then a piece."""
    ground, mark = template.ground, template.ground.mark_of[symbol]
    if mark != BARE and any(ground.mark_of[kind] == mark for kind in template.amounts):
        return 0
    if symbol == template.wall:
        return 1 if symbol in template.amounts else 3
    return 3 if ground.piece_of[symbol] == ground.floor else 2


class Rearranging(Variations):
    """Adds, removes and moves the walls, marks and pieces on a template's open sites.

    A cell has two layers: its mark, and its piece or the floor. A wall is a piece that stands on no mark.
    """

    def __init__(self, template: Template) -> None:
        super().__init__(template)
        self._ground, self._wall = template.ground, template.wall
        ground = self._ground
        marks = [kind for kind in template.amounts if ground.mark_of[kind] != BARE]
        pieces = [kind for kind in template.amounts if kind not in marks and kind != self._wall]
        terrain = [kind for kind in template.amounts if kind == self._wall] + marks
        # Those that can stand on the fewest marks are dealt first.
        self._kinds = terrain + sorted(
            pieces, key=lambda piece: sum(piece in each for each in ground.spellings)
        )
        varying = [piece for piece in pieces if template.amounts[piece].least < template.amounts[piece].most]
        self._worth_changing = terrain + varying
        self._around = {site: _open_around(site, template) for site in template.open_sites}
        symbols = range(len(ground.piece_of))
        self._has = {
            kind: bytes(self._holds(each, kind) for each in symbols).ljust(256) for kind in self._kinds
        }
        self._with = {kind: [self._added(each, kind) for each in symbols] for kind in self._kinds}
        self._without = {kind: {new: old for old, new in enumerate(self._with[kind])} for kind in self._kinds}

    def can_be_dealt(self) -> bool:
        return self.fresh(Random(0)) is not None

    def fresh(self, random: Random) -> bytearray | None:
        for deal in range(_DEALS):
            level = bytearray(self._template.symbols)
            if all(self._deal(level, kind, random, is_sparing=deal > _DEALS // 2) for kind in self._kinds):
                return level
        return None

    def vary(self, level: bytearray, random: Random, *, only_terrain: bool) -> None:
        kinds = (only_terrain and self._worth_changing) or self._kinds
        while kinds:
            self._change(level, random.choice(kinds), random)
            if random.random() > _ANOTHER_CHANGE:
                return

    def _change(self, level: bytearray, kind: int, random: Random) -> None:
        sites, has, (least, most) = self._template.open_sites, self._has[kind], self._template.amounts[kind]
        held = [site for site in sites if has[level[site]]]
        may_add, may_remove = len(held) < most, len(held) > least
        if held and (not (may_add or may_remove) or random.random() < 0.5):
            source = random.choice(held)
            targets = self._around[source] if random.random() < _NEARBY else sites
            self._move(level, kind, source, random.choice(targets or sites))
        elif may_remove and (not may_add or random.random() < 0.5):
            site = random.choice(held)
            level[site] = self._without[kind][level[site]]
        elif may_add:
            self._add(level, kind, 1, random)

    def _move(self, level: bytearray, kind: int, source: int, target: int) -> None:
        """The two cells trade its layer; or, where that cannot be spelled, both layers."""
        ground, ends = self._ground, (level[source], level[target])
        marks, pieces = [ground.mark_of[each] for each in ends], [ground.piece_of[each] for each in ends]
        (pieces if ground.mark_of[kind] == BARE else marks).reverse()
        first, second = (ground.spellings[mark].get(piece) for mark, piece in zip(marks, pieces, strict=True))
        level[source], level[target] = ends[::-1] if first is None or second is None else (first, second)

    def _deal(self, level: bytearray, kind: int, random: Random, *, is_sparing: bool) -> bool:
        least, most = self._template.amounts[kind]
        most = max(least, min(most, len(self._template.open_sites)))
        return self._add(level, kind, least if is_sparing else random.randint(least, most), random)

    def _add(self, level: bytearray, kind: int, count: int, random: Random) -> bool:
        added = self._with[kind]
        free = [(site, new) for site in self._template.open_sites if (new := added[level[site]]) is not None]
        for site, new in random.sample(free, count) if count <= len(free) else ():
            level[site] = new
        return count <= len(free)

    def _holds(self, symbol: int, kind: int) -> bool:
        mark = self._ground.mark_of[kind]
        return self._ground.piece_of[symbol] == kind if mark == BARE else self._ground.mark_of[symbol] == mark

    def _added(self, symbol: int, kind: int) -> int | None:
        """None if its layer is taken, or the two cannot share a cell."""
        ground = self._ground
        mark, piece = ground.mark_of[symbol], ground.piece_of[symbol]
        if ground.mark_of[kind] == BARE:
            is_empty = piece == (self._wall if ground.floor is None else ground.floor)  # see `Template`
            return ground.spellings[mark].get(kind) if is_empty else None
        return ground.spellings[ground.mark_of[kind]].get(piece) if mark == BARE else None


def _open_around(site: int, template: Template) -> list[int]:
    columns, open_sites = template.board.columns, template.open_sites
    beside = [other for other in (site - 1, site + 1) if other // columns == site // columns]
    return [other for other in (site - columns, *beside, site + columns) if other in open_sites]


class Playing(Variations):
    """Makes random moves, so that each level is within reach of the template."""

    def __init__(self, template: Template, successors: Callable[[bytes], Sequence[bytes]]) -> None:
        super().__init__(template)
        self._successors = successors

    def fresh(self, random: Random) -> bytearray:
        self.vary(level := bytearray(self._template.symbols), random, only_terrain=False)
        return level

    def vary(self, level: bytearray, random: Random, *, only_terrain: bool) -> None:
        for _ in range(random.randint(0, _LONGEST_WALK)):
            level[:] = random.choice(self._successors(bytes(level)) or [bytes(level)])
