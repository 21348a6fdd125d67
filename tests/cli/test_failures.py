"""Exit 1 is a proof. Whatever else goes wrong has its own code, and at most one line."""

import errno
import os
import resource
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import pytest
from conftest import EXAMPLES

import fewest

FEWEST = [sys.executable, "-m", "fewest"]
EIGHT = ["solve", str(EXAMPLES / "eight.toml")]
PANCAKE_7 = [1, 6, 30, 149, 543, 1357, 1903, 1016, 35]
LONE_SCHEDULER = """
import time, distributed
cluster = distributed.LocalCluster(
    0, host="127.0.0.1", dashboard_address=None, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}
)
print(cluster.scheduler_address, flush=True)
time.sleep(60)
"""


def run(*arguments, environment=None, **settings):
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | settings
    return subprocess.run([*FEWEST, *arguments], text=True, env=os.environ | (environment or {}), **settings)


def no_large_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


@pytest.mark.parametrize("arguments", [[*EIGHT, "--all"], EIGHT, ["list"], ["--help"], ["solve", "--help"]])
def test_a_closed_pipe(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(*arguments, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.parametrize("arguments", [EIGHT, ["solve", "tiles:2x2", "2130"], ["--version"]])
def test_output_to_a_full_disk(arguments, tmp_path):
    with (tmp_path / "output").open("w") as output:
        done = run(*arguments, stdout=output, preexec_fn=no_large_files)
    assert (done.returncode, done.stderr) == (4, "fewest: input or output failed: File too large\n")


def test_closed_output():
    done = run(*EIGHT, preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (4, "fewest: standard output is closed\n")
    assert run("solve", "nothing", preexec_fn=lambda: os.close(2)).returncode == 2


@pytest.mark.parametrize("arguments", [["table", "pancake:4"], ["solve", "hanoi:2", "--html"]])
def test_a_file_on_a_full_disk(cli, arguments, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", full)
    done = cli(*arguments, tmp_path / "file")
    assert done.code == 4 and done.err.endswith("file: cannot write it: No space left on device\n")


def test_a_full_cache_only_goes_unused(tmp_path):
    arguments = ["solve", "pancake:9", "3 9 1 7 5 2 8 4 6", "--method", "bidirectional"]
    done = run(*arguments, environment={"FEWEST_CACHE": str(tmp_path)}, preexec_fn=no_large_files)
    assert (done.returncode, done.stderr) == (0, "") and done.stdout.startswith("solved in 9 moves")


def test_with_the_compiler_switched_off(tmp_path):
    done = run(*EIGHT, "--method", "bidirectional", environment={"NUMBA_DISABLE_JIT": "1"})
    assert (done.returncode, done.stderr) == (0, "") and done.stdout.startswith("solved in 31 moves")

    (file := tmp_path / "own.py").write_text(
        "import fewest\nup = fewest.from_function(lambda n: [n + 1], compiled=True)"
    )
    done = run("solve", f"{file}:up", "0", "--goal", "3", environment={"NUMBA_DISABLE_JIT": "1"})
    assert (done.returncode, done.stderr) == (0, "") and done.stdout.startswith("solved in 3 moves")


@pytest.mark.parametrize("error", [RuntimeError("one\ntwo"), EOFError("one"), SystemExit("one")])
def test_an_error_that_nothing_expects(cli, error, monkeypatch):
    def broken(_name):
        raise error

    monkeypatch.setattr("fewest._cli.shared.load", broken)
    assert cli(*EIGHT) == (4, "", f"fewest: failed with {type(error).__name__}: one\n")


@pytest.mark.parametrize("source", ["import sys\nsys.exit(1)", "def step(n):\n    raise SystemExit(1)"])
def test_a_users_file_that_exits(cli, source, tmp_path):
    (tmp_path / "own.py").write_text(source)
    done = cli("solve", f"{tmp_path / 'own.py'}:step", 0, "--goal", 1)
    assert done.code == 2 and "own.py, line 2: SystemExit" in done.err


def test_random_tries_that_find_nothing_prove_nothing(cli, thresholds):
    thresholds(SAMPLE_TRIES=32)
    assert cli("sample", "pancake:5", "--distance", "unreachable").code == 1
    assert cli("sample", "pancake:20", "--distance", "unreachable").code == 3


@contextmanager
def dask(*worker_settings):
    """A scheduler on the loopback address, with a worker process for each dict of settings."""
    from distributed import LocalCluster

    quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=0, host="127.0.0.1", **quiet) as cluster:
        for number, settings in enumerate(worker_settings):
            spec = cluster.new_spec
            cluster.worker_spec[number] = spec | {"options": spec["options"] | {"nthreads": 1} | settings}
        cluster.sync(cluster._correct_state)
        yield cluster


def explore_on(address, cli, folder):
    done = cli("explore", "pancake:7", "--work-dir", folder, "--cluster", address)
    assert done.code == 4
    assert fewest.explore(fewest.load("pancake:7"), work_dir=folder).layers == PANCAKE_7
    return done.err.splitlines()[-1]


@pytest.fixture
def impatient(thresholds):
    thresholds(CLUSTER_SECONDS=3)


def test_dask_without_a_worker(cli, tmp_path, impatient):
    with dask() as cluster:
        assert "no worker for 3 seconds" in explore_on(cluster.scheduler_address, cli, tmp_path)


def test_dask_whose_scheduler_stops(cli, tmp_path, impatient):
    def kill_once_begun():
        while not (tmp_path / "forward/1").exists():
            time.sleep(0.01)
        scheduler.kill()

    with subprocess.Popen([sys.executable, "-c", LONE_SCHEDULER], stdout=subprocess.PIPE) as scheduler:
        address = scheduler.stdout.readline().decode().strip()
        threading.Thread(target=kill_once_begun, daemon=True).start()
        assert "scheduler stopped" in explore_on(address, cli, tmp_path)
    assert "cannot reach" in explore_on(address, cli, tmp_path / "again")


@pytest.mark.parametrize(
    ("preload", "words"),
    [
        ("import sys; sys.modules['fewest'] = None", "has no fewest"),
        ("import fewest; fewest.__version__ = '0.1'", "has fewest 0.1"),
        ("import os, zstandard; zstandard.ZstdDecompressor = lambda: os._exit(9)", "died again and again"),
    ],
)
def test_dask_with_a_bad_worker(cli, tmp_path, preload, words):
    with dask({"preload": [preload]}) as cluster:
        cluster.scheduler.allowed_failures = 1
        assert words in explore_on(cluster.scheduler_address, cli, tmp_path)


def test_a_local_cluster_in_a_script_with_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import fewest\nprint(fewest.explore(fewest.load('pancake:4'), work_dir='w', cluster='local').states)"
    )
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("24\n", "")
