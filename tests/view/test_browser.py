"""The replay page and the report, driven in a real headless Chromium, and in Firefox where there is one."""

import pytest
from conftest import EXAMPLES, on

import fewest
from fewest._view.page import replay_page
from fewest._view.story import Story

MOVES = ["up", "right", "down"]
BOARDS = ["1203", "0213", "2013", "2310"]
HOSTILE = ["</script><script>document.title=1</script>", "<!--<script>", "<img/src=x>", "&amp;\"'", "$data"]
SMALL_SCREENS = [{"width": 320, "height": 568}, {"width": 568, "height": 320}, {"width": 844, "height": 390}]
only_in_chromium = pytest.mark.parametrize("browser", ["Chromium"], indirect=True)

# The labels on the board, in reading order.
READ_BOARD = """[...document.querySelectorAll("#pieces use")]
    .sort((a, b) => a.y.baseVal.value - b.y.baseVal.value || a.x.baseVal.value - b.x.baseVal.value)
    .map((use) => document.querySelector(use.href.baseVal))
    .map((shape) => (shape.querySelector("title") ?? shape).textContent)"""


@pytest.fixture
def solved(browser, tmp_path):
    """Opens the page that `solve` writes."""

    def open_page(puzzle, start=None):
        result = fewest.solve(fewest.load(puzzle), start, html=tmp_path / "solved.html")
        browser.open(tmp_path / "solved.html")
        return browser, result

    yield open_page
    assert browser.complaints() == []


@pytest.fixture
def replay(browser, tmp_path):
    """Opens a replay, by default of a small sliding puzzle, and expects no errors from it."""
    tiles = [on(board, grid=[2, 2]) for board in BOARDS]

    def open_page(moves=MOVES, path=tiles, title="Three tiles", **screen):
        file = tmp_path / "replay.html"
        file.write_text(replay_page(title, Story(moves, path), len(moves)), encoding="utf-8")
        browser.open(file, **screen)
        return browser

    yield open_page
    assert browser.complaints() == []


def assert_at(page, step):
    assert page.evaluate(READ_BOARD) == list(BOARDS[step].replace("0", ""))
    assert page.read("#slider", "valueAsNumber") == step
    assert page.read("[aria-current]") == ["start", *MOVES][step]
    said = f"Move {step} of 3: {MOVES[step - 1]}" if step else "Start"
    assert page.read("#status") == said + " \N{CHECK MARK} Goal reached" * (step == 3)


def test_keys_step_and_stop_at_the_ends(replay):
    page = replay()
    assert_at(page, 0)
    for key, step in [("ArrowLeft", 0), ("ArrowRight", 1), ("End", 3), ("ArrowRight", 3), ("ArrowLeft", 2)]:
        page.press(key)
        assert_at(page, step)
    page.press("Home")
    assert_at(page, 0)


def test_buttons_and_the_move_list(replay):
    page = replay()
    for target, step in [
        ("#forward", 1),
        ("#last", 3),
        ("#back", 2),
        ("#first", 0),
        ("#moves li:nth-child(3)", 2),
    ]:
        page.click(target)
        assert_at(page, step)
    page.press("ArrowDown")
    assert_at(page, 3)
    assert page.evaluate("document.activeElement.textContent") == "down"


def test_the_slider_seeks_and_an_arrow_on_it_moves_once(replay):
    page = replay(MOVES[:2], [on(board, grid=[2, 2]) for board in BOARDS[:3]])
    page.click("#slider")
    assert page.read("#status") == "Move 1 of 2: up"
    page.press("Home")
    page.press("ArrowRight")
    assert page.read("#status") == "Move 1 of 2: up"


def test_play_runs_to_the_end_and_space_pauses(replay):
    page = replay()
    page.click("#forward")
    page.click("#play")
    assert page.read("#play") == "Pause"
    page.wait_until('play.textContent === "Play"')
    assert_at(page, 3)
    page.press(" ")
    assert page.read("#play") == "Pause"
    assert page.read("#slider", "valueAsNumber") < 3
    page.press(" ")
    assert page.read("#play") == "Play"


def test_a_solution_of_no_moves(replay):
    page = replay([], [(4, 2)])
    for key in (" ", "ArrowRight", "End"):
        page.press(key)
    assert (page.read("#status"), page.read("#play")) == ("Start \N{CHECK MARK} Goal reached", "Play")
    assert page.evaluate(READ_BOARD) == ["4", "2"]


def test_thousands_of_moves(replay):
    page = replay(["up"] * 2000, [tuple(f"{number:04}") for number in range(2001)])
    page.press("End")
    page.press("ArrowLeft")
    assert page.evaluate(READ_BOARD) == list("1999")
    assert page.read("#moves", "scrollTop") > 0


