"""Level packs, as people have them."""

import pytest
from conftest import EXAMPLES, FAULTS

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
    "a title in the header": f"Title: My pack\n{ONE}Title: first\n\n{TWO}Title: second\n",
    "notes apart from their boards": f"Title: My pack\n\n{ONE}\nTitle: first\n\n{TWO}\nTitle: second\n",
    "a header above captions": f"; My pack\n\n{ONE}; first\n\n{TWO}; second\n",
    "both kinds of title": f"first\n\n{ONE}A note\non two lines\n\n{TWO}Title: second\n",
    "saved solutions": f"first\n{ONE}\nBest\n[]R\nTitle: no\n\nsecond\n\n{TWO}\n2(R)\n",
    "letters": "first\n#####\n#pb.#\n#####\n\nsecond\n2(3#)|#pb-.#|6#|\n",
    "a code fence": f"```text\nfirst\n{ONE}\nsecond\n{TWO}```\n",
    "XML": (
        '<?xml version="1.0"?><SokobanLevels xmlns="x"><Title>A &amp; B</Title><LevelCollection>'
        '<Level Id="first"><L>#####</L><L>#@$.#</L><L>#####</L><L/><L>#</L></Level>'
        '<Level Id="second"><L> ######</L><L> #@$ .#</L><L> ######</L></Level>'
        "</LevelCollection></SokobanLevels>"
    ),
    "trailing spaces": f"first\n{ONE} \t\nsecond\n{TWO}".replace("#\n", "#  \n"),
}


@pytest.mark.parametrize("text", PACKS.values(), ids=PACKS)
@pytest.mark.parametrize(
    ("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16"), ("\r\r\n", "cp1252")]
)
def test_packs(cli, tmp_path, text, line_end, encoding):
    (tmp_path / "pack.sok").write_bytes(text.replace("\n", line_end).encode(encoding))
    run = cli("solve", "sokoban", "--levels", tmp_path / "pack.sok")
    assert (run.code, run.out) == (0, "first: solved in 1 move: R\nsecond: solved in 2 moves: RR\n")


def answers(pack):
    """Each level's title, and its length or why it has none."""
    results = fewest.solve_many(fewest.load("sokoban"), levels=pack)
    return [(each.title, each.length if each else each.reason) for each in results]


@pytest.fixture
def pack(tmp_path):
    def saved(text, encoding="utf-8", name="pack.sok"):
        (tmp_path / name).write_text(text, encoding)
        return tmp_path / name

    return saved


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("titles.sok", {"First": 1, "Second": 2, "3": 3}),
        ("one-per-line.sok", {"1": 1, "2": 2, "3": 3}),
        ("ruled.sok", {"1": 1, "2": 2}),
        ("dropped.sok", {"One": 1, "Two": 2, "Three": 3}),
        ("empty-comment.sok", {"First": 1, "Second": 2, "Third": 3}),
        ("letters.sok", {"1": 2}),
        ("short-title.sok", {"X-cross2": 4}),
        ("pack.slc", {"One": 1, "Two": 2}),
        ("latin1.sok", {"Caf\u00e9": 1}),
    ],
)
def test_packs_that_were_misread(name, expected):
    assert answers(FAULTS / name) == list(expected.items())


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        (f"Title: My pack\n\n{ONE}\n{TWO}", ["1", "2"]),
        (f"Title: My pack\n{ONE}\nsecond\n{TWO}", ["1", "second"]),
        (f"My pack\nby nobody\n\n{ONE}Author: nobody\n\n{TWO}The end\n", ["1", "2"]),
        (f"{ONE}\nSolution\nR\n\n{TWO}", ["1", "2"]),
        (f"a\n{ONE}; a remark\n\n{TWO}", ["a", "2"]),
        (f"a\n{ONE}b\n\n{TWO}", ["a", "b"]),
        (f"; 1\n\n{ONE}\n; 2\n'Name'\n\n{TWO}", ["1", "Name"]),
    ],
)
def test_no_level_gets_anothers_title(pack, text, titles):
    assert answers(pack(text)) == list(zip(titles, [1, 2], strict=True))


