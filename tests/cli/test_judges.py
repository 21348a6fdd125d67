import random
from functools import cache

import pytest

SAMPLE = "4 4 4 5 5 4 6 5\n2 4 3 3 3 6 4 6\n"
CELLS = [(row, column) for row in range(1, 9) for column in range(1, 9)]


@cache
def neighbours(pieces):
    found = []
    for row, column in pieces:
        for down, right in (0, 1), (1, 0), (0, -1), (-1, 0):
            reach = 2 if (row + down, column + right) in pieces else 1
            cell = row + reach * down, column + reach * right
            if 1 <= min(cell) <= max(cell) <= 8 and cell not in pieces:
                found.append(pieces - {(row, column)} | {cell})
    return found


def within_four(pieces):
    seen = {pieces}
    for _ in range(4):
        seen |= {after for each in seen for after in neighbours(each)}
    return seen


def test_solitaire_agrees_with_a_direct_search(cli):
    rng = random.Random(1)
    starts = [frozenset(rng.sample(CELLS, 4)) for _ in range(8)]
    for _ in range(16):
        starts.append(rng.choice(sorted(within_four(starts[-3]), key=sorted)))
    near = {start: within_four(start) for start in starts}
    cases = [(a, b) for a in starts for b in starts]
    text = "".join(" ".join(f"{r} {c}" for r, c in pieces) + "\n" for case in cases for pieces in case)
    expected = ["NO" if near[a].isdisjoint(near[b]) else "YES" for a, b in cases]
    assert cli("judge", "solitaire", stdin=text).out.split() == expected
    assert 100 < expected.count("YES") < 476


def test_every_lamp_pattern(cli):
    text = "65536\n" + "".join(" ".join(f"{bits:016b}") + "\n" for bits in range(1 << 16))
    lines = cli("judge", "alices-cube", stdin=text).out.splitlines()
    # Longer lines make the reader's pieces end inside a case.
    assert cli("judge", "alices-cube", stdin=text.replace("\n", " \r\n")).out.splitlines() == lines
    assert [line.partition(": ")[0] for line in lines] == [f"Case #{n}" for n in range(1, 65537)]
    answers = [line.partition(": ")[2] for line in lines]
    assert [answers.count(each) for each in ("0", "1", "2", "3", "more")] == [1, 8, 52, 224, 65536 - 285]
    assert [
        answers[int(bits, 2)] for bits in ("0000000011111111", "0100000010111111", "0000001010111111")
    ] == ["0", "1", "more"]


@pytest.mark.parametrize(
    "data",
    [
        SAMPLE,
        "1\n" + SAMPLE,
        "1 " + SAMPLE,
        "\ufeff\r\n" + SAMPLE.replace("\n", "\r\n\r\n"),
        SAMPLE.encode("utf-16"),
    ],
)
def test_solitaire_as_people_save_it(cli, data):
    assert cli("judge", "solitaire", stdin=data) == (0, "YES\n", "")


@pytest.mark.parametrize(
    ("problem", "text", "message"),
    [
        ("solitaire", SAMPLE + "4 4 4 5 5 4 6 9\n" * 2, "line 3: '9' is off the board"),
        (
            "solitaire",
            SAMPLE + "1 1 2 2 3 3 4 4\n4 4 4 5 4 4 6 5\n",
            "line 4: two pieces are on the cell 4,4",
        ),
        ("solitaire", SAMPLE + "4 4 4 5\n", "line 3: case 2 is cut short"),
        ("solitaire", "2\n" + SAMPLE, "line 1: the input announces"),
        ("solitaire", SAMPLE.replace("6", "x"), "line 1: 'x' is not a number"),
        ("alices-cube", "1\n" + "0 " * 15, "line 2: a case has 16 lamps"),
        ("alices-cube", "1\n" + "0 " * 15 + "2", "line 2: a lamp is 0 or 1"),
        ("alices-cube", "2\n" + "0 " * 16, "announces 2 cases, but holds 1"),
    ],
)
def test_bad_input(cli, problem, text, message):
    run = cli("judge", problem, stdin=text)
    assert (run.code, run.out) == (2, "") and message in run.err


@pytest.mark.parametrize(
    ("problem", "text"), [("solitaire", ""), ("solitaire", "0\n"), ("alices-cube", "0\n")]
)
def test_no_cases(cli, problem, text):
    assert cli("judge", problem, stdin=text) == (0, "", "")
