"""KPuzzle JSON, the format of cubing.js: definitions, and patterns as their positions."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..._model.errors import InputError
from ..._model.notation.notation import SiteText
from ..puzzle import Puzzle
from ..word_lines import checked_name
from .building import Symbols, TwistyNotation, build_twisty
from .pieces import Arrangement, PieceSet, SetLayout, Turn, TwistedPiece, check_permutation
from .strict_json import JsonNode, read_json
from .turns import Turns

_REQUIRED = ("orbits", "defaultPattern", "moves")
_OPTIONAL = ("name", "derivedMoves", "$schema", "experimentalPuzzleDescription")
_JSON_OBJECT = re.compile(r'\s*\{\s*"[^"]*"\s*:')


def read_kpuzzle(text: str, name: str) -> Puzzle:
    root = read_json(text)
    if any(isinstance(member.value, dict) and "pieces" in member.value for member in _unknown_members(root)):
        raise InputError("this is a pattern, a position for some definition; give the definition first")
    fields = root.fields(_REQUIRED, _OPTIONAL)
    layout = _read_orbits(fields["orbits"])
    solved = layout.completed(_read_pattern(layout, fields["defaultPattern"]), 0)
    with fields["defaultPattern"].located():
        symbols = Symbols(solved)
    turns = Turns(layout)
    for move, node in fields["moves"].members().items():
        turns.define(move, _read_turn(layout, node))
    for move, node in fields.get("derivedMoves", JsonNode({})).members().items():
        turns.define(move, node.text(), "move if new")
    turns.finish()
    if "name" in fields:
        name = checked_name(fields["name"].text()) or name
    return build_twisty(name, _KPuzzleNotation(layout, symbols, turns))


def _unknown_members(root: JsonNode) -> Iterator[JsonNode]:
    return (member for key, member in root.members().items() if key not in _REQUIRED + _OPTIONAL)


def _read_orbits(orbits: JsonNode) -> SetLayout:
    layout = SetLayout()
    for orbit in orbits.items():
        fields = orbit.fields(("orbitName", "numPieces", "numOrientations"))
        name = fields["orbitName"].text()
        size, twists = fields["numPieces"].number(1), fields["numOrientations"].number(1)
        with orbit.located():
            layout.add(name, size, twists)
    if not layout.sets:
        raise orbits.error("the list is empty")
    return layout


def _by_orbit(layout: SetLayout, node: JsonNode) -> Iterator[tuple[PieceSet, JsonNode]]:
    for name, member in node.members().items():
        with node.located():
            each = layout.named(name)
        yield each, member


def _numbers(
    fields: dict[str, JsonNode], key: str, each: PieceSet, most: int | None, least: int = 0
) -> list[int]:
    """One number for each slot; zeros if the key is left out."""
    return fields[key].numbers(len(each.slots), least, most) if key in fields else [0] * len(each.slots)


def _read_turn(layout: SetLayout, node: JsonNode) -> Turn:
    parts = {}
    for each, member in _by_orbit(layout, node):
        fields = member.fields(("permutation",), ("orientationDelta",))
        sources = _numbers(fields, "permutation", each, len(each.slots) - 1)
        with fields["permutation"].located():
            check_permutation(sources)
        deltas = _numbers(fields, "orientationDelta", each, each.twists - 1, least=1 - each.twists)
        parts[each] = sources, [delta % each.twists for delta in deltas]
    return layout.turn(parts)


def _read_pattern(layout: SetLayout, node: JsonNode) -> Arrangement:
    pattern = {}
    for each, member in _by_orbit(layout, node):
        fields = member.fields(("pieces",), ("orientation", "orientationMod"))
        numbers = _numbers(fields, "pieces", each, None)
        twists = _numbers(fields, "orientation", each, each.twists - 1)
        periods = [mod or each.twists for mod in _numbers(fields, "orientationMod", each, each.twists)]
        if misfits := [period for period in periods if each.twists % period]:
            raise fields["orientationMod"].error(f"{misfits[0]} does not divide {each.twists} orientations")
        pattern[each] = list(map(TwistedPiece, numbers, twists, periods))
    return pattern


class _KPuzzleNotation(TwistyNotation):
    """A pattern is read as it stands, unless it is a mask: the solved position with some pieces merged.

    A mask becomes an open goal. That suits a start with distinct pieces and a start merged in the
    same way alike, which matters because a notation is not told the other end of the question.
    """

    def __init__(self, layout: SetLayout, symbols: Symbols, turns: Turns) -> None:
        super().__init__(symbols, turns)
        self._layout = layout

    def read(self, text: str) -> str | Sequence[SiteText]:
        if not _JSON_OBJECT.match(text):
            return super().read(text)
        root, solved = read_json(text), self.symbols.solved
        if "defaultPattern" in root.value:
            raise InputError("this is a puzzle's definition, not a pattern")
        pattern = {**solved, **_read_pattern(self._layout, root)}
        if all(_is_mask(pattern[each], solved[each]) for each in solved):
            return [entry for each in solved for entry in self._open_entries(each, pattern[each])]
        entries = self.symbols.entries(pattern)
        merges = any(_sorted_numbers(pattern[each]) != _sorted_numbers(solved[each]) for each in solved)
        if merges and any(len(entry) > 1 for entry in entries):
            raise InputError(
                "a scrambled pattern cannot both merge pieces and add an orientationMod; "
                "make the target pattern the definition's defaultPattern"
            )
        return entries

    def _goal_beside(self, goal: str, start: str | None) -> str:
        if _JSON_OBJECT.match(goal) and "defaultPattern" not in (root := read_json(goal)).value:
            for each, pieces in (pattern := _read_pattern(self._layout, root)).items():
                is_finer = any(len(self.symbols.of_piece(each, one.number)) % one.period for one in pieces)
                if is_finer and root.value[each.name].get("orientationMod"):
                    raise InputError(
                        f"{each.name}.orientationMod counts twists that the definition ignores; "
                        "give its defaultPattern this orientationMod too"
                    )
            self._refuse_ignored_twists(pattern)
        return goal

    def _open_entries(self, each: PieceSet, mask: Sequence[TwistedPiece]) -> list[list[str]]:
        merged = _merged(mask, self.symbols.solved[each])
        allowed = {
            piece: [
                symbol
                for number in merged[piece.number]
                for symbol in self.symbols.matching(each, piece._replace(number=number))
            ]
            for piece in set(mask)
        }
        return [allowed[piece] for piece in mask]


def _sorted_numbers(pieces: Sequence[TwistedPiece]) -> list[int]:
    return sorted(piece.number for piece in pieces)


def _merged(mask: Sequence[TwistedPiece], solved: Sequence[TwistedPiece]) -> dict[int, set[int]]:
    """For each number in a mask, the solved pieces that it covers."""
    merged = defaultdict(set)
    for cover, piece in zip(mask, solved, strict=True):
        merged[cover.number].add(piece.number)
    return merged


def _is_mask(pattern: Sequence[TwistedPiece], solved: Sequence[TwistedPiece]) -> bool:
    """Whether each number stands for a separate group of solved pieces, its own among them, all in place."""
    merged = _merged(pattern, solved)
    return (
        all(number in group for number, group in merged.items())
        and sum(map(len, merged.values())) == len({piece.number for piece in solved})
        and all(
            (cover.twist - piece.twist) % min(cover.period, piece.period) == 0
            for cover, piece in zip(pattern, solved, strict=True)
        )
    )
