"""`play` without a browser: its verdicts against the oracle, its guards, and its command."""

import json
import random
import signal
import subprocess
import sys
import threading
import urllib.request
from collections import Counter

import pytest
from conftest import EXAMPLES
from oracles.random_games import as_toml, random_game
from support.playing import WAITING, Player, served

import fewest

ROOM = "######/#@$-.#/#----#/######"


def cost_left(game, position):
    if not game.weights[position]:
        return 0
    _, cost, after = game.onward(position)[0]
    return cost + cost_left(game, after)


@pytest.mark.parametrize("has_costs", [False, True])
def test_every_verdict_of_a_random_walk_is_the_oracles(has_costs):
    seen = Counter()
    for seed in range(16):
        game, dice = random_game(seed, has_costs), random.Random(seed)
        with served(fewest.loads(as_toml(game))) as server:
            player, walk = Player(server), [game.start]
            while len(walk) < 9 and player.names:
                index = dice.randrange(len(player.names))
                player.post("/act", move=index)
                walk.append(server.desk.walk[-1].shown)
                assert walk[-1] in [after for _, _, after in game.graph[walk[-2]]]
                if dice.random() < 0.5:
                    seen[assert_judged(game, walk, player.settled(), server.desk)] += 1
    assert min(seen[status] for status in ("alive", "dead", "won")) > 0


def assert_judged(game, walk, found, desk):
    if walk[-1] not in game.weights:
        fatal = [position in game.weights for position in walk].index(False)
        assert (found["status"], found["fatal"]) == ("dead", fatal)
    elif game.weights[walk[-1]]:
        cost = cost_left(game, walk[-1])
        assert (found["status"], desk.outlook(len(walk) - 1).cost) == ("alive", cost)
        assert desk.options[found["hint"]].shown in [after for _, _, after in game.onward(walk[-1])]
    else:
        assert found["status"] == "won"
    return found["status"]


def test_playing_never_waits_for_a_search_and_drops_it():
    """Only the test lets a search past the third state."""
    may_go_on = threading.Event()

    def onward(n):
        if threading.current_thread().name == "fewest-solver":
            assert n < 3 or may_go_on.wait(60)
        return [n + 1, -1] if n >= 0 else []

    with served(fewest.from_function(onward, start=0, goal=-2)) as server:
        player = Player(server)
        assert player.until(lambda found: "at least" in found["verdict"])["status"] == "searching"
        run = server.desk._near.run
        assert player.post("/act", move=1)["board"]["made"] == ["-1"] and run.budget.is_cancelled
        may_go_on.set()
        assert player.until(lambda found: found["status"] == "dead")["fatal"] is None


def test_the_par_and_the_facts_follow_the_paint_and_the_file_stays(tmp_path):
    (pack := tmp_path / "pack.xsb").write_text(text := "; Hall\n######\n#@$ .#\n#    #\n######\nPar: 9\n")
    with served("sokoban", levels=pack) as server:
        player = Player(server)
        assert player.facts() == {"par": "2 moves (its file says 9)", "solutions": "1", "needless": "walk"}
        player.post("/act", paint=7, symbol="-")
        player.post("/act", paint=14, symbol="@")
        assert player.facts() == {"par": "4 moves", "solutions": "1", "needless": "none"}
        saved = player.post("/text", pack=True)["text"]
        assert saved == "######\n#-$-.#\n#-@--#\n######\nTitle: Hall\nPar: 4\n"
        player.post("/act", revert=True)
        assert player.facts()["par"].startswith("2 moves")
    assert pack.read_text() == text and list(tmp_path.iterdir()) == [pack]


def test_a_level_on_no_grid_reads_back(tmp_path):
    with served(EXAMPLES / "lock.toml") as server:
        player = Player(server)
        player.facts()
        (tmp_path / "pack.txt").write_text(player.post("/text", pack=True)["text"])
    assert fewest.check(fewest.load(EXAMPLES / "lock.toml"), levels=tmp_path / "pack.txt").faults == [None]


def test_a_save_marks_the_pars_that_it_changed_and_keeps_the_moves(tmp_path):
    (rules := tmp_path / "game.txt").write_text(text := (EXAMPLES / "acorns.txt").read_text())
    with served(rules) as server:
        player = Player(server)
        player.move("right")
        rules.write_text(text.replace("[ action Player |", "(").replace(" (a leap)", ")"))
        found = player.until(lambda found: found["levels"][2]["was"])
        assert [(level["par"], level["was"]) for level in found["levels"]] == [
            ("3", None),
            ("4", None),
            ("none", "23"),
        ]
        assert found["board"]["made"] == ["right"] and player.settled()["verdict"] == "2 moves left"


def test_a_bad_level_spoils_no_other(tmp_path):
    (pack := tmp_path / "pack.xsb").write_text("######\n#@$Q.#\n######\n\n######\n#@$ .#\n######\n")
    with served("sokoban", levels=pack) as server:
        player = Player(server)
        assert player.found["status"] == "invalid" and "'Q'" in player.found["verdict"]
        player.post("/act", level=1)
        assert player.settled()["verdict"] == "2 moves left"
        found = player.until(lambda found: WAITING not in json.dumps(found["levels"], ensure_ascii=False))
        assert [level["par"] for level in found["levels"]] == ["invalid", "2"]


def test_it_answers_only_its_own_page():
    with served("sokoban", ROOM) as server:
        player, port = Player(server), server.server_address[1]
        own, move = f"http://{player.host}", json.dumps({"move": 0, "boardVersion": 0})
        assert server.server_address[0] == "127.0.0.1"
        assert player.request("GET", "/", Host=f"localhost:{port}")[0] == 200
        for host in ("example.test", f"example.test:{port}", f"127.0.0.1.example.test:{port}"):
            assert player.request("GET", "/", Host=host)[0] == 403
            assert player.request("POST", "/act", move, Host=host, Origin=f"http://{host}")[0] == 403
        for headers in ({}, {"Origin": "null"}, {"Origin": "http://example.test"}, {"Origin": own + "0"}):
            assert player.request("POST", "/act", move, **headers)[0] == 403
        for path in ("/README.md", "/../README.md", "/play.js", "/act"):
            assert player.request("GET", path)[0] == 404
        for body in ("", "[]", "{}", '{"level": 7}', '{"paint": 99, "symbol": "#"}', " " * 5000):
            assert player.request("POST", "/act", body, Origin=own)[0] == 400
        assert server.desk.walk[1:] == []
        status, page = player.request("GET", "/")
        assert status == 200 and "default-src 'none'" in page and "://" not in page


def test_the_command_prints_its_address_first_and_ends_on_ctrl_c():
    command = [sys.executable, "-m", "fewest", "play", "cube:2", "--scramble", "R", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        address = process.stdout.readline().strip()
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as response:
            assert address.startswith("http://127.0.0.1:") and b"2x2x2 cube" in response.read()
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=60), process.returncode) == (("", ""), 0)


def test_what_cannot_be_played_is_refused(cli):
    with served("sokoban", ROOM) as server:
        for arguments, message in [
            (["sokoban"], "give one"),
            (["sokoban", "#@Q#"], "'Q'"),
            ([EXAMPLES / "acorns.txt", "--level", 4], "there is no level 4; the last is 3"),
            (["sokoban", ROOM, "--port", server.server_address[1]], "cannot listen on port"),
            (["sokoban", ROOM, "--port", 70_000], "cannot listen on port"),
        ]:
            run = cli("play", *arguments, "--no-browser")
            assert (run.code, run.out) == (2, "") and message in run.err
