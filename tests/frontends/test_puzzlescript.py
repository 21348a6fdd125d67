"""PuzzleScript games as a user meets them."""

import pickle

import pytest
from conftest import EXAMPLES
from oracles.random_turn_games import PUSH, game_text

import fewest

ACORNS, CURLING = EXAMPLES / "acorns.txt", EXAMPLES / "curling.txt"


def game(rules, level, wins="some player on target", prelude=""):
    return fewest.loads(game_text(rules, wins.split("; ") if wins else [], [level], prelude))


def after(rules, level, keys, **settings):
    return str(fewest.check(game(rules, level, **settings), moves=keys).path[-1]).replace(" ", "")


def line_of(file, words):
    return next(number for number, line in enumerate(file.read_text().split("\n"), 1) if words in line)


def test_a_game_is_a_pack_of_its_levels(cli):
    run = cli("solve", ACORNS, "--json")
    assert [(each["title"], each["length"]) for each in run.objects] == [("1", 3), ("2", 4), ("3", 23)]
    assert [each.length for each in fewest.solve_many(fewest.load(CURLING))] == [2, 24, 20]
    assert cli("solve", ACORNS, "--level", 1).out == "solved in 3 moves\nright right right\n"
    assert "there is no level 4; the last is 3" in cli("solve", ACORNS, "--level", 4).err
    with pytest.raises(fewest.FewestError, match="has 3 levels; choose one with level="):
        fewest.solve(fewest.load(ACORNS))


def test_one_level_of_any_pack(cli):
    pack = ["sokoban", "--levels", EXAMPLES / "sokoban-levels.xsb"]
    second = cli("solve", *pack, "--json").objects[1]
    assert cli("solve", *pack, "--level", 2, "--json").objects[0]["moves"] == second["moves"]
    assert cli("check", *pack, "--level", 2, "--solution", " ".join(second["moves"])).code == 0
    assert cli("show", *pack, "--level", 2, "--json").objects[0]["start"] == second["path"][0]
    assert cli("explore", *pack, "--level", 2, "--metric", "moves").code == 0
    assert fewest.solve(fewest.load("sokoban"), levels=pack[2], level=2).moves == second["moves"]
    assert "--level needs --levels" in cli("solve", "sokoban", "--level", 2).err


def test_any_key_is_legal_and_the_last_board_is_named(cli):
    (found,) = cli("check", ACORNS, "--level", 1, "--solution", "up action right", "--json").objects
    assert (found["status"], found["length"]) == ("unfinished", 3)
    assert found["objects"][1][1:4] == [
        ["background", "prints"],
        ["background", "player", "prints"],
        ["acorn", "background"],
    ]
    assert fewest.check(fewest.load(ACORNS), level=1, moves="3r l").status == "solved"
    assert "'jump', is no key" in fewest.check(fewest.load(ACORNS), level=1, moves=["jump"]).reason


@pytest.mark.parametrize(
    ("rules", "level", "keys", "expected"),
    [
        (["[ > player | ... | crate ] -> [ > player | ... | > crate ]"], "p.c.c.", "right", ".p.c.c"),
        (["right [ crate | no solid ] -> [ | crate ]"], "pc...#", "up", "p...c#"),
        (["[ > player | crate ] -> cancel", "[ player ] -> [ player mist ]"], "pc", "right", "pc"),
        (["right [ crate ] -> [ > crate ] again"], "c...#p", "up", "...c#p"),
        (
            ["rigid " + PUSH, "+ rigid [ moving crate | crate ] -> [ moving crate | moving crate ]"],
            "pc./.c#",
            "right",
            "pc./.c#",
        ),
        (
            [PUSH, "[ moving crate | crate ] -> [ moving crate | moving crate ]"],
            "pc./.c#",
            "right",
            ".pc/.c#",
        ),
        (["late [ player spark ] -> restart"], "p.s", "right right", "p.s"),
        (
            ["late [ player mist ] -> [ player ] checkpoint", "late [ player spark ] -> restart"],
            "pm.s",
            "rrr",
            ".p.s",
        ),
        ([], "p.#/.", "down", "..#/p.."),
    ],
)
def test_turns(rules, level, keys, expected):
    assert after(rules, level, keys) == expected


