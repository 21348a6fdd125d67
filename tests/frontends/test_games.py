"""The rule language: known answers, corners of its meaning, its options, and mistakes in it."""

import re

import pytest
from conftest import EXAMPLES

import fewest

ROW = '[board]\ngrid = "auto"\n[moves]\n'
SOKOBAN = fewest.load("sokoban")
DETOUR = "#######/#-----#/#@$-.-#/#-----#/#######"


def moves_from(text, start):
    """The legal moves, each with the position that it leads to."""
    puzzle, anything = fewest.loads(text), {"count": {"#": start.count("#")}}
    names = re.search(r"legal: (.*)\)", fewest.check(puzzle, start, "zz", goal=anything).reason)[1].split()
    paths = {name: fewest.check(puzzle, start, name, goal=anything).path for name in names if name != "none"}
    return {name: "".join(path[-1]) for name, path in paths.items()}


@pytest.mark.parametrize("setting", ["plain", "tuned"])
@pytest.mark.parametrize(
    ("name", "length", "count"),
    [
        ("ice", 7, 1),
        ("keys", 40, 1),
        ("tilt", 4, 1),
        ("rolling-block", 8, 1),
        ("vexed", 10, 536),
        ("atomix", 13, 3168),
        ("bishops", 36, 594_748_067_020_800),
    ],
)
def test_the_example_games(name, length, count, setting, request):
    request.getfixturevalue(setting)
    puzzle = fewest.load(EXAMPLES / f"{name}.toml")
    result = fewest.solve(puzzle, count=True)
    assert (result.length, result.solutions) == (length, count) and fewest.check(puzzle, None, result.moves)
    assert result.stats.using[0] == ("plain" if setting == "plain" else "hashed")


def test_ricochet_robots_is_a_list_of_pieces():
    """The length is from fogleman/Ricochet."""
    result = fewest.solve(fewest.load(EXAMPLES / "ricochet.toml"))
    assert result.length == 13 and "piece_lists" in result.stats.using


def test_a_large_open_board_of_slides_is_not_written_out():
    puzzle = fewest.loads('goal = { some = "b a" }\n' + ROW + 'slide = "$p!. . ... !. -> . ... $p !."')
    start = "/".join(["a" + "." * 63, *["." * 64] * 62, "." * 63 + "b"])
    assert fewest.solve(puzzle, start).moves == ["slide@r64c64-r1c64", "slide@r1c64-r1c2"]


@pytest.mark.parametrize(
    ("rule", "start", "moves"),
    [
        ("a !. -> b !.", "a", {"m@r1c1": "b"}),  # the outside is anything else
        ("a !# -> b !#", "#a", {}),
        ("a # -> b #", "a", {}),  # but it is no wall
        ("a !b -> . a", "#a.", {"m@r1c2-r1c3": "#.a"}),  # and neither can be written on
        ("$v!. $w -> $w $v", "#aa", {}),
        ("a b ... . -> . a b ...", "abb.", {"m@r1c1-r1c4": ".abb"}),
        ("a|b . -> a b", "a.", {"m@r1c2": "ab"}),
        ("a !b ... b -> . !b ... a", "a#.b", {"m@r1c1-r1c4": ".#.a"}),
    ],
)
def test_what_a_rule_matches(rule, start, moves):
    assert moves_from(f'symbols = [".", "a", "b"]\n{ROW}m = "{rule}"', start) == moves


def test_of_two_places_that_clash_the_later_is_left_out():
    after = '[after]\ngrow = { rule = "$v=a|b . -> $v $v", directions = [[0, 1], [0, -1]] }\n'
    puzzle = f'{ROW}go = "x -> ."\n{after}'
    assert moves_from(puzzle, "axb") == {"go@r1c2": "aab"}


