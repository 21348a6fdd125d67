"""Pictures of real puzzles look like the puzzle."""

import pickle
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from conftest import EXAMPLES, RELEASED_PUZZLES
from oracles.random_games import as_toml, random_game

import fewest
from fewest._frontends.catalogue.entries import CATALOGUE
from fewest._view.colours import RED
from fewest._view.figures import figure_of
from fewest._view.key import goal_words, legend_entries
from fewest._view.scene import scene_of
from fewest._view.terminal import print_story

LEVEL = "######/#@$-.#/######"
KLOTSKI = "ABBC/ABBC/DooF/DGxF/I..J"
STARTS = {
    "alices-cube": "0100000010111111",
    "tiles:2x3": "1 2 3 0 4 5",
    "pancake:4": "3 1 4 2",
    "burnt-pancake:3": "-1 3 2",
    "lrx:4": "2 1 3 4",
    "topspin:6": "4 3 2 1 5 6",
    "hanoi:3": None,
    "lights-out:2x2": "11 10",
    "peg:triangle": None,
    "cube:2": "FUFULLUBUBRRBBDDRRFDFDLL",
    "rush-hour": "BBoCoo/oooCoD/oAACoD/oEoooo/oEFFoG/xooooG",
    "klotski": KLOTSKI,
    "sokoban": LEVEL,
}


def solved(puzzle, start=None, goal=None):
    is_file = puzzle.partition(":")[0] not in CATALOGUE
    puzzle = (
        fewest.loads(puzzle) if "\n" in puzzle else fewest.load(f"{EXAMPLES}/{puzzle}" if is_file else puzzle)
    )
    return fewest.solve(puzzle, start, goal)


def scene(*question):
    return scene_of(solved(*question)._story())


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).findall(".//{*}text")]


def legend(scene):
    return [entry.words for entry in legend_entries(scene)]


@pytest.mark.parametrize("name", STARTS)
def test_only_the_last_frame_says_that_the_goal_was_reached(name, screen):
    result = solved(name, STARTS[name])
    assert sum("goal reached" in text for text in texts(result._repr_svg_())) == 1
    print_story(result._story())
    assert "".join(screen()).count("goal reached") == 1
    assert "goal reached" in pickle.loads(pickle.dumps(result))._repr_svg_()
    assert "goal reached" not in fewest.check(fewest.load(name), STARTS[name], result.moves[:-1])._repr_svg_()


@pytest.mark.parametrize("puzzle", ["sokoban", RELEASED_PUZZLES / "sokoban.toml"], ids=["ground", "bare"])
def test_sokoban_has_a_floor_that_stays_and_targets(puzzle):
    shown = scene_of(fewest.solve(fewest.load(puzzle), LEVEL)._story())
    assert [shown.looks[symbol].shape for symbol in "-.$*@#"] == [
        "floor",
        "target",
        "box",
        "box",
        "player",
        "wall",
    ]
    figure = figure_of(shown)
    assert [sprite.piece for sprite in figure.pieces(0)] == ["@", "$"]
    assert [(old.piece, new.at - old.at) for old, new in figure.slides(2)] == [("$", 48), ("@", 48)]
    assert legend(shown) == [
        "box ($)",
        "player (@)",
        "box on target (*)",
        "target (.)",
        "wall (#)",
        "floor (-)",
    ]


def test_a_look_gives_roles_colours_and_labels():
    shown = scene(
        """start = "a~Db"
        goal = "??a?"
        board = { grid = "auto" }
        moves = { go = "a ~|D -> ~ a" }
        [look]
        "~" = { role = "floor", colour = "cyan" }
        D = "wall"
        a = { role = "knight", colour = "#123", label = "K" }"""
    )
    assert [look[:3] for look in map(shown.looks.get, "a~D")] == [
        ("tile", "K", "#112233"),
        ("floor", "", "#63cfe0"),
        ("wall", "", "#565c68"),
    ]
    assert [old.piece for index in (1, 2) for old, _ in figure_of(shown).slides(index)] == ["a", "a"]
    assert {"knight (a)", "floor (~)", "wall (D)"} <= set(legend(shown))


def test_a_symbol_keeps_its_colour_from_level_to_level():
    both, one = scene("vexed.toml", "a.a/c.c"), scene("vexed.toml", "c.c")
    assert both.looks["c"] == one.looks["c"] != both.looks["a"]
    many, few = scene("rush-hour", STARTS["rush-hour"]), scene("rush-hour", "AA.F/...F/..../....")
    assert many.looks["F"] == few.looks["F"]


@pytest.mark.parametrize(
    ("puzzle", "words"),
    [
        ("ice.toml", "every E covered"),
        ("keys.toml", "no E left"),
        ("ricochet.toml", "R on T"),
        ("vexed.toml", "no a, b or c left"),
        ("atomix.toml", "L O R somewhere"),
        ("peg:triangle", "exactly 1 \N{MULTIPLICATION SIGN} o"),
    ],
)
def test_a_condition_is_put_into_words(puzzle, words):
    assert goal_words(scene(puzzle)) == words


def test_the_goal_is_marked_on_the_board():
    assert scene("keys.toml").wanted == {10: "E"}
    assert scene("rush-hour", STARTS["rush-hour"]).wanted == {16: "A", 17: "A"}
    assert scene("solitaire:3x3", "o........", "........o").wanted == {8: "o"}
    assert "thin wall" in legend(scene("ricochet.toml"))
    assert "Goal:" in texts(fewest.load(EXAMPLES / "eight.toml")._repr_svg_())


