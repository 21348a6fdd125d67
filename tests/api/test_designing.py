"""What designers ask for: a report on a pack, a graph of the positions, and samples with a level's pieces."""

import re
from collections import Counter
from dataclasses import replace
from html import unescape
from itertools import combinations

import networkx as nx
import pytest
from conftest import EXAMPLES
from oracles.random_games import as_toml, random_game

import fewest

DOORS = """
goal = { some = "X" }
board = { grid = "auto", ground = { E = { P = "X" } } }
[moves]
slide = "P . ... !. -> . ... P !."
take = "P k -> P ."
melt = { rule = "P D -> P .", when = { none = "k" } }
hop = "P D . -> . D P"
"""
PACK = """
; Key <i>
#######
#k P D#
#####E#

; Two ways
P.
.E

; Shut
P#E

; Typo
P.Q.E
"""
ROOM = "#####/#@$-#/#--.#/#---#/#####"


def rows_of(report):
    rows = re.findall(r"<tr>(.*?)</tr>", report.read_text().partition("<tbody>")[2], re.DOTALL)
    cells = (
        re.findall(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", re.sub(r"<svg.*?</svg>", "picture", row)) for row in rows
    )
    return [[unescape(" ".join(re.sub("<[^>]*>", " ", cell).split())) for cell in row] for row in cells]


@pytest.fixture
def doors(tmp_path):
    (tmp_path / "doors.toml").write_text(DOORS)
    (tmp_path / "doors.xsb").write_text(PACK)
    return tmp_path / "doors.toml", tmp_path / "doors.xsb"


@pytest.mark.parametrize("more", [[], ["--all"], ["--count", "--json"]], ids=str)
def test_a_report_has_a_row_for_each_level(cli, doors, tmp_path, more):
    command = ["solve", doors[0], "--levels", doors[1], *more]
    assert cli(*command, "--html", tmp_path / "report.html") == cli(*command)
    assert rows_of(tmp_path / "report.html") == [
        ["Key <i>", "picture", "6 moves", "1", "slide, take, melt", "hop", "Replay"],
        ["Two ways", "picture", "2 moves", "2", "slide", "take, melt, hop", "Replay"],
        ["Shut", "picture", "No solution no moves can bring P to site r1c3"],
        [
            "Typo",
            "",
            "Invalid line 15: unknown symbol 'Q' in row 1, column 3; the symbols are: . D E P X k #",
        ],
    ]
    assert not re.search(r"\b(src|href)=", (tmp_path / "report.html").read_text())
    fewest.solve_many(fewest.load(doors[0]), levels=doors[1], html=tmp_path / "again.html")
    assert (tmp_path / "again.html").read_text() == (tmp_path / "report.html").read_text()


def test_a_rule_that_the_solution_uses_may_still_be_spare(doors, tmp_path):
    doors[1].write_text("PDE")
    (result,) = fewest.solve_many(fewest.load(doors[0]), levels=doors[1], html=tmp_path / "report.html")
    assert result.moves == ["hop@r1c1-r1c3"]
    assert rows_of(tmp_path / "report.html")[0][4:6] == ["no one rule", "slide, take, melt, hop"]


def test_a_report_says_what_the_budget_left_open(cli, tmp_path):
    hard = "\n".join(
        ["#" * 16, *["#" + " $ $ $ $ $ $  "[::step] + "#" for step in (1, -1)], "#@............ #"]
    )
    hard = "\n#              #\n".join(hard.split("\n")) + "\n" + "#" * 16
    (pack := tmp_path / "pack.xsb").write_text(f"; Easy\n#@$.#\n\n; Hard\n{hard}\n")
    command = ["solve", "sokoban", "--levels", pack, "--html", tmp_path / "report.html"]
    assert cli(*command, "--timeout-each", 0.5).code == 3
    easy, hard = rows_of(tmp_path / "report.html")
    assert easy[2:6] == ["1 move", "1", "push", "walk"]
    assert hard[1] == "picture" and hard[2].startswith(
        "Out of budget time ran out; the lower bound proved is"
    )
    assert "some of the report's figures" in cli(*command, "--timeout", 1).err
    assert rows_of(tmp_path / "report.html")[0][2:5] == [
        "1 move",
        "out of budget",
        "out of budget: walk, push",
    ]


def test_a_report_is_refused_before_the_search(cli, doors):
    assert "overwrite" in cli("solve", doors[0], "--levels", doors[1], "--html", doors[1]).err
    assert doors[1].read_text() == PACK
    with pytest.raises(fewest.FewestError, match="html= reports on a pack"):
        fewest.solve_many(fewest.load("pancake:3"), ["2 1 3"], html="report.html")


def graph_of(puzzle, folder, *start, **options):
    fewest.explore(puzzle, *start, graph=folder / "graph.graphml", **options)
    graph = nx.read_graphml(folder / "graph.graphml", force_multigraph=True)
    return nx.relabel_nodes(graph, dict(graph.nodes(data="label")))


@pytest.mark.parametrize("seed", range(20))
def test_a_graph_has_every_position_and_move(seed, tmp_path):
    game = random_game(seed)
    puzzle = fewest.loads(as_toml(game))
    text = {
        position: str(position)
        for position, _ in fewest.table(puzzle, start=fewest.check(puzzle).path[0]).items()
    }
    graph = graph_of(puzzle, tmp_path)
    moves = [
        (text[here], text[there], name) for here, steps in game.graph.items() for name, _, there in steps
    ]
    assert Counter(graph.edges(data="move")) == Counter(moves)
    for distance, layer in enumerate(game.layers):
        for position in layer:
            node, left = graph.nodes[text[position]], game.distances.get(position)
            assert (node["distance"], node.get("to_goal")) == (distance, left)
            assert (node["goal"], node["dead_end"]) == (left == 0, left is None)

    limit = len(game.layers) // 2
    cut_off = graph_of(puzzle, tmp_path, max_moves=limit)
    assert len(cut_off) == sum(map(len, game.layers[: limit + 1]))
    assert all(facts.items() <= graph.nodes[node].items() for node, facts in cut_off.nodes(data=True))


def test_a_dot_file_marks_the_start_goals_and_dead_ends(cli, tmp_path):
    assert cli("explore", "sokoban", "######/#@$.-#/######", "--graph", tmp_path / "a.DOT").code == 0
    labels = re.findall(
        r'^  n\d+ \[label=".*\\n(.*?)", position', (tmp_path / "a.DOT").read_text(), re.MULTILINE
    )
    assert (
        labels[:2] == ["start, 1 to go", "1 from the start, goal"] and "2 from the start, dead end" in labels
    )


def test_names_in_a_graph_stay_text(tmp_path):
    hostile = ['a"b\\', "</data>&amp;"]
    puzzle = fewest.from_function(lambda state: [fewest.Step(each, each) for each in hostile], key=str.lower)
    assert set(graph_of(puzzle, tmp_path, 'A"B\\').edges(data="move")) >= {('A"B\\', hostile[1], hostile[1])}
    fewest.explore(puzzle, hostile[0], graph=tmp_path / "a.dot")
    assert 'n1 -> n0 [label="a\\"b\\\\"' in (tmp_path / "a.dot").read_text()


@pytest.mark.parametrize(
    ("puzzle", "name", "cause"),
    [("pancake:12", "a.dot", "up to 100,000 positions"), ("pancake:3", "a.png", ".dot .gv .graphml")],
)
def test_a_graph_is_refused_and_nothing_is_written(cli, tmp_path, puzzle, name, cause):
    run = cli("explore", puzzle, "--graph", tmp_path / name)
    assert (run.code, run.out, list(tmp_path.iterdir())) == (2, "", []) and cause in run.err


def distance_in(game, position):
    from_there = replace(game, start=position)
    return from_there.distances.get(position) if from_there.explore(3000) else "unknown"


def pieces_of(game, position):
    return Counter(map(game.piece, position)), [(cell == "#", game.mark(cell)) for cell in position]


@pytest.mark.parametrize("seed", range(19))
def test_a_sample_with_the_same_pieces_is_at_its_distance(seed):
    game = random_game(seed)
    puzzle = fewest.loads(as_toml(game))
    for distance in 1, "unreachable":
        drawn = fewest.sample(puzzle, distance=distance, count=3, seed=seed, same_pieces=True)
        assert len(set(drawn)) == len(drawn)
        for position in drawn:
            assert pieces_of(game, position) == pieces_of(game, game.start)
            assert distance_in(game, tuple(position)) in ("unknown", None if distance != 1 else 1)


def rooms():
    """Every way to put the player and the box into ROOM, by distance."""
    puzzle, cells, by_distance = fewest.load("sokoban"), ROOM.replace("@", "-").replace("$", "-"), {}
    for pair in combinations([index for index, cell in enumerate(cells) if cell in "-."], 2):
        for player, box in pair, pair[::-1]:
            level = [*cells]
            level[player], level[box] = "@+"[cells[player] == "."], "$*"[cells[box] == "."]
            found = fewest.solve(puzzle, "".join(level))
            by_distance.setdefault(found.length, set()).add(tuple("".join(level).replace("/", "")))
    return by_distance


@pytest.mark.parametrize("way", ["backward", "listed", "tried"])
def test_each_way_to_sample_finds_every_level(way, monkeypatch, thresholds):
    if way != "backward":
        monkeypatch.setattr("fewest._planner.sampling.tabulate_back", lambda *_: None)
    if way != "listed":
        thresholds(MOST_REARRANGED=0, SHUFFLES_PER_TRY=2, MOST_MOVES_IN_VAIN=10_000_000)
    expected, puzzle = rooms(), fewest.load("sokoban")
    distances = {0: 0, 3: 3, "unreachable": None} | (
        {} if way == "tried" else {"max": max(expected.keys() - {None})}
    )
    for asked, distance in distances.items():
        drawn = fewest.sample(puzzle, ROOM, distance=asked, count=100, seed=1, same_pieces=True)
        assert set(drawn) == expected[distance]
    assert len(fewest.sample(puzzle, ROOM, distance=3, count=100)) < len(expected[3])


def test_pieces_that_vanish_are_all_there_and_at_rest(cli):
    vexed = ["sample", EXAMPLES / "vexed.toml", "a..a/#..#", "--distance", 2, "--count", 50]
    assert set(cli(*vexed, "--same-pieces").out.splitlines()) == {"a . . a / # . . #"}
    pegs = cli("sample", "peg:triangle", "ooo............", "--distance", 2, "--count", 9, "--same-pieces")
    assert [line.count("o") for line in pegs.out.splitlines()] == [3] * 9
    assert cli("sample", "peg:triangle", "ooo............", "--distance", 3, "--same-pieces").code == 1


def test_twisted_pieces_and_blocks_keep_their_kind():
    assert (
        len(fewest.sample(fewest.load("burnt-pancake:3"), "-2 1 3", distance=1, count=9, same_pieces=True))
        == 3
    )
    traffic = fewest.load("rush-hour"), "AA.B/...B/..../...."
    assert fewest.sample(*traffic, distance=2, seed=1, same_pieces=True) == fewest.sample(
        *traffic, distance=2, seed=1
    )


def test_a_sample_that_cannot_be_drawn_says_why(cli):
    assert "not max" in cli("sample", EXAMPLES / "ricochet.toml", "--distance", "max", "--same-pieces").err
    assert "rule puzzle" in cli("sample", f"{EXAMPLES}/jugs.py:puzzle", "--distance", 1, "--same-pieces").err


@pytest.mark.parametrize("goal", ["#####/#???#/#??*#/#???#/#####", "#####/#---#/#--*#/#---#/#####"])
def test_a_goal_may_leave_the_movers_place_open(cli, goal):
    run = cli("sample", "sokoban", "--goal", goal, "--distance", 3, "--count", 100)
    assert {tuple(line.replace("/", "").split()) for line in run.out.splitlines()} == rooms()[3]


def test_a_game_with_no_start_takes_its_pieces_from_the_goal():
    puzzle = fewest.loads(
        'goal = "a b / # #"\n[board]\ngrid = [2, 2]\n[moves]\nswap = "a b -> b a"\n[after]\nfade = "c -> ."\n'
    )
    assert list(map(str, fewest.sample(puzzle, distance=1, count=5, same_pieces=True))) == ["b a / # #"]