@pytest.mark.parametrize("title", ["--- 2 ---", "pub", "BB", "Lulu", "Part two: up", "#2", "2-1", "a-b.c+"])
def test_titles_that_look_like_something_else(pack, title):
    assert answers(pack(f"{ONE}\n{title}\n{TWO}")) == [("1", 1), (title, 2)]


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("Fran\u00e7ois\u00a9", "cp1252"),
        ("\u0423\u0440\u043e\u0432\u0435\u043d\u044c", "cp1251"),
        ("\u5009\u5eab\u756a\u306e\u30ec\u30d9\u30eb", "shift_jis"),
        ("\u25cb", "utf-8"),
        ("\u25cb", "utf-16-be"),
        ("\u25cb", "utf-32"),
    ],
)
def test_encodings(pack, title, encoding):
    assert answers(pack(f"{title}\n\n{ONE}", encoding)) == [(title, 1)]


@pytest.mark.parametrize(
    ("text", "causes"),
    [
        (f"Game: Hexoban\n\n{ONE}\n{TWO}Game: Sokoban\n", ["square grid", 2]),
        (f"{ONE}\n{TWO}Game=Trioban\n", [1, "square grid"]),
        (f"{ONE}{TWO}", ["rooms of their own"]),
        (f"{ONE}{TWO}Game: Multiban\n", [3]),
        (f"{ONE}\n####\n#@ #\n\n#$.#\n####\n", [1, 0, "no pusher"]),
        (f"{ONE}\nTwo: 6#|#@$-.#|6#\n", [1, "unknown symbol"]),
        (f"{ONE}\n6#|#@$x.#|6#\n", [1, "unknown symbol"]),
        (f"{ONE}\n#####\n#@$.# push here\n#####\n", [1, "unknown symbol"]),
        (f"{ONE}\n99999(99999#)|#@$.#\n", [1, "too many sites"]),
        (f"{ONE}-\n###\n\n* * *\n\n{TWO}", [1, 2]),
    ],
)
def test_no_level_is_skipped_or_merged_in_silence(pack, text, causes):
    for (_, answer), cause in zip(answers(pack(text)), causes, strict=True):
        assert cause in answer if isinstance(cause, str) else cause == answer


def test_a_drawing_in_a_comment_is_spoken_of(pack):
    with pytest.warns(UserWarning, match="line 5: this drawing is inside a comment"):
        assert answers(pack(f"{ONE}Comment:\n{TWO}Comment-End:\n")) == [("1", 1)]


def test_levels_of_any_puzzle_that_touch(pack):
    vexed = fewest.load(EXAMPLES / "vexed.toml")
    ruled = fewest.solve_many(vexed, levels=pack("a.a\n###\n------\nb..b\n####\n"))
    assert [each.length for each in ruled] == [1, 2]
    (unclear,) = fewest.solve_many(vexed, levels=pack("a.a|3#\nb..b|4#\n"))
    assert "one level or several" in unclear.reason


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY b "##"><!ENTITY c "&b;&b;">]><a>&c;</a>', "entities"),
        ('<!DOCTYPE a [<!ENTITY b SYSTEM "pack.sok">]><a>&b;</a>', "entities"),
        ('<!DOCTYPE a SYSTEM "a.dtd"><a><Level><L>#@&b;#</L></Level></a>', "entities"),
        ("<SokobanLevels>\n<Level><L>#@$.#</L>\n</SokobanLevels>", "line 3: not valid XML"),
        ("<SokobanLevels>\n<L>#@$.#</L></SokobanLevels>", "line 2: a row is"),
    ],
)
def test_bad_xml(pack, text, cause):
    with pytest.raises(fewest.FewestError, match=cause):
        answers(pack(text, name="pack.slc"))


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