def test_the_goal_block_is_the_red_one_and_o_and_x_are_blocks():
    shown = scene("klotski", KLOTSKI.replace("C", "R"))
    assert [letter for letter, look in shown.looks.items() if look.fill == RED] == ["B"]
    assert shown.wanted == dict.fromkeys([13, 14, 17, 18], "B")
    assert {"o", "x"} <= {sprite.piece for sprite in figure_of(shown).pieces(0)}
    assert "<title>exit</title>" in figure_of(shown).backdrop
    traffic = scene("rush-hour", STARTS["rush-hour"])
    assert [traffic.looks[symbol].shape for symbol in "ox"] == ["floor", "wall"]


def test_of_like_blocks_the_one_that_gets_there_is_the_goal():
    assert set(scene("klotski", "A.B./####", "???Z/????").wanted.values()) == {"B"}


def test_a_route_bends_with_its_move():
    shown = scene("klotski", "C./#.", "../#C")
    ((start, corner, end),) = figure_of(shown).routes(shown.stills[-1])
    assert (corner - start, end - corner) == (48, 48j)


def test_hanoi_has_discs_on_pegs(screen):
    result = solved("hanoi:2")
    figure = figure_of(scene_of(result._story()))
    large, small = figure.pieces(0)
    assert large.at.real == small.at.real < figure.pieces(3)[0].at.real and small.at.imag < large.at.imag
    print_story(result._story())
    assert screen()[:4] == ["start", " (1)    |     |", "( 2 )   |     |", "==1== ==2== ==3=="]


def test_pancakes_are_a_stack_with_the_flipped_part_marked(screen):
    result = solved("pancake:3", "2 1 3")
    figure = figure_of(scene_of(result._story()))
    assert len({sprite.at.real for sprite in figure.pieces(0)}) == 1
    assert (len(figure.marks(0)), len(figure.marks(1))) == (0, 1)
    print_story(result._story())
    assert screen()[1:4] == ["1  ( 2 )       1|  (1)", "2   (1)        2| ( 2 )", "3 (  3  )      3 (  3  )"]


@pytest.mark.parametrize("name", ["cube:2", "cube:3"])
def test_a_cube_keeps_the_users_colours(name):
    usual = str(fewest.check(fewest.load(name), scramble="R U").path[0])
    typed = usual.translate(str.maketrans("URFDLB", "YOGWRB"))
    shown = scene(name, typed)
    assert "".join(shown.cells(0)) == typed and shown.goals[0].position == shown.cells(-1)
    assert shown.looks["Y"].fill == scene(name, usual).looks["D"].fill


def test_what_moves_name_is_labelled(tmp_path):
    assert {"r3", "c3"} <= set(texts(solved("eight.toml")._repr_svg_()))
    assert "r1" not in texts(solved("sokoban", LEVEL)._repr_svg_())
    assert "16" in texts(solved("alices-cube", STARTS["alices-cube"])._repr_svg_())
    (tmp_path / "edges").write_text("left right\n")
    assert {"left", "right"} <= set(texts(solved(f"token-swap:{tmp_path / 'edges'}", "b a")._repr_svg_()))


def test_a_jump_slides_the_peg_that_jumped():
    figure = figure_of(scene("peg:english", "##...##/##...##/......./.oo..../......./##...##/##...##"))
    assert [new.at - old.at for old, new in figure.slides(1)] == [96]


def test_consequences_get_frames_of_their_own():
    shown = scene("vexed.toml", ".a.../##.##/##.##/##a##")
    assert list(map(shown.caption, shown.stills)) == [
        "start",
        "1. shift@r1c2-r1c3",
        "then fall",
        "then match",
    ]
    assert [frame.position.index("a") for frame in shown.frames[:-1]] == [1, 2, 7, 12]


@pytest.mark.parametrize("seed", range(30))
def test_any_game_is_drawn_and_its_stages_end_where_its_moves_do(seed, screen):
    game = random_game(seed)
    puzzle, moves, position = fewest.loads(as_toml(game)), [], game.start
    while len(moves) < 4 and game.graph[position]:
        name, _, position = game.graph[position][-1]
        moves.append(name)
    replayed = fewest.check(puzzle, None, moves)
    shown = scene_of(replayed._story())
    assert list({frame.step: frame.position for frame in shown.frames}.values()) == replayed.path
    assert all(a.position != b.position for a, b in pairwise(shown.frames))
    assert texts(replayed._repr_svg_()) and ElementTree.fromstring(puzzle._repr_svg_()) is not None
    print_story(replayed._story())
    assert screen()[0].startswith("start") or not moves


@pytest.mark.parametrize(
    "show",
    [lambda n: f"#{n}\n#", lambda n: [f"#{n}", "#"], lambda n: iter([("#", n), ["#"]])],
    ids=["text", "rows", "cells"],
)
def test_a_functions_show_is_drawn_as_a_grid(show, tmp_path):
    puzzle = fewest.from_function(lambda number: [number + 1], show=show, start=1, goal=3)
    result = fewest.solve(puzzle, html=tmp_path / "page.html")
    shown = scene_of(result._story())
    assert result.path == [1, 2, 3]
    assert (shown.board.columns, shown.cells(1), shown.goals[0].position[1]) == (2, ("#", "2", "#", ""), "3")
    assert "wall (#)" in texts(puzzle._repr_svg_()) and "wall (#)" in (tmp_path / "page.html").read_text()


def test_a_show_may_change_its_size_but_must_give_rows():
    growing = fewest.from_function(lambda number: [number + 1], show=lambda number: ["o" * number] * number)
    assert scene_of(fewest.solve(growing, 0, 2)._story()).cells(1) == ("o", "", "", "")
    with pytest.raises(fewest.FewestError, match="show must give rows of text"):
        fewest.solve(fewest.from_function(lambda number: [number + 1], show=abs), 0, 2)._repr_svg_()
