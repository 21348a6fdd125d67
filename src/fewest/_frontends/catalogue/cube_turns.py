"""A cuber's sequence as turns of faces. Wide turns, slices and rotations also change how the cube is held.

A *grip* lists the faces of the cube, as they were named at first, that now point U, R, F, D, L and B.
"""

from __future__ import annotations

import re
from functools import cache

from ..._model.errors import InputError, quoted
from ..._model.notation.algs import BRACKETED_ROTATION, read_alg

FACES = "URFDLB"
POWERS = ("", "2", "'")
# Each face's neighbours as it lies in the net: above, right, below, left. That order is clockwise.
AROUND = {"U": "BRFL", "R": "UBDF", "F": "URDL", "D": "FRBL", "L": "UFDB", "B": "ULDR"}
OPPOSITE = dict(zip(FACES, "DLBURF", strict=True))
_FOLLOWED = dict(zip("xyzMES", "RUFLDF", strict=True))  # the face that each turns like
_WORD = re.compile(
    r"(?:(?P<depth>[1-3])?(?P<layer>[URFDLB]w?|[urfdlb])|(?P<whole>[xyz]|[URFDLB]v)|(?P<slice>[MES]))"
    r"(?P<count>[0-9]{0,9})(?P<prime>'?)"
)


def face_turns(text: str, layers: int, *, keeps_unknown: bool) -> tuple[list[str], str]:
    """The turns, named as the cube was held at first, and the last grip.

    The middle layer stays still. With two layers there is none, so the corner at DBL does.
    """
    names, grip = [], FACES
    text = BRACKETED_ROTATION.sub(lambda found: f" ({found[1].upper()}v{found[2]})", text)
    alg = read_alg(text, lambda each: bool(_WORD.fullmatch(each)), may_run_together=True)
    for number, (word, sign) in enumerate(alg, 1):
        if not (match := _WORD.fullmatch(word)) or (turned := _layers_of(match, layers)) is None:
            if not keeps_unknown:
                raise InputError(
                    f"move {number}, {quoted(word)}, is no turn of this cube, like R, U2, F', r or x"
                )
            names.append(word)
            continue
        face, depths = turned
        amount = int(match["count"] or 1) * (-sign if match["prime"] else sign)
        near, far = grip[FACES.index(face)], grip[FACES.index(OPPOSITE[face])]
        still = 0 if layers == 2 and near in "DBL" else 1
        rotation = amount if still in depths else 0
        for depth, name, way in (0, near, 1), (layers - 1, far, -1):
            if quarters := way * (amount * (depth in depths) - rotation) % 4:
                names.append(name + POWERS[quarters - 1])
        grip = _rotated(grip, face, rotation)
    return names, grip


def _layers_of(word: re.Match[str], layers: int) -> tuple[str, range] | None:
    """The face that it turns like, and the layers from there. None if the cube has too few."""
    if word["whole"]:
        return _FOLLOWED.get(word["whole"], word["whole"][0]), range(layers)
    if word["slice"]:
        return (_FOLLOWED[word["slice"]], range(1, 2)) if layers == 3 else None
    is_wide = word["layer"] not in FACES
    depth = int(word["depth"] or 1 + is_wide)
    return (word["layer"][0].upper(), range(0 if is_wide else depth - 1, depth)) if depth <= layers else None


def turning(face: str, quarters: int) -> dict[int, int]:
    """For `str.translate`: where a turn of the face takes each of its neighbours."""
    ring, by = AROUND[face], quarters % 4
    return str.maketrans(ring, ring[by:] + ring[:by])


def _rotated(grip: str, face: str, quarters: int) -> str:
    return "".join(grip[FACES.index(source)] for source in FACES.translate(turning(face, -quarters)))


@cache
def every_grip() -> list[str]:
    """All 24, the usual one first."""
    grips = [FACES]
    for grip in grips:
        grips += [other for face in "RU" if (other := _rotated(grip, face, 1)) not in grips]
    return grips
