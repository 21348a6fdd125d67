import json
import os
import pty
import random
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from conftest import EXAMPLES

import fewest
from fewest._runtime.host import container_room

FEWEST = [sys.executable, "-m", "fewest"]
HARD = ["solve", "cube:3", "--scramble", "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2"]


@pytest.mark.parametrize(
    ("arguments", "code", "status"),
    [
        (["tiles:2x2", "1203"], 0, "solved"),
        (["tiles:2x2", "2130", "--max-moves", 1], 1, "unreachable"),
        (["tiles:2x2", "0321", "--max-moves", 1], 1, "beyond_limit"),
        (["tiles:2x2", "1203", "--avoid", "12?3"], 1, "unreachable"),
        (["burnt-pancake:2", "-1 2"], 0, "solved"),
        (["burnt-pancake:2", "-2,-1", "--goal", "-1 2"], 0, "solved"),
    ],
)
def test_outcomes(cli, arguments, code, status):
    run = cli("solve", *arguments, "--json")
    assert (run.code, run.object["status"]) == (code, status)


def test_all_solutions(cli):
    run = cli("solve", EXAMPLES / "magic-board.toml", "--all", "--count", "--json")
    assert len({tuple(each["path"]) for each in run.objects}) == run.objects[0]["solutions"] == 4


@pytest.mark.parametrize(
    ("solution", "code", "words"),
    [("1-2 1-3 2-3", 0, "solved"), ("1-2 1-2", 1, "illegal: move 2, '1-2'"), ("1-2", 1, "unfinished")],
)
def test_check(cli, solution, code, words):
    run = cli("check", "hanoi:2", "--solution", solution)
    assert run.code == code and run.out.startswith(words)


@pytest.mark.parametrize("limit", [None, 5])
@pytest.mark.parametrize("name", ["solitaire:4x4", "tiles:2x3", "burnt-pancake:4", "hanoi:4"])
def test_a_batch_of_pairs_equals_single_questions(cli, name, limit, plain):
    puzzle, rng = fewest.load(name), random.Random(1)
    goal = "ooo" + "." * 13 if name.startswith("solitaire") else None
    positions = [position for position, _ in fewest.table(puzzle, goal).items()]
    pairs = [rng.sample(positions, 2) for _ in range(60)]
    limits = ["--max-moves", limit] if limit else []
    run = cli(
        "solve",
        name,
        "--batch",
        "-",
        "--json",
        "--stats",
        *limits,
        stdin="".join(f"{a} -> {b}\n" for a, b in pairs),
    )
    expected = [fewest.solve(puzzle, a, b, max_moves=limit) for a, b in pairs]
    assert {each["stats"]["method"] for each in run.objects} == {"pairs"}
    assert {result.stats.using for result in expected} == {("plain",)}
    assert [(each["status"], each.get("moves", [])) for each in run.objects] == [
        (r.status, r.moves) for r in expected
    ]


def test_every_catalogue_entry_shows(cli):
    assert len(cli("list", "--json").objects) == 15
    for name in (
        "solitaire",
        "alices-cube",
        "hanoi:3",
        "topspin:8,k=3",
        "sokoban",
        "peg:triangle",
        "rush-hour",
        "klotski",
        "lights-out:3x3",
    ):
        assert cli("show", name).code == 0
    assert "symmetries: 48" in cli("show", "cube:3").out and "symmetries: 8" in cli("show", "peg:english").out
    assert "parity" in cli("show", "tiles:4x4").out


def test_pages_and_plots(cli, tmp_path):
    assert cli("solve", EXAMPLES / "eight.toml", "--html", tmp_path / "page.html").code == 0
    assert "Eight puzzle" in (tmp_path / "page.html").read_text()
    assert cli("explore", "hanoi:3", "--plot", tmp_path / "plot.png").code == 0
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_notebook_pictures():
    hanoi = fewest.load("hanoi:2")
    subjects = [fewest.load(name) for name in ("solitaire", "klotski", "cube:3", "peg:triangle")]
    subjects += [
        fewest.solve(hanoi),
        fewest.solve(hanoi, max_moves=1),
        fewest.explore(hanoi),
        fewest.table(hanoi),
    ]
    assert all(ElementTree.fromstring(each._repr_svg_()).tag.endswith("svg") for each in subjects)


@pytest.mark.parametrize(("environment", "has_colour"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_only_on_a_terminal_that_wants_it(environment, has_colour):
    reader, terminal = pty.openpty()
    settings = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm"}
    subprocess.run(
        [*FEWEST, "solve", "tiles:2x2", "1203"], stdout=terminal, env=settings | environment, check=True
    )
    assert (b"\x1b[" in os.read(reader, 65536)) == has_colour


def test_small_questions_load_neither_numba_nor_numpy():
    solve = f"assert fewest.solve(fewest.load({str(EXAMPLES / 'solitaire.toml')!r}))"
    code = f"import sys, fewest; {solve}; print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "fewest" in modules and not {"numba", "numpy"} & set(modules)


def test_time_runs_out_with_a_lower_bound(cli):
    run = cli(*HARD, "--timeout", 1, "--memory", "300M", "--json")
    assert run.code == 3 and 4 < run.object["lower_bound"] <= 20 and "time" in run.object["reason"]


def test_memory_runs_out_with_what_is_known(cli):
    run = cli(*HARD, "--method", "bidirectional", "--memory", "120M", "--json")
    assert run.code == 3 and 4 < run.object["lower_bound"] <= 20 and "memory" in run.object["reason"]
    run = cli("explore", "cube:3", "--memory", "120M", "--json")
    assert run.code == 3 and run.object["layers"][:3] == [1, 18, 243] and not run.object["complete"]


def test_ctrl_c_ends_cleanly(tmp_path):
    file = tmp_path / "endless.py"
    file.write_text(
        "import sys\ndef count(n):\n    if n == 50: print(file=sys.stderr, flush=True)\n    yield n + 1\n"
    )
    command = [*FEWEST, "solve", f"{file}:count", "0", "--goal", "-1", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.communicate()[0])
    assert process.returncode == 3 and answer["reason"] == "interrupted" and answer["lower_bound"] >= 50


def test_the_default_budget_sees_a_containers_limit(tmp_path):
    group = tmp_path / "sys/fs/cgroup/job"
    (group / "step").mkdir(parents=True)
    (tmp_path / "proc/self").mkdir(parents=True)
    (tmp_path / "proc/self/cgroup").write_text("0::/job/step\n")
    (group / "step/memory.max").write_text("max\n")
    (group / "memory.max").write_text("1000\n")
    (group / "memory.stat").write_text("anon 300\nfile 600\n")
    assert container_room(tmp_path) == [700]
