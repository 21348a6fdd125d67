"""Level packs, as people have them."""

import pytest
from conftest import EXAMPLES

import fewest

ONE, TWO = "#####\n#@$.#\n#####\n", "  ####\n###  #\n#@$ .#\n######\n"
PACKS = {
    "comments before": f"; A pack\n\n; first\n\n{ONE}\n; second\n\n{TWO}",
    "comments after": f"{ONE}; first\n\n{TWO}; second\n",
    "no blank lines": f"first\n{ONE}second\n{TWO}",
    "fields after": f"My pack\n\n{ONE}Title: first\nAuthor: nobody\n\n{TWO}Title: second\nAuthor: nobody\n",
    "fields before": f"Title: first\nAuthor: nobody\n{ONE}\nTitle: second\n{TWO}",
    "a .sok file": (
        f"::::::::\n:: #: wall ::\n::::::::\n\nCollection: Two\n\n"
        f"first\n{ONE}Author: nobody\nComment:\n#####\nComment-End:\n"
        f"\nsecond\n{TWO}\nSolution\nRR\n"
    ),
    "ruled lines": f"first\n-----\n\n{ONE}\n=====\nsecond\n{TWO}",
    "other floors": f"first\n{ONE}\nsecond\n{TWO.replace(' ', '_')}",
    "counted rows": "first\n5#|#@$.#|5#\n\nsecond\n2-4#|3#2-#|#@$-.#|6#\n",
    "counted lines": "first\n5#\n#@$.#\n5#\n\nsecond\n2-4#\n3#2-#\n#@$-.#\n6#\n",
    "trailing spaces": f"first\n{ONE} \t\nsecond\n{TWO}".replace("#\n", "#  \n"),
}


@pytest.mark.parametrize("text", PACKS.values(), ids=PACKS)
@pytest.mark.parametrize(("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16")])
def test_packs(cli, tmp_path, text, line_end, encoding):
    (tmp_path / "pack.sok").write_text(text, encoding, newline=line_end)
    run = cli("solve", "sokoban", "--levels", tmp_path / "pack.sok")
    assert (run.code, run.out) == (0, "first: solved in 1 move: R\nsecond: solved in 2 moves: RR\n")


def test_levels_with_no_title_are_numbered(cli):
    run = cli("solve", "sokoban", "--levels", "-", "--json", stdin=f"{ONE}\n{TWO}")
    assert [each["title"] for each in run.objects] == ["1", "2"]


@pytest.mark.parametrize("row", ["#@$x#", "#@\t.#", "#oops#"])
def test_a_bad_level_is_named_and_the_others_are_answered(cli, tmp_path, row):
    (tmp_path / "pack.xsb").write_text(f"; a\n{ONE}\n; b\n{ONE.replace('#@$.#', row)}\n; c\n{TWO}")
    run = cli("solve", "sokoban", "--levels", tmp_path / "pack.xsb", "--json")
    statuses = [("a", "solved"), ("b", "invalid"), ("c", "solved")]
    assert run.code == 2 and [(each["title"], each["status"]) for each in run.objects] == statuses
    assert "pack.xsb, line 7: level b: unknown symbol" in run.err and "in row 2" in run.err
    results = fewest.solve_many(fewest.load("sokoban"), levels=tmp_path / "pack.xsb")
    assert [(each.title, each.status) for each in results] == statuses


@pytest.mark.parametrize("level", ["a000\nb..b\na..a\n", "a00a\nb00b\n", "XYZW\na..a\n", "a..a\nX.Y.\n"])
def test_a_row_of_strange_symbols_does_not_pass_for_a_title(cli, level):
    run = cli(
        "solve",
        EXAMPLES / "vexed.toml",
        "--levels",
        "-",
        "--json",
        stdin=f"; odd\n{level}\n; fine\na.a\n###\n",
    )
    assert [(each["title"], each["status"]) for each in run.objects] == [
        ("odd", "invalid"),
        ("fine", "solved"),
    ]


def test_one_hard_case_starves_no_other(cli):
    lines = "14 15 8 12 10 11 9 13 2 6 5 1 3 7 4 0\n1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\n"
    options = ["--method", "bidirectional", "--timeout-each", 0.5, "--json"]
    run = cli("solve", "tiles:4x4", "--batch", "-", *options, stdin=lines)
    assert run.code == 3 and [each["status"] for each in run.objects] == ["out_of_budget", "solved"]


def test_a_level_file_as_the_start(cli, tmp_path):
    (level := tmp_path / "one.XSB").write_text(f"; a title\n{TWO}")
    assert cli("solve", "sokoban", level).out.endswith("RR\n")
    assert cli("check", "sokoban", level, "--solution", "RR").code == 0
    assert (
        fewest.solve(fewest.load("sokoban"), level).length
        == fewest.solve(fewest.load("sokoban"), TWO).length
        == 2
    )
    pack = EXAMPLES / "sokoban-levels.xsb"
    assert "holds 4 levels, not one; a pack is solved with --levels" in cli("solve", "sokoban", pack).err
    assert "--levels" in cli("solve", "sokoban", "--batch", pack).err


def test_the_catalogue_is_the_example(cli):
    own, built_in = (
        cli("solve", puzzle, "--levels", EXAMPLES / "sokoban-levels.xsb", "--json").objects
        for puzzle in (EXAMPLES / "sokoban.toml", "sokoban")
    )
    assert own == built_in and [each["length"] for each in own] == [2, 16, 28, 18]


@pytest.mark.parametrize(
    ("puzzle", "pack", "lengths"),
    [
        (EXAMPLES / "vexed.toml", "a cave\na a\n###\n\ntwo\nb  b\n####\n", [1, 2]),
        (
            EXAMPLES / "ricochet.toml",
            "; 1\n+-+-+-+\n|R T|.|\n+-+-+-+\n\n; 2\n+-+-+\n|R|T|\n+ + +\n|. .|\n+-+-+\n",
            [1, 3],
        ),
        ("rush-hour", "Level 1\nAA.\n...\n...\n\nLevel 2\nAAB\n..B\n...\n", [1, 2]),
    ],
)
def test_packs_for_other_puzzles(cli, puzzle, pack, lengths):
    assert [
        each["length"] for each in cli("solve", puzzle, "--levels", "-", "--json", stdin=pack).objects
    ] == lengths


def test_a_file_with_no_level_is_refused(cli):
    run = cli("solve", "sokoban", "--levels", "-", stdin="just words\n")
    assert run.code == 2 and "holds no drawing" in run.err
