"""Cubes in any colours and any grip, and cubers' sequences, against a model of stickers in space."""

import random
from itertools import product

import pytest

import fewest

# For each face: its normal, and the ways that its rows and its columns run in the net.
FACES = {
    "U": ((0, 1, 0), (0, 0, 1), (1, 0, 0)),
    "R": ((1, 0, 0), (0, -1, 0), (0, 0, -1)),
    "F": ((0, 0, 1), (0, -1, 0), (1, 0, 0)),
    "D": ((0, -1, 0), (0, 0, -1), (1, 0, 0)),
    "L": ((-1, 0, 0), (0, -1, 0), (0, 0, 1)),
    "B": ((0, 0, -1), (0, -1, 0), (-1, 0, 0)),
}
FACE_TURNS = {face: (face, {1}) for face in FACES}
ROTATIONS = {axis: (face, {-1, 0, 1}) for axis, face in zip("xyz", "RUF", strict=True)}
WIDE = {name: (face, {0, 1}) for face in FACES for name in (face.lower(), face + "w")}
SLICES = {name: (face, {0}) for name, face in zip(["M", "E", "S", "2R"], "LDFR", strict=True)}
TURNS = FACE_TURNS | ROTATIONS | WIDE | SLICES


def stickers(side):
    steps = [-1, 0, 1] if side == 3 else [-1, 1]
    return [
        tuple(2 * n + row * r + column * c for n, r, c in zip(*axes, strict=True))
        for axes in FACES.values()
        for row, column in product(steps, steps)
    ]


def turned(colours, moves):
    places = stickers(3 if len(colours) == 54 else 2)
    for move in moves.split():
        name = move[0] + move[1:].rstrip("2'")
        (face, layers), quarters = TURNS[name], {"": 1, "2": 2, "'": 3}[move[len(name) :]]
        layers = {-1, 1} if name in WIDE and len(colours) == 24 else layers
        for _ in range(quarters):
            after = {
                quarter(place, FACES[face][0], layers): each
                for place, each in zip(places, colours, strict=True)
            }
            colours = "".join(after[place] for place in places)
    return colours


def quarter(place, axis, layers):
    (x, y, z), (a, b, c) = place, axis
    height = x * a + y * b + z * c
    if max(-1, min(1, height)) not in layers:
        return place
    return a * height + y * c - z * b, b * height + z * a - x * c, c * height + x * b - y * a


def solved(side, colours="URFDLB"):
    return "".join(colour * side**2 for colour in colours)


def is_solved(colours):
    size = len(colours) // 6
    return all(len(set(colours[first : first + size])) == 1 for first in range(0, len(colours), size))


def sequence(rng, names, length):
    return " ".join(rng.choice(list(names)) + rng.choice(["", "2", "'"]) for _ in range(length))


@pytest.mark.parametrize(
    ("name", "scramble", "length"),
    [
        ("cube:3", "[R, U]", 4),
        ("cube:3", "[F: [R, U]]", 6),
        ("cube:3", "M2", 2),
        ("cube:3", "Rw U", 2),
        ("cube:3", "r U", 2),
        ("cube:3", "y R", 1),
        ("cube:3", "(R U)2", 4),
        ("cube:3", "(R U)6' (R U)5", 2),
        ("cube:3", "R U // note", 2),
        ("cube:3", "R// first\n/* then */ U . F", 3),
        ("cube:3", "RUR'U2'", 4),
        ("cube:3", '["R", "U"]', 2),
        ("cube:3", "[R, U, F]", 3),
        ("cube:2", "D L", 2),
        ("cube:2", "R L'", 0),
        ("cube:corners", "x R", 1),
    ],
)
def test_scrambles(name, scramble, length):
    assert fewest.solve(fewest.load(name), scramble=scramble).length == length


@pytest.mark.parametrize(
    ("name", "scramble"), [("cube:3", "R Q"), ("cube:2", "M"), ("cube:3", "[R, U"), ("cube:3", "4R")]
)
def test_what_is_no_turn_is_refused(name, scramble):
    with pytest.raises(fewest.FewestError, match="scramble"):
        fewest.solve(fewest.load(name), scramble=scramble)


@pytest.mark.parametrize("start", ["FUFULLUBUBRRBBDDRRFDFDLL", "WWGGWBRRRRGYYBYBGYOOOOWB"])
def test_a_small_cube_held_another_way(start):
    found = fewest.solve(fewest.load("cube:2"), start)
    assert found.length == 2 and is_solved(turned(start, " ".join(found.moves)))


@pytest.mark.parametrize(("side", "seed"), list(product([2, 3], range(12))))
def test_the_answer_is_for_the_cube_as_it_is_held(side, seed):
    rng, puzzle = random.Random(seed), fewest.load(f"cube:{side}")
    names = TURNS if side == 3 else FACE_TURNS | ROTATIONS | WIDE
    scramble, colours = sequence(rng, names, 3), rng.choice(["URFDLB", "WRGYOB", "123456"])
    start = turned(solved(side, colours), scramble)
    found = fewest.solve(puzzle, start)
    assert is_solved(turned(start, " ".join(found.moves)))
    assert fewest.solve(puzzle, scramble=scramble) == found
    undoing = " ".join(f"({move})'" for move in reversed(scramble.split()))
    assert fewest.check(puzzle, start, undoing)

    # The same from a pattern, which is given in another grip.
    pattern = turned(solved(side, colours), sequence(rng, FACE_TURNS, 8))
    start, goal = turned(pattern, scramble), turned(pattern, sequence(rng, ROTATIONS, 2))
    found = fewest.solve(puzzle, start, goal)
    grips = {
        turned(pattern, f"{up} {around}")
        for up in ["", "x", "x2", "x'", "z", "z'"]
        for around in ["", "y", "y2", "y'"]
    }
    assert turned(start, " ".join(found.moves)) in grips
    assert fewest.solve(puzzle, goal=pattern, scramble=scramble).moves == found.moves


def test_a_scramble_may_use_moves_that_the_search_may_not():
    cube = fewest.load("cube:3")
    assert fewest.solve(cube, scramble="y F2", moves="F", metric="quarter").moves == ["F", "F"]


def test_corners_in_other_colours_are_refused():
    with pytest.raises(fewest.FewestError, match="write them as URFDLB"):
        fewest.solve(fewest.load("cube:corners"), turned(solved(2, "WRGYOB"), "R"))


def test_a_goal_in_the_mirror_image_of_the_starts_colours_is_refused():
    with pytest.raises(fewest.FewestError, match="no way to hold it"):
        fewest.solve(fewest.load("cube:3"), solved(3, "WRGYOB"), solved(3, "WOGYRB"))


def test_a_twisted_corner_is_named_by_its_slots():
    start = list(solved(3))
    start[8], start[9], start[20] = "FUR"
    assert "URF" in fewest.solve(fewest.load("cube:3"), "".join(start)).reason
