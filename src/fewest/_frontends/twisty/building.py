"""Building a twisty puzzle: a site for each slot, and a symbol for each piece and twist."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from ..._model.errors import InputError, located, quoted
from ..._model.limits import MAX_SYMBOLS, within_limit
from ..._model.notation.notation import Notation, SiteText
from ..._model.notation.position import split_words
from ..builder.builder import Builder
from ..puzzle import Puzzle
from .pieces import Arrangement, PieceSet, TwistedPiece
from .turns import Turns

METRICS = ("half", "quarter")
MAX_TWIST_ENTRIES = 20_000_000  # a set's symbols, summed over every slot that any move twists


class Illegal(NamedTuple):
    """Pieces that may never stand in a slot, which counts from 0 within its set."""

    within: PieceSet
    slot: int
    numbers: Sequence[int]


class Symbols:
    """The symbols of a puzzle, which are those of its solved position's pieces at every twist."""

    def __init__(self, solved: Arrangement) -> None:
        self.solved = solved
        self.set_at = [each for each in solved for _ in each.slots]
        self._prefixes = {each: re.sub(r"\W", "_", each.name) + ":" for each in solved if len(solved) > 1}
        periods = {each: _periods(each, pieces) for each, pieces in solved.items()}
        within_limit(sum(sum(by_number.values()) for by_number in periods.values()), MAX_SYMBOLS, "symbols")
        self._rings = {
            each: {number: self._ring(each, number, period) for number, period in sorted(by_number.items())}
            for each, by_number in periods.items()
        }

    def prefix(self, each: PieceSet) -> str:
        return self._prefixes.get(each, "")

    def of_set(self, each: PieceSet) -> list[str]:
        return [name for ring in self._rings[each].values() for name in ring]

    def of_piece(self, each: PieceSet, number: int) -> list[str]:
        """One symbol for each twist that the puzzle tells apart."""
        if number not in self._rings[each]:
            raise InputError(f"the set {quoted(each.name)} has no piece {number} in the solved position")
        return self._rings[each][number]

    def matching(self, each: PieceSet, piece: TwistedPiece) -> list[str]:
        """A single symbol, unless `piece` ignores more of its twist than the puzzle does."""
        ring = self.of_piece(each, piece.number)
        step = math.gcd(len(ring), piece.period)
        return ring[piece.twist % step :: step]

    def entries(self, position: Arrangement) -> list[list[str]]:
        """What each site may hold. A set left out is solved."""
        return [
            self.matching(each, piece)
            for each, solved in self.solved.items()
            for piece in position.get(each, solved)
        ]

    def twisting(self, each: PieceSet, amount: int) -> dict[str, str]:
        return {
            name: ring[(twist + amount) % len(ring)]
            for ring in self._rings[each].values()
            if amount % len(ring)
            for twist, name in enumerate(ring)
        }

    def _ring(self, each: PieceSet, number: int, period: int) -> list[str]:
        name = f"{self.prefix(each)}{number}"
        return [name, *(f"{name}+{twist}" for twist in range(1, period))]


def _periods(each: PieceSet, pieces: Sequence[TwistedPiece]) -> dict[int, int]:
    periods: dict[int, int] = {}
    for piece in pieces:
        if periods.setdefault(piece.number, piece.period) != piece.period:
            raise InputError(
                f"the pieces numbered {piece.number} in {quoted(each.name)} are identical, "
                "so they must all ignore their twist in the same way"
            )
    return periods


class TwistyNotation(Notation):
    """The usual notation, in which a symbol may leave out its set and `3+?` is piece 3 at any twist."""

    def __init__(self, symbols: Symbols, turns: Turns) -> None:
        self.symbols = symbols
        self.turns = turns
        self._sets = tuple((each.name, len(each.slots)) for each in symbols.solved)

    def read(self, text: str) -> str | Sequence[SiteText]:
        words = split_words(text)
        if len(words) != len(self.symbols.set_at):
            if len(self.symbols.solved) == 1:
                return text  # the symbols may run together
            sites = len(self.symbols.set_at)
            raise InputError(f"the position has {len(words)} symbols, but the board has {sites} sites")
        return list(map(self._entry, self.symbols.set_at, words))

    def read_moves(self, text: str) -> list[str]:
        return self.turns.move_names(text)

    def _scrambled(self, symbols: Sequence[str], moves: str) -> str:
        """Any turn will do, even one of the whole puzzle."""
        sources, twists, _ = self.turns.product(moves)
        landed = zip(self.symbols.set_at, (symbols[source] for source in sources), twists, strict=True)
        twisting = cache(self.symbols.twisting)
        return " ".join(twisting(each, by).get(symbol, symbol) for each, symbol, by in landed)

    def _refuse_ignored_twists(self, goal: Arrangement) -> None:
        for each, pieces in goal.items():
            if any(one.twist % one.period >= len(self.symbols.of_piece(each, one.number)) for one in pieces):
                raise InputError(
                    f"it has twists in {quoted(each.name)} that the puzzle ignores; "
                    "make them 0, or let the definition count them"
                )

    def _entry(self, each: PieceSet, word: str) -> SiteText:
        prefix = self.symbols.prefix(each)
        if not (match := re.fullmatch(r"([0-9]{1,18})(\+[0-9?]+)?", word.removeprefix(prefix))):
            return word
        if match[2] == "+?":
            return self.symbols.of_piece(each, int(match[1]))
        return prefix + match[0].removesuffix("+0")


def build_twisty(
    name: str, notation: TwistyNotation, illegal: Iterable[Illegal] = (), usual_metric: str = "half"
) -> Puzzle:
    """The puzzle whose goal is the solved position and whose moves are the finished turns."""
    symbols = notation.symbols
    domains = {each: symbols.of_set(each) for each in symbols.solved}
    builder = Builder(
        name,
        symbols=[symbol for domain in domains.values() for symbol in domain],
        sites=len(symbols.set_at),
        metrics=sorted(METRICS, key=lambda metric: metric != usual_metric),
    )
    for each, domain in domains.items():
        builder.restrict([slot + 1 for slot in each.slots], domain)
    _add_moves(builder, symbols, notation.turns, [len(domains[each]) for each in symbols.set_at])
    for each, slot, numbers in illegal:
        banned = [symbol for number in set(numbers) for symbol in symbols.of_piece(each, number)]
        builder.forbid({each.slots[slot] + 1: banned})
    goal = " ".join(symbol for (symbol,) in symbols.entries({}))
    return builder.build(goal=goal, notation=notation)


def _add_moves(builder: Builder, symbols: Symbols, turns: Turns, domain_sizes: list[int]) -> None:
    entries = sum(
        domain_sizes[slot] for move in turns.moves for slot, by in enumerate(move.turn.twists) if by
    )
    within_limit(entries, MAX_TWIST_ENTRIES, "symbols twisted by all moves together")
    twisting = cache(symbols.twisting)
    for move in turns.moves:
        sources, twists, _ = move.turn
        changes = {slot + 1: twisting(symbols.set_at[slot], by) for slot, by in enumerate(twists) if by}
        with located(line=move.line):
            builder.move(
                move.name,
                take={slot + 1: source + 1 for slot, source in enumerate(sources) if source != slot},
                change={site: change for site, change in changes.items() if change},
                group=move.base,
                metrics=METRICS if move.is_quarter else METRICS[:1],
            )