@pytest.mark.parametrize("setting", ["plain", "tuned", "on disk"])
def test_rules_that_never_settle(cli, tmp_path, setting, request):
    request.getfixturevalue(setting.replace("on disk", "tuned"))
    after = '[after]\non = "b -> c"\noff = "c -> b"'
    (tmp_path / "own.toml").write_text(
        f'start = "a.x"\n{ROW}step = "a . -> . a"\nhit = "a x -> a b"\n{after}'
    )
    run = cli(
        "explore", tmp_path / "own.toml", *(["--work-dir", tmp_path / "work"] if " " in setting else [])
    )
    assert run.code == 2 and "never settle after the move hit@r1c2-r1c3 from . a x" in run.err


def test_a_word_that_is_a_symbol_stays_one():
    listed = fewest.loads('start = "a|b ."\ngoal = ". a|b"\n' + ROW + 'step = "a|b . -> . a|b"')
    made = fewest.loads('start = "a a"\ngoal = "b a"\n' + ROW + 'one = "a -> !a"\ntwo = "!a -> b"')
    assert (fewest.solve(listed).length, fewest.solve(made).length) == (1, 2)


def test_the_builder_takes_it_all():
    builder = fewest.Builder("Own", symbols="abk", grid=(2, 4), floor="-", ground={"x": {"a": "A"}})
    builder.rule("slide", "a - ... !- -> - ... a !-", letters="udlr", cost={"turns": 0})
    builder.rule("take", "a k -> a -", when={"some": "b"})
    builder.forbid({"some": "a b", "directions": [[1, 0]]})
    fall = {"rule": "b - -> - b", "directions": [[1, 0]]}
    puzzle = builder.build(start="a kx\nb   ", goal={"some": "A"}, after={"fall": fall}, look={"a": "player"})
    assert fewest.solve(puzzle).reason == "the start is a forbidden position"
    result = fewest.solve(puzzle, "a-kx/--b-", metric="turns")
    assert (result.moves, result.cost) == (["r", "take@r1c2-r1c3", "r"], 1)
    assert not fewest.solve(puzzle, "a-kx/--b-", avoid={"none": "k"})


def test_free_moves_mean_cheapest_and_then_fewest(cli):
    run = cli(
        "solve", "sokoban", "######/#----#/#-@--#/#-$.-#/#----#/######", "--metric", "pushes", "--count"
    )
    assert run.out == "solved in 3 moves, cost 1 (1 shortest solution)\nldR\n"


@pytest.mark.parametrize("setting", ["plain", "tuned"])
def test_free_moves_in_psvn(tmp_path, setting, request):
    request.getfixturevalue(setting)
    rules = "0 => 1 COST 0\n1 => 0 COST 0\n1 => 3\n0 => 2 COST 0\n2 => 1 COST 0\n0 => 3 COST 2\n"
    (tmp_path / "own.psvn").write_text(f"1\n4\n{rules}GOAL 3")
    result = fewest.solve(fewest.load(tmp_path / "own.psvn"), "0", count=True)
    assert (result.cost, result.length, result.solutions) == (1, 2, 1)


@pytest.mark.parametrize("solution", ["RR", "R R", "2R", "udRR", ["R", "R"]])
def test_letters_are_read_run_together(solution):
    assert fewest.check(SOKOBAN, DETOUR, solution)


def test_a_letter_keeps_its_place_where_it_is_ambiguous(cli):
    ends = ["#@--#/#####/#@-##", "--goal", "#--@#/#####/#-@##"]
    moves = cli("solve", "sokoban", *ends).out.splitlines()[1]
    assert (
        moves == "r@r1c2-r1c3 r@r1c3-r1c4 r" and cli("check", "sokoban", *ends, "--solution", moves).code == 0
    )


def test_a_goal_on_other_ground_is_unreachable():
    assert fewest.solve(SOKOBAN, "#@$.#", "#-@$#").status == "unreachable"


