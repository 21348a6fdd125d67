"""twsearch definitions and scrambles."""

import pytest

import fewest
from fewest._frontends.twisty.scrambles import scrambles_in
from fewest._frontends.twisty.tws import read_tws

# The corners of a cube, with DBL held still.
POCKET = """\
Name Pocket
Set CORNER 7 3

Solved
CORNER
1 2 3 4 5 6 7
End

Move U
CORNER
4 1 2 3 5 6 7
End

Move R  # twists are listed by source
CORNER
5 2 3 1 7 6 4
1 0 0 2 2 0 1
End

MoveTransformation F
CORNER
1 5 2 3 0 4 6
1 2 0 0 2 1 0
End
"""
HEAD = "Set P 4 1\nSolved\nP\n1 2 3 4\nEnd\n"
TWO_SETS = "Set A 2 3\nSet B 2 1\nSolved\nA\n1 2\n0 ?\nEnd\nMove M\nA\n2 1\n1 0\nEnd\nMove N\nB\n2 1\nEnd\n"


def move(name, row):
    return f"Move {name}\nP\n{row}\nEnd\n"


SWAPS = HEAD + move("A", "2 1 3 4") + move("B", "1 3 2 4") + move("C", "1 2 4 3")
RING = HEAD + move("R", "4 1 2 3") + move("S", "2 1 3 4")


def read(text):
    return read_tws(text, "test")


def test_a_file_loads(tmp_path):
    path = tmp_path / "pocket.tws"
    path.write_bytes(POCKET.replace("\n", "\r\n").encode("utf-16"))
    assert fewest.load(path).name == "Pocket"


@pytest.mark.parametrize(
    ("metric", "layers"),
    [("half", [1, 9, 54, 321]), ("quarter", [1, 6, 27, 120])],  # half turns: OEIS A079761
)
def test_the_pocket_cube_has_its_known_layers(metric, layers):
    assert list(fewest.explore(read(POCKET), max_moves=3, metric=metric).layers) == layers


def test_powers_are_named_the_shorter_way_round():
    puzzle = read("Set P 5 1\nSolved\nEnd\n" + move("R", "5 1 2 3 4"))
    starts = ["23451", "34512", "45123", "51234"]
    assert [fewest.solve(puzzle, start).moves[0] for start in starts] == ["R", "R2", "R2'", "R'"]


def test_a_power_whose_name_is_taken_gets_brackets():
    puzzle = read(RING + move("R2", "1 2 4 3"))
    assert list(fewest.solve(puzzle, "3412").moves) == ["(R)2"]
    assert list(fewest.solve(puzzle, "1243").moves) == ["R2"]
    assert fewest.check(puzzle, "3412", "(R)2 R4").status == "solved"


def test_illegal_positions_are_never_touched():
    assert sum(fewest.explore(read(SWAPS)).layers) == 24
    assert sum(fewest.explore(read(SWAPS + "Illegal P 1 4\n")).layers) == 18


def test_identical_pieces_share_a_symbol():
    assert sum(fewest.explore(read(SWAPS.replace("1 2 3 4", "1 1 7 7", 1))).layers) == 6


def test_an_ignored_twist_travels_with_its_piece():
    puzzle = read(TWO_SETS)
    assert puzzle.symbols == ("A:1", "A:1+1", "A:1+2", "A:2", "B:1", "B:2")
    assert sum(fewest.explore(puzzle).layers) == 12


def test_positions_read_back_and_may_leave_out_the_set():
    puzzle = read(TWO_SETS)
    path = fewest.solve(puzzle, "2 1+2 2 1").path
    assert str(path[0]) == "A:2 A:1+2 B:2 B:1"
    assert list(fewest.solve(puzzle, path[0]).path) == list(path)


def test_a_goal_may_leave_a_twist_open():
    puzzle, start = read(POCKET), "1+1 2+2 3 4 5 6 7"
    assert fewest.solve(puzzle, start, "1+1 2+? 3 4 5 6 7").length == 0
    assert fewest.solve(puzzle, start, "Scramble g\nCORNER\n1 2 3 4 5 6 7\n1 ? 0 0 0 0 0\nEnd").length == 0


