"""A cube as its facelets in URFDLB order, in any six colours, however it is held.

Each colour is named after the face where it belongs. The *anchor*, which no move shifts, tells which that is:
the centres, or on the 2x2x2 the corner at DBL.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ..._model.errors import InputError, quoted
from ..._model.notation.notation import Notation
from ..._model.notation.position import ANY, split_words
from .cube_turns import AROUND, FACES, OPPOSITE, POWERS, every_grip, face_turns, turning

_STILL_CORNER = "DBL"


class FaceletNotation(Notation):
    drawing = "cube"

    def __init__(self, slots: Sequence[str], symbols: list[str], kind: str) -> None:
        self._site_names = self._slots = slots
        self._symbols, self._kind = symbols, kind
        self._side, self._layers = 3 if kind == "3" else 2, 2 if kind == "2" else 3
        self._facelets = [[self._facelet(slot, face) for face in slot] for slot in slots]
        self._cubies = [*slots, *FACES] if kind == "3" else slots
        anchor = (
            [(face, face) for face in FACES] if kind == "3" else [(_STILL_CORNER, f) for f in _STILL_CORNER]
        )
        self._anchor = {self._facelet(slot, face): face for slot, face in anchor}

    def _facelet(self, slot: str, face: str) -> int:
        above, right, below, left = (neighbour in slot for neighbour in AROUND[face])
        last = self._side - 1
        row, column = (0 if above else last if below else 1), (0 if left else last if right else 1)
        return (FACES.index(face) * self._side + row) * self._side + column

    # Positions

    def read(self, text: str) -> list[list[str]]:
        colours = self._colours(text)
        named = colours.translate(self._naming(colours))
        return [
            self._fitting(
                slot, *("".join(each[facelet] for facelet in facelets) for each in (named, colours))
            )
            for slot, facelets in zip(self._slots, self._facelets, strict=True)
        ]

    def write(self, symbols: Sequence[str]) -> list[str]:
        colours = [face for face in FACES for _ in range(self._side**2)]
        for symbol, facelets in zip(symbols, self._facelets, strict=True):
            for colour, facelet in zip(symbol, facelets, strict=True):
                colours[facelet] = colour
        return colours

    def _sketch(self, allowed: Sequence[Collection[str]]) -> list[str]:
        shared = (
            [min(seen) if len(set(seen)) == 1 else ANY for seen in zip(*each, strict=True)]
            for each in allowed
        )
        return self.write(list(map("".join, shared)))

    def _colours_as_typed(self, start: str) -> dict[str, str]:
        return {chr(face): chr(typed) for typed, face in self._naming(self._colours(start)).items()}

    def _colours(self, text: str) -> str:
        colours = "".join(split_words(text.upper()))
        if len(colours) != 6 * self._side**2:
            hint = f"a position has {6 * self._side**2} facelets in URFDLB order, not {len(colours)}"
            raise InputError(f"{hint}; give moves with --scramble")
        return colours

    def _naming(self, colours: str) -> dict[int, int]:
        anchored, are_faces = "".join(colours[each] for each in self._anchor), set(colours) <= {*FACES, ANY}
        is_usual = all(colours[each] in (ANY, face) for each, face in self._anchor.items())
        if self._kind == "3":
            if not is_usual and len(set(anchored) - {ANY}) < 6:
                raise InputError(f"the six centres must differ, but they are {quoted(anchored)}")
            return {} if is_usual else str.maketrans(anchored, FACES)
        if are_faces and (is_usual or ANY in colours or self._kind == "corners"):
            return {}
        if self._kind == "corners":
            raise InputError(
                "without centres, these colours do not say which face is whose; write them as URFDLB, "
                "or use cube:2 if the cube may end up held any way"
            )
        faces = _STILL_CORNER + "".join(map(OPPOSITE.__getitem__, _STILL_CORNER))
        return str.maketrans(anchored + "".join(self._opposite(each, colours) for each in anchored), faces)

    def _opposite(self, colour: str, colours: str) -> str:
        corners = ({colours[facelet] for facelet in facelets} for facelets in self._facelets)
        apart = set(colours).difference(ANY, *(corner for corner in corners if colour in corner))
        if len(apart) != 1:
            raise InputError(f"one colour must share no corner with {quoted(colour)}, but {len(apart)} do")
        return apart.pop()

    def _fitting(self, slot: str, shown: str, as_typed: str) -> list[str]:
        fitting = [
            symbol
            for symbol in self._symbols
            if len(symbol) == len(shown)
            and all(seen in (ANY, has) for seen, has in zip(shown, symbol, strict=True))
        ]
        if not fitting:
            raise InputError(f"no cubie has the colours {quoted(as_typed)} that the slot {slot} shows")
        return fitting

    def _goal_beside(self, goal: str, start: str | None) -> str:
        """In the start's colours, it is held as the start is. In others, each stands for itself."""
        if start is None or self._kind == "corners":
            return goal
        wanted, given = self._colours(goal), self._colours(start)
        if not set(wanted) <= {*given, ANY}:
            return goal
        for grip in every_grip():
            held = self._held(wanted, grip)
            if all(held[each] in (ANY, given[each]) for each in self._anchor):
                return held.translate(self._naming(given))
        raise InputError(
            "no way to hold it gives it the start's colours; "
            "if its own stand for those, write it in colours that the start does not have"
        )

    def _held(self, colours: str, grip: str) -> str:
        held, former = list(colours), str.maketrans(FACES, grip)
        for slot in self._cubies:
            for face in slot:
                held[self._facelet(slot, face)] = colours[
                    self._facelet(slot.translate(former), face.translate(former))
                ]
        return "".join(held)

    # Moves

    def read_moves(self, text: str) -> list[str]:
        return face_turns(text, self._layers, keeps_unknown=True)[0]

    def _scrambled(self, symbols: Sequence[str], moves: str) -> str:
        """As it is held after the last move."""
        names, grip = face_turns(moves, self._layers, keeps_unknown=False)
        colours = "".join(self.write(symbols))
        for name in names:
            colours = self._turned(colours, name[0], POWERS.index(name[1:]) + 1)
        if self._kind != "corners" or grip == FACES:
            return self._held(colours, grip)
        if tuple(symbols) != tuple(self._slots):
            raise InputError(
                "with no centres, a scramble from another goal must end with the cube held as it began"
            )
        return self._held(colours, grip).translate(str.maketrans(grip, FACES))

    def _turned(self, colours: str, face: str, quarters: int) -> str:
        onward, after = turning(face, quarters), list(colours)
        for slot, facelets in zip(self._slots, self._facelets, strict=True):
            for side, facelet in zip(slot, facelets, strict=True) if face in slot else ():
                after[self._facelet(slot.translate(onward), side.translate(onward))] = colours[facelet]
        return "".join(after)