def test_without_and_several_goals(cli, tmp_path):
    assert cli("solve", "sokoban", DETOUR, "--without", "push").code == 1
    assert cli("solve", "sokoban", DETOUR, "--without", "u,d", "--without", "walk").out.endswith("RR\n")
    assert "did you mean 'push'" in cli("solve", "sokoban", DETOUR, "--without", "psh").err
    assert fewest.explore(fewest.load("pancake:4"), without=["flip3", "flip4"]).states == 2
    assert (
        cli("solve", "lights-out:2x2", "1110", "--goal", "0000", "--goal", "1111", "--json").object["length"]
        == 1
    )
    (tmp_path / "own.py").write_text("def count(n):\n    yield n + 1\n")
    run = cli("solve", f"{tmp_path / 'own.py'}:count", "1", "--goal", "9", "--goal", "4", "--json")
    assert run.object["length"] == 3


def test_conditions_on_the_command_line(cli):
    run = cli(
        "solve",
        "sokoban",
        DETOUR,
        "--goal",
        '{ some = "$ @" , directions = [[0, 1]] }',
        "--avoid",
        '{ some = "*" }',
    )
    assert run.out.endswith("urrd\n")


def test_a_table_needs_a_start_to_place_the_marks():
    text = 'goal = { some = "A" }\n[board]\ngrid = [2, 2]\nground = { x = { a = "A" } }\n' + STEP
    with pytest.raises(fewest.FewestError, match="only a start can place"):
        fewest.table(fewest.loads(text))


def test_a_table_remembers_what_was_left_out(tmp_path):
    fewest.table(SOKOBAN, start=DETOUR, without="u").save(tmp_path / "table")
    table = fewest.Table.open(tmp_path / "table", SOKOBAN)
    assert fewest.solve(SOKOBAN, DETOUR, table=table, without="u").stats.method == "table"
    with pytest.raises(fewest.FewestError, match="other rules"):
        fewest.solve(SOKOBAN, DETOUR, table=table)
    with pytest.raises(fewest.FewestError, match="other ground"):
        table.distance(DETOUR.replace(".-", "-."))


@pytest.mark.parametrize("method", ["auto", "bidirectional", "heuristic"])
def test_any_solution_is_as_short(cli, method):
    run = cli("solve", EXAMPLES / "eight.toml", "--any", "--method", method, "--json")
    assert run.object["length"] == 31 and fewest.check(
        fewest.load(EXAMPLES / "eight.toml"), None, run.object["moves"]
    )


def test_python_messages_name_keywords():
    with pytest.raises(fewest.FewestError, match=r'but max_moves= counts moves; add metric="moves"'):
        fewest.solve(SOKOBAN, DETOUR, metric="pushes", max_moves=3)


def test_show_points_out_a_variable_that_matches_the_floor(cli, tmp_path):
    slip = (EXAMPLES / "atomix.toml").read_text().replace("... !. -> . ... $a !.", "... $b -> . ... $a $b")
    (tmp_path / "slip.toml").write_text(slip)
    assert (
        "in slide, $b also matches the floor '.'; for pieces only, write $b!."
        in cli("show", tmp_path / "slip.toml").out
    )
    assert "floor" not in cli("show", EXAMPLES / "atomix.toml").out