def test_sequences_are_moves_but_aliases_and_whole_turns_are_not():
    text = HEAD + "MoveAlias T B\nMoveSequence B x A x'\n" + move("A", "2 1 3 4") + move("x", "2 3 4 1")
    puzzle = read(text)
    assert list(fewest.explore(puzzle).layers) == [1, 2, 2, 1]
    assert list(fewest.check(puzzle, "1324", "T").moves) == ["B"]
    with pytest.raises(fewest.FewestError, match="turns the whole puzzle"):
        fewest.check(puzzle, "1324", "x A x'")


@pytest.mark.parametrize(
    ("written", "moves"),
    [
        ("R2' U3 F5 R4 U1", "R2 U' F U"),
        ("R\u2019, U", "R' U"),
        ("(R U2)2' // a comment", "U2 R' U2 R'"),
        ("[F: [R, U]]", "F R U R' U' F'"),
    ],
)
def test_moves_are_read_as_people_write_them(written, moves):
    assert list(fewest.check(read(POCKET), "1 2 3 4 5 6 7", written).moves) == moves.split()


def test_an_unknown_move_is_illegal():
    assert fewest.check(read(RING), "1234", "R3 Q").status == "illegal"


@pytest.mark.parametrize(
    "scramble",
    [
        "# made by R\nScramble one\nCORNER\n5 2 3 1 7 6 4\n2 0 0 1 1 0 2\nEnd\n",
        "ScrambleState two\nCORNER\n4 1 2 0 6 5 3\n2 0 0 1 1 0 2\nEnd\n",
        "ScrambleAlg three\n  U U' // nothing yet\n  R\nEnd\n",
    ],
)
def test_each_kind_of_scramble_is_a_position(scramble):
    assert list(fewest.solve(read(POCKET), scramble).moves) == ["R'"]


def test_a_scramble_file_splits_with_line_numbers():
    first, second = "ScrambleAlg a\nR\nEnd\n\n", "Scramble b\nEnd\n"
    assert [each[:2] for each in scrambles_in("# two\n" + first + second)] == [(2, first[:-1]), (6, second)]
    assert [each[:2] for each in scrambles_in("stray\n" + second)] == [(1, "stray\n" + second)]
    assert scrambles_in("1 2 3 4\n# Scramble\n") == []


@pytest.mark.parametrize(
    ("scramble", "message"),
    [
        ("Scramble a\nEnd\nScramble b\nEnd", "line 3.*solve_many"),
        ("Scramble a\nP\n1 1 3 4\nEnd", "not those of the solved position"),
        ("Scramble a\nP\n1 2 3 4", "has no End"),
        ("Scramble a\nEnd\nSlick 2", "line 3.*'Slick'"),
        ("CPOS abc", "'CPOS' is not supported"),
        ("ScrambleAlg a\nQ\nEnd", "unknown move 'Q'"),
    ],
)
def test_a_bad_scramble_is_refused(scramble, message):
    with pytest.raises(fewest.FewestError, match=message):
        fewest.solve(read(RING), scramble)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no Solved"),
        (HEAD, "no moves"),
        ("Set P 4\n", "line 1: expected 'Set NAME PIECES TWISTS'"),
        ("Set P 4 1\nMove A\n", "line 2: Move must come after Solved"),
        ("ScrambleAlg a\nR\nEnd", "line 1: this is a scramble"),
        (HEAD + "Mvoe A\n", "line 6: .*did you mean 'Move'"),
        (HEAD + "Ignore\n", "line 6: .*Ignore command is not supported"),
        (HEAD + move("A", "1 1 3 4"), "line 8: this is not a permutation"),
        (HEAD + move("A", "1 2 3"), "line 8: the row has 3 numbers"),
        (HEAD + move("A", "1 2 3 5"), "line 8: a slot must be a whole number from 1 to 4"),
        (HEAD + move("A", "2 1 3 4\n0 1 0 0"), "line 9: a twist"),
        (HEAD + "Move A\nQ\n", "line 7: unknown set 'Q'"),
        (RING + move("S", "1 2 4 3"), "line 14: the move 'S' is defined twice"),
        (RING + "MoveSequence A R B\nMoveSequence B A\n", "in terms of itself"),
        (RING + "MoveSequence A [R, S\n", "line 14: .*expected ']'"),
        (RING + "Illegal P 1 9\n", "line 14: .*from 1 to 4"),
        ("Set P 2 2\nSolved\nP\n1 1\n0 ?\nEnd\n", "line 2: .*identical"),
    ],
)
def test_a_bad_definition_gets_its_line_and_cause(text, message):
    with pytest.raises(fewest.FewestError, match=message):
        read(text)
