"""Other solvers' files, damaged or outsized: a puzzle or a FewestError, never anything else."""

import contextlib
import json
import random
import re

import pytest

import fewest
from fewest._frontends.psvn.reader import read_psvn
from fewest._frontends.twisty.kpuzzle import read_kpuzzle
from fewest._frontends.twisty.tws import read_tws

TWS = """\
Name Sample
Set A 3 3
Set B 2 2
Solved
A
1 2 2
? 0 0
End
Move R
A
2 3 1
1 0 2
End
MoveTransformation x
B
1 0
1 0
End
MoveSequence S [x: R] (R x)2'
MoveAlias T S'
Illegal B 1 2
"""
PATTERN = {"A": {"pieces": [0, 0, 2], "orientation": [0, 0, 0], "orientationMod": [1, 1, 2]}}
DEFINITION = {
    "name": "Sample",
    "orbits": [{"orbitName": "A", "numPieces": 3, "numOrientations": 4}],
    "defaultPattern": {"A": {"pieces": [0, 1, 2], "orientation": [0, 0, 0], "orientationMod": [0, 2, 0]}},
    "moves": {"R": {"A": {"permutation": [1, 2, 0], "orientationDelta": [1, 0, 3]}}},
    "derivedMoves": {"S": "[R2, T]", "T": "(R R)2'"},
}
KPUZZLE = json.dumps(DEFINITION, indent=1)
PSVN = """\
DOMAIN tile 3 b 1 2
3 tile tile 2N
b X - => X b - LABEL left COST 2
X X *1 => - Y 2
GOAL X X -
GOAL b 1 2
"""
SPLINTERS = [
    *"0127?-*#;'\",:()[]{}xR",
    *("-1", "1.5", "1e999", "99999999999", "=>", "->", "End", "Move", "GOAL", "COST"),
    *("", "\n", "\0", "\u00b2", "\u0663", "\u00df", "\ud800", "\u2028", "9" * 5000),
]
ODD_VALUES = [None, True, 0, 1, 3, -1, 10**30, 1.5, "", "R", "a b", "\ud800", [], [[]], [0, 1], {}, {"A": {}}]


def damaged(text, rng):
    parts = re.findall(r"\w+|\W", text)
    for _ in range(rng.randint(1, 2)):
        at = rng.randrange(len(parts) + 1)
        parts[at : at + rng.choice([0, 1, 1, 1, 4, 999])] = [
            rng.choice(rng.choice([SPLINTERS, parts or [""]]))
        ]
    return "".join(parts)


def with_odd_value(value, rng):
    """Still JSON, so that the damage gets past the parser."""
    if not isinstance(value, dict | list) or rng.random() < 0.1:
        return rng.choice(ODD_VALUES)
    copy = value.copy()
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = with_odd_value(value[key], rng)
    return copy


@contextlib.contextmanager
def answered_or_refused():
    try:
        yield
    except fewest.FewestError as error:
        assert str(error).isprintable()
        assert len(str(error)) < 500


@pytest.mark.parametrize(
    ("reader", "text", "start"),
    [(read_tws, TWS, "1 2 2 1 2"), (read_kpuzzle, KPUZZLE, "0 1 2"), (read_psvn, PSVN, "b 1 2")],
    ids=["tws", "kpuzzle", "psvn"],
)
def test_damaged_definitions(reader, text, start):
    fewest.check(reader(text, "test"), start, "")
    rng = random.Random(1)
    for _ in range(600):
        with answered_or_refused():
            fewest.check(reader(damaged(text, rng), "test"), start, "R2 S left")


def test_json_with_odd_values():
    rng, puzzle = random.Random(2), read_kpuzzle(KPUZZLE, "test")
    for _ in range(400):
        with answered_or_refused():
            read_kpuzzle(json.dumps(with_odd_value(DEFINITION, rng)), "test")
        with answered_or_refused():
            fewest.check(puzzle, json.dumps(with_odd_value(PATTERN, rng)), "")