HEAD = 'start = "a.b/..."\ngoal = "..b/a.."\n[board]\ngrid = "auto"\n'
STEP = '[moves]\nstep = "a . -> . a"\n'


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ('"a|b . -> . a|b"', "write $v=a|b on the left"),
        ('"a . -> . a|b"', "must face the same set"),
        ('"a . ... !. -> . a !."', "on both sides"),
        ('"a . ... !. -> . ... a"', "if the right repeats it"),
        ('"a . ... b ... -> . ... a b ..."', "only one run"),
        ('"... a -> a ..."', "the symbol or set before it"),
        ('"$v ... . -> . $v ..."', "a variable cannot run"),
        ('"a . ... / . . . -> . ... a / . . ."', "rows and runs do not mix"),
        ('"a . / . -> . a / ."', "row 2 has 1"),
        ('"a . / . . -> . a . ."', "differ in rows"),
        ('"$v!. . -> . $v!."', "write $v, not $v!."),
        ('"$v!=. . -> . $v"', "write $v!."),
        ('"$v=a|# . -> . $v"', "no variable matches a wall"),
        ('"a !ab -> b !ab"', "put | between the symbols: a|b"),
        ('"a !a|!b -> b !a|!b"', "one ! at the front"),
        ('"a | b -> a | b"', "with no spaces"),
        ('"a .|b... -> a .|b..."', "put a space before"),
        ('"a!. -> b!."', "put spaces between terms"),
        ('{ rule = "a . -> . a", letters = "ud" }', 'like "udlr"'),
        ('{ rule = "a . -> . a", letters = "udlr", directions = "all" }', "up, down, left and right"),
        ('{ rule = "a . -> . a", when = "a" }', "a condition is a table"),
        ('{ rule = "a . -> . a", when = { nnoe = "a" } }', "did you mean 'none'"),
        ('{ rule = "a . -> . a", when = { some = "a -> b" } }', "no arrow"),
        ('{ rule = "a . -> . a", everywhere = "yes" }', "true or false"),
        ('{ rule = "a . -> . a", cost = { pushes = -1 } }', "0 or more"),
        ('{ rule = "a . / . . -> . a / . .", directions = "diagonal" }', "must be orthogonal"),
    ],
)
def test_a_mistake_in_a_move(move, cause):
    with pytest.raises(fewest.FewestError, match="line 6: move step: .*" + re.escape(cause)):
        fewest.loads(f"{HEAD}[moves]\nstep = {move}")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (HEAD + 'ground = { "." = { a = "A" } }\n' + STEP, 5, "give the floor another"),
        (HEAD + 'ground = { x = { a = "b", b = "B" } }\n' + STEP, 5, "'b' has two meanings"),
        (HEAD + 'ground = { x = "a" }\n' + STEP, 5, "how each piece is spelled"),
        (HEAD + 'walls = "thin"\n' + STEP, 5, '"between"'),
        (HEAD + 'walls = "between"\n' + STEP.replace("a . -> . a", "a / . -> . / a"), 7, "one row"),
        ('floor = "-"\n' + HEAD + STEP, 1, "belongs under [board]"),
        (
            HEAD + STEP + '[after]\nfall = { rule = "a . -> . a", cost = 2 }',
            8,
            "after fall: unknown key 'cost'",
        ),
        (HEAD + STEP + '[after]\nfall = "a . -> ."', 8, "differ in length"),
        (HEAD + STEP + '[look]\nz = "box"', 8, "unknown symbol 'z'"),
        (HEAD + STEP + '[look]\na = { colour = "rde" }', 8, "did you mean 'red'"),
        (HEAD.replace('"..b/a.."', '{ any = "a" }') + STEP, 2, "unknown key 'any'"),
        ('goal = { some = "a ... ..." }\n[board]\ngrid = "auto"\n' + STEP, 1, "only one run"),
        (
            'start = """\n+-+\n|a|\n"""\n[board]\ngrid = "auto"\nwalls = "between"\n' + STEP,
            1,
            "odd number of lines",
        ),
    ],
)
def test_a_mistake_elsewhere(text, line, cause):
    with pytest.raises(fewest.FewestError, match=f"line {line}: .*" + re.escape(cause)):
        fewest.loads(text)


def test_pictures_show_ground_thin_walls_and_looks():
    text = 'start = "+-+-+/|a|x|/+ + +/|. .|/+-+-+"\n[board]\ngrid = "auto"\nwalls = "between"\n'
    text += (
        'ground = { x = { a = "A" } }\n'
        + STEP
        + '[look]\na = { colour = "#123456", label = "<" }\nx = "#abc"'
    )
    picture = fewest.loads(text)._repr_svg_()
    assert all(part in picture for part in ('fill="#123456"', "&lt;", 'stroke="#aabbcc"', "thin wall"))
