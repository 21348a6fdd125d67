"""Rubik's cube. A site is a slot such as URF; its symbol is the colours that it shows on those faces."""

from __future__ import annotations

from collections.abc import Sequence

from ..builder.builder import Builder
from ..puzzle import Puzzle
from .cube_notation import FaceletNotation
from .cube_turns import FACES, POWERS, turning

_CORNERS = ("URF", "UFL", "ULB", "UBR", "DFR", "DLF", "DBL", "DRB")
_EDGES = ("UR", "UF", "UL", "UB", "DR", "DF", "DL", "DB", "FR", "FL", "BL", "BR")


def cube(kind: str) -> Puzzle:
    slots = _CORNERS + _EDGES if kind == "3" else _CORNERS
    name = {"2": "2x2x2 cube", "corners": "Cube corners", "3": "Rubik's cube"}[kind]
    symbols = [_twisted(slot, by) for slot in slots for by in range(len(slot))]
    builder = Builder(name, symbols=symbols, sites=len(slots), metrics=("half", "quarter"))
    for site, slot in enumerate(slots, 1):
        builder.restrict([site], [symbol for symbol in symbols if len(symbol) == len(slot)])
    for face in "UFR" if kind == "2" else FACES:
        for turns in (1, 2, 3):
            _add_turn(builder, slots, symbols, face, turns)
    notation = FaceletNotation(slots, symbols, kind)
    return builder.build(goal="".join(notation.write(slots)), notation=notation)


def _twisted(colours: str, by: int) -> str:
    return colours[by:] + colours[:by]


def _add_turn(builder: Builder, slots: Sequence[str], symbols: list[str], face: str, turns: int) -> None:
    turn = turning(face, turns)
    take, change = {}, {}
    for source, slot in enumerate(slots, 1):
        if face in slot:
            landed = slot.translate(turn)
            twist = next(by for by in range(len(slot)) if _twisted(landed, by) in slots)
            site = slots.index(_twisted(landed, twist)) + 1
            take[site] = source
            change[site] = {symbol: _twisted(symbol, twist) for symbol in symbols if len(symbol) == len(slot)}
    metrics = ["half"] if turns == 2 else None
    builder.move(face + POWERS[turns - 1], take=take, change=change, group=face, metrics=metrics)