def test_no_win_is_tested_before_the_first_key():
    assert fewest.solve(game([], "+#")).moves == ["up"]
    assert fewest.solve(game([], "p.", wins="all target on crate")).moves == ["up"]
    assert not fewest.solve(game([], "+#", prelude="require_player_movement"))


def test_the_checkpoint_is_part_of_the_state():
    rules = ["[ action player ] -> checkpoint", "late [ player spark ] -> restart"]
    assert fewest.explore(game(rules, "p.s", wins="")).states == 4


def test_a_turn_that_never_settles_is_no_move_and_is_reported_once():
    flicker = ["[ player spark ] -> [ player trail ] again", "[ player mist ] -> [ player spark ] again"]
    puzzle = game(
        [*flicker, "late [ player trail ] -> [ player mist ]", "late [ player spark ] -> again"], "pst/..."
    )
    with pytest.warns(
        UserWarning, match=r"line \d+: this `again` keeps some turn from ever settling"
    ) as said:
        assert fewest.solve(puzzle).moves == ["down", "right", "right", "up"]
        assert "never settles" in fewest.check(puzzle, moves="right").reason
    assert len(said) == 1


def test_what_nothing_reads_stays_out_of_the_state():
    rules = ["late [ player ] -> [ player mist ]", "late [ mist | no mist ] -> [ mist | spark ]"]
    assert fewest.explore(game(rules, "p..../...../....#", wins="")).states == 14
    assert "mist" in fewest.check(game(rules, "p..../...../....#"), moves="right").objects[0][1]
    acorns = fewest.load(ACORNS)
    assert fewest.explore(acorns, level=1).states == 4 * 3 + 1  # the acorn, the player, and the win


def test_what_nothing_reads_still_counts_for_again():
    rules = ["[ action player ] -> [ player mist ] again", "right [ stationary player | ] -> [ > player | ]"]
    assert after(rules, "p..", "action") != after(rules[1:], "p..", "action")
    assert fewest.solve(game(rules, "p.t"), moves="action").length == 1


def test_a_pushing_game_has_the_heuristics_of_its_twin(thresholds):
    thresholds(PLAIN_WORK=0, PLAIN_WORK_ONCE_LOADED=0)
    room = "########/#......#/#.cc.c.#/#.#..#.#/#p.ttt.#/########"
    result = fewest.solve(game([PUSH], room, "all target on crate"))
    twin = fewest.solve(fewest.load("sokoban"), room.translate(str.maketrans(".ctp", "-$.@")))
    assert (result.length, result.stats.start_bound) == (twin.length, twin.stats.start_bound)
    assert "matching" in result.stats.using
    graph = fewest.solution_graph(game([PUSH], "p../.c./..t", "all target on crate"))
    assert [step.name for step in next(iter(graph.values()))] == ["down", "right"]


def test_the_rest_of_fewest():
    puzzle = game([PUSH, "late [ player spark ] -> [ spark ]"], "p../.s./..t")
    assert fewest.solve(puzzle, count=True).solutions == 2
    assert [" ".join(each.moves) for each in fewest.solutions(puzzle)] == [
        "down down right right",
        "right right down down",
    ]
    assert len(list(fewest.solutions(puzzle, slack=2))) == 2
    assert fewest.explore(puzzle, dead_ends=True).dead_ends == 1
    assert fewest.solve(puzzle, max_moves=3).status == "beyond_limit"
    middle = fewest.solve(puzzle).path[2]
    assert fewest.solve(puzzle, middle).length == fewest.solve(puzzle, str(middle)).length == 2
    assert [step.name for step in puzzle.neighbors(middle)] == ["up", "right"]
    assert fewest.distances(puzzle)[middle] == fewest.table(puzzle).distance(middle) == 2
    assert len(fewest.sample(puzzle, distance=2, count=2)) == 2
    assert fewest.solve(pickle.loads(pickle.dumps(puzzle))).length == 4
    assert fewest.solve(puzzle, fewest.any_of(["p..t", "p.t"])).length == 2


