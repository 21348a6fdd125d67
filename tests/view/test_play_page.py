"""The page of `play`, driven in Chromium and Firefox, at the sizes of a desktop and a phone."""

import json
from contextlib import ExitStack

import pytest
from conftest import EXAMPLES
from support.playing import served

PACK = "; Hall\n######\n#@$ .#\n#    #\n######\n\n; <b>Far</b>\n#######\n#@ $ .#\n#######\n"
SCREENS = {"desktop": {"width": 1100, "height": 760}, "phone": {"width": 360, "height": 640}}


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "rules.toml").write_text((EXAMPLES / "sokoban.toml").read_text())
    return tmp_path / "rules.toml"


@pytest.fixture
def opened(browser):
    with ExitStack() as stack:

        def open_page(*source, screen="desktop"):
            browser.open(stack.enter_context(served(*source)).address, **SCREENS[screen])
            browser.wait_until('found.status === "alive"')
            return browser

        yield open_page
        assert browser.complaints() == []
        browser.open("about:blank")


@pytest.fixture(params=SCREENS)
def page(request, opened, rules, tmp_path):
    (tmp_path / "pack.xsb").write_text(PACK)
    return opened(rules, None, tmp_path / "pack.xsb", screen=request.param)


def shows(page, selector, text):
    page.wait_until(f"document.querySelector({json.dumps(selector)}).textContent === {json.dumps(text)}")


def tap(page, site):
    """Whatever lies on top there."""
    x, y = page.evaluate(
        f"(({{x, y}}) => [x, y])(new DOMPoint(...board.cells[{site}])"
        ".matrixTransform(stage.firstChild.getScreenCTM()))"
    )
    page.click_at(round(x), round(y))


def test_a_level_is_played_to_its_end_by_keys_and_by_taps(page):
    assert page.read("html", "scrollWidth") <= page.read("html", "clientWidth")
    assert page.box("#tools")["bottom"] <= page.evaluate("innerHeight")
    for key, verdict in [("ArrowDown", "3 moves left"), ("z", "2 moves left"), ("d", "1 move left")]:
        page.press(key)
        shows(page, "#verdict", verdict)
    tap(page, 8)
    tap(page, 9)
    shows(page, "#verdict", "Solved in 2 moves, which is par")
    page.press("n")
    shows(page, "#verdict", "3 moves left")
    assert page.read("[aria-current] span") == "<b>Far</b>"


def test_a_dead_end_names_its_move_and_a_hint_leads_on(page):
    for key in ("ArrowDown", "ArrowRight", "ArrowRight", "ArrowUp", "ArrowLeft", "ArrowDown"):
        page.press(key)
    shows(page, "#made", "6: d r r u L d")
    shows(page, "#verdict", "Dead end: move 5, L, killed it")
    page.click("#rescue")
    shows(page, "#verdict", "6 moves left")
    page.click("#hint")
    assert page.read("#options .hinted") == "d"
    page.click("#spots .hint")
    shows(page, "#verdict", "5 moves left")


def test_a_painted_cell_changes_the_par(page):
    page.click("#paint")
    page.wait_until("board.isPainting")
    page.read("[data-symbol='.']", "scrollIntoView({ block: 'nearest' })")
    page.click("[data-symbol='.']")
    tap(page, 9)
    shows(page, "#par", "1 move")
    shows(page, "#solutions", "1")
    shows(page, "#needless", "walk")
    page.read("#copy", "click()")
    page.wait_until("!copied.hidden")
    assert page.read("#copied", "value") == "######\n#@$..#\n#----#\n######\n"


def test_a_broken_file_is_shown_and_the_last_good_rules_stay(page, rules):
    text = rules.read_text()
    rules.write_text(text.replace("-> - @ $", "-> - @"))
    page.wait_until("!mistake.hidden")
    assert "rules.toml" in page.read("#mistake") and "line 12" in page.read("#mistake")
    page.press("ArrowRight")
    shows(page, "#verdict", "1 move left")
    rules.write_text(text.replace('letters = "udlr",', "directions = [[1, 0]],"))
    shows(page, "#changes", "The last save changed 1 par")
    assert page.read("#mistake", "hidden") and page.read(".changed span:last-child") == "par none, was 3"


def test_a_game_is_played_out(opened):
    page = opened(EXAMPLES / "acorns.txt")
    page.press("ArrowRight")
    shows(page, "#verdict", "2 moves left")
    page.click("#finish")
    shows(page, "#verdict", "Solved in 3 moves, which is par")


def test_a_car_is_tapped_and_then_where_it_goes(opened):
    page = opened("rush-hour", "....../....../AA.B../...B../....../......")
    tap(page, 15)
    tap(page, 27)
    shows(page, "#made", "1: B+1")
    tap(page, 12)
    tap(page, 17)
    shows(page, "#verdict", "Solved in 2 moves, which is par")