def test_hostile_names_stay_text(replay):
    path = [on(HOSTILE, sites=len(HOSTILE))] * (len(HOSTILE) + 1)
    page = replay(HOSTILE, path, title=f"</title>{HOSTILE[0]}")
    assert page.read("title") == page.read("h1") == f"</title>{HOSTILE[0]}"
    assert page.evaluate(READ_BOARD) == HOSTILE
    assert (
        page.evaluate("[...document.querySelectorAll('#moves li')].map((li) => li.textContent)")[1:]
        == HOSTILE
    )
    assert page.evaluate("[document.scripts.length, document.images.length]") == [1, 0]


@pytest.mark.parametrize("screen", SMALL_SCREENS, ids=str)
@pytest.mark.parametrize("grid", [[2, 30], [30, 2]], ids=str)
def test_the_whole_move_and_the_controls_are_on_a_small_screen(replay, screen, grid):
    board = on("o." * 30, grid=grid)
    page = replay(["m" * 100], [board, board], title="T" * 200, **screen)
    page.press("End")
    assert page.read("html", "scrollWidth") <= page.read("html", "clientWidth")
    assert page.read("#status", "scrollHeight") <= page.read("#status", "clientHeight") + 1
    for part in ("#stage svg", "#status span", "#status strong", "#slider", "#speed", "#first", "#last"):
        box = page.box(part)
        assert 0 <= box["left"] < box["right"] <= screen["width"], part
        assert 0 <= box["top"] < box["bottom"] <= screen["height"], part


def test_space_presses_the_focused_button_and_else_plays(replay):
    page = replay()
    page.read("#forward", "focus()")
    for step in (1, 2):
        page.press(" ")
        assert_at(page, step)
    assert page.read("#play") == "Play"
    page.read("#back", "focus()")
    page.press(" ")
    assert_at(page, 1)
    page.evaluate("document.activeElement.blur()")
    page.press(" ")
    assert page.read("#play") == "Pause"


def test_space_plays_after_a_click(replay):
    page = replay()
    page.click("#forward")
    page.press(" ")
    assert page.read("#play") == "Pause"


def test_a_reload_keeps_the_step_and_the_speed(replay):
    page = replay()
    usual_pause = page.evaluate("player.pause")
    page.press("ArrowRight")
    page.press("ArrowRight")
    page.read("#speed", "focus()")
    page.press("ArrowDown")
    page.reload()
    assert_at(page, 2)
    assert (page.read("#speed", "value"), page.evaluate("player.pause")) == ("2", usual_pause / 2)


def watched(page, expression):
    """The values that it takes while the next move plays out."""
    return page.evaluate(f"""new Promise((done) => {{
        const seen = [];
        new MutationObserver(() => {{
            seen.push({expression});
            if (player.frame === player.endOf(player.step)) done(seen);
        }}).observe(document.querySelector("#status"), {{ childList: true }});
        forward.click();
    }})""")


def test_consequences_play_out_one_by_one(solved):
    page, result = solved(EXAMPLES / "vexed.toml", ".a.../##.##/##.##/##a##")
    pressed = "document.querySelector('#status [aria-pressed=true]').textContent"
    (move,) = result.moves
    stages = [[move, 2], ["fall", 2], ["fall", 2], ["match", 0]]
    assert watched(page, f"[{pressed}, {READ_BOARD}.length]") == stages
    assert page.read("#status") == f"Move 1 of 1: {move}, then fall, match \N{CHECK MARK} Goal reached"
    for number, stage in (1, stages[0]), (2, stages[2]):
        page.click(f"#status button:nth-of-type({number})")
        assert page.evaluate(f"[{pressed}, {READ_BOARD}.length]") == stage


def test_the_move_itself_is_still_marked_after_a_fall(solved):
    page, _ = solved(EXAMPLES / "vexed.toml", ".a.../##.##/##.##/##a##")
    marks = "[...document.querySelectorAll('#marks use')].map((use) => use.outerHTML)"
    own, *later = watched(page, marks)
    assert own and all(set(own) < set(each) for each in later)


def test_a_block_goes_round_its_corner(browser, tmp_path):
    page = tmp_path / "corner.html"
    assert fewest.solve(fewest.load("klotski"), "C./#.", "../#C", html=page).moves == ["C:RD"]
    browser.open(page)
    place = "['x', 'y'].map((axis) => +document.querySelector('#pieces use').getAttribute(axis))"
    x, y = browser.evaluate(place)
    assert watched(browser, place) == [[x + 48, y], [x + 48, y + 48]]