def test_states_widen_as_more_of_the_board_changes():
    rows = ["p" + "." * 19, *["." * 20] * 18, "." * 19 + "t"]
    result = fewest.solve(
        game(["[ player spark ] -> cancel"], "/".join(rows).replace(".", "s", 1)), count=True
    )
    assert (result.length, "turns" in result.stats.using) == (38, True) and result.solutions > 10**10


def test_the_report_names_rules_by_line_and_draws_the_sprites(cli, tmp_path):
    page = tmp_path / "acorns.html"
    assert cli("solve", ACORNS, "--html", page).code == 0
    text, leap = page.read_text(), line_of(ACORNS, "a leap")
    assert 'fill="#c8552b"' in text and f"lines {leap - 1}, {leap}, {leap + 1}</td>" in text
    assert cli("solve", ACORNS, "--level", 3, "--without", f"line {leap}").code == 1
    assert "line 1 has no rule" in cli("solve", ACORNS, "--level", 3, "--without", 1).err
    assert "then again" in fewest.solve(fewest.load(CURLING), level=1)._repr_svg_()


def test_levels_are_generated_in_the_legends_characters(cli, tmp_path):
    pieces = ["--place", "P=1", "--place", "s=1", "--place", "O=1", "--place", "#=0..2"]
    asked = [
        "#####/#???#/#???#/#???#/#####",
        *pieces,
        "--distance",
        "4..9",
        "--unique",
        "--count",
        3,
        "--seed",
        1,
    ]
    made = cli("generate", CURLING, *asked)
    assert made == cli("generate", CURLING, *asked) and "S" in made.out
    (pack := tmp_path / "pack.txt").write_text(made.out)
    solved = cli("solve", CURLING, "--levels", pack, "--json", "--count").objects
    assert [f"Par: {each['length']}" for each in solved] == [
        line for line in made.out.split("\n") if "Par" in line
    ]
    assert len(solved) == 3 and all(each["solutions"] == 1 for each in solved)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("title Acorns", "realtime_interval 0.1", "runs in real time"),
        ("title Acorns", "run_rules_on_start", "did you mean 'run_rules_on_level_start'"),
        ("late [ Acorn Hole ]", "random [ Acorn Hole ]", "uses randomness"),
        ("| > Acorn ]", "| randomDir Acorn ]", "uses randomness"),
        ("-> [ Mound ]", "-> [ Mond ]", "did you mean 'mound'"),
        ("-> [ Mound ]", "-> [ Mound | ]", "another number of cells"),
        ("-> [ Mound ]", "-> [ > Mound ]", "a late rule has no movements"),
        ("[ Acorn Hole ]", "[ Acorn Hedge ]", "cannot be in one cell"),
        ("-> cancel", "-> [ moving Player | ]", "'moving' on the right"),
        ("[ > Player | Hole ] -> cancel", "startloop", "has no endloop"),
        ("O = Hole", "O = Hole and Mound", "are in one layer"),
        ("O = Hole", "A = Hole", "already defined"),
        ("#5d9440", "grene", "expected a colour"),
        ("#P.A.O#", "#P.Z.O#", "'z' is not in the legend"),
        ("no Acorn\n\n", "none Acorn\n\n", "a win condition is like"),
        ("SOUNDS", "RULES", "must follow SOUNDS"),
        ("(a leap)", "(a leap", "never closed"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(old, new, cause, cli, tmp_path):
    text = ACORNS.read_text()
    (file := tmp_path / "game.txt").write_text(text.replace(old, new, 1))
    run, line = cli("solve", file), text[: text.index(old)].count("\n") + 1
    assert run.code == 2 and f"game.txt, line {line}: " in run.err and cause in run.err


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("A = Acorn", "a=ACORN (a (nested) comment)"),
        ("Hole, Mound", "Hole, Mound, Acorn"),
        ("-> cancel", "-> cancel message Mind (the hole"),
        ("-> [ Mound ]", "-> [ Mound ] (and after a comment) win"),
        ("#P.A.O#\n#######", "#P.A.O#\n(a comment parts no level)\n#"),
        ("..1..\n\n", "..1..\n.....\n\n"),
    ],
)
def test_what_the_engine_accepts_is_read_as_it_reads_it(old, new):
    changed = fewest.loads(ACORNS.read_text().replace(old, new))
    assert [each.length for each in fewest.solve_many(changed)] == [3, 4, 23]