@pytest.mark.parametrize(
    ("reader", "text", "start"),
    [
        (read_tws, TWS, "Scramble a\nA\n2 1 2\n1 ? 0\nB\n1 2\nEnd\n"),
        (read_tws, TWS, "ScrambleAlg a\nR2' [S, T]\n(x R)3\nEnd\n"),
        (read_tws, TWS, "A:2+1 1 2+2 B:1 2+1"),
        (read_kpuzzle, KPUZZLE, json.dumps(PATTERN)),
        (read_psvn, PSVN, "B 1 2"),
    ],
    ids=["scramble", "alg", "symbols", "pattern", "psvn"],
)
def test_damaged_positions_and_moves(reader, text, start):
    rng, puzzle = random.Random(3), reader(text, "test")
    for _ in range(300):
        with answered_or_refused():
            fewest.check(puzzle, damaged(start, rng), "")
        with answered_or_refused():
            fewest.check(puzzle, start, damaged("R2' [S: (T R)2] left", rng))


def coprime_cycles():
    """A move of order 30,030 on 41 pieces."""
    row = []
    for length in (2, 3, 5, 7, 11, 13):
        row += [len(row) + (i + 1) % length + 1 for i in range(length)]
    return f"Set P 41 1\nSolved\nEnd\nMove R\nP\n{' '.join(map(str, row))}\nEnd\n"


OUTSIZED = {
    "sites": (read_tws, "Set P 999999999999 1", "too many sites"),
    "twists": (read_tws, "Set P 2 999999999999", "too many symbols"),
    "symbols": (read_tws, "Set P 4000 4000\nSolved\nEnd", "too many symbols"),
    "digits": (read_tws, f"Set P {'9' * 5000} 1", "too large"),
    "name": (read_tws, f"Set {'P' * 5000} 4000 1", "too long"),
    "order": (read_tws, coprime_cycles(), "order is too high"),
    "repeats": (read_tws, TWS + "MoveSequence Q ((R)99999)99999", "too many moves"),
    "commutators": (read_tws, TWS + f"MoveSequence Q {'[' * 40}R{', S]' * 40}", "too many moves"),
    "brackets": (read_tws, TWS + f"MoveSequence Q {'(' * 5000}", "nesting"),
    "chain": (read_tws, TWS + "".join(f"MoveAlias Q{n}a Q{n + 1}a\n" for n in range(2000)), "nesting"),
    "composing": (
        read_tws,
        "Set P 999 1\nSolved\nEnd\nMove R\nEnd\nMoveSequence Q (R)99999",
        "too many slots",
    ),
    "json depth": (read_kpuzzle, "[" * 200_000, "nesting|not JSON"),
    "json digits": (read_kpuzzle, KPUZZLE.replace("4", "9" * 5000), "numOrientations"),
    "variables": (read_psvn, "999999999999 2 2", "too many sites"),
    "domain": (read_psvn, "1 999999999999", "domain's size"),
    "expansion": (read_psvn, "4 999 999 999 999 a a b b => - - - -", "too many rules"),
    "goals": (read_psvn, "4 999 999 999 999 GOAL a a b b", "too many rules and goals"),
}


@pytest.mark.parametrize("case", OUTSIZED)
def test_a_short_file_cannot_ask_for_endless_work(case):
    reader, text, message = OUTSIZED[case]
    with pytest.raises(fewest.FewestError, match=message):
        reader(text, "test")


def test_sequences_that_double_each_other_are_never_written_out():
    doubling = "".join(f"MoveAlias Q{n + 1}a (Q{n}a)2\n" for n in range(200))
    puzzle = read_tws(TWS + "MoveAlias Q0a R\n" + doubling, "test")
    assert list(fewest.check(puzzle, "1 2 2 1 2", "Q200a").moves) == ["R"]