def test_only_pieces_slide(solved):
    page, _ = solved("sokoban", "######/#@$-.#/######")
    sliding = "document.getAnimations().map((each) => each.effect.target.parentNode.id)"
    assert watched(page, sliding) == [["pieces", "pieces"]]
    assert page.evaluate("document.querySelectorAll('#pieces use').length") == 2


def test_a_report_replays_each_level_and_a_reload_keeps_it_open(browser, tmp_path):
    (pack := tmp_path / "pack.xsb").write_text(
        f"; {HOSTILE[0]}\n######\n#@$ .#\n######\n\n; Far\n#######\n#@ $ .#\n#######"
    )
    fewest.solve_many(fewest.load("sokoban"), levels=pack, html=tmp_path / "report.html")
    browser.open(tmp_path / "report.html", **SMALL_SCREENS[0])
    assert browser.read("html", "scrollWidth") <= browser.read("html", "clientWidth")
    for number, title, moves in (1, HOSTILE[0], "RR"), (2, "Far", "rRR"):
        browser.read(f"[data-replay=level-{number}]", "scrollIntoView()")
        browser.click(f"[data-replay=level-{number}]")
        browser.press("ArrowRight")
        browser.reload()
        assert browser.read("#title") == title
        assert browser.read("#status") == f"Move 1 of {len(moves)}: {moves[0]}"
        assert browser.box("#last")["bottom"] <= SMALL_SCREENS[0]["height"]
        browser.press("Escape")
        browser.wait_until("player === null && !history.state")
    browser.click("[data-replay=level-2]")
    browser.evaluate("history.back()")
    browser.wait_until("player === null && !dialog.open")
    assert browser.complaints() == []


@only_in_chromium
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_colours_follow_the_scheme(replay, scheme):
    page = replay(scheme=scheme)
    paper, ink = (
        max(page.evaluate(rf"getComputedStyle(document.body).{part}.match(/\d+/g).map(Number)"))
        for part in ("backgroundColor", "color")
    )
    assert (ink - paper if scheme == "dark" else paper - ink) > 150


@only_in_chromium
def test_every_control_has_a_name(replay):
    nodes = replay().call("Accessibility.getFullAXTree")["nodes"]
    controls = [
        node
        for node in nodes
        if node.get("role", {}).get("value") in ("button", "slider", "image", "combobox")
    ]
    assert len(controls) >= 8 + len(BOARDS)
    assert all(node["name"]["value"] for node in controls)


# In pixels of the screen. A shape's own text is measured in a copy, since `defs` is not laid out.
SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("svg text")].map((text) => {
    const shape = text.closest("defs > g");
    const drawn = shape ? text.ownerSVGElement.appendChild(text.cloneNode(true)) : text;
    const scale = Math.hypot(drawn.getScreenCTM().a, drawn.getScreenCTM().b);
    return [parseFloat(getComputedStyle(text).fontSize) * scale, shape && drawn.remove()][0];
}), 99)"""
LEAST_PIXELS = 8
SETS = """Name PuzzleGeometryPuzzle
Set EDGES 30 2
Set CORNERS 20 3
Solved
End
Move U
EDGES
{}
{}
End
""".format(" ".join(map(str, [2, 1, *range(3, 31)])), "1 " + "0 " * 29)
STARTS = {"alices-cube.toml": "1111000000001111", "sokoban.toml": "######/#@$-.#/######"}


@only_in_chromium
def test_drawn_text_is_legible_on_a_phone(browser, tmp_path):
    """A page of one move each, since solving some of the examples takes seconds."""
    (tmp_path / "minx.tws").write_text(SETS)
    fewest.solve(fewest.load(tmp_path / "minx.tws"), scramble="U", html=tmp_path / "minx.html")
    fewest.solve(fewest.load("cube:3"), scramble="U", html=tmp_path / "cube.html")
    for file in EXAMPLES.glob("*.toml"):
        puzzle = fewest.load(file)
        start = fewest.check(puzzle, STARTS.get(file.name)).path[0]
        replayed = fewest.check(puzzle, start, [puzzle.neighbors(start)[0].name])
        story = Story(replayed.moves, replayed.path, replayed._question)
        (tmp_path / f"{file.stem}.html").write_text(replay_page(puzzle.name, story, 1), encoding="utf-8")
    smallest = {}
    for page in tmp_path.glob("*.html"):
        browser.open(page, width=390, height=844)
        smallest[page.stem] = browser.evaluate(SMALLEST_TEXT)
    assert len(smallest) > 15 and smallest["minx"] < 99
    assert {name: size for name, size in smallest.items() if size < LEAST_PIXELS} == {}
    browser.open(tmp_path / "minx.html")
    assert browser.read("h1") == "minx" and "CORNERS" in browser.read("#stage")
