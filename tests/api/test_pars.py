"""`check` on a whole pack or game."""

import pytest
from conftest import EXAMPLES

import fewest

HALL, FAR = "######\n#@$ .#\n######\n", "#######\n#@ $ .#\n#######\n"
ACORNS = (EXAMPLES / "acorns.txt").read_text()


@pytest.fixture
def checked(cli, tmp_path):
    def check(text, *more, name="pack.xsb"):
        (tmp_path / name).write_text(text)
        return cli("check", "sokoban", "--levels", tmp_path / name, *more)

    return check


@pytest.mark.parametrize(
    "notes, fault",
    [
        ("", None),
        ("Par: 2", None),
        ("; par: 2 moves", None),
        ("Par: 99", "its par is 2, not 99"),
        ("Par: 1", "its par is 2, not 1"),
        ("Par: two", "its par is no whole number, but 'two'"),
        ("Solution: RR", None),
        ("\nSolution\n2R", None),
        ("\nSolution\nRlrR", None),
        ("\nSaved game\nR", None),
        ("\nSolution\nR", "its saved solution fails: the moves are legal but do not end on a goal"),
        ("\nSolution\nRR\n\nBest solution\nRu", "its saved solution fails: move 2, 'u', is not legal"),
    ],
)
def test_a_level_is_held_to_its_notes(checked, notes, fault):
    run = checked(f"{HALL}Title: Hall\n{notes}\n\n{FAR}Title: Far\nPar: 3\n")
    if fault is None:
        assert (run.code, run.out) == (0, "2 levels: 2 passed\n")
    else:
        assert run.code == 1 and run.out.startswith(f"level Hall: {fault}")
        assert run.out.splitlines()[1:] == ["2 levels: 1 passed, 1 failed"]


def test_a_par_above_its_board_is_that_boards(checked):
    assert checked(f"Par: 2\n{HALL}\nPar: 3\n{FAR}").code == 0
    assert checked(f"Par: 3\n{HALL}\nPar: 3\n{FAR}").out.startswith("level 1: its par is 2, not 3\n2 levels")


def test_each_level_that_fails_is_named(checked):
    run = checked(f"{HALL}\n#####\n#$@.#\n#####\n\n{HALL.replace(' ', 'Q')}\n{FAR}Par: 4", "--json")
    assert run.code == 1
    assert [(each["title"], each["status"], each["cost"]) for each in run.objects] == [
        ("1", "passed", 2),
        ("2", "failed", None),
        ("3", "failed", None),
        ("4", "failed", 3),
    ]
    assert run.objects[1]["reason"] == "no solution: the box at r2c2 is stuck, and no goal has it there"


def test_a_par_is_in_the_metric_that_is_given(checked):
    assert [checked(f"{FAR}Par: 2", *more).code for more in ([], ["--metric", "pushes"])] == [1, 0]


def test_a_level_that_was_not_checked_does_not_pass(checked):
    rows = ["#" + " $ $ $ $ $ $  "[::step] + "#" for step in (1, -1)]
    hard = "\n#              #\n".join(["#" * 16, *rows, "#@............ #"]) + "\n" + "#" * 16
    run = checked(hard, "--timeout-each", 0.05)
    assert run.code == 3 and run.out.endswith("1 level: 0 passed, 1 not checked\n")


def test_saved_answers_are_the_pars(cli, checked, tmp_path):
    checked(pack := f"; Hall\n{HALL}\n; Far\n{FAR}")
    saved = tmp_path / "pars.json"
    saved.write_text(cli("solve", "sokoban", "--levels", tmp_path / "pack.xsb", "--json").out)
    assert checked(f"; Far\n{FAR}\n; Hall\n{HALL}", "--against", saved).code == 0
    assert checked(f"; Hall\n{FAR}\n; New\n{FAR}", "--against", saved).out.splitlines() == [
        "level Hall: its par is 3, not 2",
        f"level New: {saved} has no par for it",
        "2 levels: 0 passed, 2 failed",
    ]
    for text, message in [("", "it is empty"), ('\n{"a": 1}', "line 2"), ("solved in 2 moves", "line 1")]:
        saved.write_text(text)
        run = checked(pack, "--against", saved)
        assert run.code == 2 and "pars.json" in run.err and message in run.err


def test_a_game_is_held_to_its_comments_and_to_earlier_answers(cli, tmp_path):
    game, saved, last = tmp_path / "game.txt", tmp_path / "pars.json", "#P.A.O#\n#######\n"
    game.write_text(ACORNS.replace(last, f"{last}(Par: 3)\n(Solution: right right right)\n"))
    assert cli("check", game).out == "3 levels: 3 passed\n"
    saved.write_text(cli("solve", game, "--json").out)
    game.write_text(ACORNS.replace(last, f"{last}(Par: 5)\n"))
    assert fewest.check(fewest.load(game)).faults == ["its par is 3, not 5", None, None]
    game.write_text(ACORNS.replace("[ action Player |", "(").replace(" (a leap)", ")"))
    found = fewest.check(fewest.load(game), against=saved)
    assert not found and [bool(fault) for fault in found.faults] == [False, False, True]
    assert fewest.check(fewest.load(game), level=2, against=saved)


def test_one_solution_is_drawn_where_it_stopped(cli):
    run = cli("check", "sokoban", "######/#@$-.#/######", "--solution", "Ru")
    assert run.code == 1 and run.out.splitlines()[1:] == ["######", "#-@$.#", "######"]


def test_a_page_states_the_options_that_it_rests_on(cli, tmp_path):
    (pack := tmp_path / "pack.xsb").write_text(f"{FAR}\n#####\n#$@.#\n#####")
    page = tmp_path / "page.html"
    cli("solve", "sokoban", "--levels", pack, "--without", "walk", "--max-moves", 9, "--html", page)
    assert '<p class="terms">Without walk; within 9 moves</p>' in page.read_text()
    assert page.read_text().count('class="stuck"') >= 1
    cli("solve", "sokoban", "--levels", pack, "--level", 1, "--metric", "pushes", "--html", page)
    assert "Counting pushes" in page.read_text() and "cost 2 in pushes" in page.read_text()
