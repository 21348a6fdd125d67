"""The budget binds from the first byte to the last, and output goes where it is sent."""

import json
import os
import signal
import stat
import subprocess
import sys
import threading
import tracemalloc
from itertools import cycle
from pathlib import Path

import pytest
from conftest import EXAMPLES, FAULTS

import fewest
from fewest._frontends.builder.builder import Builder
from fewest._frontends.puzzle import Variant
from fewest._model.rules import rules_within
from fewest._planner.context import task_of
from fewest._runtime.atomic import atomically
from fewest._runtime.host import container_cores, container_room

FEWEST = [sys.executable, "-m", "fewest"]
ENDLESS = "import sys\nheld = []\nprint(file=sys.stderr, flush=True)\nwhile True: {}\n"


def maze(side):
    """One corridor that winds down a square."""
    walls = ["#" * (side - 1) + ".", "." + "#" * (side - 1)]
    cells = "/".join("." * side if row % 2 == 0 else walls[row // 2 % 2] for row in range(side | 1))
    rules = f'[board]\ngrid = [{side | 1}, {side}]\n[moves]\nstep = "o . -> . o"\n'
    return fewest.loads(f'start = "o{cells[1:]}"\ngoal = "{cells[:-1]}o"\n{rules}')


@pytest.mark.parametrize("command", [["solve"], ["explore"], ["table", "out"], ["sample", "--distance", "1"]])
def test_time_runs_out_while_a_puzzle_is_read(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    Path("slow.py").write_text(ENDLESS.format("pass"))
    run = cli(command[0], "slow.py:puzzle", *command[1:], "--timeout", 0.1, "--json")
    assert (run.code, run.object["status"], run.object["reason"]) == (3, "out_of_budget", "time ran out")


def test_memory_runs_out_while_a_puzzle_is_read(tmp_path):
    (file := tmp_path / "greedy.py").write_text(ENDLESS.format("held.append([0] * (len(held) < 2e6) * 100)"))
    done = subprocess.run(
        [*FEWEST, "solve", f"{file}:p", "--memory", "150M", "--timeout", "60"], capture_output=True
    )
    assert done.returncode == 3 and b"memory ran out" in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["solve", "hanoi:1000"],
        ["explore", "burnt-pancake:1000", "--max-moves", 1],
        ["explore", "tiles:64x64", "--max-moves", 1],
        ["sample", "pancake:10", "--distance", 9, "--count", 2_000_000],
    ],
)
def test_large_puzzles_end_within_the_budget(cli, arguments):
    assert cli(*arguments, "--timeout", 0.2, "--memory", "250M").code in (2, 3)


def test_the_library_stops_in_the_middle_of_an_analysis(monkeypatch):
    def endless(rules, domains):
        return rules_within(cycle(rules[:1]), tuple(frozenset() for _ in domains))

    monkeypatch.setattr("fewest._analysis.narrowing.rules_within", endless)
    puzzle = fewest.load("pancake:4")
    assert fewest.solve(puzzle, "2134", timeout=0.05).reason == "time ran out"
    assert fewest.explore(puzzle, timeout=0.05).reason == "time ran out"
    assert [each.reason for each in fewest.solve_many(puzzle, ["2134"], timeout_each=0.05)] == [
        "time ran out"
    ]


def test_the_library_takes_no_signal():
    def moves(number):
        handlers.append((signal.getsignal(signal.SIGALRM), signal.getitimer(signal.ITIMER_REAL)))
        return [number + 1]

    handlers = []
    assert fewest.solve(fewest.from_function(moves), 0, 1, timeout=60)
    assert handlers == [(signal.SIG_DFL, (0, 0))]


def test_ctrl_c_is_heard_inside_one_long_call(tmp_path):
    (file := tmp_path / "stuck.py").write_text(
        "def stuck(n):\n    " + ENDLESS.format("pass").replace("\n", "\n    ")
    )
    command = [*FEWEST, "solve", f"{file}:stuck", "0", "--goal", "1", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert json.loads(process.communicate()[0])["reason"] == "interrupted"


@pytest.mark.parametrize(
    "name", ["hanoi:3,pegs=1000", "pancake:4000", "burnt-pancake:2000000", "topspin:4000,k=2000"]
)
def test_a_size_is_refused_before_any_move_is_made(cli, name, monkeypatch):
    monkeypatch.delattr(Builder, "move")
    run = cli("show", name)
    assert run.code == 2 and "too many" in run.err


@pytest.mark.parametrize("option", ["--batch", "--levels"])
def test_a_vast_file_is_refused_unread(cli, tmp_path, option):
    with (tmp_path / "vast").open("wb") as file:
        file.truncate(1100 << 20)
    assert "too large" in cli("solve", "pancake:3", option, tmp_path / "vast").err


def test_a_batch_answers_lines_before_its_input_ends():
    command = [*FEWEST, "solve", "pancake:3", "--batch", "-", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for start, length in (b"213\n", 1), (b"132\n", 3):
            process.stdin.write(start)
            assert json.loads(process.stdout.readline())["length"] == length
        process.stdin.close()
    assert process.returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_batch_in_parts_reads_as_it_does_whole(cli, encoding, thresholds, monkeypatch):
    faults = FAULTS
    batches = {
        "pancake:3": "start\r\n213\r\n\r\n99\r\n321 -> 231\r\n" * 3,
        faults / "ring.def": (faults / "with-options.scr").read_text() * 3,
    }

    def runs():
        return [
            cli("solve", name, "--batch", "-", stdin=text.encode(encoding)) for name, text in batches.items()
        ]

    whole = runs()
    monkeypatch.setattr("fewest._frontends.batch._BYTES_AT_ONCE", 7)
    thresholds(MOST_LINES=1)
    assert runs() == whole and whole[1].out.count("solved") == 6


def test_an_endless_batch_ends_with_its_time():
    with subprocess.Popen(
        [sys.executable, "-c", "while True: print('213')"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as lines:
        command = [*FEWEST, "solve", "pancake:3", "--batch", "-", "--timeout", "1"]
        done = subprocess.run(command, stdin=lines.stdout, capture_output=True, text=True)
        lines.kill()
    assert done.returncode == 3 and "time ran out" in done.stderr


def test_a_long_paths_positions_are_made_only_when_asked_for(cli):
    puzzle = maze(60)
    fewest.solve(puzzle)
    tracemalloc.start()
    found, held = fewest.solve(puzzle), tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < found.length * 60 * 61 * 8 / 10  # a tenth of what its states would take
    assert (
        len(found.path) == found.length + 1
        and fewest.check(puzzle, moves=found.moves[:5]).path == found.path[:6]
    )
    towers = fewest.solve(fewest.load("hanoi:8"))
    assert cli("solve", "hanoi:8", "--json", "--count").object["path"] == list(map(str, towers.path))


@pytest.mark.parametrize("sites", [40, 400])
def test_a_graphs_sites_share_one_domain(tmp_path, sites):
    (tmp_path / "path").write_text("".join(f"{n} {n + 1}\n" for n in range(1, sites)))
    puzzle, start = fewest.load(f"token-swap:{tmp_path / 'path'}"), [2, 1, *range(3, sites + 1)]
    assert fewest.solve(puzzle, start).moves == ["swap@1-2"]
    task = task_of(puzzle._pose(start, None, Variant()))
    assert len(set(map(id, task.analysis.rules.domains))) == 1


def test_a_containers_quota_and_soft_limit(tmp_path):
    (group := tmp_path / "sys/fs/cgroup/job").mkdir(parents=True)
    (older := tmp_path / "sys/fs/cgroup/cpu").mkdir()
    (tmp_path / "proc/self").mkdir(parents=True)
    files = {
        tmp_path / "proc/self/cgroup": "0::/job",
        group / "cpu.max": "150000 100000",
        group.parent / "cpu.max": "max 100000",
        group / "memory.high": "900",
        older / "cpu.cfs_quota_us": "400000",
        older / "cpu.cfs_period_us": "100000",
    }
    for path, text in files.items():
        path.write_text(text + "\n")
    assert sorted(container_cores(tmp_path)) == [2, 4] and container_room(tmp_path) == [900]


WRITERS = pytest.mark.parametrize(
    ("command", "mark"),
    [(["solve", EXAMPLES / "eight.toml", "--html"], b"<"), (["table", "pancake:4"], b"FEWEST")],
)


@WRITERS
def test_a_link_is_written_through(cli, tmp_path, command, mark):
    (target := tmp_path / "target").touch()
    target.chmod(0o640)
    (link := tmp_path / "link").symlink_to("target")
    assert cli(*command, link).code == 0 and link.is_symlink() and target.read_bytes().startswith(mark)
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


@WRITERS
def test_a_pipe_is_written_through(cli, tmp_path, command, mark):
    os.mkfifo(pipe := tmp_path / "pipe")
    received = []
    (reader := threading.Thread(target=lambda: received.append(pipe.read_bytes()), daemon=True)).start()
    assert cli(*command, pipe).code == 0 and pipe.is_fifo()
    reader.join()
    assert received[0].startswith(mark)


def test_a_device_is_written_through(cli):
    near, far = os.openpty()
    with open(near, "rb", buffering=0) as terminal, open(far, "wb"):
        assert cli("table", "pancake:3", device := os.ttyname(far)).code == 0
        assert Path(device).is_char_device() and terminal.read(6) == b"FEWEST"


@WRITERS
def test_a_killed_writers_draft_is_cleared_away(cli, tmp_path, command, mark):
    for name in "out.0123456789ab.draft", "out.my.draft":
        (tmp_path / name).write_text("half")
    with atomically(tmp_path / "out") as live:
        live.write(mark)
        live.flush()
        assert cli(*command, tmp_path / "out").code == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "out.my.draft"]
